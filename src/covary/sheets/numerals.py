"""Numbers as they are written: with a point or a comma, any minus, or not at all."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from covary.sheets.sheet import Question, quoted

_POINTED = r"[-+]?(?:(?:[1-9]\d{0,2}(?:[, ']\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_SWAP = str.maketrans(".,", ",.")
_WITH_POINT = re.compile(_POINTED)
_WITH_COMMA = re.compile(_POINTED.replace("[, ']", "[. ']").replace(r"\.", ","))
NUMERAL = re.compile(f"{_WITH_POINT.pattern}|{_WITH_COMMA.pattern}")

_SIGNS = str.maketrans("−–—―ー‐‑·’", "-------.'", "$€£¥%")
_HOLE = re.compile(
    r"|[-.?]+|<?n/?a>?|n\.a\.|-?nan|null|none|missing|#[\w/]+[!?]?|欠損値?", re.I
)
_WITNESSES = 5000  # cells that choose the decimal mark


def plain(cell: str) -> str:
    """A cell in ASCII digits and signs, without its currency or its percent sign."""
    return unicodedata.normalize("NFKC", cell).translate(_SIGNS).strip()


def find_decimal(cells: Iterable[tuple[int, str]], separator: str) -> str:
    """The decimal mark of most of the cells, which come with their lines, that show one."""
    votes, unsure = {".": 0, ",": 0}, []
    marked = ((line, cell) for line, cell in cells if "." in cell or "," in cell)
    for line, cell in islice(marked, _WITNESSES):
        text = plain(cell).strip("*()")
        point, comma = _WITH_POINT.fullmatch(text), _WITH_COMMA.fullmatch(text)
        if point and comma:
            unsure.append((line, text))
        elif point or comma:
            votes["." if point else ","] += 1
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    for line, text in unsure:
        if "," in text or separator == ";":  # where 1.234 is as often a thousand
            whole, part = re.split("[.,]", text)
            raise Question(
                f"Line {line} has {quoted(text)}, which may be {whole}{part} or a number near "
                f"{whole}. Is the decimal mark a point or a comma?",
                "decimal",
            )
    return "."


class Numerals:
    """Reads cells with one decimal mark. ``missing`` lists further ways to write a hole."""

    def __init__(self, decimal: str, missing: Collection[str | float] = ()) -> None:
        self.decimal = decimal
        self._words = {plain(code).casefold() for code in missing if isinstance(code, str)}
        codes = (self._number(c) if isinstance(c, str) else c for c in missing)
        self._codes = [code for code in codes if code is not None]
        self.read = lru_cache(2**12)(self._read)

    def _number(self, cell: str) -> float | None:
        text = plain(cell).translate(_SWAP) if self.decimal == "," else plain(cell)
        if not _WITH_POINT.fullmatch(text):
            return None
        value = float(re.sub("[, ']", "", text))
        return value if math.isfinite(value) else None

    def _read(self, cell: str) -> float | None:
        """The number; NaN for a hole; None for text."""
        value, text = self._number(cell), plain(cell).casefold()
        hole = value in self._codes or text in self._words or _HOLE.fullmatch(text)
        return math.nan if hole else value

    def is_number(self, cell: str) -> bool:
        value = self.read(cell)
        return value is not None and not math.isnan(value)

    def column(self, cells: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """What ``read`` gives each cell, with NaN for text too, and a mask of the text.

        ``float`` reads a plain number twenty times as fast, so it is tried first.
        """

        def quick(cell: str) -> float:
            try:
                return math.nan if "_" in cell else float(cell)  # Python allows 1_2
            except ValueError:
                return math.nan

        pointed = (c.translate(_SWAP) for c in cells) if self.decimal == "," else cells
        values = np.fromiter(map(quick, pointed), float, len(cells))
        values[np.isin(values, self._codes)] = np.nan
        text = np.zeros(len(cells), bool)
        for n in np.flatnonzero(~np.isfinite(values)).tolist():
            value = self.read(cells[n])
            values[n], text[n] = (math.nan, True) if value is None else (value, False)
        return values, text
