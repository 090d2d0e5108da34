"""Arrays as colour: matrices, kernels and faces."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from covary.datasets import Faces
from covary.plot.style import POSITIVE, SIGNED, figure

GRID = np.linspace(-5, 5, 21)
# A rebuilt face may overshoot white here and there. Past this, its typical pixel is on
# another scale.
_TOO_BRIGHT = 2


def _floats(values: Any) -> np.ndarray:
    """An array in which whatever is masked or infinite is NaN, and so is left blank."""
    return np.ma.masked_invalid(np.ma.asarray(values, float)).filled(np.nan)


def _picture_shape(faces: Faces | tuple[int, int]) -> tuple[int, int]:
    if isinstance(faces, Faces):
        return faces.images.shape[1], faces.images.shape[2]
    shape = np.asarray(faces)
    if shape.shape != (2,) or shape.dtype.kind not in "iu" or shape.min() < 1:
        raise ValueError("faces must be a face set, or the (height, width) of a picture.")
    return int(shape[0]), int(shape[1])


def as_images(what: str, values: Any, faces: Faces | tuple[int, int]) -> np.ndarray:
    """Images, flattened or not, as an array of shape (n, height, width)."""
    values, (tall, wide) = _floats(values), _picture_shape(faces)
    flat = values.ndim <= 2 and values.shape[-1:] == (tall * wide,)
    if not flat and (values.ndim > 3 or values.shape[-2:] != (tall, wide)):
        raise ValueError(
            f"{what} must hold grey images of {tall} x {wide} pixels; "
            f"got the shape {values.shape}."
        )
    return values.reshape(-1, tall, wide)


def _check_greys(label: str, images: np.ndarray) -> None:
    lit = images[np.abs(images) > 0]
    if lit.size and np.median(lit) > _TOO_BRIGHT:
        raise ValueError(
            f"The row {label!r} would be all white, since greys run from 0 to 1. "
            "If its pixels run from 0 to 255, divide them by 255."
        )


def _colour_range(
    values: np.ndarray, limit: float | None = None, signed: bool = False
) -> dict[str, Any]:
    """A range that starts at zero, or is centred on it, and clips nothing."""
    top = limit or float(np.nanmax(np.abs(values), initial=0)) or 1.0
    signed = signed or bool(np.any(values < 0))
    return {"cmap": SIGNED if signed else POSITIVE, "vmin": -top * signed, "vmax": top}


def matrix(
    ax: Axes,
    values: Any,
    rows: Sequence[Any],
    columns: Sequence[Any],
    *,
    limit: float | None = None,
    digits: int | None = 2,
    signed: bool = False,
) -> AxesImage:
    """A matrix as coloured cells: blue for positive, red for negative.

    Parameters
    ----------
    ax : Axes
    values : array-like of shape (n, m)
        A cell that is NaN or masked is left blank.
    rows, columns : sequences
        Labels, shown as plain text. Pass an empty one for no labels.
    limit : float, optional
        The magnitude of the darkest colour; the largest in ``values`` if left out.
    digits : int or None, default=2
        Decimal places of the number in each cell; None for no numbers.
    signed : bool, default=False
        Centre the scale on zero even if no value is negative.

    Returns
    -------
    AxesImage
        For a colour bar.

    Examples
    --------
    >>> import covary
    >>> fig, ax = covary.plot.figure("A two by two matrix.")
    >>> image = covary.plot.matrix(ax, [[1, 0.5], [0.5, 1]], "ab", "ab")
    """
    values = _floats(values)
    if values.ndim != 2:
        raise ValueError(f"values must be a matrix; got the shape {values.shape}.")
    for what, labels, count in zip(
        ["rows", "columns"], [rows, columns], values.shape, strict=True
    ):
        if len(labels) not in (0, count):
            raise ValueError(f"There are {len(labels)} labels for {count} {what}.")
    scale = _colour_range(values, limit, signed)
    image = ax.imshow(values, aspect="auto", interpolation="nearest", **scale)
    ax.set_xticks(range(len(columns)), map(str, columns), parse_math=False)
    ax.set_yticks(range(len(rows)), map(str, rows), parse_math=False)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    for (i, j), value in np.ndenumerate(values) if digits is not None else ():
        if np.isfinite(value):
            ink = "white" if abs(value) > 0.62 * scale["vmax"] else "black"
            text = f"{value:z.{digits}f}".replace("-", "−")
            ax.text(j, i, text, ha="center", va="center", color=ink, size=9)
    if digits is not None:  # the book then shows the matrix as a table
        vars(ax)["covary_numbers"] = np.isfinite(values).sum()
    return image


def kernel_maps(alt: str, kernels: Mapping[str, Any], *, rows: int = 1) -> Any:
    """Heat maps of k(x, y) for x and y from -5 to 5, all on one colour scale.

    The scale reaches at least 1, so a low kernel looks pale, and grows so as to clip nothing.

    Parameters
    ----------
    alt : str
        What the figure shows.
    kernels : dict
        A title for each kernel.
    rows : int, default=1

    Returns
    -------
    Figure

    Examples
    --------
    >>> import covary
    >>> fig = covary.plot.kernel_maps("A band.", {"WAE": covary.kernel("wae", C=1)})
    """
    grams = _floats([k(GRID) for k in kernels.values()])
    scale, columns = (
        _colour_range(grams, max(np.nanmax(np.abs(grams)), 1)),
        -(-len(grams) // rows),
    )
    height = min(5.4 / columns, 2.6) * rows + 0.75
    fig, axes = figure(
        alt, rows, columns, height=height, sharex=True, sharey=True, squeeze=False
    )
    fig.set_layout_engine("compressed")
    for ax, title, K in zip(axes.flat, kernels, grams, strict=False):
        image = ax.imshow(K, extent=(-5.25, 5.25, 5.25, -5.25), **scale)
        ax.set(
            title=title, xlabel="$y$", ylabel="$x$", xticks=[-5, 0, 5], yticks=[-5, 0, 5]
        )
        ax.spines[:].set_visible(True)
        ax.label_outer()
    fig.colorbar(image, ax=axes, label="$k(x, y)$")
    return fig


def face_rows(
    alt: str,
    faces: Faces | tuple[int, int],
    rows: Mapping[str, Any],
    *,
    signed: Collection[str] = (),
    titles: Sequence[str] = (),
    unit: str = "change in brightness",
) -> Any:
    """Labelled rows of faces, or of any grey pictures.

    Parameters
    ----------
    alt : str
        What the figure shows.
    faces : Faces or (int, int)
        A face set, which gives the shape of an image and a line of credit; or the height
        and width of your own pictures.
    rows : dict
        A label, and an array with one flattened image to a row. Greys run from 0 to 1.
        A pixel that is NaN or masked is left blank.
    signed : collection of str, optional
        Labels of the rows to draw on one shared colour scale: red to blue, centred on
        zero, or white to blue if no value is negative.
    titles : sequence of str, optional
        A heading for each column.
    unit : str
        The label of the colour bar.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import covary
    >>> faces = covary.datasets.load_faces()
    >>> fig = covary.plot.face_rows("Six faces.", faces, {"data": faces.data[:6]})
    """
    rows = {label: as_images(f"The row {label!r}", rows[label], faces) for label in rows}
    for label in rows.keys() - set(signed):
        _check_greys(label, rows[label])
    (tall, wide), count = _picture_shape(faces), max(map(len, rows.values()))
    gap = max(wide // 16, 1)
    side = min(6.2 / count * tall / wide, 1.5)
    body = max(side + 0.06, 0.4) * len(rows)
    height = body + 0.35 + 0.3 * bool(titles) + 0.65 * bool(signed)
    fig, axes = figure(alt, len(rows), height=height, squeeze=False)
    if side > 0.4:  # round flatter rows, it would squeeze the colour bar too
        fig.set_layout_engine("compressed")
    coloured = _colour_range(np.hstack([[0], *(np.ravel(rows[label]) for label in signed)]))
    for ax, (label, images) in zip(axes[:, 0], rows.items(), strict=True):
        strip = np.full((count, tall, wide + gap), np.nan)
        strip[: len(images), :, :wide] = images
        scale = coloured if label in signed else {"cmap": "gray", "vmin": 0, "vmax": 1}
        image = ax.imshow(np.hstack(list(strip)), interpolation="none", **scale)
        ax.set(xticks=[], yticks=[], frame_on=False)
        ax.set_ylabel(label, rotation=0, ha="right", va="center", size=10)
        ax.covary_pictures = count  # so that the book can wrap the row on a phone
        if label in signed:
            bar = image
    centres = np.arange(len(titles)) * (wide + gap) + wide / 2
    axes[0, 0].set_xticks(centres, titles)
    axes[0, 0].tick_params(length=0, labeltop=True, labelbottom=False)
    if signed:
        ticks = MaxNLocator(4, symmetric=coloured["vmin"] < 0)
        # 3.2 by 0.16 inches, whatever the size of the pictures.
        size = {"shrink": 3.2 * tall / (count * side * wide), "fraction": 0.2 / body}
        fig.colorbar(bar, ax=axes, location="bottom", label=unit, ticks=ticks, **size)
    if isinstance(faces, Faces):
        fig.supxlabel(f"{faces.name} faces ({faces.credit})", size=9)
    return fig
