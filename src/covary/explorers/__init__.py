"""Figures that the reader can drag, on a static page or in a notebook."""

from covary.explorers.conventions import converter
from covary.explorers.explorer import Explorer
from covary.explorers.faces import face_mixer, fill_in, pixel_covariance
from covary.explorers.factors import loadings, priors, rotation, units
from covary.explorers.inference import conditioning, gaussian_process, mmd, porting
from covary.explorers.kernels import c_epsilon, family, heat_map, match_wae, sigma_gamma
from covary.explorers.reading import read_loadings
from covary.explorers.sameness import matern, periodic_plane, same_kernel

__all__ = [
    "Explorer",
    "c_epsilon",
    "conditioning",
    "converter",
    "face_mixer",
    "family",
    "fill_in",
    "gaussian_process",
    "heat_map",
    "loadings",
    "match_wae",
    "matern",
    "mmd",
    "periodic_plane",
    "pixel_covariance",
    "porting",
    "priors",
    "read_loadings",
    "rotation",
    "same_kernel",
    "sigma_gamma",
    "units",
]
