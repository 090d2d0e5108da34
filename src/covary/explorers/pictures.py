"""A factor model of grey pictures, put together from whatever the reader holds."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from covary import plot
from covary._checks import count, finite_array
from covary.datasets import Faces
from covary.explorers.explorer import pack
from covary.factors.gaussian import LowRankGaussian
from covary.factors.loadings import Loadings, matrix_power
from covary.plot.maps import as_images

_LEAST_NOISE = 1e-9  # as a share of the squared range from black to white


def as_pictures(what: str, values: Any, shape: Any) -> np.ndarray:
    """Pictures, flattened or not, as an array of shape (n, height, width)."""
    values = finite_array(what, values)
    if not values.size:
        raise ValueError(f"{what} holds no picture.")
    if shape is None and values.ndim == 3:
        return values
    if shape is None:
        raise ValueError(
            f"Give shape=(height, width): {what} has the shape {values.shape}."
        )
    return as_images(what, values, shape)


def _shape_and_data(faces: Any, shape: Any) -> tuple[Any, np.ndarray | None]:
    """The height and width, and the pictures with one to a row, if there are any."""
    if shape is not None or faces is None:
        if np.shape(shape) != (2,):
            raise ValueError(
                f"Give shape=(height, width), of one grey picture; got {shape}."
            )
        shape = tuple(count("Each side of shape", side, 1) for side in shape)
    if faces is None:
        return shape, None
    images = (
        faces.images if isinstance(faces, Faces) else as_pictures("faces", faces, shape)
    )
    if shape not in (None, images.shape[1:]):
        raise ValueError(f"shape is {shape}, and the faces are {images.shape[1:]}.")
    return images.shape[1:], images.reshape(len(images), -1)


class PictureModel:
    """Loadings, a mean and a shape, with the values that are drawn as black and as white."""

    def __init__(self, fit: Any, faces: Any, shape: Any, mean: Any) -> None:
        self.table = table = Loadings.of(fit)
        self.faces = faces if isinstance(faces, Faces) else None
        self.shape, self.data = _shape_and_data(faces, shape)
        (tall, wide), (D, M) = self.shape, table.loadings.shape
        if tall * wide != D:
            raise ValueError(
                f"A picture of {tall} x {wide} has {tall * wide} pixels, and W has {D} rows."
            )
        if M == 0:
            raise ValueError("The fit must have one factor or more.")
        self.mean = self._mean(mean)
        self.black, self.white = self._greys()

    def _mean(self, given: Any) -> np.ndarray:
        if given is not None:
            whole = np.full(self.shape, given) if np.ndim(given) == 0 else given
            pictures = as_pictures("mean", whole, self.shape)
            if len(pictures) > 1:
                raise ValueError(f"mean must be one picture; got {len(pictures)}.")
            return pictures.ravel() + self.table.mean_shift
        if self.table.fit is not None:
            return self.table.fit.model.mean
        if self.data is not None:
            return np.nanmean(self.data, axis=0)
        return np.zeros(len(self.table.loadings))

    def _greys(self) -> tuple[float, float]:
        sd = np.sqrt(self.table.common_variance)
        if self.data is None:
            ends = np.r_[self.mean - 2 * sd, self.mean + 2 * sd]
        else:
            ends = self.data if self.faces is None else np.array([0, 1])
        black, white = float(ends.min()), float(ends.max())
        if black == white:
            raise ValueError("There is nothing to show: every pixel has the same value.")
        if not black <= self.mean.mean() <= white or np.median(sd) > white - black:
            raise ValueError(
                f"W and the mean must be in the units of the pictures, whose pixels run from "
                f"{black:.3g} to {white:.3g}."
            )
        return black, white

    @property
    def gaussian(self) -> LowRankGaussian | None:
        """The model on uncorrelated factors, if its noise is known."""
        if (noise := self.table.noise_variance) is None:
            return None
        least = _LEAST_NOISE * (self.white - self.black) ** 2
        return LowRankGaussian(self.mean, self.table.uncorrelated, np.maximum(noise, least))

    def codes(self, pictures: np.ndarray) -> np.ndarray:
        """Their posterior means; without the noise, their least-squares codes."""
        if (gaussian := self.gaussian) is None:
            return np.linalg.lstsq(self.table.loadings, (pictures - self.mean).T)[0].T
        return gaussian.codes(pictures) @ matrix_power(self.table.factor_correlation, 0.5)

    @property
    def noun(self) -> str:
        """What to call one picture."""
        return "face" if self.faces else "picture"

    @property
    def credit(self) -> str:
        """Whose faces these are, if they are a data set's."""
        return f"{self.faces.name} faces ({self.faces.credit})." if self.faces else ""

    def packed(self, W: np.ndarray) -> dict[str, Any]:
        """What a script needs, with this form of the loadings."""
        gaussian = self.gaussian
        return {
            "shape": self.shape,
            "greys": {"low": self.black, "top": self.white},
            "W": pack(W.T),
            "mean": pack(self.mean),
            "logNoise": gaussian and pack(np.log(gaussian.noise_variance)),
        }

    def rows(self, alt: str, rows: Mapping[str, Any], **options: Any) -> Any:
        """``plot.face_rows``, on this model's scale of greys."""
        scaled = {
            label: values
            if label in options.get("signed", ())
            else (np.asarray(values) - self.black) / (self.white - self.black)
            for label, values in rows.items()
        }
        return plot.face_rows(alt, self.faces or self.shape, scaled, **options)
