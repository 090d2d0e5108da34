"""The record of a fit, which the estimators, the plots and the summary all read."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covary._numerics.moments import Stored, correlation
from covary.factors.counting import ParallelAnalysis, compare, noise_threshold
from covary.factors.gaussian import LowRankGaussian
from covary.factors.holes import Holes
from covary.factors.intervals import Intervals, intervals
from covary.factors.loadings import Loadings
from covary.factors.measures import ChiSquare, Measures, Saturated, fit_measures, residuals
from covary.factors.rotation import check_rotation, correlation_after, turn_for
from covary.factors.summary import Summary
from covary.factors.tables import listed, variable_names


class HeywoodWarning(UserWarning):
    """A uniqueness ran to its lower bound: the factors explain that variable entirely."""


class NeverTogetherWarning(UserWarning):
    """No row has both of two variables, so the data say nothing of their covariance."""


@dataclass(frozen=True, eq=False, repr=False)
class FitResult:
    """A fitted linear factor model, with all that is needed to read it.

    An estimator keeps one in ``result_``, and :func:`covary.fit_factors` returns one.

    Attributes
    ----------
    method : {"FactorAnalysis", "PPCA"}
    model : LowRankGaussian
        The fitted Gaussian, with W unrotated.
    n_samples : int
    rotation : str or None
    turn : ndarray of shape (M, M)
        What takes the model's W to ``loadings``.
    variance : ndarray of shape (D,)
        What standardises each variable.
    constant, heywood : ndarray of shape (D,)
        Masks of the constant variables, and of the uniquenesses at their bound.
    converged : bool
    test : named tuple or None
        The χ² test's ``statistic``, ``dof`` and ``p_value``. None for PPCA.
    covariance : ndarray or None
        What the data say of the variables that are not constant; NaN for two that are never
        seen together. None with more variables than rows.
    holes : record or None
        For a table with holes, their patterns ``seen`` and the ``counts`` of rows with each.
        It covers the variables that are not constant.
    reweighted : ndarray or None
        For a table with holes, the correlations that the scree plot compares with noise.
    saturated : named tuple or None
        For a table with holes, what the χ² test and the fit measures compare the model with.
    """

    method: str
    model: LowRankGaussian
    n_samples: int
    rotation: str | None
    turn: np.ndarray
    variance: np.ndarray
    constant: np.ndarray
    heywood: np.ndarray
    converged: bool
    test: ChiSquare | None
    covariance: np.ndarray | None
    holes: Holes | None = None
    reweighted: np.ndarray | None = None
    saturated: Saturated | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The variables' names: those of the data, or x0, x1, ..."""
        return variable_names(self.model.labels, len(self.variance))

    @property
    def n_components(self) -> int:
        """M."""
        return len(self.turn)

    @property
    def loadings(self) -> np.ndarray:
        """W after rotation, of shape (D, M), in the units of the data."""
        return self.model.loadings @ self.turn

    @property
    def standardized_loadings(self) -> np.ndarray:
        """Each row of the loadings over its variable's standard deviation."""
        return (
            self.loadings / np.sqrt(np.where(self.variance > 0, self.variance, 1))[:, None]
        )

    @property
    def uniquenesses(self) -> np.ndarray:
        """The share of each variable's variance that is noise."""
        ones = np.ones(len(self.variance))
        return np.divide(
            self.model.noise_variance, self.variance, out=ones, where=self.variance > 0
        )

    @property
    def communalities(self) -> np.ndarray:
        """The share of each variable's variance that the factors explain."""
        return 1 - self.uniquenesses

    @property
    def factor_correlation(self) -> np.ndarray:
        """Φ, of shape (M, M): the identity, except after promax or oblimin."""
        return correlation_after(self.rotation, self.turn)

    @property
    def measures(self) -> Measures:
        """RMSEA, TLI and SRMR together."""
        return fit_measures(self)

    @property
    def rmsea(self) -> float:
        """The misfit beyond chance, for each degree of freedom. 0 is best."""
        return self.measures.rmsea

    @property
    def tli(self) -> float:
        """How far the model goes from independent variables, 0, to a true model, 1."""
        return self.measures.tli

    @property
    def srmr(self) -> float:
        """The root mean square of the residual correlations."""
        return self.measures.srmr

    def rotate(self, rotation: str | None) -> "FitResult":
        """The same fit on other axes, without fitting again."""
        check_rotation(rotation)
        W, varies = self.model.loadings, ~self.constant
        if self.method != "PPCA":
            W = W[varies] / np.sqrt(self.variance[varies, None])
        return replace(self, rotation=rotation, turn=turn_for(rotation, W))

    def intervals(self, X: Any = None, *, level: float = 0.95) -> Intervals:
        """An interval for each loading: see :meth:`covary.FactorAnalysis.intervals`."""
        return intervals(self, X, level)

    def posterior(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's scores, (N, M), and their covariance, (N, M, M), on the rotated axes."""
        (x, G), back = self.model.posterior(X), np.linalg.inv(self.turn)
        return x @ back.T, back @ G @ back.T

    def _observed(self) -> np.ndarray:
        if self.covariance is None:
            raise ValueError(
                "A fit with more variables than rows keeps no D x D covariance."
            )
        return self.covariance

    def residual_correlations(self) -> np.ndarray:
        """Each correlation in the data less the model's, without the constant variables."""
        return residuals(self, self._observed())

    def parallel_analysis(self, *, reduced: bool = True) -> ParallelAnalysis:
        """:func:`covary.parallel_analysis` of the data that were fitted."""
        S = Stored(self._observed())
        R = correlation(S) if self.reweighted is None else Stored(self.reweighted)
        threshold = noise_threshold(self.n_samples, len(R.matrix), self.holes, reduced)
        return compare(R, threshold, reduced)

    def never_together(self) -> str:
        """A sentence on the variables that share no row with some other; empty if none."""
        if self.holes is None or not (strangers := self.holes.strangers()).any():
            return ""
        names = [
            name for name, flat in zip(self.names, self.constant, strict=True) if not flat
        ]
        first = strangers.argmax()
        apart = ~self.holes.seen[self.holes.seen[:, first]].any(axis=0)
        alike = ~self.holes.seen[self.holes.seen[:, apart].any(axis=1)].any(axis=0)
        more = " Nor are some others." if strangers[~(apart | alike)].any() else ""
        return (
            f"The variables {listed(names, alike)} are never seen together with "
            f"{listed(names, apart)}.{more} Their covariances come from the model alone. Unless "
            "enough other variables link the groups, each group's loadings can be turned or "
            "change sign by themselves, and fit as well."
        )

    def warn(self, stacklevel: int) -> None:
        """Warn of what a reader of these loadings must know."""
        if sentence := self.never_together():
            warnings.warn(sentence, NeverTogetherWarning, stacklevel=stacklevel + 1)
        if self.heywood.any():
            warnings.warn(
                f"Heywood case: the uniqueness of {listed(self.names, self.heywood)} is at its "
                f"bound, {self.uniquenesses[self.heywood].max():.1g}. Look for a duplicated "
                "variable, or try fewer factors.",
                HeywoodWarning,
                stacklevel=stacklevel + 1,
            )

    def summary(self, *, sort: bool = False, threshold: float = 0) -> Summary:
        """The table of loadings: see :meth:`covary.Loadings.summary`."""
        return Loadings.of(self).summary(sort=sort, threshold=threshold)

    def describe(self) -> list[str]:
        """What the loadings show, in a few plain sentences."""
        return Loadings.of(self).describe()

    def __repr__(self) -> str:
        D, M = self.model.loadings.shape
        return (
            f"<FitResult {self.method}: {D} variables, {M} factors, N = {self.n_samples}>"
        )
