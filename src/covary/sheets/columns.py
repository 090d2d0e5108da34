"""Columns of data that are not measurements, and numbers that stand for holes."""

import re

import numpy as np

from covary.factors.description import in_words
from covary.sheets.sheet import Doubt, quoted

_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.])?id|id[ _.][a-z]+|no\.?|nr\.?|#|index|row(names?)?|unnamed: \d+|date|timestamp"
    r"|(subj(ect)?|participant|respondent|case|person|student|patient|user)[ _.]?(id|no\.?|number)?"
    r")|.*([a-z]I[dD]|[^\x00-\x7f]ID|番号)"
)
_FEWEST = 10  # rows, below which whole numbers may run in order by chance
_CODES = (
    -9999,
    -999,
    -99,
    -98,
    -9,
    -8,
    -1,
    9,
    77,
    88,
    97,
    98,
    99,
    888,
    998,
    999,
    9999,
    99999,
)


def _counts_rows(values: np.ndarray) -> bool:
    """Whether whole numbers, all different, rise down the column or leave no gap."""
    if len(values) < _FEWEST or (values % 1).any() or len(np.unique(values)) < len(values):
        return False
    return bool((np.diff(values) > 0).all() or np.ptp(values) == len(values) - 1)


def reason_to_leave_out(
    name: str, unnamed: bool, values: np.ndarray, strays: list[tuple[int, str]]
) -> str:
    """Why a column should not be fitted, or "". ``strays`` are its words, with their lines."""
    seen = values[~np.isnan(values)]
    if len(strays) > len(seen):
        return f"text, such as {quoted(strays[0][1])}"
    if strays:
        line, cell = strays[0]
        more = f", nor are {len(strays) - 1} more cells" if len(strays) > 1 else ""
        return f"{quoted(cell)} on line {line} is not a number{more}"
    if len(seen) == 0:
        return "empty"
    if _IDENTIFIER.fullmatch(name):
        return "an identifier, by its name"
    if _counts_rows(seen) or (unnamed and not (seen % 1).any()):
        return "an identifier: it numbers the rows"
    if seen.min() == seen.max() and len(values) > 1:
        return f"always {seen[0]:g}"
    return ""


def suspect_codes(Y: np.ndarray, names: tuple[str, ...]) -> list[Doubt]:
    """Where a usual code for "no answer" stands well apart from the rest of its column."""
    found: dict[float, list[str]] = {}
    for name, column in zip(names, Y.T, strict=True):
        levels = np.unique(column[~np.isnan(column)])
        is_code = np.isin(levels, _CODES)
        if np.count_nonzero(~is_code) < 2:
            continue
        low, high = levels[~is_code][[0, -1]]
        # On a scale of a few points, one point that nobody chose is gap enough.
        is_scale = high - low < 10 and not (levels % 1).any()
        for code in levels[is_code].tolist():
            apart = np.abs(levels[levels != code] - code).min()
            outside = max(low - code, code - high)
            if (
                apart >= 2
                if is_scale and outside == 2
                else outside > max((high - low) / 2, 2)
            ):
                found.setdefault(code, []).append(name)
    return [
        Doubt(
            f"The value {code:g} stands apart from the rest in {in_words(columns)}. It is read "
            "as a number. Does it mean “no answer”?",
            "missing",
        )
        for code, columns in found.items()
    ]
