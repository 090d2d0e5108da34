import json
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from urllib.parse import urlencode

import pytest
from built import SITE, host, launch
from playwright.sync_api import sync_playwright

from .widget import Widget, cell

FROM_FILE = SITE.as_uri() + "/"


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def chromium(playwright):
    return launch(playwright)


@contextmanager
def serving(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    with host(partial(Quiet, directory=folder)) as root:
        yield root


@pytest.fixture(scope="package")
def sub_path():
    """The address of the site, served from a folder below the root."""
    with serving(SITE.parents[1]) as root:
        yield f"{root}{SITE.parent.name}/{SITE.name}/"


@pytest.fixture
def served(tmp_path):
    """The address of a test's own folder."""
    with serving(tmp_path) as root:
        yield root


@pytest.fixture
def visit(chromium):
    """Open a page. An error, a failed load or a request outside the site fails the test."""
    contexts, faults = [], []

    def open_page(path, base=FROM_FILE, width=1280, **options):
        def guard(route):
            if route.request.url.startswith(base):
                return route.continue_()
            faults.append(f"third-party request: {route.request.url}")
            return route.abort()

        contexts.append(
            chromium.new_context(viewport={"width": width, "height": 800}, **options)
        )
        contexts[-1].route("**/*", guard)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: faults.append(m.text) if m.type == "error" else None)
        page.goto(base + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def write(tmp_path):
    """Write a small page, which needs no built book, with a link to another. Give its name."""
    head = (
        "<!doctype html><meta charset=utf-8><link rel=icon href=data:,>"
        "<meta name=viewport content=width=device-width>"
        "<style>:root { color-scheme: light dark }</style>"
    )

    def write_page(html):
        links = "<a href=away.html>away</a> <a href=#end id=end>end</a>"
        (tmp_path / "away.html").write_text(f"{head}<h1>Away</h1>", "utf-8")
        (tmp_path / "page.html").write_text(head + html + links, "utf-8")
        return "page.html"

    return write_page


@pytest.fixture
def show(visit, write, tmp_path):
    """Open a small page that holds this HTML, from a file unless a ``base`` is given."""

    def open_page(html, query="", **options):
        return visit(write(html) + query, **{"base": f"{tmp_path.as_uri()}/"} | options)

    return open_page


@pytest.fixture
def explore(show):
    """Open one explorer on a small page, through a link if it is given settings."""

    def open_explorer(kind, settings=None, **options):
        query = f"?{urlencode({kind: json.dumps(settings)})}" if settings else ""
        return Widget(show(cell(kind), query, **options), kind)

    return open_explorer
