"""The converter between kernel conventions, in the browser."""

import math
import re
from collections.abc import Iterator
from dataclasses import astuple
from functools import cache
from typing import Any

import sympy

from covary._checks import Interval
from covary.explorers.explorer import Explorer, choice, defaults
from covary.explorers.formulas import in_short, in_text, parameters, r
from covary.explorers.kernels import profiles
from covary.kernels import refusals
from covary.kernels.code import template
from covary.kernels.convention import Convention
from covary.kernels.conventions import conventions
from covary.kernels.conversion import convert, height, match
from covary.kernels.kernel import kernel
from covary.kernels.parameters import intervals, one_of
from covary.kernels.symbolic import SYMPY

_S2, _BETA, _PEAK = sympy.symbols("s2 beta peak", positive=True)
# For the picture. The script has the fourth shape, since JavaScript has no Bessel function.
_SHAPES = {
    "Gaussian": sympy.exp(-(r**2) / _S2),
    "rational": (1 + r**2 / _S2) ** -_BETA,
    "periodic": sympy.exp(-(sympy.sin(sympy.pi * r / _BETA) ** 2) / _S2),
}
_COLOURS = {"Gaussian": "gaussian", "rational": "imq"}
_RAISED = str.maketrans("−abcdefghijklmnoprstuvwxyz", "⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LEGENDS = {
    r"\br\b": "r is the Euclidean distance.",
    "Σ": "Σ sums over the coordinates, and Δ is the difference in one.",
    r"B\(": "B(ν, z) is the Matérn function of order ν.",
}


def _rows() -> dict[str, Convention]:
    """The table, and each kernel that a library puts in another's place."""
    above = {
        f"{name} above": row.above[1] for name, row in conventions.items() if row.above
    }
    return {**conventions, **above}


def _formulas(name: str, row: Convention) -> dict[str, Any]:
    """The way from a row's parameters to (s², β, peak), and the way back."""
    if row.width is None:
        return {}
    params = parameters(row.name)
    s2, beta = row.shape(params)
    solved, factor = match(SYMPY, row, _S2, _BETA, _PEAK)
    found = {"s2": s2, "beta": beta or 0, "peak": height(SYMPY, row, params)}
    found |= {"factor": factor, **{f"={key}": value for key, value in solved.items()}}
    return {f"{name} {key}": value for key, value in found.items()}


def _rule(quantity: str, allowed: list[Interval], words: str) -> list[Any]:
    """A requirement as JSON, which has no infinity."""
    ends = [[None if math.isinf(end) else end for end in astuple(each)] for each in allowed]
    return [quantity, ends, words]


def _as_source(row: Convention) -> Iterator[list[Any]]:
    """What each field must hold. The quantity ``#name`` is how many numbers it has."""
    for name in row.parameters:
        if name != row.vector:
            yield _rule(f"#{name}", [Interval(0, 2)], f"{name} must be a single number.")
        for interval in intervals(row, name):
            yield _rule(name, [interval], f"{name} must be {interval}.")
        if name == row.order and row.orders:
            each = [Interval(order, order, True, True) for order in row.orders]
            yield _rule(name, each, f"{name} must be {one_of(row.orders)}.")


@cache
def _text(name: str) -> str:
    return in_text(in_short(name, **parameters(name)))


def _in_a_menu(row: Convention) -> str:
    """A menu holds only plain text, so an exponent is spelt in raised letters."""
    exponent = r"\^\(?(−?[a-z]+)\)?$"
    return re.sub(exponent, lambda found: found[1].translate(_RAISED), _text(row.name))


def _facts_of(row: Convention) -> dict[str, Any]:
    text = _text(row.name)
    return {
        **{
            key: getattr(row, key)
            for key in ("parameters", "family", "radial", "vector", "setup")
        },
        "text": text,
        "legend": [words for sign, words in _LEGENDS.items() if re.search(sign, text)],
        "above": row.above and [row.order, row.above[0]],
        "code": [[template(row, v, s) for s in (False, True)] for v in (False, True)],
        "asSource": list(_as_source(row)),
        "asTarget": [_rule(*each) for each in refusals.requirements(row)],
    }


def _facts() -> dict[str, Any]:
    """Every refusal, decided and worded."""
    facts = {name: _facts_of(row) for name, row in _rows().items()}
    for name, row in conventions.items():
        if row.above:
            facts[f"{name} above"]["note"] = refusals.stand_in(row)
    families = {row.family: row for row in conventions.values()}
    return {
        "rows": facts,
        "obstacles": {
            first: {second: refusals.obstacle(a, b) for second, b in families.items()}
            for first, a in families.items()
        },
        "lineRule": _rule(*refusals.line_requirement()),
        "lineNote": refusals.ONLY_ON_A_LINE,
        "offers": refusals.OFFERS,
        "colours": _COLOURS,
    }


def converter() -> Explorer:
    """Choose two conventions, type the values, and copy the line of code."""
    rows = conventions.values()
    names = {row.name: f"{row.name}:  {_in_a_menu(row)}" for row in rows}
    starts = {"length_scale": 2.0, "c": 2.0, "expon": -0.5, "alpha": 0.5, "power": 0.5}
    starts |= {"nu": 1.5, "smoothness": 1.5}
    groups = {a.group: [b.name for b in rows if b.group == a.group] for a in rows}
    widths = [row.vector for row in rows if row.vector]  # these come first
    fields = [
        {"type": "number", "name": key, "label": key, "value": starts.get(key, 1.0)}
        | {"low": -1e100, "high": 1e100}
        | {"when": ["from", [row.name for row in rows if key in row.parameters]]}
        for key in dict.fromkeys(widths + [key for row in rows for key in row.parameters])
    ]
    controls = [
        choice("from", "from", names, value="sklearn.RBF", groups=groups),
        choice("to", "to", names, value="scipy.gaussian", groups=groups),
        *fields,
    ]

    def figure() -> Any:
        start = defaults(controls)
        source, target = start["from"], start["to"]
        params = {key: start[key] for key in conventions[source].parameters}
        found = convert(source, target, **params)

        def label(name: str, values: dict[str, Any]) -> str:
            return ", ".join([name, *(f"{key} = {v:.4g}" for key, v in values.items())])

        return profiles(
            f"A kernel of {source} and its conversion to {target} are the same curve.",
            {
                label(source, params): (
                    kernel(source, **params),
                    _COLOURS.get(conventions[source].family, "other"),
                ),
                label(target, found.params): (found.kernel, "ink"),
            },
        )

    return Explorer(
        "converter",
        "Choose where your kernel comes from and where it is going, and type its parameters.",
        controls,
        figure,
        _SHAPES | {k: v for item in _rows().items() for k, v in _formulas(*item).items()},
        _facts(),
    )
