"""The end of a slow iteration that always climbs, such as EM, found in fewer steps."""

from collections.abc import Callable

import numpy as np

_MEMORY = 10  # steps
_PATIENCE = 10  # steps, over which the rate of progress is judged


def climb(
    step: Callable[[np.ndarray], tuple[float, np.ndarray]],
    point: np.ndarray,
    most_steps: int,
    tolerance: float,
) -> tuple[np.ndarray, float] | None:
    """The point where two steps in a row gain less than ``tolerance``, and its value.

    ``step`` gives a point's value, -inf if it has none, and the next point. Each step starts
    from the mixture of recent ones whose moves most nearly cancel (Anderson acceleration), or
    from the last, if that mixture is no higher. None if the steps would run out.
    """
    ends: list[np.ndarray] = []
    moves: list[np.ndarray] = []
    gains, best = [np.inf], -np.inf
    for left in range(most_steps, 0, -1):
        value, end = step(point)
        if value < best - tolerance or value == -np.inf:
            if len(ends) < 2:
                return None
            point, ends, moves = ends[-1], ends[-1:], moves[-1:]
            continue
        gains.append(abs(value - best))
        if (lately := max(gains[-2:])) < tolerance:
            return end, value
        if len(gains) > 2 * _PATIENCE:
            rate = min(lately / max(gains[-_PATIENCE - 4 : -_PATIENCE]), 1) ** (
                2 / _PATIENCE
            )
            if lately * rate**left > 1e3 * tolerance:  # hopeless, even at twice this rate
                return None
        best = value
        ends, moves = [*ends[-_MEMORY:], end], [*moves[-_MEMORY:], (end - point).ravel()]
        weights = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1])[0]
        point = end - np.tensordot(weights, np.diff(ends, axis=0), 1)
    return None
