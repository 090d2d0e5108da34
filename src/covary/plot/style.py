"""One look for every figure."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

COLOURS = {
    "imq": "#1f6fb4",
    "gaussian": "#b45608",
    "wae": "#0d7a5f",
    "other": "#7d54b3",
    "wrong": "#c5343c",
    "ink": "#22262b",
    "grey": "#80868f",
}
# The same, for a dark page.
ON_DARK = {
    "imq": "#62aef0",
    "gaussian": "#f5a04a",
    "wae": "#3fc7a2",
    "other": "#b493e6",
    "wrong": "#f2777d",
    "ink": "#e4e6ea",
    "grey": "#969ca6",
}

# Blue is positive in both maps.
POSITIVE, SIGNED = "Blues", "RdBu"


def use_style() -> None:
    """Set Matplotlib's ``rcParams`` to the book's look.

    Examples
    --------
    >>> import covary
    >>> covary.plot.use_style()
    """
    plt.rcParams.update(
        {
            "axes.edgecolor": COLOURS["grey"],
            "axes.prop_cycle": plt.cycler(color=list(COLOURS.values())),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 11,
            "figure.titlesize": 11,
            "font.size": 11,
            "legend.fontsize": 10,
            "legend.frameon": False,
            "lines.linewidth": 2,
            "xtick.labelsize": 10,
            "ytick.labelsize": 10,
        }
    )


def figure(
    alt: str, rows: int = 1, columns: int = 1, *, height: float = 3.1, **options: Any
) -> tuple[Any, Any]:
    """``plt.subplots`` at the width of the page, with a description for those who need it.

    Parameters
    ----------
    alt : str
        What the figure shows. The book uses it as the image's alternative text.
    rows, columns : int, default=1
    height : float, default=3.1
        In inches.
    **options
        Passed to ``plt.subplots``.

    Returns
    -------
    figure, axes

    Examples
    --------
    >>> import covary
    >>> fig, ax = covary.plot.figure("An empty pair of axes.")
    """
    fig, axes = plt.subplots(
        rows, columns, figsize=(7, height), layout="constrained", **options
    )
    fig.set_label(alt)
    return fig, axes


def axes_or_new(ax: Axes | None, alt: str, height: float) -> Any:
    """The axes given, or those of a new figure."""
    return figure(alt, height=height)[1] if ax is None else ax
