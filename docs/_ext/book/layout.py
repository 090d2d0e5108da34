"""The shape of a page: a lesson's opening and footer, and folded solutions."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from book import cells, fonts, numbering, symbols, writer
from book.cells import counted, fold, raw
from book.contents import LESSON, part
from book.site import install_line

_BYLINE = """<dl class="byline">
<div><dt>Checked by</dt><dd>{checks}</dd></div>
<div><dt>Run it</dt><dd><a href="#run-this-lesson">Script, notebook</a></dd></div>
<div><dt>Practise</dt><dd><a href="{exercises}">Exercises</a></dd></div>
</dl>"""

_FOOTER = """
Now try :ref:`the exercises for this lesson <exercises-{name}>`.

Run this lesson
---------------

.. raw:: html

   <p class="downloads">
   <a href="../../downloads/plot_{name}.py" download>Script (.py)</a>
   <a href="../../downloads/plot_{name}.ipynb" download>Notebook (.ipynb)</a>
   <a href="../../downloads/covary-lessons.zip" download>All lessons (.zip)</a>
   </p>

Install the library once, in a virtual environment. On Windows the second line is
``.venv\\Scripts\\activate``.

.. code-block:: text

   python3 -m venv .venv
   source .venv/bin/activate
   {install}

Then, in the folder where you saved it, run the script with ``python plot_{name}.py``, or open
the notebook with ``jupyter lab plot_{name}.ipynb``.
"""


def add_footer(app: Sphinx, docname: str, source: list[str]) -> None:
    if lesson := LESSON.fullmatch(docname):
        source[0] += _FOOTER.format(name=lesson[1], install=install_line(app))


def prune_gallery(app: Sphinx, doctree: nodes.document) -> None:
    """Drop sphinx-gallery's download links and its order: the book has its own of each.

    No setting turns them off.
    """
    links = {"sphx-glr-download-link-note", "sphx-glr-footer"}
    is_index = app.env.docname == "lessons/index"
    for node in list(doctree.findall(nodes.Element)):
        if links & set(node["classes"]) or (
            is_index and isinstance(node, addnodes.toctree)
        ):
            node.parent.remove(node)


def japanese(
    name: str, source: str, text: str, *context: Any
) -> tuple[list[Any], list[Any]]:
    """The role ``ja``: text that gets Japanese glyphs and a Japanese voice."""
    return [raw('<span lang="ja">'), nodes.Text(text), raw("</span>")], []


def _keep_together(formula: nodes.math) -> None:
    """Let no line break inside a short formula, or between a formula and its punctuation."""
    tex = formula.astext()
    tex = f"{{{tex}}}" if len(tex) <= 32 else tex
    after = formula.next_node(descend=False, siblings=True)
    if isinstance(after, nodes.Text) and (mark := re.match(r"[.,;:?]", after)):
        tex += rf"\text{{{mark[0]}}}"
        formula.parent.replace(after, nodes.Text(after[1:]))
    formula[:] = [nodes.Text(tex)]


def arrange(app: Sphinx, doctree: nodes.document) -> None:
    for formula in list(doctree.findall(nodes.math)):
        _keep_together(formula)
    for section in list(doctree.findall(nodes.section)):
        if section[0].astext() == "Solution":
            body = nodes.container("", *section.children[1:], classes=["solution-body"])
            section.parent.replace(section, fold("Solution", "solution", body))
    if LESSON.fullmatch(app.env.docname):
        # The script's docstring ends where sphinx-gallery leaves its first comment.
        top = next(doctree.findall(nodes.section))
        end = next(i for i, node in enumerate(top) if isinstance(node, nodes.comment))
        top[1:end] = [nodes.container("", *top[1:end], classes=["answer"])]


def add_byline(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Under a lesson's answer: what checked it, and where to go to use it."""
    if not (lesson := LESSON.fullmatch(docname)):
        return
    boxes = list(doctree.findall(nodes.container))
    steps = sum(len(box) - 1 for box in boxes if "derivation" in box["classes"])
    counts = {"assertion": app.env.metadata[docname]["assertions"], "proved step": steps}
    checks = ", ".join(counted(n, noun) for noun, n in counts.items() if n)
    labels = app.env.domains.standard_domain.anonlabels
    page, anchor = labels.get(f"exercises-{lesson[1]}", (docname, ""))
    exercises = f"{app.builder.get_relative_uri(docname, page)}#{anchor}"
    answer = next(box for box in boxes if "answer" in box["classes"])
    byline = _BYLINE.format(checks=checks or "running it", exercises=exercises)
    answer.parent.insert(answer.parent.index(answer) + 1, raw(byline))


def name_part(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if LESSON.fullmatch(page):
        context["part"] = part(page)


def setup(app: Sphinx) -> None:
    for module in (cells, fonts, numbering, symbols, writer):
        module.setup(app)
    app.connect("doctree-resolved", add_byline)
    app.connect("html-page-context", name_part)
    app.add_role("ja", japanese)
    app.connect("source-read", add_footer)
    for step in (prune_gallery, arrange):  # before contents and downloads are collected
        app.connect("doctree-read", step, priority=100)
