"""Captions, and a figure's labels as HTML."""

import re
from html import escape

CAPTION = re.compile(r"^# (Figure|Table|Explorer): (.*(?:\n# .*)*)", re.M)


def marked_up(text: str) -> str:
    """HTML in which $x$ and `x` await typesetting, and ``x`` is code."""
    html = re.sub(r"``(.+?)``", r"<code>\1</code>", escape(" ".join(text.split())))
    return re.sub(r"([$`])(.+?)\1", r"<tex>\2</tex>", html)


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
