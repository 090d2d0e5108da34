"""Maximum-likelihood factor analysis, as a scikit-learn estimator."""

from sklearn.utils.validation import check_is_fitted

from covary.factors import fitting
from covary.factors.estimator import LinearFactorModel
from covary.factors.result import FitResult
from covary.factors.sample import Sample


class FactorAnalysis(LinearFactorModel):
    """y ~ N(μ, WWᵀ + Ψ) with Ψ diagonal: each variable has its own noise.

    The fit maximises the likelihood from several fixed starts, so it is repeatable, and
    it depends neither on the units of the variables nor on their order. :doc:`/methods`
    has the details.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of factors, M, at most :func:`covary.max_factors`. None chooses it by
        :func:`covary.parallel_analysis`.
    rotation : {None, "varimax", "promax", "oblimin"}, default=None
        In each case columns are sorted and signed as R's ``factanal`` does it.
    min_uniqueness : float, default=1e-6
        The least share of a variable's variance that can be noise. R uses 0.005.
    n_init : int or None, default=None
        1 makes a single start. None searches on for as long as the optima differ. A larger
        number makes at least that many starts, and never gives a lower likelihood.

    Attributes
    ----------
    loadings_ : ndarray of shape (D, M)
        W, in the units of the data; after promax or oblimin, the pattern.
        ``components_`` is its transpose.
    standardized_loadings_ : ndarray of shape (D, M)
        Each row of W over that variable's standard deviation: what R prints.
    noise_variance_ : ndarray of shape (D,)
        The diagonal of Ψ, in the units of the data.
    uniquenesses_, communalities_ : ndarray of shape (D,)
        The shares of each variance that are noise and that are common. They sum to 1.
    factor_correlation_ : ndarray of shape (M, M)
        The identity, except after promax or oblimin.
    heywood_ : ndarray of shape (D,)
        True where a uniqueness is at its bound.
    constant_ : ndarray of shape (D,)
        True for a constant column. It has zero loadings and is left out of the likelihood.
    chi_square_, dof_, p_value_ : float, int, float
        The test that M factors suffice. A complete table gets Bartlett's correction, as in
        R's ``factanal``; one with holes does not, as in lavaan. The statistic is NaN where
        no free covariance can be estimated to test against; the p-value also if ``dof_``
        is 0.
    mean_ : ndarray of shape (D,)
        μ.
    n_components_, n_samples_ : int
        M and N.
    feature_names_in_ : ndarray of shape (D,)
        The column names, if the data had any.
    distribution_ : LowRankGaussian
        The fitted Gaussian, with W unrotated.
    result_ : FitResult
        The whole fit as one record, which the methods, the plots and the summary read.

    See Also
    --------
    PPCA : The same noise on every variable.

    Examples
    --------
    >>> import covary
    >>> R = [[1, 0.63, 0.45], [0.63, 1, 0.35], [0.45, 0.35, 1]]
    >>> fa = covary.FactorAnalysis(1).fit_covariance(R, n_samples=200)
    >>> fa.standardized_loadings_.round(3).ravel()
    array([0.9, 0.7, 0.5])
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        rotation: str | None = None,
        min_uniqueness: float = 1e-6,
        n_init: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.rotation = rotation
        self.min_uniqueness = min_uniqueness
        self.n_init = n_init

    @property
    def rmsea_(self) -> float:
        """The misfit beyond chance, for each degree of freedom, as in lavaan. 0 is best."""
        check_is_fitted(self)
        return self.result_.rmsea

    @property
    def tli_(self) -> float:
        """How far the model goes from independent variables, 0, to a true model, 1."""
        check_is_fitted(self)
        return self.result_.tli

    @property
    def srmr_(self) -> float:
        """The root mean square of the residual correlations, with the diagonal."""
        check_is_fitted(self)
        return self.result_.srmr

    def _solve(self, sample: Sample) -> FitResult:
        return fitting.factor_analysis(
            sample, self.n_components, self.rotation, self.min_uniqueness, self.n_init
        )
