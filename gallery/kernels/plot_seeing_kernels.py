r"""
What does a kernel look like?
=============================

Like a table. A kernel `k(x, y)` gives a number to each pair of points, large when
the two are alike. Write the numbers in a grid, colour them, and you have its picture.

A kernel that fades with the distance between the points is a **band** along the
diagonal. Its parameters set the band's width and height, and its formula sets how
the edges fade.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np

import covary
from covary import Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = 3
# sphinx_gallery_thumbnail_panel = 2

# %%
# Six points, 36 numbers
# ----------------------
#
# Write `r = \lVert x - y \rVert` for the distance between two points. The **Gaussian
# kernel** is
#
# .. math::
#
#    k(x, y) = \sigma^2 \exp\left(-\frac{r^2}{2\ell^2}\right),
#
# where `\ell` is its *length* and `\sigma` its *amplitude*. Set both to 1, take the
# points `0, 1, \dots, 5`, and work out `k` for every pair. The result is the **Gram
# matrix** `\mathbf K`, with `K_{ij} = k(x_i, x_j)`.

x = np.arange(6)
r = np.abs(x[:, None] - x[None, :])
K = np.exp(-(r**2) / 2)

assert np.allclose(K, covary.kernel("gaussian", length=1)(x))

# %%

# Figure: The kernel turns small distances into large values, so the large entries of
# `\mathbf K` lie along its diagonal.
fig, (left, right) = plot.figure(
    "Two 6 by 6 tables. Distances grow away from the diagonal; kernel values are 1 on "
    "the diagonal and fade to 0 away from it.",
    columns=2,
)
plot.matrix(left, r, x, x, digits=0).set(cmap="Greys")
plot.matrix(right, K, x, x)
left.set(title="distance $r$", xlabel="point $y$", ylabel="point $x$")
right.set(title="kernel $k(x, y)$", xlabel="point $y$", ylabel="point $x$")
plt.show()

# %%
# Each point is most like itself, and scores 1. Neighbours score 0.61, and points three
# apart score 0.01. The table is symmetric, since the distance from `x` to `y` is the
# distance from `y` to `x`.
#
# This book's library, covary, makes the same table with :func:`covary.kernel`:
#
# .. code-block:: python
#
#    k = covary.kernel("gaussian", length=1)
#    K = k([0, 1, 2, 3, 4, 5])
#
# Given two lists of points, ``k`` compares each of the first with each of the second.
#
# Not every symmetric table will do. A kernel's Gram matrix is always **positive
# semi-definite**: it has no negative eigenvalue. That is exactly what it takes to be
# a covariance matrix, and it is the thread through this book. A kernel is one way to
# write a covariance; the loading matrix of Part II is another. Our table passes:

print(f"least eigenvalue of K: {np.linalg.eigvalsh(K).min():.2f}")
assert np.linalg.eigvalsh(K).min() > 0

# %%
# Length and amplitude
# --------------------
#
# Now use 21 points from `-5` to `5` and leave out the numbers. The first row is still
# at the top, as in a matrix.

# Figure: A greater length `\ell` widens the band. A smaller amplitude `\sigma` makes it
# paler.
plot.kernel_maps(
    "Three Gaussian heat maps: a narrow band, a wider band, and a narrow pale band.",
    {
        rf"$\ell = {length}$, $\sigma = {sigma}$": covary.kernel(
            "gaussian", length=length, sigma=sigma
        )
        for length, sigma in [(0.8, 1), (2, 1), (0.8, 0.6)]
    },
)
plt.show()

# %%
# So the length says how far apart two points can be and still count as alike. The
# amplitude multiplies every entry by the same number, and leaves the shape alone.
#
# Three bands
# -----------
#
# Two more kernels run through this part of the book. The **inverse multiquadric**, or
# IMQ, has a parameter `c`. The kernel of the Wasserstein auto-encoder, or **WAE**, has a
# parameter `C`:
#
# .. math::
#
#    k_\text{IMQ} = \frac{1}{\sqrt{r^2 + c^2}}, \qquad k_\text{WAE} = \frac{C}{C + r^2}.

kernels = {
    "Gaussian": covary.kernel("gaussian", length=0.8),
    "IMQ": covary.kernel("imq_c", c=1),
    "WAE": covary.kernel("wae", C=1),
}

# %%

# Figure: All three are bands. The Gaussian ends cleanly, while the IMQ leaves a haze that
# reaches the corners. Here `\ell = 0.8`, `c = 1` and `C = 1`.
plot.kernel_maps(
    "Heat maps of the Gaussian, IMQ and WAE kernels. All are diagonal bands; the Gaussian "
    "has the cleanest edges and the IMQ the widest haze.",
    kernels,
)
plt.show()

# %%
# That haze is the kernel's **tail**: what is left of it at a great distance. Kernels that
# look alike near the diagonal can have very different tails.
#
# A kernel that is not a band
# ---------------------------
#
# The **linear** kernel multiplies the two points, each measured from a centre that is
# also called `c`. It scales the product by `\sigma^2` and adds a constant `\sigma_b^2`:
#
# .. math::
#
#    k_\text{linear} = \sigma_b^2 + \sigma^2 (x - c)(y - c).

kernels["linear"] = covary.kernel("linear", c=0, sigma=0.3, sigma_b=0.8)

# %%

# Figure: The linear kernel is a saddle. Moving `c` slides it along the diagonal, and a
# smaller `\sigma_b` lowers it all. Here `\sigma = 0.3`.
plot.kernel_maps(
    "Three saddles, blue in two corners and red in the others. A new centre slides the "
    "saddle along the diagonal, and a smaller constant lowers it.",
    {
        r"$c = 0$, $\sigma_b = 0.8$": kernels["linear"],
        r"$c$ moved to 1.5": covary.kernel("linear", c=1.5, sigma=0.3, sigma_b=0.8),
        r"$\sigma_b$ cut to 0.1": covary.kernel("linear", c=0, sigma=0.3, sigma_b=0.1),
    },
)
plt.show()

# %%
# It is large when `x` and `y` lie far out on the same side of the centre, and negative
# (red) when they lie far out on opposite sides. The third parameter, `\sigma`, sets how
# steep the saddle is.
#
# "RBF" names a family
# --------------------
#
# A kernel that depends on `r` alone is a **radial basis function**, or RBF. Many
# libraries use that name for the Gaussian only, but the IMQ and WAE kernels are RBFs
# too. On a line the test is simple: move both points by the same amount, and an RBF does not
# change.

# Table: Add 10 to each of our six points, and only the linear kernel notices.
changes = {name: np.abs(k(x + 10) - k(x)).max() for name, k in kernels.items()}
show(Table(["kernel", "largest change in K"], changes.items(), digits=1))
assert [name for name in changes if changes[name] > 1e-12] == ["linear"]

# %%
# So every row of a band is the same curve, shifted. That curve, `k` against `r`, is the
# kernel's **profile**, and it tells us all there is to know about an RBF. The library gives
# it as ``k(r, [0])``, for a list of distances ``r``.

# Figure: The Gaussian's `\ell` and the WAE's `C` change only the width. The IMQ's `c`
# changes the height too.
r = np.linspace(0, 5, 200)
fig, axes = plot.figure(
    "Profiles of the Gaussian, IMQ and WAE kernels at three parameter values each. All "
    "widen as the parameter grows, and the IMQ also gets lower.",
    columns=3,
    sharey=True,
)
panels = [
    ("Gaussian", "gaussian", "length", r"\ell"),
    ("IMQ", "imq_c", "c", "c"),
    ("WAE", "wae", "C", "C"),
]
for ax, (title, name, key, symbol) in zip(axes, panels, strict=True):
    for value, dash in [(0.5, ":"), (1, "-"), (2, "--")]:
        profile = covary.kernel(name, **{key: value})(r, [0])
        ax.plot(
            r, profile, dash, c=plot.COLOURS[title.lower()], label=f"${symbol} = {value}$"
        )
    ax.set(title=title, xlabel="distance $r$")
    ax.legend(labelcolor="linecolor")
axes[0].set(ylabel="$k$")
plt.show()

# %%
# That is because the IMQ's peak, at `r = 0`, is `1/c`. The profiles show the tails too: the
# Gaussian dies away within a few lengths, while the other two linger.
#
# Drag it yourself
# ----------------
#
# Here are all four kernels, with their parameters in your hands. Watch the colour bar as you go.
# It stays at 0 to 1 until a value would fall off the end.

# Explorer: Each row of the map is a curve. For an RBF it is always the same one, shifted.
show(covary.explorers.heat_map())

# %%
# To try a kernel of your own, open this lesson's notebook. There, a few lines of
# ``ipywidgets`` drive the same heat map from Python.


def draw(length=0.8, sigma=0.8):
    k = covary.kernel("gaussian", length=length, sigma=sigma)
    plot.kernel_maps("The Gaussian kernel as a heat map.", {"Gaussian": k})
    plt.show()


if covary.in_notebook():
    from ipywidgets import interact

    interact(draw, length=(0.1, 3.0), sigma=(0.1, 1.0))

# %%
# What to remember
# ----------------
#
# - A kernel evaluated on some points is a matrix, and that matrix is a valid covariance.
# - An RBF is any kernel that depends only on distance. If it fades, it looks like a band.
# - To compare two RBFs, compare their profiles: height, width and tails.
