"""The lessons and their order, which the front page's table of contents sets."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2]
ROOT = DOCS.parent
LESSON = re.compile(r"lessons/\w+/plot_(\w+)")


def lessons() -> dict[str, Path]:
    """The document name and the script of each lesson, in the order of the book."""
    listed = re.findall(
        rf"^({LESSON.pattern})$", (DOCS / "index.md").read_text("utf-8"), re.M
    )
    return {doc: ROOT / f"{doc.replace('lessons', 'gallery', 1)}.py" for doc, _ in listed}


class InBookOrder:
    """sphinx-gallery's sort key."""

    def __init__(self, folder: str) -> None:
        self.names = [script.name for script in lessons().values()]

    def __call__(self, filename: str) -> int:
        if (name := Path(filename).name) not in self.names:
            raise ValueError(f"Add {name} to a toctree in docs/index.md.")
        return self.names.index(name)


def number(docname: str) -> int:
    """A lesson's place in the book, counted from 1."""
    return list(lessons()).index(docname) + 1


def part(docname: str) -> str:
    """The caption of the table of contents that lists a lesson."""
    before = (DOCS / "index.md").read_text("utf-8").partition(f"\n{docname}\n")[0]
    return "".join(re.findall(r'^:caption: "?(.+?)"?$', before, re.M)[-1:])
