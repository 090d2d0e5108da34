"""What the site needs beside its pages: the wheel, the sitemap and the 404 page."""

import platform
import subprocess
import sys
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from book import faces, licences, sharing, typeset
from book.contents import DOCS, ROOT

_BUILT_WITH = [
    *["covary", "numpy", "scipy", "jax", "numpyro", "scikit-learn", "matplotlib", "sympy"],
    *["sphinx", "sphinx-gallery", "myst-nb", "furo"],
]


def address(app: Sphinx) -> str:
    """The address of the site, or else of the build folder, ending in a slash."""
    return app.config.html_baseurl or f"{Path(app.outdir).resolve().as_uri()}/"


def install_line(app: Sphinx) -> str:
    """The one command that a downloaded lesson needs."""
    wheel = f"covary-{app.config.release}-py3-none-any.whl"
    return f'pip install "covary[notebook] @ {address(app)}downloads/{wheel}"'


def configure(app: Sphinx, config: Any) -> None:
    if config.html_baseurl:
        if not config.html_baseurl.startswith(("https://", "http://")):
            raise ConfigError(
                f"COVARY_SITE_URL must start with https://; got {config.html_baseurl!r}."
            )
        config.html_baseurl = config.html_baseurl.rstrip("/") + "/"
    # Where the disk ignores case, this page and that of covary.kernel would be one file.
    config.autosummary_filename_map = {"covary.Kernel": "class.covary.Kernel"}


def fill_in(app: Sphinx, docname: str, source: list[str]) -> None:
    """Replace two comments, which a plain Markdown viewer hides, with this build's facts."""
    if docname != "building":
        return
    rows = {name: version(name) for name in _BUILT_WITH}
    rows = {"Python": platform.python_version(), **rows, "faces": faces.chosen(app).name}
    table = "".join(f"| {name} | {value} |\n" for name, value in rows.items())
    for comment, text in {
        "install line": f"For this copy:\n\n```text\n{install_line(app)}\n```",
        "versions": f"## What built this copy\n\n| part | version |\n|---|---|\n{table}",
    }.items():
        source[0] = source[0].replace(f"<!-- {comment} -->", text)


def finish(app: Sphinx, error: Exception | None) -> None:
    if error or app.config.only:
        return
    out = Path(app.outdir)
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel"]
    subprocess.run(
        [*build, "-d", out / "downloads"], cwd=ROOT, check=True, capture_output=True
    )

    home = escape(address(app))
    pages = "".join(
        f"<url><loc>{home}{d}.html</loc></url>\n" for d in sorted(app.env.found_docs)
    )
    (out / "sitemap.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{pages}</urlset>\n',
        "utf-8",
    )
    # A host serves this page at any depth, so it stands alone.
    missing = (DOCS / "_templates/404.html").read_text("utf-8")
    links = escape(app.config.html_baseurl)
    (out / "404.html").write_text(missing.replace("%HOME%", links), "utf-8")


def setup(app: Sphinx) -> None:
    for part in (faces, licences, sharing, typeset):
        part.setup(app)
    app.connect("config-inited", configure)
    app.connect("source-read", fill_in)
    app.connect("build-finished", finish)
