r"""
Why does the WAE want heavy tails, and why that C?
==================================================

An auto-encoder squeezes each image into a few numbers, its *code*. A Wasserstein
auto-encoder (WAE) also uses a kernel to pull the codes towards a target distribution. Under
a Gaussian kernel, a code that strays far away feels almost no pull. Under `C/(C + r^2)` the
pull fades only as `r^{-3}`, so it is never quite lost. That is the argument. In the small
experiment below, though, the two kernels do equally well.

The paper's choice `C = 2 d_z \sigma_z^2` is the mean squared distance between two draws from
the target, which has `d_z` dimensions and standard deviation `\sigma_z`. That makes the
kernel as wide as the cloud it must measure.
"""

# Set-up: imports and the look of the figures
import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import sympy
from numpyro.optim import Adam
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits

import covary
from covary import Derivation, Table, plot, show
from covary.derivation import expectation

plot.use_style()
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = 3
# sphinx_gallery_thumbnail_panel = 3

# %%
# A distance between two samples
# ------------------------------
#
# Do two samples come from the same distribution? If so, a point should be just as like the
# other sample as it is like its own. The squared **maximum mean discrepancy** (MMD) measures
# the shortfall. With `x, x'` drawn from one distribution and `y, y'` from the other,
#
# .. math::
#
#    \text{MMD}^2 = \mathbb E\, k(x, x') + \mathbb E\, k(y, y') - 2\, \mathbb E\, k(x, y).
#
# To estimate it, replace each expectation `\mathbb E` by the mean of a Gram matrix. That is
# the *biased* estimate. The *unbiased* one leaves out the diagonals, where a point is
# compared with itself.
#
# Here is the unbiased estimate for samples of just two points, under the WAE kernel with
# `C = 1`. The first pair of samples differ, and the second are the same:


def mmd2(X, Y, k):
    def within(A):
        return (k(A).sum() - k(A).trace()) / (len(A) * (len(A) - 1))

    return within(X) + within(Y) - 2 * k(X, Y).mean()


k = covary.kernel("wae", C=1)
for other in ([2, 3], [0, 1]):
    print(f"MMD² between [0, 1] and {other}: {mmd2([0, 1], other, k):5.2f}")
    assert np.isclose(mmd2([0, 1], other, k), covary.mmd2([0, 1], other, k))

# %%
# A negative "square" is no bug. Here the last term still compares each point with itself, and
# the first two do not. Even for independent samples of one distribution, an estimate that
# averages zero must sometimes fall below it.
#
# Why that C
# ----------
#
# Draw `z` and `z'` independently from the target. In each of the `d_z` coordinates, both
# are Gaussian with mean 0 and variance `\sigma_z^2`. So the expected squared distance is
# `d_z` times the expectation in one coordinate:

z, z_, sigma_z, d_z = symbols = sympy.symbols("z z' sigma_z d_z", real=True)
E = expectation(z, z_)

steps = Derivation("d_z * E((z - z')^2)", [*symbols, E])
steps.equals("d_z * (E(z^2) + E(z'^2) - 2*E(z*z'))", "multiply out")
steps.equals(
    "2 * d_z * sigma_z^2",
    "each square gives the variance; the product gives 0",
    given={E(z**2): sigma_z**2, E(z_**2): sigma_z**2, E(z * z_): 0},
)
show(steps)

# %%
# At that distance the kernel is exactly one half, midway between "the same" and "unrelated".
# To check, draw 20,000 pairs of points from a target with `\sigma_z = 1`. The last column shows
# what a fixed `C = 1` would give.

# Table: The mean of `r^2` is `C`, and the mean of `k` nears one half as the dimension grows.
rows = []
for dimensions in (2, 8, 64):
    C = 2 * dimensions
    r2 = np.sum(np.diff(rng.normal(size=(2, 20_000, dimensions)), axis=0)[0] ** 2, axis=1)
    rows.append([dimensions, C, r2.mean(), np.mean(C / (C + r2)), np.mean(1 / (1 + r2))])
    assert np.isclose(r2.mean(), C, rtol=0.02)
show(Table(["dimensions", "C", "mean r²", "mean k", "mean k if C = 1"], rows, digits=2))

# %%
# With `C = 1` in 64 dimensions, every pair looks unrelated. The authors' code hedges even
# their own choice: it sums seven kernels, at 0.1, 0.2, 0.5, 1, 2, 5 and 10 times `C`. That
# sum is :func:`covary.wae_kernel`.
#
# The pull on an outlier
# ----------------------
#
# Training moves each code down the slope of MMD². Every target point attracts it, and every
# other code repels it, with a force that is the slope of the kernel:

r, C, ell = symbols = sympy.symbols("r C ell", positive=True)

steps = Derivation(-sympy.Derivative(covary.formula("wae", r, C=C), r), symbols)
steps.equals("2*C*r / (C + r**2)**2", "the WAE kernel: about 2C/r³ far away")
show(steps)

steps = Derivation(-sympy.Derivative(covary.formula("gaussian", r, length=ell), r), symbols)
steps.equals("r * exp(-r**2 / (2*ell**2)) / ell**2", "the Gaussian: smaller than any power")
show(steps)

# %%
# Compare them fairly. For two dimensions `C = 4`, so the WAE kernel falls to one half at
# `r = 2`. Give the Gaussian that same half-width.

C = 4.0
length = np.sqrt(C / (2 * np.log(2)))
wae, gaussian = covary.kernel("wae", C=C), covary.kernel("gaussian", length=length)
assert np.allclose([wae([0], [2]), gaussian([0], [2])], 0.5)

distance = np.linspace(0.1, 15, 150)
force = {
    "WAE": 2 * C * distance / (C + distance**2) ** 2,
    "Gaussian": distance * np.exp(-(distance**2) / (2 * length**2)) / length**2,
}
ratio = force["WAE"][-1] / force["Gaussian"][-1]
print(f"at r = 15 the WAE kernel pulls {ratio / 1e12:.0f} trillion times as hard")

# %%

# Figure: Close by, the two kernels pull much alike. Far away, only the WAE kernel still pulls.
fig, ax = plot.figure(
    "Force against distance on a logarithmic scale. The two kernels are alike up to a distance "
    "of 4; then the Gaussian plunges and the WAE kernel declines gently.",
    height=2.7,
)
for name, values in force.items():
    ax.semilogy(distance, values, c=plot.COLOURS[name.lower()], label=name)
ax.set(xlabel="distance $r$", ylabel="force, $-dk/dr$", ylim=(1e-9, 1))
ax.legend()
plt.show()

# %%
# So the choice matters only to a point that has strayed. In the next figure, seven points of a
# sample sit on their targets, and you move the eighth.

# Explorer: The pull on the stray point is the slope of MMD². The Gaussian's goes flat first.
show(covary.explorers.mmd())

# %%
# Does it matter in training?
# ---------------------------
#
# An auto-encoder is two small neural networks. An *encoder* maps an image to a code, here of
# two numbers, and a *decoder* maps the code back. A WAE trains both to minimise the squared
# error of the rebuilt image, plus a multiple of MMD² between the codes and draws from the
# target, here a round bell curve of standard deviation 1. The images are scikit-learn's
# handwritten digits, of `8 \times 8` pixels.

images = rng.permutation(load_digits().data / 16)
train, test = images[:1400], images[1400:]
adam = Adam(5e-3)


def network(layers, inputs):
    (A, a), (B, b) = layers
    return jnp.maximum(inputs @ A + a, 0) @ B + b


def loss(nets, batch, draws, k, weight):
    codes = network(nets[0], batch)
    error = jnp.sum((network(nets[1], codes) - batch) ** 2, axis=1).mean()
    return error + weight * covary.mmd2(codes, draws, k)


@jax.jit
def fit(k, weight, nets, batches, draws):
    def step(state, data):
        slope = jax.grad(loss)(adam.get_params(state), *data, k, weight)
        return adam.update(slope, state), None

    nets = adam.get_params(jax.lax.scan(step, adam.init(nets), (batches, draws))[0])
    codes = network(nets[0], test)
    return codes, jnp.mean((network(nets[1], codes) - test) ** 2)


# %%
# Train from five random seeds, for 1,000 steps each, with either kernel and with no MMD at all.
# Try two starts: an ordinary one, and one with every code far from the target.
#
# Then judge each run on images that it has not seen. Its *error* is the mean squared error of a
# rebuilt pixel. To judge the codes without favouring either kernel, draw circles about the
# origin. The *mismatch* is the largest gap, over all circles, between the share of codes inside
# and the share of the target inside.


def layer(rng, inputs, outputs, bias=0.0):
    return rng.normal(size=(inputs, outputs)) / np.sqrt(inputs), np.full(outputs, bias)


penalties = {"no MMD": (wae, 0.0), "Gaussian": (gaussian, 10.0), "WAE": (wae, 10.0)}
codes, errors, mismatch = {}, {}, {}
for start, offset in {"ordinary": 0.0, "far": 20.0}.items():
    for name, penalty in penalties.items():
        results = []
        for seed in map(np.random.default_rng, range(5)):
            encoder = [layer(seed, 64, 32), layer(seed, 32, 2, offset)]
            nets = encoder, [layer(seed, 2, 32), layer(seed, 32, 64)]
            data = seed.choice(train, (1000, 50)), seed.normal(size=(1000, 50, 2))
            results.append(jax.device_get(fit(*penalty, nets, *data)))
        run = start, name
        codes[run], errors[run] = map(np.array, zip(*results, strict=True))
        squares = np.sum(codes[run] ** 2, axis=2)
        mismatch[run] = stats.ks_1samp(squares, stats.chi2(2).cdf, axis=1).statistic

# %%

# Table: Either kernel cuts the mismatch, and neither beats the other. Each entry is the range
# over the five seeds.
rows = [
    [*run, f"{e.min():.3f} to {e.max():.3f}", f"{s.min():.0%} to {s.max():.0%}"]
    for run, e, s in zip(errors, errors.values(), mismatch.values(), strict=True)
]
show(Table(["start", "kernel", "error", "mismatch"], rows))

# %%

# Figure: The two kernels put the codes in much the same places. Each dot is one image's code,
# from the first seed, and the circle holds 99% of the target.
fig, axes = plot.figure(
    "Six scatter plots of codes with the target's circle. Without MMD the codes miss it. With "
    "either kernel they fill the circle from an ordinary start, and form a line from a far one.",
    2,
    3,
    height=5,
)
for ax, (start, name) in zip(axes.flat, codes, strict=True):
    colour = plot.COLOURS.get(name.lower(), plot.COLOURS["grey"])
    ax.scatter(*codes[start, name][0].T, s=4, lw=0, c=colour)
    ax.add_patch(plt.Circle((0, 0), stats.chi(2).ppf(0.99), fill=False))
    ax.set(title=f"{name}\n{start} start", xlabel="$z_1$", ylabel="$z_2$")
    ax.set_aspect("equal", "datalim")
plt.show()

# %%
# So MMD matters: without it the codes huddle in the middle, or stay far away. The choice of
# kernel does not. From an ordinary start both spread the codes through the circle, at the same
# error.
#
# Even from the far start the heavy tail wins nothing. Both runs centre on the target, but
# stay on a line that overshoots it. The line forms without MMD too. A code is not a lone
# outlier, free to move: one encoder moves all the codes together, and the reconstruction
# error pushes on it too.

# Check: the penalty matters, and the kernel does not
for start in ("ordinary", "far"):
    without, light, heavy = (mismatch[start, name].mean() for name in penalties)
    assert without > 2 * max(light, heavy)
    assert abs(light - heavy) < 0.05
    assert np.isclose(
        errors[start, "Gaussian"].mean(), errors[start, "WAE"].mean(), rtol=0.05
    )

# %%
# This is one small network with two-dimensional codes. It does not show that tails never
# matter, only that the argument from one outlier is not enough to show that they do.
#
# Do my two samples really differ?
# --------------------------------
#
# Outside a WAE there is no target to give us `C`, so take it from the data. Pool both samples,
# and let `C` be the median of `r^2` over all pairs. This is the **median heuristic**: half
# the pairs then have `k` above one half, and half below.
#
# Even samples of one distribution give some MMD². How much is too much? If the two really
# are alike, it is an accident which point fell in which. So shuffle the points between them
# many times, and see where the real split ranks. That is a **permutation test**.
#
# It needs only the pool's Gram matrix `\mathbf K`. Let `\mathbf a` hold `1/n` for each of the
# `n` points of one sample, and `-1/m` for each of the `m` of the other. Multiplied out,
# `\mathbf a^\top \mathbf K \mathbf a` is the three means of the biased MMD². A shuffle
# reorders `\mathbf a`, and leaves `\mathbf K` as it is.
#
# Take 60 points of a plane, and 50 more with the same mean and twice the spread. Then shuffle
# them 999 times:


def permutation_test(X, Y, shuffles):
    pool = np.vstack([X, Y])
    k = covary.kernel("wae", C=np.median(pdist(pool, "sqeuclidean")))
    a = np.repeat([1 / len(X), -1 / len(Y)], [len(X), len(Y)])
    splits = np.vstack([a, rng.permuted(np.tile(a, (shuffles, 1)), axis=1)])
    values = np.sum((splits @ k(pool)) * splits, axis=1)  # the real split comes first
    return np.mean(values >= values[0]), values, k


X, Y = rng.normal(size=(60, 2)), 2 * rng.normal(size=(50, 2))  # one mean, two spreads
p_value, values, k = permutation_test(X, Y, shuffles=999)
assert np.isclose(values[0], covary.mmd2(X, Y, k, unbiased=False))
print(f"MMD² of the real split: {values[0]:.3f}\np-value: {p_value:.3f}")

# %%
# The **p-value** is the share of the splits that score at least as high as the real one. The
# real split counts among them, so it is never 0 (Phipson and Smyth, 2010). Nor does choosing
# `C` from the data cheat, since no shuffle changes the pool's median.
#
# A p-value is *calibrated* if, when nothing differs, it is 0.05 or less just 5% of the time,
# and likewise at every level. Try it on 4,000 pairs of samples from one distribution:

alike = rng.normal(size=(4000, 35, 2))
p_values = np.array([permutation_test(Z[:20], Z[20:], shuffles=99)[0] for Z in alike])
print(f"false alarms at p ≤ 0.05: {np.mean(p_values <= 0.05):.1%}")

# %%

# Figure: When the spreads differ, the real split scores above every shuffle. When nothing
# differs, each p-value is as likely as any other.
for level in (0.01, 0.05, 0.25, 0.5, 0.75):
    assert stats.binomtest(np.sum(p_values <= level), len(alike), level).pvalue > 0.01
assert p_value < 0.05

fig, (left, right) = plot.figure(
    "A histogram of MMD squared over shuffles, with the real split far beyond its tail. "
    "When nothing differs, the histogram of p-values is flat.",
    columns=2,
    height=2.8,
)
left.hist(values[1:], bins=30, color=plot.COLOURS["grey"], label="shuffled")
left.axvline(values[0], c=plot.COLOURS["wae"], label="the real split")
left.set(title="the spreads differ", xlabel="MMD²", ylabel="splits")
left.legend(loc="upper center")
right.hist(p_values, bins=np.linspace(0.005, 1.005, 11), color=plot.COLOURS["grey"], ec="w")
right.axhline(400, ls="--", c=plot.COLOURS["ink"], lw=1, label="expected")
right.set(title="nothing differs", xlabel="p-value", ylabel="tests", ylim=(0, 600))
right.legend(loc="upper center")
plt.show()

# %%
# So the test sees a difference that comparing means would miss, and it is calibrated, to within
# chance.
#
# What to remember
# ----------------
#
# - MMD² is likeness within two samples, less likeness between them.
# - `C = 2 d_z \sigma_z^2` puts a typical pair of target points at `k = \tfrac12`.
# - A heavy tail keeps a pull on a lone outlier. Whether that helps your training is a
#   matter for experiment.
# - With no target, set `C` to the median of `r^2`. Shuffles of one Gram matrix then give a
#   p-value.
