"""Confidence intervals for rotated, standardised loadings, by the delta method.

The curvature of the likelihood gives independent directions in which W and ψ are in doubt,
each one standard deviation long. A loading's variance is the sum of the squares of its slopes
along them.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from covary._checks import Interval, number
from covary.display import Table
from covary.factors.gaussian import LowRankGaussian
from covary.factors.information import expected_information, observed_information
from covary.factors.rotation import promax_lean, varimax
from covary.factors.summary import factor_names
from covary.factors.tables import by_label, labels_of, listed, read_table

if TYPE_CHECKING:
    from covary.factors.result import FitResult

_MOST_PARAMETERS = 3000
_STEP = 1e-5  # of a central difference
_FLAT = 1e-9  # a curvature, beside the largest, that fixes nothing


class Intervals(Table):
    """An interval for each standardised loading. Each array has shape (D, M)."""

    def __init__(self, fit: "FitResult", errors: np.ndarray, level: float) -> None:
        reach = NormalDist().inv_cdf((1 + level) / 2) * errors
        self.names, self.level = fit.names, level
        self.loadings, self.standard_errors = fit.standardized_loadings, errors
        self.lower, self.upper = self.loadings - reach, self.loadings + reach
        cells = np.vectorize("{:z.2f} ± {:.2f}".format)(self.loadings, reach)
        super().__init__(
            ["Variable", *factor_names(fit.n_components)],
            [[name, *row] for name, row in zip(self.names, cells.tolist(), strict=True)],
            title=f"Standardised loadings, {fit.rotation or 'unrotated'}, with "
            f"{100 * level:g}% intervals",
            shades=np.column_stack(
                [np.full(len(cells), np.nan), self.loadings.clip(-1, 1)]
            ),
        )


def _fitted_rows(fit: "FitResult", X: Any) -> np.ndarray:
    """The table's rows and columns that the fit used, if it is the table that was fitted."""
    if X is None:
        raise ValueError(
            "This fit's table has holes, so the intervals need the table itself: call "
            "intervals(X). A fit keeps no row of its data."
        )
    if np.ndim(X) == 0:
        raise ValueError(f"X is the table that was fitted. For a level, write level={X}.")
    Y = read_table(X)
    if Y.shape[1] == len(fit.variance):
        Y = Y[:, by_label("X", labels_of(X), fit.model.labels)]
        Y = np.where(fit.model.noise_variance > 0, Y, np.nan)
        Y = Y[~np.isnan(Y).all(axis=1)]
        # At the optimum the scores of the fitted rows, and of no others, average zero.
        if len(Y) == fit.n_samples and np.abs(fit.model.codes(Y).mean(axis=0)).max() < 1e-3:
            return Y
    raise ValueError("X is not the table that was fitted.")


def _doubts(fit: "FitResult", X: Any, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Steps of one standard deviation in W, (count, D, M), and in ψ, (count, D)."""
    sd, given = np.sqrt(fit.variance[used]), fit.model
    W, psi = given.loadings[used] / sd[:, None], given.noise_variance[used] / sd**2
    model, (D, M) = LowRankGaussian(np.zeros(len(W)), W, psi), W.shape
    Y = None if X is None and fit.holes is None else _fitted_rows(fit, X)
    if Y is None or fit.holes is None:
        curvature = expected_information(model, fit.n_samples)
    else:
        curvature = observed_information(model, (Y - given.mean)[:, used] / sd)
    free = np.eye(len(curvature))
    if fit.method == "PPCA":  # every ψ moves with the one σ²
        free[D * M : -D, D * M] = psi / psi.max()
        free = np.delete(free, np.s_[D * M + 1 : -D], axis=1)
        curvature = free.T @ curvature @ free
    values, vectors = np.linalg.eigh(curvature)
    kept = np.argsort(np.abs(values))[M * (M - 1) // 2 :]  # no turn of W changes the fit
    if values[kept].min() < _FLAT * values.max():
        raise ValueError(
            "The data do not fix these loadings: other values fit as well, so there are no "
            "intervals. Look for a factor with fewer than three variables, or for variables "
            "that are never seen together."
        )
    steps = (free @ vectors[:, kept] / np.sqrt(values[kept])).T
    return steps[:, : D * M].reshape(-1, D, M) * sd[:, None], steps[:, D * M : -D] * sd**2


def _unsettled(
    rotation: str | None, A: np.ndarray, noise: np.ndarray, T: np.ndarray
) -> np.ndarray:
    """M x M numbers that are all zero where T takes A to the named rotation."""
    L, TT, eye = A @ T, T.mT @ T, np.eye(T.shape[-1])
    if rotation == "oblimin":  # factors of variance 1, and no slope in the criterion
        slope = L * (np.vecdot(L, L)[..., None] - L * L)
        return np.where(eye, np.linalg.inv(TT) - 1, L.mT @ slope @ TT)
    if rotation is None:  # principal axes, in units of the noise
        slope = np.triu(L.mT @ (L / noise[..., None]))
    else:  # varimax, on rows of length 1
        L = L / np.maximum(np.linalg.norm(L, axis=-1, keepdims=True), 1e-300)
        slope = L.mT @ (L**3 - L * np.mean(L**2, axis=-2, keepdims=True))
    return TT - eye + slope - slope.mT


def _nearby(fit: "FitResult", used: np.ndarray) -> Callable[..., np.ndarray]:
    """What the standardised loadings would be, for stacks of W and ψ close to the fit's."""
    unit = np.sqrt(fit.variance[used].mean())

    def to_rotate(W: np.ndarray, psi: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sd = np.sqrt(np.vecdot(W, W) + psi) if fit.method != "PPCA" else 0 * psi + unit
        return W / sd[..., None], psi / sd**2

    A, noise = to_rotate(fit.model.loadings[used], fit.model.noise_variance[used])
    M, promax = fit.n_components, fit.rotation == "promax"
    T = varimax(A)[1] if promax else fit.turn
    order = np.linalg.solve(T @ promax_lean(A @ T), fit.turn).round() if promax else None
    nudges = _STEP * np.eye(M * M).reshape(-1, M, M)
    up, down = (_unsettled(fit.rotation, A, noise, T + s * nudges) for s in (1, -1))
    undo = np.linalg.solve((up - down).reshape(M * M, -1) / 2, nudges.reshape(M * M, -1))

    def loadings(W: np.ndarray, psi: np.ndarray) -> np.ndarray:
        A, noise = to_rotate(W, psi)  # one Newton step finds the rotation of each
        error = _unsettled(fit.rotation, A, noise, T).reshape(len(W), -1)
        turn = T - (error @ undo).reshape(-1, M, M)
        if promax:
            turn = turn @ promax_lean(A @ turn) @ order
        return W @ turn / np.sqrt(np.vecdot(W, W) + psi)[..., None]

    return loadings


def intervals(fit: "FitResult", X: Any, level: float) -> Intervals:
    """Normal-theory intervals: the estimate, give or take so many standard errors."""
    level, used = number("level", level, Interval(0, 1)), fit.model.noise_variance > 0
    W, psi = fit.model.loadings[used], fit.model.noise_variance[used]
    if not 0 < W.size <= _MOST_PARAMETERS - 2 * len(W):
        raise ValueError(
            f"Intervals need a factor, and D(M + 2) at most {_MOST_PARAMETERS:,}; this fit "
            f"has D = {len(W)} and M = {fit.n_components}."
        )
    if fit.heywood.any():
        raise ValueError(
            f"The uniqueness of {listed(fit.names, fit.heywood)} is at its bound (a Heywood "
            "case), where standard errors do not hold. Fit fewer factors, or leave it out."
        )
    (dW, dpsi), loadings = _doubts(fit, X, used), _nearby(fit, used)
    up, down = (loadings(W + h * dW, psi + h * dpsi) for h in (_STEP, -_STEP))
    errors = np.zeros(fit.model.loadings.shape)
    errors[used] = np.linalg.norm(up - down, axis=0) / (2 * _STEP)
    return Intervals(fit, errors, level)
