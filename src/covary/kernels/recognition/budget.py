"""A limit on SymPy's work, which has none of its own.

A browser has neither threads nor signals to stop it with. Counting Python calls needs
neither, and gives a slow machine the same answer as a fast one.
"""

import sys
from collections.abc import Callable
from inspect import CO_GENERATOR, unwrap
from math import comb
from typing import Any, TypeVar

import sympy
from sympy.core.exprtools import decompose_power

from covary.kernels.recognition import monitor

_IN_A_BROWSER = sys.platform == "emscripten"
_tracing: Any = monitor if _IN_A_BROWSER else sys

# In calls, of which a core makes about two million a second while they are counted.
WHOLE = 10_000_000  # for one question
ATTEMPT = 2_500_000  # at one way to answer it
READING = 1_500_000
REMARK = 500_000  # on what only improves the wording, and kept back for it
LONGEST = 100_000  # bits in a number, or terms in a polynomial

Result = TypeVar("Result")


def _bits(_: Any, base: Any, exponent: Any) -> Any:
    if not all(isinstance(x, sympy.Rational | int) for x in (base, exponent)):
        return 0
    base = sympy.Rational(base)
    return (max(abs(base.p), base.q).bit_length() - 1) * abs(exponent)


def _degree(power: Any) -> int:
    """To SymPy, exp(0.123456789 r) is exp(r/10⁹) to the power 123456789."""
    return abs(power.as_base_exp()[1].as_coeff_Mul(rational=True)[0].p)


# These can run for hours inside one call, so each is sized up, from its arguments, first.
_SIZES: dict[Any, Callable[..., Any]] = {
    unwrap(sympy.Pow.__new__).__code__: _bits,
    decompose_power.__code__: _degree,
    sympy.multinomial_coefficients.__code__: lambda m, n: comb(m + n - 1, m - 1),
    sympy.factorial.eval.__code__: lambda _, n: 10 * n if n.is_Integer else 0,
}
_SIZED = {id(code): size for code, size in _SIZES.items()}  # code is slow to hash


class _Spent(BaseException):
    """Not an Exception, which SymPy would catch before carrying on."""


def _stop() -> None:
    _tracing.settrace(None)  # so that whatever tidies up on the way out is not stopped too
    raise _Spent


class _Budget:
    def __init__(self, calls: int) -> None:
        self.left = calls

    def count(self, where: Any, event: Any, argument: Any = None) -> None:
        self.left -= 1
        code = where if _IN_A_BROWSER else where.f_code
        # Python ignores an exception in a generator that it is closing.
        if self.left < 0 and not code.co_flags & CO_GENERATOR:
            _stop()
        if id(code) in _SIZED:
            size = _SIZED[id(code)]
            names = code.co_varnames[: size.__code__.co_argcount]
            given = sys._getframe(1).f_locals
            if size(*(given[name] for name in names)) > LONGEST:
                _stop()


def within(calls: int, work: Callable[..., Result], *arguments: Any) -> Result | None:
    """The result of the work, or None if it needs more than so many calls.

    Work inside other work spends the budgets of both.
    """
    before = _tracing.gettrace()
    outer = getattr(before, "__self__", None)
    if not isinstance(outer, _Budget):
        outer = _Budget(calls + REMARK)
    budget = _Budget(calls := min(calls, outer.left - REMARK))
    _tracing.settrace(budget.count)
    try:
        return work(*arguments)
    except (_Spent, RecursionError):
        return None
    finally:
        outer.left -= calls - budget.left
        budget.left = WHOLE  # in a browser, the next line is itself a counted call
        _tracing.settrace(before)
