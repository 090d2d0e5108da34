"""Each lesson as a script and a notebook that run anywhere, and the zip of them all."""

import json
import re
import zipfile
from pathlib import Path
from textwrap import dedent
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.util import docname_join
from sphinx_gallery.py_source_parser import (
    remove_config_comments,
    split_code_and_text_blocks,
)

from book.contents import LESSON, lessons
from book.preview import title
from book.site import address, install_line

_INLINE = re.compile(
    r"``(?P<code>.+?)``|(?::(?P<role>\w+):)?`(?P<text>[^`]+)`(?P<link>_*)", flags=re.S
)
_TITLED = re.compile(r"(.+?)\s*<(.+)>", flags=re.S)


def link(app: Sphinx, text: str, docname: str, anchor: str = "") -> str:
    """A link to a page; or, since JupyterLab cannot follow one to a file, the text alone."""
    if not (app.config.html_baseurl and docname):
        return text
    return f"[{text}]({address(app)}{docname}.html{f'#{anchor}' if anchor else ''})"


def markdown(rst: str, app: Sphinx, docname: str) -> str:
    """A lesson's prose as plain Markdown. Markup that it does not know fails the build.

    A link that leads nowhere stays text, for Sphinx has already warned of it.
    """

    def inline(match: re.Match[str]) -> str:
        role, text = match["role"], match["text"]
        if match["code"]:
            return f"`{match['code']}`"
        titled = _TITLED.fullmatch(text)
        if match["link"] and titled:
            return f"[{titled[1]}]({titled[2]})"
        if role in (None, "math"):
            return f"${' '.join(text.split())}$"
        label, target = titled.groups() if titled else ("", text)
        if role == "doc":
            page = docname_join(docname, target)
            return link(app, label or f"“{title(page)}”", page)
        if role in ("func", "class", "data", "meth"):
            found = app.env.domains.python_domain.objects.get(target)
            page, anchor = (found.docname, found.node_id) if found else ("", "")
            return link(app, f"`{label or target}`", page, anchor)
        raise ValueError(f"{docname}: a notebook cannot show the role :{role}:")

    def block(match: re.Match[str]) -> str:
        body = dedent(match[2]).strip()
        return (
            f"$$\n{body}\n$$\n\n" if match[1] == "math::" else f"~~~python\n{body}\n~~~\n\n"
        )

    text = re.sub(r"^(.+)\n=+$", r"# \1", rst.strip(), flags=re.M)
    text = re.sub(r"^(.+)\n-{3,}$", r"## \1", text, flags=re.M)
    text = _INLINE.sub(inline, text) + "\n"
    text = re.sub(
        r"^\.\. (math::|code-block:: python)\n((?:\n| +.*\n)+)", block, text, flags=re.M
    )
    if unknown := re.search(r"^ *\.\. .*", text, flags=re.M):
        raise ValueError(f"{docname}: a notebook cannot show {unknown[0]!r}")
    return text.strip().replace("~~~", "```")


def notebook(script: Path, app: Sphinx, docname: str) -> str:
    cells = [
        nbformat.v4.new_markdown_cell(markdown(block.content, app, docname))
        if block.type == "text"
        else nbformat.v4.new_code_cell(remove_config_comments(block.content).strip())
        for block in split_code_and_text_blocks(script)[1]
    ]
    how = (
        f"This notebook is {link(app, 'a lesson of covary', docname)}. To run it, "
        f"install the library once:\n\n```\n{install_line(app)}\n```"
    )
    cells.insert(1, nbformat.v4.new_markdown_cell(how))
    label = f"exercises-{script.stem.removeprefix('plot_')}"
    exercises = app.env.domains.standard_domain.anonlabels.get(label, ("", ""))
    more = f"Now try {link(app, 'the exercises for this lesson', *exercises)} in the book."
    cells.append(nbformat.v4.new_markdown_cell(more))
    cells = [cell for cell in cells if cell.source]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    )


def write(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    folder = Path(app.outdir) / "downloads"
    folder.mkdir(exist_ok=True)
    head = f"# Install the library once, then run this file with Python:\n#   {install_line(app)}\n"
    with zipfile.ZipFile(
        folder / "covary-lessons.zip", "w", zipfile.ZIP_DEFLATED
    ) as archive:
        archive.writestr(
            "README.txt", f"Each lesson runs alone, after:\n\n{install_line(app)}\n"
        )
        for docname, script in lessons().items():
            if docname not in app.env.found_docs:
                continue
            texts = {
                ".py": head + remove_config_comments(script.read_text("utf-8")),
                ".ipynb": notebook(script, app, docname),
            }
            for suffix, text in texts.items():
                name = f"{script.stem}{suffix}"
                (folder / name).write_bytes(text.encode())
                archive.writestr(f"{script.parent.name}/{name}", text)
                # From file://, a page can read a file only as a script: see downloads.js.
                as_script = f"document.currentScript.dataset.text = {json.dumps(text)};\n"
                (folder / f"{name}.js").write_text(as_script, "utf-8")


def add_script(app: Sphinx, page: str, *context: Any) -> None:
    if LESSON.fullmatch(page):
        app.add_js_file("downloads.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_script)
    app.connect("build-finished", write)
