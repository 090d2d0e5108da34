"""Any table of loadings, whoever made it."""

from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from covary._checks import finite_array
from covary.factors.description import describe
from covary.factors.given import read_factor_correlation, read_loadings
from covary.factors.rotation import check_rotation, correlation_after, turn_for
from covary.factors.summary import Summary
from covary.factors.tables import Labels, listed, variable_names

if TYPE_CHECKING:
    from covary.factors.result import FitResult

_PRINTED, _BLANKED = 0.03, 0.15  # how far two decimals, or blanks, can move a variance of 1
_WEAKEST, _LONGEST = 0.1, 500  # a standardised table's best communality, and its rows


def matrix_power(S: np.ndarray, power: float) -> np.ndarray:
    """A covariance matrix to a power. A direction with no variance stays at zero."""
    values, vectors = np.linalg.eigh(S)
    real = values > 1e-13 * values.max(initial=0)
    return vectors[:, real] * values[real] ** power @ vectors[:, real].T


def has_decimals(L: np.ndarray, digits: int) -> bool:
    """Whether a table has at most so many decimals, as one from print has."""
    return bool(np.allclose(L, L.round(digits), rtol=1e-6, atol=0))


class Loadings:
    """A table of loadings from anywhere: an array, a paper, or another program.

    Parameters
    ----------
    W : array-like of shape (D, M)
        One row for each variable and one column for each factor. A DataFrame's index names
        the variables; columns such as ``h2``, ``u2`` and ``com`` are not taken for factors.
    noise_variance : float or array-like of shape (D,), optional
        The diagonal of Ψ: variances, not standard deviations. For a standardised table,
        the uniquenesses.
    factor_correlation : array-like of shape (M, M), optional
        Φ, if W is the pattern of an oblique rotation. One triangle may be NaN.
    codes : array-like of shape (N, M), optional
        The codes that were fitted along with W, by joint MAP or an autoencoder. W is then
        multiplied by the square root of their covariance, which corrects its scale. Do not
        give the scores of a factor analysis: its W needs no correction.
    names : sequence of str, optional
    standardized : bool, optional
        Whether a table that has no noise is of variables with variance 1. By default it is
        if it looks so: no codes, at most 500 rows, columns that are not unit eigenvectors,
        and a largest communality from 0.1 to 1. The summary says which was assumed.

    Attributes
    ----------
    loadings : ndarray of shape (D, M)
        In the units given; with codes, rescaled to codes of unit covariance.
    noise_variance, variance : ndarray of shape (D,), or None
        Of each variable's noise, and of the variable itself. None where unknown.
    factor_correlation : ndarray of shape (M, M)
    codes : ndarray of shape (N, M), or None
        Centred and rescaled to go with ``loadings``.
    mean_shift : ndarray of shape (D,)
        W times the mean of the codes given. Add it to your μ.
    rotation : str or None
        The rotation that was made here or by the fit. None for a table as it was given.
    fit : FitResult or None
        The fit that the table came from, if any.

    See Also
    --------
    compare_loadings : Whether two tables are one model.

    Examples
    --------
    >>> import covary
    >>> mine = covary.Loadings([[0.9], [0.7], [-0.5]], names=["calm", "rested", "tense"])
    >>> mine.communalities.round(2)
    array([0.81, 0.49, 0.25])
    >>> mine.describe()[0]
    'On factor 1, calm and rested go together, and tense goes the other way.'
    """

    def __init__(
        self,
        W: Any,
        noise_variance: Any = None,
        factor_correlation: Any = None,
        codes: Any = None,
        names: Any = None,
        *,
        standardized: bool | None = None,
    ) -> None:
        if codes is not None and factor_correlation is not None:
            raise ValueError("Give codes or factor_correlation: the codes have their own.")
        X = None if codes is None else finite_array("codes", codes)
        widths = [np.shape(a)[-1] for a in (codes, factor_correlation) if np.ndim(a) == 2]
        L, psi, labels = read_loadings(W, noise_variance, names, widths)
        self.loadings, self.noise_variance = L, psi
        self.labels: Labels | None = labels
        self.factor_correlation, self.mean_shift = np.eye(L.shape[1]), np.zeros(len(L))
        self.codes: np.ndarray | None = None
        self.rotation: str | None = None
        self.fit: FitResult | None = None
        # A table in print may be an oblique pattern whose Φ was left behind.
        self.may_lean = factor_correlation is None and X is None
        if factor_correlation is not None:
            self.factor_correlation = read_factor_correlation(
                factor_correlation, W, L.shape[1]
            )
        if X is not None:
            self._rescale(X.reshape(-1, 1) if X.ndim < 2 else X)
        self.variance = self._variance(standardized)

    def _rescale(self, X: np.ndarray) -> None:
        """Wx = W A · A⁻¹(x - x̄) + W x̄, where A is the root of the codes' covariance."""
        if X.shape[1:] != (self.n_components,) or len(X) < 2 or not np.ptp(X, axis=0).any():
            raise ValueError(
                f"codes must have shape (N, {self.n_components}), one row for each example, "
                f"and must vary; got shape {X.shape}."
            )
        self.mean_shift, X = self.loadings @ X.mean(axis=0), X - X.mean(axis=0)
        S = X.T @ X / len(X)
        self._refuse_scores(S)
        self.loadings = self.loadings @ matrix_power(S, 0.5)
        self.codes = X @ matrix_power(S, -0.5)

    def _refuse_scores(self, S: np.ndarray) -> None:
        """Posterior means have the covariance I - G, and W is then right as it stands."""
        W, psi, eye = self.loadings, self.noise_variance, np.eye(len(S))
        if psi is not None and psi.all():
            G = np.linalg.inv(eye + W.T / psi @ W)
            if np.abs(S + G - eye).max() < 0.1 * G.max() and G.max() > 0.05:
                raise ValueError(
                    "These codes are the scores of a fit that integrated the codes out, so W "
                    "already has the right scale. Leave them out."
                )

    def _variance(self, standardized: bool | None) -> np.ndarray | None:
        common, ones = self.common_variance, np.ones(len(self.loadings))
        total = common if self.noise_variance is None else common + self.noise_variance
        printed = self.codes is None and has_decimals(self.loadings, 3)
        slack = _BLANKED if printed and not self.loadings.all() else _PRINTED
        if standardized and (over := total > 1 + slack).any():
            raise ValueError(
                f"The table is not standardised: {listed(self.names, over)} would have a "
                "variance above 1. If it is an oblique pattern, give factor_correlation."
            )
        if self.noise_variance is not None:
            return ones if printed and np.abs(total - 1).max() < slack else total
        if standardized is None:
            standardized = _WEAKEST <= common.max() <= 1 + slack and not (
                self.codes is not None or len(ones) > _LONGEST or self.is_eigenvectors
            )
        return ones if standardized else None

    @classmethod
    def of(cls, source: Any) -> "Loadings":
        """The table of a fitted estimator or a FitResult, or else ``Loadings(source)``."""
        from covary.factors.result import FitResult

        if isinstance(source, Loadings):
            return source
        if hasattr(source, "fit_covariance"):
            from sklearn.utils.validation import check_is_fitted

            check_is_fitted(source)
            source = source.result_
        if not isinstance(source, FitResult):
            return cls(source)
        table = cls.__new__(cls)
        table.loadings, table.noise_variance = source.loadings, source.model.noise_variance
        table.labels, table.variance = source.model.labels, source.variance
        table.factor_correlation, table.rotation = (
            source.factor_correlation,
            source.rotation,
        )
        table.codes, table.mean_shift = None, np.zeros(len(source.variance))
        table.fit, table.may_lean = source, False
        return table

    @property
    def names(self) -> tuple[str, ...]:
        """The variables' names, as given or x0, x1, ..."""
        return variable_names(self.labels, len(self.loadings))

    @property
    def n_components(self) -> int:
        """M."""
        return self.loadings.shape[1]

    @property
    def is_oblique(self) -> bool:
        """Whether the factors are correlated."""
        return not np.allclose(
            self.factor_correlation, np.eye(self.n_components), atol=1e-9
        )

    @property
    def is_eigenvectors(self) -> bool:
        """Whether the columns are orthonormal, as PCA's are before they are given a length."""
        L, bare = self.loadings, self.may_lean and self.noise_variance is None
        if (printed := has_decimals(L, 3)) and L.shape[1] == 1:
            return False  # one printed column has length 1 by chance too often
        eye = np.eye(L.shape[1])
        return bare and np.allclose(L.T @ L, eye, atol=0.015 if printed else 1e-4)

    @property
    def uncorrelated(self) -> np.ndarray:
        """WΦ^½, of shape (D, M), which is the same model on uncorrelated factors."""
        return self.loadings @ matrix_power(self.factor_correlation, 0.5)

    @property
    def common_variance(self) -> np.ndarray:
        """The variance that the factors give each variable, the diagonal of WΦWᵀ."""
        return np.vecdot(self.loadings @ self.factor_correlation, self.loadings)

    @property
    def scale(self) -> np.ndarray:
        """What divides each row to standardise it: 1 where the variance is unknown or 0."""
        variance = np.ones(len(self.loadings)) if self.variance is None else self.variance
        return np.sqrt(np.where(variance > 0, variance, 1))

    @property
    def standardized_loadings(self) -> np.ndarray:
        """Each row over its variable's standard deviation; as given, if that is unknown."""
        return self.loadings / self.scale[:, None]

    @property
    def uniquenesses(self) -> np.ndarray:
        """The share of each variable's variance that is noise; NaN if that is unknown."""
        if self.variance is None:
            return np.full(len(self.loadings), np.nan)
        if self.noise_variance is None:
            return np.maximum(1 - self.common_variance, 0)
        return np.where(self.variance > 0, self.noise_variance / self.scale**2, 1)

    @property
    def communalities(self) -> np.ndarray:
        """The share of each variable's variance that the factors explain; NaN if unknown."""
        return 1 - self.uniquenesses

    def rotate(self, rotation: str | None) -> "Loadings":
        """The same model on other axes. The codes, if any, turn with it.

        Parameters
        ----------
        rotation : {"varimax", "promax", "oblimin", None}
            None gives the principal axes, in units of the noise if that is known.
        """
        check_rotation(rotation)
        if self.fit is not None:
            return Loadings.of(self.fit.rotate(rotation))
        A, psi = self.uncorrelated, self.noise_variance
        weighed = (
            A / (np.sqrt(psi) if psi is not None and psi.all() else self.scale)[:, None]
        )
        axes = np.linalg.eigh(weighed.T @ weighed)[1][:, ::-1]
        turn = axes @ turn_for(rotation, A @ axes / self.scale[:, None])
        turned = copy(self)
        turned.loadings, turned.rotation, turned.may_lean = A @ turn, rotation, False
        turned.factor_correlation = correlation_after(rotation, turn)
        if self.codes is not None:
            whole = matrix_power(self.factor_correlation, 0.5) @ turn
            turned.codes = self.codes @ np.linalg.inv(whole).T
        return turned

    def summary(self, *, sort: bool = False, threshold: float = 0) -> Summary:
        """The table as people publish it, with :meth:`describe`'s sentences under it.

        It is text when printed, coloured HTML in a notebook, and a DataFrame by its
        ``to_frame()``.

        Parameters
        ----------
        sort : bool, default=False
            Group the variables by their strongest factor, the largest loading first.
        threshold : float, default=0
            Leave blank each loading that is smaller than this in size.
        """
        return Summary(self, sort, threshold)

    def describe(self) -> list[str]:
        """Which variables go together, which are poorly explained, and which factor is thin."""
        return describe(self)

    def __repr__(self) -> str:
        D, M = self.loadings.shape
        return f"<Loadings: {D} variables, {M} factors, {self.rotation or 'as given'}>"
