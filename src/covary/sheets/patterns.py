"""A table of loadings as programs and papers print it: with blanks, and more columns."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from covary.factors.description import LARGE
from covary.factors.given import COMMUNALITY, COMPLEXITY, FACTOR, UNIQUENESS
from covary.sheets.blocks import FACTOR_CORRELATIONS, Block, Cell, bracket_error
from covary.sheets.matrices import square
from covary.sheets.sheet import Choice, Log, Question, Sheet, distinct, lines

LOADINGS = re.compile(
    r"loading|pattern|(factor|component|structure) matrix|負荷|パターン", re.I
)
_OBLIQUE = re.compile(r"pattern|promax|oblimin|oblique|パターン|プロマックス", re.I)
_NOISE = re.compile(r"noise([ ._]var(iance)?)?|psi|ψ", re.I)
_BESIDE = {
    COMMUNALITY: "the communalities",
    UNIQUENESS: "the uniquenesses",
    COMPLEXITY: "the complexities",
    _NOISE: "the noise variances",
    re.compile(r"m|mean|s\.?d\.?|initial|α|alpha|common variance|平均値?|標準偏差", re.I): (
        "not a factor"
    ),
    re.compile(r"(s\.?e\.?|std\.? ?err(or)?|標準誤差|[ptz](-?value)?)( \(\d+\))?", re.I): (
        "about a loading, and not one itself"
    ),
}
_RELIABILITY = re.compile(r"α|ω|alpha|omega|reliability|ave|cr|α ?係数", re.I)
_LARGEST = 1.25  # that a standardised loading comes to, even on factors that lean
_MOST_ITEMS = 128  # in a table that only its numbers mark as loadings
_ROUNDING = 0.03  # of a communality, from loadings with two decimals


def _places(rows: list[list[Cell]]) -> list[list[Cell]]:
    """The cells, gathered into columns by standing over one another."""
    columns: list[list[Cell]] = []
    end = 0
    for cell in sorted((c for row in rows for c in row), key=lambda c: c.start):
        if not columns or cell.start >= end:
            columns.append([])
        columns[-1].append(cell)
        end = max(end, cell.end)
    return columns


def _heads(block: Block, columns: list[list[Cell]]) -> list[str]:
    """What stands over each column, in the lowest line of the header that has something."""
    over = [[list[str]() for _ in columns] for _ in block.header]
    spans = [(column[0].start, max(cell.end for cell in column)) for column in columns]
    for line, words in zip(block.header, over, strict=True):
        for cell in line.words:
            shared = [cell.overlap(*span) for span in spans]
            if any(shared):
                words[int(np.argmax(shared))].append(cell.text)
    return [
        next((" ".join(words[m]) for words in over[::-1] if words[m]), "")
        for m in range(len(columns))
    ]


def _lined_up(block: Block, columns: list[list[Cell]]) -> bool:
    """Whether spaces have kept the columns straight, so that a gap is a blank."""

    def point(cell: Cell) -> int:
        return cell.start + max(cell.text.find("."), cell.text.find(","))

    for column in columns:
        fractions = [cell for cell in column if cell.has_decimals]
        if min(len({f(c) for c in fractions}) for f in (point, lambda c: c.start)) > 1:
            return False
    rows = [row.words[-1:] + row.numbers for row in block.rows]
    padded = any(b.start - a.end > 1 for row in rows for a, b in pairwise(row))
    firsts = [row.numbers[0].start for row in block.rows]
    return padded and max(firsts) > min(firsts) + 2


def _grid(block: Block) -> tuple[np.ndarray, list[str]]:
    """The numbers, with NaN for a blank, and their columns' headings."""
    spaced = block.spaced
    rows = [[cell for cell in row.numbers if not cell.in_brackets] for row in block.rows]
    # In brackets after every loading is its standard error. Other brackets are unclear.
    bracketed = [row for row in block.rows if any(c.in_brackets for c in row.numbers)]
    if bracketed and sum(len(r.numbers) for r in block.rows) != 2 * sum(map(len, rows)):
        raise bracket_error(bracketed[0])
    columns = _places(rows)
    heads, counts = _heads(block, columns), [len(row) for row in rows]
    place = {id(cell): m for m, column in enumerate(columns) for cell in column}
    at = [[place[id(cell)] for cell in row] for row in rows]
    placed = not spaced or (
        all(len(set(row)) == len(row) for row in at) and _lined_up(block, columns)
    )
    even = len(set(counts)) == 1
    if even and not (placed and (all(heads) or not block.header)):
        at = [list(range(counts[0]))] * len(rows)
        heads = heads if len(columns) == counts[0] else [""] * counts[0]
    elif not placed:
        usual = max(counts, key=lambda count: (Counter(counts)[count], count))
        odd = next(n for n, count in enumerate(counts) if count != usual)
        raise ValueError(
            f"Line {block.rows[odd].number} has {counts[odd]} numbers where others have {usual}, "
            "and the spaces do not show which are blank. Write 0 for each blank."
        )
    words = [cell.text for cell in block.heads]
    if len(words) >= len(heads) and (not all(heads) or (spaced and even and not placed)):
        heads = words[-len(heads) :]
    L = np.full((len(rows), len(heads)), np.nan)
    for d, row in enumerate(rows):
        L[d, at[d]] = [cell.value for cell in row]
    return L, heads


def _beside(head: str) -> str:
    return next((what for pattern, what in _BESIDE.items() if pattern.fullmatch(head)), "")


def is_loadings(block: Block, log: Log) -> bool:
    """Whether it is headed as loadings are, or its numbers are the size of theirs."""
    heads, rows = [cell.text for cell in block.heads], block.rows
    if not any(cell.has_decimals for row in rows for cell in row.numbers):
        return False
    if any(p.fullmatch(head) for head in heads for p in (COMMUNALITY, UNIQUENESS, _NOISE)):
        return True
    values = [np.nan_to_num([abs(c.value or 0) for c in row.numbers]) for row in rows]
    longest, wide = max(map(np.linalg.norm, values)), len(rows) < min(map(len, values))
    labelled = all(any(cell.value is None for cell in row.words) for row in rows)
    if wide and (
        max(map(max, values)) <= 1 or all(FACTOR.fullmatch(r.label) for r in rows)
    ):
        return True  # with a row for each factor, perhaps
    if LOADINGS.search(block.title) or any(map(FACTOR.fullmatch, heads)):
        # Under the same headings, a long table of large numbers holds factor scores.
        return bool(longest <= _LARGEST or (labelled and len(rows) <= _MOST_ITEMS / 2))
    if not (LARGE <= longest <= _LARGEST and len(rows) <= _MOST_ITEMS):
        return False
    if heads or not labelled:
        log.doubt(
            "Only the size of its numbers says that this is loadings, not data.", "kind"
        )
    return True


def _factor_correlation(later: list[Block], M: int, log: Log) -> np.ndarray | None:
    for block in later:
        if FACTOR_CORRELATIONS.search(f"{block.title}\n{block.rows[0].label}".lstrip()):
            line = block.rows[0].number
            try:
                Phi = square(block, "correlation", Log())[0]
            except ValueError as error:
                raise ValueError(f"In the factors' correlations: {error}") from None
            if len(Phi) != M:
                raise ValueError(
                    f"The table has {M} factors, but the correlations from line {line} are of "
                    f"{len(Phi)}."
                )
            log.notes.append(f"The factors' correlations are read from line {line} on.")
            return Phi
    return None


def _check_communalities(
    L: np.ndarray, Phi: np.ndarray | None, h2: np.ndarray | None, title: str, log: Log
) -> None:
    """Say so, if these cannot be all the loadings on factors as correlated as we think."""
    if re.search(r"structure|構造", title, re.I):
        log.doubt(
            "A structure matrix holds correlations. The loadings are the pattern matrix."
        )
    elif Phi is None and L.shape[1] > 1:
        checked, apart = False, False
        if h2 is not None and not np.isnan(L).any():
            checked, apart = True, (np.abs(np.vecdot(L, L) - h2) > _ROUNDING).any()
        if apart or (not checked and _OBLIQUE.search(title)):
            log.doubt(
                f"By its {'communalities' if apart else 'title'}, this table's factors are "
                "correlated, but it does not say how much, so they are read as uncorrelated. "
                "Add their matrix below, under the line “Factor correlations”."
            )


def _without_feet(
    L: np.ndarray, labels: list[str], heads: list[str], log: Log
) -> tuple[np.ndarray, list[str], np.ndarray | None]:
    """The table without the reliabilities and the Φ that stand in its last rows; and that Φ."""
    factors = [m for m, head in enumerate(heads) if not _beside(head)]
    M, Phi = len(factors), None
    while len(L) > M + 1:
        named = labels[-M:] == [heads[m] for m in factors] and all(labels[-M:])
        if _RELIABILITY.fullmatch(labels[-1]):
            log.doubt(f"The row “{labels[-1]}” is skipped, as a reliability.")
            L, labels = L[:-1], labels[:-1]
        elif Phi is None and M > 1 and named and len(L) > 2 * M:
            Phi = L[-M:, factors]
            Phi = np.where(np.eye(M), 1, np.where(np.isnan(Phi), Phi.T, Phi))
            log.notes.append(f"The last {M} rows are read as the factors' correlations.")
            L, labels = L[:-M], labels[:-M]
        else:
            break
    return L, labels, Phi


def read_pattern(
    block: Block,
    later: list[Block],
    transposed: bool | None,
    choice: Choice,
    log: Log,
) -> Sheet:
    """A table of loadings. ``later`` are the tables under it, where Φ may be."""
    block.check()
    (L, heads), labels = _grid(block), [row.label for row in block.rows]
    L, labels, under = _without_feet(L, labels, heads, log)
    if len(L) > 3 and np.allclose(L[-1], np.nansum(L[:-1], axis=0), atol=0.011):
        L, labels = L[:-1], labels[:-1]
        log.doubt(
            f"Line {block.rows[len(L)].number} is skipped, as the sum of the rows above."
        )
    if transposed is None and len(L) < sum(not _beside(head) for head in heads):
        raise Question(
            f"This table of loadings has {len(L)} rows and {len(heads)} columns. Is it "
            "transposed, with a row for each factor?",
            "transposed",
        )
    if transposed:
        L, heads, labels = L.T, labels, heads
    if bare := [
        line.number for line in block.bare if block.header or line not in block.above
    ]:
        log.notes.append(f"{lines(bare)} skipped, for having no number.")
    # Numbers only count the rows, and are no names to match another table's by.
    names = distinct([""] * len(L) if all(map(str.isdigit, labels)) else labels, log)
    heads = [f"Factor {int(h) + (heads[0] == '0')}" if h.isdecimal() else h for h in heads]
    header = distinct(heads, log, "Factor ")
    reasons = {name: _beside(name) for name in header}
    misfit = np.abs(np.nansum(L[:, :-1] ** 2, axis=1) - L[:, -1]).max()
    if len(header) > 2 and misfit < _ROUNDING and not any(reasons.values()):
        reasons[header[-1]] = _BESIDE[COMMUNALITY]
    kept, left_out = choice.apply(reasons)

    def column(pattern: re.Pattern[str]) -> np.ndarray | None:
        found = (
            m for m, name in enumerate(header) if left_out.get(name) == _BESIDE[pattern]
        )
        return next((L[:, m] for m in found), None)

    factors = np.array([not reason for reason in reasons.values()])
    Phi = _factor_correlation(later, int(factors.sum()), log) if under is None else under
    if Phi is not None:  # a column that was ticked in is uncorrelated with the rest
        whole = np.eye(len(header))
        whole[np.ix_(factors, factors)] = Phi
        Phi = whole[kept][:, kept]
    h2, u2, noise = column(COMMUNALITY), column(UNIQUENESS), column(_NOISE)
    h2 = 1 - u2 if h2 is None and u2 is not None else h2
    _check_communalities(L[:, factors], Phi, h2, block.title, log)
    if blanks := np.count_nonzero(np.isnan(L[:, kept])):
        log.doubt(
            f"{blanks} of the loadings are blank, and are read as 0. Communalities and rotations "
            "are then only approximate."
        )
    columns = tuple(name for name in header if name not in left_out)
    W = np.nan_to_num(L[:, kept])
    return Sheet(
        "loadings", W, columns, names, header, left_out, log.notes, log.doubts, Phi, noise
    )
