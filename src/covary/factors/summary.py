"""The table of loadings that people publish."""

from typing import TYPE_CHECKING, Any

import numpy as np

from covary._checks import ZERO_OR_MORE, number
from covary.display import Table
from covary.factors.rotation import OBLIQUE
from covary.factors.solvers.saturated import MOST_VARIABLES
from covary.factors.tables import listed

if TYPE_CHECKING:
    from covary.factors.loadings import Loadings
    from covary.factors.result import FitResult


def factor_names(count: int) -> list[str]:
    """Names for the columns of a loading matrix."""
    return [f"Factor {m + 1}" for m in range(count)]


def by_strongest_factor(L: np.ndarray) -> np.ndarray:
    """The order that groups the rows by their strongest factor, the largest loading first."""
    return np.lexsort([-np.abs(L).max(axis=1), np.abs(L).argmax(axis=1)])


def _verdict(fit: "FitResult") -> list[str]:
    if (test := fit.test) is None:
        return []
    if np.isnan(test.statistic) and fit.holes is not None:
        return [
            "No χ² test: no free covariance was found to test against. That needs at most "
            f"{MOST_VARIABLES} variables, and enough rows in which each pair is seen."
        ]
    if np.isnan(test.statistic):
        return ["No χ² test: it needs a covariance that is not singular."]
    if test.dof == 0:
        return ["No χ² test: the model has as many parameters as the covariance matrix."]
    rmsea, tli, srmr = fit.measures
    # Too large by about a share D/3N, beside a standard deviation of √(2/dof).
    few = fit.holes is not None and len(fit.variance) / 3 / fit.n_samples > test.dof**-0.5
    return [
        f"Test that {fit.n_components} factor(s) suffice: χ² = {test.statistic:.2f} on "
        f"{test.dof} degrees of freedom, p = {test.p_value:.3g}."
        + " With holes and so few rows for each variable, it rejects too readily."
        * few,
        f"RMSEA = {rmsea:.3f}, TLI = {tli:.3f}, SRMR = {srmr:.3f}.",
    ]


def _remarks(fit: "FitResult") -> list[str]:
    notes = []
    if fit.heywood.any():
        notes.append(f"At the bound (Heywood case): {listed(fit.names, fit.heywood)}.")
    if fit.constant.any():
        notes.append(f"Constant, with zero loadings: {listed(fit.names, fit.constant)}.")
    return [*notes, *filter(None, [fit.never_together()])]


def _title(table: "Loadings") -> str:
    if fit := table.fit:
        axes = fit.rotation or "unrotated"
        return f"{fit.method}: standardised loadings, {axes}, N = {fit.n_samples}"
    what = (
        "Loadings in their own units" if table.variance is None else "Standardised loadings"
    )
    return ", ".join(filter(None, [what, table.rotation]))


def _footer(table: "Loadings", blanks: int) -> list[list[Any]]:
    L, Phi = table.standardized_loadings, table.factor_correlation
    # With correlated factors this splits the common variance so that it still adds up.
    explained = np.diag(Phi @ L.T @ L)
    rows = [["Variance explained", *explained, explained.sum(), *[""] * (blanks - 1)]]
    if table.variance is not None:
        share = explained / np.count_nonzero(table.variance)
        rows.append(["Share of total", *share, share.sum(), ""])
    if table.is_oblique or table.rotation in OBLIQUE:
        pairs = zip(factor_names(len(Phi)), Phi, strict=True)
        rows += [[f"Correlation with {name}", *row, *[""] * blanks] for name, row in pairs]
    return rows


class Summary(Table):
    """Standardised loadings, communalities, uniquenesses, variance explained and the test."""

    def __init__(self, table: "Loadings", sort: bool, threshold: float) -> None:
        threshold = number("threshold", threshold, ZERO_OR_MORE)
        L, known = table.standardized_loadings, table.variance is not None
        size, order = (
            np.abs(L),
            by_strongest_factor(L) if sort and L.size else np.arange(len(L)),
        )
        beside = (
            {"Communality": table.communalities, "Uniqueness": table.uniquenesses}
            if known
            else {"Common variance": table.common_variance}
        )
        shown, names = np.where(size < threshold, np.nan, L), table.names
        self.values = np.column_stack([shown, *beside.values()])[order]
        self.names = [names[d] for d in order]
        largest = 1 if known else size.max() or 1
        shades = np.full((len(L), 1 + self.values.shape[1]), np.nan)
        shades[:, 1 : 1 + L.shape[1]] = (shown[order] / largest).clip(-1, 1)
        cut = [f"Loadings smaller than {threshold:g} are left blank."] if threshold else []
        self.remarks = [*(_remarks(table.fit) if table.fit else []), *cut]
        super().__init__(
            ["Variable", *factor_names(L.shape[1]), *beside],
            [
                [name, *("" if np.isnan(value) else value for value in row)]
                for name, row in zip(self.names, self.values, strict=True)
            ],
            title=_title(table),
            footer=_footer(table, len(beside)),
            notes=[
                *(_verdict(table.fit) if table.fit else []),
                *self.remarks,
                *table.describe(),
            ],
            digits=2 + max(-int(np.log10(largest)), 0) * 2,
            shades=shades,
        )

    def to_frame(self) -> Any:
        """The rows as a pandas DataFrame, in full precision, with NaN for each blank."""
        import pandas as pd

        index = pd.Index(self.names, name=self.header[0])
        return pd.DataFrame(self.values, index, self.header[1:], copy=True)
