"""A correlation or covariance matrix: whole or one triangle, with or without its diagonal."""

import math
import re

import numpy as np

from covary.sheets.blocks import Block, Cell, Line, bracket_error
from covary.sheets.sheet import Choice, Log, Sheet, distinct, lines

# What papers and SPSS print beside a matrix, as columns or as rows.
_BESIDE = re.compile(
    r"m|means?|s\.?d\.?|std\.? ?(dev\w*\.?)?|n|α|alpha|ω|range|min|max|total|sig\b.*"
    r"|平均値?|標準偏差",
    re.I,
)
_SPSS = re.compile(r"^Correlation (?=.)| Pearson Correlation$")
_SIZE = re.compile(r"\b[Nn] ?= ?(\d{1,3}(?:[.,]\d{3})+|\d+)(?![.,]?\d| ?(?:[-–]|to) ?\d)")
_NUMBERING = re.compile(r"^\(?\d+[.)]? +(?=\D)")


def _name(line: Line) -> str:
    return _NUMBERING.sub("", _SPSS.sub("", line.label))


def _entries(block: Block) -> tuple[list[Line], list[list[Cell]], list[str], list[str]]:
    """The matrix's own rows, their numbers and its headings; and what stood beside it."""
    heads = [cell.text for cell in block.heads]
    names = {_name(line) for line in block.rows + block.bare}
    rows = [r for r in block.rows if r.label in heads or not _BESIDE.fullmatch(r.label)]
    beside = [bool(_BESIDE.fullmatch(head)) and head not in names for head in heads]
    large = any(abs(cell.value or 0) > 1 for row in block.rows for cell in row.numbers)
    if any(row.label.startswith("Sig.") for row in block.rows):
        rows = [row for row in rows if _SPSS.search(row.label)] or rows
    elif not large and sum(beside) + len(block.rows) - len(rows) == 1:
        # Alone among correlations, N is neuroticism or the like.
        rows, beside = block.rows, [False] * len(heads)
    middle = max((n for n, extra in enumerate(beside) if not extra), default=0)
    before, after = sum(beside[:middle]), sum(beside[middle:])
    cells = [
        [
            cell
            for cell in row.numbers[before : len(row.numbers) - after]
            if cell.value is not None and not math.isnan(cell.value)
        ]
        for row in rows
    ]
    own = [head for head, extra in zip(heads, beside, strict=True) if not extra]
    others = [h for h in heads if h not in own] + [
        r.label for r in block.rows if r not in rows
    ]
    return rows, cells, own, list(dict.fromkeys(others))


def _shape(counts: list[int]) -> tuple[str, list[int]]:
    """The part of a matrix whose rows come nearest to these lengths, and its own lengths."""
    D = len(counts)
    shapes = [("whole", [D - n] * D) for n in (0, 1)]
    shapes += [("lower", list(range(n, D + n))) for n in (1, 0)]
    shapes += [("upper", list(range(n, D + n))[::-1]) for n in (1, 0)]
    return max(shapes, key=lambda shape: np.equal(shape[1], counts).sum())


def _numbers(cells: list[list[Cell]]) -> list[list[float]]:
    return [[cell.value or 0.0 for cell in row] for row in cells]


def is_matrix(block: Block) -> bool:
    """Whether its rows have its columns' names, or it is a triangle, or it is symmetric."""
    rows, cells, heads, _ = _entries(block)
    names, counts = [_name(row) for row in rows], [len(row) for row in cells]
    if len(rows) < 2:
        return False
    if len(set(names) & set(heads)) > 0.7 * len(names):
        return True
    (shape, lengths), values = _shape(counts), _numbers(cells)
    if shape != "whole":  # a slip in typing leaves a triangle a triangle
        return bool(np.mean(np.equal(counts, lengths)) > 0.7)
    if counts != lengths:
        return False
    if counts[0] < len(counts):
        values = [[*row[:d], 1.0, *row[d:]] for d, row in enumerate(values)]
    S = np.array(values)
    one_sided = not (np.triu(S, 1).any() and np.tril(S, -1).any())
    ones = counts[0] == len(S) and (S.diagonal() == 1).all() and np.abs(S).max() <= 1
    return bool(ones or one_sided or np.mean(S == S.T) > 0.8)


def square(block: Block, kind: str | None, log: Log) -> tuple[np.ndarray, list[str]]:
    """The whole matrix, and its variables' names."""
    block.check()
    rows, cells, heads, beside = _entries(block)
    counts, values, names = [len(c) for c in cells], _numbers(cells), list(map(_name, rows))
    shape, lengths = _shape(counts)
    for row, count, length in zip(rows, counts, lengths, strict=True):
        if count != length:
            raise ValueError(
                f"Line {row.number} has {count} numbers, where a matrix of {len(rows)} rows needs "
                f"{length}. Give the whole matrix, or one whole triangle."
            )
    brackets = [sum(cell.in_brackets for cell in row) for row in cells]
    if any(brackets) and set(brackets) != {1}:  # one in each row is a reliability
        raise bracket_error(rows[np.flatnonzero(brackets)[0]])
    if shape == "whole" and sorted(set(names)) == sorted(heads) and lengths[0] == len(rows):
        values = [[row[heads.index(name)] for name in names] for row in values]
    if beside:
        log.notes.append(f"Not part of the matrix, and skipped: {', '.join(beside)}.")
    if shape == "upper":  # read backwards, it is a lower triangle
        values, names, heads = [v[::-1] for v in values[::-1]], names[::-1], heads[::-1]
        cells = [row[::-1] for row in cells[::-1]]
    if shape != "whole":
        log.notes.append(
            f"The {shape} triangle is given, and the other is its mirror image."
        )
        # A row with no number is the first of a triangle that has no diagonal.
        edge = [a for a in block.bare if (a.number < rows[0].number) == (shape == "lower")]
        if values[0] and _lacks_diagonal(
            values, cells, names, heads, bool(edge), kind, log
        ):
            other = [h for h in heads if h not in names and not h.strip("().").isdigit()]
            first = _name(edge[-1]) if edge else other[-1] if other else ""
            values, names = [[], *values], [first, *names]

    D = len(values)
    if len(values[-1]) < D:
        if kind == "covariance":
            raise ValueError("A covariance matrix needs its diagonal, the variances.")
        log.notes.append("There is no diagonal, so it is taken to be 1.")
        values = [[*row[:d], 1.0, *row[d:]] for d, row in enumerate(values)]
    S = np.array([row + [0.0] * (D - len(row)) for row in values])
    if not (np.triu(S, 1).any() and np.tril(S, -1).any()):
        S = S + S.T - np.diag(S.diagonal())
    bracketed = any(brackets)
    if (kind == "correlation" or (bracketed and not kind)) and (S.diagonal() != 1).any():
        if np.abs(S).max() > 1:
            raise ValueError(
                f"A correlation is at most 1, but this has {np.abs(S).max():g}."
            )
        log.doubt(
            "The diagonal is taken to hold reliabilities, and is replaced by 1.", "kind"
        )
        np.fill_diagonal(S, 1)
    if not all(names) and len(heads) == D:
        names = heads
    return (S[::-1, ::-1], names[::-1]) if shape == "upper" else (S, names)


def _lacks_diagonal(
    values: list[list[float]],
    cells: list[list[Cell]],
    names: list[str],
    heads: list[str],
    row_before: bool,
    kind: str | None,
    log: Log,
) -> bool:
    """Of a lower triangle whose rows have 1, 2, 3, ... numbers."""
    ends = np.array([row[-1] for row in values])
    if kind == "covariance" or (ends == 1).all() or np.abs(ends).max() > 1:
        return False
    if all(row[-1].in_brackets for row in cells):
        return False
    if set(names) <= set(heads) and not row_before:
        return False
    if not (kind or row_before or (ends <= 0).any() or names[-2:][0] in heads):
        log.doubt(
            "This is read as correlations without their diagonal. It may be small covariances, "
            "with theirs.",
            "kind",
        )
    return True


def stated_size(text: str, log: Log) -> int | None:
    """The number of cases, if the text around a matrix gives just one."""
    found = {re.sub(r"\D", "", size) for size in _SIZE.findall(text)}
    if len(found) != 1:
        return None
    log.notes.append(f"The text says that N = {(N := int(found.pop()))}.")
    return N


def read_matrix(block: Block, kind: str | None, choice: Choice, log: Log) -> Sheet:
    """A matrix of correlations or covariances."""
    S, found = square(block, kind, log)
    names = distinct(found, log)
    if skipped := [line.number for line in block.bare if _name(line) not in found]:
        log.notes.append(f"{lines(skipped)} skipped, for having no number.")
    ones = np.allclose(S.diagonal(), 1, rtol=0, atol=1e-9)
    if not (kind or ones) and np.abs(S).max() <= 1:
        log.doubt(
            "The diagonal is not 1, so this is read as covariances. If it holds reliabilities "
            "or communalities, read it as correlations.",
            "kind",
        )
    if (S != S.T).any() and np.allclose(S, S.T, rtol=0, atol=0.0011 * S.diagonal().min()):
        S = (S + S.T) / 2  # the two sides were rounded apart
    kept, left_out = choice.apply(dict.fromkeys(names, ""))
    variables = tuple(name for name in names if name not in left_out)
    kind = kind or ("correlation" if ones else "covariance")
    S = S[kept][:, kept]
    return Sheet(kind, S, variables, variables, names, left_out, log.notes, log.doubts)
