r"""
Are the σ and γ Gaussians the same?
===================================

Yes. They are one kernel, with two ways to name its width. At a distance `r`,

.. math::

   \exp\left(-\frac{r^2}{2\sigma^2}\right) = \exp(-\gamma r^2)
   \quad \allowbreak {\text{when}\quad \gamma = \frac{1}{2\sigma^2}.}

A large `\sigma` is a wide kernel; a large `\gamma` is a narrow one. On this page
alone, `\sigma` is the width that the last lesson called `\ell`. Many texts write it so.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from sklearn.metrics.pairwise import rbf_kernel

import covary
from covary import Derivation, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = 2

# %%
# From σ to γ
# -----------
#
# Both formulas are an exponential of a constant times `r^2`. All we need do is give
# the constant a name. SymPy, a computer algebra system, proves each step as it is added.
# A false step would stop this page from being built.

r, sigma, gamma = symbols = sympy.symbols("r sigma gamma", positive=True)

steps = Derivation("exp(-r**2 / (2*sigma**2))", symbols)
steps.equals(
    "exp(-gamma * r**2)",
    "name the constant: γ = 1/(2σ²)",
    given={gamma: 1 / (2 * sigma**2)},
)
show(steps)

# %%
# The name holds no `r`, so one choice of `\gamma` works at every distance. That is what
# it means for two formulas to be the same kernel.
#
# To go back, solve for `\sigma`, which gives `\sigma = 1/\sqrt{2\gamma}`. The two move in opposite
# directions: doubling `\sigma` divides `\gamma` by four.

# Check: the way back
assert sympy.solve(gamma - 1 / (2 * sigma**2), sigma) == [1 / sympy.sqrt(2 * gamma)]

# %%

# Explorer: Two sliders, one kernel: each `\sigma` has its own `\gamma`.
show(covary.explorers.sigma_gamma())

# %%
# See them coincide
# -----------------
#
# :func:`covary.convert` does this arithmetic. It calls the width ``length``, for a
# reason we come to below:
#
# .. code-block:: python
#
#    covary.convert(
#        "gaussian", "gaussian_gamma", length=2
#    )

distance = np.linspace(0, 6, 200)[:, None]
by_width = covary.kernel("gaussian", length=2)(distance, [0])

converted = covary.convert("gaussian", "gaussian_gamma", length=2).params
print(f"σ = 2 converts to γ = {converted['gamma']}")
assert np.allclose(by_width, rbf_kernel(distance, [[0]], **converted))

# %%
# scikit-learn's ``rbf_kernel`` takes `\gamma`, so it makes an independent check. We give it
# that value, and then two likely mistakes.

# Figure: Only the converted `\gamma` puts scikit-learn's curve on the one with `\sigma = 2`.
fig, ax = plot.figure(
    "The Gaussian with sigma 2 lies exactly under the one with gamma one eighth. The "
    "curves for gamma one quarter and gamma 2 are narrower."
)
ax.plot(
    distance, by_width, c=plot.COLOURS["gaussian"], lw=7, alpha=0.5, label=r"$\sigma = 2$"
)
for value, colour, dash, label in [
    (1 / 8, "ink", "--", r"$\gamma = 1/(2\sigma^2) = 1/8$"),
    (1 / 4, "other", "-.", r"$\gamma = 1/\sigma^2$: the 2 forgotten"),
    (2, "wrong", ":", r"$\gamma = 2$: the number copied"),
]:
    curve = rbf_kernel(distance, [[0]], gamma=value)
    ax.plot(distance, curve, dash, c=plot.COLOURS[colour], label=label)
ax.set(xlabel="distance $r$", ylabel="$k$")
ax.legend()
plt.show()

# %%
# Forgetting the 2 makes the kernel too narrow by a factor of `\sqrt 2`. Copying the number
# makes it four times too narrow here.

# Check: those two widths
for mistake, too_narrow in [(1 / 4, np.sqrt(2)), (2, 4)]:
    width = covary.convert("gaussian_gamma", "gaussian", gamma=mistake).params["length"]
    assert np.isclose(2 / width, too_narrow)

# %%
# One letter, three meanings
# --------------------------
#
# The algebra is the easy part. The trouble is that `\sigma` has three jobs:
#
# - **Width**, in `\exp(-r^2/2\sigma^2)`, as in many texts and so far on this page.
# - **Amplitude**, in `\sigma^2 \exp(-r^2/2\ell^2)`, as in Distill's *A Visual Exploration
#   of Gaussian Processes*. The width is then `\ell`.
# - **Another name for** `\gamma`, in the R package kernlab, whose ``rbfdot(sigma)`` is
#   `\exp(-\sigma r^2)`.

# Figure: Each of these has `\sigma = 2`. One is wide, one is four times as high, and one
# is narrow.
plot.kernel_maps(
    "Three heat maps, each with sigma equal to 2: a wide band, a dark band four times "
    "as high, and a very thin band.",
    {
        r"$\sigma$ as width": covary.kernel("gaussian", length=2),
        r"$\sigma$ as amplitude": covary.kernel("gaussian", length=1, sigma=2),
        r"$\sigma$ as $\gamma$": covary.kernel("kernlab.rbfdot", sigma=2),
    },
)
plt.show()

# %%
# So a value of `\sigma` tells you nothing without its formula. From here on,
# this book writes `\ell` (``length``) for a Gaussian's width and keeps `\sigma`
# (``sigma``) for its amplitude.
#
# What to remember
# ----------------
#
# - `\gamma = 1/(2\ell^2)` and `\ell = 1/\sqrt{2\gamma}`, whatever letter the width has.
# - Two formulas are the same kernel if one conversion works at every distance.
# - Read the formula, not the letter. :doc:`/conventions` lists each library's.
#
# Is your Gaussian written in yet another way? :doc:`/workbench/formulas` in the browser.
