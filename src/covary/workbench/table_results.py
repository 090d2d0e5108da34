"""What a table says, as HTML. All text is escaped here, or by ``Table``."""

from collections.abc import Sequence
from copy import copy
from html import escape
from typing import Any

import numpy as np

from covary.display import Table
from covary.factors.counting import ParallelAnalysis
from covary.factors.description import in_words
from covary.factors.fitting import NOT_CONVERGED
from covary.factors.loadings import Loadings
from covary.factors.matching import Match
from covary.factors.result import FitResult
from covary.factors.summary import Summary, factor_names
from covary.workbench.chart import Line, chart
from covary.workbench.pieces import code, note, paragraph

_NOTICEABLE = 0.1  # a residual correlation; the page says that it is a convention
_FULL_COLOUR = 0.2
_SMALL = 12  # variables, whose residuals are shown unfolded


def _lesson(name: str, words: str, anchor: str = "") -> str:
    """In a tab of its own, since leaving this page would lose the reader's table."""
    return (
        f'<a href="../lessons/factors/plot_{name}.html{anchor}" target="_blank">{words}</a>'
    )


def _section(name: str, title: str, *parts: str) -> str:
    return f'<section id="{name}"><h2>{title}</h2>{"".join(parts)}</section>'


def _shades(values: np.ndarray) -> np.ndarray:
    """For a table whose first column is of names."""
    return np.pad(values.clip(-1, 1), [(0, 0), (1, 0)], constant_values=np.nan)


def bullets(sentences: Sequence[str], style: str = "") -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return f'<ul class="{style}">{items}</ul>' * bool(items)


def error(message: str, field: str = "") -> str:
    return f'<div class="workbench-error"><span role="alert">{escape(message)}</span>{field}</div>'


def doubt(message: str, field: str = "") -> str:
    return f'<div class="doubt"><strong>Check this.</strong> {escape(message)}{field}</div>'


def too_slow(program: str) -> str:
    return doubt(
        "With holes, a table this large may take minutes, and this page stops after five. "
        "Untick some variables, or run this on your own computer, where it is much quicker."
    ) + code(program, "the program")


def scree(found: ParallelAnalysis, count: int, rows: int | None) -> str:
    """``rows`` is how many were counted from, if not all."""
    above = found.n_components
    shown = min(len(found.eigenvalues), max(15, 2 * above, count + 1))
    x = np.arange(1, shown + 1)
    lines = [
        Line("your table", x, found.eigenvalues[:shown], "first dots"),
        Line("pure noise, 95th percentile", x, found.threshold[:shown], "second dashed"),
    ]
    said = {0: "No eigenvalue stands", 1: "One eigenvalue stands"}.get(
        above, f"{above} eigenvalues stand"
    )
    said += " above what pure noise would give."
    fitted = f"The fit below has {count} factor{'s' * (count > 1)}"
    fitted += "." if above else ", but there may be no common factor at all."
    if rows:
        fitted += (
            f" To save time, the plot is of {rows:,} rows drawn at random, which may hide a weak "
            "factor. The fit uses them all."
        )
    return _section(
        "scree",
        "How many factors?",
        '<div class="beside">',
        chart(lines, "eigenvalue number", f"A scree plot. {said}", whole_x=True),
        f"<div>{paragraph(f'{said} {fitted}')}",
        note(
            "The eigenvalues are those of the correlations, with communalities on the diagonal. "
            f"This is {_lesson('how_many_factors', 'one rule among several')}, so try one "
            "factor more and one fewer."
        ),
        "</div></div>",
    )


def _correlations(table: Loadings) -> str:
    Phi, factors = table.factor_correlation, factor_names(table.n_components)
    return Table(
        ["", *factors],
        [[name, *row] for name, row in zip(factors, Phi, strict=True)],
        title="The factors' correlations",
        digits=2,
        shades=_shades(np.where(np.eye(len(Phi)), np.nan, Phi)),
    )._repr_html_()


def loadings(table: Loadings, summary: Summary, headings: Sequence[str]) -> str:
    """``headings`` are the reader's own names for the factors, if those are still theirs."""
    bare = copy(summary)
    bare.notes, bare.title = [], summary.title.replace("FactorAnalysis: s", "S")
    bare.footer = [row for row in summary.footer if not row[0].startswith("Correlation")]
    unfinished = [NOT_CONVERGED] * bool(table.fit and not table.fit.converged)
    renamed = any(not name.endswith(str(m)) for m, name in enumerate(headings, 1))
    return _section(
        "loadings",
        "The loadings",
        *map(doubt, unfinished + table.summary().remarks),
        paragraph(f"The factors are numbered in your order: {in_words(headings)}.")
        * renamed,
        bare._repr_html_(),
        f'<div id="leaning">{_correlations(table)}</div>' if table.is_oblique else "",
        note(
            "Blue is positive and red is negative. The communality is the share of a variable's "
            "variance that the factors explain, and the uniqueness is the rest. See "
            f"{_lesson('reading_loadings', 'how to read such a table')}."
        ),
        '<button type="button" id="save-csv">Save as CSV</button>',
    ) + _section("reading", "What they say", bullets(table.describe()))


def measures(fit: FitResult, summary: Summary) -> str:
    rmsea, tli, srmr = fit.measures
    rows: list[tuple[str, float, str]] = [
        ("RMSEA", rmsea, "Misfit beyond chance, for each degree of freedom. 0 is best."),
        ("TLI", tli, "From unrelated variables, 0, to a true model, about 1."),
        ("SRMR", srmr, "The typical size of a residual correlation. 0 is best."),
    ]
    known = [row for row in rows if np.isfinite(row[1])]
    return _section(
        "measures",
        "How well does it fit?",
        Table(["Measure", "Value", "Meaning"], known)._repr_html_() if known else "",
        paragraph(summary.notes[0]),
        note(
            "A small p says that the factors leave more unexplained than chance would. With many "
            "cases that is nearly always so, and the measures say how much."
        )
        * bool(fit.test and np.isfinite(fit.test.p_value)),
    )


def residuals(fit: FitResult) -> str:
    title = "What is left over?"
    if fit.covariance is None:
        return _section(
            "residuals", title, paragraph("Residuals need more rows than variables.")
        )
    left = fit.residual_correlations()
    names = [name for name, flat in zip(fit.names, fit.constant, strict=True) if not flat]
    left[np.triu_indices(len(left))] = np.nan
    size = np.nan_to_num(np.abs(left))
    order = zip(
        *np.unravel_index(np.argsort(-size, axis=None)[:3], size.shape), strict=True
    )
    worst = [
        f"{names[j]} with {names[i]} ({left[i, j]:z.2f})"
        for i, j in order
        if size[i, j] > 0.005
    ]
    large, pairs = np.count_nonzero(size >= _NOTICEABLE), np.count_nonzero(~np.isnan(left))
    lower = left[:, :-1]
    labels = [f"{d}. {name}" for d, name in enumerate(names, 1)]
    table = Table(
        ["Variable", *map(str, range(1, len(names)))],
        [[a, *np.ma.masked_invalid(row)] for a, row in zip(labels, lower, strict=True)],
        title=f"Residual correlations, with full colour at ±{_FULL_COLOUR}",
        digits=2,
        shades=_shades(lower / _FULL_COLOUR),
    )
    return _section(
        "residuals",
        title,
        paragraph(
            "A residual is a correlation in your table less the one that the factors imply. "
            f"Of the {pairs:,} pairs, {large or 'none'} {'reach' if large > 1 else 'reaches'} "
            f"{_NOTICEABLE}, a usual mark for a second look."
            + f" The largest: {in_words(worst)}."
            * bool(worst)
        ),
        f'<details id="pairs"{" open" * (len(names) <= _SMALL)}><summary>Every pair</summary>'
        f"{table._repr_html_()}</details>",
    )


def comparison(match: Match, by_order: bool) -> str:
    verdict, _, reason = match.reason.partition(". ")
    return _section(
        "comparison",
        "Are the two one model?",
        doubt("The two tables share no name, so their rows are matched in order.")
        * by_order,
        f'<p class="answer" data-kind="{match.kind}"><strong>{escape(verdict)}.</strong> '
        f"{escape(reason)}</p>",
        match.evidence._repr_html_(),
        note(f"See {_lesson('rotation', 'why programs give different loadings')}."),
    )


def python(program: str, options: list[dict[str, Any]]) -> str:
    saves = "".join(
        f'<button type="button" data-save="{n}">Save your text as {escape(given["name"])}</button>'
        for n, given in enumerate(options)
        if given.get("pasted")
    )
    return _section(
        "python",
        "The Python that does the same",
        code(program, "the program"),
        note(
            "Run it in the folder that holds your table, with covary installed as "
            f"{_lesson('reading_loadings', 'for any lesson', '#run-this-lesson')}."
        ),
        f'<div class="workbench-row">{saves}</div>',
    )
