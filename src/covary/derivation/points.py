"""The search for a counterexample, at seeded random points that meet a step's hypotheses."""

import random
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import sympy
from mpmath import mp
from mpmath.libmp import NoConvergence
from sympy.core.assumptions import check_assumptions

from covary.derivation.hypotheses import (
    Hypotheses,
    MatrixMean,
    Mean,
    is_own_function,
    varied,
)
from covary.derivation.values import Point, subtract, value


class Effort(NamedTuple):
    """How many points to try, to how many digits, and over which powers of ten."""

    points: int
    digits: int
    decades: tuple[int, ...]


# Formulas are cheap, so they get enough points to meet each pattern of signs and sizes. The
# rest are dearer, and Bessel functions, quadrature and Newton's method all fail at extremes.
FORMULAS = Effort(48, 50, (-9, -5, -1, 0, 0, 0, 0, 1, 5, 9))
SPECIAL_FUNCTIONS = Effort(12, 20, (-2, -1, 0, 0, 1))
RELATIONS = Effort(12, 30, (0,))
MATRICES = Effort(4, 30, (0,))
QUADRATURE = Effort(6, 15, (0,))
FEWEST_POINTS = 3
# The sizes given to symbolic shapes. Each point moves on by one, so that D > M and D < M.
SIZES = (3, 2, 4, 2)
NEWTON_STEPS = 40
# What mpmath raises at a pole, or on a function that it lacks or that needs real arguments.
_NO_VALUE = (ArithmeticError, NoConvergence, ValueError, TypeError, NameError, RuntimeError)


class NoPoint(Exception):
    """Too few points could be evaluated to check a step."""


@lru_cache(1024)
def _suits(symbol: Any, number: Any) -> bool:
    return check_assumptions(number, **symbol.assumptions0) is not False


def _allowed(symbol: Any, number: Any) -> bool:
    """SymPy is slow to work out a new number's facts, and fractions of one sign share theirs."""
    if number.is_Rational and not number.is_Integer:
        number = sympy.S.Half if number.p > 0 else -sympy.S.Half
    return _suits(symbol, number)


def _number(symbol: Any, rng: random.Random, effort: Effort, whole: bool) -> Any:
    """A value that the symbol's assumptions allow."""
    wide = effort == FORMULAS
    for _ in range(500):
        size = sympy.Rational(rng.randint(500, 3000), 1009)
        size *= sympy.Integer(10) ** rng.choice(effort.decades)
        kind = rng.random()
        if whole or symbol.is_integer or (wide and kind < 0.1):
            size = sympy.Integer(rng.randint(0, rng.choice([2, 9, 99] if wide else [6])))
        elif symbol.is_rational is False:
            size *= sympy.pi if symbol.is_transcendental else sympy.sqrt(2)
        number = size * rng.choice([-1, 1])
        if not (whole or symbol.is_real) and kind > 0.5:
            number = number * sympy.I + rng.choice([-2, -1, 0, 1]) * size / 3
        if _allowed(symbol, number):
            return value(number, {}, {})
    raise ArithmeticError(f"no value suits {symbol}")


def _effort(whole: Any, symbols: set[Any], related: bool) -> Effort:
    if whole.has(sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit):
        return QUADRATURE
    scalars = [bool(symbol.is_commutative) for symbol in symbols]
    if related or not all(scalars):
        return RELATIONS if any(scalars) else MATRICES
    homes = {str(call.func.__module__) for call in whole.atoms(sympy.Function)}
    special = any(".special." in home or ".combinatorial." in home for home in homes)
    return SPECIAL_FUNCTIONS if special else FORMULAS


class _Sampler:
    """Draws a value for each symbol of a step, and for each outcome of a random one."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses, self.definitions = hypotheses, hypotheses.definitions
        # Antiderivatives and users' own functions have values that only SymPy can give.
        self.opened = {
            part: hypotheses.put_in(part, varied(part)).doit()
            for part in hypotheses.expressions.atoms(sympy.Function, sympy.Integral)
            if is_own_function(part) or (varied(part) and len(part.limits[-1]) == 1)
        }
        whole = sympy.Tuple(*hypotheses.expressions, *self.opened.values())
        symbols = whole.atoms(sympy.Symbol, sympy.MatrixSymbol) - set(self.definitions)
        self.symbols = sorted(symbols, key=sympy.default_sort_key)
        self.free = {s for part in whole for s in hypotheses.put_in(part).free_symbols}
        sides = sympy.Tuple(*(matrix.shape for matrix in whole.atoms(sympy.MatrixExpr)))
        self.sizes = [symbol for symbol in self.symbols if sides.has(symbol)]
        series = whole.atoms(sympy.Sum, sympy.Product)
        self.counts = sympy.Tuple(*(each.limits for each in series)).free_symbols
        self.random = {x for mean in whole.atoms(Mean, MatrixMean) for x in varied(mean)}
        self.related = hypotheses.put_in(sympy.Tuple(*hypotheses.relations)).free_symbols
        self.effort = _effort(whole, symbols - {*self.sizes}, bool(self.related))

    def draw(self, seed: int) -> Point:
        rng = random.Random(seed)
        point: Point = {"seed": seed, "step": mp.sqrt(mp.eps), "opened": self.opened}
        for i, size in enumerate(self.sizes):
            point[size] = mp.mpf(SIZES[(seed + i) % len(SIZES)])

        def one(symbol: Any) -> Any:
            if symbol.is_commutative:
                return _number(symbol, rng, self.effort, symbol in self.counts)
            shape = getattr(symbol, "shape", sympy.Tuple(3, 3))
            rows, columns = (int(value(size, point, self.definitions)) for size in shape)
            entries = [mp.mpf(rng.gauss(0, 1)) for _ in range(rows * columns)]
            return np.array(entries, dtype=object).reshape(rows, columns)

        point |= {symbol: one(symbol) for symbol in self.symbols if symbol not in point}
        # With this many equally likely outcomes, any second moments can be met.
        point["outcomes"] = 2 + sum(np.size(point[symbol]) for symbol in self.random)
        for symbol in sorted(self.random, key=sympy.default_sort_key):
            point |= {(symbol, k): one(symbol) for k in range(point["outcomes"])}
        return point

    def meet_relations(self, point: Point) -> None:
        """Move the point until the relations hold, by Newton's method with shortest steps."""
        movable = self.related - {*self.sizes, *self.counts}
        owner = {key: key[0] if isinstance(key, tuple) else key for key in point}
        keys = [k for k, x in owner.items() if x in movable and not x.is_integer]
        shapes = [np.shape(point[key]) for key in keys]
        ends = np.cumsum([0, *(np.size(point[key]) for key in keys)])

        def placed(entries: np.ndarray) -> Point:
            parts = zip(keys, ends, ends[1:], shapes, strict=False)
            return point | {key: entries[a:b].reshape(s)[()] for key, a, b, s in parts}

        def misfit(entries: np.ndarray) -> np.ndarray:
            at = placed(entries.astype(object))
            pairs = self.hypotheses.relations
            sides = ([value(side, at, self.definitions) for side in pair] for pair in pairs)
            return np.concatenate([subtract(*pair) for pair in sides])

        def rough(numbers: np.ndarray) -> np.ndarray:
            numbers = numbers.astype(complex)
            return numbers if numbers.imag.any() else numbers.real

        entries = np.array([x for key in keys for x in np.ravel(point[key])], dtype=object)
        slopes = None
        for _ in range(NEWTON_STEPS):
            left = misfit(entries)
            if (size := abs(left).max()) < 1000 * mp.eps:
                point |= placed(entries)
                scalars = (key for key in keys if owner[key].is_commutative)
                if all(_allowed(owner[key], sympy.sympify(point[key])) for key in scalars):
                    return
                break
            if slopes is None or size > 1e-7:  # ordinary floats will do for the slopes
                near, h = rough(entries), 1e-8
                nudged = [misfit(near + h * unit) for unit in np.eye(len(near))]
                slopes = rough(np.array(nudged) - misfit(near)).T / h
            step = np.linalg.lstsq(slopes, rough(left / size), rcond=1e-6)[0]
            entries = entries - step.astype(object) * size
        raise ArithmeticError("the hypotheses could not be met")


def _text(number: Any) -> str:
    if isinstance(number, np.ndarray):
        return f"[{', '.join(map(_text, number))}]"
    return mp.nstr(mp.convert(number), 6)


def _compare(before: Any, after: Any, sampler: _Sampler, seed: int) -> str | None:
    """Where the sides differ at one point, or None if they agree there.

    A gap that is only rounding shrinks when the digits are doubled. A real one stays.
    """
    gaps, digits = [], sampler.effort.digits
    for precision in (digits, 2 * digits):
        with mp.workdps(precision):
            point = sampler.draw(seed)
            if sampler.related:
                sampler.meet_relations(point)
            sides = [value(side, point, sampler.definitions) for side in (before, after)]
            if not all(mp.isfinite(x) for side in sides for x in np.ravel(side)):
                raise ArithmeticError("a side is not finite")
            gaps.append(abs(subtract(*sides)).max())
            if gaps[-1] <= 1e5 * mp.eps * abs(np.ravel(sides[0])).max():
                return None
    if gaps[1] < min(gaps[0], 1) / 1000:
        return None
    if abs(gaps[1] - gaps[0]) > gaps[1] / 1000:
        raise ArithmeticError("the values do not settle")
    shown = [
        symbol for symbol in sampler.symbols if symbol in sampler.free | {*sampler.sizes}
    ]
    where = ", ".join(f"{symbol} = {_text(point[symbol])}" for symbol in shown)
    found = f"the sides are {_text(sides[0])} and {_text(sides[1])}, {_text(gaps[1])} apart"
    return f"at {where}, {found}" if where else found


def counterexample(before: Any, after: Any, hypotheses: Hypotheses) -> str | None:
    """A point at which the sides differ, in words. None if they agree wherever tried.

    Raises NoPoint if too few points can be evaluated, since silence would then mean nothing.
    """
    sampler = _Sampler(hypotheses)
    wanted, agreed, trouble = sampler.effort.points, 0, ""
    for seed in range(4 * wanted):
        try:
            if found := _compare(before, after, sampler, seed):
                return found
            agreed += 1
        except _NO_VALUE as error:
            trouble = str(error) or "division by zero"
        if agreed == wanted:
            break
    if agreed < FEWEST_POINTS:
        raise NoPoint(f"it found almost no point at which to check it ({trouble})")
    return None
