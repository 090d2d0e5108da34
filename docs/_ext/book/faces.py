"""Which faces a build uses. A published site keeps a copy, from which it can be built again."""

import os
import warnings
from functools import cache
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.request import urlopen
from zipfile import BadZipFile

import numpy as np
from sphinx.application import Sphinx
from sphinx.util import logging

from book.contents import DOCS, lessons
from covary import datasets

COPY = "downloads/olivetti.npz"
log = logging.getLogger(__name__)


def restore(site: str) -> None:
    """Fill scikit-learn's cache from the published site, so that their host is not needed."""
    import joblib

    try:
        with urlopen(site + COPY, timeout=30) as response:
            images = np.load(BytesIO(response.read()))["images"].reshape(400, 64, 64)
    except (OSError, HTTPException, BadZipFile, ValueError, KeyError, EOFError) as error:
        log.info(f"{site}{COPY} is no copy of the faces ({error}).")
        return
    # scikit-learn keeps each face column by column.
    joblib.dump(images.transpose(0, 2, 1).reshape(400, -1), datasets.olivetti_cache())


@cache
def chosen(app: Sphinx) -> datasets.Faces:
    """Settle on one face set for all pages, so that a fallback is no warning in any."""
    site, forced = app.config.html_baseurl, os.environ.get("COVARY_FACES", "").lower()
    if site and forced != "lfw" and not datasets.olivetti_cache().exists():
        restore(site)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        faces = datasets.load_faces()
    for warning in caught:
        log.info(str(warning.message))
    log.info(f"Building with the {faces.name} faces.")
    os.environ["COVARY_FACES"] = "olivetti" if faces.name == "Olivetti" else "lfw"
    return faces


def choose(app: Sphinx, config: Any) -> None:
    """Before any lesson runs; but a preview of a lesson without faces need not wait."""
    sources = [lessons().get(page, DOCS / f"{page}.md") for page in config.only]
    if not sources or any("load_faces" in path.read_text("utf-8") for path in sources):
        chosen(app)


def publish(app: Sphinx, error: Exception | None) -> None:
    if error or app.config.only or not app.config.html_baseurl:
        return
    if (faces := chosen(app)).name == "Olivetti":
        path = Path(app.outdir, COPY)
        path.parent.mkdir(exist_ok=True)
        np.savez_compressed(
            path, images=faces.images.astype("float32"), credit=faces.credit
        )


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose, priority=600)  # once the address is tidied
    app.connect("build-finished", publish)
