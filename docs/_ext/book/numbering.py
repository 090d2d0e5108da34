"""Each lesson's number, wherever its title heads a page or stands in a list."""

import posixpath

from docutils import nodes
from sphinx.application import Sphinx

from book.contents import DOCS, LESSON, lessons, number


def _label(docname: str) -> nodes.inline:
    return nodes.inline("", f"{number(docname)}. ", classes=["section-number"])


def in_titles(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx's ``:numbered:`` would count the exercises too, and start again in each part."""
    env, name = app.env, app.env.docname
    if LESSON.fullmatch(name):
        env.note_dependency(DOCS / "index.md")
        for title in (next(doctree.findall(nodes.title)), env.titles[name]):
            title["secnumber"] = (number(name),)
        next(env.tocs[name].findall(nodes.reference)).insert(0, _label(name))
    labels = {f"exercises-{doc.partition('plot_')[2]}": doc for doc in lessons()}
    for section in doctree.findall(nodes.section):
        for label in labels.keys() & section["names"]:
            section[0]["secnumber"] = (number(labels[label]),)


def in_lists(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Number the questions of a part's first page."""
    if docname == "glossary":  # its terms link to lessons too, but are not their titles
        return
    for term in doctree.findall(nodes.term):
        if isinstance(link := term[0], nodes.reference):
            path = posixpath.join(posixpath.dirname(docname), link.get("refuri", ""))
            if (target := posixpath.normpath(path).removesuffix(".html")) in lessons():
                term.insert(0, _label(target))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", in_titles, priority=900)  # once titles are collected
    app.connect("doctree-resolved", in_lists)
