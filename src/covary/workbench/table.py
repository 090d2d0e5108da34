"""The table page: read a table, fit it, and compare it with a second.

A table is a file's bytes and its ``options``: its ``name``, and whatever the reader has set.
"""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from covary.factors.counting import (
    ParallelAnalysis,
    max_factors,
    parallel_analysis,
)
from covary.factors.fitting import fit_factors
from covary.factors.loadings import Loadings
from covary.factors.matching import compare_loadings
from covary.factors.result import FitResult
from covary.sheets.reading import read_text
from covary.sheets.sheet import Doubt, Question, Sheet
from covary.workbench import progress
from covary.workbench import table_controls as controls
from covary.workbench import table_results as results
from covary.workbench.table_examples import sample
from covary.workbench.table_export import (
    Settings,
    as_csv,
    as_python,
    counting_rows,
    keywords,
)

MOST_VARIABLES, MOST_ROWS = 128, 100_000
_FEWEST = 3  # variables that identify a factor
_MINUTE = 300_000_000  # N D², from which a fit with holes may take a browser that long
_GLANCE = 2_000_000  # bytes: enough of a long file to count its variables

Options = dict[str, Any]


@lru_cache(3)  # two tables, and a glance at one
def _parsed(content: bytes, given: tuple[tuple[str, Any], ...]) -> Sheet:
    return read_text(content, **dict(given))


def _read(content: bytes, options: Options) -> Sheet:
    """The sheet; or, of a long file with too many variables, enough to say so at once."""
    given = tuple(keywords(options).items())
    if max(content.count(b"\n"), content.count(b"\r")) > 2 * MOST_ROWS:
        raise ValueError(_too_many("rows", MOST_ROWS))
    if len(content) > 2 * _GLANCE and b"\0" not in content[:100]:
        glance = _parsed(content[: content.rfind(b"\n", 0, _GLANCE)], given)
        if len(glance.names) > MOST_VARIABLES:
            return glance
    sheet = _parsed(content, given)
    if len(sheet.values) > MOST_ROWS:
        raise ValueError(_too_many("rows", MOST_ROWS))
    return sheet


def _too_many(what: str, most: int) -> str:
    return (
        f"This table has more than {most:,} {what}, which is this page's limit. The library "
        "has none: install it, and call covary.read_sheet."
    )


def _refusal(sheet: Sheet) -> str:
    """Why the page goes no further with a table that it has read; "" if it does."""
    D = len(sheet.names)
    if D > MOST_VARIABLES:
        hint = f" Or untick {D - MOST_VARIABLES} of its {D}." * (sheet.kind != "loadings")
        return _too_many("variables", MOST_VARIABLES) + hint
    if sheet.kind != "loadings" and D < _FEWEST:
        return f"A factor needs {_FEWEST} variables, and this table has {D}."
    if sheet.kind == "data" and len(sheet.values) < _FEWEST:
        return f"A factor needs {_FEWEST} rows, and this table has {len(sheet.values)}."
    return ""


def _most_factors(sheet: Sheet) -> int:
    most = max_factors(len(sheet.names))
    return min(most, len(sheet.values) - 2) if sheet.kind == "data" else most


@lru_cache(8)
def _fit(sheet: Sheet, count: int, n_samples: int | None) -> FitResult:
    progress(f"Fitting {count} factor{'s' * (count > 1)}")
    with warnings.catch_warnings(action="ignore"):  # the summary repeats them
        return fit_factors(sheet, count, n_samples=n_samples)


@lru_cache(2)
def _scree(sheet: Sheet, n_samples: int | None) -> ParallelAnalysis:
    progress("Counting the factors")
    if n_samples is not None:
        return _fit(sheet, 1, n_samples).parallel_analysis()
    if most := counting_rows(sheet):
        return parallel_analysis(np.random.default_rng(0).permutation(sheet.values)[:most])
    return parallel_analysis(sheet)


def _explain(
    sheets: list[Sheet], options: list[Options], asked: Settings
) -> tuple[str, str]:
    """The results as HTML, and the table of loadings as CSV."""
    sheet, fit, scree = sheets[0], None, ""
    if refusal := "".join(map(_refusal, sheets)):
        raise ValueError(refusal)
    if sheet.kind == "loadings":
        table = sheet.to_loadings()
        table = table if asked.rotation == "given" else table.rotate(asked.turn)
    else:
        if sheet.kind != "data" and (asked.n_samples or 0) <= len(sheet.names):
            raise ValueError(
                "How many cases did this matrix come from? Give its N, a whole number above "
                f"its {len(sheet.names)} variables."
            )
        found = _scree(sheet, asked.n_samples)
        most = _most_factors(sheet)
        asked = asked._replace(
            factors=int(np.clip(asked.factors or found.n_components, 1, most))
        )
        fit = _fit(sheet, asked.factors, asked.n_samples).rotate(asked.turn)
        table, scree = (
            Loadings.of(fit),
            results.scree(found, asked.factors, counting_rows(sheet)),
        )

    comparison, by_order = "", False
    if sheets[1:]:
        by_order = set(sheet.names).isdisjoint(sheets[1].names)
        by_order &= len(sheet.names) == len(sheets[1].names)
        other = sheets[1].to_loadings(sheet.names if by_order else None)
        progress("Comparing the two")
        try:
            comparison = results.comparison(compare_loadings(table, other), by_order)
        except ValueError as error:
            comparison = results.error(f"The two cannot be compared. {error}")
    summary = table.summary(sort=asked.sort, threshold=asked.threshold)
    html = [
        comparison,
        scree,
        results.loadings(
            table, summary, sheet.columns if asked.rotation == "given" else ()
        ),
        results.measures(fit, summary) + results.residuals(fit) if fit else "",
        results.python(as_python(sheets, options, asked, by_order), options),
    ]
    return "".join(html), as_csv(table, asked.sort)


def _labelled(options: list[Options]) -> list[Options]:
    """A second table is always one of loadings."""
    return [options[0], *({**given, "kind": "loadings"} for given in options[1:])]


def read(
    options: list[Options], model: Options, first: bytes, second: bytes | None = None
) -> dict[str, Any]:
    """What was read, with the controls that correct it; and whether it can be explained."""
    sheets, html = [], ""
    for n, (given, content) in enumerate(
        zip(_labelled(options), (first, second), strict=False)
    ):
        progress(f"Reading {'your table' if given.get('pasted') else given['name']}")
        try:
            sheets.append(sheet := _read(content or b"", given))
        except ValueError as error:
            cause = error.doubt if isinstance(error, Question) else Doubt(str(error))
            return {"controls": html + controls.unread(n, given, cause), "usable": False}
        html += controls.reading(n, given, sheet, refusal := _refusal(sheet))
        if refusal:
            return {"controls": html, "usable": False}
    asked = Settings.of(model, sheets[0])
    html += controls.model(sheets[0].kind, asked, _most_factors(sheets[0]))
    N, D = sheets[0].values.shape
    if N * D**2 > _MINUTE and np.isnan(sheets[0].values).any():
        html += results.too_slow(as_python(sheets[:1], options, asked, False))
    return {"controls": html, "usable": True}


def explain(
    options: list[Options], model: Options, first: bytes, second: bytes | None = None
) -> dict[str, str]:
    """What the tables say, as HTML, and the loadings as CSV."""
    options = _labelled(options)
    try:
        sheets = [
            _read(c or b"", o) for o, c in zip(options, (first, second), strict=False)
        ]
        html, csv = _explain(sheets, options, Settings.of(model, sheets[0]))
    except ValueError as error:
        return {"results": results.error(str(error))}
    return {"results": html, "csv": csv}


def example() -> str:
    """What the page shows before the reader has asked anything."""
    options, content = [{"name": "table.txt", "pasted": True}], sample("data")[0].encode()
    return (
        f'<div id="controls">{read(options, {}, content)["controls"]}</div>'
        f'<div id="results">{explain(options, {}, content)["results"]}</div>'
    )
