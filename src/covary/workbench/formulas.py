"""The page that compares two formulas, or names one.

An answer has two parts. What is proved holds for all values of the parameters, and is worked
out once. The curves and the libraries' code are for values that the reader can change.
"""

from functools import lru_cache
from typing import Any

import sympy
import sympy.physics.units  # now, and not in the middle of an answer, when SymPy first wants it

from covary.kernels.conventions import conventions
from covary.kernels.recognition.comparison import Verdict, compare
from covary.kernels.recognition.naming import Named, name_formula
from covary.kernels.recognition.reading import Formula, r, read, x, y
from covary.kernels.symbolic import formula as from_table
from covary.workbench import markup, numerical, progress
from covary.workbench.markup import equations, latex, line, sentence
from covary.workbench.pieces import code, note, paragraph

EXAMPLE = "1/sqrt(r^2 + c^2)", "1/sqrt(1 + epsilon*r^2)"
HEADLINES = {True: "The same kernel", False: "Not the same kernel", None: "Undecided"}
KERNELS = {
    "gaussian": "A Gaussian kernel",
    "inverse_quadratic": "An inverse quadratic kernel",
    "imq": "An inverse multiquadric (IMQ) kernel",
    "rational_quadratic": "A rational quadratic kernel",
    "exponential": "An exponential kernel",
    "exponential_l1": "An exponential kernel of the L1 distance",
    "matern": "A Matérn kernel",
    "periodic_radial": "A periodic kernel",
    "linear": "A linear kernel",
}
LETTERS = {"length": "ell", "period": "p"}  # the book's, for the textbook's parameters
_read = lru_cache(16)(read)


@lru_cache(16)
def _decided(*texts: str) -> Verdict | Named:
    progress("Looking for a proof")
    return compare(*texts) if len(texts) == 2 else name_formula(_read(*texts))


def _as_read(formulas: list[Formula]) -> str:
    lines = []
    for i, formula in enumerate(formulas, 1):
        name = f"k_{i}" if len(formulas) == 2 else "k"
        points = "r" if formula.expression.has(r) else "x, y"
        norm = r", \quad r = \lVert x - y \rVert_1" * formula.l1
        lines.append(line(f"{name}({points}) = {latex(formula.shown)}{norm}"))
    return f'<h2>Read as</h2><div class="equations read">{"".join(lines)}</div>'


def _box(same: bool | None, headline: str, body: str) -> str:
    return f'<div class="verdict {str(same).lower()}"><h2>{headline}</h2>{body}</div>'


def _after(headline: str, reason: str) -> str:
    """The reason, without the words that the headline has said."""
    rest = reason.removeprefix(headline).lstrip(".: ")
    return sentence(rest[0].upper() + rest[1:])


def _times(factor: Any, tex: str) -> str:
    bracketed = rf"\left({latex(factor)}\right)" if factor.is_Add else latex(factor)
    return tex if factor == 1 else rf"{bracketed} \cdot {tex}"


def _own_names(params: dict[str, Any], first: Formula) -> dict[str, str]:
    """A prime for each name that the first formula uses for something else."""
    taken, names = {symbol.name for symbol in first.parameters}, {}
    for name, value in params.items():
        names[name] = name
        while names[name] in taken and str(value) != name:
            names[name] += "'"
        taken.add(names[name])
    return names


def _compared(verdict: Verdict, first: Formula) -> str:
    headline = HEADLINES[verdict.same]
    if verdict.steps is None:
        return _box(verdict.same, headline, _after(headline, verdict.reason))
    body = line(f"k_1(r) = {_times(verdict.factor, 'k_2(r)')}")
    if verdict.params:
        names = _own_names(verdict.params, first)
        body += paragraph("at every distance, when the second formula has")
        body += equations({names[name]: value for name, value in verdict.params.items()})
        if any(name != own for name, own in names.items()):
            body += note("Where both use a name, a prime marks the second formula's.")
    if verdict.conditions:
        body += paragraph("provided that")
        body += line(r",\quad ".join(map(latex, verdict.conditions)))
    steps = "".join(
        f"<li>{line('{}= ' * bool(i) + latex(step, 'none'))}{sentence(why) if why else ''}</li>"
        for i, (step, why) in enumerate(verdict.steps.steps)
    )
    return (
        f'{_box(True, headline, body)}<h2>The proof</h2><ol class="proof">{steps}</ol>'
        + note("SymPy proved each step, and each was checked in numbers.")
    )


def _named(found: Named, first: Formula) -> str:
    if found.name is None:
        if found.reason.startswith(HEADLINES[None]):
            return _box(None, HEADLINES[None], _after(HEADLINES[None], found.reason))
        return _box(None, "Not a textbook kernel", _after("None of these", found.reason))
    usual = {key: sympy.Rational(n) for key, n in conventions[found.name].defaults.items()}
    given = {key: value for key, value in found.params.items() if value != usual.get(key)}
    values = {LETTERS.get(key, key): value for key, value in given.items()}
    names = _own_names(values, first)
    symbols = {
        key: sympy.Symbol(names[LETTERS.get(key, key)], positive=True) for key in given
    }
    points = (x, y) if found.name == "linear" else (r,)
    textbook = latex(from_table(found.name, *points, **symbols))
    body = line(f"k({', '.join(map(str, points))}) = {_times(found.factor, textbook)}")
    if values:
        body += paragraph("with") + equations({names[key]: values[key] for key in values})
    return _box(True, KERNELS[found.name], body + sentence(found.reason))


def answer(
    first: str, second: str = "", values: dict[str, Any] | None = None
) -> dict[str, str]:
    """``proved`` and ``numerical``, as HTML; or a ``mistake``, and the ``field`` that holds it."""
    texts = {
        name: text for name, text in [("first", first), ("second", second)] if text.strip()
    }
    if not texts:
        return {"field": "first", "mistake": "Type a formula, or pick an example."}
    formulas = []
    for field, text in texts.items():
        try:
            formulas.append(_read(text))
        except ValueError as error:
            return {"field": field, "mistake": str(error)}

    found, ours = _decided(*texts.values()), formulas[0]
    progress("Drawing the curves")
    chosen = numerical.choose(ours, found, values or {})
    typed = ", ".join(map(repr, texts.values()))
    if isinstance(found, Verdict):
        proved, call = _compared(found, ours), f"compare({typed})"
        in_numbers = numerical.for_two(ours, formulas[1], found, chosen)
    else:
        proved, call = _named(found, ours), f"identify({typed})"
        in_numbers = numerical.for_one(ours, found, chosen)
    python = code(f"import covary\nprint(covary.{call})", "the Python")
    if chosen or ours.expression.has(r):
        proved += f"<h2>In numbers</h2>{markup.fields(chosen)}"
    return {
        "proved": _as_read(formulas) + proved,
        "numerical": f"{in_numbers}<h2>The same in Python</h2>{python}",
    }


def example() -> str:
    """The answer that the page opens with, which the book's build works out."""
    parts = answer(*EXAMPLE)
    return "".join(f'<div id="{name}">{html}</div>' for name, html in parts.items())
