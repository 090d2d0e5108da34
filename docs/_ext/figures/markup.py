"""The HTML of a cell's figures. Addresses start ``figure:`` until the page is known."""

from html import escape
from typing import Any

import matplotlib.pyplot as plt

from figures import narrow, svg, tables

THEMES = ("light", "dark")
PHONE = "(max-width: 660px)"  # on any wider screen, a wide figure's text is 11 px or more


def figure_html(figure: Any, name: str) -> str:
    """Save each version of a figure. A browser fetches only the one that it shows."""
    plt.close(figure)
    if not (alt := escape(" ".join(figure.get_label().split()))):
        raise ValueError("A figure has no description. Make it with covary.plot.figure.")
    if tables.is_table(figure):
        return tables.as_tables(figure)
    size = 'width="{}" height="{}"'
    wide = size.format(*svg.save(figure, f"{name}-wide"))
    narrow.rearrange(figure)
    slim = size.format(*svg.save(figure, f"{name}-narrow"))
    versions = "".join(
        f'<picture class="on-{theme}">'
        f'<source media="{PHONE}" srcset="figure:{name}-narrow-{theme}.svg" {slim}>'
        f'<img loading="lazy" alt="{alt}" src="figure:{name}-wide-{theme}.svg" {wide}>'
        "</picture>"
        for theme in THEMES
    )
    return f'<a class="plot" href="figure:{name}-wide-light.svg">{versions}</a>'


def thumbnail_html(lesson: str) -> str:
    return "".join(
        f'<img class="thumbnail on-{theme}" loading="lazy" alt="" '
        f'src="figure:{lesson}-thumbnail-{theme}.svg" width="320" height="200">'
        for theme in THEMES
    )
