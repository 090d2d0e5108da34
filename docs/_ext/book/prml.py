"""The tables of ``prml.md``, which also tell each lesson and search about PRML's numbers."""

import re
from dataclasses import dataclass
from itertools import groupby

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from book.contents import DOCS, LESSON

PAGE = DOCS / "prml.md"
_ROW = re.compile(r"\| (\d[\d.–]+) \| (.+) \| \[.*\]\((.+)\) \|")


@dataclass(frozen=True)
class Row:
    kind: str  # "section", "equation" or "exercise"
    printed: str  # "12.39", or a range such as "12.64–65"
    subject: str
    target: str  # a document's name, or "#label"

    @property
    def numbers(self) -> list[str]:
        first, _, last = self.printed.partition("–")
        chapter, _, start = first.rpartition(".")
        return [f"{chapter}.{n}" for n in range(int(start), int(last or start) + 1)]


def rows() -> list[Row]:
    found, kind = [], ""
    for line in PAGE.read_text("utf-8").splitlines():
        if head := re.match(r"\| (section|equation|exercise) \|", line):
            kind = head[1]
        elif row := _ROW.fullmatch(line):
            found.append(Row(kind, row[1], row[2], row[3].removesuffix(".md")))
        elif line.startswith("| "):
            raise ValueError(
                f"{PAGE.name} needs a number, a subject and one link in: {line}"
            )
    return found


def cite(kind: str, cited: list[Row]) -> str:
    """Such as "equations 12.35–36 and 12.64–65"."""
    *others, last = (row.printed for row in cited)
    plural = "s" if others or len(cited[0].numbers) > 1 else ""
    return f"{kind}{plural} " + (f"{', '.join(others)} and {last}" if others else last)


def _covered_by(target: str) -> list[str]:
    here = (row for row in rows() if row.target == target)
    return [cite(kind, list(group)) for kind, group in groupby(here, lambda row: row.kind)]


def add_to_lesson(app: Sphinx, doctree: nodes.document) -> None:
    """Say under a lesson's answer which parts of PRML it covers."""
    if not (lesson := LESSON.fullmatch(app.env.docname)):
        return
    app.env.note_dependency(PAGE)
    parts = _covered_by(lesson[0])
    if practised := _covered_by(f"#exercises-{lesson[1]}"):
        parts.append(f"{' and '.join(practised)} (worked in the exercises)")
    if parts:
        title = nodes.inline("", "Bishop’s PRML")
        link = addnodes.pending_xref(
            "", title, refdomain="std", reftype="doc", reftarget="/prml", refexplicit=True
        )
        line = nodes.paragraph("", "In ", link, classes=["prml"])
        line += nodes.Text(f": {'; '.join(parts)}.")
        answer = next(n for n in doctree.findall(nodes.Element) if "answer" in n["classes"])
        answer.parent.insert(answer.parent.index(answer) + 1, line)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_to_lesson)
