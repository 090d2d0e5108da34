"""Which panel goes where on a phone, and which labels each then needs."""

from typing import Any

import numpy as np

from figures.parts import panels, pictures

Grid = list[list[Any]]  # rows of axes, with None for a gap
MOST_PICTURES = 5  # on a line, so that a face of 64 pixels shows every one


def wide_grid(figure: Any) -> Grid:
    """The panels as the lesson laid them out; in one row, if they are in no plain grid."""
    found = panels(figure)
    specs = [ax.get_subplotspec() for ax in found]
    rows, columns = specs[0].get_gridspec().get_geometry()
    cells = {spec.num1: ax for spec, ax in zip(specs, found, strict=True)}
    if len(cells) < len(found) or any(spec.num1 != spec.num2 for spec in specs):
        return [found]
    return [[cells.get(r * columns + c) for c in range(columns)] for r in range(rows)]


def _blocks(grid: Grid, across: int) -> Grid:
    """Wrap the columns, as music wraps its staves: what was above stays above."""
    starts = range(0, len(grid[0]), across)
    return [(row + [None] * across)[s : s + across] for s in starts for row in grid]


def _wrap_pictures(strips: list[Any]) -> Grid:
    """Rows of faces, cut into blocks of a few columns, each row under its label."""
    count = pictures(strips[0])
    lines = -(-count // MOST_PICTURES)
    across = -(-count // lines)
    pitch = strips[0].images[0].get_array().shape[1] // count
    grid = []
    for start in range(0, count * pitch, across * pitch):
        left, right = start - 0.5, start + across * pitch - 0.5
        for strip in strips:
            image, ax = strip.images[0], strip.figure.add_axes((0, 0, 1, 1))
            part = image.get_array()[:, start : start + across * pitch]
            extent = (left, left + part.shape[1], len(part) - 0.5, -0.5)
            ax.imshow(part, image.cmap, image.norm, extent=extent)
            for line in strip.lines:
                (copy,) = ax.plot(*line.get_data())
                copy.update_from(line)
                copy.set(transform=ax.transData, clip_box=ax.bbox)
            ax.set_xticks(
                strip.get_xticks(), [t.get_text() for t in strip.get_xticklabels()]
            )
            ax.tick_params(length=0, labeltop=True, labelbottom=False)
            ax.set(xlim=(left, right), yticks=[], frame_on=False)
            ax.set_title(" ".join(strip.get_ylabel().split()), loc="left", pad=3)
            grid.append([ax])
        grid.append([None])
    for strip in strips:
        strip.set_visible(False)
    return grid[:-1]


def _label_all(grid: Grid) -> None:
    """Give each panel the labels that it borrowed from a neighbour."""
    for row in grid:
        first, *rest = filter(None, row)
        for ax in rest:
            alike = ax.get_shared_y_axes().joined(ax, first) or (
                ax.get_xlabel() == first.get_xlabel()
                and bool(ax.images) == bool(first.images)
            )
            if alike and not ax.get_ylabel():
                ax.set_ylabel(first.get_ylabel())
    for column in zip(*grid, strict=True):
        for ax in filter(None, column):
            if not ax.get_xlabel():
                sharing = ax.get_shared_x_axes().get_siblings(ax)
                labels = [
                    other.get_xlabel() for other in [*column, *sharing] if other in sharing
                ]
                ax.set_xlabel(next(filter(None, labels), ""))
            ax.tick_params(labelleft=True, labelbottom=True)


def _label_once(grid: Grid) -> None:
    """Drop a label that the panel to the left has too."""
    for row in grid:
        for left, ax in zip(row[-2::-1], row[:0:-1], strict=True):
            if left and ax and ax.get_ylabel() == left.get_ylabel():
                ax.set_ylabel("")
                ax.tick_params(labelleft=not np.allclose(ax.get_ylim(), left.get_ylim()))


def narrow_grid(figure: Any) -> Grid:
    """One column for up to three panels, and two for more. Bare pictures need less room."""
    grid, found = wide_grid(figure), panels(figure)
    if pictures(found[0]):
        return _wrap_pictures(found)
    columns = len(grid[0])
    if all(ax.images and not len(ax.get_xticks()) + len(ax.get_yticks()) for ax in found):
        return grid if columns < MOST_PICTURES else _blocks(grid, 3)
    _label_all(grid)
    if len(found) <= 3:
        grid = [[ax] for ax in found]
    elif len(grid) == 2 and columns % 2:
        grid = [list(column) for column in zip(*grid, strict=True)]
    elif columns > 1:
        grid = _blocks(grid, 2)
    grid = [row for row in grid if any(row)]
    _label_once(grid)
    return grid
