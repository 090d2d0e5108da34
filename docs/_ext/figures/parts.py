"""What a figure is made of."""

from typing import Any


def colour_bars(figure: Any) -> list[Any]:
    return [ax._colorbar for ax in figure.findobj(lambda a: hasattr(a, "_colorbar"))]


def served_by(bar: Any) -> list[Any]:
    """The panels beside which a colour bar was put."""
    return getattr(bar.ax, "_colorbar_info", {}).get("parents", [])


def twins(ax: Any) -> list[Any]:
    """The axes that lie on top of one another here, as ``twinx`` makes them."""
    return [other for other in ax.figure.axes if other in ax._twinned_axes.get_siblings(ax)]


def panels(figure: Any) -> list[Any]:
    """The axes that show something, in reading order."""
    shown = [ax for ax in figure.axes if (ax.images or drawn_in(ax)) and twins(ax)[0] is ax]
    return [ax for ax in shown if not hasattr(ax, "_colorbar")]


def drawn_in(ax: Any) -> list[Any]:
    """The marks inside a panel, images aside."""
    return [*ax.lines, *ax.collections, *ax.patches, *ax.texts]


def pictures(ax: Any) -> int:
    """How many pictures are side by side in a row of ``plot.face_rows``; else zero."""
    return getattr(ax, "covary_pictures", 0)
