"""The book's Sphinx extension."""

from sphinx.application import Sphinx

from book import downloads, layout, outputs, preview, reference, search, site, workbench


def setup(app: Sphinx) -> dict[str, bool]:
    for part in (site, outputs, downloads, layout, reference, search, workbench, preview):
        part.setup(app)
    return {"parallel_read_safe": False}
