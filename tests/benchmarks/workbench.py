"""The workbench in Chromium, served on loopback, from an empty cache."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from browser.conftest import serving
from built import SITE, launch
from playwright.sync_api import sync_playwright

import covary
from benchmarks.formulas import PAIRS
from benchmarks.timing import duration

ROUNDS = 3
IDLE = ".workbench:has([data-state=idle]):not(:has([inert]))"
FIVE = '.workbench-answer[aria-busy=false] #loadings th:has-text("Factor 5")'


@contextmanager
def _stopwatch(times, work):
    start = time.perf_counter()
    yield
    times.setdefault(work, []).append(time.perf_counter() - start)


def _wait(page, selector):
    """Playwright's own wait looks only every half second, after the first few tries."""
    deadline = time.monotonic() + 60
    while not page.locator(selector).count():
        assert time.monotonic() < deadline, page.inner_text(".workbench")
        time.sleep(0.02)


def _compare(page, first, second, same):
    page.get_by_label("First formula").fill(first)
    page.get_by_label("Second formula").fill(second)
    page.keyboard.press("Enter")
    _wait(page, f"{IDLE} .verdict.{str(same).lower()}")


def _survey(path, share):
    """2,800 answers to 25 questions on five traits, with this share of them missing."""
    rng = np.random.default_rng(0)
    W = np.repeat(np.eye(5), 5, 0) * rng.uniform(0.4, 0.8, (25, 1)) + rng.normal(
        0, 0.1, (25, 5)
    )
    Y = (
        covary.LowRankGaussian(np.full(25, 3.5), W, 0.6)
        .sample(2800, rng)
        .round()
        .clip(1, 6)
    )
    cells = np.where(rng.random(Y.shape) < share, "NA", Y.astype(int).astype(str))
    np.savetxt(path, np.vstack([[f"q{d + 1}" for d in range(25)], cells]), "%s", ",")


def _round(browser, root, folder, times):
    with browser.new_page() as page:
        with _stopwatch(times, ("the first comparison, from opening the page", 8)):
            page.goto(f"{root}workbench/formulas.html", wait_until="domcontentloaded")
            page.wait_for_selector(".workbench-status[data-state]")
            _compare(page, *PAIRS[0])
        for first, second, same in PAIRS[1:]:
            with _stopwatch(times, (f"then `{first}` with `{second}`", 1)):
                _compare(page, first, second, same)

    with browser.new_page() as page:
        with _stopwatch(times, ("the first table, 301 × 9, from opening the page", 8)):
            page.goto(f"{root}workbench/table.html", wait_until="domcontentloaded")
            page.wait_for_selector(".workbench-status[data-state]")
            page.get_by_role("button", name="Rows of data").click()
            _wait(page, ".workbench-answer[aria-busy=false] #loadings")
        for share in (0.007, 0.1):
            _survey(file := Path(folder, f"{share}.csv"), share)
            page.get_by_role("button", name="Clear").click()
            with _stopwatch(
                times, (f"then 2,800 × 25, {share:.1%} holes, five factors", 5)
            ):
                page.get_by_label("Choose a file").set_input_files(file)
                _wait(page, FIVE)


def workbench():
    """The median of three visits, typing and drawing included."""
    times = {}
    with sync_playwright() as playwright, serving(SITE) as root:
        for _ in range(ROUNDS):
            with launch(playwright) as browser, tempfile.TemporaryDirectory() as folder:
                _round(browser, root, folder, times)
    for (work, target), found in times.items():
        yield {
            "work": work,
            "time": duration(statistics.median(found)),
            "target": f"{target} s",
        }
