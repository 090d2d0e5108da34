"""Getting figures to the site: their files and addresses, their captions, the thumbnails."""

import os
import re
import shutil
from html import unescape
from pathlib import Path
from typing import Any

import figures
from docutils import nodes
from figures.markup import thumbnail_html
from sphinx.application import Sphinx
from sphinx.util import logging

from book.contents import LESSON

_SENTENCE = re.compile(r"[.?][”)]?</figcaption>")


def _raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def prepare_kernels(app: Sphinx) -> None:
    """IPython runs this file as it starts."""
    os.environ["PYTHONSTARTUP"] = str(Path(figures.__file__).with_name("kernel.py"))


def require_captions(app: Sphinx, doctree: nodes.document) -> None:
    """Outside the lessons an explorer is a tool that the prose introduces, and needs none."""
    for node in doctree.findall(nodes.raw):
        html = node.astext()
        is_tool = "covary-explorer" in html and not LESSON.fullmatch(app.env.docname)
        if 'class="plot' in html and not is_tool and not _SENTENCE.search(html):
            logging.getLogger(__name__).warning(
                "A figure has no caption. Give its cell the comment "
                "'# Figure: A sentence that states its point.', with the full stop.",
                location=node,
            )


def typeset(app: Sphinx, doctree: nodes.document) -> None:
    """Hand the formulas in captions and tables to KaTeX."""
    for node in list(doctree.findall(nodes.raw)):
        if len(pieces := re.split(r"</?tex>", node.astext())) > 1:
            parts = [
                nodes.math("", unescape(piece)) if i % 2 else _raw(piece)
                for i, piece in enumerate(pieces)
            ]
            node.parent.replace(node, parts)


def swap_thumbnails(app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-gallery's blank picture stays only for a lesson that has not been run."""
    for image in list(doctree.findall(nodes.image)):
        if lesson := re.search(r"sphx_glr_plot_(\w+)_thumb", image["uri"]):
            drawn = figures.FOLDER / f"{lesson[1]}-thumbnail-light.svg"
            app.env.note_dependency(drawn)
            if drawn.exists():
                image.parent.replace(image, _raw(thumbnail_html(lesson[1])))


def locate(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if "body" in context:
        folder = context["pathto"]("_images", resource=True)
        context["body"] = context["body"].replace('="figure:', f'="{folder}/')


def copy(app: Sphinx, error: Exception | None) -> None:
    if figures.FOLDER.exists() and not error:
        shutil.copytree(figures.FOLDER, Path(app.outdir) / "_images", dirs_exist_ok=True)


def setup(app: Sphinx) -> None:
    app.add_css_file("figures.css", priority=900)
    app.add_js_file("figures.js", defer="defer")
    app.connect("builder-inited", prepare_kernels)
    for step in (
        require_captions,
        typeset,
        swap_thumbnails,
    ):  # before formulas and images are collected
        app.connect("doctree-read", step, priority=90)
    app.connect("html-page-context", locate)
    app.connect("build-finished", copy, priority=400)
