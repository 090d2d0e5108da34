"""Reading a lesson: the code switch, the folded checks, printed output and coloured symbols."""

import pytest
from matplotlib.colors import to_rgb

from covary.plot.style import COLOURS, ON_DARK

LESSON = "lessons/kernels/plot_imq_c_epsilon.html"
MODEL = "lessons/factors/plot_linear_factor_model.html"

# Whether the first cell could be seen at the moment when the parser reached it.
WATCH = """new MutationObserver((_, observer) => {
  const cell = document.querySelector(".code-cell");
  if (!cell) return;
  window.shownAtFirst = cell.checkVisibility();
  observer.disconnect();
}).observe(document, { childList: true, subtree: true })"""


def switch(page):
    return page.get_by_role("switch", name="Show code")


def shown(page):
    """The share of the page's cells that can be seen."""
    return page.locator(".code-cell:visible").count() / page.locator(".code-cell").count()


def test_one_switch_shows_all_the_code_or_none_and_is_remembered(visit):
    page = visit(LESSON)
    page.add_init_script(WATCH)
    assert shown(page) == 0
    assert page.locator(".printed").first.is_visible()
    assert "import " not in page.locator("article").inner_text()

    switch(page).press("Space")
    assert shown(page) == 1
    page.locator("a.next-page").click()
    page.wait_for_url("**/plot_wae_kernel.html")
    assert (shown(page), page.evaluate("shownAtFirst")) == (1, True)

    switch(page).click()
    page.go_back()
    assert (shown(page), page.evaluate("shownAtFirst")) == (0, False)
    assert not switch(page).is_checked()


def test_the_switch_needs_no_script(visit):
    page = visit(LESSON, java_script_enabled=False)
    switch(page).click()
    assert shown(page) == 1


@pytest.mark.parametrize("width", [390, 1280])
def test_the_switch_is_in_reach_and_keeps_the_readers_place(visit, width):
    page = visit(LESSON, width=width)
    page.evaluate("document.fonts.ready")
    heading = page.locator("article h2").nth(2)
    heading.evaluate(
        "(h) => scrollBy({top: h.getBoundingClientRect().top - 200, behavior: 'instant'})"
    )
    for share in (1, 0):
        box = switch(page).bounding_box()
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        assert shown(page) == share
        assert heading.bounding_box()["y"] == pytest.approx(200, abs=2)


def test_a_fold_puts_the_assertions_back_in_their_cell(visit):
    page = visit(LESSON)
    switch(page).click()
    assert "assert " not in page.locator("article").inner_text()
    cell = page.locator(".code-cell:has(> div + .checks)").first
    first_line = cell.inner_text().splitlines()[0]
    cell.locator("summary").click()
    assert cell.inner_text().count(first_line) == 1
    assert "assert " in "".join(cell.locator(".hll").all_inner_texts())


def test_printed_lines_wrap_under_their_own_indentation(visit):
    line = visit(MODEL, width=390).locator(".printed span", has_text="    W = ").first
    lefts = line.evaluate("""(line) => {
      const range = document.createRange();
      range.setStart(line.firstChild, line.textContent.search(/\\S/));
      range.setEnd(line, line.childNodes.length);
      const boxes = [...range.getClientRects()].filter((box) => box.width);
      const rows = Map.groupBy(boxes, (box) => Math.round(box.top)).values();
      return [...rows].map(([first]) => first.left - line.getBoundingClientRect().left);
    }""")
    assert len(lefts) > 1
    assert 20 < lefts[0] < min(lefts[1:])


@pytest.mark.parametrize(("scheme", "palette"), [("light", COLOURS), ("dark", ON_DARK)])
def test_symbols_have_the_figures_colours_and_can_be_read(visit, scheme, palette):
    def luminance(rgb):  # as WCAG 2 defines it
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    def colour(element, name):
        channels = element.evaluate(f"(e) => getComputedStyle(e).{name}.match(/\\d+/g)")
        return tuple(int(channel) / 255 for channel in channels)

    answer = visit(MODEL, color_scheme=scheme).locator(".answer")
    formula = answer.locator(".katex-display .katex-html")
    paper = luminance(colour(answer, "backgroundColor"))
    for letter, name in {"W": "imq", "x": "gaussian", "e": "wae"}.items():
        ink = colour(formula.get_by_text(letter, exact=True), "color")
        assert ink == pytest.approx(to_rgb(palette[name]))
        low, high = sorted([luminance(ink), paper])
        assert (high + 0.05) / (low + 0.05) >= 4.5
    assert colour(formula.get_by_text("y", exact=True), "color") == colour(answer, "color")
