"""Fitting a figure's words into a narrow space: labels, ticks, legends and colour bars."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.ticker import AutoLocator

from figures.svg import SMALLEST


def shrink(text: Any) -> None:
    text.set_size(max(SMALLEST, 0.9 * text.get_size()))


def fewer_ticks(axis: Any, most: int) -> None:
    """Automatic ticks that do not change with the panel's size, once that is measured."""
    if isinstance(axis.get_major_locator(), AutoLocator):
        axis.get_major_locator().set_params(nbins=most, steps=[1, 2, 5, 10])


def wrap(text: Any, room: float, renderer: Any) -> None:
    """Break a label into lines that fit, and never inside a formula."""
    side = "height" if text.get_rotation() == 90 else "width"

    def fits(words: str) -> bool:
        text.set_text(words)
        return getattr(text.get_window_extent(renderer), side) <= room

    whole, lines = text.get_text(), []
    if not whole or fits(whole):
        return
    for paragraph in whole.splitlines():
        line = ""
        for word in re.findall(r"(?:\$.*?\$|\S)+", paragraph):
            if line and not fits(f"{line} {word}"):
                lines.append(line)
                line = ""
            line = f"{line} {word}".strip()
        lines.append(line)
    text.set_text("\n".join(lines))


def legend(figure: Any, old: Any, renderer: Any) -> Any:
    """The same key, outside the panels, in as few rows as fit."""
    old.set_visible(False)
    room = figure.bbox.width
    for text in old.texts:
        text.set_size(SMALLEST)
        wrap(text, room - 40, renderer)
    widths = np.array([text.get_window_extent(renderer).width for text in old.texts])
    handle = 3.5 * SMALLEST  # with the spaces round it

    def fits(columns: int) -> bool:
        return sum(c.max() + handle for c in np.array_split(widths, columns)) <= room

    choices = (-(-len(widths) // rows) for rows in range(1, len(widths) + 1))
    return figure.legend(
        old.legend_handles,
        [text.get_text() for text in old.texts],
        labelcolor=[text.get_color() for text in old.texts],
        title=old.get_title().get_text(),
        ncols=next(filter(fits, choices), 1),
        loc="upper center",
        fontsize=SMALLEST,
        title_fontsize=SMALLEST,
        handlelength=1.8,
        handletextpad=0.7,
        columnspacing=1,
        borderpad=0,
        borderaxespad=0,
        frameon=False,
    )


def colour_bar(figure: Any, old: Any) -> Any:
    """The same scale, lying down."""
    old.ax.set_visible(False)
    bar = figure.colorbar(
        old.mappable,
        cax=figure.add_axes((0.15, 0, 0.7, 8 / figure.bbox.height)),
        orientation="horizontal",
    )
    fewer_ticks(bar.long_axis, 5)
    bar.set_label(old.long_axis.get_label_text(), size=SMALLEST + 1)
    bar.ax.tick_params(labelsize=SMALLEST)
    return bar.ax


def stand_if_crowded(ax: Any, renderer: Any) -> None:
    """Turn the labels along the bottom on end, if they would touch."""
    boxes = [label.get_window_extent(renderer).padded(1) for label in ax.get_xticklabels()]
    if any(a.overlaps(b) for a, b in pairwise(boxes)):
        ax.tick_params("x", rotation=90)
