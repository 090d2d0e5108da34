"""Why two tables of loadings differ."""

from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from covary.display import Table
from covary.factors.description import in_words
from covary.factors.loadings import Loadings, has_decimals
from covary.factors.nearness import Pair, Side, blanks, largest_gap
from covary.factors.tables import by_label

# Least squares and likelihood part by 0.02 to 0.06 on real tests and questionnaires; PCA by 0.3.
_CLOSE = 0.1
_LEANS = 0.05  # a smaller factor correlation would only soak up other differences
_TYPICAL = 0.7  # a row's length, over its variable's standard deviation
_ORDINALS = ("first", "second")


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


def _nearest(a: Loadings, b: Loadings, rows: Any) -> tuple[Pair, Pair, tuple[bool, bool]]:
    """The pair as given; with what print left out put back; and whose Φ that took."""
    given = min(_pairs(a, b, rows), key=lambda pair: min(pair.gap, _CLOSE))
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
            lean = np.abs([trial.a.Phi - given.a.Phi, trial.b.Phi - given.b.Phi]).max()
            closer = not all(free) and trial.gap < min(best.gap / 2, _CLOSE)
            if lean > _LEANS and (trial.same or closer):
                best, leant = trial, (free[0], free[1])
    return given, best, leant


def _columns(pair: Pair) -> tuple[np.ndarray, np.ndarray]:
    """Pair off the columns, those that point most nearly the same way first."""
    A, B = (s.pattern / pair.unit[:, None] for s in (pair.a, pair.b))
    cosine = (
        A.T @ B / np.maximum(np.outer(*(np.linalg.norm(L, axis=0) for L in (A, B))), 1e-300)
    )
    left, order = np.abs(cosine), np.zeros(len(cosine), int)
    for _ in order:
        m, k = np.unravel_index(left.argmax(), left.shape)
        order[m], left[m], left[:, k] = k, -1, -1
    return order, np.where(cosine[np.arange(len(order)), order] < 0, -1, 1)


def _how_turned(pair: Pair, order: np.ndarray, signs: np.ndarray) -> str:
    A, B = (s.pattern / pair.unit[:, None] for s in (pair.a, pair.b))
    if np.abs(B[:, order] * signs - A).max() > 0.0101:
        leans = any(
            np.abs(s.Phi - np.eye(len(s.Phi))).max() > 1e-6 for s in (pair.a, pair.b)
        )
        return f"The same model, on other axes{', which lean' * leans}."
    if (order == np.arange(len(order))).all() and (signs > 0).all():
        return "The same model, and the same table."
    columns = ", ".join(
        f"{'−' * (s < 0)}{m + 1}" for m, s in zip(order, signs.tolist(), strict=True)
    )
    return (
        f"The same model. Only order and sign differ: take the second's columns {columns}."
    )


def _in_other_units(a: Loadings, b: Loadings, rows: Any) -> bool:
    """Whether both know their variables' variances, and these differ."""
    if any(t.noise_variance is None or not (t.fit or (t.scale != 1).any()) for t in (a, b)):
        return False
    return not np.allclose(a.scale, b.scale[rows], rtol=0.02, atol=0)


def _why_not(a: Loadings, b: Loadings, pair: Pair) -> tuple[str, str]:
    """The kind of difference between two that are not one model, and its first sentences."""
    if a.n_components != b.n_components:
        return "model", f"Another model: {a.n_components} factors against {b.n_components}."
    for name, table in zip(_ORDINALS, (a, b), strict=True):
        if table.is_eigenvectors and not (a.is_eigenvectors and b.is_eigenvectors):
            return "model", (
                f"Another model. The {name}'s columns have length 1, as PCA's eigenvectors do, "
                "so they are directions and not loadings."
            )
    if a.fit and b.fit and a.fit.method != b.fit.method:
        return "model", f"Another model: {a.fit.method} against {b.fit.method}."
    standardized = a.variance is not None and b.variance is not None
    flipped, signs = pair.rescaled(lengths=False)
    if (signs < 0).any() and flipped.gap < min(pair.gap / 2, _CLOSE):
        names = in_words([a.names[d] for d in np.flatnonzero(signs < 0)])
        return "units", f"Other units: one table has {names} scored the other way round."
    scaled, by = pair.rescaled(lengths=True)
    # With one factor, any two tables agree once their rows have the same lengths.
    may_scale = a.n_components > 1 and (
        a.noise_variance is None or b.noise_variance is None
    )
    exact = may_scale and scaled.same and np.abs(np.abs(by) - 1).max() > _CLOSE
    if pair.gap <= _CLOSE and not exact:
        return "fitting", (
            "Not quite one model, but the same story. They differ as two ways of fitting do, such "
            "as least squares and maximum likelihood, or as two large samples do."
        )
    if exact or (not standardized and scaled.gap <= _CLOSE / 2):
        doubt = (
            ""
            if a.n_components > 1
            else " With one factor, another model would look so too."
        )
        return "units", (
            f"Other units. Multiply the second's rows by factors from {np.abs(by).min():.3g} to "
            f"{np.abs(by).max():.3g}, and the two {'agree' if exact else 'nearly agree'}. One "
            f"table may be standardised and the other not.{doubt}"
        )
    hint = ""
    if standardized and abs(np.mean(np.sign(np.abs(by) - 1))) == 1:
        more = _ORDINALS[int(abs(by[0]) < 1)]
        hint = f" The {more} explains more of every variable, as PCA does beside factor analysis."
    elif (a.may_lean or b.may_lean) and a.n_components > 1:
        hint = " If a table is an oblique pattern, give its factor correlations."
    return "model", f"Another model, or other data: no rotation makes them agree.{hint}"


def _evidence(names: tuple[str, ...], first: np.ndarray, aligned: np.ndarray) -> Table:
    """Each column of the first, with the second's beside it."""
    values = np.stack([first, aligned], axis=2).reshape(len(first), -1)
    gaps, largest = np.abs(first - aligned).max(axis=1), np.abs(values).max() or 1
    heads = [f"{m + 1}: {name}" for m in range(first.shape[1]) for name in _ORDINALS]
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
    order, signs = _columns(given)
    gap = largest_gap(pair.a.root, pair.b.root)
    same: bool | None = pair.same
    if not same:
        kind, reason = _why_not(a, b, pair)
        hidden = zip((a, b), (given.a, given.b), (pair.a, pair.b), strict=True)
        if kind == "fitting" and any(
            t.may_lean and len(order) > 1 and np.abs(x.pattern - y.pattern).max() > _CLOSE
            for t, x, y in hidden
        ):
            same, kind = None, "undecided"
            reason = (
                "Undecided. They are close, but a table with blanks and no factor correlations "
                "holds too little to say more."
            )
    elif all(leant):
        same, kind, gap = None, "undecided", largest_gap(given.a.root, given.b.root)
        reason = (
            "Undecided. Each table's columns are mixtures of the other's, as with two oblique "
            "patterns of one model. Give each its factor correlations."
        )
    elif _in_other_units(a, b, rows):
        kind, reason = (
            "units",
            "The same model in other units: standardised, the two agree.",
        )
    else:
        kind, reason = "turned", _how_turned(pair, order, signs)
    sides = zip(_ORDINALS, (given.a, given.b), (pair.a, pair.b), leant, strict=True)
    for name, before, after, leans in sides:
        if leans and same is not None:
            Phi = ", ".join(
                f"{r:z.2f}" for r in after.Phi[np.triu_indices(len(order), 1)][:10]
            )
            reason += (
                f" This reads the {name} as an oblique pattern, with correlations {Phi}."
            )
        if not np.array_equal(before.pattern, after.pattern):
            reason += (
                f" The {name}'s zeros are read as small loadings that were left blank."
            )
    reason += f" The largest gap in the covariances that they imply is {gap:.2g}."
    aligned = pair.a.on_my_axes(pair.b)
    evidence = _evidence(a.names, pair.a.pattern, aligned)
    return Match(same, kind, gap, reason, order, signs, aligned, evidence)
