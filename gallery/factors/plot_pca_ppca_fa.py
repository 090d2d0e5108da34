r"""
PCA, PPCA or factor analysis?
=============================

They differ in what they assume about the noise. Principal component analysis (**PCA**) has no
noise, and looks for the directions of most *variance*. Probabilistic PCA (**PPCA**) gives
every variable the same noise. **Factor analysis** gives each its own, and so looks for what
explains the *correlations*.

If your variables have different units or different reliability, use factor analysis. If they
share a unit, as pixels do, PPCA is often close enough. For compression alone, use PCA.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy.stats import ortho_group

import covary
from covary import PPCA, Derivation, FactorAnalysis, Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = -1
# sphinx_gallery_thumbnail_panel = 2

# %%
# Four things called loadings
# ---------------------------
#
# Take three standardised variables that one factor drives, with loadings 0.9, 0.7 and 0.5.
# Let `\lambda` be the largest eigenvalue of their covariance `\mathbf S`, and `\mathbf u` its
# eigenvector, of length 1. That is the direction of most variance, and
# `\mathbf u^\top \mathbf y` is the first *principal component*. Each of these is called "the
# loadings" somewhere:
#
# - `\mathbf u` itself, which is scikit-learn's ``PCA.components_``;
# - `\mathbf u \sqrt{\lambda}`, the correlations of the variables with the first component;
# - `\mathbf u \sqrt{\lambda - \sigma^2}`, the `\mathbf W` of PPCA, where the noise variance
#   `\sigma^2` is the mean of the eigenvalues left out (PRML 12.45 and 12.46);
# - the `\mathbf W` of factor analysis, which in general is not along `\mathbf u` at all.

# Table: Four answers for one covariance matrix. The truth is 0.9, 0.7 and 0.5.
w = np.array([0.9, 0.7, 0.5])
S = np.outer(w, w) + np.diag(1 - w**2)

values, vectors = np.linalg.eigh(S)
u, largest, noise = np.abs(vectors[:, -1]), values[-1], values[:-1].mean()
loadings = {
    "eigenvector": u,
    "PCA": u * np.sqrt(largest),
    "PPCA": u * np.sqrt(largest - noise),
    "factor analysis": FactorAnalysis(1).fit_covariance(S, 1000).loadings_[:, 0],
}
show(Table(["", "y₁", "y₂", "y₃"], [[name, *row] for name, row in loadings.items()]))

assert np.allclose(loadings["PPCA"], PPCA(1).fit_covariance(S, 1000).loadings_[:, 0])
assert np.allclose(loadings["factor analysis"], w, atol=1e-5)

# %%
# Only factor analysis gives back the loadings that made the data. To see why, subtract
# `\mathbf W \mathbf W^\top` from `\mathbf S` and look at what each method leaves over.

# Figure: Only factor analysis leaves nothing off the diagonal.
fig, axes = plot.figure(
    "Three 3 by 3 matrices of what is left over. PCA and PPCA leave entries off the diagonal; "
    "factor analysis leaves only a diagonal.",
    columns=3,
    height=2.4,
)
for ax, name in zip(axes, ["PCA", "PPCA", "factor analysis"], strict=True):
    left = S - np.outer(loadings[name], loadings[name])
    plot.matrix(ax, left, "123", "123", limit=0.8, signed=True)
    ax.set(title=name, xlabel="variable")
axes[0].set(ylabel="variable")
plt.show()

# %%
# PCA tries to match the whole matrix, diagonal included. So it mistakes some noise for
# signal, and here overstates every correlation. PPCA must use one noise variance where the
# truth is 0.19, 0.51 and 0.75. Factor analysis leaves the diagonal to `\boldsymbol\Psi`, and
# spends `\mathbf W` on the correlations alone.
#
# Rescaling against rotating
# --------------------------
#
# Replace each example `\mathbf y` by `\mathbf A \mathbf y`. Its covariance is then multiplied by
# `\mathbf A` on one side and `\mathbf A^\top` on the other:

# Set-up: matrices of any size
D, M = sympy.symbols("D M")
shapes = {"W": (D, M), "Psi": (D, D), "A": (D, D)}
matrices = [sympy.MatrixSymbol(name, *shape) for name, shape in shapes.items()]

# %%

steps = Derivation("A * (W*W.T + Psi) * A.T", matrices)
steps.equals("A*W * (A*W).T + A*Psi*A.T", "new loadings AW, and new noise AΨAᵀ")
show(steps)

# %%
# If the new noise is still of the kind that the model allows, then the new fit is just the
# old one, transformed. We say that the fit *follows* the data.
#
# - A change of units is a diagonal `\mathbf A`. It keeps `\boldsymbol\Psi` diagonal, but makes
#   equal entries unequal. Factor analysis follows; PPCA cannot.
# - A rotation of the data is an orthogonal `\mathbf A`. It keeps `\sigma^2 \mathbf I` as it is,
#   but mixes an unequal diagonal. PPCA follows; factor analysis cannot.
#
# To test this, fit the nine tests before and after each change. Carry the second fit back to
# the original variables, and see how far its covariance is from the first.

# Table: Each model follows one kind of change exactly, and not the other.
Y = covary.datasets.load_holzinger().data
changes = {
    "rescaled": np.diag(np.geomspace(0.5, 2, 9)),
    "rotated": ortho_group.rvs(9, random_state=1),
}


def gap(model, A):
    back = np.linalg.inv(A)
    after = back @ model(1).fit(Y @ A.T).get_covariance() @ back.T
    return np.abs(after - model(1).fit(Y).get_covariance()).max()


gaps = np.array(
    [[gap(model, A) for A in changes.values()] for model in (PPCA, FactorAnalysis)]
)
show(Table(["largest gap", *changes], [["PPCA", *gaps[0]], ["factor analysis", *gaps[1]]]))
assert max(gaps[0, 1], gaps[1, 0]) < 1e-5 < 0.1 < min(gaps[0, 0], gaps[1, 1])

# %%
# This rotation turns the `D` *variables*. It is not
# :doc:`the rotation of the factors <plot_rotation>`, which changes neither model. In the next
# figure, each loading is divided by its variable's standard deviation, so a fit that follows
# the units stays still.

# Explorer: Change one variable's units, and PPCA's loadings move. Those of factor analysis
# stay.
show(covary.explorers.units())

# %%
# One noisy sensor
# ----------------
#
# Five sensors measure the same signal. Four have noise with a standard deviation of 0.5. The
# fifth is faulty, and has 5. Each method must recover the signal without being told this.
# Factor analysis estimates the noise of each sensor as it goes.

rng = np.random.default_rng(0)
time = np.linspace(0, 1, 300)
signal = np.sqrt(2) * np.sin(6 * np.pi * time)
readings = signal[:, None] + rng.normal(size=(300, 5)) * [0.5, 0.5, 0.5, 0.5, 5]

fits = {"PPCA": PPCA(1).fit(readings), "factor analysis": FactorAnalysis(1).fit(readings)}
recovered = {name: fit.transform(readings)[:, 0] for name, fit in fits.items()}
match = {name: np.corrcoef(signal, codes)[0, 1] for name, codes in recovered.items()}

noise = np.sqrt(fits["factor analysis"].noise_variance_)
print("noise found in each:", *noise.round(1))
assert match["PPCA"] < 0.5 < 0.95 < match["factor analysis"]

# %%

# Figure: PPCA follows the faulty sensor. Factor analysis follows the signal.
fig, axes = plot.figure(
    "A sine wave and two estimates of it. That of PPCA is mostly noise; that of factor "
    "analysis follows the wave.",
    rows=2,
    height=3.8,
    sharex=True,
    sharey=True,
)
for ax, (name, codes) in zip(axes, recovered.items(), strict=True):
    ax.plot(time, codes, lw=1, c=plot.COLOURS["gaussian"], label="recovered")
    ax.plot(time, signal, "--", c=plot.COLOURS["ink"], lw=1.5, label="signal")
    ax.set(title=f"{name}: correlation {match[name]:.2f}", ylabel="factor")
axes[1].set(xlabel="time")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
plt.show()

# %%
# The faulty sensor has the most variance, so PPCA follows it, and so would PCA, whose first
# direction is the same. Factor analysis sees that it agrees with no other sensor, and gives it
# a large uniqueness. Standardising the readings first would rescue PPCA here, since the faulty
# sensor would no longer be the loudest:

standardised = readings / readings.std(axis=0)
rescued = np.corrcoef(signal, PPCA(1).fit_transform(standardised)[:, 0])[0, 1]
print(f"PPCA on standardised readings: correlation {rescued:.2f}")
assert rescued > 0.95

# %%
# What to remember
# ----------------
#
# - Ask which of the four "loadings" a table holds.
# - PCA and PPCA depend on your units. Factor analysis does not.
# - PCA and PPCA chase variance. Factor analysis chases agreement between variables.
