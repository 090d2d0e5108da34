"""Rows of data: which line holds the names, and which lines hold the cases."""

import re
from collections import Counter

import numpy as np

from covary.sheets.columns import reason_to_leave_out, suspect_codes
from covary.sheets.numerals import Numerals
from covary.sheets.sheet import Choice, Log, Question, Sheet, distinct, lines, quoted
from covary.sheets.text import Row

_SAMPLED = 300  # rows that tell which columns hold numbers
_SUMMARY = re.compile(
    r"(grand )?totals?|sums?|means?|averages?|median|sd|std\.?( ?dev\w*\.?)?|min|max|count"
    r"|合計|総計|平均値?|標準偏差",
    re.I,
)


def _numeric_columns(rows: list[Row], numerals: Numerals) -> list[int]:
    sample = [row.cells for row in rows[:: len(rows) // _SAMPLED + 1]]
    counted = [cells for cells in sample if any(map(numerals.is_number, cells))]
    if not counted:
        raise ValueError(
            "No number was found in this table. Answers in words, such as “agree”, must be "
            "coded as numbers first."
        )
    balance: Counter[int] = Counter()
    for cells in counted:
        for d, cell in enumerate(cells):
            balance[d] += numerals.is_number(cell) - (numerals.read(cell) is None)
    return [d for d, numbers in balance.items() if numbers > 0] or list(balance)


def _find_header(
    rows: list[Row], numerals: Numerals, header: bool | None, log: Log
) -> tuple[Row | None, int]:
    """The row of names, and the place of the first row after it."""
    numeric = _numeric_columns(rows, numerals)

    def over_numbers(row: Row) -> list[str]:
        return [row.cells[d] for d in numeric if d < len(row.cells)]

    def words(row: Row) -> int:
        return len({cell for cell in over_numbers(row) if numerals.read(cell) is None})

    counts = [sum(map(numerals.is_number, over_numbers(row))) for row in rows[:_SAMPLED]]
    first = next(
        n for n, count in enumerate(counts) if 2 * count > max(counts) or not max(counts)
    )
    if header is not False and first:
        # A title, a row of units and a row of groups all have fewer different words.
        width = len(rows[first].cells)
        best = max(
            range(first), key=lambda n: (words(rows[n]), len(rows[n].cells) <= width)
        )
        if 2 * words(rows[best]) >= len(numeric):
            return rows[best], best + 1

    row = rows[first]
    values = [numerals.read(cell) for cell in over_numbers(row) if numerals.is_number(cell)]
    counting = len(values) > 2 and bool(np.all(np.diff(np.array(values, float)) == 1))
    named_anyway = counting or words(row) > 0
    if header is None:
        what = (
            "the columns' names"
            if named_anyway
            else "data, since no row of names was found"
        )
        log.doubt(f"Line {row.line} is mostly numbers. It is read as {what}.", "header")
    if named_anyway if header is None else header:
        return row, first + 1
    while first and counts[first - 1] and not words(rows[first - 1]):
        first -= 1  # cases that are mostly holes
    return None, first


def _cases(top: Row | None, rows: list[Row], numerals: Numerals, log: Log) -> list[Row]:
    """Without repeated names, units, remarks, and the totals at the foot."""
    cases, wordy, totals = [], [], []
    for row in rows:
        if any(map(numerals.is_number, reversed(row.cells))):
            cases.append(row)
        elif (
            cases
            and top
            and len(set(row.cells) - {"", *top.cells}) > len(top.cells) / 2 > 1
        ):
            raise ValueError(
                f"Line {row.line} has words and no number, like the names of a second table. "
                "Give one table, with each case on one line."
            )
        else:
            wordy.append(row.line)
    if wordy:
        log.notes.append(f"{lines(wordy)} skipped, for having no number.")
    while cases and _SUMMARY.fullmatch(next(filter(None, cases[-1].cells)).strip(" :")):
        totals.append(cases.pop().line)
    if totals:
        log.doubt(f"{lines(totals[::-1])} skipped, as a summary of the rows above.")
    return cases


def _square(names: list[str], cases: list[Row], separator: str, log: Log) -> list[str]:
    """Give every row one length, where that can be done safely. Return the names."""
    width = Counter(len(row.cells) for row in cases).most_common(1)[0][0]
    if not names:
        names = [""] * (width if separator == " " else max(len(r.cells) for r in cases))
    elif len(names) == width - 1 and sum(r.cells[-1] != "" for r in cases) > len(cases) / 2:
        if len({row.cells[0] for row in cases}) < len(cases):
            raise ValueError(
                f"There are {len(names)} names, but line {cases[0].line} and most others have "
                f"{width} cells. Give each column a name."
            )
        names = ["", *names]  # R writes no name over the names of the rows
    short, width = [], len(names)
    for line, cells in cases:
        if any(map(str.strip, cells[width:])):
            hint = " A decimal comma needs quotation marks, or semicolons between cells."
            raise ValueError(
                f"Line {line} has {len(cells)} cells, but the table has {width} columns."
                + hint * (separator == ",")
            )
        if len(cells) < width and separator == " ":
            raise ValueError(
                f"Line {line} has {len(cells)} cells, but the table has {width} columns, and "
                "spaces do not show which are missing. Write NA for each."
            )
        if any(names[len(cells) :]) or (len(cells) < width and not any(names)):
            short.append(line)
        cells[width:] = []
        cells += [""] * (width - len(cells))
    if short:
        log.doubt(f"{lines(short)} short of {width} cells. The last are taken as missing.")
    return names


def read_rows(
    rows: list[Row],
    separator: str,
    numerals: Numerals,
    header: bool | None,
    choice: Choice,
    log: Log,
) -> Sheet:
    """A table with a row for each case and a column for each variable."""
    top, start = _find_header(rows, numerals, header, log)
    if above := [row.line for row in rows[: start - bool(top)]]:
        log.notes.append(f"{lines(above)} skipped, as a title: {quoted(rows[0].cells[0])}.")
    cases = _cases(top, rows[start:], numerals, log)
    if not cases:
        raise Question("There is a row of names, but no data under it.", "header")
    heads = _square(
        [name.strip() for name in top.cells] if top else [], cases, separator, log
    )

    found = [
        (head, cells)
        for head, cells in zip(
            heads, zip(*(r.cells for r in cases), strict=True), strict=True
        )
        if head or any(map(str.strip, cells))
    ]
    names, numbers = distinct((head for head, _ in found), log), [row.line for row in cases]
    reasons, columns = {}, list[np.ndarray]()
    for name, (head, cells) in zip(names, found, strict=True):
        values, text = numerals.column(cells)
        strays = [(numbers[n], cells[n]) for n in np.flatnonzero(text).tolist()]
        unnamed = top is not None and not head and not columns
        reasons[name] = reason_to_leave_out(name, unnamed, values, strays)
        columns.append(values)
        if strays and name in choice.keep:
            log.notes.append(
                f"In {name}, each cell that is not a number is taken as missing."
            )

    kept, left_out = choice.apply(reasons)
    Y = np.array(columns).T[:, kept]
    variables = tuple(name for name in names if name not in left_out)
    if len(Y) > 4 and Y.size and np.allclose(Y[-1], np.nansum(Y[:-1], axis=0), rtol=1e-4):
        Y = Y[:-1]
        log.doubt(f"Line {numbers[-1]} is skipped, since it is the sum of the rows above.")
    log.doubts += suspect_codes(Y, variables)
    return Sheet("data", Y, variables, variables, names, left_out, log.notes, log.doubts)
