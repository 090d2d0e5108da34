r"""
Is an autoencoder a factor model?
=================================

Yes. Its decoder is `\mathbf W`, and its narrow middle layer is the code `\mathbf x`.

A linear autoencoder finds the same *subspace* as PCA, on arbitrary axes. A linear
**variational autoencoder** (VAE) is exactly PPCA, fitted by gradient descent. Put one
nonlinear layer in its decoder and it is a *deep generative model*: one that draws new data
around a curved surface, in place of the flat `\mathbf W \mathbf x + \boldsymbol\mu`.
"""

# Set-up: imports and the look of the figures
from itertools import pairwise

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import sympy
from jax.scipy.stats import norm
from numpyro.optim import Adam
from scipy.linalg import subspace_angles
from scipy.special import logsumexp
from sklearn.datasets import load_digits

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = -1
# sphinx_gallery_thumbnail_panel = 2

# %%
# A linear autoencoder
# --------------------
#
# An **autoencoder** squeezes each example through a few numbers, and tries to rebuild it. The
# *encoder* makes the code, `\mathbf x = \mathbf V^\top \mathbf y`. The *decoder* returns
# `\mathbf W \mathbf x`. Both matrices are `D \times M`, and both are trained by gradient descent
# on the squared error. Our data are scikit-learn's `8 \times 8` digits, centred.

Y = load_digits().data / 16
Y -= Y.mean(axis=0)
D, M = 64, 4


def train(loss, start, steps):
    """Lower loss(params, key) with Adam. Give the parameters and the losses."""
    adam = Adam(lambda step: 0.02 * 0.02 ** (step / steps), b2=0.99)

    def step(state, key):
        value, slope = jax.value_and_grad(loss)(adam.get_params(state), key)
        return adam.update(slope, state), value

    keys = jax.random.split(jax.random.key(0), steps)
    state, values = jax.lax.scan(step, adam.init(start), keys)
    return jax.device_get((adam.get_params(state), values))


def squared_error(params, key):
    V, W = params
    return jnp.mean(jnp.sum((Y - Y @ V @ W.T) ** 2, axis=1))


(V, W), errors = train(squared_error, 0.1 * rng.normal(size=(2, D, M)), steps=1500)

# %%
# Compare the result with PCA. The **principal angles** between two subspaces measure how far one
# must turn to lie on the other: all are zero if the two are the same.

ppca = covary.PPCA(M).fit(Y)
axes_of_pca, columns = (A / np.linalg.norm(A, axis=0) for A in (ppca.loadings_, W))

between = np.degrees(subspace_angles(columns, axes_of_pca))
nearest = np.degrees(np.arccos(np.abs(columns.T @ axes_of_pca).max(axis=1)))
print(f"largest principal angle between the subspaces: {between.max():.2f}°")
print("angle from each column to the nearest PCA axis:", *(f"{a:.0f}°" for a in nearest))
assert between.max() < 0.5
assert nearest.mean() > 20

# %%

# Figure: The autoencoder's columns are not PCA's, but mixtures of them are.
unmixed = columns @ np.linalg.lstsq(columns, axes_of_pca)[0]
rows = {"PCA": axes_of_pca.T, "autoencoder": columns.T, "its columns,\nremixed": unmixed.T}
plot.face_rows(
    "Three rows of four 8 by 8 images. The autoencoder's columns differ from PCA's, but "
    "mixtures of them reproduce PCA's exactly.",
    (8, 8),
    rows,
    signed=rows,
    unit="loading of a pixel",
)
plt.show()

# %%
# So the subspace is the same, and the axes are not. For any invertible `\mathbf A`, the decoder
# `\mathbf W \mathbf A` and the encoder `\mathbf A^{-1} \mathbf V^\top` give the same output.
# That is even more freedom than :doc:`a rotation <plot_rotation>`, so a single entry of the
# code means nothing.
#
# A linear VAE
# ------------
#
# A VAE adds the two things that make a factor model: a unit normal prior on the code, and noise
# of variance `\sigma^2` on the output. Its encoder returns a whole distribution `q`, a Gaussian
# with mean `m` and standard deviation `s` for each entry of the code. It maximises
#
# .. math::
#
#    \text{ELBO} = \mathbb E_q[\log p(\mathbf y \mid \mathbf x)]
#    - {\sum \tfrac12 (m^2 + s^2 - 1 - \log s^2).}
#
# The first term averages over codes drawn from `q`, and rewards a good rebuild. The sum, over
# the entries of the code, keeps `q` near the prior. ELBO stands for *evidence lower bound*:
# it never exceeds `\log p(\mathbf y)`. To see why, take one variable and one factor. The
# posterior has mean `m_0` and variance `G`, as in :doc:`the E step <plot_em_missing_data>`.
# The log-likelihood `L` is that of a Gaussian with variance `w^2 + \sigma^2`. Under `q`, the
# squared error averages `(y - wm)^2 + w^2 s^2`. So:

y, w, m, m_0 = sympy.symbols("y w m m_0", real=True)
s, sigma, G = sympy.symbols("s sigma G", positive=True)
C, log, pi = w**2 + sigma**2, sympy.log, sympy.pi

likelihood = -log(2 * pi * C) - y**2 / C
rebuild = -log(2 * pi * sigma**2) - ((y - w * m) ** 2 + w**2 * s**2) / sigma**2
ELBO, L = sympy.symbols("ELBO L", real=True)
names = {L: likelihood / 2, ELBO: (rebuild - (m**2 + s**2 - 1 - log(s**2))) / 2}

steps = Derivation("2*(L - ELBO)", [L, ELBO, m, m_0, s, G])
steps.equals(
    "(m - m_0)**2 / G + (s**2/G - 1 - log(s**2/G))",
    "put in both, and complete the square in m",
    given=names | {m_0: w * y / C, G: sigma**2 / C},
)
show(steps)

# %%
# The first term is a square. The rest is `t - 1 - \log t` with `t = s^2/G`, which is never
# negative. Both vanish when `q` is the true posterior. PPCA's posterior is Gaussian with a
# linear mean, and on the principal axes its entries are independent. A linear encoder can match
# that. So a linear VAE should reach PPCA's exact likelihood. Train one on the digits, and see.


def layers(*sizes):
    return [
        (0.3 * rng.normal(size=(a, b)) / a**0.5, np.zeros(b)) for a, b in pairwise(sizes)
    ]


def network(weights, h):
    for A, b in weights[:-1]:
        h = jnp.tanh(h @ A + b)
    return h @ weights[-1][0] + weights[-1][1]


def elbo(params, Y, key):
    encoder, decoder, log_sigma = params
    m, log_s = jnp.split(network(encoder, Y), 2, axis=1)
    x = m + jnp.exp(log_s) * jax.random.normal(key, m.shape)  # one draw from q
    rebuild = norm.logpdf(Y, network(decoder, x), jnp.exp(log_sigma))
    return (rebuild.sum() - jnp.sum(m**2 + jnp.exp(2 * log_s) - 1 - 2 * log_s) / 2) / len(Y)


def vae(Y, M, hidden, steps):
    D = Y.shape[1]
    start = layers(D, *hidden, 2 * M), layers(M, *hidden, D), np.float32(-1)
    params, losses = train(lambda params, key: -elbo(params, Y, key), start, steps)
    return params, -losses


(_, [(Wt, mu)], log_sigma), bound = vae(Y, M, hidden=[], steps=1500)
as_ppca = covary.LowRankGaussian(mu, Wt.T, np.exp(2 * log_sigma))

# %%

# Table: A linear VAE reaches the log-likelihood of PPCA.
reached = {
    "the VAE's ELBO": bound[-300:].mean(),
    "its decoder's exact log-likelihood": as_ppca.log_density(Y).mean(),
    "PPCA's, in closed form": ppca.score(Y),
}
show(Table(["", "for each image"], reached.items(), digits=2))
assert np.ptp(list(reached.values())) < 0.02

# %%

# Figure: Training closes the gap between the ELBO and PPCA's exact likelihood.
fig, ax = plot.figure(
    "The ELBO of the linear VAE rises during training and levels off on the line of PPCA's "
    "exact likelihood, well above that of a model with one factor fewer.",
    height=2.6,
)
ax.plot(bound, lw=1, label="ELBO of the linear VAE")
for count, dash in [(M, "--"), (M - 1, ":")]:
    exact = covary.PPCA(count).fit(Y).score(Y)
    ax.axhline(exact, ls=dash, lw=1, c=plot.COLOURS["ink"], label=f"PPCA, {count} factors")
ax.set(xlabel="step", ylabel="nats per image", ylim=(exact - 4, exact + 4))
ax.legend(loc="lower right")
plt.show()

# %%
# A *nat* is the unit of natural logarithms. Each step estimates the ELBO from random draws, so
# the curve jitters and can poke above the line.
#
# One nonlinearity
# ----------------
#
# A linear model can only lay a Gaussian over the data. Take points near an arc, which need one
# number each: how far along they are. Fit one factor, with and without a hidden *layer* in the
# decoder: a linear map to 16 numbers, then the S-shaped function `\tanh` on each. With a code
# of one number, we can get the likelihood of new points by adding up
# `p(\mathbf y \mid x)\,p(x)` over a fine grid of `x`.


def arc(count):
    angle = rng.normal(size=count)
    noise = 0.07 * rng.normal(size=(count, 2))
    return np.column_stack([np.sin(angle), np.cos(angle)]) + noise


seen, new = arc(500), arc(500)
(_, decoder, log_sigma), _ = vae(seen, 1, hidden=[16], steps=3000)
line = covary.PPCA(1).fit(seen)

grid = np.linspace(-5, 5, 1001)[:, None]
path = np.array(network(decoder, grid))
misfit = np.sum((new[:, None] - path) ** 2, axis=2) / np.exp(2 * log_sigma)
joint = -(misfit + grid.T**2) / 2 - 2 * log_sigma - 1.5 * np.log(2 * np.pi)
curved = np.mean(logsumexp(joint, axis=1, b=0.01))

print(f"log-likelihood per new point: linear {line.score(new):.2f}, curved {curved:.2f}")
assert curved > line.score(new) + 1

# %%

# Figure: One hidden layer lets the mean bend along the data.
codes, noise = rng.normal(size=(500, 1)), rng.normal(size=(500, 2))
inner = np.abs(grid[:, 0]) < 2.5
drawn = {
    "linear: PPCA": (line.sample(500, rng), line.inverse_transform(grid[inner])),
    "one hidden layer": (network(decoder, codes) + np.exp(log_sigma) * noise, path[inner]),
}
fig, axes = plot.figure(
    "Data along an arc. PPCA's mean is a straight line and its samples fill an ellipse; the "
    "nonlinear VAE's mean bends along the arc and its samples follow it.",
    columns=2,
    height=3.3,
    sharex=True,
    sharey=True,
)
for ax, (title, (samples, mean)) in zip(axes, drawn.items(), strict=True):
    ax.scatter(*seen.T, s=7, lw=0, c=plot.COLOURS["grey"], alpha=0.5, label="data")
    ax.scatter(*samples.T, s=7, lw=0, alpha=0.7, label="samples")
    ax.plot(*mean.T, c=plot.COLOURS["ink"], lw=1.5, label="decoder's mean")
    ax.set(title=title, xlabel="$y_1$", aspect="equal")
axes[0].set(ylabel="$y_2$")
fig.legend(
    *ax.get_legend_handles_labels(), loc="outside lower center", ncols=3, markerscale=2
)
plt.show()

# %%
# The prior is as before. The mean has bent, so far less is left to call noise, and the
# samples follow the data. The price is that the posterior has no closed form, which is why a
# VAE needs its encoder.
#
# Which is x, and which is W?
# ---------------------------
#
# Ask whether each example has its own. If so, it plays `\mathbf x`, and is inferred or computed
# afresh. If all examples share it, it plays `\mathbf W`, and is learned once.

# Table: In each model, `\mathbf x` belongs to one example and `\mathbf W` to all of them.
rows = [
    ["factor model", "the code", "the loadings"],
    ["Bayesian model", "local latent variables", "global parameters"],
    ["neural network", "a hidden layer's values", "the weights"],
    ["convolutional network", "the feature maps", "the filters, shared by all places too"],
    ["recurrent network", "the state at each time", "the weights, shared by all times too"],
]
show(Table(["model", "x: one for each example", "W: shared by all"], rows))

# %%
# A Bayesian may put a prior on both and call both latent. `\mathbf W` is still shared.
#
# What to remember
# ----------------
#
# - A linear autoencoder finds PCA's subspace, and not its axes.
# - A linear VAE is PPCA. Its encoder is a learned E step.
# - A deep generative model is a factor model with a curved mean.
