"""What the search page searches: every passage of the book, in one script.

Sphinx's own search records only whether a page has a word, drops numbers, and fetches its
summaries, which ``file://`` forbids. So MiniSearch ranks passages, in ``_static/search``.
"""

import json
import re
import shutil
from dataclasses import asdict, replace
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

import covary
from book import glossary, prml
from book.contents import DOCS, LESSON, ROOT
from book.passages import Passage, passages, text

# What a result is labelled, and what multiplies its score. The first pattern to match holds.
_KINDS = [
    (LESSON.pattern, "Lesson", 2.0),
    (r"glossary", "Glossary", 1.5),
    (r"(\w+/)?index|japanese", "Overview", 1.2),
    (r"\w+/exercises", "Exercise", 0.8),
    (r"workbench/.*", "Workbench", 1.5),
    (r"api(/.*)?", "API", 0.6),
    (r"benchmarks|building|contributing|references", "About", 0.5),
    (r".*", "Look-up", 1.2),
]
_MODULES = ["words.js", "ranking.js", "results.js"]
_FROM_NPM = {
    "minisearch.js": "minisearch/dist/umd/index.js",
    "katex.min.js": "katex/dist/katex.min.js",
}

Book = dict[str, list[Passage]]


def _kept(app: Sphinx, docname: str) -> Path:
    """Where a page's passages wait, so that a build need only cut the pages that it writes."""
    return Path(app.doctreedir, "passages", f"{docname}.json")


def keep(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    app.env.metadata[docname]["no-search"] = True  # spare Sphinx the work of its own index
    found = passages(doctree)
    if docname == "glossary":
        links = [term.next_node(nodes.reference) for term in doctree.findall(nodes.term)]
        for entry, link in zip(found[1:], links, strict=True):
            entry.leads_to = link["refuri"] if link else ""
    if docname == "programs":
        _name_programs(found[0], doctree)
    path = _kept(app, docname)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([asdict(passage) for passage in found]), "utf-8")


def _name_programs(top: Passage, doctree: nodes.document) -> None:
    """The page on factor programs answers to the first word of each row of its first table."""
    for row in next(doctree.findall(nodes.tbody)):
        if (name := re.findall(r"[\w-]{2,}", text(row[0]))[0]) != "covary":
            top.names.append(name)


def _name_libraries(book: Book) -> None:
    """A library's table answers to its name, to its module's, and to each of its rows'."""
    tables = {passage.heading: passage for passage in book["conventions"]}
    listed: dict[str, list[str]] = {}
    for row in covary.conventions.values():
        table = next((tables[h] for h in tables if h.rpartition(" ")[0] == row.group), None)
        if table and row.library:
            module, _, kernel = row.name.partition(".")
            table.names += [row.group, module, row.name]
            listed.setdefault(table.heading, []).append(kernel)
    for heading, kernels in listed.items():
        tables[heading].sentences = [
            f"The parameters and formulas of {', '.join(kernels)}."
        ]


def _name_terms(book: Book) -> None:
    """The passage that a glossary entry leads to answers to the entry's names."""
    for entry in book["glossary"]:
        docname, _, anchor = entry.leads_to.partition(".html")
        for passage in book.get(docname, []):
            if passage.anchor == anchor.removeprefix("#"):
                passage.names += entry.names


def _name_equations(app: Sphinx, book: Book) -> None:
    """Each of PRML's numbers finds the place that covers it, and its row in the table."""
    labels = app.env.domains.standard_domain.anonlabels
    for row in prml.rows():
        docname, anchor = labels.get(row.target.removeprefix("#"), (row.target, ""))
        said = Passage(sentences=[f"PRML {prml.cite(row.kind, [row])}: {row.subject}."])
        book[docname].append(replace(said, anchor=anchor, names=row.numbers))
        book["prml"].append(replace(said, anchor=f"{row.kind}s", names=row.numbers))


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or "glossary" not in app.env.found_docs:  # a preview has no search
        return
    book: Book = {}
    for docname in sorted(app.env.found_docs):
        kept = _kept(app, docname)
        if not kept.exists():
            app.env.get_and_resolve_doctree(docname, app.builder, tags=app.tags)
        book[docname] = [Passage(**each) for each in json.loads(kept.read_text("utf-8"))]
    _name_libraries(book)
    _name_terms(book)
    _name_equations(app, book)

    pages = []
    for docname, found in book.items():
        kind, weight = next(k[1:] for k in _KINDS if re.fullmatch(k[0], docname))
        page = {"url": f"{docname}.html", "title": text(app.env.titles[docname])}
        full = [asdict(p) for p in found if p.sentences or p.rest]
        pages.append(page | {"kind": kind, "weight": weight, "passages": full})
    data = json.dumps(pages, ensure_ascii=False, separators=(",", ":"))
    Path(app.outdir, "_static/search/pages.js").write_text(
        f"const PAGES = {data};\n", "utf-8"
    )


def write_scripts(app: Sphinx, error: Exception | None) -> None:
    """A page on ``file://`` cannot import, so the modules become one plain script."""
    if error:
        return
    out = Path(app.outdir, "_static/search")
    joined = "".join(
        (DOCS / "_static/search" / name).read_text("utf-8") for name in _MODULES
    )
    plain = re.sub(r"^import [^;]*;\n|^export ", "", joined, flags=re.M)
    (out / "joined.js").write_text(f'(() => {{\n"use strict";\n{plain}}})();\n', "utf-8")
    for name, source in _FROM_NPM.items():
        shutil.copy(ROOT / "node_modules" / source, out / name)


def setup(app: Sphinx) -> None:
    glossary.setup(app)
    prml.setup(app)
    app.add_css_file("navigation.css")
    app.add_js_file("navigation.js", loading_method="defer")
    app.connect("doctree-resolved", keep, priority=900)  # after the glossary's links
    app.connect("build-finished", write_index)
    app.connect("build-finished", write_scripts)
