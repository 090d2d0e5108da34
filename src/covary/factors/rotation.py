"""Rotations of a loading matrix: other ways to write the same covariance."""

import warnings
from typing import Any

import numpy as np

from covary._checks import Interval, finite_array, number
from covary._numerics.oblique import descend_on_unit_columns
from covary._numerics.stacks import row_products

OBLIQUE = ("promax", "oblimin")
_STARTS = 30  # for oblimin, which has local optima


def _matrix(what: str, values: Any) -> np.ndarray:
    if (L := finite_array(what, values)).ndim != 2 or L.size == 0:
        raise ValueError(f"{what} must have shape (D, M) and not be empty; got {L.shape}.")
    return L


def _tidy(loadings: np.ndarray) -> np.ndarray:
    """The signed permutation that puts the largest column first and makes each sum positive."""
    order = np.argsort(-(loadings**2).sum(axis=0), kind="stable")
    return np.diag(np.where(loadings.sum(axis=0) < 0, -1.0, 1.0))[:, order]


def _independent(name: str, L: np.ndarray) -> None:
    if np.linalg.matrix_rank(L, rtol=1e-7) < L.shape[1]:
        raise ValueError(f"{name} needs independent columns, and a factor here is empty.")


def varimax(loadings: Any) -> tuple[np.ndarray, np.ndarray]:
    """Turn the axes until the squared loadings of each column vary as much as they can.

    As in R, rows are scaled to unit length for the search (Kaiser normalisation), columns
    come sorted by sum of squares, and each column sums to a positive number.

    Parameters
    ----------
    loadings : array-like of shape (D, M)

    Returns
    -------
    rotated : ndarray of shape (D, M)
        ``loadings @ turn``.
    turn : ndarray of shape (M, M)
        An orthogonal matrix.

    Examples
    --------
    >>> import covary
    >>> rotated, turn = covary.varimax([[0.6, 0.6], [0.5, 0.5], [0.4, -0.4]])
    >>> abs(rotated).round(2)
    array([[0.85, 0.  ],
           [0.71, 0.  ],
           [0.  , 0.57]])
    """
    L = _matrix("loadings", loadings)
    length = np.linalg.norm(L, axis=1)
    rows = (L[length > 0] / length[length > 0, None]).T.copy()
    M, D = rows.shape
    turn = np.eye(M)
    # Kaiser's sweeps: the best angle for a pair of axes has a closed form, so the search
    # leaves even a symmetric start, where the gradient is zero.
    for _ in range(5000):
        largest = 0.0
        for pair in zip(*np.triu_indices(M, 1), strict=True):
            first, second = rows[pair,]
            z = (first + 1j * second) ** 2
            pull = z @ z - z.sum() ** 2 / max(D, 1)
            angle = np.angle(pull) / 4 if abs(pull) > 1e-12 * D else 0.0
            cos, sin = np.cos(angle), np.sin(angle)
            rows[pair,] = (plane := np.array([[cos, sin], [-sin, cos]])) @ rows[pair,]
            turn[:, pair] = turn[:, pair] @ plane.T
            largest = max(largest, abs(angle))
        if largest < 1e-9:
            break
    else:
        warnings.warn("Varimax did not converge.", RuntimeWarning, stacklevel=2)
    turn = turn @ _tidy(L @ turn)
    return L @ turn, turn


def promax_lean(L: np.ndarray, power: float = 4) -> np.ndarray:
    """The least-squares map from varimax loadings to their power, for a stack (..., D, M)."""
    lean = np.linalg.pinv(L) @ (L * np.abs(L) ** (power - 1))
    # Each factor keeps variance 1.
    return lean * np.linalg.norm(np.linalg.inv(lean), axis=-1)[..., None, :]


def promax(loadings: Any, *, power: float = 4) -> tuple[np.ndarray, np.ndarray]:
    """Start from varimax, then let the axes lean so that small loadings shrink further.

    Parameters
    ----------
    loadings : array-like of shape (D, M)
        Standardised loadings: unlike varimax, promax depends on the scale of the rows.
    power : float, default=4
        The target is the varimax solution raised to this power, signs kept.

    Returns
    -------
    pattern : ndarray of shape (D, M)
        ``loadings @ turn``.
    turn : ndarray of shape (M, M)
        Not orthogonal. The factors' correlation matrix is ``inv(turn.T @ turn)``.

    Examples
    --------
    >>> import covary
    >>> pattern, turn = covary.promax([[0.8, 0.3], [0.7, 0.2], [0.3, 0.7], [0.2, 0.6]])
    >>> pattern.shape
    (4, 2)
    """
    power = number("power", power, Interval(1, includes_low=True))
    L, turn = varimax(loadings)
    _independent("Promax", L)
    lean = promax_lean(L, power)
    lean = lean @ _tidy(L @ lean)
    return L @ lean, turn @ lean


def oblimin(loadings: Any) -> tuple[np.ndarray, np.ndarray]:
    """Let the axes lean until each row has as nearly as it can one loading and no other.

    This minimises Σ L_dm² L_dk² over rows d and pairs of columns m ≠ k. It is direct
    oblimin with γ = 0 (quartimin) and no scaling of the rows, as in psych and lavaan. The
    criterion has local optima, so the best of 30 fixed starts is kept.

    Parameters
    ----------
    loadings : array-like of shape (D, M)
        Standardised loadings on uncorrelated factors.

    Returns
    -------
    pattern : ndarray of shape (D, M)
        ``loadings @ turn``, sorted and signed as by :func:`covary.varimax`.
    turn : ndarray of shape (M, M)
        Not orthogonal. The factors' correlation matrix is ``inv(turn.T @ turn)``.

    Examples
    --------
    >>> import covary
    >>> pattern, turn = covary.oblimin([[0.8, 0], [0.7, 0], [0.3, 0.4], [0.36, 0.48]])
    >>> abs(pattern).round(2)
    array([[0.8, 0. ],
           [0.7, 0. ],
           [0. , 0.5],
           [0. , 0.6]])
    """
    L, turn = varimax(loadings)
    _independent("Oblimin", L)
    # The criterion sees a row only through its products, so M² rows can stand for them all.
    products, M = np.asarray(np.linalg.qr(row_products(L), "r")), L.shape[1]
    products /= np.linalg.norm(products)

    def criterion(axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its value and gradient, where each column of ``axes`` is one factor's direction."""
        lean = np.linalg.inv(axes)  # each row makes one column of the pattern
        squares = row_products(lean) @ products.T
        others = squares.sum(axis=1, keepdims=True) - squares
        slope = np.vecdot((others @ products).reshape(-1, M, M, M), lean[:, :, None])
        return np.sum(squares * others, axis=(1, 2)) / 4, -lean.mT @ slope @ lean.mT

    starts = np.linalg.qr(np.random.default_rng(0).normal(size=(_STARTS, M, M)))[0]
    starts[0] = np.eye(M)
    axes, converged = descend_on_unit_columns(criterion, starts)
    if not converged:
        warnings.warn("Oblimin did not converge.", RuntimeWarning, stacklevel=2)
    lean = np.linalg.inv(axes).T
    lean = lean @ _tidy(L @ lean)
    return L @ lean, turn @ lean


def align(loadings: Any, target: Any) -> np.ndarray:
    """Turn or reflect each loading matrix to lie as close as it can to a target.

    Parameters
    ----------
    loadings : array-like of shape (..., D, M)
        One matrix, or a stack such as posterior draws.
    target : array-like of shape (D, M)

    Returns
    -------
    ndarray of shape (..., D, M)
        WR, with R the orthogonal matrix that minimises the squared error (Procrustes).

    Examples
    --------
    >>> import covary
    >>> covary.align([[-0.9], [-0.7]], [[1.0], [1.0]])
    array([[0.9],
           [0.7]])
    """
    W, target = finite_array("loadings", loadings), _matrix("target", target)
    if W.shape[-2:] != target.shape:
        raise ValueError(f"loadings has shape {W.shape}, which must end in {target.shape}.")
    U, _, Vt = np.linalg.svd(W.mT @ target)
    return W @ U @ Vt


_ROTATIONS = {"varimax": varimax, "promax": promax, "oblimin": oblimin}


def check_rotation(rotation: str | None) -> None:
    """Refuse an unknown rotation, before any time goes on a fit."""
    if rotation not in (None, *_ROTATIONS):
        known = ", ".join(map(repr, _ROTATIONS))
        raise ValueError(f"rotation must be None or one of {known}; got {rotation!r}.")


def turn_for(rotation: str | None, loadings: np.ndarray) -> np.ndarray:
    """The matrix that takes a fit's loadings to the named rotation, sorted and signed."""
    if rotation is None or loadings.shape[1] < 2:
        return _tidy(loadings)
    return _ROTATIONS[rotation](loadings)[1]


def correlation_after(rotation: str | None, turn: np.ndarray) -> np.ndarray:
    """Φ, once uncorrelated factors have been turned so."""
    return np.linalg.inv(turn.T @ turn) if rotation in OBLIQUE else np.eye(len(turn))
