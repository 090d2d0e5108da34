"""Explorers of a factor model of faces, or of any other grey pictures."""

from dataclasses import replace
from typing import Any

import numpy as np

from covary._checks import finite_array
from covary.explorers.explorer import Explorer, choice, defaults, pack, points, slider
from covary.explorers.pictures import PictureModel, as_pictures
from covary.factors.loadings import Loadings

_CELLS = 16  # paint goes on in a grid of this many squares a side


def _four(count: int) -> np.ndarray:
    """Up to four rows, from the first to the last."""
    return np.linspace(0, count - 1, min(count, 4)).astype(int)


def _examples(model: PictureModel) -> tuple[np.ndarray | None, np.ndarray]:
    """A few pictures, if there are any, and a few codes, which may be none."""
    known, data = model.table.codes, model.data
    if data is None:
        none = np.empty((0, model.table.n_components))
        return None, none if known is None else known[_four(len(known))]
    photos = finite_array("The faces to start from", data[_four(len(data))])
    if known is not None and len(known) == len(data):
        return photos, known[_four(len(data))]
    return photos, model.codes(photos)


def _to_paint_on(model: PictureModel, photos: Any) -> np.ndarray:
    if photos is None and model.data is not None:
        photos = model.data[_four(len(model.data))]
    images = as_pictures("photos", photos, model.shape)
    if model.faces:
        images = replace(model.faces, images=images).images  # which checks their greys
    elif not model.black <= images.mean() <= model.white:
        raise ValueError("photos must be in the same units as faces.")
    return images.reshape(len(images), -1)


def face_mixer(
    fit: Any, faces: Any = None, *, shape: Any = None, mean: Any = None
) -> Explorer:
    """A slider for each factor redraws the picture; pick a real one to see its code.

    Parameters
    ----------
    fit : estimator, FitResult, Loadings or array-like of shape (D, M)
        Anything that :meth:`covary.Loadings.of` takes, with a row for each pixel, along
        the top of the picture first. Its codes, if it has them, are offered to start from.
    faces : Faces or array-like of shape (N, height, width), optional
        The pictures that were fitted, in the order of any codes. They set the scale of greys,
        which otherwise spans two standard deviations round the mean.
    shape : (height, width), optional
        Needed unless ``faces`` shows it.
    mean : float or array-like of shape (D,) or (height, width), optional
        μ, as it was fitted along with W. If left out it is the fit's own, or else the mean
        of ``faces``, or else zero.

    Examples
    --------
    >>> import covary, numpy as np
    >>> W = np.random.default_rng(0).normal(size=(12 * 20, 3))
    >>> covary.explorers.face_mixer(W, shape=(12, 20))
    <Explorer face-mixer>
    """
    model = PictureModel(fit, faces, shape, mean)
    W, noun, (photos, codes) = model.table.loadings, model.noun, _examples(model)
    codes = codes.round(2)
    reach = int(np.ceil(np.abs(codes).max(initial=4)))
    step = 0.25 * 2.0 ** (reach // 8).bit_length()  # about 30 to 60 stops
    example = "photograph" if model.faces else "example"
    options = {"mean": f"the mean {noun}"} | {
        f"photo{i}": f"{example} {i + 1}" for i in range(len(codes))
    }
    columns = {str(m): str(m + 1) for m in range(W.shape[1])}
    controls = [
        choice("start", "start from" if len(codes) else "", options),
        choice("column", "show column", columns),
        *(
            slider(f"x{m}", f"code x_{{{n}}}", 0, -reach, reach, step, colour="gaussian")
            for m, n in columns.items()
        ),
    ]

    def figure() -> Any:
        code = [defaults(controls)[f"x{m}"] for m in columns]
        if photos is None:
            return model.rows(
                "The mean picture, and the first columns of W as pictures.",
                {"Wx + μ": model.mean + W @ code, "W": W.T[:6]},
                signed=["W"],
            )
        mixed = model.mean + np.vstack([code, codes]) @ W.T
        return model.rows(
            f"The mean {noun} and a few {example}s, and the {noun}s that their codes rebuild.",
            {"start": [model.mean, *photos], "Wx + μ": mixed},
        )

    pick = f" Choose {'a' if model.faces else 'an'} {example} to see its code."
    return Explorer(
        "face-mixer",
        f"Each slider adds one column of W to the mean {noun}." + pick * bool(len(codes)),
        controls,
        figure,
        data=model.packed(W)
        | {"photos": None if photos is None else pack(photos), "codes": codes},
        credit=model.credit,
    )


def pixel_covariance(
    fit: Any, faces: Any = None, *, shape: Any = None, mean: Any = None
) -> Explorer:
    """Point at a pixel to see which others move with it.

    Parameters
    ----------
    fit, faces, shape, mean
        As for :func:`face_mixer`. With no mean to show, it shows where the factors act.
    """
    model = PictureModel(fit, faces, shape, mean)
    (tall, wide), W = model.shape, model.table.uncorrelated
    cheek, strongest = [int(0.22 * wide), int(0.55 * tall)], np.vecdot(W, W).argmax()
    start = cheek if model.faces else [strongest % wide, strongest // wide]
    typed = {"label": "column, row", "fields": {"column": 0, "row": 1}}
    controls = [points("pixel", start, 0, [wide - 1, tall - 1], 1, **typed)]

    def figure() -> Any:
        column, row = defaults(controls)["pixel"]
        what = "cheek" if model.faces else "side"
        return model.rows(
            f"The covariance of a pixel on each {what} with every other pixel.",
            {"": W[[row * wide + column, row * wide + wide - 1 - column]] @ W.T},
            signed=[""],
            titles=[f"with one {what}", f"with the other {what}"],
            unit="covariance",
        )

    return Explorer(
        "pixel-covariance",
        f"Point at the {model.noun} or slide a finger across it. A click pins a pixel, or lets "
        "it go. Blue pixels brighten with the one you chose, and red ones darken.",
        controls,
        figure,
        data=model.packed(W),
        credit=model.credit,
    )


def fill_in(
    fit: Any, faces: Any = None, photos: Any = None, *, shape: Any = None, mean: Any = None
) -> Explorer:
    """Paint over part of a picture, and see the model fill it in, with its uncertainty.

    Parameters
    ----------
    fit, faces, shape, mean
        As for :func:`face_mixer`, but the noise and the mean must be known.
    photos : array-like of shape (n, D) or (n, height, width), optional
        A few pictures to paint on, best ones that the fit has not seen. If left out, four
        of ``faces``.
    """
    if faces is None and photos is None:
        raise ValueError("Give some pictures to paint on, as faces or as photos.")
    if faces is None:
        faces = as_pictures("photos", photos, None if shape is None else tuple(shape))
        if mean is None and Loadings.of(fit).fit is None:
            raise ValueError("Give the mean too, or all the pictures as faces.")
    model = PictureModel(fit, faces, shape, mean)
    if (gaussian := model.gaussian) is None:
        raise ValueError(
            "Filling in needs the noise. Give covary.Loadings(W, noise_variance=...)."
        )
    photos, (tall, wide) = _to_paint_on(model, photos), model.shape
    eye = np.arange(_CELLS**2).reshape(_CELLS, _CELLS)[2:8, 8:15]
    numbers = {str(i): str(i + 1) for i in range(len(photos))}
    controls = [
        choice("photo", "photograph" if model.faces else "example", numbers),
        points("painted", eye, 0, _CELLS**2 - 1, 1, lengths=list(range(_CELLS**2 + 1))),
        points("brush", [wide // 2, 3 * tall // 4], 0, [wide - 1, tall - 1], 1),
    ]

    def figure() -> Any:
        row, column = (np.arange(side) * _CELLS // side for side in (tall, wide))
        cell = (row[:, None] * _CELLS + column).ravel()
        holed = np.where(np.isin(cell, defaults(controls)["painted"]), np.nan, photos)
        return model.rows(
            f"A few {model.noun}s with a patch painted over, and with the patch filled in.",
            {"painted": holed, "filled in": gaussian.impute(holed)[0]},
        )

    return Explorer(
        "fill-in",
        f"Paint over the first {model.noun}: the model cannot see what is under the purple. "
        "By keyboard, move the ring and press Enter.",
        controls,
        figure,
        data=model.packed(gaussian.loadings) | {"photos": pack(photos), "cells": _CELLS},
        credit=model.credit,
    )
