"""The Gaussian with a free covariance that best fits a table with holes, by EM."""

from collections.abc import Iterator

import numpy as np

from covary._numerics.fixed_point import climb
from covary._numerics.stacks import distinct_rows, invert
from covary._numerics.threads import blocks
from covary.factors.gaussian import LowRankGaussian
from covary.factors.holes import Holes

MOST_VARIABLES = 128
_MOST_STEPS, _FEWEST_STEPS = 200, 10
_MOST_WORK = 3e10  # multiplications in all steps together: some seconds
_SETTLED = 1e-6  # a gain in log-likelihood
_SINGULAR = 1e-9  # an eigenvalue, at which the likelihood is running off to infinity

Group = tuple[np.ndarray, np.ndarray, np.ndarray]


def _groups(holes: np.ndarray) -> Iterator[Group]:
    """Rows with k holes each: their numbers, their patterns' holes (P, k), and which each has."""
    counts = holes.sum(axis=1)
    for k in np.unique(counts[counts > 0]):
        (alike,) = np.nonzero(counts == k)
        for some in blocks(len(alike), max(2**18 // k**2, 1)):
            patterns, which = distinct_rows(holes[alike[some]])
            yield alike[some], np.nonzero(patterns)[1].reshape(-1, k), which


def _step(
    Z: np.ndarray, groups: list[Group], mean: np.ndarray, S: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood of this mean and covariance, and the next pair.

    With K = S⁻¹ and z = y - μ, a row's holes h have the covariance (K_hh)⁻¹ and the mean
    -(K_hh)⁻¹ (Kz)_h, where z holds 0 in the holes. Its seen part has |S_oo| = |S| |K_hh|.
    """
    (N, D), (K, log_det) = Z.shape, invert(S)
    z = np.nan_to_num(Z - mean)
    pull, doubt, deviance = z @ K, np.zeros(D * D), N * log_det
    for rows, h, which in groups:
        pairs, counts = h[:, :, None] * D + h[:, None], np.bincount(which)
        spread, log_dets = invert(K.ravel()[pairs])
        at = rows[:, None], h[which]
        z[at] = -np.einsum("nij,nj->ni", spread[which], pull[at])
        doubt += np.bincount(pairs.ravel(), (counts[:, None, None] * spread).ravel(), D * D)
        deviance += counts @ log_dets
    deviance += np.vdot(z, pull) + np.count_nonzero(~np.isnan(Z)) * np.log(2 * np.pi)
    shift = z.mean(axis=0)
    S = (z.T @ z + doubt.reshape(D, D)) / N - np.outer(shift, shift)
    return -float(deviance) / 2, mean + shift, (S + S.T) / 2


def free_covariance(
    Z: np.ndarray, start: LowRankGaussian
) -> tuple[np.ndarray, float] | None:
    """The covariance and its log-likelihood, for standardised rows with NaN.

    None if two variables share no row, if the likelihood has no maximum within reach, or if
    the table is too large.
    """
    (N, D), holes = Z.shape, np.isnan(Z)
    if D > MOST_VARIABLES or Holes.of(Z).strangers().any():
        return None
    k = holes.sum(axis=1)
    steps = min(int(_MOST_WORK / (2 * N * D**2 + np.sum(k**3 + 200 * k**2))), _MOST_STEPS)
    if steps < _FEWEST_STEPS:
        return None
    groups = list(_groups(holes))

    def step(point: np.ndarray) -> tuple[float, np.ndarray]:
        if np.linalg.eigvalsh(point[1:])[0] < _SINGULAR:
            return -np.inf, point
        value, mean, S = _step(Z, groups, point[0], point[1:])
        return value, np.vstack([mean, S])

    found = climb(step, np.vstack([start.mean, start.covariance()]), steps, _SETTLED)
    return None if found is None else (found[0][1:], found[1])
