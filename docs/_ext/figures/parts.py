"""What a figure is made of."""

from typing import Any


def colour_bars(figure: Any) -> list[Any]:
    return [ax._colorbar for ax in figure.findobj(lambda a: hasattr(a, "_colorbar"))]


def panels(figure: Any) -> list[Any]:
    """The axes that show something, in reading order."""
    shown = [ax for ax in figure.axes if ax.images or drawn_in(ax)]
    return [ax for ax in shown if not hasattr(ax, "_colorbar")]


def drawn_in(ax: Any) -> list[Any]:
    """The marks inside a panel, images aside."""
    return [*ax.lines, *ax.collections, *ax.patches, *ax.texts]


def pictures(ax: Any) -> int:
    """How many pictures are side by side in a row of ``plot.face_rows``; else zero."""
    return getattr(ax, "covary_pictures", 0)
