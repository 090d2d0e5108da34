r"""
What changes with a non-Gaussian prior?
=======================================

The axes stop being arbitrary. A Gaussian prior on the code `\mathbf x` is round, so it cannot
tell `\mathbf W` from a rotation of it. A **Laplace** prior, `p(x) \propto e^{-\sqrt 2 |x|}`, is
pointed along each axis, so the data can fix each column of `\mathbf W`, up to order and sign.

That one change turns factor analysis into **independent component analysis** (ICA). Keep only
each example's most probable code, which has exact zeros, and it is **sparse coding**.
"""

# Set-up: imports and the look of the figures
import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import numpyro
import numpyro.distributions as dist
import sympy
from numpyro.infer import SVI, Trace_ELBO
from numpyro.infer.autoguide import AutoNormal
from numpyro.optim import Adam
from sklearn.datasets import load_digits
from sklearn.decomposition import FastICA, sparse_encode
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = 2
# sphinx_gallery_thumbnail_panel = 2

# %%
# Round, or pointed
# -----------------
#
# Under a Gaussian prior, the log-probability of a code is `-\tfrac12 (x_1^2 + x_2^2)`, plus a
# constant. Turn the code by an angle `\theta`, and that sum does not change:

x_1, x_2, theta = symbols = sympy.symbols("x_1 x_2 theta", real=True)
turned = sympy.rot_ccw_axis3(theta)[:2, :2] * sympy.Matrix([x_1, x_2])

steps = Derivation(turned.dot(turned), symbols)
steps.equals(
    "(x_1**2 + x_2**2) * (cos(theta)**2 + sin(theta)**2)", "the cross terms cancel"
)
steps.equals("x_1**2 + x_2**2", "the same at every angle")
show(steps)

# %%
# Under a Laplace prior it is `-\sqrt 2\, (|x_1| + |x_2|)`; the `\sqrt 2` gives each entry a
# variance of 1. The sum `|x_1| + |x_2|` does change. It is 1 for the code `(1, 0)`, and
# `\sqrt 2` once that code is turned by 45°. So the prior favours codes that lie along an
# axis, with most of their entries near zero. Such a code is called **sparse**.

# Check: the turned code
assert sum(abs(turned.subs({x_1: 1, x_2: 0, theta: sympy.pi / 4}))) == sympy.sqrt(2)

# %%

# Explorer: Under a Gaussian prior every angle is as likely. A Laplace prior peaks at the true
# axes.
show(covary.explorers.priors())

# %%
# Unmixing two sources
# --------------------
#
# ICA calls the factors *sources*, and says that `\mathbf W` mixes them. Draw two independent
# Laplace sources, mix them with a known `\mathbf W`, and add a little noise. Then fit
# :doc:`the same NumPyro model as before <plot_linear_factor_model>`, with only the prior
# changed.

laplace = dist.Laplace(0, 0.5**0.5)
mixing = np.array([[1.0, 0.3], [0.5, 1.0]])
sources = rng.laplace(0, 0.5**0.5, size=(1000, 2))
Y = sources @ mixing.T + 0.1 * rng.normal(size=(1000, 2))


def model():
    covary.linear_factor_model(Y, 2, noise=0.1, code_prior=laplace)


# %%
# We fit it by :doc:`SVI <plot_bayesian_loadings>`, with a guide of our own. It keeps a single
# value of `\mathbf W` and of `\boldsymbol\mu`. With so little noise, a code must be close to
# `\mathbf W^{-1}(\mathbf y - \boldsymbol\mu)`, and its doubt is the noise carried through
# `\mathbf W^{-1}`. The guide says just that.


def guide():
    with numpyro.plate("D", 2):
        W = numpyro.sample("W", dist.Delta(numpyro.param("W_hat", jnp.eye(2)), event_dim=1))
        mu = numpyro.sample("mu", dist.Delta(numpyro.param("mu_hat", jnp.zeros(2))))
    back = jnp.linalg.inv(W)
    with numpyro.plate("N", len(Y)):
        numpyro.sample(
            "x", dist.MultivariateNormal((Y - mu) @ back.T, 0.1**2 * back @ back.T)
        )


def fit(guide, steps):
    svi = SVI(model, guide, Adam(lambda step: 0.1 * 0.01 ** (step / steps)), Trace_ELBO())
    run = jax.jit(lambda key: svi.run(key, steps, progress_bar=False).params)
    return jax.device_get(run(jax.random.key(0)))


# %%
# Compare it with scikit-learn's ``FastICA``, which uses a quite different algorithm, and with
# the principal axes, which are one of the answers that a Gaussian prior allows. Try NumPyro's
# ready-made ``AutoNormal`` guide too. For each true column, measure the angle to the nearest
# column found.

# Table: A Laplace prior finds both columns to within a few degrees, given a guide that suits it.
found = {
    "principal axes": np.linalg.eigh(np.cov(Y.T))[1],
    "Laplace prior": fit(guide, 500)["W_hat"],
    "FastICA": FastICA(random_state=0).fit(Y).mixing_,
    "Laplace, AutoNormal": fit(AutoNormal(model), 4000)["W_auto_loc"],
}


def unit(W):
    return W / np.linalg.norm(W, axis=0)


def degrees(A, B):
    return np.degrees(np.arccos(np.abs(unit(A).T @ unit(B)).max(axis=1).clip(max=1)))


rows = [[name, *degrees(mixing, W)] for name, W in found.items()]
show(Table(["degrees from", "column 1", "column 2"], rows, digits=1))
assert degrees(mixing, found["Laplace prior"]).max() < 4
assert degrees(found["FastICA"], found["Laplace prior"]).max() < 4
assert degrees(mixing, found["principal axes"]).min() > 15
assert degrees(mixing, found["Laplace, AutoNormal"]).max() > 15

codes = np.linalg.solve(found["Laplace prior"], Y.T)
match = np.abs(np.corrcoef(sources.T, codes)[:2, 2:]).max(axis=1)
print("correlation of each source with its recovered code:", *match.round(3))
assert match.min() > 0.98

# %%

# Figure: Both kinds of ICA find the true columns. The principal axes miss them.
fig, axes = plot.figure(
    "The same cloud three times. The principal axes miss the true columns; the columns "
    "found with a Laplace prior and by FastICA run along them.",
    columns=3,
    height=2.9,
    sharey=True,
)
for ax, (name, W) in zip(axes, found.items(), strict=False):
    ax.scatter(*Y.T, s=3, lw=0, c=plot.COLOURS["grey"])
    for column, true in zip(W.T, mixing.T, strict=True):
        ours = ax.axline((0, 0), column, c=plot.COLOURS["imq"], lw=2, alpha=0.8)
        theirs = ax.axline((0, 0), true, c=plot.COLOURS["ink"], ls="--", lw=1)
    ax.set(title=name, xlabel="$y_1$", xlim=(-5, 5), ylim=(-5, 5), aspect="equal")
axes[0].set(ylabel="$y_2$")
fig.legend([theirs, ours], ["true columns", "found"], loc="outside lower center", ncols=2)
plt.show()

# %%
# The two true directions are not at right angles. The covariance alone could never have shown
# them.
#
# ``AutoNormal`` fails, with the same model. It takes the entries of a code to be independent given
# the data. That is only so if the columns of `\mathbf W` are at right angles, so it pushes them
# there.
#
# Sparse coding
# -------------
#
# Now look for the single most probable code. With Gaussian noise and a Laplace prior, it
# minimises
#
# .. math::
#
#    \tfrac12 \lVert \mathbf y - \mathbf W \mathbf x \rVert^2 + \lambda \sum_m |x_m|,
#
# where `\lambda` is `\sqrt 2` times the noise variance. The corner of `|x|` at zero holds many
# entries at *exactly* zero. To find the code, take a gradient step on the first term, move each
# entry towards zero without letting it cross, and repeat. To learn `\mathbf W`, now called a
# *dictionary*, take turns with least squares, and keep its columns at length 1.


def encode(Y, W, penalty, steps=100, X=0):
    overlap, drive = W.T @ W, Y @ W
    rate, X = 1 / np.linalg.norm(overlap, 2), X + np.zeros_like(drive)
    for _ in range(steps):
        X += rate * (drive - X @ overlap)
        X -= X.clip(-rate * penalty, rate * penalty)
    return X


def dictionary(Y, M, penalty):
    W, X = unit(Y[rng.choice(len(Y), M, replace=False)].T), 0
    for _ in range(40):
        X = encode(Y, W, penalty, steps=10, X=X)
        W = unit(np.linalg.solve(X.T @ X + np.eye(M), X.T @ Y + W.T).T)  # damped towards W
    return W


# %%
# As a test, hide 30 directions in 20 dimensions, and make each example from about three of them.
# No Gaussian model could find more directions than there are dimensions.

hidden = unit(rng.normal(size=(20, 30)))
Y = (rng.normal(size=(2000, 30)) * (rng.random((2000, 30)) < 0.1)) @ hidden.T
Y += 0.02 * rng.normal(size=Y.shape)

W = dictionary(Y, 30, penalty=0.3)
print(f"{np.sum(degrees(hidden, W) < 5)} of the 30 directions found to within 5°")
assert np.sum(degrees(hidden, W) < 5) >= 26
by_sklearn = sparse_encode(Y[:50], W.T, alpha=0.3)
assert np.allclose(encode(Y[:50], W, 0.3, steps=2000), by_sklearn, atol=1e-5)

# %%
# Four models of the faces
# ------------------------
#
# Give each model nine columns. For ICA, do in nine dimensions what you did in the explorer:
# turn PPCA's axes until the Laplace prior likes the codes best.
#
# To measure how sparse a vector `\mathbf a` of `n` entries is,
# take `\sum_i |a_i| / \lVert \mathbf a \rVert`. That ratio is `\sqrt n` if the entries are
# all alike, and 1 if only one is not zero. Rescale it to run from 0 for the first case to 1
# for the second. We measure each column of `\mathbf W`, and each factor's values across all
# the faces.

faces = covary.datasets.load_faces()
Y = faces.data - faces.data.mean(axis=0)
Y /= np.sqrt(np.mean(np.sum(Y**2, axis=1)))  # a typical face now has length 1

ppca, fa = covary.PPCA(9).fit(Y), covary.FactorAnalysis(9).fit(Y)
X, R = ppca.transform(Y), np.eye(9)
for _ in range(3000):  # tanh(5x) is a smooth stand-in for the slope of |x|
    U, _, Vt = np.linalg.svd(R - 0.3 * X.T @ np.tanh(5 * X @ R) / len(X))
    R, last = U @ Vt, R
assert np.allclose(R, last, atol=1e-5)
atoms = dictionary(Y, 9, penalty=0.2)
models = {
    "PPCA": (ppca.loadings_, X),
    "factor analysis": (fa.loadings_, fa.transform(Y)),
    "ICA": (ppca.loadings_ @ R, X @ R),
    "sparse coding": (atoms, encode(Y, atoms, 0.2)),
}


def sparsity(A):  # the mean over the columns
    root = np.sqrt(len(A))
    return np.mean(root - np.abs(unit(A)).sum(axis=0)) / (root - 1)


# %%

# Table: The prior makes the codes sparser, and not the columns.
measured = {name: [sparsity(W), sparsity(X)] for name, (W, X) in models.items()}
rows = [[name, *pair] for name, pair in measured.items()]
show(Table(["sparsity of", "the columns of W", "the codes"], rows, digits=2))

of_columns, of_codes = np.transpose(list(measured.values()))
assert max(of_codes[:2]) < of_codes[2] < of_codes[3] - 0.15
assert np.ptp(of_columns) < 0.1

# %%

# Figure: A sparse prior changes what the columns look like, but they still cover the whole
# face.
columns = {name.replace(" ", "\n"): unit(W).T for name, (W, _) in models.items()}
plot.face_rows(
    "Nine columns from each of four models. Those of PPCA and factor analysis are broad "
    "contrasts; those of ICA and sparse coding look more like particular faces.",
    faces,
    columns,
    signed=columns,
    unit="loading",
)
plt.show()

# %%
# The prior makes the *codes* sparser: a little in ICA, and much in sparse coding. The columns
# stay spread over the whole face. If a face may use only a few columns, each column has to
# look more like a kind of face. :doc:`Varimax <plot_rotation>` does the opposite: it makes
# the columns sparse.
#
# Do sparser codes classify better?
# ---------------------------------
#
# It is often said so. Learn 100 columns from half of scikit-learn's `8 \times 8` digits. Encode
# with larger and larger `\lambda`, train a linear classifier on the codes, and score it on the
# other half. As controls, give the raw pixels to the same classifier, and to a support vector
# machine (SVM) with a Gaussian kernel. Repeat on five random splits.

digits = load_digits()
penalties = [0.001, 0.03, 0.1, 0.3, 0.6, 1.0]


def trial(seed):
    Y, new, label, truth = train_test_split(
        digits.data / 16, digits.target, train_size=0.5, random_state=seed
    )
    Y, new = Y - Y.mean(axis=0), new - Y.mean(axis=0)
    W = dictionary(Y, 100, penalty=0.3)
    codes = [(encode(Y, W, penalty), encode(new, W, penalty)) for penalty in penalties]
    classifier = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1)
    scores = [classifier.fit(A, label).score(B, truth) for A, B in [(Y, new), *codes]]
    svm = SVC().fit(Y, label).score(new, truth)
    return [np.mean(B == 0) for _, B in codes], [svm, *scores]


trials = zip(*map(trial, range(5)), strict=True)
zeros, accuracy = (100 * np.transpose(part) for part in trials)
svm, pixels, *coded = accuracy.mean(axis=1)

best = {"pixels, linear": pixels, "best codes, linear": max(coded), "pixels, SVM": svm}
show(Table(["input and classifier", "accuracy, %"], best.items(), digits=1))
assert abs(coded[0] - pixels) < 1
assert coded[-1] < pixels < pixels + 2 < max(coded) < svm

# %%

# Figure: Some sparsity helps a linear classifier, and too much hurts. The SVM beats them all.
fig, ax = plot.figure(
    "Held-out accuracy against the share of zeros in the code. It rises above that of raw "
    "pixels, stays below that of the SVM, and drops for the sparsest codes.",
    height=3,
)
ax.plot(zeros, accuracy[2:], c=plot.COLOURS["gaussian"], lw=0.7, alpha=0.4)
ax.plot(zeros.mean(axis=1), coded, "o-", c=plot.COLOURS["gaussian"], label="codes, linear")
ax.axhline(pixels, ls="--", lw=1, c=plot.COLOURS["ink"], label="pixels, linear")
ax.axhline(svm, ls=":", lw=1.5, c=plot.COLOURS["grey"], label="pixels, SVM")
ax.set(xlabel="zeros in the code, %", ylabel="held-out accuracy, %")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %%
# Up to a point. Each thin line is one split, and the others are means. Dense codes do no
# better than pixels. Sparser ones gain over two points, and the sparsest do worst of all. But
# setting entries to zero is a *nonlinear* step, and the SVM, which is nonlinear and has no
# sparse code, does better still. So this experiment gives no special credit to sparsity.
#
# What to remember
# ----------------
#
# - A Gaussian prior fixes only `\mathbf W \mathbf W^\top`. A pointed prior can fix the columns.
# - That works only if the sources really are non-Gaussian.
# - Sparse codes are easy to read. Sparser is not always better.
