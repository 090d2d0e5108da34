"""The curvature of the log-likelihood in W, ψ and μ: how sharply the data fix them.

For one row, let P be the inverse of its seen variables' covariance, with zeros elsewhere, and
r = P(y - μ). Along two directions that change C = WWᵀ + Ψ by dC and dC′, minus the second
derivative of its log-likelihood is

    tr(Q dC P dC′) + ½ tr((P - rrᵀ) d²C),   where Q = rrᵀ - P/2.

The parameters come in the order W (row by row), ψ, μ.
"""

from functools import partial

import numpy as np

from covary._numerics.stacks import distinct_rows
from covary._numerics.threads import blocks
from covary.factors.gaussian import LowRankGaussian

_sum = partial(np.einsum, optimize=True)


def _curvature(W: np.ndarray, P: np.ndarray, r: np.ndarray, rr: np.ndarray) -> np.ndarray:
    """The sum over a stack of rows n. Variables are d and e, and factors m and k."""
    (D, M), Q = W.shape, rr - P / 2
    PW, QW = P @ W, Q @ W
    W_W = (
        _sum("ndk,nem->dmek", QW, PW)
        + _sum("ndk,nem->dmek", PW, QW)
        + _sum("nde,nmk->dmek", Q, W.T @ PW)
        + _sum("nde,nmk->dmek", P, W.T @ QW)
        + _sum("de,mk->dmek", (P - rr).sum(axis=0), np.eye(M))
    ).reshape(D * M, D * M)
    W_psi = (_sum("nde,nem->dme", Q, PW) + _sum("nde,nem->dme", P, QW)).reshape(D * M, D)
    W_mu = (_sum("nd,nem->dme", r, PW) + _sum("nde,nm->dme", P, r @ W)).reshape(D * M, D)
    psi_mu = _sum("nd,nde->de", r, P)
    return np.block(
        [
            [W_W, W_psi, W_mu],
            [W_psi.T, np.sum(Q * P, axis=0), psi_mu],
            [W_mu.T, psi_mu.T, P.sum(axis=0)],
        ]
    )


def expected_information(model: LowRankGaussian, n_samples: int) -> np.ndarray:
    """The mean curvature over complete tables drawn from the model, where E[rrᵀ] = P."""
    P = np.linalg.inv(model.covariance())[None]
    return n_samples * _curvature(model.loadings, P, np.zeros(P.shape[:2]), P)


def observed_information(model: LowRankGaussian, Y: np.ndarray) -> np.ndarray:
    """The curvature for these very rows, which is right even if holes depend on seen values."""
    C, (D, M) = model.covariance(), model.loadings.shape
    total = np.zeros((D * (M + 2), D * (M + 2)))
    for rows in blocks(len(Y), max(2**18 // D**2, 128)):
        seen, which = distinct_rows(~np.isnan(Y[rows]))
        both = seen[:, :, None] & seen[:, None]
        P = (both * np.linalg.inv(np.where(both, C, np.eye(D))))[which]
        r = np.einsum("nde,ne->nd", P, np.nan_to_num(Y[rows] - model.mean))
        total += _curvature(model.loadings, P, r, r[:, :, None] * r[:, None])
    return total
