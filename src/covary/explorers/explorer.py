"""An explorer in Python: what it is made of, and the HTML that carries it."""

import base64
import io
import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import sympy

from covary.explorers.bundle import script, style
from covary.plot.style import COLOURS, ON_DARK, POSITIVE, SIGNED

Control = dict[str, Any]

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
body {{ font-family: system-ui, sans-serif; margin: 0 auto; max-width: 46rem; padding: 0 12px }}
h1 {{ font-size: 1.3rem; overflow-wrap: anywhere }}
img {{ max-width: 100% }}
</style>
</head>
<body><main><h1>{title}</h1>{explorer}</main></body>
</html>
"""


def slider(
    name: str,
    label: str,
    value: float,
    low: float,
    high: float,
    step: float | None,
    **rest: Any,
) -> Control:
    """A slider that stops on round numbers, with a box in which to type any other.

    It is logarithmic if ``step`` is None. ``js/core/controls.js`` lists the other options.
    """
    control = {"name": name, "label": label, "value": value, "low": low, "high": high}
    return {"type": "slider", **control, **({"step": step} if step else {}), **rest}


def choice(name: str, label: str, options: Mapping[str, str], **rest: Any) -> Control:
    """A menu, from values to their labels. The first is the default."""
    control = {
        "name": name,
        "label": label,
        "value": next(iter(options)),
        "options": options,
    }
    return {"type": "choice", **control, **rest}


def points(
    name: str, value: Any, low: float, high: Any, step: float, **rest: Any
) -> Control:
    """A flat list of coordinates that the reader drags. ``high`` may be a pair, for x and y.

    Given a ``label``, and ``fields`` from names to places in the list, it can be typed too.
    """
    flat: Any = np.ravel(value).tolist()
    return slider(name, "", flat, low, high, step) | {
        "type": "list",
        "lengths": [len(flat)],
        **rest,
    }


def defaults(controls: Sequence[Control]) -> dict[str, Any]:
    """The settings that an explorer opens with, from which its static figure is drawn."""
    return {control["name"]: control["value"] for control in controls}


def pack(rows: Any) -> dict[str, Any]:
    """A matrix at one byte a value, each row on its own scale.

    A byte holds the change from the last value, modulo 256, which compresses well for images.
    """
    rows = np.atleast_2d(rows)
    low, step = rows.min(axis=1), np.maximum(np.ptp(rows, axis=1), 1e-12) / 255
    levels = np.round((rows - low[:, None]) / step[:, None]).astype(np.uint8)
    changes = np.diff(levels.ravel(), prepend=np.uint8(0))
    return {"bytes": base64.b64encode(changes.tobytes()).decode(), "low": low, "step": step}


def _json(value: Any) -> str:
    return json.dumps(
        value, separators=(",", ":"), allow_nan=False, default=np.ndarray.tolist
    )


def _javascript(formula: Any) -> str:
    """Code that reads each symbol from an object ``v``, since a name may be a reserved word."""
    formula = sympy.sympify(formula)
    fields = {s: sympy.Symbol(f"v.{s}", **s.assumptions0) for s in formula.free_symbols}
    return sympy.jscode(formula.xreplace(fields))


def _colour_maps() -> dict[str, Any]:
    named = {"positive": (POSITIVE, 9), "signed": (SIGNED, 11), "grey": ("gray", 2)}
    return {
        key: np.rint(255 * plt.get_cmap(name, stops)(range(stops))[:, :3]).astype(int)
        for key, (name, stops) in named.items()
    }


@dataclass(frozen=True, repr=False)
class Explorer:
    """A figure that the reader can drag, with no Python behind it.

    Pass it to :func:`covary.show`. A notebook runs it offline; a terminal shows its static
    figure.

    Parameters
    ----------
    kind : str
        The name of its script, in ``covary/explorers/js``.
    hint : str
        What to try.
    controls : list of dict
        Its settings, with their ranges and defaults.
    figure : callable
        Draws and returns the static Matplotlib figure that stands in for it.
    formulas : dict
        SymPy expressions, which become the script's functions.
    data : dict
        Numbers and text for the script.
    credit : str
        Small print about where the data came from.
    """

    kind: str
    hint: str
    controls: Sequence[Control]
    figure: Callable[[], Any]
    formulas: Mapping[str, Any] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)
    credit: str = ""

    def _key(self, earlier: Sequence["Explorer"]) -> str:
        """Its name on a page. The second of a kind is ``KIND-2``."""
        rank = 1 + sum(other.kind == self.kind for other in earlier)
        return f"{self.kind}-{rank}" if rank > 1 else self.kind

    def wrapping(self, earlier: Sequence["Explorer"] = ()) -> tuple[str, str]:
        """The HTML that goes before and after the static figure.

        Data, code and styles that the page's ``earlier`` explorers hold are not sent again.
        """
        kinds = [other.kind for other in earlier]
        borrowed = {
            name: other._key(earlier[:i])
            for i, other in enumerate(earlier)
            for name, value in self.data.items()
            if name in other.data and _json(value) == _json(other.data[name])
        }
        spec = {
            "hint": self.hint,
            "credit": self.credit,
            "controls": self.controls,
            "data": {name: self.data[name] for name in self.data if name not in borrowed},
            "borrowed": borrowed,
            "formulas": {name: _javascript(value) for name, value in self.formulas.items()},
            "maps": _colour_maps(),
            "palettes": {
                "light": COLOURS | {"paper": "#fff"},
                "dark": ON_DARK | {"paper": "#000"},
            },
        }
        quoted = escape(_json(spec), quote=False).replace("'", "&#39;")
        tag = f"covary-{self.kind}"
        return (
            f"<style>{style(self.kind, kinds)}</style>"
            f'<{tag} id="explore-{self._key(earlier)}" '
            'class="covary-explorer tex2jax_ignore mathjax_ignore" '
            f'data-lm-suppress-shortcuts="true" data-spec=\'{quoted}\'><div class="cx-static">',
            "<p>To drag this figure, allow JavaScript; in a notebook, run the cell.</p>"
            f"</div></{tag}><script>{script(self.kind, kinds)}</script>",
        )

    def _repr_html_(self) -> str:
        figure, png = self.figure(), io.BytesIO()
        with warnings.catch_warnings():
            # Matplotlib's font lacks Japanese, say. The live figure has the browser's fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            figure.savefig(png, format="png", dpi=100)
        plt.close(figure)
        before, after = self.wrapping()
        source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        return f'{before}<img alt="{escape(figure.get_label())}" src="{source}">{after}'

    def save(self, path: str | os.PathLike[str], *, title: str | None = None) -> None:
        """Write the explorer as one HTML file, for a lecture or a blog.

        Open the file in any browser, or put it in an ``<iframe>``: it needs no Python and no
        network. It holds whatever data the explorer shows, your own included.

        Parameters
        ----------
        path : str or path
            A file that is already there is replaced.
        title : str, optional
            The page's heading; the explorer's name if left out.

        Examples
        --------
        >>> import covary
        >>> covary.explorers.heat_map().save("kernels.html")  # doctest: +SKIP
        """
        heading = title or f"covary: {self.kind.replace('-', ' ')}"
        page = _PAGE.format(title=escape(heading), explorer=self._repr_html_())
        Path(path).write_bytes(page.encode())

    def __repr__(self) -> str:
        return f"<Explorer {self.kind}>"
