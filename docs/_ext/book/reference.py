"""The API pages' links and signatures, and the tables of kernel conventions."""

import re
from typing import Any

import sympy
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

import covary
from book.contents import lessons
from covary.derivation import tex
from covary.explorers.formulas import in_short

# Names that a lesson uses without writing them, and what it writes in their place.
_MADE_BY = {
    "Conversion": "convert",
    "Convention": "conventions",
    "Faces": "load_faces",
    "Kernel": "kernel",
    "Scores": "load_holzinger",
}


def used_in(app: Sphinx, docname: str, source: list[str]) -> None:
    if not docname.startswith("api/"):
        return
    *_, owner, name = docname.removeprefix("api/").split(".")
    written = _MADE_BY.get(name, name)
    use = re.compile(rf"\b{owner}\.{written}\b|^[^#\n]*(?<![.\w]){written}[(\[]", re.M)
    found = [
        doc for doc, script in lessons().items() if use.search(script.read_text("utf-8"))
    ]
    if found:
        source[0] += "\n\n.. rubric:: Used in\n\n" + "".join(
            f"- :doc:`/{d}`\n" for d in found
        )


def conventions_table(app: Sphinx, docname: str, source: list[str]) -> None:
    """Write out the library's table of conventions where a page asks for it."""
    if docname != "conventions":
        return
    tables: dict[str, list[str]] = {}
    versions: dict[str, str] = {}
    for row in covary.conventions.values():
        symbols = {
            name: sympy.Symbol(_symbol(row, name), real=True) for name in row.parameters
        }
        keywords = ", ".join(
            f"`{name}` ${sympy.latex(symbol)}$" + "†" * (name == row.vector)
            for name, symbol in symbols.items()
        )
        k = tex(in_short(row.name, **symbols))
        k = k.replace("|", r"\vert ")  # a bar would end the cell
        cells = [f"`{row.name}`<br>{keywords}", rf"$\displaystyle {k}$"]
        heading = versions.setdefault(row.group, row.library)
        tables.setdefault(heading, []).append(f"| {' | '.join(cells)} |\n")
    head = "| name and parameters | formula |\n|---|---|\n"
    text = "".join(
        (f"\n## {library}\n\n" if library else "") + head + "".join(rows) + "\n"
        for library, rows in tables.items()
    )
    source[0] = source[0].replace("<!-- the tables -->", text)


def _symbol(row: covary.Convention, parameter: str) -> str:
    if parameter == row.beta and row.family in ("Matérn", "periodic"):
        return "nu" if row.order else "p"
    short = {"variance": "v", "var": "v", "power": "beta", "const": "c", "expon": "q"}
    is_length = parameter.startswith("len") or parameter in ("scale", "ls", "range")
    return "ell" if is_length else short.get(parameter, parameter)


def own_docstring(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """A table's page says what the table holds, and not what a dict is."""
    described = {
        "covary.conventions": "A read-only mapping from each name that :func:`covary.kernel` "
        "takes to its :class:`covary.Convention`. :doc:`/conventions` shows it as a table.",
        "covary.plot.COLOURS": "The book's colours by name, one for each kernel throughout.",
    }
    if name in described:
        lines[:] = [described[name], ""]


def link_types(app: Sphinx, doctree: nodes.document) -> None:
    """Where a docstring gives one of the library's classes as a type, link to its page."""
    classes = {
        name: f"{module.__name__}.{name}"
        for module in (covary, covary.datasets, covary.explorers)
        for name in module.__all__
        if name[0].isupper()
    }
    for fields in doctree.findall(nodes.field_list):
        for italics in list(fields.findall(nodes.emphasis)):
            words = re.split(r"(\w+)", italics.astext())
            if classes.keys() & words:
                italics[:] = [
                    _link(word, classes[word]) if word in classes else nodes.Text(word)
                    for word in words
                ]


def _link(word: str, target: str) -> addnodes.pending_xref:
    return addnodes.pending_xref(
        "", nodes.Text(word), refdomain="py", reftype="class", reftarget=target
    )


def plain_defaults(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, signature: str, returns: str
) -> tuple[str, str] | None:
    """A default that Python can only print as ``<factory>`` or ``<lambda>`` becomes ``...``."""
    return (re.sub(r"=<[^,]*>", "=...", signature), returns) if signature else None


def setup(app: Sphinx) -> None:
    app.connect("source-read", used_in)
    app.connect("source-read", conventions_table)
    app.connect("autodoc-process-docstring", own_docstring)
    app.connect("autodoc-process-signature", plain_defaults)
    app.connect("doctree-read", link_types)
