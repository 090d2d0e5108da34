"""Running a lesson: a clean start, and its figures, derivations and tables on the page."""

import sys
import warnings
from html import escape
from pathlib import Path
from textwrap import indent
from typing import Any

from figures import FOLDER, thumbnail
from figures.markup import figure_html
from figures.parts import panels
from figures.text import table_html, with_captions
from sphinx.application import Sphinx

import covary
from book import pictures
from covary import display

_shown: list[Any] = []
_explorers: list[Any] = []  # those already on the page
_panels: list[list[Any]] = []  # of each figure so far, as the lesson drew them
_settings: dict[str, Any] = {}  # the lesson's ``sphinx_gallery_`` comments
# What Python itself keeps quiet about.
_QUIET = [DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning]


def _name(script: str) -> str:
    return Path(script).stem.removeprefix("plot_")


def _save_thumbnail(name: str) -> None:
    """Figures and panels are counted from 1, or back from -1."""
    number, panel = (_settings.get(f"thumbnail_{what}", 1) for what in ("number", "panel"))
    try:
        chosen = _panels[number - (number > 0)][panel - (panel > 0)]
    except IndexError:
        raise ValueError(f"{name} has no figure {number} with a panel {panel}.") from None
    thumbnail.save(chosen, name)


def reset(gallery_conf: dict[str, Any], fname: str, when: str) -> None:
    """Make every warning in a lesson an error, and let no setting pass to the next."""
    name = _name(fname)
    if when == "after" and _panels:
        _save_thumbnail(name)
    for kept in (_explorers, _panels, _settings):
        kept.clear()
    warnings.resetwarnings()
    if when == "before":
        for stale in FOLDER.glob(f"{name}-*"):
            stale.unlink()
        display.page = _shown.append
        warnings.simplefilter("error")
    else:
        display.page = None
        for category in _QUIET:
            warnings.simplefilter("ignore", category)
    if jax := sys.modules.get("jax"):
        jax.config.update("jax_enable_x64", False)


def _raw(html: str) -> str:
    return f".. raw:: html\n\n{indent(html, '   ')}\n\n"


def _figure(figure: Any, script: str) -> str:
    _panels.append(panels(figure))
    return figure_html(figure, f"{_name(script)}-{len(_panels)}")


def _derivation(steps: Any) -> str:
    rows = "".join(
        f".. container:: step\n\n   .. math:: {tex}\n\n"
        + (indent(_raw(f"<p>{escape(reason)}</p>"), "   ") if reason else "")
        for tex, reason in steps.lines()
    )
    return f".. container:: derivation\n\n{indent(rows, '   ')}\n"


def scrape(block: Any, block_vars: dict[str, Any], gallery_conf: dict[str, Any]) -> str:
    """The reST for one cell: its derivations, figures, explorers and tables."""
    import matplotlib.pyplot as plt

    script = block_vars["src_file"]
    _settings.update(block_vars["file_conf"])
    drawn = [_figure(plt.figure(number), script) for number in plt.get_fignums()]
    derivations = []
    while _shown:
        item = _shown.pop(0)
        if isinstance(item, covary.Derivation):
            derivations.append(_derivation(item))
        elif isinstance(item, covary.explorers.Explorer):
            before, after = item.wrapping(_explorers)
            _explorers.append(item)
            drawn.append(before + _figure(item.figure(), script) + after)
        else:
            drawn.append(table_html(item))
    return "\n" + "".join([*derivations, *map(_raw, with_captions(drawn, block.content))])


def setup(app: Sphinx) -> None:
    pictures.setup(app)
