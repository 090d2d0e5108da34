"""Captions, and a figure's labels as HTML."""

import re
from html import escape

_CAPTION = re.compile(r"^# (Figure|Table|Explorer): (.*(?:\n# .*)*)", re.M)


def marked_up(text: str) -> str:
    """HTML in which $x$ and `x` await typesetting, and ``x`` is code."""
    html = re.sub(r"``(.+?)``", r"<code>\1</code>", escape(" ".join(text.split())))
    return re.sub(r"([$`])(.+?)\1", r"<tex>\2</tex>", html)


def captions(cell: str) -> list[str]:
    """Each ``# Figure:``, ``# Table:`` or ``# Explorer:`` comment in a cell's code."""
    cell = re.sub(r"^# sphinx_gallery_.*", "", cell, flags=re.M)
    return [marked_up(text.replace("\n# ", " ")) for _, text in _CAPTION.findall(cell)]
