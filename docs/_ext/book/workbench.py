"""The workbench's pages, on which the library itself runs in the reader's browser.

The page NAME is a ``workbench`` directive, the module ``covary.workbench.NAME``, and
``NAME.js`` and ``NAME.css`` in ``_static/workbench``.
"""

import re
import shutil
from html import unescape
from importlib import import_module
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinxcontrib.katex import render_latex

from book.contents import ROOT
from book.runtime import runtime

PAGE = re.compile(r"workbench/(\w+)")
VENDOR = {"katex.mjs": "katex/dist/katex.mjs"}  # from node_modules

_FRAME = """
<div class="workbench" data-page="{name}" data-wheel="{wheel}">
<div class="workbench-offline">
<p><strong>This is a worked example.</strong> <span data-cause>Your own question needs
JavaScript.</span> In the book's repository, run</p>
<div class="workbench-code"><pre>python3 -m http.server -b 127.0.0.1 -d docs/_build/html</pre>
<button type="button" data-copy>Copy</button></div>
<p>and open <a href="{address}">this page at 127.0.0.1:8000</a>.</p>
</div>
{content}
</div>
"""


def typeset(html: str) -> str:
    """What ``formulas.js`` does to an answer, for the example that the build works out."""

    def rendered(found: re.Match[str]) -> str:
        return f'<span class="typeset" translate="no">{render_latex(unescape(found[1]))}</span>'

    return re.sub(r'<span class="tex">(.*?)</span>', rendered, html)


class Workbench(SphinxDirective):
    """A page's form, as HTML in which ``%EXAMPLE%`` stands for its module's ``example()``."""

    required_arguments, has_content = 1, True

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        module = import_module(f"covary.workbench.{name}")
        self.env.note_dependency(str(module.__file__))
        html = _FRAME.format(
            name=name,
            wheel=f"../downloads/covary-{self.config.release}-py3-none-any.whl",
            address=f"http://127.0.0.1:8000/workbench/{name}.html",
            content="\n".join(self.content).replace("%EXAMPLE%", typeset(module.example())),
        )
        return [nodes.raw("", html, format="html")]


def add_scripts(app: Sphinx, pagename: str, *context: Any) -> None:
    """On the workbench's pages alone, so that a lesson weighs no more."""
    if page := PAGE.fullmatch(pagename):
        app.add_css_file("workbench/workbench.css", priority=900)
        app.add_css_file(f"workbench/{page[1]}.css", priority=900)
        app.add_js_file("workbench/start.js", loading_method="defer")


def copy_runtime(app: Sphinx, error: Exception | None) -> None:
    if error or not any(map(PAGE.fullmatch, app.env.found_docs)):
        return
    out = Path(app.outdir, "_static/workbench")
    shutil.copytree(runtime(), out / "runtime", dirs_exist_ok=True)
    (out / "vendor").mkdir(exist_ok=True)
    for name, source in VENDOR.items():
        shutil.copy(ROOT / "node_modules" / source, out / "vendor" / name)


def setup(app: Sphinx) -> None:
    app.add_directive("workbench", Workbench)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", copy_runtime)
