r"""
What is the linear factor model?
================================

It says that many observed numbers are driven by a few hidden ones. Each example
`\mathbf y_n` is a linear map of its own short **code** `\mathbf x_n`, plus a mean, plus
noise:

.. math::

   \mathbf y_n = \mathbf W \mathbf x_n + \boldsymbol\mu + \mathbf e_n.

The entries of the code are the **factors**. The matrix `\mathbf W`, which all the
examples share, holds the **loadings**.
"""

# Set-up: imports and the look of the figures
import inspect

import jax
import matplotlib.pyplot as plt
import numpy as np
from numpyro import handlers
from numpyro.infer import Predictive
from numpyro.infer.util import log_density
from scipy.stats import norm

import covary
from covary import Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = 2

# %%
# The pieces
# ----------
#
# There are `N` examples, each with `D` observed variables, and `M` factors, with `M` much
# smaller than `D`. For photographs, an example is one image and a variable is one pixel.
# Write `\mathcal N(\mathbf m, \mathbf C)` for the Gaussian distribution with mean `\mathbf m`
# and covariance `\mathbf C`, and `\sim` for "is drawn from". The *unit normal* is
# `\mathcal N(0, 1)`. The model makes its data in three steps.
#
# **First, draw what is shared.** `\mathbf W` is `D \times M`: one row `\mathbf w_d` for
# each variable, one column for each factor. The mean `\boldsymbol\mu` has `D` entries.
# Their *priors*, which say what we expect before we see data, are
#
# .. math::
#
#    \mathbf w_d \sim \mathcal N(\mathbf 0, \boldsymbol\Sigma_w), \qquad
#    \boldsymbol\mu \sim \mathcal N(\mathbf 0, \boldsymbol\Sigma_\mu).
#
# We take both covariances to be the identity. Classical factor analysis skips this step,
# and treats `\mathbf W` and `\boldsymbol\mu` as unknown constants.
#
# **Second, draw a code for each example.** Its `M` factors are independent, with
# variance 1:
#
# .. math::
#
#    \mathbf x_n \sim \mathcal N(\mathbf 0, \mathbf I).
#
# **Third, draw the example.** The noise `\mathbf e_n` has a diagonal covariance
# `\boldsymbol\Psi`, so each variable's noise is its own:
#
# .. math::
#
#    \mathbf y_n \sim \mathcal N(\mathbf W \mathbf x_n + \boldsymbol\mu, \boldsymbol\Psi).
#
# With `\boldsymbol\Psi = \sigma^2 \mathbf I`, the same noise everywhere, the model is
# **probabilistic PCA**. With any diagonal `\boldsymbol\Psi`, it is **factor analysis**.
#
# The same thing in NumPyro
# -------------------------
#
# NumPyro is a library for writing such models. Each ``sample`` is one of the draws
# above, and a ``plate`` repeats what is inside it. Here is the body of
# :func:`covary.linear_factor_model`, in which ``prior`` is the unit normal,
# ``noise`` is `\sigma`, and the two scales are 1.

model = covary.linear_factor_model

# %%

# Set-up: print the model's own source
source = inspect.getsource(model)
print(inspect.cleandoc("\n" + source[source.index("    with numpyro.plate") :]))

# %%
# NumPyro can report which draw depends on which, so the diagram below is read off that
# code. We give it a table of `N = 7` examples and `D = 5` variables, and ask for `M = 2`.

# Figure: Each example has its own code. All share `\mathbf W` and `\boldsymbol\mu`.
N, D, M = 7, 5, 2
Y = np.random.default_rng(0).normal(size=(N, D))

labels = {"W": r"$\mathbf{w}_d$", "mu": r"$\mu_d$", "x": r"$\mathbf{x}_n$"}
labels |= {"y": r"$\mathbf{y}_n$", "D": "$D$ variables", "N": "$N$ examples"}
plot.model_graph(model, Y, M, labels=labels)
plt.show()

# %%
# An arrow means "is used to draw", a box means "one copy for each", and the shaded
# circle is the only one we observe. More examples bring more codes, but no more loadings.
#
# The joint distribution
# ----------------------
#
# A *density* `p` says how probable each value is, and `p(a \mid b)` is that of `a` when `b`
# is known. For a Gaussian with mean `m` and variance `\sigma^2`, its logarithm is
# `-(y - m)^2 / 2\sigma^2`, plus a constant. For the *joint* density of everything, multiply
# one density for each circle, given the circles that point to it. With the codes stacked as
# the rows of `\mathbf X`, and the examples as the rows of `\mathbf Y`,
#
# .. math::
#
#    \begin{aligned}
#    &p(\mathbf Y, \mathbf X, \mathbf W, \boldsymbol\mu) \\
#    &\quad= p(\mathbf W)\, p(\boldsymbol\mu) \prod_{n=1}^N
#    p(\mathbf y_n \mid \mathbf x_n, \mathbf W, \boldsymbol\mu)\, p(\mathbf x_n).
#    \end{aligned}
#
# To check, we ran the model once and recorded every draw. Add up the logarithms of these
# densities by hand, and compare with NumPyro.

trace = handlers.trace(handlers.seed(model, 0)).get_trace(Y, M)
drawn = {name: np.asarray(trace[name]["value"]) for name in ("W", "mu", "x")}
W, mu, X = drawn.values()

by_hand = sum(norm.logpdf(value).sum() for value in (W, mu, X))
by_hand += norm.logpdf(Y, loc=X @ W.T + mu).sum()
by_numpyro = jax.jit(lambda drawn: log_density(model, (Y, M), {}, drawn)[0])(drawn)

print(f"log density, by hand:    {by_hand:.2f}\nlog density, by NumPyro: {by_numpyro:.2f}")
assert np.isclose(by_hand, by_numpyro)

# %%
# Three kinds of shape
# --------------------
#
# Most bugs in such models are bugs of shape. An array of draws has up to three groups
# of axes, always in this order:
#
# - the **sample shape** counts repeated runs of the whole model;
# - the **batch shape** counts independent copies, and comes from the plates;
# - the **event shape** is that of one draw, which has one density. ``to_event(1)`` makes
#   the last axis part of it.
#
# Run the model 4,000 times with no data, which draws from the prior, and read off each.


def draw(runs, M, **options):
    from_prior = Predictive(model, num_samples=runs)
    compiled = jax.jit(lambda key: from_prior(key, None, M, **options))
    return jax.device_get(compiled(jax.random.key(1)))


prior = draw(4000, M, shape=(N, D))

# %%

# Table: An array's shape is its sample, batch and event shapes, end to end.
rows = []
for name in ("W", "mu", "x", "y"):
    batch, event = trace[name]["fn"].batch_shape, trace[name]["fn"].event_shape
    assert prior[name].shape == (4000, *batch, *event)
    rows.append([name, (4000,), batch, event, prior[name].shape])
show(Table(["draw", "sample", "batch", "event", "array"], rows))

# %%
# So ``W`` is five independent rows, each a vector of two loadings, and ``y`` is seven
# independent examples, each a vector of five variables.
#
# What the prior draws
# --------------------
#
# To see whole data sets, shrink to `D = 2` variables and `M = 1` factor, with a noise of
# `\sigma = 0.3`. Each panel is one run: a new `\mathbf W`, a new `\boldsymbol\mu`, and 150
# examples.

draws = draw(3, M=1, shape=(150, 2), noise=0.3)

# %%

# Figure: Each draw of `\mathbf W` stretches the data along another line.
fig, axes = plot.figure(
    "Three clouds of points, each stretched along its own arrow W, which starts at the mean.",
    columns=3,
    height=2.7,
    sharex=True,
    sharey=True,
)
for ax, y, w, centre in zip(axes, draws["y"], draws["W"][..., 0], draws["mu"], strict=True):
    ax.scatter(*y.T, s=8, alpha=0.6, lw=0, c=plot.COLOURS["grey"])
    ax.quiver(*centre, *w, color="C0", angles="xy", scale_units="xy", scale=1, width=0.013)
    ax.plot(*centre, "o", c=plot.COLOURS["ink"], ms=5)
    ax.set(xlabel="$y_1$", aspect="equal")
axes[0].set(ylabel="$y_2$")
plt.show()

# %%
# Each cloud is centred on `\boldsymbol\mu`, the dot, and stretched along the blue arrow, which
# is the one column of `\mathbf W`. The code says how far along that line an example lies, and
# the noise pushes it off the line. With `M` factors the line becomes a flat sheet of `M`
# dimensions.
#
# What to remember
# ----------------
#
# - Each example has its own code `\mathbf x_n`. All examples share `\mathbf W` and
#   `\boldsymbol\mu`.
# - `\mathbf W` has one row for each variable and one column for each factor.
# - The data lie near a sheet through `\boldsymbol\mu`, spanned by the columns of `\mathbf W`.
