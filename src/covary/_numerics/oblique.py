"""Descents over square matrices whose columns have unit length, from many starts at once."""

from collections.abc import Callable

import numpy as np

_MOST_STEPS = 5000
_FLAT = 1e-8  # a gradient's length, for an objective of about 1
_ROUNDING = 1e-15  # by which the value may rise in a step that is kept


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.sum(a * b, axis=(1, 2))


def descend_on_unit_columns(
    objective: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]], starts: np.ndarray
) -> tuple[np.ndarray, bool]:
    """The lowest of the minima nearest the starts, (count, M, M), and whether it converged.

    Each step goes down the gradient and scales the columns back to length 1. Its size is the
    inverse of the curvature along the last step. Of equal minima, the first start's is kept.
    """

    def at(T: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        value, gradient = objective(T)
        return value, gradient - T * np.sum(T * gradient, axis=1, keepdims=True)

    T, size = starts.copy(), np.ones(len(starts))
    value, gradient = at(T)
    for _ in range(_MOST_STEPS):
        (going,) = np.nonzero((_dot(gradient, gradient) > _FLAT**2) & (size > 1e-12))
        if not len(going):
            break
        trial = T[going] - size[going, None, None] * gradient[going]
        trial /= np.linalg.norm(trial, axis=1, keepdims=True)
        new_value, new_gradient = at(trial)
        s, y = trial - T[going], new_gradient - gradient[going]
        better, bend = new_value <= value[going] + _ROUNDING, _dot(s, y)
        onward = np.divide(_dot(s, s), bend, out=2 * size[going], where=bend > 0)
        size[going] = np.where(better, onward, size[going] / 4)
        for kept, new in [(T, trial), (value, new_value), (gradient, new_gradient)]:
            kept[going[better]] = new[better]
    best = np.argmax(value <= value.min() + 1e-12)
    return T[best], bool(np.linalg.norm(gradient[best]) < 100 * _FLAT)
