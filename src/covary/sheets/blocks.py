"""A printout, cut into its tables. Each row is a label and some numbers, in their places."""

import math
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from covary.factors.given import FACTOR, FOOTER
from covary.sheets.numerals import NUMERAL, Numerals, plain
from covary.sheets.sheet import quoted
from covary.sheets.text import Row

FACTOR_CORRELATIONS = re.compile(
    r"(factor|component) (inter)?correlation|^correlation with|因子(間)?相関|^phi\b", re.I
)
_REMARK = re.compile(r"(table|tab\.|表|notes?[.:].*|注[.:)）].*|.*[=<>]|the .* is)", re.I)
_WORD = re.compile(r'"[^"]*"|(?i:factor|faktor|component) \d+(?!\S)|\S+')
# What print adds to a number: stars and notes, a reliability's brackets, a standard error.
_ADDED = re.compile(r"[*†‡]+|(?<=\d)[abc]$|(?<=[\d*]) *[(\[].*[)\]]$")
_WRAP = 10_000  # wider than any line, so that a wrapped table's columns keep their order


class Cell(NamedTuple):
    """Some text, its number if it has one, and the places where it starts and ends."""

    text: str
    value: float | None
    start: int
    end: int

    @property
    def has_decimals(self) -> bool:
        return self.value is not None and bool(re.search(r"[.,·]\d", self.text))

    @property
    def in_brackets(self) -> bool:
        return self.text.startswith(("(", "["))

    def overlap(self, start: int, end: int) -> int:
        return max(min(self.end, end) - max(self.start, start), 0)


@dataclass
class Line:
    """The ``words`` that label a line, and the ``numbers`` from its first number on."""

    number: int
    words: list[Cell]
    numbers: list[Cell]

    @property
    def label(self) -> str:
        return " ".join(cell.text for cell in self.words)


@dataclass
class Block:
    """One table. ``above`` is all the text since the last, and ``header`` the end of that."""

    spaced: bool  # whether it is set out with spaces, and has no other separator
    above: list[Line]
    header: list[Line]
    rows: list[Line] = field(default_factory=list)
    # Labels with no number: a variable that is all blanks, or a heading among the rows.
    bare: list[Line] = field(default_factory=list)

    @property
    def title(self) -> str:
        return "\n".join(line.label for line in self.above[-5:])

    @property
    def heads(self) -> list[Cell]:
        return self.header[-1].words if self.header else []

    def check(self) -> None:
        """Refuse text among the numbers, which would otherwise pass for a blank."""
        numbers = [c for row in self.rows for c in row.numbers if c.value is not None]
        places = {place for cell in numbers for place in range(cell.start, cell.end)}
        for row in self.rows:
            mistyped = [c for c in row.words[1:] if re.match(r"[-−]?\w?[.,]\d", c.text)]
            among = row.numbers if self.spaced else row.words[1:] + row.numbers
            words = [c for c in among if c.value is None and c.end - 1 in places]
            for cell in mistyped + words:
                raise ValueError(
                    f"Line {row.number} has {quoted(cell.text)}, not a number."
                )
            row.numbers = [cell for cell in row.numbers if cell.value is not None]


def bracket_error(row: Line) -> ValueError:
    return ValueError(
        f"Line {row.number} has a number in brackets, which may be negative, or a standard "
        "error. Give it a minus sign, or take it out."
    )


def _cell(text: str, start: int, end: int, numerals: Numerals) -> Cell:
    text = text.strip()
    core = _ADDED.sub("", text).strip("()")
    too_small = core.startswith("<") and NUMERAL.fullmatch(plain(core[1:]))
    return Cell(text, math.nan if too_small else numerals.read(core), start, end)


def _spaced(text: str, numerals: Numerals) -> list[Cell]:
    """The words of a line, placed as on a terminal, where a Japanese letter takes two."""
    text = text.expandtabs()
    widths = (1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
    at = list(accumulate(widths, initial=0))
    return [
        _cell(word[0].strip('"'), at[word.start()], at[word.end()], numerals)
        for word in _WORD.finditer(text)
        if word[0] != "|"  # Stata's rules
    ]


def _line(number: int, cells: list[Cell], spaced: bool) -> Line:
    values = [cell.value for cell in cells if cell.value is not None]
    fractions = [n for n, cell in enumerate(cells) if cell.has_decimals]
    if fractions[:1] == [0] and len(cells) > 1 and cells[1].value is None:
        del fractions[0]  # the number of an item, such as 2.1
    if not fractions and len(values) > 1 and values[0] in (0, 1):
        counting = [values[0] + n for n in range(len(values))]
        if values == counting:  # columns that are called 1, 2, 3
            return Line(number, cells, [])
    first = fractions[0] if fractions else len(cells)
    if not spaced:
        first = next((n for n, c in enumerate(cells[:first]) if c.value is not None), first)
        while first < len(cells) - 1 and cells[first + 1].value is None and first == 0:
            first += 2  # a column of numbers before the labels
    while first and cells[first - 1].value is not None:
        first -= 1
    line = Line(number, cells[:first], cells[first:])
    if fractions and not (spaced or first) and cells[-1].value is None:
        line = Line(number, cells[-1:], cells[:-1])  # its label is in the last column
    remark = _REMARK.fullmatch(line.label) and (spaced or len(line.numbers) < 2)
    return Line(number, cells, []) if remark else line


def read_lines(text: str, rows: list[Row] | None, numerals: Numerals) -> list[Line]:
    """Those that are more than dashes: of ``rows``, or else of text set out with spaces."""
    if rows is None:
        found = [(n, _spaced(line, numerals)) for n, line in enumerate(text.split("\n"), 1)]
    else:
        found = [
            (n, [_cell(c, d, d + 1, numerals) for d, c in enumerate(cells) if c.strip()])
            for n, cells in rows
        ]
    return [
        _line(n, cells, rows is None)
        for n, cells in found
        if len(cells) == 1 or not all(math.isnan(cell.value or 0) for cell in cells)
    ]


def _is_header(line: Line, row: Line, spaced: bool) -> bool:
    """Whether a line of text heads the columns of a row, and is not just a label or a title."""
    cells = line.words
    if sum(bool(FACTOR.fullmatch(c.text)) or c.value is not None for c in cells) > 1:
        return True
    if not spaced:
        return cells[-1].start >= row.numbers[0].start and bool(row.words or cells[1:])
    gaps = (b.start - a.end for a, b in pairwise(cells))
    return cells[0].start > (row.words + row.numbers)[0].end or max(gaps, default=0) > 1


def _start(above: list[Line], row: Line, spaced: bool) -> Block:
    headers = [n for n, line in enumerate(above) if _is_header(line, row, spaced)]
    if not headers:  # names with single spaces between them look like any other text
        headers = [
            n for n, a in enumerate(above) if len(a.words) >= max(len(row.numbers), 2)
        ]
    if not headers:
        return Block(spaced, above, [], [row], above[-1:])
    last = headers[-1]
    first = last - 1 if last - 1 in headers else last
    return Block(spaced, above, above[first : last + 1], [row], above[last + 1 :])


def _unwrap(block: Block, more: Block) -> bool:
    """Join on the further columns of a table that was too wide for its page, if they are."""
    known = {line.label: line for line in block.bare + block.rows}
    heads = {cell.text for cell in block.heads}
    if not (heads and more.heads) or heads & {cell.text for cell in more.heads}:
        return False
    others = [line for line in more.above + more.rows if line not in more.header]
    if len(known) < len(block.rows) or not all(line.label in known for line in others):
        return False
    shift = (block.heads[-1].end // _WRAP + 1) * _WRAP

    def shifted(cells: list[Cell]) -> list[Cell]:
        return [c._replace(start=c.start + shift, end=c.end + shift) for c in cells]

    block.heads.extend(shifted(more.heads))
    for row in more.rows:
        known[row.label].numbers += shifted(row.numbers)
    block.rows = sorted((a for a in known.values() if a.numbers), key=lambda a: a.number)
    block.bare = [line for line in block.bare if not line.numbers]
    return True


def find_blocks(lines: list[Line], spaced: bool) -> list[Block]:
    """The tables in a printout, without the sums of squares at their feet."""
    blocks: list[Block] = []
    above: list[Line] = []
    ended = True
    for line in lines:
        if not line.numbers:
            above.append(line)
            continue
        titled = any(FACTOR_CORRELATIONS.search(a.label) for a in above)
        if FOOTER.match(line.label):
            ended = True
        elif ended or titled or any(_is_header(a, line, spaced) for a in above):
            if blocks and not ended:
                headed = (n for n, a in enumerate(above) if _is_header(a, line, spaced))
                blocks[-1].bare += above[: next(headed, 0)]
            blocks.append(_start(above, line, spaced))
            ended = False
        elif FACTOR_CORRELATIONS.search(line.label) and not FACTOR_CORRELATIONS.search(
            blocks[-1].rows[0].label
        ):
            blocks.append(Block(spaced, above, [], [line]))
        else:
            blocks[-1].rows.append(line)
            blocks[-1].bare += above
        above = []
    if blocks and not ended:
        blocks[-1].bare += above[:1]
    joined: list[Block] = []
    for block in blocks:
        _numbers_in_labels(block)
        if block.rows and not (joined and _unwrap(joined[-1], block)):
            joined.append(block)
    return joined


def _numbers_in_labels(block: Block) -> None:
    """Give back the 3 of "Item 3", and take away a first column that numbers the rows."""
    rows = block.rows
    if not any(cell.has_decimals for row in rows for cell in row.numbers):
        return

    def starts_whole(row: Line) -> bool:
        first = row.numbers[0]
        return not first.has_decimals and first.value is not None and first.value >= 0

    labels = [row.label for row in rows]
    firsts = {row.numbers[0].value for row in rows}
    numbered = len(firsts) == len(rows) > 1 and all(map(starts_whole, rows))
    for row, label in zip(rows, labels, strict=True):
        shared = labels.count(label) > 1
        if numbered or (shared and label and starts_whole(row)):
            first = row.numbers.pop(0)
            row.words += [first] * shared
    block.bare = sorted(
        block.bare + [r for r in rows if not r.numbers], key=lambda a: a.number
    )
    block.rows = [row for row in rows if row.numbers]
