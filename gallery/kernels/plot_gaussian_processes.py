r"""
What functions does a kernel draw?
==================================

Draw a random vector from the normal distribution whose mean is zero and whose covariance is a
Gram matrix `\mathbf K`. Plot entry `i` against the point `x_i`, and you have a function. With
`\sim` for "is drawn from" and `\mathcal N` for that distribution,

.. math::

   \big(f(x_1), \dots, f(x_n)\big) \sim \mathcal N(\mathbf 0, \mathbf K).

This is a **Gaussian process**. Points that the kernel calls alike get similar values, so a
band draws smooth wiggles, stripes draw repeating patterns, and the linear kernel draws
straight lines.
"""

# Set-up: imports and the look of the figures
import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import numpyro
import numpyro.distributions as dist
import sympy
from numpyro.infer import MCMC, NUTS
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
purple = plot.COLOURS["other"]
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = 4

# %%
# From a heat map to a function
# -----------------------------
#
# Take a fine grid of points. Factor its Gram matrix as
# `\mathbf K = \mathbf L \mathbf L^\top`. Draw independent *unit normals*, which have mean 0
# and variance 1, and multiply them by `\mathbf L`. The result has covariance `\mathbf K`.
# These are draws from the **prior**: what the kernel believes before it sees any data.
#
# We try four kernels: the Gaussian, the IMQ, the linear and
# :doc:`the periodic <plot_matern_periodic>`. That last is `\exp(-2 \sin^2(\pi r / p) / \ell^2)`.
# It calls two points identical when their distance `r` is a whole number of periods `p`.

grid = np.linspace(-5, 5, 150)


def draw(k, count):
    L = np.linalg.cholesky(k(grid) + 1e-8 * np.eye(len(grid)))  # 1e-8 absorbs rounding
    return L @ rng.normal(size=(len(grid), count))


kernels = {
    "Gaussian": covary.kernel("gaussian", length=1),
    "IMQ": covary.kernel("imq_c", c=1),
    "linear": covary.kernel("linear", sigma=0.2, sigma_b=0.5),
    "periodic": covary.kernel("periodic", length=1, period=3),
}
assert np.allclose(np.cov(draw(kernels["IMQ"], 20_000)), kernels["IMQ"](grid), atol=0.05)

# %%


# Figure: Under each kernel, three of its functions. Bands draw wiggles, the saddle draws
# straight lines, and stripes draw repeats.
def portraits(alt, kernels, count):
    fig, axes = plot.figure(alt, 2, len(kernels), height=3.9, sharex=True, sharey="row")
    top = max(np.abs(k(grid)).max() for k in kernels.values())
    for (above, below), (name, k) in zip(axes.T, kernels.items(), strict=True):
        image = above.imshow(k(grid), "RdBu", vmin=-top, vmax=top, extent=(-5, 5, 5, -5))
        above.set(title=name, aspect="auto")
        below.set(xlabel="$x$", prop_cycle=plt.cycler(alpha=[1, 0.65, 0.4]))
        below.plot(grid, draw(k, count), lw=1.3, c=plot.COLOURS.get(name.lower(), purple))
    axes[0, 0].set(ylabel="$x'$")
    axes[1, 0].set(ylabel="$f(x)$")
    fig.colorbar(image, ax=axes[0], label="$k(x, x')$", aspect=10)
    plt.show()


portraits(
    "Four heat maps above their draws: wiggles, mixed wiggles, lines and repeats.",
    kernels,
    count=3,
)

# %%
# The IMQ is a mixture of widths, so its functions have small wiggles on top of slow swings.
#
# Sums and products of kernels are kernels. A sum draws one function *plus* another. A product
# calls two points alike only when *both* kernels do. Below, "wide" is a Gaussian of length 4.

combined = {
    "linear + periodic": kernels["linear"] + kernels["periodic"],
    "linear × periodic": kernels["linear"] * kernels["periodic"],
    "wide × periodic": covary.kernel("gaussian", length=4) * kernels["periodic"],
}

# %%

# Figure: The sum repeats along a trend. The first product repeats with a size that changes
# along the axis. The second repeats, but slowly forgets its pattern.
portraits(
    "Three combined kernels draw repeats on a slope, growing repeats and changing repeats.",
    combined,
    count=2,
)

# %%
# Seeing one value tells you about another
# ----------------------------------------
#
# Take just two values, `f_1` and `f_2`, each with variance 1 and with correlation `\rho`. A
# normal density is proportional to `\exp(-Q/2)`, with
# `Q = \mathbf f^\top \mathbf K^{-1} \mathbf f`. Here `\mathbf K` has 1 on its diagonal and
# `\rho` off it, so `Q` is:

f_1, f_2, rho = symbols = sympy.symbols("f_1 f_2 rho", real=True)

steps = Derivation("(f_1**2 - 2*rho*f_1*f_2 + f_2**2) / (1 - rho**2)", symbols)
steps.equals("(f_2 - rho*f_1)**2 / (1 - rho**2) + f_1**2", "complete the square in f₂")
show(steps)

# %%
# Once `f_1` is observed, only the first term matters. A term `(f - m)^2/v` belongs to a
# normal with mean `m` and variance `v`. So `f_2` now has mean `\rho f_1` and variance
# `1 - \rho^2`.

# Explorer: Observing one value moves the other's mean, and shrinks its variance.
show(covary.explorers.conditioning())

# %%
# From the prior to the posterior
# -------------------------------
#
# The same rule holds for many values. Observe `\mathbf y` at some points, with noise of
# variance `\sigma_n^2`. Let `\mathbf K` be the Gram matrix of those points,
# `\mathbf K_{**}` that of the grid, and `\mathbf K_*` the one between the two. The
# **posterior**, which is what we believe after seeing the data, is normal on the grid, with
#
# .. math::
#
#    \begin{aligned}
#    \text{mean} &= \mathbf K_*^\top (\mathbf K + \sigma_n^2 \mathbf I)^{-1} \mathbf y, \\
#    \text{covariance} &= \mathbf K_{**}
#    - \mathbf K_*^\top (\mathbf K + \sigma_n^2 \mathbf I)^{-1} \mathbf K_*.
#    \end{aligned}
#
# With one point and no noise, these are `\rho f_1` and `1 - \rho^2` again.
#
# Take six points from a curve that repeats along a trend, and allow for noise with
# `\sigma_n = 0.1`. For each of our seven kernels, these formulas agree with scikit-learn, and
# with :func:`covary.gp_posterior`. Here are six of the posteriors.


def truth(x):
    return 0.25 * x + np.sin(2 * np.pi * x / 3)


x = np.array([-4, -3, -2.2, -1, 0.2, 1])
y = truth(x)


def posterior(k, noise=0.1):
    gain = np.linalg.solve(k(x) + noise**2 * np.eye(len(x)), k(x, grid)).T
    return gain @ y, k(grid) - gain @ k(x, grid)


# %%

# Check: the same posteriors from scikit-learn
line, repeat = 0.2**2 * sk.DotProduct(0.5 / 0.2), sk.ExpSineSquared(1, 3)
theirs = [sk.RBF(1), sk.RationalQuadratic(1, alpha=0.5), line, repeat]
theirs += [line + repeat, line * repeat, sk.RBF(4) * repeat]
for k, their_k in zip((kernels | combined).values(), theirs, strict=True):
    gp = GaussianProcessRegressor(their_k, alpha=0.1**2, optimizer=None).fit(x[:, None], y)
    for other in (
        gp.predict(grid[:, None], return_cov=True),
        covary.gp_posterior(k, x, y, grid, noise=0.1),
    ):
        assert all(map(np.allclose, posterior(k), other))

# %%

# Figure: The same six points lead to very different forecasts. The solid line is the posterior
# mean, and the band is two standard deviations either side. The dashed curve made the data.
shown = kernels | dict(list(combined.items())[:2])
fig, axes = plot.figure(
    "Six posteriors from the same points. Beyond the data, the Gaussian and IMQ grow unsure, "
    "while linear plus periodic carries the pattern on.",
    2,
    3,
    height=4.2,
    sharex=True,
    sharey=True,
)
for ax, (name, k) in zip(axes.flat, shown.items(), strict=True):
    mean, covariance = posterior(k)
    sd = np.sqrt(covariance.diagonal())
    ax.set_prop_cycle(color=[plot.COLOURS.get(name.lower(), purple)])
    ax.fill_between(grid, mean - 2 * sd, mean + 2 * sd, alpha=0.2, lw=0)
    ax.plot(grid, truth(grid), "--", lw=1, c=plot.COLOURS["grey"])
    ax.plot(grid, mean, x, y, "k.")
    ax.set(title=name, xlabel="$x$", ylabel="$f(x)$", ylim=(-3.5, 3.5))
    ax.label_outer()
plt.show()

# %%
# Away from the data, the kernel decides what carries on: nothing, a line or a repeat. The linear
# kernel is confidently wrong, because it believes in nothing but lines.

# Explorer: Each observation pulls the mean towards it, and pinches the band.
show(covary.explorers.gaussian_process())

# %%
# Let the data choose the parameters
# ----------------------------------
#
# The data are a function plus noise, so their covariance is
# `\mathbf K + \sigma_n^2 \mathbf I`. The density of `\mathbf y` under it, the *likelihood*,
# scores any choice of the kernel's parameters. Give them broad priors. Then NUTS, a sampler
# in the library NumPyro, draws parameters in proportion to the prior times that score. The
# same :func:`covary.kernel` works inside such a model.
#
# To test this, we make 40 points with a Gaussian kernel and noise, so that we know the true
# length `\ell`, amplitude `\sigma` ("sigma") and noise `\sigma_n`. The sampler sees only the
# points.

# Table: The sampler finds all three. Each true value lies inside its 95% interval, which runs
# from the 2.5% point of the draws to the 97.5% point.
true = {"length": 1.0, "sigma": 1.5, "noise": 0.2}
x = np.linspace(-8, 8, 40)
K = covary.kernel("gaussian", length=true["length"], sigma=true["sigma"])(x)
y = np.linalg.cholesky(K + true["noise"] ** 2 * np.eye(40)) @ rng.normal(size=40)


def model():
    length, sigma, noise = (numpyro.sample(name, dist.LogNormal()) for name in true)
    K = covary.kernel("gaussian", length=length, sigma=sigma)(x)
    numpyro.sample("y", dist.MultivariateNormal(0, K + noise**2 * jnp.eye(40)), obs=y)


@jax.jit
def sample(key):
    mcmc = MCMC(NUTS(model), num_warmup=300, num_samples=700, progress_bar=False)
    mcmc.run(key)
    return mcmc.get_samples()


draws = jax.device_get(sample(jax.random.key(0)))
rows = [[name, true[name], *np.percentile(draws[name], [2.5, 50, 97.5])] for name in true]
show(Table(["parameter", "true", "2.5%", "median", "97.5%"], rows, digits=2))
assert all(low < value < high < 4 * low for _, value, low, _, high in rows)

# %%
# What to remember
# ----------------
#
# - A kernel is the covariance between a random function's values.
# - Observing some values moves the mean of the rest and shrinks their variance.
# - Away from the data, a prediction reflects the kernel you chose.
