"""Probabilistic principal component analysis, as a scikit-learn estimator."""

from covary.factors import fitting
from covary.factors.estimator import LinearFactorModel
from covary.factors.result import FitResult
from covary.factors.sample import Sample


class PPCA(LinearFactorModel):
    """y ~ N(μ, WWᵀ + σ²I): a factor model with the same noise on every variable.

    The fit is the closed form of PRML 12.45-46. σ² is the mean of all D - M discarded
    eigenvalues, zeros too, so it is right when D > N and when a column is constant.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of factors, M. None chooses it by :func:`covary.parallel_analysis`.
    rotation : {None, "varimax", "promax", "oblimin"}, default=None
        None gives the principal axes, the longest first.

    Attributes
    ----------
    loadings_ : ndarray of shape (D, M)
        W, in the units of the data. ``components_`` is its transpose: unlike those of
        scikit-learn's ``PCA``, its rows do not have unit length.
    standardized_loadings_ : ndarray of shape (D, M)
        Each row of W over that variable's standard deviation under the model.
    noise_variance_ : float
        σ².
    mean_ : ndarray of shape (D,)
        μ.
    distribution_ : LowRankGaussian
        The fitted Gaussian, with W unrotated.
    result_ : FitResult
        The whole fit as one record, which the methods, the plots and the summary read.

    See Also
    --------
    FactorAnalysis : Gives each variable its own noise, and lists the other attributes.

    Examples
    --------
    >>> import covary
    >>> Y = covary.datasets.load_holzinger().data
    >>> covary.PPCA(n_components=3).fit(Y).transform(Y).shape
    (301, 3)
    """

    def __init__(
        self, n_components: int | None = None, *, rotation: str | None = None
    ) -> None:
        self.n_components = n_components
        self.rotation = rotation

    def _solve(self, sample: Sample) -> FitResult:
        return fitting.ppca(sample, self.n_components, self.rotation)
