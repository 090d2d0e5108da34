"""The faces, Holzinger and Swineford's nine tests, and what other programs make of those."""

import os
import socket
import warnings
from dataclasses import dataclass
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path

import numpy as np

from covary.datasets.programs import load_programs

__all__ = ["Faces", "Scores", "load_faces", "load_holzinger", "load_programs"]

_PATIENCE = 4.0  # seconds of silence after which the host of the faces counts as down
_ROUNDING = 1e-6  # by which a pixel, resized in float32, may pass 0 or 1


@dataclass(frozen=True)
class Faces:
    """Grey photographs, with pixels from 0 (black) to 1 (white).

    Attributes
    ----------
    images : ndarray of shape (N, height, width)
        Of any height and width. A masked pixel becomes NaN.
    name : str
        ``"Olivetti"`` or ``"LFW subset"``.
    person : ndarray of shape (N,)
        A number for each person. The LFW subset names nobody, so each face has its own.
    credit : str
        Who made the set.
    """

    images: np.ndarray
    name: str
    person: np.ndarray
    credit: str

    def __post_init__(self) -> None:
        images: np.ndarray = np.ma.asarray(self.images, float).filled(np.nan)
        if images.ndim != 3 or not images.size:
            advice = " For colour images, take images.mean(axis=-1)." * (images.ndim == 4)
            raise ValueError(
                f"Faces must have the shape (N, height, width); got {images.shape}.{advice}"
            )
        if np.any(np.abs(images - 0.5) > 0.5 + _ROUNDING):
            raise ValueError(
                f"Pixels must run from 0 to 1; got {np.nanmin(images):g} to "
                f"{np.nanmax(images):g}. If they run from 0 to 255, divide them by 255."
            )
        object.__setattr__(self, "images", images)

    @property
    def data(self) -> np.ndarray:
        """One face to a row, of shape (N, height x width)."""
        return self.images.reshape(len(self.images), -1)


@dataclass(frozen=True)
class Scores:
    """Test scores, one pupil to a row.

    Attributes
    ----------
    data : ndarray of shape (N, D)
    feature_names : list of str
    """

    data: np.ndarray
    feature_names: list[str]


def olivetti_cache() -> Path:
    """The file in which scikit-learn keeps the Olivetti faces, once it has them."""
    from sklearn.datasets import get_data_home

    return Path(get_data_home(), "olivetti_py3.pkz")


def _olivetti() -> Faces:
    from sklearn.datasets import fetch_olivetti_faces

    # scikit-learn's download takes no timeout, and waits for ever on a silent network.
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_PATIENCE)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Retry downloading")
            bunch = fetch_olivetti_faces(n_retries=1, delay=0.1)
    except Exception as error:  # unpickling a damaged file can raise almost anything
        if (cache := olivetti_cache()).exists():
            reason = (
                f"in {cache} cannot be read ({error!r}): delete it to fetch them afresh"
            )
        elif isinstance(error, OSError | HTTPException):
            reason = f"are neither cached nor reachable ({error})"
        else:
            raise
        raise OSError(f"The Olivetti faces {reason}") from error
    finally:
        socket.setdefaulttimeout(before)
    images = bunch.images.astype(float)
    return Faces(images, "Olivetti", bunch.target, "AT&T Laboratories Cambridge")


def _lfw() -> Faces:
    from skimage.data import lfw_subset

    images = lfw_subset()[:100].astype(float)  # the other hundred are not faces
    credit = "Labeled Faces in the Wild, as shipped with scikit-image"
    return Faces(images, "LFW subset", np.arange(len(images)), credit)


def load_faces() -> Faces:
    """The 400 Olivetti faces of 64 x 64 pixels, downloaded once by scikit-learn.

    Where they are neither cached nor reachable, or the cache is damaged, this warns and
    gives the 100 faces of 25 x 25 that ship with scikit-image. The environment variable
    ``COVARY_FACES``, set to ``olivetti`` or ``lfw``, forces one set.

    Returns
    -------
    Faces

    Examples
    --------
    >>> import covary
    >>> faces = covary.datasets.load_faces()
    >>> faces.data.shape[1] == faces.images[0].size
    True
    """
    choice = os.environ.get("COVARY_FACES", "").lower()
    if choice not in ("", "olivetti", "lfw"):
        raise ValueError(f"COVARY_FACES must be 'olivetti' or 'lfw'; got {choice!r}.")
    if choice == "lfw":
        return _lfw()
    try:
        return _olivetti()
    except OSError as error:
        if choice:
            raise OSError(f"{error}. COVARY_FACES=olivetti demands them.") from error
        warnings.warn(f"{error}; using scikit-image's LFW subset.", stacklevel=2)
        return _lfw()


def load_holzinger() -> Scores:
    """Nine tests of mental ability taken by 301 pupils.

    From Holzinger and Swineford (1939), as distributed with the R package lavaan.

    Returns
    -------
    Scores

    Examples
    --------
    >>> import covary
    >>> covary.datasets.load_holzinger().feature_names[:3]
    ['visual', 'cubes', 'lozenges']
    """
    header, *rows = (
        files(__name__).joinpath("holzinger.csv").read_text("utf-8").splitlines()
    )
    return Scores(np.loadtxt(rows, delimiter=","), header.split(","))
