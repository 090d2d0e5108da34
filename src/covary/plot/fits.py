"""One-line plots of a fitted factor model, or of any table of loadings."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from covary.factors.counting import parallel_analysis
from covary.factors.loadings import Loadings
from covary.factors.result import FitResult
from covary.factors.summary import factor_names
from covary.plot.graph import arrow
from covary.plot.maps import matrix
from covary.plot.style import COLOURS, axes_or_new

_MOST_NAMES = 60


def _is_model(source: Any) -> bool:
    return isinstance(source, FitResult | Loadings) or hasattr(source, "fit_covariance")


def _record(source: Any, needs: str) -> FitResult:
    """The fit behind a table, which knows the data's correlations."""
    if not _is_model(source) or (fit := Loadings.of(source).fit) is None:
        raise ValueError(
            f"{needs}, which a table of loadings does not hold. Fit the data, or their "
            "correlation matrix by FactorAnalysis.fit_covariance, and give that fit."
        )
    return fit


def _names(table: FitResult | Loadings) -> list[str]:
    """The variables' names, or none if there are too many to read."""
    return list(table.names) if len(table.loadings) <= _MOST_NAMES else []


def _decimals(largest: float) -> int:
    """Two decimals for numbers near 1, and about as many figures for any others."""
    return int(np.clip(2 - np.round(np.log10(largest)), 0, 8))


def _may_be_loadings(data: Any) -> bool:
    """Few rows, none longer than 1: a standardised table is so, and data seldom are."""
    if len(data) > _MOST_NAMES:
        return False
    return bool(0.1 <= np.square(np.asarray(data, float)).sum(axis=1).max() <= 1.03)


def loadings(fit: Any, *, ax: Axes | None = None) -> Axes:
    """The standardised loadings as a coloured table, one row a variable.

    Parameters
    ----------
    fit : a fit, Loadings, DataFrame or array-like of shape (D, M)
        Whatever ``covary.Loadings.of`` takes. A table whose variances are unknown is
        shown in its own units. Past 60 variables, the names and numbers are left out.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import covary
    >>> fa = covary.FactorAnalysis(3).fit(covary.datasets.load_holzinger().data)
    >>> ax = covary.plot.loadings(fa)
    """
    table = Loadings.of(fit)
    names, L = _names(table), table.standardized_loadings
    if L.shape[1] == 0:
        raise ValueError("This fit has no factors, and so no loadings to plot.")
    known, largest = table.variance is not None, np.abs(L).max()
    unit = "standardised loading" if known else "loading"
    alt = f"{unit.capitalize()}s of {len(L)} variables on {L.shape[1]} factors, as colours."
    axes = axes_or_new(ax, alt, 1.2 + 0.27 * (len(names) or 15))
    limit = max(1, largest) if known else largest or 1
    digits = _decimals(limit) if names and L.shape[1] <= 12 else None
    image = matrix(
        axes, L, names, range(1, L.shape[1] + 1), limit=limit, digits=digits, signed=True
    )
    axes.set_xlabel("factor")
    if ax is None:
        axes.figure.colorbar(image, label=unit)
    return axes


def path_diagram(fit: Any, *, threshold: float = 0.3, ax: Axes | None = None) -> Axes:
    """Factors as ovals, variables as boxes, and an arrow for each large loading.

    Parameters
    ----------
    fit : a fit, Loadings, DataFrame or array-like of shape (D, M)
        Whatever ``covary.Loadings.of`` takes, with at most 60 variables.
    threshold : float, default=0.3
        Smaller standardised loadings and factor correlations are not drawn. If the
        variances are unknown, it is a share of the largest loading.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import covary
    >>> fa = covary.FactorAnalysis(3).fit(covary.datasets.load_holzinger().data)
    >>> ax = covary.plot.path_diagram(fa)
    """
    table = Loadings.of(fit)
    names, L = _names(table), table.standardized_loadings
    if not names or L.shape[1] == 0:
        raise ValueError(
            f"A path diagram needs a factor, and at most {_MOST_NAMES} variables."
        )
    D, M = L.shape
    alt = (
        f"A path diagram: arrows from {M} factors to {D} variables, labelled with loadings."
    )
    axes = axes_or_new(ax, alt, 1.0 + 0.36 * D)
    # Group the variables by factor, with a cross-loading on the side nearest its other factor.
    known = table.variance is not None
    unit = 1 if known else np.abs(L).max() or 1
    drawn = np.abs(L) >= threshold * unit
    lean = drawn @ np.arange(M) / np.maximum(drawn.sum(axis=1), 1)
    row = np.argsort(np.lexsort([lean, np.abs(L).argmax(axis=1)]))
    level = (np.arange(M) + 0.5) * D / M - 0.5
    # Leave room for the longest name and for the arcs, even on a phone.
    left = -1.1 if table.is_oblique else -0.75
    right = 1.5 + 0.075 * max(map(len, names))
    edge = {"fc": "white", "ec": COLOURS["grey"]}
    for name, y, psi in zip(names, row, table.uniquenesses, strict=True):
        box = {"boxstyle": "square,pad=0.25", **edge}
        axes.text(1.03, y, name, va="center", bbox=box, parse_math=False, size=10)
        if known:
            axes.text(right, y, f"{psi:.2f}", va="center", ha="right", size=10)
    if known:
        axes.text(right, -0.9, "uniqueness", ha="right", va="center", size=10)
    for name, y in zip(factor_names(M), level, strict=True):
        oval = {"boxstyle": "ellipse,pad=0.2", **edge}
        axes.text(-0.35, y, name, ha="center", va="center", bbox=oval, size=10, zorder=4)
    tag = {
        "ha": "center",
        "va": "center",
        "size": 9,
        "zorder": 5,
        "bbox": {"fc": "w", "lw": 0, "pad": 1},
    }
    for d, m in np.argwhere(drawn):
        colour = COLOURS["imq" if L[d, m] > 0 else "wrong"]
        width = 0.3 + 2.5 * abs(L[d, m]) / unit
        arrow(axes, (-0.35, level[m]), (1, row[d]), color=colour, lw=width)
        along = 0.72 if m == np.abs(L[d]).argmax() else 0.42
        x, y = -0.35 + 1.35 * along, level[m] + along * (row[d] - level[m])
        axes.text(x, y, f"{L[d, m]:.{_decimals(unit)}f}".replace("-", "−"), **tag)
    for a, b in np.argwhere(
        np.triu(np.abs(table.factor_correlation) >= max(threshold, 1e-9), 1)
    ):
        turn = np.linspace(0, np.pi, 41)
        x = -0.35 - (0.25 + 0.35 * (b - a) / (M - 1)) * np.sin(turn)
        y = level[a] + (level[b] - level[a]) * (1 - np.cos(turn)) / 2
        axes.plot(x, y, color=COLOURS["grey"], lw=1)
        axes.text(x[20], y[20], f"{table.factor_correlation[a, b]:.2f}", **tag)
    axes.set(xlim=(left, right + 0.03), ylim=(D - 0.4, -1.3))
    axes.set_axis_off()
    return axes


def scree(fit_or_data: Any, *, reduced: bool = True, ax: Axes | None = None) -> Axes:
    """The leading eigenvalues of the correlation matrix, against those of pure noise.

    Parameters
    ----------
    fit_or_data : PPCA, FactorAnalysis, FitResult or array-like of shape (N, D)
        A fit with N ≥ D, or rows of data, which may have NaN. With holes in whole blocks, a fit
        that lacks a factor can show it more than once; the data give the count.
    reduced : bool, default=True
        As for :func:`covary.parallel_analysis`.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import covary
    >>> ax = covary.plot.scree(covary.datasets.load_holzinger().data)
    """
    needs = "A scree plot needs every eigenvalue of the data's correlations"
    if _is_model(fit_or_data):
        found = _record(fit_or_data, needs).parallel_analysis(reduced=reduced)
    else:
        found = parallel_analysis(fit_or_data, reduced=reduced)
        if _may_be_loadings(fit_or_data):
            doubt = "Is this a table of loadings? It was read as rows of data."
            warnings.warn(f"{doubt} {needs}, which loadings do not hold.", stacklevel=2)
    axes = axes_or_new(
        ax, f"A scree plot: {found.n_components} eigenvalues beat noise.", 3.1
    )
    shown = np.arange(min(len(found.eigenvalues), max(20, 2 * found.n_components)))
    axes.plot(
        shown + 1, found.eigenvalues[shown], "o-", ms=5, color=COLOURS["imq"], label="data"
    )
    noise = {"color": COLOURS["grey"], "label": "noise, 95th percentile"}
    axes.plot(shown + 1, found.threshold[shown], "--", **noise)
    axes.set(
        xlabel="eigenvalue number", ylabel="eigenvalue", ylim=(None if reduced else 0, None)
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(title=f"{found.n_components} above noise")
    return axes


def residuals(fit: Any, *, ax: Axes | None = None) -> Axes:
    """Each correlation in the data less the one that the model implies.

    Parameters
    ----------
    fit : PPCA, FactorAnalysis or FitResult
        Fitted, with N ≥ D. Constant columns are left out, and two variables that are never
        seen together get a blank.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> import covary
    >>> fa = covary.FactorAnalysis(3).fit(covary.datasets.load_holzinger().data)
    >>> ax = covary.plot.residuals(fa)
    """
    fit = _record(fit, "Residuals need the correlations in the data")
    names = [
        name for name, flat in zip(_names(fit), fit.constant, strict=False) if not flat
    ]
    left = fit.residual_correlations()
    left[np.triu_indices_from(left)] = np.nan
    largest = float(np.nanmax(np.abs(left), initial=0))
    alt = f"Residual correlations between the variables; the largest is {largest:.2f} in size."
    axes, limit = axes_or_new(ax, alt, 4.4), max(0.2, largest)
    digits = 2 if len(left) <= 12 else None
    image = matrix(
        axes, left[1:, :-1], names[1:], names[:-1], limit=limit, digits=digits, signed=True
    )
    axes.tick_params("x", rotation=90)
    if ax is None:
        axes.figure.colorbar(image, label="observed − implied correlation")
    return axes
