"""Laying a figure out afresh for a phone, from the top down. Lengths are in points."""

import io
from typing import Any

import numpy as np
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from figures.grid import Grid, narrow_grid
from figures.labels import colour_bar, fewer_ticks, legend, shrink, stand_if_crowded, wrap
from figures.parts import colour_bars, panels, served_by, twins
from figures.svg import SMALLEST

WIDTH = 268  # shown at 328 px or more, where a point is at least 11/9 px
GAP, EDGE = 7, 2
TALLEST = 165  # of a stacked panel, so that two are on the screen together
CANVAS = 2000  # the figure's height until the true one is known


def _put(ax: Any, left: float, bottom: float, width: float, height: float) -> None:
    for twin in twins(ax):
        twin.set_position((left / WIDTH, bottom / CANVAS, width / WIDTH, height / CANVAS))


def _margins(ax: Any, renderer: Any) -> np.ndarray:
    """How far the labels reach to the left, below, to the right and above."""
    outer = [
        twin.get_tightbbox(renderer, for_layout_only=True, bbox_extra_artists=twin.texts)
        for twin in twins(ax)
    ]
    return np.maximum((Bbox.union(outer).extents - ax.bbox.extents) * [-1, -1, 1, 1], 0)


def _fit(grid: Grid, heights: dict[Any, float], renderer: Any) -> None:
    """Share the width among the columns, and give each panel a height to suit it."""
    columns = [list(filter(None, column)) for column in zip(*grid, strict=True)]
    stacked = len(heights) > 1

    def size(ax: Any, width: float) -> tuple[float, float]:
        ratio = ax.get_box_aspect()
        if ax.get_aspect() != "auto" and ax.get_adjustable() == "box":
            ratio = ax.get_aspect() * ax.get_data_ratio()
        if ratio:
            height = min(width * ratio, TALLEST if stacked else WIDTH)
            return height / ratio, height
        # A diagram, or rows with names, need all the height that they had.
        if not ax.axison or ax.yaxis.units is not None or ax.images:
            return width, heights[ax] if len(columns) == 1 else width
        return width, min(heights[ax], max(0.55 * width if stacked else 0.75 * width, 85))

    for ax in heights:  # at roughly their size, to measure their labels
        _put(ax, 0, 0, *size(ax, WIDTH / len(columns) - 40))
        ax.apply_aspect()
        wrap(ax.yaxis.label, ax.bbox.height + 25, renderer)
    reach = [np.max([_margins(ax, renderer) for ax in c], axis=0) for c in columns]
    # A last tick label may come to stand on the very edge.
    sides = [(m[0], max(m[2], 10 * (m[1] > 0))) for m in reach]
    gap = GAP if np.sum(sides[1:]) else 3
    width = (WIDTH - 2 * EDGE - np.sum(sides) - gap * (len(columns) - 1)) / len(columns)
    x = EDGE
    for column, (left, right) in zip(columns, sides, strict=True):
        for ax in column:
            wide, tall = size(ax, width)
            _put(ax, x + left + (width - wide) / 2, 0, wide, tall)
            ax.apply_aspect()
            stand_if_crowded(ax, renderer)
            for text in (ax.title, ax.xaxis.label):
                wrap(text, width + 2 * min(left, right), renderer)
        x += left + width + right + gap


def _stack(figure: Any, bands: list[Any], renderer: Any) -> None:
    """Put each band (a row of axes, a key or a text) under the last; trim the figure."""
    tops, depth = [], float(EDGE)
    for band in bands:
        if band == []:  # between blocks of faces
            below, above, tall = 0, 0, GAP
        elif isinstance(band, list):
            _, below, _, above = np.max([_margins(ax, renderer) for ax in band], axis=0)
            above += GAP * bool(tops and band[0].get_title())
            tall = max(ax.bbox.height for ax in band)
        else:
            below, above, tall = 0, 0, band.get_window_extent(renderer).height
        tops.append(depth + above)
        depth += above + tall + below + GAP
    total = depth - GAP + EDGE
    for band, top in zip(bands, tops, strict=True):
        y = 1 - top / total
        if isinstance(band, list):
            for ax in band:
                left, _, wide, tall = ax.bbox.bounds
                _put(ax, left, (y - tall / total) * CANVAS, wide, tall / total * CANVAS)
        elif isinstance(band, Text):
            band.set(position=(0.5, y), va="top", ha="center")
        else:
            band.set_bbox_to_anchor((0.5, y))
    figure.set_size_inches(WIDTH / 72, total / 72)


def rearrange(figure: Any) -> None:
    """Turn a figure that has been drawn wide into its narrow self."""
    figure.set_layout_engine("none")
    figure.set_dpi(72)
    renderer = RendererSVG(WIDTH, CANVAS, io.StringIO())
    bars, keys = colour_bars(figure), list(figure.legends)
    was = {ax: ax.bbox.height for ax in panels(figure)}
    grid = narrow_grid(figure)
    heights = {ax: was.get(ax, 0) for row in grid for ax in row if ax}
    figure.set_size_inches(WIDTH / 72, CANVAS / 72)

    own = {ax: key for ax in heights if (key := ax.get_legend()) and key.texts}
    if len(own) == 1:  # it speaks for every panel
        keys, own = [*keys, *own.values()], {}
    for ax in (twin for panel in heights for twin in twins(panel)):
        ax.tick_params(labelsize=SMALLEST)
        for axis in (ax.xaxis, ax.yaxis):
            fewer_ticks(axis, 6 if len(grid[0]) == 1 else 4)
        for text in (ax.title, ax._left_title, ax.xaxis.label, ax.yaxis.label, *ax.texts):
            shrink(text)
    _fit(grid, heights, renderer)

    above = [text for text in figure.texts if text.get_position()[1] > 0.5]
    below = [text for text in figure.texts if text not in above]
    for text in figure.texts:
        shrink(text)
        wrap(text, WIDTH - 2 * EDGE, renderer)
    bands = [*above, *(legend(figure, key, renderer) for key in keys)]
    for row in grid:
        bands.append(list(filter(None, row)))
        bands += [legend(figure, own[ax], renderer) for ax in row if ax in own]
        # A scale that serves one panel of several stands under that panel.
        for bar in [b for b in bars if served_by(b) in ([ax] for ax in row)]:
            bars.remove(bar)
            bands.append([colour_bar(figure, bar)])
    bands += [[colour_bar(figure, bar)] for bar in bars]
    _stack(figure, [*bands, *below], renderer)
