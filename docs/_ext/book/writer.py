"""The HTML itself: what a translator must skip, where a name may break, and what is loaded."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

_VERBATIM = (nodes.math, nodes.math_block, nodes.literal, addnodes.desc_signature)
_LONG_NAME = re.compile(r"[A-Za-z_][\w.]{17,}")


def _jointed(name: re.Match[str]) -> str:
    """A name that may break after a dot; and a long part of it, after an underscore."""
    parts = re.split(r"(?<=\.)(?=[A-Za-z])", name[0])
    return "<wbr>".join(
        re.sub(r"(?<=\w_)(?=[a-z])", "<wbr>", part) if _LONG_NAME.match(part) else part
        for part in parts
    )


class Translator(HTML5Translator):
    def starttag(self, node: nodes.Element, *args: Any, **attributes: Any) -> str:
        """A browser that translates the page leaves formulas and code alone."""
        if isinstance(node, _VERBATIM):
            attributes["translate"] = "no"
        return super().starttag(node, *args, **attributes)

    def visit_Text(self, node: nodes.Text) -> None:
        """A long name gets places to break, so that a phone does not break it inside a word."""
        start = len(self.body)
        super().visit_Text(node)
        self.body[start:] = [_LONG_NAME.sub(_jointed, html) for html in self.body[start:]]


def mark_raw_code(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Highlighted code, captions and the workbench bring tags that pass the translator by."""
    if "body" in context:
        context["body"] = re.sub(r"<(pre|code)>", r"<\1 translate=no>", context["body"])


def drop_unused(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """The book styles cells and thumbnails itself, and has no tags to filter by."""
    for kind in ("css_files", "script_files"):
        context[kind] = [
            asset
            for asset in context[kind]
            if not re.search(r"/(mystnb\.|sg_gallery|sg-tags)", str(asset.filename))
        ]


def setup(app: Sphinx) -> None:
    app.set_translator("html", Translator)
    app.connect("html-page-context", drop_unused, priority=900)
    app.connect("html-page-context", mark_raw_code)
