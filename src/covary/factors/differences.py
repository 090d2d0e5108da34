"""The kind of difference between two tables of loadings, and the reason in words."""

from typing import Any

import numpy as np

from covary.factors.description import in_words
from covary.factors.loadings import Loadings
from covary.factors.nearness import Pair

# Least squares and likelihood part by 0.02 to 0.06 on real tests and questionnaires; PCA by 0.3.
CLOSE = 0.1
ORDINALS = ("first", "second")


def paired_columns(pair: Pair) -> tuple[np.ndarray, np.ndarray]:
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
    for name, table in zip(ORDINALS, (a, b), strict=True):
        if table.is_eigenvectors and a.is_eigenvectors != b.is_eigenvectors:
            return "model", (
                f"Another model. The {name}'s columns have length 1, as PCA's eigenvectors do, "
                "so they are directions and not loadings."
            )
    if a.fit and b.fit and a.fit.method != b.fit.method:
        return "model", f"Another model: {a.fit.method} against {b.fit.method}."
    standardized = a.variance is not None and b.variance is not None
    flipped, signs = pair.rescaled(lengths=False)
    if (signs < 0).any() and flipped.gap < min(pair.gap / 2, CLOSE):
        names = in_words([a.names[d] for d in np.flatnonzero(signs < 0)])
        return "units", f"Other units: one table has {names} scored the other way round."
    scaled, by = pair.rescaled(lengths=True)
    # With one factor, any two tables agree once their rows have the same lengths.
    may_scale = a.n_components > 1 and (
        a.noise_variance is None or b.noise_variance is None
    )
    exact = may_scale and scaled.same and np.abs(np.abs(by) - 1).max() > CLOSE
    if pair.gap <= CLOSE and not exact:
        return "fitting", (
            "Not quite one model, but the same story. They differ as two ways of fitting do, such "
            "as least squares and maximum likelihood, or as two large samples do."
        )
    if exact or (not standardized and scaled.gap <= CLOSE / 2):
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
        more = ORDINALS[int(abs(by[0]) < 1)]
        hint = f" The {more} explains more of every variable, as PCA does beside factor analysis."
    elif (a.may_lean or b.may_lean) and a.n_components > 1:
        hint = " If a table is an oblique pattern, give its factor correlations."
    return "model", (
        "Another model, or another sample: no rotation makes them agree. Where a model fits "
        f"badly, two ways of fitting it can part as far.{hint}"
    )


def verdict(
    a: Loadings, b: Loadings, rows: Any, given: Pair, pair: Pair, leant: tuple[bool, bool]
) -> tuple[bool | None, str, str]:
    """Whether they are one model, the kind of difference, and the reason."""
    same: bool | None = pair.same
    if not same:
        kind, reason = _why_not(a, b, pair)
        hidden = zip((a, b), (given.a, given.b), (pair.a, pair.b), strict=True)
        if kind == "fitting" and any(
            t.may_lean
            and len(pair.a.Phi) > 1
            and np.abs(x.pattern - y.pattern).max() > CLOSE
            for t, x, y in hidden
        ):
            same, kind = None, "undecided"
            reason = (
                "Undecided. They are close, but a table with blanks and no factor correlations "
                "holds too little to say more."
            )
    elif all(leant):
        same, kind = None, "undecided"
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
        kind, reason = "turned", _how_turned(pair, *paired_columns(given))
    sides = zip(ORDINALS, (given.a, given.b), (pair.a, pair.b), leant, strict=True)
    for name, before, after, leans in sides:
        if leans and same is not None:
            Phi = ", ".join(
                f"{r:z.2f}" for r in after.Phi[np.triu_indices(len(pair.a.Phi), 1)][:10]
            )
            reason += (
                f" This reads the {name} as an oblique pattern, with correlations {Phi}."
            )
        if not np.array_equal(before.pattern, after.pattern):
            reason += (
                f" The {name}'s zeros are read as small loadings that were left blank."
            )
    return same, kind, reason
