"""Where the built book is, and how to open it in Chromium."""

import os
import re
import shutil
import threading
from contextlib import contextmanager
from functools import cache
from http.server import ThreadingHTTPServer
from pathlib import Path

from bs4 import BeautifulSoup

ROOT = Path(__file__).resolve().parents[1]
SITE = Path(os.environ.get("COVARY_SITE", ROOT / "docs/_build/html")).resolve()
SCRIPTS = sorted(ROOT.glob("gallery/*/plot_*.py"))


def pages():
    """Every page, relative to the site."""
    if not (SITE / "index.html").exists():
        raise FileNotFoundError("Build the book first: python run.py docs")
    return sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html"))


def lesson(script):
    """The page that a lesson's script becomes."""
    return f"lessons/{script.parent.name}/{script.stem}.html"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def explorer_pages():
    """A page that holds each kind of explorer."""
    return {
        kind: page
        for page in pages()
        for kind in re.findall(r"<covary-([\w-]+) id=", (SITE / page).read_text("utf-8"))
    }


def launch(playwright, **options):
    """Chromium, from the setting CHROMIUM or from the PATH."""
    names = [
        os.environ.get("CHROMIUM", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        raise FileNotFoundError("Install Chromium, or set CHROMIUM to its path.")
    return playwright.chromium.launch(
        executable_path=found, args=["--disable-quic"], **options
    )


@contextmanager
def host(handler):
    """The address of a server on this machine."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
