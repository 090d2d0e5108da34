"""From a sample to the record of its fit: count, solve, rotate. It needs only NumPy."""

import warnings
from typing import Any

import numpy as np

from covary._checks import Interval, count, number
from covary._numerics.moments import Rooted
from covary._numerics.threads import single_threaded_blas
from covary.factors.counting import count_factors, max_factors
from covary.factors.gaussian import LowRankGaussian
from covary.factors.holes import Holes, observed_covariance, reweighted
from covary.factors.measures import sufficiency
from covary.factors.result import FitResult
from covary.factors.rotation import check_rotation
from covary.factors.sample import Sample, of_covariance, of_table
from covary.factors.solvers import from_covariance
from covary.factors.solvers.from_rows import fit_rows
from covary.factors.solvers.solution import Solution
from covary.factors.tables import listed, variable_names

NOT_CONVERGED = "The fit ran out of steps before the likelihood stopped rising."
_WIDEST_SPREAD = 1e22  # of PPCA's variances, over σ²


def _how_many(asked: int | None, sample: Sample, allowed: int) -> int:
    most = max(min(allowed, sample.n_samples - 2), 0)
    if asked is None:
        return min(max(count_factors(sample).n_components, 1), most) if most > 1 else most
    if count("n_components", asked) > most:
        raise ValueError(
            f"n_components={asked} is more than {len(sample.mean)} feature(s) and "
            f"{sample.n_samples} samples identify. The largest possible number is {most}."
        )
    return int(asked)


def _evidence(sample: Sample, fit: Solution) -> dict[str, Any]:
    """What the record keeps of the data, for the plots. It holds no row of them."""
    varies = ~sample.constant
    data = sample.data
    if not isinstance(data, np.ndarray):
        return {
            "covariance": None if isinstance(data, Rooted) else data.select(varies).matrix
        }
    Y = data[:, varies]
    model = LowRankGaussian(
        fit.mean[varies], fit.loadings[varies], fit.noise_variance[varies]
    )
    holes, tall = Holes.of(Y), len(Y) >= Y.shape[1]
    return {
        "holes": holes,
        "covariance": observed_covariance(Y, model) if tall else None,
        "reweighted": reweighted(Y, model, holes).matrix if tall else None,
    }


def ppca(sample: Sample, n_components: int | None, rotation: str | None) -> FitResult:
    """Fit PPCA. A constant column stays in, since the noise is shared."""
    check_rotation(rotation)
    D, data = len(sample.mean), sample.data
    with single_threaded_blas():
        M = _how_many(n_components, sample, D - 1)
        if isinstance(data, np.ndarray):
            fit = fit_rows(data, M, None, None)
        else:
            fit = from_covariance.ppca(sample.mean, data, M)
        if (huge := sample.variance > _WIDEST_SPREAD * fit.noise_variance).any():
            raise ValueError(
                f"The units of {listed(variable_names(sample.labels, D), huge)} are so large "
                "that PPCA's one noise variance is lost in rounding. Standardise the columns."
            )
        W = np.where(sample.constant[:, None], 0, fit.loadings)
        return FitResult(
            method="PPCA",
            model=LowRankGaussian(fit.mean, W, fit.noise_variance, sample.labels),
            n_samples=sample.n_samples,
            rotation=None,
            turn=np.eye(M),
            variance=np.vecdot(W, W) + fit.noise_variance,
            constant=sample.constant,
            heywood=np.zeros(D, bool),
            converged=fit.converged,
            test=None,
            **_evidence(sample, fit),
        ).rotate(rotation)


def factor_analysis(
    sample: Sample,
    n_components: int | None,
    rotation: str | None,
    min_uniqueness: float,
    n_init: int | None,
) -> FitResult:
    """Fit factor analysis. A constant column is left out, and then given zeros."""
    check_rotation(rotation)
    floor = number("min_uniqueness", min_uniqueness, Interval(1e-9, 1, includes_low=True))
    n_init = None if n_init is None else count("n_init", n_init, 1)
    varies = ~sample.constant
    kept = sample.select(varies)
    with single_threaded_blas():
        M = _how_many(n_components, kept, max_factors(len(kept.mean)))
        if isinstance(kept.data, np.ndarray):
            fit = fit_rows(kept.data, M, floor, n_init)
            variance = np.vecdot(fit.loadings, fit.loadings) + fit.noise_variance
        else:  # R standardises by the data's variance; at a bound the model's is a little more
            fit = from_covariance.factor_analysis(
                kept.mean, kept.data, kept.n_samples, M, floor, n_init
            )
            variance = kept.variance

        def whole(values: np.ndarray) -> np.ndarray:
            spread = np.zeros((len(varies), *values.shape[1:]), values.dtype)
            spread[varies] = values
            return spread

        mean = np.where(varies, whole(fit.mean), sample.mean)
        test, saturated = sufficiency(fit, kept)
        return FitResult(
            method="FactorAnalysis",
            model=LowRankGaussian(
                mean, whole(fit.loadings), whole(fit.noise_variance), sample.labels
            ),
            n_samples=kept.n_samples,
            rotation=None,
            turn=np.eye(M),
            variance=whole(variance),
            constant=sample.constant,
            heywood=whole(fit.noise_variance <= 1.001 * floor * kept.variance),
            converged=fit.converged,
            test=test,
            saturated=saturated,
            **_evidence(kept, fit),
        ).rotate(rotation)


def fit_factors(
    data: Any,
    n_components: int | None = None,
    *,
    n_samples: int | None = None,
    rotation: str | None = None,
    min_uniqueness: float = 1e-6,
    n_init: int | None = None,
) -> FitResult:
    """Factor analysis without scikit-learn: up to 128 variables, it needs only NumPy.

    Parameters
    ----------
    data : array-like of shape (N, D), or (D, D)
        Rows of data, which may have NaN; or, with ``n_samples``, their covariance.
    n_samples : int, optional
        The number of rows that a covariance or correlation matrix came from.
    n_components, rotation, min_uniqueness, n_init
        As for :class:`covary.FactorAnalysis`.

    Returns
    -------
    FitResult

    Examples
    --------
    >>> import covary
    >>> R = [[1, 0.63, 0.45], [0.63, 1, 0.35], [0.45, 0.35, 1]]
    >>> covary.fit_factors(R, 1, n_samples=200).uniquenesses.round(2)
    array([0.19, 0.51, 0.75])
    """
    sample = of_table(data) if n_samples is None else of_covariance(data, n_samples)
    result = factor_analysis(sample, n_components, rotation, min_uniqueness, n_init)
    if not result.converged:
        warnings.warn(NOT_CONVERGED, RuntimeWarning, stacklevel=2)
    result.warn(stacklevel=2)
    return result
