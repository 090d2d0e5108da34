"""From bytes to text, and from text to rows of cells."""

import csv
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from covary.sheets.numerals import NUMERAL, plain
from covary.sheets.sheet import Log, Question

# Mostly digits, a table is too little text to choose among all the encodings that there are.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp932": "Shift_JIS",
    "cp1252": "Windows-1252",
}
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "bars",
    "&": "ampersands",
}

_SAMPLED = 150  # lines that choose the separator
_NOT_TEXT = (
    "This is not a text file. From a workbook or a statistics program, copy the cells and "
    "paste them, or save them as CSV."
)
# What surrounds a table in Markdown, LaTeX, Excel's CSV and R's reports. Line ends stay.
_FRAME = re.compile(
    r"^(?: *```.*|sep=.| *[-=_─+]{3}[-=_─|+: ]*|[|: ]*--[-|: ]*|##|#>)$|^(?:##|#>) ", re.M
)
_LATEX = re.compile(
    r"\\(?:begin|end|caption|label)\b.*|\\multicolumn\{\d+\}\{\w+\}|\\[a-zA-Z]+|\\\\|[{}$\\]"
)
_ARRAY = re.compile(r"\s*(?:[\w.]*(?:array|tensor)\()?\[\s*\[", re.I)


class Row(NamedTuple):
    """The cells of a row, and the line on which it starts."""

    line: int
    cells: list[str]


def decode(content: bytes, encoding: str | None, log: Log) -> str:
    """The text of a file."""
    tried = [encoding] if encoding else list(ENCODINGS)
    matches = from_bytes(content, cp_isolation=tried, threshold=10)
    # They come best first, but it rates a column of Unicode minus signs as unlikely UTF-8.
    found = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
    if found is None and encoding:
        raise Question(f"This file is not text in the encoding {encoding}.", "encoding")
    if found is None or "\0" in str(found):
        raise ValueError(_NOT_TEXT)
    if not (encoding or content.isascii() or found.encoding.startswith("utf")):
        name = ENCODINGS.get(found.encoding, found.encoding)
        log.notes.append(
            f"The text is read as {name}. If names look wrong, give its encoding."
        )
    return str(found)


def unframed(text: str) -> str:
    """The text with one kind of line end, and without the marks that only frame a table."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text or text.startswith("%PDF"):
        raise ValueError(_NOT_TEXT)
    if _ARRAY.match(text):  # as NumPy prints one, where a long row takes several lines
        if "..." in text:
            raise ValueError("This array was printed with “...” in place of some numbers.")
        rows = re.findall(r"\[([^][]*)\]", text)
        return "\n".join(",".join(row.replace(",", " ").split()) for row in rows)
    if re.search(r"&.*\\\\", text[:5000]):
        text = _LATEX.sub("", text)
    if "[1,]" in text:  # R's numbers for rows and columns that have no names
        text = re.sub(r"\[(,?\d+,?)\]", lambda m: f" {m[1].replace(',', ' ')} ", text)
    return _FRAME.sub("", text)


def find_separator(text: str) -> str:
    """The one that cuts out the most numbers; a space if none does.

    ``csv.Sniffer`` wants every line alike, which a title or a triangle is not.
    """
    sample = text[:100_000].split("\n")[:_SAMPLED]

    def digits(separator: str) -> int:
        lines = (
            line.split() if separator == " " else line.split(separator) for line in sample
        )
        cells = (
            plain(cell).strip('"*()') for line in lines if len(line) > 1 for cell in line
        )
        return sum(len(cell) for cell in cells if NUMERAL.fullmatch(cell))

    best = max(SEPARATORS, key=digits)
    # Spaces also cut the numbers out of names such as "Item 12", so they must win by far.
    if digits(" ") > 2 * digits(best):
        return " "
    return best if digits(best) else max([*SEPARATORS, " "], key=text[:5000].count)


def split(text: str, separator: str) -> list[Row]:
    """The rows that are not empty."""
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    elif separator == "|":
        text = re.sub(r"^ *\||\| *$", "", text, flags=re.M)
    each = (f"{line}\n" for line in text.split("\n"))
    reader = csv.reader(each, delimiter=separator, skipinitialspace=True)
    rows, line = list[Row](), 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                # A cell may hold a line end, but hardly a whole row.
                if rows and reader.line_num > line:
                    inside = max(cell.count(separator) for cell in cells if "\n" in cell)
                    if separator == " " or inside >= len(rows[-1].cells) > len(cells):
                        raise csv.Error
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f'Line {line} opens a quotation mark (") that it does not close.'
        ) from None
    return rows
