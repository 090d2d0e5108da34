r"""
What has W to do with kernels?
==============================

They come from one equation, read in two directions. Write the centred data as
`\mathbf Y = \mathbf X \mathbf W^\top + \text{noise}`, with a row for each example and,
as in probabilistic PCA (PPCA), one noise variance `\sigma^2`. Then average over one of the two
matrices:

.. math::

   \begin{aligned}
   \text{over } \mathbf X &: \ \operatorname{Cov}(\text{row})
   = \mathbf W \mathbf W^\top + \sigma^2 \mathbf I \\
   \text{over } \mathbf W &: \ \operatorname{Cov}(\text{column})
   = \mathbf X \mathbf X^\top + \sigma^2 \mathbf I
   \end{aligned}

And `\mathbf X \mathbf X^\top` is the Gram matrix of the **linear kernel**. So each column of the
data is a Gaussian process over the codes. Swap in another kernel, and the factor model can bend.
"""

# Set-up: imports and the look of the figures
import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_circles
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from threadpoolctl import threadpool_limits

import covary
from covary import Derivation, plot, show
from covary.derivation import expectation

plot.use_style()
jax.config.update("jax_enable_x64", True)
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_number = -1
# sphinx_gallery_thumbnail_panel = 2

# %%
# Average over W
# --------------
#
# The data `\mathbf Y` have `N` rows, one for each example, and `D` columns, one for each
# variable. Row `i` of `\mathbf X` is example `i`'s code, `\mathbf x_i`.
#
# Part II gave the codes a unit normal prior, averaged over them, and fitted `\mathbf W`. Do the
# opposite. Column `d` of the data holds one variable for all the examples. It is
# `\mathbf X \mathbf w_d + \mathbf e`, where `\mathbf w_d` is row `d` of `\mathbf W` and
# `\mathbf e` is that column's noise. Hold the codes still, and give `\mathbf w_d` a unit normal
# prior. The column's covariance is then:

# Set-up: matrices of any size
N, D, M, sigma, eigenvalue = sympy.symbols("N D M sigma lambda", positive=True)
shapes = {"X": (N, M), "w_d": (M, 1), "e": (N, 1), "Y": (N, D), "u": (D, 1)}
matrices = {name: sympy.MatrixSymbol(name, *shape) for name, shape in shapes.items()}
matrices |= {"I": sympy.Identity(N), "sigma": sigma, "lambda": eigenvalue, "M": M}
matrices["E"] = expectation(matrices["w_d"], matrices["e"])

# %%

steps = Derivation("E((X*w_d + e) * (X*w_d + e).T)", matrices)
steps.equals(
    "X*E(w_d*w_d.T)*X.T + E(e*e.T)",
    "multiply out; the noise is independent of the loadings",
    given={"E(w_d*e.T)": 0},
)
steps.equals(
    "X*X.T + sigma^2*I",
    "the prior has covariance I, and the noise σ²I",
    given={"E(w_d*w_d.T)": "Identity(M)", "E(e*e.T)": "sigma^2*I"},
)
show(steps)

# %%
# Entry `(i, j)` of `\mathbf X \mathbf X^\top` is `\mathbf x_i^\top \mathbf x_j`, the dot product
# of two codes. So the column is :doc:`a Gaussian process <../kernels/plot_gaussian_processes>`
# with the linear kernel, whose inputs are the codes. A simulation agrees: for five fixed codes,
# 400,000 random columns have this covariance, to within 0.02.

linear = covary.kernel("linear", c=0, sigma=1, sigma_b=0)
X = rng.normal(size=(5, 2))

columns = X @ rng.normal(size=(2, 400_000)) + 0.5 * rng.normal(size=(5, 400_000))
assert np.allclose(np.cov(columns), linear(X) + 0.5**2 * np.eye(5), atol=0.02)

# %%
# The same codes, twice
# ---------------------
#
# Now fit `\mathbf X`. This is PPCA with rows and columns exchanged, called **dual PPCA**. So the
# best `\mathbf X` comes from the leading eigenvectors of `\mathbf Y \mathbf Y^\top / D`, which
# compares examples, just as the best `\mathbf W` came from `\mathbf Y^\top \mathbf Y / N`, which
# compares variables.
#
# We try both fits on 150 of scikit-learn's `8 \times 8` pictures of the digits 0 to 4. Each
# gives every picture a code of two numbers. Signs aside, the two sets of codes are perfectly
# correlated:

digits = load_digits(n_class=5)
Y, label = digits.data[:150] / 16, digits.target[:150]
Y -= Y.mean(axis=0)
N, D = Y.shape

primal = covary.PPCA(2).fit_transform(Y)
dual = covary.PPCA(2).fit_covariance(linear(Y) / D, n_samples=D).loadings_

agreement = np.abs(np.corrcoef(primal.T, dual.T)[[0, 1], [2, 3]])
print("correlation on axis 1: {:.6f}\ncorrelation on axis 2: {:.6f}".format(*agreement))
assert np.allclose(agreement, 1, atol=1e-9)

# %%

# Figure: One table has two covariances: between its pixels, and between its images. Images of
# the same digit form blocks on the diagonal.
order = np.argsort(label, kind="stable")
fig, axes = plot.figure(
    "A 64 by 64 covariance between pixels, and a 150 by 150 covariance between images, in "
    "which the five digits form blocks along the diagonal.",
    columns=2,
    height=3.1,
)
views = {
    r"$\mathbf{Y}^\top \mathbf{Y} / N$": (Y.T @ Y / N, "pixel"),
    r"$\mathbf{Y} \mathbf{Y}^\top / D$": (linear(Y[order]) / D, "image, by digit"),
}
for ax, (title, (S, what)) in zip(axes, views.items(), strict=True):
    image = plot.matrix(ax, S, [], [], limit=0.18, digits=None)
    ax.set(title=title, xlabel=what, ylabel=what, aspect="equal")
ax.set_xticks(np.arange(15, N, 30), "01234")
ax.set_yticks(np.arange(15, N, 30), "01234")
fig.get_layout_engine().set(wspace=0.08)
fig.colorbar(image, ax=axes, label="covariance")
plt.show()

# %%
# The two matrices look nothing alike, and yet they give the same picture of the examples, up to
# the scale and sign of each axis. The reason is that if `\mathbf u` is an eigenvector of
# `\mathbf Y^\top \mathbf Y`, with eigenvalue `\lambda`, then `\mathbf Y \mathbf u` is one of
# `\mathbf Y \mathbf Y^\top`:

steps = Derivation("Y*Y.T * Y*u", matrices)
steps.equals("lambda * Y*u", "since YᵀYu = λu", given={"Y.T*Y*u": "lambda*u"})
show(steps)

# %%
# The dual fit matches one Gram matrix, `\mathbf X \mathbf X^\top`, to another,
# `\mathbf Y \mathbf Y^\top`. We can swap the kernel on either side.
#
# A kernel on the data: kernel PCA
# --------------------------------
#
# Replace `\mathbf Y \mathbf Y^\top` by the Gram matrix `\mathbf K` of any kernel. Centre its rows
# and its columns, which does for `\mathbf K` what centring the data did. Then take eigenvectors as
# before. This is **kernel PCA** (PRML 12.3).
#
# We try it on 300 points of a plane, in two rings, with three kernels. scikit-learn's
# ``KernelPCA`` gives the same codes, up to signs.


def kernel_pca(K):
    centre = np.eye(len(K)) - 1 / len(K)
    values, vectors = np.linalg.eigh(centre @ K @ centre)
    return vectors[:, :-3:-1] * np.sqrt(values[:-3:-1])


rings, ring = make_circles(300, factor=0.3, noise=0.05, random_state=0)
kernels = {
    "linear": linear,
    "Gaussian": covary.kernel("gaussian", length=0.3),
    "IMQ": covary.kernel("imq", epsilon=40),
}
embedded = {name: kernel_pca(k(rings)) for name, k in kernels.items()}

# %%

# Check: the same codes from scikit-learn, which needs the IMQ's formula by hand
gamma = covary.convert("gaussian", "sklearn.rbf_kernel", length=0.3).params["gamma"]
imq = (1 + 40 * cdist(rings, rings, "sqeuclidean")) ** -0.5
theirs = {
    "linear": KernelPCA(2).fit_transform(rings),
    "Gaussian": KernelPCA(2, kernel="rbf", gamma=gamma).fit_transform(rings),
    "IMQ": KernelPCA(2, kernel="precomputed").fit_transform(imq),
}
for name, X in embedded.items():
    assert np.allclose(X * np.sign(X[0] * theirs[name][0]), theirs[name], atol=1e-8)

    inner, outer = X[ring == 1, 0], X[ring == 0, 0]
    apart = inner.min() > outer.max() or inner.max() < outer.min()
    assert apart == (name != "linear")

# %%

# Figure: No straight direction separates the rings. Under either curved kernel, the first
# component of the code does.
fig, axes = plot.figure(
    "Two concentric rings stay concentric under the linear kernel. Under the Gaussian and IMQ "
    "kernels the first component pulls them apart.",
    columns=3,
    height=2.8,
)
for ax, (name, X) in zip(axes, embedded.items(), strict=True):
    for which, colour in enumerate(["grey", "other"]):
        ax.scatter(*X[ring == which].T, s=8, lw=0, c=plot.COLOURS[colour])
    ax.set(title=name, xlabel="component 1", box_aspect=1)
axes[0].set(ylabel="component 2")
fig.legend(["outer ring", "inner ring"], loc="outside lower center", ncols=2, markerscale=2)
plt.show()

# %%
# With the linear kernel this is plain PCA, which can only turn the rings. And with any kernel,
# kernel PCA only maps data to codes. It has no likelihood, and it cannot draw new data.
#
# A kernel on the codes: the GP-LVM
# ---------------------------------
#
# Replace `\mathbf X \mathbf X^\top` instead, so that each column of the data is a *curved*
# function of the codes. This is the **Gaussian process latent variable model**, or GP-LVM.
# Let `\mathbf K` now be the Gram matrix of the codes. With
# `\mathbf C = \mathbf K + \sigma^2 \mathbf I`, the log-likelihood of the `D` columns is
#
# .. math::
#
#    -\tfrac12 \left( D \log |2\pi \mathbf C|
#    + \operatorname{tr}(\mathbf C^{-1} \mathbf Y \mathbf Y^\top) \right).
#
# No formula gives its peak, so we climb it from the linear answer. We go back to the digits, with
# a Gaussian kernel, and fit the codes, the kernel's amplitude and the noise. The kernel's length
# stays at 1, since the codes can stretch instead.


def log_likelihood(params):
    X, (amplitude, noise) = params[2:].reshape(N, 2), jnp.exp(params[:2])
    C = covary.kernel("gaussian", length=1, sigma=amplitude)(X) + noise**2 * jnp.eye(N)
    L = jnp.linalg.cholesky(2 * jnp.pi * C)
    misfit = 2 * jnp.pi * jnp.sum(jax.scipy.linalg.solve_triangular(L, Y, lower=True) ** 2)
    return -D * jnp.log(jnp.diag(L)).sum() - misfit / 2


start = np.append(np.log([0.3, 0.2]), primal)
loss = jax.jit(jax.value_and_grad(lambda params: -log_likelihood(params)))
with threadpool_limits(1):  # small matrices run faster on one thread
    end = minimize(loss, start, jac=True, method="L-BFGS-B")
assert end.success
curved, (amplitude, noise) = end.x[2:].reshape(N, 2), np.exp(end.x[:2])

# %%
# With the codes known, this is plain Gaussian process regression, and scikit-learn finds the same
# likelihood. The fit never saw the digits' labels. To judge the codes, count the images whose
# nearest neighbour shows another digit:

gp = GaussianProcessRegressor(amplitude**2 * RBF(1), alpha=noise**2, optimizer=None)
assert np.isclose(gp.fit(curved, Y).log_marginal_likelihood_value_, -end.fun, rtol=1e-10)


def mistakes(X):
    return np.sum(label != label[cdist(X, X).argsort(axis=1)[:, 1]])


print(f"linear kernel: {mistakes(dual)} of {N}\nGaussian kernel: {mistakes(curved)} of {N}")
assert mistakes(curved) < mistakes(dual) / 2

# %%

# Figure: With the linear kernel, some digits run into each other. With the Gaussian, each has
# its own region. Every image is drawn as its digit, at its code.
fig, axes = plot.figure(
    "Each image drawn as its digit, at its code. With the linear kernel some digits overlap; "
    "with the Gaussian kernel they fall into separate groups.",
    columns=2,
    height=3.5,
)
views = {"linear kernel: PPCA": primal, "Gaussian kernel: GP-LVM": curved}
for ax, (title, X) in zip(axes, views.items(), strict=True):
    for digit in range(5):
        ax.scatter(*X[label == digit].T, marker=f"${digit}$", s=42, lw=0.2)
    ax.set(title=title, xlabel="$x_1$", ylabel="$x_2$")
plt.show()

# %%
# It is the same data, and still two numbers for each image. Only the kernel has changed.
#
# What to remember
# ----------------
#
# - A loading matrix writes the covariance between *variables*. A kernel writes the covariance
#   between *examples*.
# - Average over `\mathbf W`, and each variable of PPCA is a Gaussian process with the
#   linear kernel.
# - Change the kernel on the data for kernel PCA, and on the codes for the GP-LVM.
#
# The two questions of this book were one question: how do you write down a covariance?
