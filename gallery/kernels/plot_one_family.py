r"""
How are all these kernels related?
==================================

They are one family, with a scale `s` for the width and an exponent `\beta` for the tails.
At a distance `r`,

.. math::

   k = \left(1 + \frac{r^2}{s^2}\right)^{-\beta}.

The inverse multiquadric (IMQ) is `\beta = \tfrac12`. The inverse quadratic, which is the
WAE kernel, is `\beta = 1`. The rational quadratic is any `\beta`. The Gaussian is the
limit as `\beta` grows without bound.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy import stats

import covary
from covary import Derivation, plot, show

plot.use_style()

# %%
# The rational quadratic is the whole family
# ------------------------------------------
#
# It only spells the two parameters differently. Its exponent is called `\alpha`, and it
# has a length `\ell` in place of the scale:

symbols = sympy.symbols("r s beta alpha ell gamma", positive=True)
r, s, beta, alpha, ell, gamma = symbols

steps = Derivation("(1 + r**2 / (2*alpha*ell**2)) ** -alpha", symbols)
steps.equals(
    "(1 + r**2/s**2) ** -beta",
    "name β = α and s² = 2αℓ²",
    given={beta: alpha, s: ell * sympy.sqrt(2 * alpha)},
)
show(steps)

# %%
# Why put `\alpha` under `r^2` as well? A larger exponent alone would squeeze the kernel to a
# spike. Growing the scale along with it keeps the curve near the peak the same, and in the
# limit gives the Gaussian:

rational = covary.formula("rational_quadratic", r, length=ell, alpha=alpha)

steps = Derivation(sympy.Limit(rational, alpha, sympy.oo), symbols)
steps.equals("exp(-r**2 / (2*ell**2))", "since (1 + u/α) to the power α tends to exp(u)")
show(steps)

# %%
# Each member is a mixture of Gaussians
# -------------------------------------
#
# Take Gaussians `\exp(-\gamma r^2)` of every width, and average them. We need one integral.
# For any `b > 0`,
#
# .. math::
#
#    \int_0^\infty \gamma^{\beta - 1} e^{-b\gamma}\, d\gamma = \frac{\Gamma(\beta)}{b^\beta},
#
# where `\Gamma(\beta)` is simply the name of its value at `b = 1`. So the weights `s^{2\beta}
# \gamma^{\beta - 1} e^{-s^2 \gamma} / \Gamma(\beta)` add up to 1; they are called a Gamma
# distribution. With those weights, the average of the Gaussians is:

constant, everywhere = s ** (2 * beta) / sympy.gamma(beta), (gamma, 0, sympy.oo)
power = gamma ** sympy.Add(beta, -1, evaluate=False)
weight = power * sympy.exp(-(s**2) * gamma)
merged = power * sympy.exp(-gamma * (s**2 + r**2))

steps = Derivation(
    constant * sympy.Integral(weight * sympy.exp(-gamma * r**2), everywhere), symbols
)
steps.equals(constant * sympy.Integral(merged, everywhere), "join the two exponentials")
steps.equals("s**(2*beta) / (s**2 + r**2)**beta", "that integral, with b = s² + r²")
steps.equals("(1 + r**2/s**2) ** -beta", "divide top and bottom by s² to the power β")
show(steps)

# %%

# Figure: Average many Gaussians, with the weights for `\beta = 1` and `s = 1`, and you have
# the WAE kernel.
distance = np.linspace(0, 6, 200)
gammas = stats.gamma(a=1).ppf((np.arange(3000) + 0.5) / 3000)
gaussians = np.exp(-np.outer(distance**2, gammas))
wae = covary.kernel("wae", C=1)(distance, [0])[:, 0]
assert np.allclose(gaussians.mean(axis=1), wae, atol=1e-4)

fig, ax = plot.figure(
    "Thirty Gaussians of different widths. Their average lies on the WAE kernel."
)
ax.plot(distance, gaussians[:, 50::100], c=plot.COLOURS["gaussian"], lw=0.7, alpha=0.6)
ax.plot([], c=plot.COLOURS["gaussian"], lw=0.7, label="Gaussians in the mixture")
ax.plot(distance, wae, c=plot.COLOURS["wae"], lw=7, alpha=0.6, label="WAE kernel, $C = 1$")
ax.plot(distance, gaussians.mean(axis=1), "k--", label="the Gaussians' average")
ax.set(xlabel="distance $r$", ylabel="$k$")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %%
# The heavy tail comes from the few very wide Gaussians in the mixture. As `\beta` grows,
# the weights gather on one width, and the mixture becomes one Gaussian.
#
# This also shows that every member is a valid kernel. The Gaussian's Gram matrices are
# positive semi-definite in any number of dimensions, and so is any average of them.
#
# Width is not tails
# ------------------
#
# People say that the IMQ "looks fatter" than the Gaussian. That mixes up two things. To
# separate them, first match the **half-width**: the distance at which a kernel has fallen
# to half its peak. The IMQ's half-width is `c\sqrt3`, and the Gaussian's is
# `\ell\sqrt{2 \ln 2}`, so:

# Check: both half-widths, in SymPy
c = sympy.Symbol("c", positive=True)
imq, gaussian = covary.formula("imq_c", r, c=c), covary.formula("gaussian", r, length=ell)
(imq_half,) = sympy.solve(imq - imq.subs(r, 0) / 2, r)
(gaussian_half,) = sympy.solve(gaussian - sympy.S.Half, r)
(matched,) = sympy.solve(imq_half - gaussian_half, ell)

assert imq_half == c * sympy.sqrt(3)
assert sympy.simplify(gaussian_half - ell * sympy.sqrt(2 * sympy.log(2))) == 0
print(f"the half-widths match at ℓ = {float(matched / c):.3f} c")

# %%
# With `\ell = c`, then, the IMQ really is wider. With the half-widths matched it is *narrower*
# near the peak, and higher only in the tails.

# Check: lower near the peak, and higher far out
wide = covary.kernel("gaussian", length=float(matched / c))
near_and_far = covary.kernel("imq_c", c=1)([1, 4], [0]) - wide([1, 4], [0])
assert near_and_far[0] < 0 < near_and_far[1]

# %%

# Explorer: At one half-width, `\beta` does little to the peak and a great deal to the tail.
show(covary.explorers.family())

# %%
# The map
# -------
#
# Here is every radial kernel so far, under the name that :func:`covary.kernel` gives it.
# Each arrow shows how to get the parameter at its head from those at its tail.

# Figure: The rational quadratic leads to seven formulas, of only three shapes. A solid arrow is
# an exact conversion, and can be run backwards. A dashed arrow changes the kernel.
nodes = {
    "rational_quadratic": (1.05, 3, r"$(1 + r^2/2\alpha\ell^2)^{-\alpha}$", "ink"),
    "imq": (0, 2, r"$1/\sqrt{1 + \epsilon r^2}$", "imq"),
    "imq_shape": (0, 1, r"$1/\sqrt{1 + (\epsilon r)^2}$", "imq"),
    "imq_c": (0, 0, r"$1/\sqrt{r^2 + c^2}$", "imq"),
    "wae": (1.05, 2, r"$C/(C + r^2)$", "wae"),
    "inverse_quadratic": (1.05, 0, r"$1/(1 + (\epsilon r)^2)$", "wae"),
    "gaussian": (1.9, 2, r"$\exp(-r^2/2\ell^2)$", "gaussian"),
    "gaussian_gamma": (1.9, 1, r"$\exp(-\gamma r^2)$", "gaussian"),
}
arrows = {
    ("rational_quadratic", "imq"): (r"$\alpha = 1/2$", r"$\epsilon = 1/\ell^2$"),
    ("rational_quadratic", "wae"): (r"$\alpha = 1$", r"$C = 2\ell^2$"),
    ("rational_quadratic", "gaussian"): (r"$\alpha \to \infty$", r"same $\ell$"),
    ("imq", "imq_shape"): (r"$\epsilon \to \sqrt{\epsilon}$",),
    ("imq_shape", "imq_c"): (r"$c = 1/\epsilon$, then", "divide by $c$"),
    ("wae", "inverse_quadratic"): (r"$\epsilon = 1/\sqrt{C}$",),
    ("gaussian", "gaussian_gamma"): (r"$\gamma = 1/(2\ell^2)$",),
    ("imq", "wae"): ("square", "", r"$C = 1/\epsilon$"),
}
inexact = [("rational_quadratic", "gaussian"), ("imq", "wae")]

fig, ax = plot.figure(
    "A map of eight kernels. The rational quadratic leads to three IMQ forms at alpha one "
    "half, to two WAE forms at alpha 1, and to two Gaussian forms in the limit.",
    height=5,
)
boxes, centred = {}, {"ha": "center", "va": "center", "size": 10}
for name, (x, y, formula, colour) in nodes.items():
    style = {"boxstyle": "round,pad=0.35", "fc": "w", "ec": plot.COLOURS[colour], "lw": 2}
    boxes[name] = ax.text(x, y, f"{name}\n{formula}", bbox=style, **centred)
for pair, label in arrows.items():
    start, end = (np.array(nodes[name][:2]) for name in pair)
    tail, head = (boxes[name].get_bbox_patch() for name in pair)
    line = {"arrowstyle": "-|>", "color": plot.COLOURS["grey"], "patchA": tail}
    line |= {"patchB": head, "ls": "--" if pair in inexact else "-"}
    ax.annotate("", end, start, arrowprops=line)
    cover = {"fc": "w", "lw": 0, "pad": 1} if start[1] != end[1] else None
    ax.text(*(start + end) / 2, "\n".join(label), bbox=cover, **centred)
ax.set(xlim=(-0.4, 2.35), ylim=(-0.25, 3.25))
ax.set_axis_off()
plt.show()

# %%

# Check: each solid arrow, against covary.convert
v = 1.7  # any value will do
for source, target, params, expected in [
    ("rational_quadratic", "imq", {"length": v, "alpha": 0.5}, 1 / v**2),
    ("rational_quadratic", "wae", {"length": v, "alpha": 1}, 2 * v**2),
    ("imq", "imq_shape", {"epsilon": v}, v**0.5),
    ("imq_shape", "imq_c", {"epsilon": v}, 1 / v),
    ("wae", "inverse_quadratic", {"C": v}, v**-0.5),
    ("gaussian", "gaussian_gamma", {"length": v}, 1 / (2 * v**2)),
]:
    found = covary.convert(source, target, **params)
    assert np.isclose(*found.params.values(), expected)
    assert np.isclose(found.factor, expected if target == "imq_c" else 1)

# %%
# Within one colour you can always convert. From one colour to another you never can:
# only the rational quadratic, with its free exponent, reaches more than one. For a formula that
# is not on this map, :doc:`the next lesson <plot_same_kernel>` gives a test.
#
# What to remember
# ----------------
#
# - Two numbers describe any of these shapes: a width, and the exponent `\beta`.
# - A conversion can change the width's name and the height, but never `\beta`.
# - Compare tails at the same half-width, on logarithmic axes.
