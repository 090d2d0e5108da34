r"""
How do I carry a kernel from one library to another?
====================================================

Convert the parameters; never copy them. ``covary.convert(source, target, ...)`` gives the new
lengths and the amplitude, and writes the code. Two things are then left to you: carry the
noise, and switch off whatever the new library does by default.

Done so, the two fits agree to rounding error. Miss any one of the four, and the fit changes,
with no error to warn you.
"""

# Set-up: imports and the look of the figures
import jax
import matplotlib.pyplot as plt
import numpy as np
from numpyro.contrib.einstein import IMQKernel
from scipy.interpolate import Rbf, RBFInterpolator
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ExpSineSquared, Matern, RationalQuadratic

import covary
from covary import Table, plot, show

plot.use_style()
jax.config.update("jax_enable_x64", True)  # to match NumPy's precision
ink, red = plot.COLOURS["ink"], plot.COLOURS["wrong"]
# sphinx_gallery_thumbnail_number = 3

# %%
# A whole Gaussian process
# ------------------------
#
# A colleague fitted a field in the plane with GSTools, and sends you the model:
# ``Matern(dim=2, var=4, len_scale=[1, 3], nu=1.5, nugget=0.09)``. You work in scikit-learn.
#
# Besides its order `\nu`, the model has an **amplitude** `\sigma = 2`, the standard deviation of
# the function; a **length** for each axis; and **noise** of standard deviation `\sigma_n = 0.3`.
# GSTools holds `\sigma^2` as ``var`` and `\sigma_n^2` as ``nugget``. Put the observed values in
# `\mathbf y`, the kernel's values between the data in `\mathbf K`, and those from the data to
# a new point in `\mathbf k_*`. Then
# :doc:`the posterior mean <plot_gaussian_processes>` there is
#
# .. math::
#
#    \mathbf k_*^\top (\mathbf K + \sigma_n^2 \mathbf I)^{-1} \mathbf y.
#
# covary has GSTools' formula under GSTools' own names. So we can make up 40 noisy observations,
# and work out the fit to aim at. Then :func:`covary.convert` carries the kernel over:
#
# .. code-block:: python
#
#    covary.convert(
#        "gstools.Matern", "sklearn.Matern",
#        var=4, len_scale=[1, 3], nu=1.5,
#    ).code
#
# It writes these lines:

rng = np.random.default_rng(0)
X = rng.uniform(0, 8, (40, 2))
heights = 2 * np.sin(X[:, 0]) * np.cos(X[:, 1] / 3) + 0.3 * rng.normal(size=40)
transect = np.column_stack([np.linspace(0, 8, 200), np.full(200, 1.0)])

theirs, noise = {"var": 4, "len_scale": [1, 3], "nu": 1.5}, 0.3
k = covary.kernel("gstools.Matern", **theirs)
wanted, _ = covary.gp_posterior(k, X, heights, transect, noise=noise)

conversion = covary.convert("gstools.Matern", "sklearn.Matern", **theirs)
print(conversion.code)

# %%
# Each length has grown by `\sqrt2`, because GSTools multiplies `r/\ell` by `\sqrt\nu` where
# scikit-learn multiplies it by `\sqrt{2\nu}`. scikit-learn's kernel has no amplitude, so
# `\sigma^2 = 4` stands in front as a factor.
#
# The rest is not the kernel's business. scikit-learn takes the noise as a variance, called
# ``alpha``. And it treats your parameters as a first guess and tunes them, unless you say
# ``optimizer=None``. We carry all four, and then forget each in turn.

lengths = conversion.params["length_scale"]
assert np.allclose(lengths, np.sqrt(2) * np.array(theirs["len_scale"]))


def carried(lengths=lengths, factor=conversion.factor, alpha=noise**2, optimizer=None):
    kernel = factor * Matern(length_scale=lengths, nu=1.5)
    gp = GaussianProcessRegressor(kernel, alpha=alpha, optimizer=optimizer)
    return gp.fit(X, heights).predict(transect)


slips = {
    "lengths copied": carried(lengths=[1, 3]),
    "amplitude left out": carried(factor=1),
    "noise not squared": carried(alpha=noise),
    "tuning left on": carried(optimizer="fmin_l_bfgs_b"),
}
assert np.abs(carried() - wanted).max() < 1e-12

# %%

# Figure: Each slip moves the fit away from the colleague's. The level line is the error with all
# four carried. All are measured along the line `x_2 = 1` of the plane.
alt = "Each of four slips gives an error that wanders away from a flat line at zero."
fig, axes = plot.figure(alt, 2, 2, height=3.8, sharex=True, sharey=True)
for ax, (slip, mean) in zip(axes.flat, slips.items(), strict=True):
    ax.plot(transect[:, 0], carried() - wanted, c=ink, lw=1)
    ax.plot(transect[:, 0], mean - wanted, c=red)
    ax.set(title=slip, xlabel="$x_1$", ylabel="error in the fit")
    ax.label_outer()
    assert 0.05 < np.abs(mean - wanted).max() < noise
plt.show()

# %%
# With all four carried, the error is below `10^{-12}`. Each slip costs less than the noise, so a
# plot of the fit against the data would not give it away.
#
# The slips in the amplitude and in the noise look alike. That is because the mean depends on
# `\sigma` and `\sigma_n` only through `\sigma_n^2/\sigma^2`, which both make too large.
#
# :doc:`The look-up page </conventions>` lists the same four things for ten libraries.
#
# The same name, another kernel
# -----------------------------
#
# Most libraries agree on the Gaussian, which makes copying a habit. They part ways on the
# periodic and Matérn kernels. Take scikit-learn's periodic kernel with a length of 0.5 and a
# period of 2, and copy those two numbers into GPyTorch and into PyMC.

r = np.linspace(0, 4, 401)
periodic = ExpSineSquared(length_scale=0.5, periodicity=2)([[0]], r[:, None])[0]

copies = {
    "GPyTorch": covary.kernel("gpytorch.PeriodicKernel", lengthscale=0.5, period_length=2),
    "PyMC": covary.kernel("pymc.Periodic", ls=0.5, period=2),
}
for library, copy in copies.items():
    print(f"largest error in {library}'s k: {np.abs(copy([0], r)[0] - periodic).max():.2f}")

# %%

# Figure: The period survives the copy. The width of the peaks does not.
fig, ax = plot.figure(
    "Three periodic kernels with peaks in the same places. GPyTorch's peaks are wider than "
    "scikit-learn's, and PyMC's are wider still."
)
ax.plot(r, periodic, c=plot.COLOURS["other"], lw=3, label="scikit-learn")
for (library, copy), style in zip(copies.items(), ["-", "--"], strict=True):
    ax.plot(r, copy([0], r)[0], style, c=red, lw=1.5, label=f"copied to {library}")
ax.set(xlabel="distance $r$", ylabel="$k$")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %%
# GPyTorch does not square its length, and PyMC's length is half of scikit-learn's. So both need
# 0.25, for different reasons. Here are the two conversions:

for name in ["gpytorch.PeriodicKernel", "pymc.Periodic"]:
    conversion = covary.convert(
        "sklearn.ExpSineSquared", name, length_scale=0.5, periodicity=2
    )
    assert np.allclose(conversion.kernel([0], r)[0], periodic)
    print(conversion.code, end="\n\n")

# %%
# Mind the comment in each. scikit-learn takes the sine of the Euclidean distance, and these two
# take one sine for each coordinate. In two dimensions or more, no parameters make them agree.
#
# tinygp's Matérn has the right length, and a trap that a test on a line cannot show. By
# default its distance is the sum of the coordinates' absolute differences. Compare its kernel
# with scikit-learn's, between 30 random points:

for d, where in {1: "on a line", 3: "in three dimensions"}.items():
    points = rng.uniform(0, 1, (30, d))
    summed = cdist(points, points, "cityblock").ravel()
    by_default = covary.kernel("tinygp.Matern32", scale=1)([0], summed)[0]
    gap = np.abs(by_default - Matern(length_scale=1, nu=1.5)(points).ravel()).max()
    print(f"largest error {where}: {gap:.2f}")

# %%
# The conversion switches that default off, and JAX's single precision too:

print(covary.convert("sklearn.Matern", "tinygp.Matern32", length_scale=1, nu=1.5).code)

# %%
# An interpolator is carried the same way
# ---------------------------------------
#
# Suppose that you tuned an inverse multiquadric in SciPy's ``RBFInterpolator``, and settled
# on ``epsilon=0.4`` with a little smoothing `\lambda`. Its fit is the posterior mean above,
# with `\lambda` in the place of `\sigma_n^2`.
#
# We fit 14 noisy points of a sine wave, with `\lambda = 0.01`. We will carry that fit to SciPy's
# older, *legacy* ``Rbf``, to scikit-learn and to NumPyro. By default ``RBFInterpolator`` adds a
# constant to its fit, and none of those does, so we switch that off with ``degree=-1``.

# Table: The same kernel in three libraries. None of them takes the number 0.4.
rng = np.random.default_rng(1)
x = np.sort(rng.uniform(-5, 5, (14, 1)), axis=0)
y = np.sin(x[:, 0]) + 0.15 * rng.normal(size=14)
new = np.linspace(-5, 5, 200)[:, None]
epsilon, smoothing = 0.4, 0.01

original = RBFInterpolator(
    x, y, kernel="inverse_multiquadric", epsilon=epsilon, smoothing=smoothing, degree=-1
)(new)

targets = {
    "legacy SciPy": "scipy.Rbf.inverse",
    "scikit-learn": "sklearn.RationalQuadratic",
    "NumPyro": "numpyro.IMQKernel",
}
conversions = {
    library: covary.convert("scipy.inverse_multiquadric", name, epsilon=epsilon)
    for library, name in targets.items()
}
rows = [
    [library, ", ".join(f"{key}={value}" for key, value in to.params.items()), to.factor]
    for library, to in conversions.items()
]
show(Table(["library", "parameters", "factor"], rows, digits=1))

# %%
# Even within SciPy the number changes: ``epsilon`` multiplies the distance in one interface,
# and divides it in the other. scikit-learn has no IMQ by that name, but it has the rational
# quadratic with `\alpha = \tfrac12`. NumPyro's kernel has the `c` form, which leaves a factor.
#
# Each library spells `\lambda` its own way as well. The legacy
# ``Rbf`` *subtracts* its ``smooth`` from the diagonal, so the sign flips. scikit-learn calls
# it ``alpha``, which has nothing to do with the kernel's ``alpha``. NumPyro gives only the
# kernel, so we write the fit ourselves, and multiply by the factor. Where you cannot scale
# the kernel, divide `\lambda` by the factor instead.


def legacy_scipy(params, factor):
    return Rbf(x[:, 0], y, function="inverse", smooth=-smoothing, **params)(new[:, 0])


def scikit_learn(params, factor):
    gp = GaussianProcessRegressor(
        RationalQuadratic(**params), alpha=smoothing, optimizer=None
    )
    return gp.fit(x, y).predict(new)


def numpyro(params, factor):
    k = IMQKernel(**params).compute(None, None, None, None)  # it needs none of the four
    gram = jax.jit(jax.vmap(jax.vmap(k, (None, 0)), (0, None)))
    K, K_new = factor * np.array(gram(x, x)), factor * np.array(gram(new, x))
    return K_new @ np.linalg.solve(K + smoothing * np.eye(len(x)), y)


fit = dict(zip(targets, [legacy_scipy, scikit_learn, numpyro], strict=True))

# %%
# Now fit in each library twice: once converted, and once with 0.4 copied into its width. As
# before, scikit-learn's tuning is off.

# Table: Converted, each library gives the original fit, to rounding error. Copied, none does.
# The error is the largest gap from that fit.
rows = []
for library, conversion in conversions.items():
    width, _ = covary.conventions[conversion.target].width
    converted = fit[library](conversion.params, conversion.factor)
    copied = fit[library](conversion.params | {width: epsilon}, 1)
    errors = np.abs(converted - original).max(), np.abs(copied - original).max()
    rows.append([library, f"{errors[0]:.0e}", errors[1]])
    assert errors[0] < 1e-10
    assert errors[1] > 0.2
show(Table(["library", "error, converted", "error, copied"], rows, digits=2))

# %%

# Figure: The converted fit lies on the original. The copied one chases every dot of the data.
fig, ax = plot.figure(
    "The converted fit lies on the original. The fit with the copied parameter is bumpy and "
    "chases the noise."
)
ax.plot(new, original, c=plot.COLOURS["imq"], lw=7, alpha=0.4, label="original")
ax.plot(new, converted, "--", c=ink, label=f"converted to {library}")
ax.plot(new, copied, c=red, lw=1.5, label=f"copied to {library}")
ax.plot(x, y, "k.", ms=9)
ax.set(xlabel="$x$", ylabel="fit")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %%
# The copied kernel is 6.25 times too narrow. Its fit still passes close to the data, which is
# why the mistake is easy to miss.

assert np.isclose(conversions["legacy SciPy"].params["epsilon"] / epsilon, 6.25)

# %%
# Try it with a Gaussian, whose width these libraries also write in different ways:

# Explorer: A copied number means another width, and so gives another fit.
show(covary.explorers.porting())

# %%
# What to remember
# ----------------
#
# - Convert the lengths, and keep the amplitude. :doc:`/conventions` does it in the browser.
# - Carry the noise, and check whether the library wants it squared.
# - Switch off automatic tuning, added polynomials, single precision and other distances.
# - Compare the two fits *between* the data points, and in all of your dimensions.
#
# If your kernel comes from a paper and not from a library,
# :doc:`type its formula </workbench/formulas>` to get each library's code.
