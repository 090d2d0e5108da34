"""scikit-learn's face on a fit, which PPCA and factor analysis share."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from covary._checks import finite_array
from covary.factors.fitting import NOT_CONVERGED
from covary.factors.intervals import Intervals
from covary.factors.pickles import upgraded
from covary.factors.result import FitResult
from covary.factors.sample import Sample, of_covariance, of_table
from covary.factors.summary import Summary
from covary.factors.tables import by_label, labels_of, read_table


class LinearFactorModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A subclass says how a sample is fitted. The rest reads the record of that fit."""

    result_: FitResult

    def _solve(self, sample: Sample) -> FitResult:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit by maximum likelihood to X, of shape (N, D). A NaN is integrated out."""
        return self._adopt(self._solve(of_table(X)), X)

    def fit_covariance(self, covariance: Any, n_samples: int, *, mean: Any = None) -> Self:
        """Fit to a published covariance or correlation matrix, taken as it stands.

        Parameters
        ----------
        covariance : array-like of shape (D, D)
            Symmetric and positive semi-definite, or one triangle with NaN for the other.
            A DataFrame's column names are kept.
        n_samples : int
            The number of rows that it came from.
        mean : array-like of shape (D,), optional
            A Series is matched by label. Zero if left out: ``transform`` and ``score`` then
            expect centred data, in the units of the matrix.
        """
        return self._adopt(
            self._solve(of_covariance(covariance, n_samples, mean)), covariance
        )

    def _adopt(self, result: FitResult, X: Any) -> Self:
        """Whatever can raise comes first, so that a failed refit leaves the old fit whole."""
        if not result.converged:
            warnings.warn(NOT_CONVERGED, ConvergenceWarning, stacklevel=3)
        result.warn(stacklevel=3)
        attributes = _attributes(result)
        validate_data(self, X, skip_check_array=True)  # sets the features' names and number
        self.__dict__.update(attributes)
        return self

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        Y = read_table(X)
        validate_data(
            self, X if hasattr(X, "columns") else Y, skip_check_array=True, reset=False
        )
        return Y[:, by_label("X", labels_of(X), self.result_.model.labels)]

    def transform(self, X: Any) -> np.ndarray:
        """The posterior mean of the factors for each row of X, of shape (N, M)."""
        Y = self._rows(X)
        return self.result_.model.codes(Y) @ np.linalg.inv(self.result_.turn).T

    def posterior(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's scores, (N, M), and their covariance, (N, M, M), on the rotated axes.

        A row with holes is less certain than a whole one.
        """
        Y = self._rows(X)
        return self.result_.posterior(Y)

    def inverse_transform(self, X: Any) -> np.ndarray:
        """Wx + μ for each row x of X, of shape (N, D)."""
        check_is_fitted(self)
        codes, fit = finite_array("X", X), self.result_
        if codes.shape[1:] != (fit.n_components,):
            raise ValueError(
                f"X has shape {codes.shape}; the model has {fit.n_components} factors."
            )
        return codes @ fit.loadings.T + fit.model.mean

    def score_samples(self, X: Any) -> np.ndarray:
        """The log-likelihood of the observed entries of each row of X, of shape (N,)."""
        Y = self._rows(X)
        return self.result_.model.log_density(Y)

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of the rows of X."""
        return float(self.score_samples(X).mean())

    def get_covariance(self) -> np.ndarray:
        """The model's covariance, of shape (D, D). No rotation changes it."""
        check_is_fitted(self)
        return self.result_.model.covariance()

    def sample(self, n_samples: int = 1, random_state: Any = None) -> np.ndarray:
        """New rows drawn from the model, of shape (n_samples, D)."""
        check_is_fitted(self)
        return self.result_.model.sample(n_samples, random_state)

    def summary(self, *, sort: bool = False, threshold: float = 0) -> Summary:
        """The table of loadings: see :meth:`covary.Loadings.summary`."""
        check_is_fitted(self)
        return self.result_.summary(sort=sort, threshold=threshold)

    def intervals(self, X: Any = None, *, level: float = 0.95) -> Intervals:
        """A confidence interval for each standardised loading, under the fit's rotation.

        Each is the estimate, give or take so many standard errors. Those come from the
        curvature of the likelihood, and assume normal data, as lavaan's do.

        Parameters
        ----------
        X : array-like of shape (N, D), optional
            The table that was fitted. It is needed only if it has holes, since a fit keeps
            no row of its data.
        level : float, default=0.95

        Returns
        -------
        Intervals
            A table to print, with the arrays ``lower``, ``upper`` and ``standard_errors``.
        """
        check_is_fitted(self)
        return self.result_.intervals(X, level=level)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded(state))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _attributes(fit: FitResult) -> dict[str, Any]:
    """The record under scikit-learn's names. Each array is the reader's own copy."""
    noise, loadings = fit.model.noise_variance, fit.loadings
    shared = {
        "result_": fit,
        "distribution_": fit.model,
        "n_samples_": fit.n_samples,
        "n_components_": fit.n_components,
        "_n_features_out": fit.n_components,
        "mean_": fit.model.mean.copy(),
        "loadings_": loadings,
        "components_": loadings.T,
        "standardized_loadings_": fit.standardized_loadings,
        "uniquenesses_": fit.uniquenesses,
        "communalities_": fit.communalities,
        "factor_correlation_": fit.factor_correlation,
        "constant_": fit.constant.copy(),
    }
    if fit.test is None:
        return shared | {"noise_variance_": float(noise[0])}
    test = dict(zip(["chi_square_", "dof_", "p_value_"], fit.test, strict=True))
    return shared | test | {"noise_variance_": noise.copy(), "heywood_": fit.heywood.copy()}
