"""From a file to a sheet: decode it, cut it into cells, and tell what kind of table it is."""

import os
import re
import warnings
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import IO

from covary.factors.description import in_words
from covary.sheets.blocks import FACTOR_CORRELATIONS, Block, find_blocks, read_lines
from covary.sheets.matrices import is_matrix, read_matrix, stated_size
from covary.sheets.numerals import Numerals, find_decimal
from covary.sheets.patterns import LOADINGS, is_loadings, read_pattern
from covary.sheets.rows import read_rows
from covary.sheets.sheet import KINDS, Choice, Log, Sheet
from covary.sheets.text import decode, find_separator, split, unframed

_MOST_PRINTED = 45_000  # cells. More than a matrix of 200 variables has, and they are data.
_PREFERRED = re.compile(r"pattern|(?<!un)(?<!pre)(?<!pre[- ])rotated|パターン|回転後", re.I)


def _main(blocks: list[Block]) -> Block:
    """The longest table. Of several as long, SPSS's pattern, or else the widest loadings."""

    def rank(block: Block) -> tuple[bool, int, bool, bool, int]:
        return (
            not FACTOR_CORRELATIONS.search(block.title),
            len({row.label or row.number for row in block.rows}),
            bool(_PREFERRED.search(block.title)),
            bool(LOADINGS.search(block.title)),
            sum(len(row.numbers) for row in block.rows),
        )

    titled = [
        b for b in blocks if b.header and len(b.rows) > 2 and LOADINGS.search(b.title)
    ]
    return max(titled or blocks, key=rank)


def read_text(
    content: str | bytes,
    *,
    kind: str | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    missing: Collection[str | float] = (),
    decimal: str | None = None,
    header: bool | None = None,
    transposed: bool | None = None,
    encoding: str | None = None,
) -> Sheet:
    """:func:`read_sheet` of a file's content, with no warnings."""
    if kind not in (None, *KINDS):
        raise ValueError(f"kind must be None or one of {list(KINDS)}; got {kind!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be None, '.' or ','; got {decimal!r}.")
    if any(isinstance(a, str | int | float) for a in (keep, drop, missing)):
        raise ValueError("keep, drop and missing must each be a list.")
    log, choice = Log(), Choice(keep, drop)
    text = unframed(content if isinstance(content, str) else decode(content, encoding, log))
    separator = find_separator(text)
    rows, spaced = split(text, separator), separator == " "
    if not rows:
        raise ValueError("The table is empty.")
    decimal = decimal or find_decimal(((n, c) for n, row in rows for c in row), separator)
    numerals = Numerals(decimal, missing)
    if decimal == ",":
        log.notes.append("The decimal mark is a comma.")

    printed = sum(len(row.cells) for row in rows) <= _MOST_PRINTED
    if kind != "data" and (kind or printed):
        blocks = find_blocks(read_lines(text, None if spaced else rows, numerals), spaced)
        if blocks:
            block = _main(blocks)
            matrix = kind != "loadings" if kind else is_matrix(block)
            if kind or matrix or is_loadings(block, log):
                if len(blocks) > 1:
                    first, last = block.rows[0].number, block.rows[-1].number
                    log.notes.append(f"The table is taken from lines {first} to {last}.")
                if matrix:
                    sheet = read_matrix(block, kind, choice, log)
                    return replace(sheet, n_samples=stated_size(text, log))
                later = blocks[blocks.index(block) + 1 :]
                return read_pattern(block, later, transposed, choice, log)
    return read_rows(rows, separator, numerals, header, choice, log)


def read_sheet(
    file: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    kind: str | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    missing: Collection[str | float] = (),
    decimal: str | None = None,
    header: bool | None = None,
    transposed: bool | None = None,
    encoding: str | None = None,
) -> Sheet:
    """Read rows of data, a correlation or covariance matrix, or a table of loadings.

    The table may be saved from a spreadsheet, typed from a paper, or printed by R, SPSS or
    NumPy. :doc:`/workbench/table` lists the forms. It warns of each column that it leaves
    out and of each guess that may be wrong, and refuses what it cannot tell.

    Parameters
    ----------
    file : path or file object
        For text that you hold, give ``io.StringIO(text)``.
    kind : {"data", "correlation", "covariance", "loadings"}, optional
        If left out, it is told from the table's shape, headings and numbers.
    keep, drop : list of str, optional
        Columns to take in, or to leave out, whatever they look like. By default text,
        identifiers, constants and a column such as ``h2`` are left out.
    missing : list of str or float, optional
        What stands for a hole, such as -99, besides a blank, NA, NaN and their like.
    decimal : {".", ","}, optional
        Needed only if every number that has a mark is like 1,234.
    header : bool, optional
        Whether the first row of data holds names. Needed only if they are numbers.
    transposed : bool, optional
        Whether a table of loadings has a row for each factor.
    encoding : str, optional
        Needed only if it is not UTF-8, UTF-16, Shift_JIS or Windows-1252.

    Returns
    -------
    Sheet

    Examples
    --------
    >>> import io
    >>> import covary
    >>> text = '''
    ... 1. calm     —
    ... 2. rested  .63**   —
    ... 3. tense  −.45*  −.35   —
    ... '''
    >>> sheet = covary.read_sheet(io.StringIO(text))
    >>> sheet.kind, sheet.names
    ('correlation', ('calm', 'rested', 'tense'))
    >>> covary.fit_factors(sheet, 1, n_samples=200).uniquenesses.round(2)
    array([0.19, 0.51, 0.75])
    """
    sheet = read_text(
        file.read() if hasattr(file, "read") else Path(file).read_bytes(),
        kind=kind,
        keep=keep,
        drop=drop,
        missing=missing,
        decimal=decimal,
        header=header,
        transposed=transposed,
        encoding=encoding,
    )
    if unasked := [f"{a} ({why})" for a, why in sheet.left_out.items() if a not in drop]:
        warnings.warn(f"Left out: {in_words(unasked)}.", stacklevel=2)
    for text, option in sheet.doubts:
        warnings.warn(text + f" (See the option {option!r}.)" * bool(option), stacklevel=2)
    return sheet
