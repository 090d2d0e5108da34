"""A formula in floating point, for drawing it. No verdict rests on these numbers."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import mpmath
import numpy as np
import sympy

from covary.kernels.recognition.reading import Formula, r

POINTS = 241
ROUNDS, CANDIDATES, FITTED_POINTS = 10, 120, 30  # of the search for the nearest curve


def _elementwise(function: Any) -> Callable[..., Any]:
    def value(*arguments: float) -> float:
        try:
            return float(function(*arguments))
        except (ArithmeticError, ValueError, TypeError, mpmath.libmp.NoConvergence):
            return math.nan

    return np.vectorize(value, otypes=[float])


def _besselk(nu: Any, z: Any) -> Any:
    """K_ν(z) = ∫ exp(-z cosh t) cosh(νt) dt over t > 0, by the midpoint rule."""
    nu, z = np.abs(nu)[..., None], np.asarray(z)[..., None]
    steps = 60
    h = np.arccosh(1 + (30 + 4 * nu) / z) / steps  # beyond which nothing is left
    t = h * (np.arange(steps) + 0.5)
    return np.sum(h * np.exp(nu * t - z * np.cosh(t)) * (1 + np.exp(-2 * nu * t)) / 2, -1)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda *terms: sum(terms),
    "Mul": lambda *factors: math.prod(factors),
    "Pow": np.power,
    "Abs": np.abs,
    "Max": lambda *values: reduce(np.maximum, values),
    "Min": lambda *values: reduce(np.minimum, values),
    "Piecewise": lambda *cases: np.select([c for _, c in cases], [k for k, _ in cases]),
    "ExprCondPair": lambda *pair: pair,
    "BooleanTrue": lambda: True,
    "LessThan": np.less_equal,
    "StrictLessThan": np.less,
    "GreaterThan": np.greater_equal,
    "StrictGreaterThan": np.greater,
    "sech": lambda z: 1 / np.cosh(z),
    "besselk": _besselk,
    **{name: _elementwise(getattr(math, name)) for name in ("gamma", "erf", "erfc")},
    **{name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "tan", "atan")},
    **{name: getattr(np, name) for name in ("asin", "acos", "sinh", "cosh", "tanh")},
}


@np.errstate(all="ignore")
def evaluate(part: Any, values: Mapping[str, Any]) -> Any:
    """An expression at these values, by name; NaN where it is not real.

    This walks the tree, since ``lambdify`` would write the reader's formula into code.
    """
    if part.is_Symbol:
        return np.asarray(values[part.name], float)
    if isinstance(part, sympy.Expr) and part.is_number:
        return np.float64(part if part.is_extended_real else math.nan)
    name = type(part).__name__
    function = _FUNCTIONS.get(name) or _elementwise(getattr(mpmath, name.lower(), None))
    return function(*(evaluate(each, values) for each in part.args))


def curve(formula: Formula, at: Any, values: Mapping[str, Any]) -> Any:
    """The formula at these distances."""
    return evaluate(formula.expression, {**values, r.name: at})


def distances(formula: Formula, values: dict[str, float]) -> Any:
    """From 0 to several times the distance at which the formula has changed by half."""
    grid = np.logspace(-15, 15, 241)
    k = curve(formula, grid, values)
    grid, k = grid[np.isfinite(k)], k[np.isfinite(k)]
    change = np.abs(k - k[:1])
    half = np.argmax(change >= min(abs(k[0]), change.max()) / 2) if len(k) else 0
    scale = grid[half] if half > 10 else 1  # it has none, if it starts at 0 or at infinity
    waves = formula.expression.has(sympy.sin, sympy.cos, sympy.besselj)
    return np.linspace(0, scale * (12 if waves else 4), POINTS)


@np.errstate(all="ignore")
def nearest(formula: Formula, at: Any, target: Any) -> tuple[dict[str, float], float]:
    """Values and a factor that bring the formula near the target, by least squares.

    The first round tries powers of the curve's width, since most parameters are in such
    units. Each later one takes random steps of every size from the best values so far.
    """
    names = [symbol.name for symbol in formula.parameters]
    keep = np.flatnonzero(np.isfinite(target))[1 :: POINTS // FITTED_POINTS]
    at, target = at[keep], target[keep]
    rng = np.random.default_rng(0)
    # mpmath takes milliseconds for each value of J.
    count = 4 if formula.expression.has(sympy.besselj) else CANDIDATES
    spreads = np.geomspace(0.01, 4, count)[:, None]
    tried = (at.max(initial=0) / 4 or 1.0) ** rng.integers(-2, 3, (count, len(names)))
    for _ in range(ROUNDS):
        found = curve(formula, at, dict(zip(names, tried.T[..., None], strict=True)))
        found = np.broadcast_to(found, (len(tried), len(at)))
        factors = np.abs(found @ target) / np.sum(found**2, 1)
        misses = np.sum((factors[:, None] * found - target) ** 2, 1)
        # A negative value or an extreme one must do better than a plain one, not just as well.
        misses *= 1 + np.sum((tried < 0) + 0.02 * np.abs(np.log(np.abs(tried))), 1)
        choice = np.argmin(np.where(np.isfinite(misses), misses, np.inf))
        best, factor = tried[choice], factors[choice]
        steps = np.exp(spreads * rng.normal(size=(count, len(names))))
        steps *= rng.choice([1, -1], steps.shape, p=[0.9, 0.1])
        tried = np.vstack([best, best * steps])
    return dict(zip(names, best.tolist(), strict=True)), float(factor)
