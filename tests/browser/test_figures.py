"""Every figure of the built book, as a reader meets it."""

from pathlib import Path

import pytest
from built import SCRIPTS, SITE, lesson, pages, parsed

from .figure_text import measure

ILLUSTRATED = [
    page for page in pages() if 'class="plot' in (SITE / page).read_text("utf-8")
]
LESSON = "lessons/kernels/plot_wae_kernel.html"
WIDE = 629  # px, the least at which a wide figure is shown

# Without JavaScript an explorer shows its static figure, and no image is lazy.
SHOWN = """() => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  return [...document.querySelectorAll("a.plot img")].filter((image) => image.offsetWidth)
    .map((image) => [image.currentSrc, image.width, getComputedStyle(image).filter]);
}"""
TABLE_FAULTS = """(tables) => tables.flatMap((table) => [
  ...(table.scrollWidth > table.clientWidth ? [`too wide: ${table.innerText}`] : []),
  ...[...table.querySelectorAll("td, th")]
    .filter((cell) => parseFloat(getComputedStyle(cell).fontSize) < 11)
    .map((cell) => `too small: ${cell.innerText}`),
])"""


@pytest.fixture(scope="module")
def blank(chromium):
    with chromium.new_context() as context:
        yield context.new_page()


def test_every_lesson_has_figures_and_no_page_has_another_kind():
    assert {lesson(script) for script in SCRIPTS} <= set(ILLUSTRATED)
    for path in ILLUSTRATED:
        page = parsed(SITE / path)
        assert not page.select(".cell_output img:not(a.plot img)")
        for figure in page.select(".plot"):
            assert len((figure.get("aria-label") or figure.img["alt"]).split()) >= 6


@pytest.mark.parametrize("path", ILLUSTRATED)
def test_text_is_11_px_or_more_whole_and_apart(visit, blank, path):
    page = visit(path, width=390, color_scheme="dark", java_script_enabled=False)
    shown = page.evaluate(SHOWN)
    assert len(shown) == page.locator("a.plot").count()
    for address, width, colour_filter in shown:
        assert address.endswith("narrow-dark.svg")
        assert colour_filter == "none"
        narrow = Path(address).name
        for name, across in {
            narrow: width,
            narrow.replace("-narrow", "-wide"): WIDE,
        }.items():
            lines, faults = measure(blank, SITE / "_images" / name, across)
            assert faults == [], name
            assert lines
    coloured = ".covary-table:has(td[style*=rgba])"
    assert page.eval_on_selector_all(coloured, TABLE_FAULTS) == []


def fetched(page):
    """The versions that have been asked for, once each figure has been scrolled to."""
    for image in page.locator("a.plot img:visible").all():
        image.scroll_into_view_if_needed()
        image.evaluate("(image) => image.decode()")
    names = page.evaluate("performance.getEntriesByType('resource').map((e) => e.name)")
    return {"-".join(name.split("-")[-2:]) for name in names if "/_images/" in name}


def test_only_the_version_shown_is_fetched_and_it_follows_the_switch(visit, sub_path):
    page = visit(LESSON, base=sub_path, color_scheme="light")
    assert fetched(page) == {"wide-light.svg"}
    page.locator(".theme-toggle:visible").click()
    assert fetched(page) == {"wide-light.svg", "wide-dark.svg"}
    page.set_viewport_size({"width": 661, "height": 800})
    assert page.locator("a.plot:visible").first.bounding_box()["width"] >= WIDE
    page.set_viewport_size({"width": 660, "height": 800})
    page.reload()
    assert fetched(page) == {"narrow-dark.svg"}
    page.emulate_media(media="print")
    assert page.locator("a.plot .on-dark:visible").count() == 0
    assert page.locator("a.plot .on-light:visible").count() > 0


@pytest.mark.parametrize("width", [390, 1280])
def test_a_figure_opens_large_by_a_tap_or_a_key(visit, width):
    page = visit(LESSON, width=width, has_touch=True)
    link, dialog = page.locator("a.plot:visible").first, page.locator("dialog.enlarged")
    link.tap()
    assert (
        dialog.locator("img").bounding_box()["width"] > 1.5 * link.bounding_box()["width"]
    )
    dialog.get_by_role("button", name="Close").tap()
    dialog.wait_for(state="detached")
    link.press("Enter")
    assert dialog.is_visible()
    page.keyboard.press("Escape")
    dialog.wait_for(state="detached")
    assert link.evaluate("(link) => link === document.activeElement")


def test_each_thumbnail_is_one_clear_panel(blank):
    cards = parsed(SITE / "lessons/index.html").select(".sphx-glr-thumbcontainer")
    assert len(cards) == len(SCRIPTS)
    for image in (image for card in cards for image in card.select("img")):
        file = SITE / "lessons" / image["src"]
        assert file.read_text("utf-8").count('<g id="axes_') == 1
        assert measure(blank, file, int(image["width"]))[1] == [], file.name
