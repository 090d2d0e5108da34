"""Why two tables of loadings differ."""

from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from covary.display import Table
from covary.factors.differences import CLOSE, ORDINALS, paired_columns, verdict
from covary.factors.loadings import Loadings, has_decimals
from covary.factors.nearness import Pair, Side, blanks, largest_gap
from covary.factors.tables import by_label

_LEANS = 0.05  # a smaller factor correlation would only soak up other differences
_TYPICAL = 0.7  # a row's length, over its variable's standard deviation


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """What :func:`covary.compare_loadings` found. Print it for the reason and the evidence.

    Attributes
    ----------
    same : bool or None
        Whether the two are one model, to two printed decimals. None if that cannot be
        known without their factor correlations.
    kind : {"turned", "fitting", "units", "model", "undecided"}
        The same model turned, another way of fitting, other units, or another model.
    gap : float
        The largest difference between their matrices WΦWᵀ, which no rotation changes. A
        table is standardised first, if its noise is known.
    reason : str
    order, signs : ndarray of shape (M,)
        The second table's ``loadings[:, order] * signs`` has the first's order and signs.
        M is the larger number of factors; the smaller table has zeros added.
    aligned : ndarray of shape (D, M)
        The second table, turned to lie as close as it can to the first.
    evidence : Table
        The first table beside ``aligned``.
    """

    same: bool | None
    kind: str
    gap: float
    reason: str
    order: np.ndarray
    signs: np.ndarray
    aligned: np.ndarray
    evidence: Table

    def __repr__(self) -> str:
        return f"{self.reason}\n\n{self.evidence!r}"

    def _repr_html_(self) -> str:
        table = copy(self.evidence)
        table.notes = [self.reason]
        return table._repr_html_()


def _pairs(a: Loadings, b: Loadings, rows: Any) -> list[Pair]:
    """The ways to lay the two side by side. A table with no noise may be in either units."""
    M = max(a.n_components, b.n_components, 1)

    def side(table: Loadings, standardize: bool, order: Any) -> Side:
        L = table.standardized_loadings if standardize else table.loadings
        Phi, extra = np.eye(M), M - table.n_components
        Phi[: M - extra, : M - extra] = table.factor_correlation
        return Side(
            np.pad(L[order], [(0, 0), (0, extra)]), Phi, has_decimals(table.loadings, 2)
        )

    noisy = [t for t in (a, b) if t.noise_variance is not None]
    found = []
    for standardize in [True, False] if len(noisy) == 1 else [True]:
        x, y = side(a, standardize, slice(None)), side(b, standardize, rows)
        unit = np.ones(len(x.pattern))
        if not standardize:
            unit = a.scale if noisy[0] is a else b.scale[rows]
        elif a.variance is None and b.variance is None:
            length = (
                np.maximum(*(np.linalg.norm(s.root, axis=1) for s in (x, y))) / _TYPICAL
            )
            unit = np.maximum(length, np.median(length) / 10) if length.any() else unit
            unit = np.where(unit > 0, unit, unit.max())
        found.append(Pair(x, y, unit))
    return found


def _leans(trial: Pair, given: Pair) -> bool:
    """Whether a trial has changed some factor correlation by more than a trifle."""
    changes = [trial.a.Phi - given.a.Phi, trial.b.Phi - given.b.Phi]
    return bool(np.abs(changes).max() > _LEANS)


def _nearest(a: Loadings, b: Loadings, rows: Any) -> tuple[Pair, Pair, tuple[bool, bool]]:
    """The pair as given; with what print left out put back; and whose Φ that took."""
    given = min(_pairs(a, b, rows), key=lambda pair: min(pair.gap, CLOSE))
    sides = zip((a, b), (given.a, given.b), strict=True)
    cuts = [
        blanks(s.pattern)
        * has_decimals(t.loadings, 3)
        * (np.arange(len(s.Phi)) < t.n_components)
        for t, s in sides
    ]
    best, leant = (
        given if given.same else given.filled(cuts, (False, False)),
        (False, False),
    )
    may = [t.may_lean and a.n_components == b.n_components > 1 for t in (a, b)]
    for free in sorted(product(*([False, True][: 1 + m] for m in may)), key=sum)[1:]:
        if not best.same:
            trial = given.filled(cuts, (free[0], free[1]))
            closer = not all(free) and trial.gap < min(best.gap / 2, CLOSE)
            if _leans(trial, given) and (trial.same or closer):
                best, leant = trial, (free[0], free[1])
    return given, best, leant


def _as_structure(a: Loadings, b: Loadings, given: Pair) -> tuple[Pair, str] | None:
    """The pair, and which table, if one is the structure matrix of the other's model."""
    for name, table in zip(ORDINALS, (a, b), strict=True):
        if table.may_lean:
            pair = given.unstructured(table is a)
            if pair.same and _leans(pair, given):
                return pair, name
    return None


def _evidence(names: tuple[str, ...], first: np.ndarray, aligned: np.ndarray) -> Table:
    """Each column of the first, with the second's beside it."""
    values = np.stack([first, aligned], axis=2).reshape(len(first), -1)
    gaps, largest = np.abs(first - aligned).max(axis=1), np.abs(values).max() or 1
    heads = [f"{m + 1}: {name}" for m in range(first.shape[1]) for name in ORDINALS]
    limit = 1 if 0.3 < largest < 1 else largest
    return Table(
        ["Variable", *heads, "Largest gap"],
        [[name, *row, gap] for name, row, gap in zip(names, values, gaps, strict=True)],
        title="Each factor of the first table, beside the second table turned to match it",
        digits=2 + max(-int(np.log10(limit)), 0) * 2,
        shades=np.pad(values / limit, [(0, 0), (1, 1)], constant_values=np.nan),
    )


def compare_loadings(a: Any, b: Any) -> Match:
    """Why do these two tables of loadings differ?

    A rotation changes W but never WΦWᵀ, so that is what is compared. The two may differ in
    the order of their variables, if both have names, and in their number of factors.
    :doc:`/methods` gives the rules.

    Parameters
    ----------
    a, b : Loadings, fitted estimator, FitResult, or array-like of shape (D, M)
        A table from print may have two decimals, 0 for its blanks, and no Φ.

    Returns
    -------
    Match

    Examples
    --------
    >>> import covary
    >>> Y = covary.datasets.load_holzinger().data
    >>> mine = covary.FactorAnalysis(3, rotation="oblimin").fit(Y)
    >>> printed = covary.FactorAnalysis(3).fit(Y).standardized_loadings_.round(2)
    >>> match = covary.compare_loadings(mine, printed)
    >>> match.same, match.kind
    (True, 'turned')
    """
    a, b = Loadings.of(a), Loadings.of(b)
    if len(a.loadings) != len(b.loadings):
        raise ValueError(
            f"The first table has {len(a.loadings)} variables and the second "
            f"{len(b.loadings)}. They must have the same ones."
        )
    rows = by_label("the second table", b.labels, a.labels)
    if a.labels is None:
        a = copy(a)
        a.labels = b.labels
    given, pair, leant = _nearest(a, b, rows)
    order, signs = paired_columns(given)
    same: bool | None
    found = None if pair.same and not any(leant) else _as_structure(a, b, given)
    # One table's being a pattern can look much like the other's being a structure.
    if found and (not pair.same or all(leant) or found[0].gap < pair.gap / 2):
        pair, name = found
        same, kind, gap = True, "turned", largest_gap(pair.a.root, pair.b.root)
        reason = (
            f"The same model. The {name} table is a structure matrix WΦ, which holds the "
            "correlations of variables with factors that lean. It is compared by its pattern W."
        )
    else:
        same, kind, reason = verdict(a, b, rows, given, pair, leant)
        shown = given if same is None and all(leant) else pair
        gap = largest_gap(shown.a.root, shown.b.root)
    reason += f" The largest gap in the covariances that they imply is {gap:.2g}."
    aligned = pair.a.on_my_axes(pair.b)
    evidence = _evidence(a.names, pair.a.pattern, aligned)
    return Match(same, kind, gap, reason, order, signs, aligned, evidence)
