"""Mathematics as HTML. Whatever came from the reader is escaped here."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

import sympy

from covary.derivation.printing import TeX
from covary.kernels.recognition.tokens import GREEK

_SIGNS = {name: letter for letter, name in GREEK.items()} | {"sqrt": "√"}


def _word(word: str) -> str:
    if word in GREEK.values():
        return f"\\{word} "
    if re.fullmatch(r"[A-Za-z]|[0-9]*", word):
        return word
    return r"\textit{" + re.sub(r"\W", "", word).replace("_", r"\_") + "}"


class _AsTyped(TeX):
    """SymPy would take the ending of a name such as ``rate_hat`` or ``norm`` for an accent."""

    def _print_Symbol(self, symbol: Any, style: str = "") -> str:
        word, _, low = symbol.name.replace("'", "").partition("_")
        name = _word(word) + (f"_{{{_word(low)}}}" if low else "")
        primes = "'" * symbol.name.count("'")
        return f"{{{name}{primes}}}" if primes else name


def latex(expression: Any, order: str | None = None) -> str:
    """With ``order="none"``, the terms stay as they were written."""
    return _AsTyped({"order": order, "mul_symbol": r"\,"}).doprint(expression)


def math(tex: str) -> str:
    """A formula that the page will typeset."""
    return f'<span class="tex">\\displaystyle {escape(tex)}</span>'


def line(tex: str) -> str:
    """A formula on a line of its own, which scrolls if it is too wide."""
    return f'<div class="workbench-wide">{math(tex)}</div>'


def symbol(name: str) -> str:
    return math(latex(sympy.Symbol(name)))


def equations(values: Mapping[str, Any]) -> str:
    """Each name and its value, side by side as far as they fit."""
    lines = [
        line(f"{latex(sympy.Symbol(name))} = {latex(value)}")
        for name, value in values.items()
    ]
    return f'<div class="equations">{"".join(lines)}</div>'


def numbers(values: Mapping[str, float], digits: int) -> str:
    """``a = 1, b = 0.333``."""
    return ", ".join(
        f"{symbol(name)}&nbsp;=&nbsp;{value:.{digits}g}" for name, value in values.items()
    )


def sentence(text: str) -> str:
    """The library's plain words, with their powers raised and their Greek letters spelt."""
    html = re.sub(r"[A-Za-z]+", lambda word: _SIGNS.get(word[0], word[0]), escape(text))
    html = re.sub(r"\^(?:\(([^()]*)\)|(-?\w+))", r"<sup>\1\2</sup>", html)
    return f"<p>{html.replace('*', '·').replace('-', '−').replace('...', '…')}</p>"


def fields(values: Mapping[str, float]) -> str:
    """A box for each parameter's value."""
    boxes = "".join(
        f'<label>{symbol(name)} = <input type="number" step="any" name="{escape(name)}" '
        f'aria-label="Value of {escape(name)}" value="{value:.15g}"></label>'
        for name, value in values.items()
    )
    return f'<div class="workbench-row values">{boxes}</div>' if values else ""
