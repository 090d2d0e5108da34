"""What was read from a table, and what was not."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from covary.factors.description import in_words
from covary.factors.loadings import Loadings

KINDS = {
    "data": "rows of data",
    "correlation": "a correlation matrix",
    "covariance": "a covariance matrix",
    "loadings": "a table of loadings",
}
BY_CHOICE = "by choice"


class Doubt(NamedTuple):
    """A reading that may be wrong, and the option of ``read_sheet`` that settles it."""

    text: str
    option: str = ""


class Question(ValueError):
    """The table cannot be read until an option of ``read_sheet`` is given."""

    def __init__(self, text: str, option: str) -> None:
        super().__init__(f"{text} (See the option {option!r}.)")
        self.doubt = Doubt(text, option)


@dataclass
class Log:
    """What a reader of tables has to tell."""

    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def doubt(self, text: str, option: str = "") -> None:
        self.doubts.append(Doubt(text, option))


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    """A table that :func:`covary.read_sheet` has read.

    :func:`covary.fit_factors` takes data or a matrix as it is, names included.

    Attributes
    ----------
    kind : {"data", "correlation", "covariance", "loadings"}
    values : ndarray of shape (N, D), (D, D) or (D, M)
        Data have NaN for each hole, a matrix is whole, and a blank loading is 0.
    columns : tuple of str
        The names of the columns of ``values``.
    names : tuple of str
        The variables: the columns, or for loadings the rows.
    header : tuple of str
        Every column that was found, those left out too.
    left_out : dict
        Each column that is not in ``values``, and why.
    notes : list of str
        How the table was read.
    doubts : list of named tuples
        Each guess that may be wrong: its ``text``, and the ``option`` that settles it.
    factor_correlation, noise_variance : ndarray or None
        What was printed along with a table of loadings.
    n_samples : int or None
        The N of a matrix, if its title or its note says "N = 301".
    """

    kind: str
    values: np.ndarray
    columns: tuple[str, ...]
    names: tuple[str, ...]
    header: tuple[str, ...]
    left_out: dict[str, str]
    notes: list[str]
    doubts: list[Doubt]
    factor_correlation: np.ndarray | None = None
    noise_variance: np.ndarray | None = None
    n_samples: int | None = None

    def to_loadings(self, names: Sequence[str] | None = None) -> Loadings:
        """A table of loadings with its factors' correlations, and its own names or these."""
        if self.kind != "loadings":
            raise ValueError(
                f"This is {KINDS[self.kind]}. Fit it, with covary.fit_factors."
            )
        if not self.columns:
            raise ValueError("Every column is left out, so there are no loadings to read.")
        return Loadings(
            self.values,
            self.noise_variance,
            self.factor_correlation,
            names=self.names if names is None else names,
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if self.kind == "loadings":
            raise ValueError("This is a table of loadings. Take its to_loadings().")
        return np.array(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        rows, columns = self.values.shape
        return f"<Sheet: {KINDS[self.kind]}, {rows} x {columns}>"


@dataclass(frozen=True)
class Choice:
    """The columns that the caller wants in, and out, whatever they look like."""

    keep: Collection[str] = ()
    drop: Collection[str] = ()

    def apply(self, reasons: dict[str, str]) -> tuple[np.ndarray, dict[str, str]]:
        """From each column's reason to be left out, if any: a mask of the rest, and those."""
        if unknown := [name for name in (*self.keep, *self.drop) if name not in reasons]:
            raise ValueError(
                f"The table has no column called {in_words(unknown)}. It has "
                f"{in_words(list(reasons))}."
            )
        left_out = {
            name: reason or BY_CHOICE
            for name, reason in reasons.items()
            if name in self.drop or (reason and name not in self.keep)
        }
        return np.array([name not in left_out for name in reasons], bool), left_out


def quoted(text: str) -> str:
    """A cell or a line, short enough for a message."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def lines(numbers: list[int]) -> str:
    """The start of a sentence about some lines."""
    return (
        f"Line {numbers[0]} is" if len(numbers) == 1 else f"Lines {in_words(numbers)} are"
    )


def distinct(found: Iterable[str], log: Log, stem: str = "x") -> tuple[str, ...]:
    """Names on one line each, with none blank and none twice."""
    names: dict[str, None] = {}
    for place, text in enumerate(found, 1):
        text = normalize("NFC", text).removeprefix("'")  # a spreadsheet's mark for text
        name = first = " ".join(text.split()) or f"{stem}{place}"
        copies = 1
        while name in names:
            name = f"{first} ({(copies := copies + 1)})"
        if copies == 2:
            log.notes.append(
                f"The name {quoted(first)} is repeated, so copies are numbered."
            )
        names[name] = None
    return tuple(names)
