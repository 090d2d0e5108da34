r"""
How do c and ε relate?
======================

The two ways to write the inverse multiquadric (IMQ) kernel have the same shape and
different heights. At every distance `r`,

.. math::

   \frac{1}{\sqrt{r^2 + c^2}} = \frac{1}{c} \cdot \frac{1}{\sqrt{1 + \epsilon r^2}},
   \quad \epsilon = \frac{1}{c^2}.

If your formula has `(\epsilon r)^2` in place of `\epsilon r^2`, as in SciPy's
``RBFInterpolator``, then `\epsilon = 1/c`. The two forms are equal only at `c = 1`, and
every `\epsilon > 0` is allowed.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
blue, ink, red = (plot.COLOURS[name] for name in ("imq", "ink", "wrong"))
# sphinx_gallery_thumbnail_number = 2

# %%
# Take c out of the root
# ----------------------
#
# At `r = 0` the `\epsilon` form is 1 and the `c` form is `1/c`. So in general they
# cannot be equal, and the most we can hope for is a constant ratio. To find it, make
# the `c` form start with "1 +" as well.

r, c, epsilon = symbols = sympy.symbols("r c epsilon", positive=True)

steps = Derivation("1 / sqrt(r**2 + c**2)", symbols)
steps.equals("1 / sqrt(c**2 * (1 + r**2/c**2))", "take c² out of the sum")
steps.equals("1 / (c * sqrt(1 + r**2/c**2))", "√(c²) = c, since c > 0")
steps.equals(
    "1 / (c * sqrt(1 + epsilon * r**2))", "name ε = 1/c²", given={epsilon: 1 / c**2}
)
show(steps)

# %%
# Some authors square `\epsilon` along with `r`. Then the last step goes differently:

steps = Derivation("1 / (c * sqrt(1 + r**2/c**2))", symbols)
steps.equals("1 / (c * sqrt(1 + (epsilon*r)**2))", "name ε = 1/c", given={epsilon: 1 / c})
show(steps)

# %%
# :func:`covary.convert` does the same, from the `c` form, which it calls ``imq_c``. It gives the
# new parameter and the factor, so that old kernel = factor × new kernel.

# Table: From `c = 2`, the two forms need different values of `\epsilon`, and the same factor.
forms = {"imq": "1/√(1 + εr²)", "imq_shape": "1/√(1 + (εr)²)"}
found = {name: covary.convert("imq_c", name, c=2) for name in forms}
rows = [[forms[name], name, to.params["epsilon"], to.factor] for name, to in found.items()]
show(Table(["new kernel", "its name", "ε", "factor"], rows, digits=2))

distance = np.linspace(0, 6, 200)
c_form = covary.kernel("imq_c", c=2)(distance, [0])
epsilon_form = covary.kernel("imq", epsilon=1 / 4)(distance, [0])
assert np.allclose(c_form, epsilon_form / 2)

# %%

# Figure: Once it is multiplied by `1/c`, the `\epsilon` form lies on the `c` form everywhere.
fig, ax = plot.figure(
    "The epsilon form starts at 1 and the c form at one half. Halved, the epsilon form "
    "lies exactly on the c form."
)
ax.plot(distance, epsilon_form, c=ink, label=r"$\epsilon$ form, $\epsilon = 1/4$")
ax.plot(distance, c_form, c=blue, lw=7, alpha=0.45, label="$c$ form, $c = 2$")
ax.plot(distance, epsilon_form / 2, "--", c=ink, label=r"$\epsilon$ form, times $1/c$")
ax.set(xlabel="distance $r$", ylabel="$k$", ylim=(0, None))
ax.legend()
plt.show()

# %%
# The tempting mistake
# --------------------
#
# It is natural to set the two formulas equal, and so to equate what stands under the
# roots: `r^2 + c^2 = 1 + \epsilon r^2`. Solve that for `c^2`:

(c_squared,) = sympy.solve(r**2 + c**2 - (1 + epsilon * r**2), c**2)

steps = Derivation("c**2", symbols)
steps.equals(
    "1 + epsilon*r**2 - r**2", "subtract r² from both sides", given={c**2: c_squared}
)
steps.equals("1 + (epsilon - 1) * r**2", "collect the terms in r²")
show(steps)

# %%
# This even seems to teach us something: `c^2` must stay positive however large `r` is,
# so surely `\epsilon \ge 1`?
#
# The algebra is right, but it answers the wrong question. The result has `r` in it, and
# **a parameter cannot depend on the distance**: we must pick one `c` and use it for
# every pair of points. What we found is the `c` that makes the curves meet *at one
# chosen* `r`. Choose `r = 1` with `\epsilon = 4`, and it gives `c = 2`. SymPy refuses to
# call these two kernels equal:

# Check: a false step
try:
    Derivation("1/sqrt(r^2 + 2^2)", symbols).equals("1/sqrt(1 + 4*r^2)", "c = 2, ε = 4")
except covary.FalseStep:
    print("c = 2 and ε = 4 agree only at r =", *sympy.solve(r**2 + 4 - (1 + 4 * r**2), r))
else:
    raise AssertionError("a false step was accepted")

# %%

# Figure: The wrong `c` gives a curve that merely crosses the `\epsilon` form, at the dot. The
# right one gives a constant ratio.
near = np.linspace(0, 3, 200)
wanted = covary.kernel("imq", epsilon=4)(near, [0])
fig, (left, right) = plot.figure(
    "With the wrong c the two curves cross at distance 1 and differ elsewhere. "
    "Their ratio keeps changing, while the ratio for the right c is constant.",
    columns=2,
)
left.plot(near, wanted, c=ink, label=r"$\epsilon = 4$")
for value, colour, label in [(2, red, "wrong: $c = 2$"), (0.5, blue, "right: $c = 1/2$")]:
    curve = covary.kernel("imq_c", c=value)(near, [0])
    left.plot(near, curve, c=colour, label=label)
    right.plot(near, curve / wanted, c=colour)
left.plot(1, 5**-0.5, "o", c=red)
left.set(title="the kernels", xlabel="distance $r$", ylabel="$k$", ylim=(0, 2.2))
right.set(title="$c$ form ÷ ε form", xlabel="distance $r$", ylabel="ratio", ylim=(0, 2.2))
left.legend(labelcolor="linecolor")
plt.show()

# %%
# And the supposed limit `\epsilon \ge 1` was never there: the first figure used
# `\epsilon = 1/4`.

# Explorer: A true conversion keeps the ratio flat. The false one holds at only one distance.
show(covary.explorers.c_epsilon())

# %%
# Does the factor 1/c matter?
# ---------------------------
#
# That depends on what you do with the kernel. Call the factor `a`, so that the Gram
# matrix `\mathbf K` of some data points becomes `a\mathbf K`.
#
# **Ridge regression** fits values `\mathbf y` at those points. It predicts
# `\mathbf k_*^\top (\mathbf K + \lambda \mathbf I)^{-1} \mathbf y` at a new point, where
# `\mathbf k_*` holds the kernel between the new point and the data, and the penalty
# `\lambda` sets how much to smooth. With the factor,
#
# .. math::
#
#    a\mathbf k_*^\top (a\mathbf K + \lambda \mathbf I)^{-1} \mathbf y
#    = \mathbf k_*^\top \left(\mathbf K + \tfrac{\lambda}{a} \mathbf I\right)^{-1} \mathbf y.
#
# So the factor acts as a change of penalty. An **interpolant** is the case
# `\lambda = 0`, where it cancels altogether.
#
# Try it on six points of a sine wave, with `c = 2`, so that `a = 1/2`. The two forms give the
# same interpolant. The `c` form with `\lambda = 0.1` gives the same fit as the `\epsilon` form
# with `\lambda = 0.2`. But give both the same penalty, and their fits part:

with_c, with_epsilon = covary.kernel("imq_c", c=2), covary.kernel("imq", epsilon=1 / 4)
a = 1 / 2
x, new = np.arange(-4, 5, 1.5), np.linspace(-4, 4, 50)
y = np.sin(x)


def predict(k, penalty):
    return k(new, x) @ np.linalg.solve(k(x) + penalty * np.eye(len(x)), y)


assert np.allclose(predict(with_c, 0), predict(with_epsilon, 0))
assert np.allclose(predict(with_c, 0.1), predict(with_epsilon, 0.1 / a))
gap = np.abs(predict(with_c, 0.1) - predict(with_epsilon, 0.1)).max()
print(f"largest gap with λ = 0.1 in both: {gap:.2f}")

# %%
# Two other uses come later in this part. **MMD²**, a distance between samples, is a sum
# of kernel values, so it is multiplied by `a`. A **Gaussian process** takes `k(x, x)` as
# the variance of its functions, so that is multiplied by `a` too.

# Check: both are multiplied by a
assert np.isclose(covary.mmd2(x, new, with_c), a * covary.mmd2(x, new, with_epsilon))
assert np.allclose(np.diag(with_c(x)), a * np.diag(with_epsilon(x)))

# %%
# What to remember
# ----------------
#
# - `\epsilon = 1/c^2` for `\epsilon r^2`, and `\epsilon = 1/c` for `(\epsilon r)^2`. Either
#   way a factor `1/c` is left over.
# - If a "conversion" contains `r`, it has only found where two curves cross.
# - The factor does nothing to an interpolant. It changes the penalty of ridge
#   regression, and it scales MMD² and a Gaussian process's variance.
#
# Have you met a fourth way to write the IMQ? :doc:`/workbench/formulas` in the browser, and get
# the parameter and the factor.
