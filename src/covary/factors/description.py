"""What a table of loadings shows, in a few plain sentences. It never names a factor."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from covary.factors.loadings import Loadings

# Conventions, and no more than that. The sentences state each one that they use.
LARGE = 0.3  # a standardised loading worth reading
_POOR = 0.3  # a communality
_FEWEST = 3  # large loadings, to pin a factor down
_CORRELATED = 0.3
_EMPTY = 0.005  # a factor's share of the common variance, where nothing is standardised
_NAMED = 8  # variables in one list; past that, some are counted
_MOST_FACTORS = 12  # that get a sentence each


def in_words(items: Sequence[object]) -> str:
    """ "a", "a and b", "a, b and c"; a long list ends with a count."""
    words = [str(item) for item in items[:_NAMED]]
    if len(items) > _NAMED:
        words[-2:] = [f"{len(items) - _NAMED + 2:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _verb(items: Sequence[object], one: str, many: str) -> str:
    return f"{in_words(items)} {one if len(items) == 1 else many}"


def _factors(mask: np.ndarray, one: str, many: str) -> str:
    numbers = list(np.flatnonzero(mask) + 1)
    return f"Factor{'s' * (len(numbers) > 1)} {_verb(numbers, one, many)}"


def _group(m: int, column: np.ndarray, members: np.ndarray, names: Sequence[str]) -> str:
    """One factor's variables, the strongest first, split by their signs."""
    order = [d for d in np.argsort(-np.abs(column), kind="stable") if members[d]]
    sides = [[names[d] for d in order if sign * column[d] > 0] for sign in (1, -1)]
    most, rest = sorted(sides, key=len, reverse=True)
    if len(order) == 1:
        return f"Factor {m + 1} rests on {most[0]} alone."
    if len(most) == 1:
        return f"On factor {m + 1}, {most[0]} and {rest[0]} go opposite ways."
    against = f", and {_verb(rest, 'goes', 'go')} the other way" if rest else ""
    return f"On factor {m + 1}, {in_words(most)} go together{against}."


def _large(table: "Loadings") -> np.ndarray:
    """A mask of the loadings worth reading."""
    size = np.abs(table.standardized_loadings)
    if table.variance is not None:
        return size >= LARGE
    # Units are unknown, so a row is compared only with itself.
    strength = np.sum(size**2, axis=0)
    real = (strength > _EMPTY * strength.sum()) & (size > 0)
    return real & (
        size**2 >= np.minimum(0.2 * np.vecdot(size, size), size.max(axis=1) ** 2)[:, None]
    )


def _shares(table: "Loadings") -> list[str]:
    """How much is explained, and of which variables too little."""
    if table.variance is None:
        return []
    h2, varies = table.communalities, table.variance > 0
    found = [
        f"The factors explain {h2[varies].mean():.0%} of a variable's variance, on average."
    ]
    poor = [d for d in np.argsort(h2, kind="stable") if varies[d] and h2[d] < _POOR]
    if poor:
        named = [f"{table.names[d]} ({h2[d]:.0%})" for d in poor[:_NAMED]] + poor[_NAMED:]
        found.append(f"Poorly explained, at under {_POOR:.0%}: {in_words(named)}.")
    return found


def _correlations(Phi: np.ndarray) -> list[str]:
    pairs = np.abs(np.triu(Phi, 1))
    if (count := np.count_nonzero(pairs >= _CORRELATED)) == 0:
        return []
    a, b = np.unravel_index(pairs.argmax(), pairs.shape)
    most = f", the most of {count} pairs that reach {_CORRELATED}" if count > 1 else ""
    return [f"Factors {a + 1} and {b + 1} correlate at {Phi[a, b]:.2f}{most}."]


def _assumed(table: "Loadings") -> list[str]:
    """What had to be assumed, or cannot be known, for want of the noise or of Φ."""
    if table.noise_variance is not None and table.variance is not None:
        low, high = table.variance.min(), table.variance.max()
        typed = (
            table.fit is None and table.codes is None and table.common_variance.max() < 1.15
        )
        if typed and 0.5 < high < 2 and not 0.97 < low <= high < 1.03:
            return [
                f"With their noise, the rows give variances from {low:.2f} to {high:.2f}. If they "
                "should be 1, check that the noise is the uniquenesses, and that an oblique "
                "pattern has its factor correlations."
            ]
        return []
    if table.variance is not None:
        return ["No noise was given, so the table is read as standardised."]
    if table.is_eigenvectors:
        return [
            "The columns have length 1, as eigenvectors do, so their sizes say nothing. To make "
            "loadings of them, multiply each by the square root of its eigenvalue."
        ]
    return [
        "The table is read in the variables' own units, and each loading is judged beside the "
        "rest of its row. To say how well a variable is explained needs its noise variance."
    ]


def describe(table: "Loadings") -> list[str]:
    """The sentences, the factors' first."""
    L, names, M = table.standardized_loadings, table.names, table.n_components
    if M == 0:
        return ["There are no factors: the variables are read as independent."]
    large = _large(table)
    counts, several = large.sum(axis=0), large.sum(axis=1) > 1
    told = np.flatnonzero(counts)
    found = [_group(m, L[:, m], large[:, m], names) for m in told[:_MOST_FACTORS].tolist()]
    if len(told) > _MOST_FACTORS:
        found.append(f"The other {len(told) - _MOST_FACTORS} factors are in the table.")
    if several.sum() > len(L) / 2:
        advice = "" if table.rotation else " A rotation may part them."
        found.append(
            f"Most variables load on more than one factor, so the groups overlap.{advice}"
        )
    elif several.any():
        crossed = [names[d] for d in np.flatnonzero(several)]
        found.append(f"More than one factor has a large loading for {in_words(crossed)}.")
    if (thin := (counts > 0) & (counts < _FEWEST)).any():
        found.append(
            f"{_factors(thin, 'is', 'are')} thin: fewer than {_FEWEST} large loadings do not "
            "pin a factor down."
        )
    if not counts.all():
        found.append(f"{_factors(counts == 0, 'has', 'have')} no large loading.")
    found += [*_correlations(table.factor_correlation), *_shares(table), *_assumed(table)]
    if table.variance is not None:
        found.append(f"A loading counts as large from {LARGE}, of either sign.")
    return found
