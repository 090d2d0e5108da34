"""A table of loadings and what comes with it, from the forms in which readers hold them."""

import re
from typing import Any

import numpy as np

from covary._checks import finite_array
from covary.factors.tables import (
    Labels,
    by_label,
    is_covariance,
    labels_of,
    listed,
    read_covariance,
    read_table,
    variable_names,
)

# The headings under which programs print factors, and the columns that they print beside them.
FACTOR = re.compile(
    r"(f|fa|factor|faktor|component|comp|dim|pc|rc|tc|ml|mr|pa|gls|wls|uls|因子|主?成分)[ ._]?\d+"
    r"|第\d+(因子|主?成分)",
    re.I,
)
UNIQUENESS = re.compile(r"u2|u²|uniqueness(es)?|unique[ ._]var(iance)?|独自性", re.I)
COMMUNALITY = re.compile(r"h2|h²|communalit(y|ies)|extraction|共通性", re.I)
COMPLEXITY = re.compile(r"com|complexity", re.I)
_BESIDE = re.compile(f"{COMMUNALITY.pattern}|{COMPLEXITY.pattern}|common variance", re.I)
# The rows that they print under the variables.
FOOTER = re.compile(
    r"(ss loadings|sum of sq|(proportion|cumulative|percent(age)?) (var|of|exp|prop|%)|eigenvalue"
    r"|% (of )?(\w+ )?variance|(explained|total) variance|variance (explained|\(%\))|share of total"
    r"|sig\. \(\d-tailed\) \S|cronbach|固有値|(累積|因子)?寄与|負荷量の?(平方|二乗)和)",
    re.I,
)


def _all_factors(labels: Any) -> bool:
    return labels is not None and all(FACTOR.fullmatch(str(a)) for a in labels)


def _transposed(L: np.ndarray, W: Any, lengths: list[int], widths: list[int]) -> bool:
    """``lengths`` are of what has an entry for each variable, and ``widths`` for each factor."""
    D, M = L.shape
    if D != M and (M in lengths or D in widths):
        return True
    if hasattr(W, "iloc") and _all_factors(W.index) and not _all_factors(labels_of(W)):
        return len(L) <= M  # in a long table, F1, F2, ... are items
    return M > D and D not in lengths and M not in widths


def _refuse_strays(W: Any) -> None:
    """A DataFrame's sums of squares are no variable, and its item numbers no factor."""
    if feet := [str(label) for label in W.index[-5:] if FOOTER.match(str(label))]:
        raise ValueError(
            f"These rows look like totals, and not variables: {feet}. Drop them."
        )
    counting = [c for c, column in W.items() if list(column) == list(range(1, len(W) + 1))]
    if counting and len(W) > 3 and W.shape[1] > 1:
        raise ValueError(
            f"The column '{counting[0]}' numbers the rows. Make it the index, with set_index."
        )


def read_loadings(
    W: Any, noise: Any, names: Any, widths: list[int]
) -> tuple[np.ndarray, np.ndarray | None, Labels | None]:
    """The loadings, (D, M), the noise variances, (D,), and the variables' labels."""
    if hasattr(W, "summary") and type(W).__module__.startswith("covary"):
        raise TypeError(
            "This already holds a table of loadings. Use Loadings.of to get it."
        )
    if hasattr(W, "components_"):
        raise TypeError(
            "This is another library's fit. Give its table, as in "
            "Loadings(fit.components_.T, noise_variance=fit.noise_variance_)."
        )
    if hasattr(W, "iloc") and W.ndim == 1:
        W = W.to_frame()
    if hasattr(W, "iloc"):
        _refuse_strays(W)
        unique = [c for c in W.columns if UNIQUENESS.fullmatch(str(c))]
        noise = W[unique[0]] if unique and noise is None else noise
        W = W.drop(columns=[*unique, *(c for c in W.columns if _BESIDE.fullmatch(str(c)))])
    elif (dimensions := np.ndim(W)) == 1:
        W = np.ma.asanyarray(W)[:, None]
    elif dimensions != 2:
        raise ValueError(
            f"Loadings must have shape (D, M); got {np.shape(W)}. Flatten each picture into a "
            "column. Turn posterior draws to agree, with covary.align, before averaging them."
        )
    L, psi = read_table(W), None if noise is None else finite_array("noise_variance", noise)
    lengths = [len(a) for a in (names, noise) if np.ndim(a) == 1]
    if _transposed(L, W, lengths, widths):
        raise ValueError(
            f"Is this table transposed? It has {L.shape[0]} rows and {L.shape[1]} columns, and "
            "each row should be a variable and each column a factor. scikit-learn's "
            "components_ is the other way round. If so, give its transpose, W.T."
        )
    if (
        is_covariance(L)
        and np.allclose(L.diagonal(), 1)
        and not np.allclose(L, np.eye(len(L)))
    ):
        raise ValueError(
            "Is this a correlation matrix? It is symmetric, with 1 on the diagonal. If so, fit "
            "it first, with FactorAnalysis.fit_covariance."
        )
    own = tuple(W.index) if hasattr(W, "iloc") else None
    own = labels_of(noise) if own in (None, tuple(range(len(L)))) else own
    if names is not None and (np.ndim(names) != 1 or len(names) != len(L)):
        raise ValueError(
            f"names must be a list of {len(L)}, one for each row of the table."
        )
    labels = own if names is None else tuple(names)
    if (blank := ~np.isfinite(L).all(axis=1)).any():
        raise ValueError(
            f"A loading is blank or infinite for: {listed(variable_names(labels, len(L)), blank)}"
            ". If small loadings were left out in print, write 0 for them."
        )
    if psi is not None:
        if psi.ndim == 2 and np.array_equal(psi, np.diag(psi.diagonal())):
            psi = psi.diagonal()
        if psi.shape not in [(), (1,), (len(L),)] or (psi < 0).any():
            raise ValueError(
                f"noise_variance must be one number or {len(L)}, and none of them negative."
            )
        order = by_label("noise_variance", labels_of(noise), own or labels)
        psi = np.full(len(L), psi)[order]
    return L.copy(), psi, labels


def read_factor_correlation(Phi: Any, W: Any, M: int) -> np.ndarray:
    """Φ, whole and in the order of the table's columns."""
    try:
        whole = read_covariance(Phi, None)[1]
    except ValueError as error:
        raise ValueError(f"factor_correlation: {error}") from None
    if whole.shape != (M, M) or not np.allclose(whole.diagonal(), 1, atol=1e-5):
        raise ValueError(
            f"factor_correlation must be {M} x {M}, with 1 on its diagonal; got shape "
            f"{whole.shape} and the diagonal {whole.diagonal().round(3).tolist()}."
        )
    if np.linalg.eigvalsh(whole)[0] < 1e-8:
        raise ValueError("factor_correlation is singular: one factor repeats the others.")
    mine, columns = labels_of(Phi), labels_of(W) or ()
    if mine and set(mine) <= set(columns):
        order = by_label("factor_correlation", mine, tuple(c for c in columns if c in mine))
        whole = whole[order][:, order]
    return whole
