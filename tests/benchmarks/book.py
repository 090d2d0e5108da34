"""The build and the preview beside the last release's, and the explorers in Chromium."""

import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache

import numpy as np
import psutil
import release
from built import ROOT, SITE, explorer_pages, launch
from playwright.sync_api import sync_playwright

from benchmarks.timing import duration

_CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
_LIGHT = ["preview", "--", "wae_kernel"]


def _session(root, *arguments):
    """The seconds that a nox session takes, and the most memory that its processes hold."""
    start, most = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        command = [sys.executable, "run.py", *arguments]
        process = psutil.Popen(
            command, cwd=root, env=_CLEAN, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = process.children(recursive=True)
                most = max(most, sum(child.memory_info().rss for child in family))
            time.sleep(0.1)
        log.seek(0)
        assert process.returncode == 0, log.read().decode()[-3000:]
    return time.perf_counter() - start, most


@cache
def _checkouts():
    """This checkout and the last release, each with its dependencies installed."""
    old = ROOT / ".nox" / f"release-{release.COMMIT}"
    if not (old / "run.py").exists():
        release.check_out(old)
    for root in (ROOT, old):
        _session(root, *_LIGHT)
    return ROOT, old


def _row(work, arguments, rounds=1):
    """The two checkouts take turns."""
    runs = [[_session(root, *arguments) for root in _checkouts()] for _ in range(rounds)]
    now, before = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    return {
        "work": work,
        "now": duration(now),
        release.COMMIT: duration(before),
        "ratio": f"{now / before:.2f}",
        "memory": " / ".join(f"{memory / 1e9:.1f} GB" for _, memory in runs[0]),
    }


def build():
    yield _row("the whole book, from clean", ["docs"])


def preview():
    for root in _checkouts():
        for page in root.glob("docs/lessons/*/*.rst"):
            page.touch()  # as a build does
    yield _row("the first preview after a build, of `wae_kernel`", _LIGHT)
    yield _row("a later one", _LIGHT, rounds=5)
    yield _row(
        "a later one, of `bayesian_loadings`", ["preview", "--", "bayesian_loadings"]
    )


# Reading a pixel back makes the browser finish the drawing before the clock stops.
_DRAG = """async (host) => {
  const inputs = [...host.querySelectorAll("input[name]")].filter((e) => e.checkVisibility());
  const rings = [...host.querySelectorAll(".cx-handle")];
  const controls = [...inputs, ...rings], times = [];
  for (let i = 0; i < 120; i++) {
    await new Promise(requestAnimationFrame);
    const control = controls[i % controls.length], share = (i * 0.618) % 1;
    const key = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"][Math.floor(4 * share)];
    const [low, high] = [Number(control.min || 0.1), Number(control.max || 5)];
    control.value = low + share * (high - low);
    const event = control.name ? new Event("input") : new KeyboardEvent("keydown", { key });
    const start = performance.now();
    control.dispatchEvent(event);
    for (const { pen } of host.ui.panels) pen.getImageData(0, 0, 1, 1);
    host.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}"""
_PARTS = """(hosts) => [hosts.map((h) => h.nextElementSibling.textContent).join(""),
                        hosts.map((h) => h.dataset.spec).join("")]"""


def explorers():
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 800})
        for kind, path in explorer_pages().items():
            page.goto((SITE / path).as_uri())
            host = page.locator(f"covary-{kind}")
            host.scroll_into_view_if_needed()
            slow = np.percentile(host.evaluate(_DRAG), 95)
            parts = page.eval_on_selector_all(".covary-explorer", _PARTS)
            script, data = (len(gzip.compress(part.encode())) / 1e3 for part in parts)
            yield {
                "explorer": kind,
                "redraw": f"{slow:.1f} ms",
                "page's script": f"{script:.0f} kB",
                "page's data": f"{data:.0f} kB",
            }
