"""A line chart as SVG, since Pyodide has no Matplotlib. ``workbench.css`` colours it."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np

# About a phone's width, so that the text keeps its size there.
WIDTH, HEIGHT = 340, 220
LEFT, RIGHT, TOP, BOTTOM = 48, 324, 10, 178


class Line(NamedTuple):
    """One curve, with a gap wherever y is not finite.

    ``style`` is one of first, second and third, and may add dashed or dots.
    """

    label: str
    x: Any
    y: Any
    style: str = "first"


def ticks(low: float, high: float, smallest: float = 0) -> list[float]:
    """At most six round numbers from ``low`` to ``high``, no closer than ``smallest``."""
    rough = max((high - low) / 5, smallest)
    unit = 10.0 ** floor(log10(rough))
    step = next(n * unit for n in (1, 2, 5, 10) if n * unit >= rough)
    return [n * step for n in range(ceil(low / step), floor(high / step) + 1)]


def _span(values: Any) -> tuple[float, float]:
    """From zero, or below it, to a little above the largest."""
    finite = values[np.abs(values) < 1e300]
    low, high = 1.05 * finite.min(initial=0), 1.05 * finite.max(initial=0)
    return (low, high) if high - low > 1e-300 else (0, 1)


def _path(x: Any, y: Any, dots: bool) -> str:
    shown = (y >= TOP) & (y <= BOTTOM)
    joined = np.r_[False, shown[:-1]]
    points = zip(x[shown], y[shown], joined[shown], strict=True)
    if dots:
        return "".join(f"M{a:.1f} {b:.1f}h0" for a, b, _ in points)
    return "".join(f"{'L' if join else 'M'}{a:.1f} {b:.1f}" for a, b, join in points)


def chart(
    lines: Sequence[Line],
    x_label: str,
    description: str,
    *,
    y_range: tuple[float, float] | None = None,
    whole_x: bool = False,
) -> str:
    """The lines on one pair of axes, under their key. ``whole_x`` is for an axis that counts."""
    xs, ys = ([np.asarray(line[i], float) for line in lines] for i in (1, 2))
    start, end = min(map(np.min, xs)), max(map(np.max, xs))
    end = end if end > start else start + 1
    low, high = y_range or _span(np.concatenate(ys))

    def across(x: Any) -> Any:
        return LEFT + (x - start) / (end - start) * (RIGHT - LEFT)

    def up(y: Any) -> Any:
        return BOTTOM - (y - low) / (high - low) * (BOTTOM - TOP)

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return (
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
        )

    def number(value: float) -> str:
        plain = value == 0 or 1e-3 <= abs(value) < 1e5
        short = (
            f"{value:g}"
            if plain
            else np.format_float_scientific(value, 2, trim="-", exp_digits=1)
        )
        return short.replace("-", "−").replace("+", "")

    parts = [text((LEFT + RIGHT) / 2, HEIGHT - 5, "middle", x_label)]
    for x in ticks(start, end, whole_x):
        parts.append(f'<path class="axis" d="M{across(x):.1f} {BOTTOM}v4"/>')
        parts.append(text(across(x), BOTTOM + 18, "middle", number(x)))
    for y in ticks(low, high):
        parts.append(f'<path class="grid" d="M{LEFT} {up(y):.1f}H{RIGHT}"/>')
        parts.append(text(LEFT - 6, up(y) + 4, "end", number(y)))
    parts.append(f'<path class="axis" d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"/>')
    for line, places, heights in zip(lines, xs, ys, strict=True):
        for kind in ("line", "dots") if "dots" in line.style else ("line",):
            path = _path(across(places), up(heights), dots=kind == "dots")
            parts.append(f'<path class="as-{kind} {line.style}" d="{path}"/>')
    key = "".join(
        f'<span class="key {each.style}">{escape(each.label)}</span>' for each in lines
    )
    return (
        f'<div class="workbench-chart"><div>{key}</div><svg viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'role="img" aria-label="{escape(description)}">{"".join(parts)}</svg></div>'
    )
