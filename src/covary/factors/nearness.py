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
_FILLS = 300  # rounds of guessing blanks and turning again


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
        """With each free table's Φ chosen to close the gap, if a correlation matrix can."""
        M, sides = len(self.a.Phi), (self.a, self.b)
        # WΦWᵀ is linear in Φ. A QR decomposition makes it 2M x 2M, and keeps its length.
        R = np.linalg.qr(np.hstack([s.pattern for s in sides]) / self.unit[:, None], "r")
        first, second = np.triu_indices(M, 1)
        P, Q = R[:, :M], R[:, M:]
        terms = [
            sign * (part[:, first].T[:, :, None] * part[:, second].T[:, None])
            for sign, part, moves in zip((1, -1), (P, Q), free, strict=True)
            if moves
        ]
        design = np.concatenate(terms)
        design = (design + design.mT).reshape(len(design), -1).T
        left = Q @ self.b.Phi @ Q.T - P @ self.a.Phi @ P.T
        changes = iter(
            np.linalg.lstsq(design, left.ravel(), 0.02)[0].reshape(len(terms), -1)
        )
        leant = []
        for side, moves in zip(sides, free, strict=True):
            Phi = side.Phi.copy()
            Phi[first, second] += next(changes) if moves else 0
            Phi[second, first] = Phi[first, second]
            if moves and np.linalg.eigvalsh(Phi)[0] < 0.05:
                return self
            leant.append(replace(side, Phi=Phi))
        return Pair(leant[0], leant[1], self.unit)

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
