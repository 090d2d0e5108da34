"""What was read from a table, and the fields that correct it. All text is escaped here."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np

from covary.display import Table
from covary.sheets.sheet import BY_CHOICE, KINDS, Doubt, Sheet
from covary.sheets.text import ENCODINGS
from covary.workbench.table_export import Settings
from covary.workbench.table_results import bullets, doubt, error

_MANY_TICKS, _MOST_TICKS = 12, 1000
_MORE_ENCODINGS = {
    "euc_jp": "EUC-JP",
    "gb18030": "GB18030",
    "big5": "Big5",
    "cp949": "EUC-KR",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "mac_roman": "Mac Roman",
}
_AUTOMATIC = {"": "automatic"}
_OPTIONS = {
    "decimal": ("Decimal mark", {".": "a point", ",": "a comma"}),
    "header": ("First row", {"yes": "names", "no": "data"}),
    "transposed": ("Each row is", {"no": "a variable", "yes": "a factor"}),
    "encoding": ("Encoding", ENCODINGS | _MORE_ENCODINGS),
}
_ROTATIONS = {
    "oblimin": "oblimin (oblique)",
    "promax": "promax (oblique)",
    "varimax": "varimax",
    "none": "none",
}


def _field(group: object, name: str, label: str, tag: str, rest: str) -> str:
    """A labelled control. ``rest`` follows the attributes that name it."""
    return (
        f'<div class="field"><label for="{name}-{group}">{label}</label>'
        f'<{tag} id="{name}-{group}" name="{name}" data-group="{group}"{rest}</div>'
    )


def _select(
    group: object, name: str, label: str, choices: Mapping[str, str], chosen: str
) -> str:
    options = "".join(
        f'<option value="{value}"{" selected" * (value == chosen)}>{text}</option>'
        for value, text in choices.items()
    )
    return _field(group, name, label, "select", f">{options}</select>")


def _text(group: object, name: str, label: str, value: str, more: str) -> str:
    rest = f' type="text" spellcheck="false" value="{escape(value)}" {more}>'
    return _field(group, name, label, "input", rest)


def _option(n: int, name: str, options: dict[str, Any]) -> str:
    if name == "missing":
        value = options.get(name, "")
        return _text(n, name, "Count as missing", value, 'placeholder="such as -99; 999"')
    label, choices = _OPTIONS[name]
    return _select(n, name, label, _AUTOMATIC | choices, options.get(name, ""))


def _doubts(
    n: int, doubts: list[Doubt], options: dict[str, Any]
) -> tuple[list[str], set[str]]:
    """Each doubt's field, the first time that one asks for it; and the fields' names."""
    fields, asked = [], {"", "kind"}
    for _, option in doubts:
        fields.append("" if option in asked else _option(n, option, options))
        asked.add(option)
    return fields, asked


def _more(n: int, kind: str, options: dict[str, Any], asked: set[str], inside: str) -> str:
    unused = {"data": ["transposed"], "loadings": ["header"], "": []}
    hidden = {*asked, *unused.get(kind, ["header", "transposed"])}
    hidden |= {"encoding"} if options.get("pasted") else set()
    fields = "".join(
        _option(n, a, options) for a in ("missing", *_OPTIONS) if a not in hidden
    )
    return (
        f'<details id="more-{n}"><summary>Check or correct the reading</summary>'
        f'<div class="workbench-row fields">{fields}</div>{inside}</details>'
    )


def _heading(n: int, options: dict[str, Any], kind: str, size: str) -> str:
    source = "" if options.get("pasted") else f" from {escape(options['name'])}"
    kinds = KINDS if kind else _AUTOMATIC | KINDS
    choice = "" if n else _select(n, "kind", "Read as", kinds, kind)
    return (
        f"<h2>{'The second table' if n else 'What was read'}{source}</h2>"
        f'<div class="workbench-row taken">{choice}<span>{size}</span></div>'
    )


def _size(sheet: Sheet) -> str:
    def counted(count: int, what: str) -> str:
        return f"{count:,} {what}{'s' * (count != 1)}"

    variables, (rows, columns) = counted(len(sheet.names), "variable"), sheet.values.shape
    if sheet.kind == "loadings":
        return f"{variables} on {counted(columns, 'factor')}"
    if sheet.kind != "data":
        return variables
    holes = int(np.isnan(sheet.values).sum())
    return f"{counted(rows, 'row')} of {variables}, " + (
        f"with {counted(holes, 'missing value')}" if holes else "with none missing"
    )


def _ticks(n: int, sheet: Sheet) -> str:
    boxes = "".join(
        f'<label><input type="checkbox" id="tick-{n}-{d}" name="ticks" data-group="{n}" '
        f'value="{escape(name)}"{" checked" * (name not in sheet.left_out)}>'
        f'<span translate="no">{escape(name)}</span></label>'
        for d, name in enumerate(sheet.header[:_MOST_TICKS])
    )
    what = "Factors" if sheet.kind == "loadings" else "Variables"
    buttons = (
        f'<p class="workbench-chips"><button type="button" id="none-{n}" data-ticks="none" '
        f'data-group="{n}">Untick all</button><button type="button" id="usual-{n}" '
        f'data-ticks="usual" data-group="{n}">Tick as at first</button></p>'
    ) * (len(sheet.header) > _MANY_TICKS)
    return f'<fieldset class="ticks"><legend>{what}</legend><div>{boxes}</div>{buttons}</fieldset>'


def _left_out(sheet: Sheet) -> str:
    found = [f"{name} ({why})" for name, why in sheet.left_out.items() if why != BY_CHOICE]
    return (
        f'<p class="left-out"><strong>Left out:</strong> {escape("; ".join(found))}.</p>'
        * bool(found)
    )


def _preview(sheet: Sheet) -> str:
    """The first rows as they were understood, so that a misreading can be seen."""
    values = [["NA" if np.isnan(v) else float(v) for v in row] for row in sheet.values[:5]]
    labels = range(1, 6) if sheet.kind == "data" else sheet.names
    rows = [[str(label), *row] for label, row in zip(labels, values, strict=False)]
    first = "Row" if sheet.kind == "data" else "Variable"
    digits = 3 if np.nansum(sheet.values[:5] % 1) else 0
    table = Table(
        [first, *sheet.columns], rows, title="The first rows, as read", digits=digits
    )
    return table._repr_html_()


def reading(n: int, options: dict[str, Any], sheet: Sheet, refusal: str) -> str:
    """Of the first table (0) or the second (1)."""
    fields, asked = _doubts(n, sheet.doubts, options)
    return "".join(
        [
            _heading(n, options, sheet.kind, "" if refusal else _size(sheet)),
            error(refusal) if refusal else "",
            _ticks(n, sheet),
            _left_out(sheet),
            bullets(sheet.notes, "workbench-note"),
            *(doubt(d.text, field) for d, field in zip(sheet.doubts, fields, strict=True)),
            _more(n, sheet.kind, options, asked, "" if refusal else _preview(sheet)),
        ]
    )


def unread(n: int, options: dict[str, Any], cause: Doubt) -> str:
    """Why a table could not be read, with the fields that may help."""
    (field,), asked = _doubts(n, [cause], options)
    heading = _heading(n, options, options.get("kind", ""), "")
    return heading + error(cause.text, field) + _more(n, "", options, asked, "")


def model(kind: str, asked: Settings, most: int) -> str:
    """The choices of count and rotation, and of how the table is shown."""
    fields = []
    if kind in ("correlation", "covariance"):
        size = str(asked.n_samples or "")
        fields.append(_text("model", "n", "Cases, N", size, 'inputmode="numeric" required'))
    if kind != "loadings":
        counts = {"0": "by the scree plot"} | {str(m): str(m) for m in range(1, most + 1)}
        count = str(min(asked.factors, most))
        fields.append(_select("model", "count", "Number of factors", counts, count))
    rotations = _ROTATIONS
    if kind == "loadings":
        rotations = {"given": "as given"} | _ROTATIONS | {"none": "principal axes"}
    cuts = {"0": "none"} | {f"{cut / 10}": f"under {cut / 10}" for cut in range(1, 6)}
    fields += [
        _select("model", "rotation", "Rotation", rotations, asked.rotation),
        _select("model", "threshold", "Hide loadings", cuts, f"{asked.threshold:g}"),
        '<label class="tick"><input type="checkbox" id="sort" name="sort" data-group="model"'
        f"{' checked' * asked.sort}>Sort by factor</label>",
    ]
    return f'<h2>Your choices</h2><div class="workbench-row fields">{"".join(fields)}</div>'
