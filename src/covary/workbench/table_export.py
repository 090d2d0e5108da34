"""The reader's settings, as arguments; and what the reader takes away: a CSV and a program."""

import csv
import io
import re
import textwrap
from typing import Any, NamedTuple

import numpy as np

from covary.factors.loadings import Loadings
from covary.sheets.sheet import Sheet

# With holes, counting fits many models, each at a cost of N D². This much takes some seconds.
_COUNTING_WORK = 40_000_000
_YES_OR_NO = {"yes": True, "no": False}


class Settings(NamedTuple):
    """The model and its table, as the reader wants them. 0 ``factors`` follows the scree plot."""

    n_samples: int | None
    factors: int
    rotation: str
    sort: bool
    threshold: float

    @classmethod
    def of(cls, fields: dict[str, Any], sheet: Sheet) -> "Settings":
        """From the fields that the reader has changed."""
        size = re.sub(
            r"[ ,.](?=\d{3}(?!\d))", "", fields.get("n", f"{sheet.n_samples}")
        ).strip()
        is_matrix = sheet.kind in ("correlation", "covariance")
        return cls(
            int(size) if is_matrix and size.isdecimal() and len(size) < 10 else None,
            int(fields.get("count", 0)),
            fields.get("rotation", "given" if sheet.kind == "loadings" else "oblimin"),
            fields.get("sort", False),
            float(fields.get("threshold", 0)),
        )

    @property
    def turn(self) -> str | None:
        """The library's word for the rotation."""
        return None if self.rotation == "none" else self.rotation


def counting_rows(sheet: Sheet) -> int | None:
    """How many rows the scree plot draws at random, if it cannot afford them all."""
    N, D = sheet.values.shape
    most = _COUNTING_WORK // D**2
    return most if most < N and np.isnan(sheet.values).any() else None


def keywords(options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of ``read_sheet``, from the fields that the reader has changed."""
    ticks = options.get("ticks", [])
    codes = re.split(r";|, |,(?!\d)", options.get("missing", ""))
    found = {
        "kind": options.get("kind"),
        "keep": tuple(name for name, ticked in ticks if ticked),
        "drop": tuple(name for name, ticked in ticks if not ticked),
        "missing": tuple(filter(None, map(str.strip, codes))),
        "decimal": options.get("decimal"),
        "header": _YES_OR_NO.get(options.get("header", "")),
        "transposed": _YES_OR_NO.get(options.get("transposed", "")),
        "encoding": options.get("encoding"),
    }
    return {name: value for name, value in found.items() if value or value is False}


def _as_text(name: str) -> str:
    """With the apostrophe that stops a spreadsheet from seeing a formula, a number or a date."""
    return (
        name if name[0].isalpha() or re.match(r"\d+[.)]? ?[^\W\d]{2}", name) else f"'{name}"
    )


def as_csv(table: Loadings, sort: bool) -> str:
    """Every loading to six decimals, with the factors' correlations under them."""
    summary, out = table.summary(sort=sort), io.StringIO()
    rows = [*zip(map(_as_text, summary.names), summary.values.tolist(), strict=True)]
    if table.is_oblique:
        factors = summary.header[1 : 1 + table.n_components]
        labels = (f"Correlation with {name}" for name in factors)
        rows += zip(labels, table.factor_correlation.tolist(), strict=True)
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(summary.header)
    writer.writerows([name, *(float(f"{v:.6g}") for v in row)] for name, row in rows)
    return "\ufeff" + out.getvalue()  # without the mark, Excel garbles UTF-8


def _call(start: str, *arguments: Any, **named: Any) -> str:
    """A call on one line if it fits. ``repr`` quotes whatever came from the reader."""
    parts = [*arguments, *(f"{name}={value!r}" for name, value in named.items())]
    if len(line := f"{start}({', '.join(parts)})") <= 76:
        return line
    return f"{start}(\n" + textwrap.indent(",\n".join(parts), "    ") + ",\n)"


def _reading(variable: str, sheet: Sheet, options: dict[str, Any]) -> str:
    given = keywords(options) | {"drop": tuple(sheet.left_out)}
    named = {k: list(v) if isinstance(v, tuple) else v for k, v in given.items() if v != ()}
    return _call(f"{variable} = covary.read_sheet", repr(options["name"]), **named)


def as_python(
    sheets: list[Sheet], options: list[dict[str, Any]], asked: Settings, by_order: bool
) -> str:
    """A program that reads the same files and prints the same numbers."""
    sheet, lines = (
        sheets[0],
        ["import covary", "", _reading("sheet", sheets[0], options[0])],
    )
    shown = {"sort": asked.sort, "threshold": asked.threshold}
    summary = _call("summary", **{name: value for name, value in shown.items() if value})
    if sheet.kind == "loadings":
        result, turn = "table", f".rotate({asked.turn!r})" * (asked.rotation != "given")
        lines += [f"table = sheet.to_loadings(){turn}", f"print(table.{summary})"]
    else:
        result, size = "fit", {"n_samples": asked.n_samples} if asked.n_samples else {}
        fit = _call(
            "fit = covary.fit_factors",
            "sheet",
            str(asked.factors or None),
            **size,
            rotation=asked.turn,
        )
        scree = "fit.parallel_analysis()" if size else "covary.parallel_analysis(sheet)"
        lines += [fit, f"print(fit.{summary})"]
        if most := counting_rows(sheet):
            lines.insert(0, "import numpy as np")
            lines.append(
                f"rows = np.random.default_rng(0).permutation(sheet.values)[:{most}]"
            )
            scree = "covary.parallel_analysis(rows)"
        lines.append(f"scree = {scree}")
        if size or len(sheet.values) > len(sheet.names):
            lines.append("residuals = fit.residual_correlations()")
    if sheets[1:]:
        other = f"second.to_loadings({'sheet.names' * by_order})"
        lines += ["", _reading("second", sheets[1], options[1])]
        lines.append(f"print(covary.compare_loadings({result}, {other}))")
    return "\n".join(lines)
