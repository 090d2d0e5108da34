"""What a shared link shows: each page's canonical address, description and picture."""

import re
import shutil
from html import escape
from pathlib import Path, PurePosixPath
from textwrap import shorten
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from sphinx.application import Sphinx
from sphinxcontrib.katex import render_latex

from book.contents import DOCS, LESSON

_ABOUT = "An executable book on kernels and linear factor models."
_LENGTH = 200
# MathML's constructions on one line, each with its parts in order.
_IN_LINE = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "msqrt": "√{}",
    "mover": "{}",
}
_RAISED = {"2": "²", "⊤": "ᵀ", "T": "ᵀ", "′": "′"}
_ONE_THING = re.compile(r"(\d+|.|\([^()]*\))[²ᵀ′]?")  # and so needs no brackets


def _in_line(element: ElementTree.Element) -> str:
    tag = element.tag.rpartition("}")[2]
    parts = [_in_line(child) for child in element]
    if tag == "annotation":
        return ""
    if tag == "mo" and element.text in ("=", "<", ">", "≤", "≥", "≈", "+", "×"):
        return f" {element.text} "
    if tag in ("mspace", "mtr"):
        return f" {''.join(parts)} "
    if tag not in _IN_LINE:
        return (element.text or "") + "".join(parts)
    if tag == "msup" and parts[1] in _RAISED:
        return parts[0] + _RAISED[parts[1]]
    bare = (p if _ONE_THING.fullmatch(p) else f"({p})" for p in parts)
    return _IN_LINE[tag].format(*bare)


def plain(node: nodes.Node) -> str:
    """Text with its formulas written out on one line."""
    if isinstance(node, nodes.math | nodes.math_block):
        return _in_line(
            ElementTree.fromstring(render_latex(node.astext(), {"output": "mathml"}))
        )
    if isinstance(node, nodes.raw):
        return ""
    return "".join(map(plain, node.children)) if node.children else node.astext()


def description(doctree: nodes.document | None) -> str:
    """As many of the page's first sentences as fit, with the formulas between them."""
    if not doctree or not (first := doctree.next_node(nodes.paragraph)):
        return _ABOUT
    text = ""
    for block in first.findall(descend=False, siblings=True):
        if len(text) > _LENGTH or not isinstance(block, nodes.paragraph | nodes.math_block):
            break
        text += " ".join(plain(block).split()) + " "
    sentences = re.match(rf".{{40,{_LENGTH - 1}}}(\.(?= )|。)", text)
    return sentences[0] if sentences else shorten(text, _LENGTH, placeholder="…")


def describe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    name = PurePosixPath(page).name
    picture = f"_images/{name}-card.png" if LESSON.fullmatch(page) else "_static/card.png"
    home = app.config.html_baseurl or "../" * page.count("/")
    context["pageurl"] = f"{home}{page}.html"
    about = description(doctree)
    tags = {
        'name="description"': about,
        'name="twitter:card"': "summary_large_image",
        'property="og:type"': "website",
        'property="og:site_name"': app.config.project,
        'property="og:title"': plain(app.env.titles[page])
        if doctree
        else app.config.project,
        'property="og:description"': about,
        'property="og:url"': context["pageurl"],
        'property="og:image"': home + picture,
    }
    context["metatags"] = context.get("metatags", "") + "".join(
        f'<meta {key} content="{escape(value)}">\n' for key, value in tags.items()
    )


def copy_picture(app: Sphinx, error: Exception | None) -> None:
    if not error:
        shutil.copy(DOCS / "picture.png", Path(app.outdir, "_static/card.png"))


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", describe)
    app.connect("build-finished", copy_picture)
