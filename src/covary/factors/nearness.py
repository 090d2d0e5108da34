"""How near two tables of loadings are as models, allowing for what print leaves out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from covary._numerics.threads import blocks
from covary.factors.loadings import matrix_power
from covary.factors.rotation import align

_HALF_DIGIT = 0.005
_LOWEST_CUT = 0.05  # under which nobody leaves a loading blank
_MOST_ROWS = 2000  # of WΦWᵀ that are searched for the largest gap
_FLATTEST = 0.05  # an eigenvalue of Φ: under it, the axes all but coincide
_FILLS = 100  # rounds of guessing blanks and turning again


@dataclass(frozen=True)
class Side:
    """One table as it is compared: its pattern, its Φ, and whether it has two decimals."""

    pattern: np.ndarray
    Phi: np.ndarray
    rounded: bool

    @cached_property
    def root(self) -> np.ndarray:
        """WΦ^½."""
        return self.pattern @ matrix_power(self.Phi, 0.5)

    def on_my_axes(self, other: "Side") -> np.ndarray:
        """The other table, turned and leant to lie as close as it can to this pattern."""
        return align(other.root, self.root) @ matrix_power(self.Phi, -0.5)


def largest_gap(A: np.ndarray, B: np.ndarray) -> float:
    """The largest entry of |AAᵀ - BBᵀ|; in a long table, of the rows that differ most."""
    left, right = np.hstack([A, B]), np.hstack([A, -B])
    lengths = np.vecdot(left @ (right.T @ right), left)
    rows = left[np.argsort(-lengths)[:_MOST_ROWS]]
    return max(float(np.abs(rows[some] @ right.T).max()) for some in blocks(len(rows), 64))


@dataclass(frozen=True)
class Pair:
    """Two tables with as many columns. ``unit`` is about each variable's standard deviation."""

    a: Side
    b: Side
    unit: np.ndarray

    @cached_property
    def gap(self) -> float:
        """The largest gap in WΦWᵀ, on about the scale of a correlation."""
        return largest_gap(*(side.root / self.unit[:, None] for side in (self.a, self.b)))

    @cached_property
    def same(self) -> bool:
        """Whether what no turn removes is no more than rounding to two decimals would leave.

        An error of rounding is uniform, with variance δ²/3 for δ = 0.005. Their sum of squares
        may be four standard deviations above its mean, and no row beyond the worst case.
        """
        A, B = (side.root / self.unit[:, None] for side in (self.a, self.b))
        squares = np.sum((align(B, A) - A) ** 2, axis=1)
        tables = max(self.a.rounded + self.b.rounded, 1)
        spread = np.sqrt((2 - 1.2 / tables) / A.size)
        # A tenth more, since a printed Φ is rounded too.
        total = 1.1 * tables * A.size * _HALF_DIGIT**2 / 3 * (1 + 4 * spread)
        row = 1.5 * A.shape[1] * (tables * _HALF_DIGIT) ** 2
        return bool(squares.sum() <= total and squares.max() <= row)

    def leaning(self, free: tuple[bool, bool]) -> "Pair":
        """With each free table's Φ chosen to close the gap, if a correlation matrix can.

        If the patterns are related by B = AT, one model has Φ_a = T Φ_b Tᵀ. That must have 1
        on its diagonal, which is a test where Φ_b is known, and otherwise a demand on Φ_b.
        """
        a, b = (self.a, self.b) if free[0] else (self.b, self.a)
        T = np.linalg.lstsq(*(side.pattern / self.unit[:, None] for side in (a, b)))[0]
        if all(free):
            i, j = np.triu_indices(len(T), 1)
            Phi = np.eye(len(T))
            needed = np.linalg.lstsq(2 * T[:, i] * T[:, j], 1 - np.vecdot(T, T), 0.02)[0]
            Phi[i, j] = Phi[j, i] = needed
            b = replace(b, Phi=Phi)
        Phi = T @ b.Phi @ T.T
        if min(np.linalg.eigvalsh(P)[0] for P in (Phi, b.Phi)) < _FLATTEST:
            return self
        a = replace(a, Phi=Phi / np.sqrt(np.outer(Phi.diagonal(), Phi.diagonal())))
        return Pair(a, b, self.unit) if free[0] else Pair(b, a, self.unit)

    def unstructured(self, first: bool) -> "Pair":
        """With one table read as a structure WΦ, and put back to its pattern W.

        A structure is the other table's root times the factors' directions U, and Φ = UᵀU.
        """
        mine, other = (self.a, self.b) if first else (self.b, self.a)
        unit = self.unit[:, None]
        U = np.linalg.lstsq(other.root / unit, mine.pattern / unit)[0]
        if np.linalg.eigvalsh(U.T @ U)[0] < _FLATTEST:
            return self
        U /= np.linalg.norm(U, axis=0)
        mine = replace(mine, pattern=mine.pattern @ np.linalg.inv(U.T @ U), Phi=U.T @ U)
        return Pair(mine, other, self.unit) if first else Pair(other, mine, self.unit)

    def filled(self, cuts: list[np.ndarray], free: tuple[bool, bool]) -> "Pair":
        """With each blank set as the other table has it, as far as its cut allows."""
        pair = self
        for _ in range(_FILLS if any(cut.any() for cut in cuts) else 1):
            pair = pair.leaning(free) if any(free) else pair
            a, b = (
                replace(
                    mine,
                    pattern=np.where(
                        cut, mine.on_my_axes(other).clip(-cut, cut), mine.pattern
                    ),
                )
                for mine, other, cut in zip(
                    (pair.a, pair.b), (pair.b, pair.a), cuts, strict=True
                )
            )
            pair = Pair(a, b, pair.unit)
        return pair

    def rescaled(self, *, lengths: bool) -> tuple["Pair", np.ndarray]:
        """With each row of the second given the first's sign, and length; and those factors."""
        A, B = self.a.root, self.b.root
        ours, theirs = (np.linalg.norm(L, axis=1) for L in (A, B))
        by = np.divide(ours, theirs, out=np.ones(len(A)), where=lengths & (theirs > 0))
        for _ in range(3):
            turned = align(by[:, None] * B / self.unit[:, None], A / self.unit[:, None])
            by *= np.where(np.vecdot(turned, A) < 0, -1, 1)
        b = replace(self.b, pattern=by[:, None] * self.b.pattern)
        return Pair(self.a, b, self.unit), by


def blanks(L: np.ndarray) -> np.ndarray:
    """For each 0 of a table that hides its small loadings, the most that it can be; else 0."""
    cut = np.abs(L[L != 0]).min(initial=np.inf)
    return np.where((L == 0) & (_LOWEST_CUT <= cut < np.inf), cut, 0)
