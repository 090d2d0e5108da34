r"""
How many factors?
=================

As many as stand out from noise. Start with **parallel analysis**: put each variable's
communality on the diagonal of the correlation matrix, and keep the eigenvalues that beat those
of pure noise. With plenty of rows, confirm it by the **likelihood of held-out data**.

Do not count the eigenvalues above 1. That rule finds factors where there are none. And `D`
variables can support `M` factors only if `(D - M)^2 \ge D + M`.
"""

# Set-up: imports and the look of the figures
import warnings

import matplotlib.pyplot as plt
import numpy as np
import sympy
from sklearn.model_selection import KFold, cross_val_score

import covary
from covary import Derivation, FactorAnalysis, Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_panel = 2
rng = np.random.default_rng(0)
# A factor too many often seizes on one variable, and we fit too many on purpose.
warnings.simplefilter("ignore", covary.HeywoodWarning)

# %%
# The most there can be
# ---------------------
#
# The covariance of `D` variables has `D(D + 1)/2` distinct entries. The model explains them
# with `DM` loadings and `D` uniquenesses. But :doc:`a rotation <plot_rotation>` changes
# nothing, and it has one angle for each of the `M(M - 1)/2` pairs of factors. Subtract the
# parameters that matter from the entries, to get the **degrees of freedom**:

D, M = symbols = sympy.symbols("D M", positive=True)

steps = Derivation("D*(D + 1)/2 - (D*M + D - M*(M - 1)/2)", symbols)
steps.equals("(D**2 - 2*D*M + M**2 - D - M)/2", "multiply out")
steps.equals("((D - M)**2 - (D + M))/2", "the first three terms are a square")
show(steps)

# %%
# If this is negative there are more unknowns than equations, and many different
# `\boldsymbol\Psi` fit equally well. So one factor needs three variables, and nine variables
# allow five factors.

assert [covary.max_factors(D) for D in (2, 3, 9)] == [0, 1, 5]

# %%
# Two tables to try
# -----------------
#
# We need one table whose answer we know. Draw 300 rows of 12 variables from three factors.
# The first drives four variables with loadings of 0.8, the second four with 0.65, and the
# third four with 0.5. The other table is :doc:`the nine tests <plot_reading_loadings>`.

W = np.kron(np.diag([0.8, 0.65, 0.5]), np.ones((4, 1)))
truth = covary.LowRankGaussian(np.zeros(12), W, 1 - np.sum(W**2, axis=1))

tables = {
    "three known factors": truth.sample(300, rng),
    "nine tests": covary.datasets.load_holzinger().data,
}

# %%
# Eigenvalues, against noise
# --------------------------
#
# Independent variables have a correlation matrix of `\mathbf I`, whose eigenvalues are all 1.
# So it seems that an eigenvalue above 1 must be a factor. But a *sample* has chance
# correlations, which spread the eigenvalues to both sides of 1. Try 100 rows of 20 independent
# variables:


def above_one(Y):
    return np.sum(np.linalg.eigvalsh(np.corrcoef(Y.T)) > 1)


noise = rng.normal(size=(100, 20))
print(f"{above_one(noise)} of 20 eigenvalues are above 1")
assert above_one(noise) >= 7

# %%
# **Parallel analysis** allows for that. It draws many tables of noise, of the same shape as
# yours. Your largest eigenvalue must beat the largest in 95% of them, your second must beat
# their second, and so on until one fails.


def plain(Y):
    return covary.parallel_analysis(Y, reduced=False).n_components


assert [plain(Y) for Y in (noise, *tables.values())] == [0, 3, 3]

# %%

# Figure: Pure noise has eigenvalues above 1, but none above the dashed line. The two tables
# have three.
fig, axes = plot.figure(
    "Eigenvalues in order, with a dashed line for noise. Pure noise stays below the line; in "
    "each of the two tables, three eigenvalues stand above it.",
    columns=3,
    height=2.9,
    sharey=True,
)
for ax, (name, Y) in zip(axes, {"pure noise": noise, **tables}.items(), strict=True):
    plot.scree(Y, reduced=False, ax=ax).set(title=name, ylim=(0, 3.5))
    ax.legend([], [], title=f"{plain(Y)} above noise")
    ax.axhline(1, lw=0.8, c=plot.COLOURS["wrong"], zorder=0, label="eigenvalue 1")
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
plt.show()

# %%
# When the factors are correlated
# -------------------------------
#
# That plain version has a blind spot, and questionnaires often fall in it. Take three factors
# that correlate `\phi` with one another. Each drives four variables, with loadings of `a`. Two
# variables of one group then correlate `a^2`, and two of different groups `\phi a^2`. That
# matrix has only three different eigenvalues:

# Check: the eigenvalues, and how often each occurs
a, phi = sympy.symbols("a phi")
Phi = sympy.ones(3) * phi + sympy.eye(3) * (1 - phi)
common = a**2 * sympy.kronecker_product(Phi, sympy.ones(4))
R = common + (1 - a**2) * sympy.eye(12)

eigenvalues = {
    "all groups together": (1 - a**2 + 4 * a**2 * (1 + 2 * phi), 1),
    "one group against another": (1 - a**2 + 4 * a**2 * (1 - phi), 2),
    "within a group": (1 - a**2, 9),
}
for value, count in eigenvalues.values():
    assert len((R - value * sympy.eye(12)).expand().to_DM().nullspace().to_list()) == count

# %%
# .. math::
#
#    \begin{aligned}
#    \lambda_1 &= (1 - a^2) + 4a^2(1 + 2\phi), \\
#    \lambda_2 = \lambda_3 &= (1 - a^2) + 4a^2(1 - \phi), \\
#    \lambda_4 = \dots = \lambda_{12} &= 1 - a^2.
#    \end{aligned}
#
# Each is the uniqueness `1 - a^2`, plus what the factors add. As `\phi` grows, the first
# eigenvalue takes what the second and third had. With `a` and `\phi` both 0.7:

# Table: The second and third eigenvalues stand for real factors, and are barely above 1.
known = {a: 0.7, phi: 0.7}
values = [float(value.subs(known)) for value, _ in eigenvalues.values()]
show(Table(["direction", "eigenvalue"], zip(eigenvalues, values, strict=True), digits=2))
assert np.round(values, 2).tolist() == [5.21, 1.10, 0.51]

# %%
# The second and third, at 1.10, are twice the rest, so the factors are plainly there. But noise
# is judged on a level of 1, and by chance alone its second eigenvalue is higher than that. The
# comparison is unfair: these variables have only 0.51 of noise each.
#
# The cure is to take the noise off the diagonal first. Replace each 1 by the variable's
# **communality**, the share of its variance that is common, to get the **reduced** correlation
# matrix. We do not know the communalities before we know `M`, so a one-factor fit stands in
# for them, as in the R package psych. The tables of noise get the same treatment, and now
# their level is 0. This is what :func:`covary.parallel_analysis` does unless told otherwise.

# Set-up: the model with correlated factors
leaning = 0.7 * np.kron(
    np.linalg.cholesky(np.array(Phi.subs(known), float)), np.ones((4, 1))
)
correlated = covary.LowRankGaussian(np.zeros(12), leaning, 0.51)
assert np.allclose(correlated.covariance(), np.array(R.subs(known), float))

# %%
# Try both versions on 500 rows from the correlated factors.


def parallel(Y):
    return covary.parallel_analysis(Y).n_components


survey = correlated.sample(500, 0)
assert (plain(survey), parallel(survey)) == (1, 3)
assert [parallel(Y) for Y in (noise, *tables.values())] == [0, 3, 3]

# %%

# Figure: With communalities on the diagonal, all three correlated factors beat the noise.
fig, axes = plot.figure(
    "Two scree plots of three correlated factors. With ones on the diagonal, the second and "
    "third eigenvalues lie under the line for noise. With communalities they stand above it.",
    columns=2,
    height=3.1,
    sharey=True,
)
for ax, title in zip(axes, ["ones", "communalities"], strict=True):
    plot.scree(survey, reduced=title != "ones", ax=ax)
    ax.set(title=f"{title} on the diagonal", ylim=(-0.4, 1.9))
    first = ax.lines[0].get_ydata()[0]
    ax.annotate(f"↑ {first:.1f}", (2, 1.7), color=plot.COLOURS["imq"], size=10)
    ax.legend([], [], title=ax.get_legend().get_title().get_text())
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
plt.show()

# %%
# The first eigenvalue is off the top of both panels. With communalities, the line for noise has
# dropped further than the data have, and all three factors stand clear. The reduced matrix
# gives the same counts as before for the noise and for our first two tables.
#
# Held-out likelihood
# -------------------
#
# Another factor always fits the training data at least as well. It helps with *new* data only
# if it is real. So split the rows into five parts, fit on four, score the fifth, and take
# turns. This is *cross-validation*.

counts = range(6)


def held_out(Y):
    parts = KFold(5, shuffle=True, random_state=0)
    models = [FactorAnalysis(M, n_init=1) for M in counts]  # one start each, for speed
    return np.array([cross_val_score(model, Y, cv=parts).mean() for model in models])


scores = {name: held_out(Y) for name, Y in tables.items()}
assert [score.argmax() for score in scores.values()] == [3, 4]
assert all(np.ptp(score[3:]) < 0.03 < score[3] - score[2] for score in scores.values())

# %%

# Figure: More factors always help on the training rows. On new rows the gain ends at three.
fig, axes = plot.figure(
    "Log-likelihood against the number of factors. On training rows it keeps rising; on "
    "held-out rows it levels off at three in both tables.",
    columns=2,
    height=2.9,
)
for ax, (name, Y) in zip(axes, tables.items(), strict=True):
    seen = [FactorAnalysis(M).fit(Y).score(Y) for M in counts]
    ax.plot(counts, seen, "o--", c=plot.COLOURS["grey"], ms=4, label="training rows")
    ax.plot(counts, scores[name], "o-", ms=4, label="held-out rows")
    ax.plot(scores[name].argmax(), scores[name].max(), "ko", ms=11, mfc="none")
    ax.set(title=name, xlabel="factors $M$", xticks=counts)
axes[0].set(ylabel="log-likelihood of a row")
axes[0].legend()
plt.show()

# %%
# Both held-out curves climb until three and are flat after it: a factor too few costs much more
# than a factor too many. For the nine tests the ringed peak is at four, by a hair. Read where
# the curve levels off, and not only its peak.
#
# The χ² test
# -----------
#
# Compare the model with the best Gaussian of all, whose covariance is the data's own. If `M`
# factors are enough, the gap in log-likelihood is down to chance. Twice the gap, with a small
# correction for the size of the sample, then follows a `\chi^2` distribution, whose mean is
# the degrees of freedom that we counted. The **p-value** is the chance of a gap as large as
# ours. The usual rule takes the first `M` with `p > 0.05`.


def p_value(Y, M, n_init=None):
    return FactorAnalysis(M, n_init=n_init).fit(Y).p_value_


def first_to_pass(Y):
    return next(M for M in range(7) if p_value(Y, M, n_init=1) > 0.05)


# %%

# Table: The first p-value above 0.05 comes at three factors, and at four.
rows = [[name, *(p_value(Y, M) for M in range(5))] for name, Y in tables.items()]
show(Table(["p-value", *(f"M = {M}" for M in range(5))], rows))
assert [first_to_pass(Y) for Y in tables.values()] == [3, 4]

# %%
# It is right about the made-up table, but it too wants a fourth factor for the nine tests.
# The test asks whether the model is *exactly* true. Real data never are, so the more rows you
# collect, the more factors it asks for. Here the fourth factor seizes on one test,
# *addition*, and leaves it no uniqueness. Such a Heywood case is a sign of a factor too many.

assert list(np.flatnonzero(FactorAnalysis(4).fit(tables["nine tests"]).heywood_)) == [6]

# %%
# Let the prior switch factors off
# --------------------------------
#
# **Automatic relevance determination** (ARD) starts with too many factors, and gives column `m`
# of `\mathbf W` the prior `\mathcal N(\mathbf 0, \mathbf I / \alpha_m)`. After each step of
# :doc:`EM <plot_em_missing_data>`, it sets `\alpha_m` to `D` over that column's sum of squares. A
# short column so gets a tighter prior, which makes it shorter still, until it vanishes. PRML
# 12.60 to 12.63 do this for PPCA. Here each variable keeps its own noise, so each row of
# `\mathbf W` is its own ridge regression.


def ard(Y, M=6):
    Y = (Y - Y.mean(axis=0)) / Y.std(axis=0)
    N, D = Y.shape
    W, psi = covary.PPCA(M).fit(Y).loadings_, np.ones(D)
    for _ in range(300):
        alpha = D / (np.sum(W**2, axis=0) + 1e-12)
        G = np.linalg.inv(np.eye(M) + W.T / psi @ W)
        X = Y / psi @ W @ G
        ridge = X.T @ X + N * G + psi[:, None, None] * np.diag(alpha)
        W = np.linalg.solve(ridge, (Y.T @ X)[..., None])[..., 0]
        psi = np.mean((Y - X @ W.T) ** 2, axis=0) + np.sum(W @ G * W, axis=1)
    return np.linalg.norm(W, axis=0)


def survivors(Y):
    return np.sum(ard(Y) > 0.01)


# %%

# Table: Of six columns, ARD shrinks three to nothing.
rows = [[name, *np.sort(ard(Y))[::-1]] for name, Y in tables.items()]
show(Table(["length of column", *"123456"], rows, digits=2))
assert [survivors(Y) for Y in tables.values()] == [3, 3]

# %%
# So a single fit gives the count.
#
# Which rule is right most often?
# -------------------------------
#
# One table proves little. Draw 12 more from the three known factors, 12 small ones of only 60
# rows, 12 of 500 rows from the correlated factors, and 12 of pure noise, where the right answer
# is zero.

rules = {
    "eigenvalue above 1": above_one,
    "parallel, plain": plain,
    "parallel, reduced": parallel,
    "held-out likelihood": lambda Y: held_out(Y).argmax(),
    "χ² test": first_to_pass,
    "ARD": survivors,
}
trials = {
    "300 rows": (3, [truth.sample(300, rng) for _ in range(12)]),
    "60 rows": (3, [truth.sample(60, rng) for _ in range(12)]),
    "correlated": (3, [correlated.sample(500, rng) for _ in range(12)]),
    "noise": (0, rng.normal(size=(12, 300, 12))),
}
errors = np.array(
    [[[rule(Y) - M for Y in Ys] for M, Ys in trials.values()] for rule in rules.values()]
)

# %%

# Table: Of 12 tables of each kind, how many get too few factors, the right number, and too
# many.
rows = [
    [name, *(f"{sum(e < 0)} / {sum(e == 0)} / {sum(e > 0)}" for e in row)]
    for name, row in zip(rules, errors, strict=True)
]
show(Table(["too few / right / too many", *trials], rows))

right = np.sum(errors == 0, axis=2)
assert np.all(right[:, 0] >= 9)
assert list(np.flatnonzero(np.sum(errors[:, 1] < 0, axis=1) > 6)) == [3, 4]
assert np.all(errors[1, 2] < 0)
assert np.all(errors[2, 2] == 0)
assert np.all(errors[0, 3] >= 4)
assert right.sum(axis=1).argmax() == 2
assert right[2].sum() - right[5].sum() <= 3

# %%
# With 300 rows every rule is usually right. With 60, the held-out likelihood and the χ² test
# usually find too few, which is the honest mistake: so few rows hold little evidence for a weak
# factor. On the correlated factors, plain parallel analysis fails every time, and the reduced
# matrix never does. The count above 1 seems to do well, but only because it is eager: in every
# table of noise it finds four factors or more. Reduced parallel analysis does best overall,
# with ARD too close behind for 48 tables to separate them. To count the factors of your own
# data, paste them into :doc:`the workbench </workbench/table>`.
#
# What to remember
# ----------------
#
# - Start with parallel analysis of the reduced matrix, as ``FactorAnalysis()`` does, and confirm
#   on held-out rows if you have plenty.
# - An eigenvalue above 1 is no evidence of a factor. With ones on the diagonal, even a
#   comparison with noise misses factors that are correlated.
# - When the rules disagree, the last factor is weak. Say so when you report it.
