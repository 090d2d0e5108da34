"""Building a few pages alone, as in ``sphinx-build -D only=lessons/kernels/plot_wae_kernel``.

No other page is read, so links to them are not checked.
"""

import re
from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import docname_join

from book.contents import DOCS, lessons


def title(docname: str) -> str:
    """A page's heading, from its source; or nothing, if there is no such page."""
    source = lessons().get(docname, DOCS / f"{docname}.md")
    text = source.read_text("utf-8") if source.exists() else ""
    heading = re.search(r"^# (.+)|^(.+)\n=+$", text, re.M)
    return heading[1] or heading[2] if heading else ""


def narrow(app: Sphinx, config: Any) -> None:
    if not config.only:
        return
    config.root_doc = config.only[0]
    config.include_patterns = [f"{docname}.*" for docname in config.only]
    config.autosummary_generate = False
    config.suppress_warnings = ["toc", "myst.xref_missing"]
    scripts = "|".join(PurePosixPath(docname).name for docname in config.only)
    config.sphinx_gallery_conf["ignore_pattern"] = rf"^(?!.*\b({scripts})\.py$)"


def link_elsewhere(
    app: Sphinx, env: BuildEnvironment, link: addnodes.pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Show a link to a page that is left out as it will read, but lead it nowhere."""
    if not app.config.only:
        return None
    if link["reftype"] == "doc" and not link["refexplicit"]:
        if not (heading := title(docname_join(link["refdoc"], link["reftarget"]))):
            return None
        text = nodes.inline("", heading)
    return nodes.reference("", "", text, refuri="#", reftitle="Not part of this preview")


def setup(app: Sphinx) -> None:
    app.add_config_value("only", [], "env")
    app.connect("config-inited", narrow, priority=5)  # before sphinx-gallery reads its own
    app.connect("missing-reference", link_elsewhere)
