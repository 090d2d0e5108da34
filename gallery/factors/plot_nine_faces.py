r"""
Can nine numbers hold a face?
=============================

Only a face that the model has already seen. Fit nine factors to nine photographs, and
nine numbers bring each one back, because `\mathbf W` has memorised them all. A new face
comes back as a blur.

People who try this often get speckled images in `\mathbf W` and cannot tell what they
mean. Four things are wrong. The fit has **not converged**. Nine factors for nine faces
**memorise**. The noise and the priors **do not suit pixels**. And fitting the codes along
with `\mathbf W` gives it the **wrong scale**, so rescale it before you read it.
"""

# Set-up: imports and the look of the figures
import jax
import matplotlib.pyplot as plt
import numpy as np
import sympy
from numpyro.infer import SVI, Trace_ELBO
from numpyro.infer.autoguide import AutoDelta
from numpyro.optim import Adam

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = 3

# %%
# The experiment
# --------------
#
# Draw nine different faces and flatten each into a row of `D` pixels, from 0 (black) to
# 1 (white). An Olivetti face has `64 \times 64 = 4096`; where that set cannot be
# downloaded, a smaller one stands in.

faces = covary.datasets.load_faces()
chosen = np.random.default_rng(0).choice(len(faces.data), 9, replace=False)
Y = faces.data[chosen]
print(f"{faces.name}: {len(Y)} faces of {Y.shape[1]} pixels")

# %%
# Fit :doc:`the linear factor model <plot_linear_factor_model>` with `M = 9`, unit normal
# priors and noise `\sigma = 1`. We look for the single most probable `\mathbf W`,
# `\boldsymbol\mu` and codes `\mathbf X`, all at once: the joint *maximum a posteriori*
# estimate, or **joint MAP**. It minimises the loss `L`, which is minus the logarithm of the
# joint density, less a constant:
#
# .. math::
#
#    \begin{aligned}
#    L = {}& \frac{1}{2\sigma^2} \sum_n \lVert \mathbf y_n - \mathbf W \mathbf x_n
#    - \boldsymbol\mu \rVert^2 \\
#    &+ \tfrac12 \left(\lVert \mathbf W \rVert^2 + \lVert \mathbf X \rVert^2
#    + \lVert \boldsymbol\mu \rVert^2\right),
#    \end{aligned}
#
# where `\lVert \cdot \rVert^2` is the sum of the squares of all entries. An optimiser called
# Adam takes small steps downhill on `L`. In NumPyro that is spelled
# ``SVI`` with ``AutoDelta``.

model = covary.linear_factor_model


@jax.jit  # compile the whole run, once
def fit(step_size, decay):
    guide = AutoDelta(model)
    svi = SVI(model, guide, Adam(lambda step: step_size * decay**step), Trace_ELBO())
    run = svi.run(jax.random.key(0), 2000, Y, 9, progress_bar=False)
    found = [guide.median(run.params)[name] for name in ("W", "mu", "x")]
    constant = (Y.size + sum(part.size for part in found)) * np.log(2 * np.pi) / 2
    return found, run.losses - constant


(W, mu, X), slow = jax.device_get(fit(step_size=5e-4, decay=1.0))

# %%

# Figure: After 2,000 small steps, the rebuilt faces are grainy and `\mathbf W` is full of
# speckle.
plot.face_rows(
    "Nine faces, their grainy reconstructions, and nine columns of W that are mostly speckle.",
    faces,
    {"faces": Y, "rebuilt": X @ W.T + mu, "columns\nof W": W.T},
    signed=["columns\nof W"],
)
plt.show()

# %%
# A column of `\mathbf W` has one entry for each pixel, so it can be drawn as an image.
# These are speckled, and so are the rebuilt faces `\mathbf W \mathbf x_n + \boldsymbol\mu`.
# Before we ask what the speckle means, we should ask whether the fit has finished.
#
# First: it has not converged
# ---------------------------
#
# This problem has an exact answer to compare with. Hold `\boldsymbol\mu` fixed, and subtract
# it from the faces. Any matrix is a sum of layers `s\, \mathbf u \mathbf v^\top`, with unit
# vectors `\mathbf u` and `\mathbf v`. This is its *singular value decomposition*, and each
# `s` is a singular value.
#
# Let one factor rebuild an amount `t` of one layer, with codes `a \mathbf u` and loadings
# `b \mathbf v`, so that `ab = t`. The priors charge `(a^2 + b^2)/2`. That is least when
# `a = b`, and is then `t`. So this layer adds `(s - t)^2 / 2\sigma^2 + t` to `L`, which is
# least at `t = s - \sigma^2`, or at 0 if that is negative. So **each singular value shrinks
# by** `\sigma^2`.
#
# With the factors held fixed, `\boldsymbol\mu` is the sum of the `N` residuals
# `\mathbf y_n - \mathbf W \mathbf x_n`, divided by `N + \sigma^2`. Alternate the two steps
# until nothing changes.


def exact(noise):
    mu = Y.mean(axis=0)
    for _ in range(300):
        V, s, Ut = np.linalg.svd((Y - mu).T, full_matrices=False)
        root = np.sqrt(np.maximum(s - noise**2, 0))
        W, X = V * root, Ut.T * root
        mu = (Y - X @ W.T).sum(axis=0) / (len(Y) + noise**2)
    return W, mu, X


def loss(W, mu, X):
    return sum(np.sum(part**2) for part in (Y - X @ W.T - mu, W, mu, X)) / 2


def rmse(faces, rebuilt):
    return np.sqrt(np.mean((faces - rebuilt) ** 2))


best = exact(noise=1)

# %%
# Now run the same 2,000 steps again, starting with a step size 400 times larger
# and letting it decay. RMSE is the root-mean-square error of a pixel.

converged, fast = jax.device_get(fit(step_size=0.2, decay=0.998))
W_done, mu_done, X_done = converged

fits = {
    "step size 0.0005": (W, mu, X),
    "step size 0.2, decaying": converged,
    "exact": best,
}
rows = [[name, loss(w, m, x), rmse(Y, x @ w.T + m)] for name, (w, m, x) in fits.items()]
show(Table(["fit", "loss L", "RMSE"], [*rows, ["mean face alone", "", rmse(Y, Y.mean(0))]]))

assert loss(W, mu, X) > 1.2 * loss(*best)
assert np.isclose(loss(*converged), loss(*best), rtol=1e-3)
assert np.isclose(fast[-1], loss(*converged), rtol=1e-3)

# %%

# Figure: The small step size is still on its way down when the run ends.
fig, ax = plot.figure(
    "Loss against step, on a logarithmic scale. The small step size is still falling after "
    "2,000 steps; the larger one reaches the exact optimum early.",
    height=2.7,
)
ax.semilogy(slow, c=plot.COLOURS["wrong"], label="step size 0.0005")
ax.semilogy(fast, label="step size 0.2, decaying")
ax.axhline(loss(*best), ls="--", lw=1, c=plot.COLOURS["ink"], label="exact optimum")
ax.set(xlabel="step", ylabel="loss $L$")
ax.legend()
plt.show()

# %%
# The first run stopped on the way down. The second reaches the exact optimum. Here is what it
# found.

# Figure: Once the fit has converged, the speckle is gone and the faces come back clean.
plot.face_rows(
    "Nine faces, clean reconstructions, and nine smooth, face-like columns of W.",
    faces,
    {"faces": Y, "rebuilt": X_done @ W_done.T + mu_done, "columns\nof W": W_done.T},
    signed=["columns\nof W"],
)
plt.show()

# %%
# The speckle was the optimiser's random starting point, not yet worn away. We can measure that.
# At the optimum, every column of `\mathbf W` is a mixture of the nine faces, so whatever share
# of its sum of squares no mixture explains is left-over noise.

for name, w in [("first run", W), ("converged", W_done)]:
    mixture = Y.T @ np.linalg.lstsq(Y.T, w)[0]
    outside = np.sum((w - mixture) ** 2) / np.sum(w**2)
    print(f"{name}: {outside:.0%} of W is no mixture of the faces")
    assert (outside < 0.01) == (name == "converged")

# %%
# Second: nine factors memorise nine faces
# ----------------------------------------
#
# Two points lie on a line, and three on a plane. In the same way nine centred faces
# span eight dimensions, so nine factors can fit them whatever they look like. Nothing
# was compressed either: `\mathbf W` holds as many numbers as the faces do.

assert np.linalg.matrix_rank(Y - Y.mean(axis=0)) == 8
assert W.size == Y.size

# %%
# The honest test is a face that the model has not seen. Hold out some other people, give each
# photograph its most probable code, and rebuild it.
# (:doc:`A later lesson <plot_em_missing_data>` shows how to find a code.) For comparison, fit
# nine factors to the faces of everyone else, with :class:`covary.PPCA`.

strangers = np.setdiff1d(faces.person, faces.person[chosen])[:9]
held_out = np.isin(faces.person, strangers)
new = faces.data[held_out]

codes, _ = covary.LowRankGaussian(mu_done, W_done, 1.0).posterior(new)
from_nine = codes @ W_done.T + mu_done
ppca = covary.PPCA(9).fit(faces.data[~held_out])
from_many = ppca.inverse_transform(ppca.transform(new))

print(f"RMSE of new faces, trained on nine: {rmse(new, from_nine):.3f}")
print(f"RMSE of new faces, trained on {np.sum(~held_out):4}: {rmse(new, from_many):.3f}")
assert rmse(new, from_nine) > 3 * rmse(Y, X_done @ W_done.T + mu_done)
assert rmse(new, from_many) < rmse(new, from_nine)

# %%

# Figure: Nine numbers from nine faces give a blend of those nine. From many faces, they give
# the lighting.
one_each = np.unique(faces.person[held_out], return_index=True)[1]
plot.face_rows(
    "Nine unseen faces. Rebuilt by the nine-face model they are ghostly blends; rebuilt "
    "by a model of many faces they are smooth and have the right lighting.",
    faces,
    {
        "new faces": new[one_each],
        "trained\non nine": from_nine[one_each],
        "trained\non many": from_many[one_each],
    },
)
plt.show()

# %%
# The error is several times what it was on the training faces. More training faces
# help, but nine numbers still hold only the lighting and the broad shape, and not the
# person.
#
# Third: the priors do not suit pixels
# ------------------------------------
#
# A noise of `\sigma = 1` claims that a pixel may be wrong by the whole range from black
# to white. The model believes us, and shrinks real detail away as if it were noise. With
# `\sigma = 0.3` the exact solution shrinks less, and so memorises these nine more exactly:

for noise in (1, 0.3):
    w, m, x = exact(noise)
    print(f"σ = {noise:3}:  RMSE {rmse(Y, x @ w.T + m):.3f}")
assert rmse(Y, x @ w.T + m) < rmse(Y, X_done @ W_done.T + mu_done) / 5

# %%
# The prior on `\boldsymbol\mu` does harm too. It is centred on zero, which is a black
# image, and it charges for brightness by the square. Factors are charged only by the size
# of their singular values, so it is cheaper to let one of them carry the mean face.

W_best, mu_best, X_best = best
mean_face = Y.mean(axis=0)
first = W_best[:, 0] * X_best[:, 0].mean()  # what factor 1 adds to the average face

cosine = first @ mean_face / np.linalg.norm(first) / np.linalg.norm(mean_face)
print(f"brightness: mean face {mean_face.mean():.2f}, μ {mu_best.mean():.2f}")
print(f"cosine of the angle between column 1 and the mean face: {cosine:.3f}")
assert mu_best.mean() < mean_face.mean() / 2
assert cosine > 0.99
assert np.sum(np.abs(X_done.mean(axis=0)) > 0.1 * np.abs(X_best[:, 0].mean())) > 3

# %%

# Figure: The fitted `\boldsymbol\mu` is almost empty, because factor 1 has taken the mean face.
plot.face_rows(
    "The mean face, a nearly black image for mu, and the first factor's contribution, "
    "which looks like the mean face.",
    faces,
    {"": [mean_face, mu_best, first]},
    titles=["mean face", r"fitted $\mu$", "factor 1"],
)
plt.show()

# %%
# So `\boldsymbol\mu` is nearly black, and the exact solution spends its first factor on what
# all the faces have in common. Adam's solution has the same loss, but mixes that factor into
# many columns. The cure is to centre the data and to learn the noise from them.
#
# Fourth: W has the wrong scale
# -----------------------------
#
# :doc:`The next lesson <plot_what_w_encodes>` shows what `\mathbf W` means: the dot product
# of two of its rows is the covariance of those two pixels. That rests on one assumption,
# that the codes have covariance `\mathbf I`, as their prior says. **The codes of a joint MAP
# fit do not**, however well it has converged.
#
# To see why, multiply every code by a number `c`, and divide `\mathbf W` by `c`. Each
# rebuilt face stays as it was, so the data have no say in `c`. Only the priors do. With
# `a = \lVert \mathbf X \rVert` and `b = \lVert \mathbf W \rVert`, the slope of their part of
# `L` is:

symbols = sympy.symbols("a b c", positive=True)

steps = Derivation("diff((a^2*c^2 + b^2/c^2) / 2, c)", symbols)
steps.equals("a^2*c - b^2/c^3", "differentiate")
steps.equals("a^2 - b^2", "at the fit itself, c = 1", given={"c": 1})
show(steps)

# %%
# At the optimum every slope is zero, so `a = b`, as we found for each layer.
# The fit does not give the codes a variance of 1. It gives them **the same sum of squares as
# the loadings**.

print(f"sums of squares: W {np.sum(W_done**2):.1f}, codes {np.sum(X_done**2):.1f}")
assert np.isclose(np.sum(W_done**2), np.sum(X_done**2), rtol=0.01)

# %%
# So the size of a code is an accident of the number of faces, the number of pixels and their
# units. Nor need the codes average zero: here they are busy carrying the mean face, which
# is no variation at all.
#
# **The correction** is to measure the codes' real covariance `\boldsymbol\Sigma_x`, and move it
# into `\mathbf W`. Take a square root of it: any `\mathbf A` with
# `\mathbf A \mathbf A^\top = \boldsymbol\Sigma_x`. The rebuilt faces have the covariance:

# Set-up: matrices of any size
D, M = sympy.symbols("D M")
shapes = {"W": (D, M), "Sigma_x": (M, M), "A": (M, M)}
matrices = [sympy.MatrixSymbol(name, *shape) for name, shape in shapes.items()]

# %%

steps = Derivation("W * Sigma_x * W.T", matrices)
steps.equals("W * A * A.T * W.T", "put in the square root", given={"Sigma_x": "A * A.T"})
steps.equals("W * A * (W*A).T", "a transpose reverses a product")
show(steps)

# %%
# So `\mathbf W \mathbf A` is the matrix whose rows give covariances. Likewise the mean to use
# is `\boldsymbol\mu + \mathbf W \bar{\mathbf x}`, where `\bar{\mathbf x}` is the average code.
# The usual root, Cholesky's, can fail here, since nine centred codes span only eight
# dimensions. Taking the root of each eigenvalue always works, and :class:`covary.Loadings` does
# that for :doc:`your own fit <plot_your_own_w>`.


def rescale(W, X):
    values, vectors = np.linalg.eigh(np.cov(X.T, bias=True))
    A = vectors * np.sqrt(values.clip(0)) @ vectors.T
    return W @ A


# %%
# Try it on the converged fit, and on the one with less noise. Pick 600 pairs of pixels, and
# compare the dot product of each pair's rows with its covariance in the nine faces.

first, second = np.random.default_rng(0).integers(Y.shape[1], size=(2, 600))
measured = np.mean((Y - mean_face)[:, first] * (Y - mean_face)[:, second], axis=0)

dots, rows = {}, [["the faces themselves", Y.var(axis=0).mean()]]
for noise, (w, _, x) in {1: converged, 0.3: exact(0.3)}.items():
    for name, loadings in {"as fitted": w, "rescaled": rescale(w, x)}.items():
        dots[noise, name] = np.sum(loadings[first] * loadings[second], axis=1)
        rows.append([f"W {name}, σ = {noise}", np.sum(loadings**2, axis=1).mean()])
show(Table(["according to", "variance of a pixel"], rows, digits=4))

# %%

# Check: the claims below
truth, raw, shrunk, raw_again, mended = (row[1] for row in rows)
assert min(raw, raw_again) > 1.95 * truth
assert np.mean(W_best[:, 0] ** 2) > (raw - truth) / 2  # the column of the mean face
assert 0.6 * truth < shrunk < 0.9 * truth < 0.95 * truth < mended < truth
assert np.allclose(dots[0.3, "rescaled"], measured, atol=0.05 * measured.max())
assert np.allclose(mu_done + W_done @ X_done.mean(axis=0), mean_face, atol=0.05)

# %%

# Figure: Only after rescaling do the rows of `\mathbf W` give the covariances of the pixels.
fig, axes = plot.figure(
    "Dot products of rows against measured covariances. As fitted they lie scattered above "
    "the diagonal. Rescaled they fall on a line: a little too flat for a noise of 1, and on "
    "the diagonal for a noise of 0.3.",
    columns=2,
    height=3.4,
    sharex=True,
    sharey=True,
)
for ax, noise in zip(axes, [1, 0.3], strict=True):
    for name, colour in {"as fitted": "wrong", "rescaled": "imq"}.items():
        ax.scatter(measured, dots[noise, name], 7, plot.COLOURS[colour], lw=0, label=name)
    ax.axline((0, 0), slope=1, ls="--", lw=1, c=plot.COLOURS["ink"], label="equal")
    ax.set(title=rf"$\sigma = {noise}$", xlabel="covariance of two pixels")
axes[0].set(ylabel="dot product of their rows")
fig.legend(
    *ax.get_legend_handles_labels(), loc="outside lower center", ncols=3, markerscale=2
)
plt.show()

# %%
# As fitted, `\mathbf W` claims about twice the variance that the faces have, or more, and less
# noise does not help. Here most of the excess is the mean face. With many examples the codes
# also come out far too small, as :doc:`the next lesson <plot_what_w_encodes>` shows.
#
# Rescaled, the rows follow the covariances. With `\sigma = 1` they fall short, by the
# shrinkage that we saw before. With `\sigma = 0.3` they lie on the diagonal.
#
# It is better still not to fit the codes at all, but to average over every value that they
# might take. Then their prior is obeyed, and there is nothing to correct.
# :class:`covary.PPCA` and :class:`covary.FactorAnalysis` do that, and they also centre the
# data and learn the noise. In NumPyro, :func:`covary.marginal_factor_model` averages over the
# codes too, for a table with a modest number of standardised variables.
#
# What to remember
# ----------------
#
# - Check that a fit has converged before you read anything into it.
# - Use many more examples than factors, and judge the model on new ones.
# - "Unit normal" is a statement about your units. Make sure that it is true.
# - If you fitted the codes along with `\mathbf W`, multiply `\mathbf W` by a square root of
#   their covariance before you read it.
