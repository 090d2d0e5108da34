r"""
How is it fitted, even with holes in the data?
==============================================

By taking turns. The **E step** asks where each example's code probably lies, given the current
`\mathbf W` and `\boldsymbol\Psi`. The **M step** regresses the data on those codes, which
gives a better `\mathbf W` and `\boldsymbol\Psi`. This is *expectation-maximisation*, or EM.

A hole needs no filling. To infer a code, use only the rows of `\mathbf W` for the variables
that you saw. The code then predicts what you did not see, and says how sure it is.
"""

# Set-up: imports and the look of the figures
import warnings

import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy.stats import multivariate_normal

import covary
from covary import Derivation, FactorAnalysis, Table, plot, show

plot.use_style()
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = 2

# %%
# The E step: where is the code?
# ------------------------------
#
# Centre the data, so that `\boldsymbol\mu = \mathbf 0`, and begin with one variable and one
# factor. By Bayes' rule, the density of `x` given `y` is proportional to the prior times the
# likelihood. The prior gives `\exp(-x^2/2)`. With noise variance `\psi`, the likelihood gives
# `\exp(-(y - wx)^2/2\psi)`. Their product is `\exp(-Q/2)`, where `Q` is:

x, y, w, m = sympy.symbols("x y w m", real=True)
psi, G = sympy.symbols("psi G", positive=True)
names = {m: w * y / (psi + w**2), G: 1 / (1 + w**2 / psi)}

steps = Derivation("x**2 + (y - w*x)**2 / psi", [x, y, w, m, psi, G])
steps.equals("(1 + w**2/psi) * x**2 - 2*w*y*x/psi + y**2/psi", "collect the powers of x")
steps.equals(
    "(x - m)**2 / G + y**2 / (w**2 + psi)",
    "complete the square, with G = 1/(1 + w²/ψ) and m = Gwy/ψ",
    given=names,
)
show(steps)

# %%
# So the code is Gaussian, with mean `m` and variance `G`. This is its **posterior**. With
# matrices, its covariance and its mean are (PRML 12.66 to 12.68):
#
# .. math::
#
#    \begin{aligned}
#    \mathbf G &= (\mathbf I + \mathbf W^\top \boldsymbol\Psi^{-1} \mathbf W)^{-1}, \\
#    \mathbf m_n &= \mathbf G \mathbf W^\top \boldsymbol\Psi^{-1} \mathbf y_n.
#    \end{aligned}
#
# Each variable votes through its loadings, and a noisy one counts for less. The steps are the
# same as before, with `\mathbf C = \mathbf W \mathbf W^\top + \boldsymbol\Psi`:

# Set-up: matrices of any size, and the three definitions
D, M = sympy.symbols("D M")
shapes = {"W": (D, M), "Psi": (D, D), "C": (D, D), "G": (M, M)}
shapes |= {"x": (M, 1), "m": (M, 1), "y": (D, 1)}
matrices = [sympy.MatrixSymbol(name, *shape) for name, shape in shapes.items()]
matrices.append(sympy.Identity(M))
names = {"G": "(I + W.T*Psi^-1*W)^-1", "m": "G*W.T*Psi^-1*y", "C": "W*W.T + Psi"}
names |= {"Psi.T": "Psi"}

# %%

steps = Derivation("x.T*x + (y - W*x).T * Psi^-1 * (y - W*x)", matrices)
steps.equals(
    "x.T*G^-1*x - 2*x.T*G^-1*m + y.T*Psi^-1*y",
    "collect the powers of x; Ψ is symmetric",
    given=names,
)
steps.equals(
    "(x - m).T * G^-1 * (x - m) + y.T*C^-1*y",
    "complete the square; what is left has no x in it",
    given=names,
)
show(steps)

# %%
# The M step: regress on it
# -------------------------
#
# If we knew the codes, least squares would give `\mathbf W`. We know only their distribution,
# so we minimise the *expected* squared error. Since `x` has mean `m` and variance `G`, that is
# `(y - wm)^2 + w^2 G` for one example. Its slope in `w` is:

steps = Derivation(sympy.Derivative((y - w * m) ** 2 + w**2 * G, w), [y, w, m, G])
steps.equals("2 * (w * (m**2 + G) - y*m)", "differentiate, and collect w")
show(steps)

# %%
# Sum over the `N` examples and set the slope to zero. The new noise is then the expected
# squared error that remains. With the means `\mathbf m_n` as the rows of `\mathbf X`, and
# `\mathbf S` the covariance of the data (PRML 12.69 and 12.70),
#
# .. math::
#
#    \begin{aligned}
#    \mathbf W &= \mathbf Y^\top \mathbf X\, (\mathbf X^\top \mathbf X + N \mathbf G)^{-1}, \\
#    \boldsymbol\Psi &= \operatorname{diag}(\mathbf S - \mathbf W \mathbf X^\top \mathbf Y / N).
#    \end{aligned}
#
# This is ordinary regression, but for the `N \mathbf G`, which owns up to the doubt about the
# codes. Start from a random `\mathbf W`, and take the two steps in turn: that is the whole
# algorithm.


def e_step(Y, W, psi):
    G = np.linalg.inv(np.eye(W.shape[1]) + W.T / psi @ W)
    return Y / psi @ W @ G, G


def m_step(Y, X, G):
    W = Y.T @ X @ np.linalg.inv(X.T @ X + len(Y) * G)
    return W, np.mean(Y**2 - Y * (X @ W.T), axis=0)


def em(Y, M, steps):
    W, psi = rng.normal(size=(Y.shape[1], M)), Y.var(axis=0)
    for _ in range(steps):
        W, psi = m_step(Y, *e_step(Y, W, psi))
        yield W, psi


# %%
# On :doc:`the nine tests <plot_reading_loadings>`, a thousand turns arrive at the answer of
# :class:`covary.FactorAnalysis`, which uses a different method. The E step also agrees with the
# general rule for conditioning a Gaussian.

Y = covary.datasets.load_holzinger().data
Y = Y - Y.mean(axis=0)
path, best = list(em(Y, 3, 1000)), FactorAnalysis(3).fit(Y)

W, psi = path[-1]
C = W @ W.T + np.diag(psi)
assert np.allclose(C, best.get_covariance(), atol=1e-5)

X, G = e_step(Y, W, psi)
assert np.allclose(X, Y @ np.linalg.solve(C, W))
assert np.allclose(G, np.eye(3) - W.T @ np.linalg.solve(C, W))

# %%
# Where EM crawls
# ---------------
#
# Take three variables with correlations 0.8, 0.7 and 0.5. With one factor each is a product
# of two loadings. So the first variable needs a squared loading of
# `0.8 \times 0.7 / 0.5 = 1.12`, more than all its variance. The best that the model can do is
# to give it no noise at all. This is a **Heywood case**.

Z = rng.multivariate_normal([0, 0, 0], [[1, 0.8, 0.7], [0.8, 1, 0.5], [0.7, 0.5, 1]], 300)
Z -= Z.mean(axis=0)
with warnings.catch_warnings(action="ignore", category=covary.HeywoodWarning):
    edge = FactorAnalysis(1).fit(Z)
assert list(edge.heywood_) == [True, False, False]


def shortfall(Y, path, best):
    reached = [
        multivariate_normal(cov=W @ W.T + np.diag(p)).logpdf(Y).sum() for W, p in path
    ]
    return len(Y) * best.score(Y) - np.array(reached)


usual, crawling = shortfall(Y, path, best), shortfall(Z, em(Z, 1, 1000), edge)
assert max(np.diff(usual).max(), np.diff(crawling).max()) < 1e-9  # no step makes it worse
assert usual[-1] < 1e-6 < 0.01 < crawling[-1]

# %%

# Figure: EM settles on the nine tests, and all but stops in a Heywood case.
fig, ax = plot.figure(
    "Log-likelihood still to gain, against the step. On the nine tests it plunges; in the "
    "Heywood case it flattens out.",
    height=2.8,
)
ax.semilogy(usual, label="nine tests")
ax.semilogy(crawling, c=plot.COLOURS["wrong"], label="Heywood case")
ax.set(xlabel="EM step", ylabel="log-likelihood to gain", ylim=(1e-6, 1e3))
ax.legend()
plt.show()

# %%
# Every step is an improvement, but in the Heywood case a thousand are not enough. When
# `\psi_d` is tiny, the E step picks codes that reproduce variable `d` almost exactly. The M step
# then finds almost nothing to change. To be exact, with `\mathbf W` held still, EM moves
# `\psi_d` by `2\psi_d^2` times the slope of the mean log-likelihood. As `\psi_d` shrinks, the
# step shrinks with its square.

# Check: that step, against a numerical slope
W, psi = path[0]
X, G = e_step(Y, W, psi)
step = np.mean((Y - X @ W.T) ** 2, axis=0) + np.diag(W @ G @ W.T) - psi
up, down = (
    [covary.LowRankGaussian(np.zeros(9), W, psi + h).log_density(Y).mean() for h in nudges]
    for nudges in (1e-6 * np.eye(9), -1e-6 * np.eye(9))
)
assert np.allclose(step, 2 * psi**2 * np.subtract(up, down) / 2e-6, atol=1e-7)

# %%
# So a small change from one step to the next does not prove that EM has finished.
# :class:`covary.FactorAnalysis` searches over `\boldsymbol\Psi` directly for this reason.
#
# Holes
# -----
#
# Any subset of the variables follows the same model, with the other rows of `\mathbf W` and
# `\boldsymbol\Psi` struck out. So each example gets its own E step, on what it has, and the M
# step regresses each variable on the examples that have it. The missing values are
# *integrated out*: averaged over, and never guessed. This is right so long as the chance of a
# hole depends only on values that were seen.
#
# Knock out a quarter of the test scores at random, ten times over, and compare it with two
# habits: filling each hole with the column's mean, and dropping every row that has a hole.

# Table: Integrating the holes out has under half the error of either habit.
errors = {"integrate out": [], "fill with the mean": [], "drop the rows": []}
for _ in range(10):
    holes = rng.random(Y.shape) < 0.25
    holed = np.where(holes, np.nan, Y)
    tables = holed, np.where(holes, np.nanmean(holed, axis=0), Y), Y[~holes.any(axis=1)]
    for found, table in zip(errors.values(), tables, strict=True):
        with warnings.catch_warnings(action="ignore", category=covary.HeywoodWarning):
            C = FactorAnalysis(3).fit(table).get_covariance()
        found.append(np.sqrt(np.mean((C - best.get_covariance()) ** 2)))

errors = {name: np.mean(found) for name, found in errors.items()}
show(Table(["method", "error in the covariance"], errors.items()))
integrated, *habits = errors.values()
assert 2 * integrated < min(habits)

# %%
# The error is the root-mean-square gap from the fit to the complete table. Filling with the
# mean shrinks every covariance. Dropping rows throws away most of the pupils.
#
# Filling in a face
# -----------------
#
# Once we have a code, a hidden pixel `d` has mean `\mathbf w_d^\top \mathbf m + \mu_d` and
# variance `\mathbf w_d^\top \mathbf G \mathbf w_d + \psi_d`. Fit 16 factors, leaving out one
# person in five. Then hide the middle of each new face.

faces = covary.datasets.load_faces()
held_out = faces.person % 5 == 0
fa, new = FactorAnalysis(16).fit(faces.data[~held_out]), faces.data[held_out]

side = faces.images.shape[1]
middle = np.abs(np.linspace(-1, 1, side)) < 0.5
hidden = np.outer(middle, middle).ravel()
masked = np.where(hidden, np.nan, new)
filled, variance = fa.distribution_.impute(masked)

miss = (filled - new)[:, hidden]
rmse = np.sqrt(np.mean(miss**2))
by_mean = np.sqrt(np.mean((fa.mean_ - new)[:, hidden] ** 2))
covered = np.mean(np.abs(miss) < 2 * np.sqrt(variance[:, hidden]))
print(f"error of a hidden pixel: {rmse:.3f}, against {by_mean:.3f} for the mean face")
print(f"pixels within two standard deviations of the guess: {covered:.0%}")
assert rmse < by_mean
assert 0.8 < covered < 0.95

# %%

# Figure: The model fills a hole with a smooth guess, and says how sure it is of each pixel.
some = np.linspace(0, len(new) - 1, 6).astype(int)
plot.face_rows(
    "Six unseen faces with the middle hidden, the smooth patches that the model fills in, "
    "the true faces, and maps of the model's standard deviation.",
    faces,
    {
        "seen": masked[some],
        "filled in": filled[some],
        "truth": new[some],
        "doubt": np.sqrt(variance[some]),
    },
    signed=["doubt"],
    unit="standard deviation",
)
plt.show()

# %%
# The filled patch is smooth, because it is an average over all the faces that fit. The doubt is
# the same for each face: it depends on which pixels were seen, and not on their values.
#
# Honest error bars would cover 95% of the pixels, and these cover fewer. They take
# `\mathbf W` and `\boldsymbol\Psi` as exact, though both were fitted to other people. Now
# paint over any part of a face yourself.

# Explorer: Hide any part. The rest fixes the code, and the code fills the hole.
show(covary.explorers.fill_in(fa, faces, new[some[::2]]))

# %%
# What to remember
# ----------------
#
# - The E step infers the codes. The M step is a regression that allows for their doubt.
# - EM never goes downhill, but it crawls where a uniqueness is near zero.
# - Leave holes as NaN. Do not fill them, and do not drop their rows.
