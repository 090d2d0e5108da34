"""``licences.txt``: the terms of each third-party part of the site, which ``credits.md`` lists.

Each text comes from the part's own package, or from ``_ext/licences`` where that has none.
"""

from importlib.metadata import files
from pathlib import Path

from sphinx.application import Sphinx

from book.contents import DOCS, ROOT

_FROM_NPM = ["katex", "minisearch", "@fontsource/source-sans-3"]
_FROM_PYPI = [
    *["sphinx", "furo", "sphinx-copybutton", "sphinx-gallery", "sphinxcontrib-katex"],
    *["myst-nb", "accessible-pygments", "snowballstemmer", "numpy", "sympy", "mpmath"],
    *["lark", "lazy-loader", "packaging", "charset-normalizer"],
]


def _texts() -> dict[str, list[Path]]:
    found = {"covary": [ROOT / "LICENSE"]}
    found |= {path.stem: [path] for path in sorted(DOCS.glob("_ext/licences/*.txt"))}
    for name in _FROM_NPM:
        found[name] = sorted((ROOT / "node_modules" / name).glob("LICENSE*"))
    for name in _FROM_PYPI:
        found[name] = [
            Path(file.locate())
            for file in files(name) or []
            if file.match("*.dist-info/*") or file.match("*.dist-info/licenses/*")
            if file.name.startswith(("LICENSE", "COPYING"))
        ]
    return found


def write(app: Sphinx, error: Exception | None) -> None:
    if error or app.config.only:
        return
    parts = []
    for name, paths in _texts().items():
        if not paths:
            raise FileNotFoundError(f"The package {name} no longer holds its licence.")
        parts += [f"==== {name} ====", *(path.read_text("utf-8") for path in paths)]
    # With a byte-order mark, a browser reads a text file as UTF-8.
    Path(app.outdir, "licences.txt").write_text("\n\n".join(parts), "utf-8-sig")


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write)
