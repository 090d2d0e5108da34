r"""
Are these two formulas the same kernel?
=======================================

Take one derivative of each. With `k'` for the slope of a kernel `k` at the distance `r`, work out

.. math::

   g(r) = -2r\,\frac{k(r)}{k'(r)}.

Two formulas are the same kernel, up to a constant factor, exactly when they have the same `g`.
So `g` is a **fingerprint**, and it is usually far simpler than the kernel: a constant for a
Gaussian, and a straight line in `r^2` for an inverse multiquadric (IMQ).

Or let the library do it. ``covary.compare`` takes two formulas as you would type them.
``covary.identify`` names one formula, or a function whose formula you cannot see.
:doc:`/workbench/formulas` in the browser, with nothing to install.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import kernels as sk
from sklearn.metrics.pairwise import laplacian_kernel

import covary
from covary import Derivation, Table, plot, show

plot.use_style()
rng = np.random.default_rng(0)
# sphinx_gallery_thumbnail_panel = 2

# %%
# Why one derivative is enough
# ----------------------------
#
# So far, each pair of formulas has needed a trick of its own. Two things hide the answer: a
# factor in front, and a wrapping of roots and exponentials. Dividing a kernel by its own slope
# removes both. The factor `a` goes because it multiplies the slope too:

symbols = sympy.symbols("r s beta a c epsilon C sigma gamma", positive=True)
r, s, beta, a, c, epsilon, C, sigma, gamma = symbols
k = sympy.Function("k", positive=True)

steps = Derivation("a*k(r) / Derivative(a*k(r), r)", [*symbols, k])
steps.equals(
    "k(r) / Derivative(k(r), r)", "a constant comes out of a derivative, and cancels"
)
show(steps)

# %%
# Nothing else is lost, because `k'/k` is the slope of `\log k`. If two positive kernels have
# the same `g`, their logarithms have the same slope everywhere, and so differ by a constant.
# Then the kernels themselves differ by a constant factor. The `-2r` in front is only there to
# tidy the result.
#
# Three fingerprints
# ------------------
#
# In each case, take the logarithm, differentiate it to get `k'/k`, and divide `-2r` by that.
# For the Gaussian `k = \exp(-r^2/s^2)`, the fingerprint is a **constant**:

steps = Derivation("-2*r / Derivative(log(exp(-r^2/s^2)), r)", symbols)
steps.equals("2*r / Derivative(r^2/s^2, r)", "log undoes exp; two minus signs cancel")
steps.equals("2*r*s^2 / (2*r)", "that derivative is 2r/s²")
steps.equals("s^2", "cancel")
show(steps)

# %%
# For :doc:`the last lesson's family <plot_one_family>`, `k = (1 + r^2/s^2)^{-\beta}`, it is a
# **straight line** in `r^2`, with the slope `1/\beta`:

steps = Derivation("-2*r / Derivative(log((1 + r^2/s^2)^(-beta)), r)", symbols)
steps.equals("2*r / (beta*Derivative(log(1 + r^2/s^2), r))", "log brings the power down")
steps.equals("2*r*(s^2 + r^2) / (2*beta*r)", "that derivative is 2r/(s² + r²)")
steps.equals("(s^2 + r^2) / beta", "cancel")
show(steps)

# %%
# For the *exponential* kernel `k = \exp(-r/s)`, it grows as `r`, so against `r^2` it is a
# **curve from the origin**:

steps = Derivation("-2*r / Derivative(log(exp(-r/s)), r)", symbols)
steps.equals("2*s*r", "the logarithm is −r/s, whose slope is −1/s")
show(steps)

# %%
# Now plot them. Take four kernels that all fall to one half at `r = 1`, and let SymPy work out
# each one's `g`.


def fingerprint(k):
    return sympy.expand(sympy.simplify(-2 * r * k / k.diff(r)))


# %%

# Figure: From the kernels, it is hard to say which formula made which curve. From the
# fingerprints, you can read it off.
assert fingerprint((1 + r**2 / s**2) ** -beta).equals((s**2 + r**2) / beta)
four = {
    "Gaussian": (covary.formula("gaussian_gamma", r, gamma=sympy.log(2)), "gaussian"),
    "WAE": (covary.formula("wae", r, C=1), "wae"),
    "IMQ": (covary.formula("imq", r, epsilon=3), "imq"),
    "exponential": (covary.formula("exponential", r, length=1 / sympy.log(2)), "other"),
}
distance = np.linspace(0, 1.6, 200)
fig, (left, right) = plot.figure(
    "Four kernels that all fall to one half at distance 1. Their fingerprints are a "
    "level line, two lines of different slopes, and a curve from the origin.",
    columns=2,
)
for name, (formula, colour) in four.items():
    values, g = sympy.lambdify(r, formula), sympy.lambdify(r, fingerprint(formula))
    assert np.isclose(values(1), 0.5)
    left.plot(distance, values(distance), c=plot.COLOURS[colour], label=name)
    right.plot(distance**2, [g(at) for at in distance], c=plot.COLOURS[colour])
left.set(title="kernels", xlabel="distance $r$", ylabel="$k$", ylim=(0, None))
right.set(title="fingerprints", xlabel="$r^2$", ylabel="$g$", ylim=(0, None))
left.legend(labelcolor="linecolor")
plt.show()

# %%
# The Gaussian is level, the WAE kernel has the slope 1, and the IMQ has the slope 2. Only the
# exponential's fingerprint bends.
#
# The three puzzles, again
# ------------------------
#
# Three questions have each taken a lesson. With fingerprints, each is a matter of setting two
# lines equal.

# Table: Each fingerprint is a line in `r^2`. Two can be made equal only if their slopes agree.
puzzles = [
    ("exp(−r²/2σ²)", "2σ²", sympy.exp(-(r**2) / (2 * sigma**2)), 2 * sigma**2),
    ("exp(−γr²)", "1/γ", sympy.exp(-gamma * r**2), 1 / gamma),
    ("1/√(r² + c²)", "2c² + 2r²", 1 / sympy.sqrt(r**2 + c**2), 2 * c**2 + 2 * r**2),
    (
        "1/√(1 + εr²)",
        "2/ε + 2r²",
        1 / sympy.sqrt(1 + epsilon * r**2),
        2 / epsilon + 2 * r**2,
    ),
    ("C/(C + r²)", "C + r²", C / (C + r**2), C + r**2),
]
assert all(fingerprint(formula) == g for *_, formula, g in puzzles)
show(Table(["kernel k", "fingerprint g"], [row[:2] for row in puzzles]))

# %%
# 1. :doc:`The σ and γ Gaussians <plot_sigma_or_gamma>` are both level. They are the same
#    kernel when `2\sigma^2 = 1/\gamma`.
# 2. :doc:`The two IMQs <plot_imq_c_epsilon>` both have the slope 2. They are the same when they
#    also start at the same place, `2c^2 = 2/\epsilon`. To get the factor, compare the kernels at
#    `r = 0`: it is `1/c`.
# 3. :doc:`The WAE kernel <plot_wae_kernel>` has the slope 1. No `C` and no `\epsilon` can
#    change a slope, so it is never an IMQ.
#
# In the third, you could still solve `C + r^2 = 2/\epsilon + 2r^2` for `C`. But the answer holds
# `r`, so it only says where the two lines cross. A conversion must hold at every distance.

# Explorer: A parameter moves a straight fingerprint up or down, but cannot tilt it.
show(covary.explorers.same_kernel())

# %%
# Let the library compare them
# ----------------------------
#
# :func:`covary.compare` takes two formulas in `r`, with any other letters that you like. It
# looks for values of the second's parameters, and a factor, that make first = factor × second.
# Its verdict shows how it read each formula, and why the answer is what it is.
#
# .. code-block:: python
#
#    verdict = covary.compare(
#        "1/sqrt(r^2 + c^2)",
#        "1/sqrt(1 + epsilon*r^2)",
#    )

verdict = covary.compare("1/sqrt(r^2 + c^2)", "1/sqrt(1 + epsilon*r^2)")
print(verdict)

# %%
# A program can read that as ``verdict.same``, ``verdict.params`` and ``verdict.factor``. You need
# not take it on trust: ``verdict.steps`` is the proof, checked like every other in this book.

show(verdict.steps)

# %%
# Formulas may come as you would type or paste them, with Greek letters, ``²``, ``√`` and simple
# TeX. The text is read, and never run as code. Here are the other two puzzles, with one
# Gaussian typed as ``exp(-r²/(2σ²))``, and the WAE kernel as ``\frac{C}{C + \|x - y\|^2}``:

gaussians = covary.compare("exp(-r²/(2σ²))", "exp(-γr²)")
wae = covary.compare(r"\frac{C}{C + \|x - y\|^2}", "1/√(1 + εr²)")
print(gaussians, wae, sep="\n\n")
assert (verdict.same, gaussians.same, wae.same) == (True, True, False)

# %%
# Four new puzzles
# ----------------
#
# Guess before you read on. In which of these pairs are the two the same kernel?
#
# 1. `e^{-r^2/2\sigma^2}` and `2^{-(r/h)^2}`
# 2. `1 - r^2/(r^2 + c)` and `C/(C + r^2)`
# 3. `(1 + \sqrt 3\, r/s)\, e^{-\sqrt 3\, r/s}` and `(a + r)\, e^{-r/a}`
# 4. `1/\cosh(r/s)` and `e^{-\gamma r^2}`, which are both bell curves
#
# Here is what the library finds:

pairs = [
    ("exp(-r²/(2σ²))", "2^(-(r/h)²)"),
    ("1 - r²/(r² + c)", "C/(C + r²)"),
    ("(1 + √3 r/s) exp(-√3 r/s)", "(a + r) exp(-r/a)"),
    ("1/cosh(r/s)", "exp(-γr²)"),
]
verdicts = [covary.compare(first, second) for first, second in pairs]
for number, each in enumerate(verdicts, 1):
    print(f"{number}.", each.reason if each.same else "Not the same kernel.")

# %%
# The fingerprints say why.
#
# 1. Both are level, at `2\sigma^2` and `h^2/\ln 2`. This is the Gaussian again, written in terms
#    of its half-width `h`.
# 2. They are `c + r^2` and `C + r^2`. The first is the WAE kernel in disguise.
# 3. The second's is `2a(a + r)`, and so is the first's if `a = s/\sqrt 3`. That is a new shape:
#    it is a Matérn kernel, the subject of :doc:`the next lesson <plot_matern_periodic>`.
# 4. The first's is `2sr/\tanh(r/s)`. It is not level, so this is no Gaussian. Far out it
#    tends to `2sr`: the bell has the tails of an exponential.

# Check: those fingerprints
h = sympy.Symbol("h", positive=True)
scaled = sympy.sqrt(3) * r / s
by_hand = {
    2 ** -((r / h) ** 2): h**2 / sympy.log(2),
    1 - r**2 / (r**2 + c): c + r**2,
    (a + r) * sympy.exp(-r / a): 2 * a * (a + r),
    (1 + scaled) * sympy.exp(-scaled): (2 * a * (a + r)).subs(a, s / sympy.sqrt(3)),
    1 / sympy.cosh(r / s): 2 * s * r / sympy.tanh(r / s),
}
assert all(fingerprint(formula).equals(g) for formula, g in by_hand.items())
assert [each.same for each in verdicts] == [True, True, True, False]

# %%
# The order matters when one family holds the other. Every WAE kernel is of the form
# `(1 + r^2/s^2)^{-\beta}`, but not every kernel of that form is a WAE kernel. So the answer
# depends on which formula is given first:

special, general = "C/(C + r²)", "(1 + r²/s²)^(-β)"
forth, back = covary.compare(special, general), covary.compare(general, special)
for order, each in {"WAE, then family.": forth, "Family, then WAE.": back}.items():
    print(order, each.reason if each.same else "Not the same kernel.")
assert (forth.same, back.same) == (True, False)

# %%
# There is a third answer. If the library can prove neither yes nor no, it says "Undecided", and
# ``verdict.same`` is ``None``. It never guesses.
#
# Name one formula
# ----------------
#
# Often you have no second formula, and just want to know what the first one is.
# :func:`covary.identify` gives its factor, its textbook name and its parameters:
#
# .. code-block:: python
#
#    covary.identify("3/(4 + 2r²)^1.5")

found = covary.identify("3/(4 + 2r²)^1.5")
print(found)
assert np.allclose(found.kernel(distance, [0]).ravel(), 3 / (4 + 2 * distance**2) ** 1.5)

# %%
# So it is a multiple of a rational quadratic. From there, :func:`covary.convert` reaches any
# library. In scikit-learn, the kernel to multiply by that factor is:

print(covary.convert(found.name, "sklearn.RationalQuadratic", **found.params).code)

# %%
# Name a black box
# ----------------
#
# Sometimes there is no formula at all, only a function in a library that this book has never
# heard of. If it takes two arrays of points and returns their Gram matrix, hand that over.
# ``identify`` probes it along each axis, fits the textbook kernels, and then checks the fit on
# fresh points.
#
# To try it, we hide `(6 + 6t + 2t^2)\, e^{-t}`, with `t = r/0.4`, inside a function. From the
# values alone, it answers:


def mystery(X, Y):
    t = cdist(X, Y) / 0.4
    return (6 + 6 * t + 2 * t**2) / np.exp(t)


found = covary.identify(mystery)
print(found)

X, Y = rng.normal(size=(2, 20, 4))
assert np.allclose(found.kernel(X, Y), mystery(X, Y))
assert (found.name, found.params["nu"]) == ("matern", 2.5)

# %%
# It is a Matérn kernel again, though that name and that length are nowhere in the formula.
#
# ``identify`` also notices two things that a formula in `r` tends to hide. One is a separate
# length for each input, as in scikit-learn's ``RBF([1, 3])``. The other is the *L1 distance*,
# which adds up the gaps in each coordinate, as in its ``laplacian_kernel`` with ``gamma=0.5``.
# It names both:

stretched = covary.identify(sk.RBF([1, 3]))
taxi = covary.identify(lambda X, Y: laplacian_kernel(X, Y, gamma=0.5))
print(stretched, taxi, sep="\n\n")

# %%
# And a near miss is a miss. Add to a Gaussian a thousandth of a wider one, which no plot would
# show, and ``identify`` gives the sum no name:

almost = covary.identify(sk.RBF(1) + 0.001 * sk.RBF(2))
print(almost)

# %%

# Check: those three answers
assert (stretched.name, taxi.name, almost.name) == ("gaussian", "exponential_l1", None)
assert np.allclose(stretched.params["length"], [1, 3])

# %%
# The two kinds of answer differ in strength. For a formula, it is a proof. For a function, it is
# a measurement: good evidence, but only about the points that were tried.
#
# What to remember
# ----------------
#
# - Two formulas are one kernel, up to a factor, exactly when they have the same `g = -2r\,k/k'`.
# - Plot `g` against `r^2`. Level is a Gaussian, and a line of slope `1/\beta` is
#   `(1 + r^2/s^2)^{-\beta}`.
# - ``compare`` proves whether two formulas are the same. ``identify`` names one kernel, from its
#   formula or from its values.
#
# Have you a pair in mind? :doc:`/workbench/formulas` in the browser.
