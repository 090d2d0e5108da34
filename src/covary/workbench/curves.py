"""A formula in floating point, for drawing it. No verdict rests on these numbers."""

import math
from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
import sympy

from covary.kernels.recognition.reading import Formula, r

POINTS = 241
# Of the search for the nearest curve: each round draws candidates around the best so far.
ROUNDS, CANDIDATES, FITTED_POINTS = 12, 120, 30


def _elementwise(function: Callable[..., Any]) -> Callable[..., Any]:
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


_SPECIAL = {
    "besselk": _besselk,
    "besselj": _elementwise(mpmath.besselj),
    **{name: _elementwise(getattr(math, name)) for name in ("gamma", "erf", "erfc")},
}


def curve(formula: Formula) -> Callable[..., Any]:
    """``k(distances, values)``, where ``values`` maps each parameter's name to its value."""
    symbols = [r, *formula.parameters]
    # lambdify writes code, so it is given none of the reader's names.
    blanks = [sympy.Symbol(f"v{i}", real=True) for i in range(len(symbols))]
    k = formula.expression.xreplace(dict(zip(symbols, blanks, strict=True)))
    function = sympy.lambdify(
        blanks, sympy.nfloat(k), [_SPECIAL, "numpy"], docstring_limit=0
    )

    def evaluate(distances: Any, values: dict[str, Any]) -> Any:
        with np.errstate(all="ignore"):
            found = function(distances, *(np.asarray(values[s.name]) for s in symbols[1:]))
            return np.where(np.isreal(found), np.real(found), np.nan)

    return evaluate


def distances(formula: Formula, values: dict[str, float]) -> Any:
    """From 0 to several times the distance at which the formula has changed by half."""
    grid = np.logspace(-9, 9, 181)
    k = curve(formula)(grid, values)
    grid, k = grid[np.isfinite(k)], k[np.isfinite(k)]
    change = np.abs(k - k[:1])
    half = np.argmax(change >= min(abs(k[0]), change.max()) / 2) if len(k) else 0
    scale = grid[half] if half > 10 else 1  # it has none, if it starts at 0 or at infinity
    waves = formula.expression.has(sympy.sin, sympy.cos, sympy.besselj)
    return np.linspace(0, scale * (12 if waves else 4), POINTS)


def nearest(formula: Formula, at: Any, target: Any) -> tuple[dict[str, float], float]:
    """Values and a factor that bring the formula near the target, by least squares."""
    names, k = [symbol.name for symbol in formula.parameters], curve(formula)
    keep = np.flatnonzero(np.isfinite(target))[1 :: POINTS // FITTED_POINTS]
    at, target = at[keep], target[keep]
    rng, best = np.random.default_rng(0), np.ones(len(names))
    # mpmath takes milliseconds for each value of J.
    candidates = 4 if formula.expression.has(sympy.besselj) else CANDIDATES if names else 1
    widest = 2 + abs(np.log(at.max(initial=1e-9)))
    for spread in np.geomspace(widest, 0.02, ROUNDS):
        tried = best * np.exp(spread * rng.normal(size=(candidates, len(names))))
        tried *= rng.choice([1, -1], tried.shape, p=[0.9, 0.1])
        tried = np.vstack([best, tried])
        found = np.atleast_2d(k(at, dict(zip(names, tried.T[..., None], strict=True))))
        with np.errstate(all="ignore"):
            factors = np.abs(found @ target) / np.sum(found**2, 1)
            misses = np.sum((factors[:, None] * found - target) ** 2, 1)
        # A negative value must do better than a positive one, and not just as well.
        misses *= 1 + np.sum(tried < 0, 1)
        choice = np.argmin(np.where(np.isfinite(misses), misses, np.inf))
        best, factor = tried[choice], factors[choice]
    return dict(zip(names, best.tolist(), strict=True)), float(factor)
