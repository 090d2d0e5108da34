r"""
How sure are the loadings?
==========================

For the nine tests, to about `\pm 0.1`. To find that out, draw many plausible `\mathbf W` from
the posterior, **align** them, and look at their spread.

Without the aligning, the usual summaries mislead. The posterior holds every rotation of
`\mathbf W` equally, so its mean is zero, and the standard check of convergence can fail a
good run.
"""

# Set-up: imports and the look of the figures
import warnings

import jax
import matplotlib.pyplot as plt
import numpy as np
from numpyro.diagnostics import split_gelman_rubin
from numpyro.infer import MCMC, NUTS, SVI, Trace_ELBO
from numpyro.infer.autoguide import AutoDelta, AutoNormal
from numpyro.optim import Adam
from scipy.optimize import linear_sum_assignment

import covary
from covary import Table, plot, show

plot.use_style()
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = 2

# %%
# Drawing from the posterior
# --------------------------
#
# The **posterior** is the distribution of the parameters, given the data. We cannot write it
# down, but the sampler called **NUTS** can wander through it, and visit each place in
# proportion to its probability. One such walk is a *chain*. We run four, from different starts,
# and keep 500 draws from each.
#
# We standardise :doc:`the nine tests <plot_reading_loadings>`, and give each loading a unit
# normal prior. :func:`covary.marginal_factor_model` integrates the codes out, and uses
# `\mathbf y \sim \mathcal N(\boldsymbol\mu, \mathbf W \mathbf W^\top + \boldsymbol\Psi)` directly.
# That spares the sampler `M` unknowns for each of the 301 pupils.

scores = covary.datasets.load_holzinger()
Y = (scores.data - scores.data.mean(axis=0)) / scores.data.std(axis=0)
model = covary.marginal_factor_model


def nuts(M):
    def chain(key):
        run = MCMC(NUTS(model), num_warmup=300, num_samples=500, progress_bar=False)
        run.run(key, Y, M)
        return run.get_samples()["W"]

    keys = jax.random.split(jax.random.key(0), 4)
    return np.array(jax.jit(lambda: jax.lax.map(chain, keys))())  # chain, draw, D, M


# %%
# One factor: a false alarm
# -------------------------
#
# The standard check is `\hat R`, or R-hat. It compares the spread of all the draws with the
# spread inside each chain. If the chains agree it is close to 1, and above 1.05 it is a
# sign of trouble.

one = nuts(M=1)


def r_hat(draws):
    return split_gelman_rubin(draws).max()


print(
    f"largest R-hat, with one factor: {r_hat(one):.1f} for W, and {r_hat(one @ one.mT):.2f} for WWᵀ"
)
assert r_hat(one) > 5
assert r_hat(one @ one.mT) < 1.05

# %%

# Figure: The chains disagree about the sign of a loading, and about nothing else.
sentence = scores.feature_names.index("sentence")
fig, axes = plot.figure(
    "Four chains for one loading: some stay near plus 0.85 and the others near minus 0.85. "
    "For the squared loading, all four lie on top of each other.",
    columns=2,
    height=2.7,
    sharey=True,
)
for ax, power in zip(axes, [1, 2], strict=True):
    ax.plot(one[:, :, sentence, 0].T ** power, lw=0.6, alpha=0.8)
    ax.set(title=["loading of sentence", "its square"][power - 1], xlabel="draw")
axes[0].set(ylabel="value")
fig.legend([f"chain {c}" for c in "1234"], loc="outside lower center", ncols=4)
plt.show()

# %%
# Nothing is wrong. `\mathbf W` and `-\mathbf W` are the same model, and each chain has settled
# on one sign. The chains agree on everything that the data can decide.
#
# Three factors: a mean of zero
# -----------------------------
#
# With more factors a chain can turn `\mathbf W` little by little, at no cost in probability.
# Every chain drifts through all the rotations, so R-hat looks healthy. But now the average of
# the draws is close to zero, as if no test loaded on anything.

three = nuts(M=3)
draws = three.reshape(-1, 9, 3)

print(f"largest R-hat: {r_hat(three):.2f} for W, and {r_hat(three @ three.mT):.2f} for WWᵀ")
print(f"typical size of a loading: {np.sqrt(np.mean(draws**2)):.2f} in a draw,", end=" ")
print(f"{np.sqrt(np.mean(draws.mean(axis=0) ** 2)):.2f} in their mean")
assert r_hat(three) < 1.1
assert r_hat(three @ three.mT) < 1.05
assert np.mean(draws.mean(axis=0) ** 2) < 0.1 * np.mean(draws**2)

# %%
# Align, then average
# -------------------
#
# Choose one version of the table as the target: here, the varimax fit. Then turn each draw as
# close to it as it will go, with :func:`covary.align`. A turn does not change the model that
# the draw stands for, so whatever spread remains is real doubt.

target = covary.FactorAnalysis(3, rotation="varimax").fit(Y).loadings_
aligned = covary.align(draws, target)
assert np.allclose(aligned @ aligned.mT, draws @ draws.mT, atol=1e-5)

# %%

# Figure: As drawn, a row wanders through every rotation. Aligned, it stays in one small spot.
fig, axes = plot.figure(
    "Draws of the loadings of two tests on two factors. As drawn they fill overlapping discs "
    "around zero; once aligned they form two small, separate clouds.",
    columns=2,
    height=3.5,
    sharex=True,
    sharey=True,
)
for ax, (title, W) in zip(
    axes, {"as drawn": draws, "aligned": aligned}.items(), strict=True
):
    for name, hue in {"sentence": "imq", "lozenges": "other"}.items():
        row = W[::4, scores.feature_names.index(name)]
        ax.scatter(row[:, 0], row[:, 1], 8, plot.COLOURS[hue], lw=0, alpha=0.6, label=name)
    ax.set(title=title, xlabel="loading on factor 1", aspect="equal")
axes[0].set(ylabel="loading on factor 2")
axes[1].legend(markerscale=3, loc="lower left")
plt.show()

# %%
# The two discs shrink to two spots. Now the middle 95% of the draws gives an interval for each
# loading.

low, high = np.quantile(aligned, [0.025, 0.975], axis=0)
print(f"half-width of an interval: {np.median(high - low) / 2:.2f}, typically")
assert round(np.median(high - low) / 2, 1) == 0.1

# %%

# Figure: Each factor has three or four loadings that are far from zero.
fig, axes = plot.figure(
    "For each test and factor, a dot for the mean loading and a bar for its interval. Each "
    "factor has three or four loadings far from zero; most of the rest are close to it.",
    columns=3,
    height=3.3,
    sharex=True,
    sharey=True,
)
for m, ax in enumerate(axes):
    ax.axvline(0, lw=1, c=plot.COLOURS["grey"])
    ax.hlines(scores.feature_names, low[:, m], high[:, m])
    ax.plot(aligned.mean(axis=0)[:, m], scores.feature_names, "o", ms=5)
    ax.set(title=f"factor {m + 1}", xlabel="loading")
ax.invert_yaxis()
plt.show()

# %%
# The three blocks are beyond doubt, though *capitals* belongs to two of them. The second
# decimal place of a loading is noise. These intervals also assume that three factors are
# right, and they leave out any doubt about the target's rotation.
#
# If the axes lean
# ----------------
#
# :func:`covary.align` only turns and reflects, so it cannot reach a promax table. Aligned to
# one, the draws gather in the wrong place. Instead, **rotate each draw as you rotated the
# fit**. That leaves only the order and the signs of the columns to match.


def like_promax(W, pattern):
    rotated, _ = covary.promax(W)
    overlap = pattern.T @ rotated
    _, order = linear_sum_assignment(np.abs(overlap), maximize=True)
    return rotated[:, order] * np.sign(overlap[:, order].diagonal())


pattern = covary.FactorAnalysis(3, rotation="promax").fit(Y).standardized_loadings_
recipes = {
    "align to the promax table": covary.align(draws, pattern),
    "promax on each draw": np.array([like_promax(W, pattern) for W in draws[::4]]),
}

# %%

# Table: Only rotating each draw gives intervals that hold the fitted loadings.
rows = []
for name, W in recipes.items():
    low, high = np.quantile(W, [0.025, 0.975], axis=0)
    rows.append([name, np.sum((pattern < low) | (high < pattern))])
show(Table(["recipe", "loadings outside their own interval, of 27"], rows))
assert rows[0][1] >= 5
assert rows[1][1] == 0

# %%
# The first recipe gives intervals that miss the very loadings that they are meant to describe.
# The second holds them all, and it also counts the doubt about how far the axes lean. It suits
# any rotation, so long as each draw has uncorrelated factors and standardised variables.
#
# Marginal MAP, SVI and NUTS
# --------------------------
#
# There are two cheaper routes, which optimise and do not wander. One is the **marginal MAP**:
# the most probable parameters, with the codes integrated out. It is not the *joint* MAP of
# :doc:`the nine faces <plot_nine_faces>`, which fits the codes too, and so gets the scale of
# `\mathbf W` wrong. The other, stochastic variational inference or
# **SVI**, finds the closest match to the posterior within a simple family, called the
# *guide*: here, an independent Gaussian for each parameter.


def optimise(guide):
    svi = SVI(model, guide, Adam(lambda step: 0.05 * 0.998**step), Trace_ELBO())
    params = svi.run(jax.random.key(0), 2000, Y, 3, progress_bar=False).params
    return guide.sample_posterior(jax.random.key(1), params, sample_shape=(2000,))["W"]


guides = {"marginal MAP": AutoDelta(model), "SVI": AutoNormal(model)}
optimised = jax.jit(lambda: [optimise(guide) for guide in guides.values()])()
found = dict(zip(guides, optimised, strict=True))
found["NUTS"] = draws

# %%
# As an outside check that uses no prior, take the **bootstrap**: draw 301 pupils with
# replacement, fit them by maximum likelihood, and repeat.

resamples = (Y[rng.integers(len(Y), size=len(Y))] for _ in range(200))
with warnings.catch_warnings(action="ignore", category=covary.HeywoodWarning):
    found["bootstrap"] = [covary.FactorAnalysis(3).fit(Z).loadings_ for Z in resamples]

found = {name: covary.align(W, target) for name, W in found.items()}
gap = {name: np.abs(W.mean(axis=0) - target).max() for name, W in found.items()}
spread = {name: W.std(axis=0).mean() for name, W in found.items()}

# %%

# Table: The four agree on the loadings. Three of them also agree, nearly, on the doubt.
header = ["method", "largest gap from the varimax fit", "standard deviation"]
show(Table(header, [[name, gap[name], spread[name]] for name in found]))
assert max(gap.values()) < 0.05
assert spread["marginal MAP"] < 1e-6 < spread["SVI"] < spread["NUTS"]
assert np.allclose([spread["SVI"], spread["bootstrap"]], spread["NUTS"], rtol=0.15)

# %%
# The last column averages the doubt over the loadings. Marginal MAP reports none. SVI and the
# bootstrap are within 15% of NUTS. SVI is below NUTS, as it tends to be: independent Gaussians
# cannot follow parameters that trade off against each other. For a plain fit,
# :meth:`covary.FactorAnalysis.intervals` is quicker than all of these: it reads the doubt off
# the curvature of the likelihood.
#
# What to remember
# ----------------
#
# - Run R-hat on `\mathbf W \mathbf W^\top`, and not on `\mathbf W`.
# - Align the draws before you average them. For promax, rotate each draw instead.
# - Marginal MAP gives no interval, and SVI's tends to be narrow. NUTS and the bootstrap check
#   each other.
