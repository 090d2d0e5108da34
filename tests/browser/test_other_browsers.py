"""A smoke test in Firefox and WebKit: a lesson, the search, each explorer and the workbench.

Playwright drives only its own builds of those, so this uses Selenium.
"""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from built import SITE, host
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

import covary

from .widget import KINDS, Widget, cell

# Selenium's own WebKitGTK class makes this call.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

# WebDriver reports no errors, so each page is served with this at its head.
WATCH = b"""<head><script>
  const faults = [];
  addEventListener("error", (e) => faults.push(e.message ?? e.target.outerHTML), true);
  addEventListener("unhandledrejection", (e) => faults.push(String(e.reason)));
  window.faults = faults;
</script>"""


class Watched(SimpleHTTPRequestHandler):
    def do_GET(self):
        path = Path(self.translate_path(self.path))
        if path.suffix != ".html":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(path.read_bytes().replace(b"<head>", WATCH, 1))


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise FileNotFoundError(f"Install {names[0]}, as .ci/run does.")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(program("geckodriver"))
    ) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Browser:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def find(self, selector):
        element = self.until("return document.querySelector(arguments[0])", selector)
        self.run(
            "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element
        )
        return element

    def until(self, script, *arguments):
        wait = WebDriverWait(self.driver, 120, poll_frequency=0.1)
        return wait.until(lambda _: self.run(script, *arguments), script)

    def wait_for(self, selector, text):
        script = (
            "return document.querySelector(arguments[0])?.innerText.includes(arguments[1])"
        )
        self.until(script, selector, text)

    def type(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as running:
        running.set_window_size(1280, 900)
        yield running


@pytest.fixture
def browse(driver):
    """Open a page, served from below the root. An error or a failed load fails the test."""
    with host(partial(Watched, directory=SITE.parent)) as root:

        def open_page(path):
            driver.get(path if "://" in path else f"{root}{SITE.name}/{path}")
            return Browser(driver)

        yield open_page
        assert driver.execute_script("return window.faults") == []


class Explorer(Widget):
    """Widget's comparison with Python, through Selenium."""

    def __init__(self, browser, kind):
        element = browser.find(f"covary-{kind}")
        self.kind, self.data = kind, json.loads(element.get_attribute("data-spec"))["data"]
        self.host = SimpleNamespace(
            evaluate=lambda script: json.loads(
                browser.run(f"return JSON.stringify(({script})(arguments[0]))", element)
            )
        )


def test_a_lesson_shows_its_formulas_figures_and_code(browse):
    browser = browse("lessons/kernels/plot_wae_kernel.html")
    browser.until(
        "return [...document.fonts].some((f) => /KaTeX/.test(f.family) && f.status == 'loaded')"
    )
    browser.until(
        "return arguments[0].naturalWidth", browser.find("figure > .plot .on-light img")
    )
    assert browser.find("covary-match-wae canvas").size["width"] > 200
    assert browser.run("return document.documentElement.scrollWidth <= innerWidth")
    link = browser.find("article p > a.reference")
    assert link.value_of_css_property("text-decoration-line") == "underline"
    before = browser.run("return document.body.scrollHeight")
    browser.find(".code-switch").click()
    browser.until("return document.body.scrollHeight > arguments[0]", before)


def test_the_search_finds_a_lesson(browse):
    browse("search.html?q=varimax").find("article a[href*=plot_rotation]")


def test_each_explorer_agrees_with_python_before_and_after_a_key(browse, tmp_path):
    page = "<!doctype html><head></head>" + "".join(map(cell, KINDS))
    (tmp_path / "page.html").write_text(page, "utf-8")
    with host(partial(Watched, directory=tmp_path)) as root:
        browser = browse(f"{root}page.html")
        moved = 0
        for kind in KINDS:
            explorer = Explorer(browser, kind)
            before = explorer.check()
            for slider in browser.driver.find_elements(
                "css selector", f"covary-{kind} [type=range]"
            )[:1]:
                slider.send_keys(Keys.END, Keys.LEFT)
                assert explorer.check() != before, kind
                moved += 1
    assert moved > len(KINDS) / 2


def test_the_workbench_compares_two_formulas(browse):
    browser = browse("workbench/formulas.html")
    browser.type("#second", "exp(-g*r^2)" + Keys.ENTER)
    browser.wait_for(".verdict h2", "Not the same kernel")
    browser.type("#first", "2^(-r^2/h)" + Keys.ENTER)
    browser.wait_for(".verdict h2", "The same kernel")


def test_the_workbench_reads_a_table(browse):
    rng = np.random.default_rng(0)
    W = np.repeat(0.8 * np.eye(2), 3, axis=0)
    rows = covary.LowRankGaussian(np.zeros(6), W, 0.36).sample(200, rng).round(2)
    text = "\n".join(
        ["ant,bee,cat,dog,eel,fox", *(",".join(map(str, row)) for row in rows)]
    )
    browser = browse("workbench/table.html")
    browser.run("arguments[0].value = arguments[1]", browser.find("#first"), text)
    browser.find("#first").send_keys(Keys.ENTER)
    browser.find("#question .primary").click()
    browser.wait_for("#results", "eel")
    shown = browser.find("#results").text
    assert all(
        f"{share:.2f}" in shown for share in covary.fit_factors(rows, 2).uniquenesses
    )
