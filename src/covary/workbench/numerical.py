"""An answer about formulas at chosen values: the conversion, the curves and the libraries' code."""

from collections.abc import Mapping
from html import escape
from itertools import cycle, islice, product
from math import isfinite, nan
from typing import Any

import numpy as np
import sympy

from covary.kernels.conventions import conventions
from covary.kernels.conversion import Conversion, everywhere
from covary.kernels.recognition.comparison import Verdict
from covary.kernels.recognition.naming import Named
from covary.kernels.recognition.reading import Formula, r
from covary.workbench.chart import Line, chart
from covary.workbench.curves import curve, distances, evaluate, nearest
from covary.workbench.markup import numbers
from covary.workbench.pieces import code, note, paragraph

Values = dict[str, float]
# Not 1, at which c, c² and 1/c cannot be told apart.
USUAL, ORDER, OTHERS = (2.0, 3.0, 4.0, 5.0), 1.5, (0.5, 20.0)
DISTANCE = "distance r"


def _at(expression: Any, values: Values) -> float:
    """An expression of the parameters as a float; NaN where it is not real and finite."""
    found = float(evaluate(expression, values))
    return found if isfinite(found) else nan


def _converted(found: Verdict | Named, values: Values) -> tuple[Values, float] | None:
    """The other side's parameters and the factor; None if the proof does not cover these values."""
    params = {name: _at(value, values) for name, value in found.params.items()}
    factor = _at(found.factor, values)
    covered = factor > 0 and all(map(isfinite, params.values()))
    return (params, factor) if covered else None


def choose(formula: Formula, found: Verdict | Named, given: Mapping[str, Any]) -> Values:
    """A value for each parameter: the reader's, or else a plain one that the proof covers."""
    signs = _signs(formula, found)
    usual = [ORDER if name == "nu" else n for name, n in zip(signs, cycle(USUAL))]
    tries = [
        {name: signs[name] * size for name, size in zip(signs, sizes, strict=True)}
        for sizes in islice(product(*((n, *OTHERS) for n in usual)), 27)
    ]
    covered = (each for each in tries if found.factor is None or _converted(found, each))
    values = next(covered, tries[0])
    return {name: float(given.get(name, value)) for name, value in values.items()}


def _signs(formula: Formula, found: Verdict | Named) -> dict[str, int]:
    """A proof is for positive parameters, but for any that it needed to be negative."""
    used = sympy.Tuple(*found.params.values(), found.factor or 1).free_symbols
    negative = {symbol.name for symbol in used if symbol.is_negative}
    return {s.name: -1 if s.name in negative else 1 for s in formula.parameters}


def _refusal(formula: Formula, found: Verdict | Named, values: Values) -> str:
    for name, sign in _signs(formula, found).items():
        if not sign * values[name] > 0:
            return f"Give {name} a {'positive' if sign > 0 else 'negative'} value."
    if found.factor is not None and _converted(found, values) is None:
        return "At these values the conversion is not real, or is too large for floating point."
    return ""


def _error(message: str) -> str:
    return f'<p class="workbench-error" role="alert">{escape(message)}</p>'


def _charts(*charts: str) -> str:
    return f'<div class="charts">{"".join(charts)}</div>'


def for_two(first: Formula, second: Formula, verdict: Verdict, values: Values) -> str:
    """The second formula's values, both curves and their ratio."""
    if refusal := _refusal(first, verdict, values):
        return _error(refusal)
    at = distances(first, values)
    ours = curve(first, at, values)
    converted = _converted(verdict, values) if verdict.same else None
    params, factor = converted or nearest(second, at, ours)
    theirs = curve(second, at, params)
    with np.errstate(all="ignore"):
        scaled = factor * theirs
        ratio = ours / scaled
    if not np.isfinite(ratio).any():
        return paragraph("The two cannot be drawn together at these values.")

    digits = 6 if verdict.same else 2
    has = f"{numbers(params, digits)} and " if params else ""
    has += f"a factor of {factor:.{digits}g}"
    if verdict.same:
        said = f"Then the second formula needs {has}."
        point = "The curves coincide, so their ratio is 1 at every distance."
    else:
        said = f"In a rough search, the second formula came closest with about {has}."
        point = "For one kernel the ratio is exactly 1, at any values. Looking alike is not enough."
    if first.l1 != second.l1:
        point = "These curves are along one axis, where the two distances agree."
    lines = [Line("first", at, ours), Line("factor × second", at, scaled, "second dashed")]
    quotient = Line("first ÷ (factor × second)", at, ratio, "third")
    return (
        f'<p id="converted">{said}</p>'
        + _charts(
            chart(lines, DISTANCE, "Both formulas against the distance."),
            chart(
                [quotient], DISTANCE, "Their ratio against the distance.", y_range=(0, 2)
            ),
        )
        + note(point)
    )


def _spellings(name: str, params: Values, factor: float) -> str:
    """Each library's code, under the library's name."""
    found = [Conversion(name, params, factor), *everywhere(name, params, factor)]
    blocks: dict[str, list[str]] = {}
    for each in sorted(found, key=lambda each: each.only_on_a_line):
        row = conventions[each.target]
        if row.library or each.target == name:
            library = row.group if row.library else "covary"
            blocks.setdefault(library, []).append(code(each.code, each.target))
    libraries = dict.fromkeys(row.group for row in conventions.values() if row.library)
    lacking = ", ".join(library for library in libraries if library not in blocks)
    return (
        "<h2>In each library</h2>"
        + note("Where the code has X and Y, they are your points, and y holds your values.")
        + "".join(f"<h3>{library}</h3>{''.join(each)}" for library, each in blocks.items())
        + (note(f"Not in the book's table for: {lacking}.") if lacking else "")
    )


def for_one(formula: Formula, found: Named, values: Values) -> str:
    """The formula's curve, and its spelling in each library."""
    if refusal := _refusal(formula, found, values):
        return _error(refusal)
    html = ""
    if formula.expression.has(r):
        at = distances(formula, values)
        drawn = Line("k(r)", at, curve(formula, at, values))
        html = _charts(chart([drawn], DISTANCE, "The formula against the distance."))
        if not np.isfinite(drawn.y).any():
            html = paragraph("It cannot be drawn at these values.")
    if found.name and (converted := _converted(found, values)):
        try:
            html += _spellings(found.name, *converted)
        except ValueError as error:
            html += _error(str(error))
    return html
