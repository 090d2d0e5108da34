"""The χ² test of whether a number of factors is enough, and the measures made from it."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from covary._numerics.moments import Stored, correlation
from covary.factors.counting import degrees_of_freedom
from covary.factors.gaussian import LowRankGaussian
from covary.factors.sample import Sample
from covary.factors.solvers.saturated import free_covariance
from covary.factors.solvers.solution import Solution

if TYPE_CHECKING:
    from covary.factors.result import FitResult


class ChiSquare(NamedTuple):
    """The statistic, its degrees of freedom and its p-value. NaN where there is no test."""

    statistic: float
    dof: int
    p_value: float


class Saturated(NamedTuple):
    """A table with holes: its free covariance, and the statistic of independent variables."""

    covariance: np.ndarray
    baseline: float


class Measures(NamedTuple):
    """Three measures of fit, as lavaan defines them. NaN where there is none."""

    rmsea: float
    tli: float
    srmr: float


def chi_square_tail(statistic: float, dof: int) -> float:
    """P(χ² > statistic). For whole degrees of freedom it is a finite sum of Poisson terms."""
    x, first = max(statistic / 2, 1e-300), dof % 2 / 2
    powers = first + np.arange(dof // 2)
    log_factorials = math.lgamma(first + 1) + np.log(np.maximum(powers, 1)).cumsum()
    tail = np.exp(powers * math.log(x) - x - log_factorials).sum()
    return min(float(tail) + (math.erfc(math.sqrt(x)) if dof % 2 else 0), 1.0)


def _discrepancy(fit: Solution, S: Stored) -> float:
    """log|C| - log|S| + tr(C⁻¹S) - D, which is 0 for a perfect fit; NaN if S is singular."""
    try:
        pivots = np.linalg.cholesky(correlation(S).matrix).diagonal() ** 2
    except np.linalg.LinAlgError:
        return math.nan
    if pivots.min() < 1e-12:
        return math.nan
    return max(fit.deviance - float(np.log(pivots).sum()) - len(pivots), 0.0)


def _bartlett(N: int, D: int, M: int) -> float:
    """What multiplies the discrepancy in place of N, to bring the statistic nearer to χ²."""
    return N - 1 - (2 * D + 5) / 6 - 2 * M / 3


def _with_holes(
    fit: Solution, sample: Sample, Y: np.ndarray
) -> tuple[float, Saturated | None]:
    """Twice the gap in log-likelihood to the best free covariance, and that covariance."""
    sd = np.sqrt(sample.variance)
    model = LowRankGaussian(
        (fit.mean - sample.mean) / sd,
        fit.loadings / sd[:, None],
        fit.noise_variance / sd**2,
    )
    Z = (Y - sample.mean) / sd
    if (free := free_covariance(Z, model)) is None:
        return math.nan, None
    S, best = free
    independent = -np.count_nonzero(~np.isnan(Z)) * (1 + math.log(2 * math.pi)) / 2
    statistic = max(2 * float(best - model.log_density(Z).sum()), 0.0)
    return statistic, Saturated(S * sd * sd[:, None], 2 * (best - independent))


def sufficiency(fit: Solution, sample: Sample) -> tuple[ChiSquare, Saturated | None]:
    """The likelihood-ratio test against a free covariance."""
    N, (D, M) = sample.n_samples, fit.loadings.shape
    dof, statistic, saturated = degrees_of_freedom(D, M), math.nan, None
    if isinstance(sample.data, Stored) and N > D:
        statistic = _bartlett(N, D, M) * _discrepancy(fit, sample.data)
    elif isinstance(sample.data, np.ndarray) and N > D:
        statistic, saturated = _with_holes(fit, sample, sample.data)
    tested = dof > 0 and not math.isnan(statistic)
    p_value = chi_square_tail(statistic, dof) if tested else math.nan
    return ChiSquare(statistic, dof, p_value), saturated


def residuals(fit: "FitResult", S: np.ndarray) -> np.ndarray:
    """(s_ij - σ_ij) / √(s_ii s_jj), where S covers the variables that are not constant."""
    varies, sd = ~fit.constant, np.sqrt(S.diagonal())
    return (S - fit.model.covariance()[np.ix_(varies, varies)]) / sd / sd[:, None]


def fit_measures(fit: "FitResult") -> Measures:
    """With T the uncorrected statistic on df degrees of freedom, and b for no factors:

    RMSEA = √(max(T - df, 0) / (N df)),   TLI = (T_b/df_b - T/df) / (T_b/df_b - 1),
    SRMR = the root mean square of (s_ij - σ_ij) / √(s_ii s_jj) over i ≤ j.
    """
    if fit.covariance is None or (fit.holes is not None and fit.saturated is None):
        return Measures(math.nan, math.nan, math.nan)
    S = fit.saturated.covariance if fit.saturated else fit.covariance
    N, D = fit.n_samples, len(S)
    srmr = math.sqrt(np.mean(residuals(fit, S)[np.triu_indices(D)] ** 2))
    if fit.test is None or math.isnan(fit.test.p_value):
        return Measures(math.nan, math.nan, srmr)
    T, df, _ = fit.test
    if fit.saturated:
        T_b = fit.saturated.baseline
    else:
        T *= N / _bartlett(N, D, fit.n_components)
        T_b = -N * float(np.linalg.slogdet(correlation(Stored(S)).matrix)[1])
    baseline = T_b / degrees_of_freedom(D, 0)
    rmsea = math.sqrt(max(T - df, 0) / (N * df))
    return Measures(rmsea, float(baseline - T / df) / (baseline - 1), srmr)
