"""A figure that holds only matrices of numbers, as HTML tables."""

from html import escape
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from covary.display import tint
from figures.parts import colour_bars, panels
from figures.text import marked_up

# The side of a cell, its neighbour on that side, and the shadow that draws a line there.
_SIDES = {(-1, 0): "0 2px", (1, 0): "0 -2px", (0, -1): "2px 0", (0, 1): "-2px 0"}


def is_table(figure: Any) -> bool:
    """Whether each panel is a ``plot.matrix`` with digits, and at most boxes drawn on it."""
    return all(
        len(ax.texts) == getattr(ax, "covary_numbers", None)
        and not (ax.lines or ax.collections)
        and all(isinstance(patch, Rectangle) for patch in ax.patches)
        for ax in panels(figure)
    )


def _outline(ax: Any, row: int, column: int) -> str:
    """The parts of the boxes drawn on the matrix that run along one cell."""
    lines = [
        f"inset {shadow} currentColor"
        for box in (patch.get_bbox() for patch in ax.patches)
        for (down, right), shadow in _SIDES.items()
        if box.contains(column, row) and not box.contains(column + right, row + down)
    ]
    return f";box-shadow:{','.join(lines)}" if lines else ""


def _labels(axis: Any) -> list[str]:
    return axis.get_major_formatter().format_ticks(axis.get_majorticklocs())


def _table(ax: Any) -> str:
    image = ax.images[0]
    values = image.get_array().filled(np.nan)
    shades = np.clip(values / image.get_clim()[1], -1, 1)
    numbers = {text.get_position()[::-1]: text.get_text() for text in ax.texts}
    rows, columns = _labels(ax.yaxis), _labels(ax.xaxis)

    corner = ""
    if rows:
        side = marked_up(ax.get_ylabel())
        corner = f'<th scope="col" class="axis">{side}</th>' if side else "<td></td>"
    head = "".join(
        f"<tr>{'<td></td>' * bool(rows)}"
        f'<th colspan="{values.shape[1]}" class="{kind}">{marked_up(text)}</th></tr>'
        for kind, text in {"title": ax.get_title(), "axis": ax.get_xlabel()}.items()
        if text
    )
    if columns:
        names = "".join(f'<th scope="col"><span>{escape(c)}</span></th>' for c in columns)
        head += f"<tr>{corner}{names}</tr>"
    body = ""
    for i, line in enumerate(shades):
        cells = [f'<th scope="row">{escape(rows[i])}</th>'] if rows else []
        for j, shade in enumerate(line):
            style = f"{tint(shade)}{_outline(ax, i, j)}".lstrip(";")
            cells.append(f'<td style="{style}">{numbers.get((i, j), "")}</td>')
        body += f"<tr>{''.join(cells)}</tr>"

    kinds = {
        "matrix": True,
        "crowded": len(columns) > 6,
        "long-names": sum(map(len, columns)) > 6 * len(columns),
        "same-rows": bool(rows) and not ax.yaxis.get_tick_params()["labelleft"],
        "grey": image.cmap.name == "Greys",
    }
    return (
        f'<div class="covary-table {" ".join(k for k in kinds if kinds[k])}">'
        f"<table><thead>{head}</thead><tbody>{body}</tbody></table></div>"
    )


def as_tables(figure: Any) -> str:
    units = [bar.long_axis.get_label_text() for bar in colour_bars(figure)]
    notes = [*(f"In each cell: {unit}." for unit in units if unit)]
    notes += [text.get_text() for text in figure.texts]
    return (
        f'<div class="plot matrices" role="group" aria-label="{escape(figure.get_label())}">'
        + "".join(map(_table, panels(figure)))
        + "".join(f"<p>{marked_up(note)}</p>" for note in notes)
        + "</div>"
    )
