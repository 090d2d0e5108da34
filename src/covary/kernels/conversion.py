"""Conversion of parameters from one convention to another."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covary._numerics.backend import is_traced, namespace
from covary.kernels.code import code, written
from covary.kernels.convention import Convention
from covary.kernels.conventions import conventions, find
from covary.kernels.kernel import Kernel, kernel
from covary.kernels.pairs import Pair
from covary.kernels.parameters import check_params, plain
from covary.kernels.refusals import (
    OFFERS,
    line_requirement,
    obstacle,
    requirements,
    stand_in,
)


@dataclass(frozen=True)
class Conversion:
    """The result of :func:`covary.convert`: source = ``factor`` x target.

    Attributes
    ----------
    target : str
        The convention converted to.
    params : dict
        The target's parameters, under its own keyword names. A length for each
        dimension is a list.
    factor : float
        The amplitude that the target has no parameter for; otherwise 1.
    only_on_a_line : bool
        Whether the two agree only on inputs of one dimension, because one takes the
        Euclidean distance and the other goes coordinate by coordinate.
    """

    target: str
    params: dict[str, Any]
    factor: Any
    only_on_a_line: bool = False

    def __repr__(self) -> str:
        caveat = ", only_on_a_line=True" if self.only_on_a_line else ""
        fields = f"target={self.target!r}, params={self.params!r}, factor={self.factor!r}"
        return f"Conversion({fields}{caveat})"

    @property
    def kernel(self) -> Kernel:
        """``factor`` times the target kernel, which equals the source."""
        return self.factor * kernel(self.target, **self.params)

    @property
    def code(self) -> str:
        """The lines that make the source kernel in the target's library.

        The first import it and switch on double precision, and the last is the kernel, with
        the factor (in a comment, where the library has no place for one). Some libraries
        want the inputs ``X`` and ``Y``, or the values ``y``, at once.
        """
        return code(find(self.target), self.params, self.factor, self.only_on_a_line)


def height(xp: Any, row: Convention, params: dict[str, Any]) -> Any:
    """The value at r = 0 of any kernel but the linear."""
    if row.family == "rational" and not row.vector:  # here it may depend on the width
        return row.formula(xp, Pair([0], [0]), **params)
    return params[row.amplitude[0]] ** row.amplitude[1] if row.amplitude else 1


def match(xp: Any, row: Convention, s2: Any, beta: Any, peak: Any) -> tuple[dict, Any]:
    """The parameters and the factor that give ``row`` this scale, exponent and height."""
    params = row.solve(s2, beta)
    factor = peak / height(xp, row, params)
    if row.amplitude is None:
        return params, factor
    name, power = row.amplitude
    return {**params, name: factor ** (1 / power)}, 1.0


def _attempt(
    start: Convention, end: Convention, params: dict[str, Any]
) -> Conversion | str:
    """The conversion between two different rows, or the reason that there is none."""
    note = ""
    if start.above and params[str(start.order)] > start.above[0]:
        note, start = stand_in(start), start.above[1]
    if reason := obstacle(start, end):
        return note + reason

    xp = namespace(*params.values())
    with np.errstate(all="ignore"):  # the requirements refuse whatever overflows
        floats = {k: np.float64(v) if type(v) is float else v for k, v in params.items()}
        s2, beta = start.shape(floats)
        found = {"lengths": np.size(s2), "spread": s2.max() / s2.min(), "beta": beta}
        if np.size(s2) > 1 and not end.vector:
            if is_traced(s2):
                return "the target takes only one length, and JAX is tracing several."
            s2 = s2[0]  # they must all be equal
        solved, factor = match(xp, end, s2, beta, height(xp, start, floats))
    found |= {"s2": s2, "factor": factor} | {f"={key}": solved[key] for key in solved}

    if is_traced(beta) and (end.limits or not isinstance(end.beta, str)):
        return f"that depends on {start.beta}, which JAX is tracing."
    on_a_line = start.radial != end.radial
    for name, intervals, words in [line_requirement()] * on_a_line + requirements(end):
        values = [] if is_traced(found[name]) else np.ravel(found[name]).tolist()
        if not all(any(value in each for each in intervals) for value in values):
            beta = "" if is_traced(beta) else f"{beta or 0:.12g}"
            return words.format(beta=beta, given=written(plain(params)))
    if end.orders:  # the one that β equals to within rounding
        solved[end.order] = min(end.orders, key=lambda order: abs(order - beta))
    factor = factor if is_traced(factor) else float(factor)
    return Conversion(end.name, plain(check_params(end, solved)), factor, on_a_line)


def _working(start: Convention, params: dict[str, Any]) -> list[Conversion]:
    others = (row for row in conventions.values() if row is not start)
    return [
        c for row in others if isinstance(c := _attempt(start, row, params), Conversion)
    ]


def everywhere(source: str, params: dict[str, Any], factor: float) -> list[Conversion]:
    """``factor`` times the source, in each other convention that can write it."""

    def scaled(found: Conversion) -> Conversion:
        if (amplitude := conventions[found.target].amplitude) is None:
            return replace(found, factor=factor * found.factor)
        name, power = amplitude
        value = found.params[name] * factor ** (1 / power)
        return replace(found, params=found.params | {name: value})

    start = find(source)
    return [scaled(found) for found in _working(start, check_params(start, params))]


def _offers(start: Convention, params: dict[str, Any]) -> str:
    """The targets that would work, as a sentence or two."""
    working = _working(start, params)
    return "".join(
        f" {lead}: {names}."
        for lead, on_a_line in zip(OFFERS, (False, True), strict=True)
        if (names := ", ".join(c.target for c in working if c.only_on_a_line == on_a_line))
    )


def convert(source: str, target: str, /, **params: Any) -> Conversion:
    """Write a kernel in another convention, so that source = factor x target.

    Parameters
    ----------
    source, target : str
        Keys of :data:`covary.conventions`.
    **params : float or array-like of shape (d,)
        The parameters of the source.

    Returns
    -------
    Conversion
        The amplitude goes into the target's own parameter where it has one, and into
        ``factor`` otherwise.

    Raises
    ------
    ValueError
        If no parameters make the two the same kernel. The message says why, and names
        the targets that would work.

    See Also
    --------
    kernel : Evaluate either side.

    Examples
    --------
    >>> import covary
    >>> covary.convert("imq_c", "imq", c=2.0)
    Conversion(target='imq', params={'epsilon': 0.25}, factor=0.5)
    """
    start, end = find(source), find(target)
    params = check_params(start, params)
    if start is end:
        return Conversion(target, plain(params), 1.0)
    found = _attempt(start, end, params)
    if isinstance(found, str):
        raise ValueError(
            f"Cannot convert {source!r} to {target!r}: {found}{_offers(start, params)}"
        )
    return found
