r"""
Is my Matérn or periodic kernel the same as yours?
==================================================

Often not, even with the same numbers in it. A **Matérn** kernel has a smoothness `\nu` and a
length `\ell`. Libraries agree on its shape, but scale the distance `r` in three ways:

.. math::

   \sqrt{2\nu}\,\frac{r}{\ell}, \qquad \sqrt{\nu}\,\frac{r}{\ell}
   \qquad\text{or}\qquad \frac{r}{\ell}.

The **periodic** kernel, of period `p`, is `\exp(-2 \sin^2(\pi r/p)/\ell^2)`. But some write
`\ell` or `4\ell^2` in place of that `\ell^2`.

On a line, a change of `\ell` mends all of these. In a plane it may not: libraries measure
distance in different ways, and some of the results are not kernels at all.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy import special, stats
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import ExpSineSquared

import covary
from covary import Derivation, Table, convert, kernel, plot, show

plot.use_style()
rng = np.random.default_rng(0)
purple, ink, red = (plot.COLOURS[name] for name in ("other", "ink", "wrong"))
# sphinx_gallery_thumbnail_number = 4
# sphinx_gallery_thumbnail_panel = 2

# %%
# ν sets the roughness
# --------------------
#
# A kernel can be read as the covariance of a random function `f`. Where `k(x, y)` is near its
# peak, `f(x)` and `f(y)` are nearly equal. :doc:`A later lesson <plot_gaussian_processes>`
# shows how to draw such functions. Here is one from each of three Matérn kernels and from the
# Gaussian, all with `\ell = 1`, and all made from the same random numbers.

# Figure: The sharper the peak of a kernel, the more jagged the function under it.
kernels = {
    rf"$\nu = {2 * nu:g}/2$": kernel("matern", length=1, nu=nu) for nu in (0.5, 1.5, 2.5)
}
kernels["Gaussian"] = kernel("gaussian", length=1)
grid = np.linspace(-3, 3, 301)
normals = rng.normal(size=len(grid))

fig, axes = plot.figure(
    "Four kernels of much the same width, whose peaks run from a sharp corner to a round top. "
    "Below each is a function that it draws, from jagged to smooth.",
    2,
    4,
    height=3.7,
    sharey="row",
)
for (above, below), (name, k) in zip(axes.T, kernels.items(), strict=True):
    values, vectors = np.linalg.eigh(k(grid))
    root = vectors * np.sqrt(values.clip(0)) @ vectors.T
    assert np.allclose(root @ root.T, k(grid))
    colour = plot.COLOURS["gaussian"] if name == "Gaussian" else purple
    above.plot(grid, k(grid, [0]), c=colour)
    below.plot(grid, root @ normals, c=colour, lw=1.2)
    above.set(title=name, xlabel="$x - y$")
    below.set(xlabel="$x$")
axes[0, 0].set(ylabel="$k$")
axes[1, 0].set(ylabel="$f(x)$")
plt.show()

# %%
# The four kernels have much the same width, so the functions share their large swings. What
# `\nu` changes is the very top of the peak.
#
# Call the Matérn curve `B_\nu`. In the standard textbook, by Rasmussen and Williams, the kernel
# is `B_\nu(z)` at `z = \sqrt{2\nu}\, r/\ell`. The three curves in common use are
#
# .. math::
#
#    \begin{aligned}
#    B_{1/2}(z) &= e^{-z}, \\
#    B_{3/2}(z) &= (1 + z)\, e^{-z}, \\
#    B_{5/2}(z) &= (1 + z + z^2/3)\, e^{-z}.
#    \end{aligned}
#
# The first is also called the *exponential* kernel. For any other `\nu > 0` there is
# `B_\nu(z) = 2^{1-\nu} z^\nu K_\nu(z)/\Gamma(\nu)`, made of a modified Bessel function `K_\nu`
# and the gamma function. We shall not need its details.

# Check: the general formula gives those three
z = np.linspace(0.01, 10, 100)
for nu, factor in {0.5: 1, 1.5: 1 + z, 2.5: 1 + z + z**2 / 3}.items():
    general = 2 ** (1 - nu) * z**nu * special.kv(nu, z) / special.gamma(nu)
    ours = kernel("matern", length=np.sqrt(2 * nu), nu=nu)(z, [0]).ravel()
    assert np.allclose([general, ours], factor * np.exp(-z))

# %%
# Why should the top of the peak matter so much? Take a step of length `r`, from `x` to `y`.
# Both `f(x)` and `f(y)` have variance 1, and their covariance is `k(r)`. So, with `\mathbb E` for
# the mean over all such functions, the rise has the mean square
#
# .. math::
#
#    \mathbb E\big[(f(y) - f(x))^2\big] = 1 + 1 - 2k(r).
#
# Divide by `r^2`, and you have the mean square of its *slope*. Now let the step shrink. For
# `\nu = 3/2` and `\ell = 1`, the slope settles down:

r, ell, nu, p, a, b, kappa = symbols = sympy.symbols("r ell nu p a b kappa", positive=True)

steps = Derivation("Limit(2*(1 - (1 + sqrt(3)*r) * exp(-sqrt(3)*r)) / r^2, r, 0)", symbols)
steps.equals("3", "near 0, this kernel is 1 − 3r²/2")
show(steps)

# %%
# For `\nu = 1/2` it never does. That kernel is `1 - r` near 0, so the mean square is about
# `2/r`, and the closer you look, the steeper the function is.

# Table: As the step shrinks, the slope settles down for every kernel but `\nu = 1/2`.
rows = []
for step in (0.1, 0.01, 0.001):
    slopes = [2 * (1 - k([0], [step]).item()) / step**2 for k in kernels.values()]
    rows.append([str(step), *slopes])
header = ["step r", "ν = 1/2", "ν = 3/2", "ν = 5/2", "Gaussian"]
show(Table(header, rows, title="Mean square of the slope", digits=2))
assert np.allclose(slopes, [2 / step, 3, 5 / 3, 1], rtol=0.01)

# %%
# In this mean-square sense, the functions have `n` derivatives if `\nu > n`: none at 1/2, one
# at 3/2, and two at 5/2 (Rasmussen and Williams, 2006, section 4.2). The Gaussian's have them
# all.
#
# Three scalings of the length
# ----------------------------
#
# Everyone agrees on the curve `B_\nu`. They disagree on what to put in it:
#
# - `z = \sqrt{2\nu}\, r/\ell` in scikit-learn, GPyTorch, GPy, GPJax, GPflow, PyMC and tinygp;
# - `z = \sqrt{\nu}\, r/\ell` in GSTools;
# - `z = r/\ell` in R's fields, which calls `\ell` the ``range``.
#
# Two of these are the same kernel when their `z` is the same. To go from the textbook's
# length `\ell` to GSTools' length `a`, and then to fields' range `b`:

steps = Derivation("sqrt(2*nu) * r / ell", symbols)
steps.equals("sqrt(nu) * r / a", "GSTools: a = ℓ/√2", given={a: ell / sympy.sqrt(2)})
steps.equals("r / b", "fields: b = a/√ν = ℓ/√(2ν)", given={b: a / sympy.sqrt(nu)})
show(steps)

# %%
# :func:`covary.convert` does the same.

# Table: One kernel, three numbers: the textbook's `\ell = 1` at `\nu = 5/2`, in three libraries.
rows = []
for name in ("gpytorch.MaternKernel", "gstools.Matern", "fields.Matern"):
    key, _ = covary.conventions[name].width
    rows.append([name, key, convert("matern", name, length=1, nu=2.5).params[key]])
show(Table(["kernel", "its length", "value"], rows))
assert np.allclose([value for *_, value in rows], [1, 2**-0.5, 5**-0.5])

# %%
# Now do the opposite, and give all three scalings the same number, `\ell = 1`.

# Figure: As `\nu` grows, only the textbook's scaling closes in on the Gaussian of the same
# length. In R's fields, the kernel keeps widening.
distance = np.linspace(0, 6, 200)
scalings = {
    r"textbook: $\sqrt{2\nu}\,r/\ell$": ("matern", "length", "nu"),
    r"GSTools: $\sqrt{\nu}\,r/\ell$": ("gstools.Matern", "len_scale", "nu"),
    r"fields: $r/\ell$": ("fields.Matern", "range", "smoothness"),
}
fig, axes = plot.figure(
    "Matérn kernels of length 1 and four orders, in three scalings. The textbook's close in on "
    "the Gaussian, those of GSTools on a wider curve, and those of fields keep widening.",
    columns=3,
    sharey=True,
)
shades = plt.get_cmap("Purples")(np.linspace(0.55, 1, 4))
for ax, (title, (name, length, smoothness)) in zip(axes, scalings.items(), strict=True):
    for order, shade in zip((0.5, 1.5, 2.5, 9.5), shades, strict=True):
        k = kernel(name, **{length: 1, smoothness: order})
        ax.plot(distance, k(distance, [0]), c=shade, label=rf"$\nu = {2 * order:g}/2$")
    bell = kernels["Gaussian"](distance, [0])
    ax.plot(distance, bell, "--", c=plot.COLOURS["gaussian"], label="Gaussian")
    ax.set(title=title, xlabel="distance $r$")
axes[0].set(ylabel=r"$k$, with $\ell = 1$")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=5)
plt.show()

assert np.allclose(kernel("matern", length=1, nu=100)(distance, [0]), bell, atol=0.005)
assert round(5**0.5, 1) == 2.2

# %%
# That is what `\sqrt{2\nu}` is for: it holds the width steady. Copy a length to fields at
# `\nu = 5/2`, and your kernel is `\sqrt 5 = 2.2` times too wide.

# Explorer: Roughness comes from `\nu`. Width comes from `\ell` and its scaling together.
show(covary.explorers.matern())

# %%
# One more trap is in a name. ``Exponential`` is `e^{-r/\ell}` in GPy and GSTools, but
# `e^{-r/2\ell}` in PyMC and GPflow. In those two, use ``Matern12``, or halve the length.

# Check: four kernels called Exponential
lengths = {
    "gpy": ("lengthscale", 1),
    "gstools": ("len_scale", 1),
    "pymc": ("ls", 0.5),
    "gpflow": ("lengthscales", 0.5),
}
for library, (key, length) in lengths.items():
    k = kernel(f"{library}.Exponential", **{key: length})
    assert np.allclose(k(distance, [0]).ravel(), np.exp(-distance))

# %%
# The periodic kernel is a Gaussian on a circle
# ---------------------------------------------
#
# To make a function repeat with period `p`, wind the line round a circle of radius 1, once in
# each period. Points a distance `r` apart are then at an angle `2\pi r/p`. Put one at
# `(1, 0)`, and find the square of the straight distance across to the other:

steps = Derivation("(cos(2*pi*r/p) - 1)^2 + sin(2*pi*r/p)^2", symbols)
steps.equals("2 - 2*cos(2*pi*r/p)", "multiply out; cos² + sin² = 1")
steps.equals("4*sin(pi*r/p)^2", "1 − cos 2t = 2 sin² t")
show(steps)

# %%
# Give that squared distance to the Gaussian kernel, and you have the periodic kernel. The
# middle line above gives a second spelling, with a cosine:

steps = Derivation("exp(-4*sin(pi*r/p)^2 / (2*ell^2))", symbols)
steps.equals("exp(-2*sin(pi*r/p)^2 / ell^2)", "the textbook's form")
assert steps.result == covary.formula("periodic", r, length=ell, period=p)
steps.equals(
    "exp(-kappa) * exp(kappa*cos(2*pi*r/p))", "name κ = 1/ℓ²", given={kappa: ell**-2}
)
show(steps)

# %%
# So this `\ell` is measured on the circle, and has no units: if your data change from days to
# hours, change `p` and leave `\ell` alone.
#
# Four spellings
# --------------
#
# With `S` for `\sin^2(\pi r/p)`, the libraries write:
#
# - `\exp(-2S/\ell^2)` in scikit-learn, as in the textbook;
# - `\exp(-2S/\ell)` in GPyTorch, whose ``lengthscale`` is our `\ell^2`;
# - `\exp(-S/2\ell^2)` in GPy, GPJax, GPflow and PyMC, whose length is half of ours;
# - `\exp(-\gamma S)` in tinygp, whose `\gamma` is our `2/\ell^2`, and whose ``scale`` is the
#   period.
#
# Suppose that scikit-learn has fitted `\ell = 0.6`, with a period of 2. Here is that number
# in three other libraries, once converted and once just copied.

# Figure: Converted, each library's kernel lies on scikit-learn's. Copied, its peaks are too
# wide. Each title gives the converted value.
spellings = {
    "GPyTorch": ("gpytorch.PeriodicKernel", "lengthscale", 0.6**2),
    "PyMC": ("pymc.Periodic", "ls", 0.6 / 2),
    "tinygp": ("tinygp.ExpSineSquared", "gamma", 2 / 0.6**2),
}
line = np.linspace(0, 4, 201)[:, None]
wanted = ExpSineSquared(length_scale=0.6, periodicity=2)(line, [[0]])

fig, axes = plot.figure(
    "In each of three libraries the converted periodic kernel lies on scikit-learn's. With the "
    "number copied, it has the same period and wider peaks.",
    columns=3,
    sharey=True,
)
for ax, (library, (name, key, value)) in zip(axes, spellings.items(), strict=True):
    found = convert("sklearn.ExpSineSquared", name, length_scale=0.6, periodicity=2)
    copied = kernel(name, **found.params | {key: 0.6})
    assert np.isclose(found.params[key], value)
    assert np.allclose(found.kernel(line, [0]), wanted)
    ax.plot(line, wanted, c=purple, lw=6, alpha=0.4, label="scikit-learn")
    ax.plot(line, found.kernel(line, [0]), "--", c=ink, lw=1.5, label="converted")
    ax.plot(line, copied(line, [0]), c=red, lw=1.5, label="copied")
    ax.set(title=f"{library}\n{key} = {value:.3g}", xlabel="distance $r$")
axes[0].set(ylabel="$k$")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
plt.show()

# %%
# A copied number keeps the period, so a fit still repeats and looks plausible. But it has the
# wrong amount of detail within each period.
#
# In a plane, a periodic formula can fail
# ---------------------------------------
#
# With two or more inputs there is a further choice. Most libraries make a periodic kernel for
# each coordinate and multiply them; covary calls that ``periodic``. scikit-learn puts the distance
# `r` into the formula, which is ``periodic_radial``, and tinygp also works from one distance.
# On a line these agree. In a plane the second is **not a kernel**, and three points show it.
#
# Start at a point `O`, and put `P` one period away. Then `k(O, P) = 1`, which says that
# `f(P) = f(O)`. Put `Q` one period from `O` in another direction, so that `f(Q) = f(O)` too. It
# follows that `f(P) = f(Q)`. But `P` and `Q` need not be a whole number of periods apart, and
# then the formula says that their values differ.
#
# The contradiction shows up as a negative variance. The variance of `f(P) + f(Q) - 2f(O)` is
# `\mathbf a^\top \mathbf K \mathbf a`, where `\mathbf a = (-2, 1, 1)` and `\mathbf K` is the
# Gram matrix of `O`, `P` and `Q`. With `\rho` for `k(P, Q)`:

rho = sympy.Symbol("rho", real=True)
weights, K = sympy.Matrix([-2, 1, 1]), sympy.Matrix([[1, 1, 1], [1, 1, rho], [1, rho, 1]])

steps = Derivation(sympy.MatMul(weights.T, K, weights), [rho])
steps.equals(sympy.Matrix([2 * rho - 2]), "negative whenever ρ < 1")
show(steps)

# %%
# scikit-learn computes such a matrix without complaint. Give it `\ell = 1` and `p = 1`, and put
# `O`, `P` and `Q` at `(0, 0)`, `(1, 0)` and `(0, 1)`:

corners, weights = np.array([[0, 0], [1, 0], [0, 1]]), np.array([-2, 1, 1])
K = ExpSineSquared(length_scale=1, periodicity=1)(corners)
print(f"variance of f(P) + f(Q) - 2f(O): {weights @ K @ weights:.2f}")
assert np.allclose(K, kernel("periodic_radial", length=1, period=1)(corners))
assert weights @ K @ weights < 0

# %%

# Explorer: By distance, three points can have a negative variance. By coordinate, they cannot.
show(covary.explorers.periodic_plane())

# %%
# A Matérn can fail too
# ---------------------
#
# Matérn kernels are valid in any number of dimensions, as long as `r` is the ordinary,
# straight-line distance. But tinygp's use the **L1 distance** unless told otherwise. That is
# `|x_1 - y_1| + |x_2 - y_2|`, as a taxi drives on a grid of streets. scikit-learn's
# ``laplacian_kernel`` uses it too, with `\nu = 1/2`.
#
# To test any such formula, find the least eigenvalue of a Gram matrix. It is the least variance
# `\mathbf a^\top \mathbf K \mathbf a` over all unit vectors `\mathbf a`, so it must not be
# negative. Here are five formulas, on the same 40 random points of a plane.


def with_l1(k):
    return lambda X, Y: k(cdist(X, Y, "cityblock").ravel(), [0]).reshape(len(X), len(Y))


rough, smoother = (kernel("matern", length=1, nu=nu) for nu in (0.5, 1.5))
candidates = {
    "periodic, by coordinate": kernel("periodic", length=1, period=1),
    "Matérn 3/2": smoother,
    "Matérn 1/2, L1": with_l1(rough),
    "periodic, by distance": kernel("periodic_radial", length=1, period=1),
    "Matérn 3/2, L1": with_l1(smoother),
}
X = rng.uniform(-1.5, 1.5, size=(40, 2))
least = {name: np.linalg.eigvalsh(k(X, X))[0] for name, k in candidates.items()}

# %%

# Table: One negative eigenvalue is proof, so the last two are not kernels.
show(Table(["formula", "least eigenvalue"], least.items(), digits=5))
assert [value > 0 for value in least.values()] == [True, True, True, False, False]

# %%

# Figure: You cannot tell by looking: one diamond is a kernel, and the other is not. Each map
# shows a formula's value between the origin and every point of the plane.
axis = np.linspace(-1.5, 1.5, 121)
plane = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

fig, axes = plot.figure(
    "Five maps of a kernel round the origin. Valid: a lattice of spots, a round hill and a sharp "
    "diamond. Not valid: concentric rings, and a blunt diamond.",
    2,
    3,
    height=5,
    sharex=True,
    sharey=True,
)
for ax, (name, k) in zip(axes.flat, candidates.items(), strict=False):
    values = k(plane, np.zeros((1, 2))).reshape(121, 121)
    image = ax.imshow(values, "Blues", vmin=0, vmax=1, extent=(-1.5, 1.5) * 2)
    verdict, colour = ("a kernel", ink) if least[name] > 0 else ("not a kernel", red)
    ax.set_title(f"{name}:\n{verdict}", color=colour, size=10)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.label_outer()
axes[1, 2].set_axis_off()
fig.colorbar(image, cax=axes[1, 2].inset_axes([0.1, 0, 0.08, 1]), label="$k(x, 0)$")
plt.show()

# %%
# A positive eigenvalue proves nothing, but the three that pass are valid for good reasons.
# The Matérn is :doc:`a mixture of Gaussians <plot_one_family>`. The other two are products of
# one kernel for each coordinate, and a product of kernels is a kernel. Still, a diamond is not
# a circle: no length turns an L1 kernel into the ordinary one.

# Check: a mixture of Gaussians, and a product
squared_lengths = stats.gamma(1.5, scale=1 / 1.5).ppf((np.arange(2000) + 0.5) / 2000)
mixture = np.exp(-(distance[:, None] ** 2) / (2 * squared_lengths)).mean(axis=1)
assert np.allclose(mixture, smoother(distance, [0]).ravel(), atol=1e-3)
assert np.allclose(with_l1(rough)(X, X), rough(X[:, 0]) * rough(X[:, 1]))

# %%
# So some conversions hold only on a line. One is from scikit-learn's periodic kernel to PyMC's.
# :func:`covary.convert` tells you which: its answer then has ``only_on_a_line=True``.

# Check: that conversion says so
found = convert("sklearn.ExpSineSquared", "pymc.Periodic", length_scale=0.6, periodicity=2)
assert found.only_on_a_line

# %%
# What to remember
# ----------------
#
# - `\nu` sets how rough the functions are. No change of length can make up for another `\nu`.
# - Before you copy a Matérn's length, look for `\sqrt{2\nu}`. Before you copy a periodic
#   kernel's, look at what divides `\sin^2`.
# - With several inputs, ask which distance is meant. Build a periodic kernel by coordinate,
#   and give a Matérn the straight-line distance.
#
# For a spelling that is not here, :doc:`type its formula </workbench/formulas>` beside the
# textbook's.
