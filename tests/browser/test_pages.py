"""Every page in Chromium, with the network blocked."""

import gzip
import re
from urllib.parse import unquote, urlparse

import pytest
from built import ROOT, SCRIPTS, SITE, lesson, pages

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8")
LESSONS = [lesson(script) for script in SCRIPTS]

PROSE = """() => {
  const copy = (document.querySelector("article") ?? document.body).cloneNode(true);
  copy.querySelectorAll("pre, code, script, style, .katex").forEach((e) => e.remove());
  return copy.textContent;
}"""
CUT_OFF = """(blocks) =>
  blocks.filter((e) => e.scrollWidth > e.clientWidth + 2).map((e) => e.textContent)"""
# Words and numbers of headings, signatures and tables that lie on more than one line.
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.querySelector("article") ?? document.body, 4);
  const [broken, range] = [[], document.createRange()];
  for (let text; (text = walker.nextNode()); ) {
    if (!text.parentElement.closest("h1, h2, .sig-name, .sig-prename, td, th")) continue;
    if (text.parentElement.closest(".katex")) continue;
    for (const word of text.data.matchAll(/[A-Za-z]+|\\d[\\d.]*( \\/ \\d+)*/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      if (lines.size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""
# Formulas and code that a browser would translate.
TRANSLATED = """() => [...document.querySelectorAll("article :is(.katex, pre, code, .sig)")]
  .filter((e) => e.translate).map((e) => e.outerHTML.slice(0, 100))"""
UNFOLD = """async () => {
  document.querySelectorAll("#show-code").forEach((e) => (e.checked = true));
  document.querySelectorAll("details").forEach((e) => (e.open = true));
  await Promise.all([...document.images].map((i) => ((i.loading = "eager"), i.decode())));
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


def violations(page):
    page.evaluate(UNFOLD)
    page.evaluate(AXE)
    # Preloading would fetch the stylesheets again, which file:// forbids.
    options = "{preload: false, resultTypes: ['violations']}"
    found = page.evaluate(f"axe.run({options}).then((r) => r.violations)")
    return [(rule["id"], rule["nodes"][0]["html"][:200]) for rule in found]


@pytest.mark.parametrize("path", pages())
def test_on_a_desktop_from_a_file(visit, path):
    page = visit(path)
    assert violations(page) == []
    assert not re.findall(
        r"\\[a-zA-Z]{2,}|\$|`|%[A-Z]+%|:(?:doc|func|math):", page.evaluate(PROSE)
    )
    assert page.locator(".katex-error, .math:not(:has(.katex))").count() == 0
    assert page.evaluate(TRANSLATED) == []
    assert page.eval_on_selector_all(".code-cell pre", CUT_OFF) == []


@pytest.mark.parametrize("path", pages())
def test_on_a_dark_phone_under_a_sub_path(visit, sub_path, path):
    page = visit(path, base=sub_path, width=360, color_scheme="dark")
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.eval_on_selector_all(".katex-display .katex-html", CUT_OFF) == []
    assert page.evaluate(BROKEN_WORDS) == []


def test_the_theme_does_not_hide_overflow_from_that_check(visit):
    page = visit("notation.html", width=360)
    page.locator("article p").first.evaluate("(p) => (p.style.width = '500px')")
    assert page.evaluate("document.documentElement.scrollWidth") >= 500


@pytest.mark.parametrize("path", LESSONS)
def test_first_load_is_light(visit, sub_path, path):
    page = visit(path, base=sub_path)
    page.evaluate("document.fonts.ready")
    urls = page.evaluate("performance.getEntriesByType('resource').map((e) => e.name)")
    loaded = {unquote(urlparse(url.removeprefix(sub_path)).path) for url in urls} | {path}
    assert any("fonts/maths-" in name for name in loaded)
    sizes = [
        len(gzip.compress((SITE / n).read_bytes())) for n in loaded if "_images/" not in n
    ]
    assert sum(sizes) < 300_000


def test_both_answers_and_their_pictures_are_on_the_first_screen(visit):
    page = visit("index.html")
    answers = page.locator(".answer").all()
    for answer, kind in zip(answers, ["heat-map", "face-mixer"], strict=True):
        box = answer.bounding_box()
        picture = page.locator(f"covary-{kind} canvas").first.bounding_box()
        assert box["y"] + box["height"] < picture["y"] < 800 - picture["height"] / 2
        assert box["x"] <= picture["x"] < box["x"] + box["width"]
    for name in ("formulas", "table"):
        assert page.locator(f"article a[href='workbench/{name}.html']").is_visible()


def test_a_lesson_prints_without_its_furniture(visit):
    page = visit("lessons/kernels/plot_wae_kernel.html", width=720, color_scheme="dark")
    page.emulate_media(media="print")
    assert not page.locator(".sidebar-drawer").is_visible()
    ink = page.evaluate("getComputedStyle(document.querySelector('section > p')).color")
    assert max(map(int, re.findall(r"\d+", ink))) < 80
    assert page.evaluate("document.documentElement.scrollWidth") <= 720
