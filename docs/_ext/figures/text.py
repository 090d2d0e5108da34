"""Captions, and a figure's labels as HTML."""

import re
from html import escape
from typing import Any

CAPTION = re.compile(r"^# (Figure|Table|Explorer): (.*(?:\n# .*)*)", re.M)
_PIECE = re.compile(r"``(?P<code>.+?)``|(?P<mark>[$`])(?P<tex>.+?)(?P=mark)|.[^$`]*")


def _curled(words: str) -> str:
    return escape(re.sub(r'"(.*?)"', r"“\1”", words).replace("'", "’"))


def marked_up(text: str) -> str:
    """HTML in which $x$ and `x` await typesetting, and ``x`` is code."""

    def piece(found: re.Match[str]) -> str:
        if found["code"]:
            return f"<code>{escape(found['code'])}</code>"
        return f"<tex>{escape(found['tex'])}</tex>" if found["tex"] else _curled(found[0])

    return _PIECE.sub(piece, " ".join(text.split()))


def table_html(table: Any) -> str:
    """A ``covary.Table``, with true minus signs."""
    return re.sub(r'(class="number"[^>]*>)-(?=\d)', r"\1−", table._repr_html_())


def captions(cell: str) -> list[str]:
    """Each ``# Figure:``, ``# Table:`` or ``# Explorer:`` comment in a cell's code."""
    cell = re.sub(r"^# sphinx_gallery_.*", "", cell, flags=re.M)
    return [marked_up(text.replace("\n# ", " ")) for _, text in CAPTION.findall(cell)]


def captioned(html: str, caption: str) -> str:
    return f'<figure class="captioned">{html}<figcaption>{caption}</figcaption></figure>'


def with_captions(outputs: list[str], cell: str) -> list[str]:
    """One caption serves everything that a cell shows; several go to one thing each."""
    found = captions(cell)
    if not outputs or not found:
        return outputs
    if len(found) == 1:
        outputs = ["".join(outputs)]
    if len(found) != len(outputs):
        raise ValueError(
            f"A cell shows {len(outputs)} things, and has {len(found)} captions."
        )
    return list(map(captioned, outputs, found))
