r"""
Why do my loadings differ from yours?
=====================================

Most likely we have the same model, drawn on different axes. For any orthogonal matrix
`\mathbf R`, the loadings `\mathbf W` and `\mathbf W \mathbf R` fit the data equally well,
because

.. math::

   (\mathbf W \mathbf R)(\mathbf W \mathbf R)^\top = \mathbf W \mathbf W^\top.

Each program picks one `\mathbf R`, called the **rotation**, by its own convention. So compare
what no rotation changes, `\mathbf W \mathbf W^\top`. :func:`covary.compare_loadings` does that,
and names what is left: another way of fitting, other units, or another model.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from sklearn import decomposition

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = -1

# %%
# Three tables, one likelihood
# ----------------------------
#
# Fit three factors to :doc:`the nine tests <plot_reading_loadings>`, with each of three
# conventions. *Unrotated* is whatever the fitting method gives. *Varimax* turns the axes to
# simplify the table. *Promax* also lets them lean, and so needs one more matrix, as we shall
# see.

scores = covary.datasets.load_holzinger()
Y = (scores.data - scores.data.mean(axis=0)) / scores.data.std(axis=0)

fits = {
    name or "unrotated": covary.FactorAnalysis(3, rotation=name).fit(Y)
    for name in (None, "varimax", "promax")
}
for name, fit in fits.items():
    print(f"log-likelihood, {name + ':':10} {len(Y) * fit.score(Y):.4f}")
    assert np.allclose(fit.get_covariance(), fits["unrotated"].get_covariance())

# %%

# Figure: Three tables that look unlike, and fit the data exactly as well.
fig, axes = plot.figure(
    "Three tables of loadings. The unrotated one has a first column that is all positive, "
    "and largest for the word tests; varimax has three blocks; promax has the same "
    "blocks with cleaner zeros.",
    columns=3,
    height=3.6,
    sharey=True,
)
for ax, (name, fit) in zip(axes, fits.items(), strict=True):
    image = plot.matrix(ax, fit.loadings_, scores.feature_names, "123", limit=1)
    ax.set(title=name, xlabel="factor")
fig.colorbar(image, ax=axes, label="loading")
plt.show()

# %%
# The first table tells of a factor that is mostly about words but helps with every test, a
# second for the six other tests, and a third that sets shapes against speed. The others tell
# of three separate skills. The data cannot choose between these stories.

# Check: that reading of the first table
words, others, contrast = fits["unrotated"].loadings_.T
assert 0 < words.min() < np.delete(words, [3, 4, 5]).max() < 0.5 < 0.8 < words[3:6].min()
assert others[3:6].max() < 0 < np.delete(others, [3, 4, 5]).min()
assert contrast[6:8].max() < -0.25 < 0.25 < contrast[:3].min()

# %%
# Why the fit cannot change
# -------------------------
#
# The likelihood depends on `\mathbf W` only through the dot products of its rows. With two
# factors, take the rows `(a_1, a_2)` and `(b_1, b_2)`, and read both on axes turned by an
# angle `\theta`. With `c = \cos\theta` and `s = \sin\theta`, their dot product is then:

a_1, a_2, b_1, b_2, c, s, theta = symbols = sympy.symbols("a_1 a_2 b_1 b_2 c s theta")
R = sympy.Matrix([[c, -s], [s, c]])
a, b = sympy.Matrix([[a_1, a_2]]) * R, sympy.Matrix([[b_1, b_2]]) * R

steps = Derivation(a.dot(b), symbols)
steps.equals("(a_1*b_1 + a_2*b_2) * (c**2 + s**2)", "the cross terms cancel")
steps.equals(
    "a_1*b_1 + a_2*b_2",
    "c² + s² = 1: the same as before the turn",
    given={c: sympy.cos(theta), s: sympy.sin(theta)},
)
show(steps)

# %%
# Try it on the first six tests, which need only two factors. Tests 1 to 3 are about shapes,
# and 4 to 6 about words.

# Explorer: As the axes turn, every loading changes, and no test moves.
show(covary.explorers.rotation())

# %%
# Varimax: make each loading large or small
# -----------------------------------------
#
# Since the data leave the angle free, choose the one that is easiest to read. **Varimax**
# squares the loadings, takes the variance of each column of squares, and makes the sum of
# those variances as large as it can. That rewards columns with a few large entries and many
# near zero. Rows are first scaled to length 1, so that each test has an equal say.
#
# With two factors we can simply try every angle.

W = covary.FactorAnalysis(2).fit(Y[:, :6]).loadings_


def criterion(W):
    squares = W**2 / np.sum(W**2, axis=1, keepdims=True)
    return squares.var(axis=0).sum()


def turn(angle):
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


angles = np.radians(np.linspace(-90, 90, 1801))
values = np.array([criterion(W @ turn(angle)) for angle in angles])
assert np.isclose(values.max(), criterion(covary.varimax(W)[0]), rtol=1e-4)

# %%

# Figure: Varimax turns the axes to the top of this curve.
fig, ax = plot.figure(
    "The varimax criterion against the angle: a wave with two equal peaks, 90 degrees apart.",
    height=2.4,
)
ax.plot(np.degrees(angles), values)
best = np.where(np.abs(angles) <= np.pi / 4, values, 0).argmax()
for name, at in {"unrotated": len(angles) // 2, "varimax": best}.items():
    ax.plot(np.degrees(angles[at]), values[at], "ko")
    ax.annotate(
        name, (np.degrees(angles[at]), values[at]), (9, 0), textcoords="offset points"
    )
ax.margins(y=0.15)
ax.set(xlabel="angle, degrees", ylabel="varimax criterion", xticks=range(-90, 91, 30))
plt.show()

# %%
# The two peaks are a quarter turn apart. They are the same table, with the columns swapped
# and one sign flipped.
#
# Sign and order
# --------------
#
# So even "varimax" leaves a choice. Each of `M` columns can change sign, and the columns can
# come in any order: 48 tables for three factors. Like R's ``factanal``, covary puts the column
# with the largest sum of squares first, and makes each column's sum positive. R's own
# ``varimax`` function does neither, and nor does scikit-learn. scikit-learn also skips the
# scaling of the rows, so its angle differs a little.
# :func:`covary.align` finds the `\mathbf R` that brings one table closest to another. Here is
# the largest difference between scikit-learn's varimax table and ours:

ours = fits["varimax"].loadings_
theirs = decomposition.FactorAnalysis(3, rotation="varimax", tol=1e-8).fit(Y).components_.T

before, after = (np.abs(L - ours).max() for L in (theirs, covary.align(theirs, ours)))
print(f"as printed:   {before:.3f}\nonce aligned: {after:.3f}")
assert before > 0.5
assert after < 0.001

# %%
# Aligning keeps the axes at right angles, so it cannot undo the rotations that come next.
#
# Promax: let the factors correlate
# ---------------------------------
#
# Pupils who are good with words tend to be good with shapes too. Axes at right angles must
# show that as many small positive loadings. **Promax** starts from varimax and lets the axes
# lean towards the clusters. It replaces `\mathbf W` by `\mathbf W \mathbf T`, where `\mathbf T`
# is invertible but not orthogonal. The factors then have the correlation matrix
# `\boldsymbol\Phi = (\mathbf T^\top \mathbf T)^{-1}`, which makes up for the lean. The shared
# part of the covariance is as before:

# Set-up: matrices of any size
D, M = sympy.symbols("D M")
shapes = {"W": (D, M), "T": (M, M), "Phi": (M, M)}
matrices = [sympy.MatrixSymbol(name, *shape) for name, shape in shapes.items()]

# %%

steps = Derivation("W*T * Phi * (W*T).T", matrices)
steps.equals("W*T * T^-1 * T.T^-1 * T.T * W.T", "put in Φ", given={"Phi": "(T.T * T)^-1"})
steps.equals("W * W.T", "each T meets its inverse")
show(steps)

# %%
# From here on, write `\mathbf W` for the new loadings, so that
#
# .. math::
#
#    \operatorname{Cov}(\mathbf y)
#    = \mathbf W \boldsymbol\Phi \mathbf W^\top + \boldsymbol\Psi.
#
# "Loading" now has two meanings. The **pattern** `\mathbf W` says how far a test moves when one
# factor moves and the others are held still. The **structure** `\mathbf W \boldsymbol\Phi`
# holds the correlations of tests with factors.

pattern, Phi = fits["promax"].loadings_, fits["promax"].factor_correlation_
structure = pattern @ Phi
assert np.allclose(pattern @ Phi @ pattern.T, ours @ ours.T)

# %%

# Figure: The pattern has clean zeros. The structure has none, since the factors correlate.
fig, axes = plot.figure(
    "The pattern has three clean blocks. Multiplied by the factor correlations, it gives the "
    "structure, in which nearly every entry is positive.",
    columns=3,
    height=3.6,
)
parts = {
    "pattern $W$": pattern,
    r"$\times$ correlations $\Phi$": Phi,
    "= structure": structure,
}
for ax, (title, part) in zip(axes, parts.items(), strict=True):
    rows = "123" if part is Phi else scores.feature_names
    plot.matrix(ax, part, rows, "123", limit=1, signed=True)
    ax.set(title=title, xlabel="factor")
axes[1].set(aspect="equal")
plt.show()

# %%
# *Sentence* has almost no pattern loading on factor 2, and yet it correlates with that factor,
# by way of factor 1. When you publish a leaning rotation, say which table you are showing, and
# give `\boldsymbol\Phi`. A pattern loading is not a correlation, and may exceed 1.

sentence = scores.feature_names.index("sentence")
assert abs(pattern[sentence, 1]) < 0.1 < 0.25 < structure[sentence, 1]

# %%
# Oblimin: another way to lean
# ----------------------------
#
# **Oblimin** lets the axes lean too, and aims straight at its goal: one large loading in each
# row. It multiplies each pair of squared loadings in a row, adds up all those products, and
# makes the sum as small as it can. The sum is zero only if no test loads on two factors. On
# these tests it ends close to promax, as it does when the clusters are clear.

oblimin = covary.FactorAnalysis(3, rotation="oblimin").fit(Y).loadings_


def overlap(W):
    return (np.sum(np.sum(W**2, axis=1) ** 2) - np.sum(W**4)) / 2


print(f"largest difference from promax: {np.abs(oblimin - pattern).max():.2f}")
assert overlap(oblimin) < overlap(pattern) < overlap(ours)
assert np.abs(oblimin - pattern).max() < 0.1

# %%
# One data set, eight programs
# ----------------------------
#
# Give the nine tests to eight programs, ask each for three factors, and change nothing else.
# Compare each table with that of R's ``factanal``, in two ways. First take the largest
# difference between the tables as they are printed. Then take the largest difference in
# `\mathbf W \boldsymbol\Phi \mathbf W^\top`, which no rotation changes:
#
# .. code-block:: python
#
#    print(covary.compare_loadings(mine, yours))

programs = covary.datasets.load_programs()
calls = {
    "R's factanal": "factanal(X, 3)",
    "lavaan's efa": "lavaan::efa(X, 3)",
    "psych's fa": "psych::fa(X, 3)",
    "statsmodels": "Factor(X, 3).fit().loadings",
    "factor_analyzer": "FactorAnalyzer(3).fit(X).loadings_",
    "scikit-learn's FA": "FactorAnalysis(3).fit(X).components_",
    "psych's principal": "psych::principal(X, 3)",
    "scikit-learn's PCA": "PCA(3).fit(X).components_",
}
factanal = programs["factanal(X, 3)"]
matches = {
    name: covary.compare_loadings(factanal, programs[c]) for name, c in calls.items()
}

# %%

# Table: The printed tables all differ. Only three of the differences go deep.
words = {
    "turned": "the same model",
    "fitting": "another way of fitting",
    "units": "other units",
    "model": "another model",
}
rows = [
    [
        name,
        abs(programs[calls[name]].loadings - factanal.loadings).max(),
        m.gap,
        words[m.kind],
    ]
    for name, m in matches.items()
]
show(Table(["program", "as printed", "in WΦWᵀ", "verdict"], rows, digits=2))

kinds = [match.kind for match in matches.values()]
assert kinds == 2 * ["turned"] + 3 * ["fitting"] + ["units"] + 2 * ["model"]
assert min(row[1] for row in rows[1:]) > 0.1
assert sum(match.gap > 0.03 for match in matches.values()) == 3

# %%
# **lavaan** maximises the likelihood, as ``factanal`` and covary do. Its axes lean and its
# columns come in another order, but it is the same model.
#
# **psych's fa, statsmodels and factor_analyzer** fit by least squares: they make the residual
# correlations small. That is another way of fitting the same kind of model, and it tells the
# same story.
#
# **scikit-learn's factor analysis** is the same fit too, left in the units of the data. Divide
# each row by its test's standard deviation, and the gap closes.
#
# **The last two** are principal components, which is :doc:`another model <plot_pca_ppca_fa>`.
# It counts each test's own noise as shared, so no turn and no change of units will reconcile
# it. :doc:`Each program's defaults </programs>` are on one page, and
# :doc:`the workbench </workbench/table>` compares two tables of your own in the browser.

raw = programs[calls["scikit-learn's FA"]].loadings
assert covary.compare_loadings(factanal, raw / scores.data.std(axis=0)[:, None]).same
assert covary.compare_loadings(factanal, fits["promax"]).same

# %%
# Varimax on the faces
# --------------------
#
# For pixels, "a few large loadings" means a patch of the image. To measure that, count the
# share of pixels that hold half of a column's sum of squares.

faces = covary.datasets.load_faces()
fa = covary.FactorAnalysis(9).fit(faces.data)
columns = {"unrotated": fa.loadings_.T, "varimax": covary.varimax(fa.loadings_)[0].T}


def extent(column):
    squares = np.sort(column**2)[::-1]
    return np.mean(squares.cumsum() < squares.sum() / 2)


extents = {name: np.mean([extent(c) for c in W]) for name, W in columns.items()}
rows = [[name, f"{share:.0%}"] for name, share in extents.items()]
show(Table(["loadings", "pixels that hold half"], rows))
assert extents["varimax"] < 0.85 * extents["unrotated"]

# %%

# Figure: One model of faces on two sets of axes: whole-face contrasts, or parts.
plot.face_rows(
    "Nine unrotated columns are patterns over the whole face. After varimax, each column is "
    "concentrated on one region.",
    faces,
    columns,
    signed=columns,
    titles=[str(m) for m in range(1, 10)],
)
plt.show()

# %%
# Unrotated, a column is a contrast across the whole face. After varimax it is closer to a
# *part* of the face. Both rows are the same model.
#
# What to remember
# ----------------
#
# - A rotation changes the story, and never the fit.
# - Compare `\mathbf W \boldsymbol\Phi \mathbf W^\top`, and not the tables. A gap there means
#   another way of fitting, other units, another model, or another sample.
# - With correlated factors, pattern and structure differ. Say which you mean.
