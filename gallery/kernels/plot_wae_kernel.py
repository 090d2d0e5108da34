r"""
Is the WAE's "IMQ" an inverse quadratic?
========================================

It is an inverse quadratic, and **not** the usual IMQ. The Wasserstein auto-encoder (WAE)
paper calls its kernel an inverse multiquadric, or IMQ, but it has no square root. At every
distance `r`,

.. math::

   \frac{C}{C + r^2} = \frac{1}{1 + (\epsilon r)^2}, \quad \epsilon = \frac{1}{\sqrt C}.

It is the *square* of the usual IMQ, `1/\sqrt{1 + r^2/C}`. No parameter makes the two
equal, because their tails fall as `r^{-2}` and `r^{-1}`.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy.optimize import minimize

import covary
from covary import Derivation, plot, show

plot.use_style()
blue, green, ink = (plot.COLOURS[name] for name in ("imq", "wae", "ink"))
# sphinx_gallery_thumbnail_number = 2
# sphinx_gallery_thumbnail_panel = 2

# %%
# Divide by C
# -----------
#
# The kernel comes from Tolstikhin, Bousquet, Gelly and Schölkopf (2017), and has one
# parameter, `C > 0`. The **inverse quadratic** kernel is `1/(1 + (\epsilon r)^2)`. One
# division takes us from the first to the second.

r, C, epsilon, ell, alpha = symbols = sympy.symbols("r C epsilon ell alpha", positive=True)
wae = covary.formula("wae", r, C=C)

steps = Derivation(wae, symbols)
steps.equals("1 / (1 + r**2/C)", "divide top and bottom by C")
steps.equals(
    "1 / (1 + (epsilon*r)**2)", "name ε = 1/√C", given={epsilon: 1 / sympy.sqrt(C)}
)
show(steps)

# %%
# No factor is left over: both are 1 at `r = 0`.
#
# Two more names for it
# ---------------------
#
# Any positive number is the square of its root. So the WAE kernel is the square of the
# IMQ of :doc:`the last lesson <plot_imq_c_epsilon>`, in the form whose peak is 1:

steps = Derivation("1 / (1 + r**2/C)", symbols)
steps.equals("(1 / sqrt(1 + r**2/C))**2", "a square root, squared")
show(steps)

# %%
# It is also a **rational quadratic**, the name used for Gaussian processes. That kernel
# has a length `\ell` and an exponent `\alpha`:

steps = Derivation("(1 + r**2 / (2*alpha*ell**2)) ** -alpha", symbols)
steps.equals("1 / (1 + r**2 / (2*ell**2))", "set α = 1", given={alpha: 1})
steps.equals(
    wae, "set ℓ = √(C/2), and multiply through by C", given={ell: sympy.sqrt(C / 2)}
)
show(steps)

# %%
# To see this, take `C = 4`, convert it to each of the three, and plot them together.

distance = np.linspace(0, 10, 201)
target = covary.kernel("wae", C=4)(distance, [0])[:, 0]

imq = covary.kernel("imq", epsilon=1 / 4)
same = {
    "inverse quadratic": covary.convert("wae", "inverse_quadratic", C=4).kernel,
    "rational quadratic": covary.convert("wae", "rational_quadratic", C=4).kernel,
    "IMQ, squared": imq * imq,
}
assert all(np.allclose(k(distance, [0])[:, 0], target) for k in same.values())

# %%

# Figure: Three names, one kernel: every marker lies on the WAE curve. The IMQ, unsquared,
# does not.
fig, ax = plot.figure(
    "Markers for the inverse quadratic, the rational quadratic and the squared IMQ all "
    "lie on the WAE curve. The IMQ itself lies well above it."
)
ax.plot(distance, target, c=green, lw=7, alpha=0.4, label="WAE")
for i, ((name, k), marker) in enumerate(zip(same.items(), "os^", strict=True)):
    points = distance[6 * i :: 18]
    ax.plot(points, k(points, [0]), marker, c=ink, mfc="none", label=name)
ax.plot(distance, imq(distance, [0]), c=blue, label="IMQ")
ax.set(xlabel="distance $r$", ylabel="$k$", ylim=(0, None))
ax.legend(ncols=2)
plt.show()

# %%
# Why no IMQ can match it
# -----------------------
#
# Might some other `\epsilon`, with some factor, do it? Then the ratio of the two kernels
# would be constant. The ratio is 1 at `r = 0`. Far away, whatever the parameters:

ratio = wae / covary.formula("imq", r, epsilon=epsilon)

steps = Derivation(sympy.Limit(ratio, r, sympy.oo), symbols)
steps.equals(
    sympy.Limit(C * sympy.sqrt(epsilon) / r, r, sympy.oo), "keep the highest powers of r"
)
steps.equals("0", "so the ratio is not constant")
show(steps)

# %%
# The best we can do is a near miss. Choose both the `\epsilon` and the height of an IMQ to make
# its largest gap from the WAE kernel, over the distances from 0 to 10, as small as it can be.
# Even then a gap remains:


def scaled_imq(r, height, epsilon):
    return height * covary.kernel("imq", epsilon=epsilon)(r, [0])[:, 0]


def largest_gap(params):
    return np.abs(scaled_imq(distance, *params) - target).max()


best = minimize(largest_gap, [1, 1], method="Nelder-Mead").x
print(f"largest gap of the closest IMQ: {largest_gap(best):.3f}")

# %%

# Check: no IMQ on a wide grid comes closer
heights = np.linspace(0.5, 1.5, 201)[:, None]
for width in np.geomspace(0.01, 100, 200):
    gaps = np.abs(scaled_imq(distance, heights, width) - target).max(axis=1)
    assert gaps.min() > largest_gap(best) - 1e-4

# %%

# Figure: The closest IMQ weaves round the WAE kernel. Further out, the two part for good.
far = np.geomspace(0.1, 1000, 200)
fig, axes = plot.figure(
    "On linear axes the closest IMQ weaves around the WAE curve. On logarithmic axes the "
    "two part for good, with slopes of minus one and minus two.",
    columns=2,
)
for ax, points, scale in zip(axes, [distance, far], ["linear", "log"], strict=True):
    ax.plot(points, covary.kernel("wae", C=4)(points, [0]), c=green, label="WAE")
    ax.plot(points, scaled_imq(points, *best), "--", c=blue, label="closest IMQ")
    ax.set(title=f"{scale} axes", xlabel="distance $r$", xscale=scale, yscale=scale)
axes[0].set(ylabel="$k$")
axes[0].legend()
axes[1].text(40, 0.09, "slope −1", c=blue)
axes[1].text(5, 1e-4, "slope −2", c=green)
plt.show()

# %%
# On logarithmic axes a power of `r` is a straight line, and its slope is the power.
# Width and height only slide a line about; they cannot tilt it. So :func:`covary.convert`
# refuses. In its message, `\beta` is the power of the bracket: 1 for the WAE kernel, and a half
# for the IMQ's square root.

try:
    covary.convert("wae", "imq", C=4)
except ValueError as error:
    print(str(error).partition(" These targets")[0])

# %%
# Is the name wrong?
# ------------------
#
# It is loose. Both kernels are of the form `(1 + r^2/s^2)^{-\beta}`, with a scale `s`. That form
# is sometimes called the *generalised* IMQ, and is the subject of
# :doc:`the next lesson <plot_one_family>`. But if you read "IMQ" in the paper and call a
# library's ``inverse_multiquadric``, you get a different kernel.

# Explorer: No scale `s` and no height lays an IMQ on the WAE kernel. It takes `\beta = 1`.
show(covary.explorers.match_wae())

# %%
# What to remember
# ----------------
#
# - `C/(C + r^2)` is the inverse quadratic with `\epsilon = 1/\sqrt C`, and the rational
#   quadratic with `\alpha = 1` and `\ell = \sqrt{C/2}`.
# - It is the square of an IMQ, and never equal to one.
# - To tell two such kernels apart, look at their tails on logarithmic axes.
#
# Unsure of another paper's "IMQ"? :doc:`/workbench/formulas` in the browser.
