"""Explorers under a mouse, a finger and a keyboard, on a phone, in print and in a saved file."""

import io
import re

import numpy as np
import pytest
from PIL import Image

import covary

from .widget import KINDS, Widget, cell, make, one_page

PHONE = {"width": 390, "has_touch": True, "is_mobile": True}
each_hand = pytest.mark.parametrize("finger", [False, True], ids=["mouse", "finger"])

SIZES = """(host) => {
  const box = (e) => e.getBoundingClientRect();
  const all = (selector) => [...host.ui.root.querySelectorAll(selector)].filter(
    (e) => e.checkVisibility());
  const worded = all("*").filter((e) => [...e.childNodes].some((n) => n.data?.trim()));
  const inCanvas = host.ui.panels.map(
    (p) => (parseFloat(p.pen.font) * box(p.canvas).width) / p.width);
  return {
    text: Math.min(...worded.map((e) => parseFloat(getComputedStyle(e).fontSize)), ...inCanvas),
    target: Math.min(...all("input, select, button, .cx-ring").flatMap(
      (e) => [box(e).width, box(e).height])),
    working: box(host.ui.form).height + box(host.ui.stage).height,
    height: box(host).height,
    words: host.ui.root.textContent,
  };
}"""


def test_on_a_phone_each_is_legible_fits_the_screen_and_suits_a_finger(show):
    page = show(one_page([*map(make, KINDS)]), **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for kind in KINDS:
        sizes = page.locator(f"covary-{kind}").evaluate(SIZES)
        assert sizes["text"] >= 11, kind
        assert sizes["target"] >= 40, kind
        assert sizes["working"] < 720, kind  # its pictures and controls, together
        assert sizes["height"] < 1150, kind
        assert not re.search(r"\^|σ_|[{}]", sizes["words"]), kind


def test_a_page_holds_the_shared_code_and_styles_once():
    html = one_page([*map(make, KINDS)])
    assert html.count("class Panel") == html.count(".cx-hint::before") == 1


@pytest.mark.parametrize(
    ("kind", "name", "wanted"),
    [("family", "beta", {0.5, 1, 2, 10}), ("sigma-gamma", "length", {0.5, 1, 2})],
)
def test_a_dragged_slider_stops_on_round_numbers(explore, kind, name, wanted):
    widget = explore(kind, width=390)
    track, mouse, met = widget.control(name).bounding_box(), widget.page.mouse, set()
    mouse.move(track["x"] + 1, track["y"] + 10)
    mouse.down()
    for x in np.arange(0, track["width"], 3):
        mouse.move(track["x"] + x, track["y"] + 10)
        met.add(widget.host.evaluate("(host, name) => host.ui.state[name]", name))
    assert wanted <= met
    assert all(x == float(f"{x:.2g}") for x in met)


def test_a_typed_value_is_exact_and_a_bad_one_changes_nothing(explore):
    widget = explore("c-epsilon")
    for text, value in [("1/3", 1 / 3), ("0,75", 0.75), ("２", 2), (" 1.23456", 1.23456)]:
        widget.type("c", text)
        assert widget.check()["c"] == value
    widget.page.reload()
    for text in ["", "two", "0", "4.5", "1/0", "1/2/3"]:
        widget.type("c", text)
        assert "Type a number from 0.25 to 4." in widget.host.inner_text()
        assert widget.host.evaluate("(host) => host.ui.state.c") == 1.23456
    widget.control("c").press("ArrowLeft")
    assert widget.check()["c"] == 1.2
    assert "Type a number" not in widget.host.inner_text()


def test_a_matern_order_that_cannot_be_drawn_is_refused(explore):
    widget = explore("matern", {"nu": 2})
    assert "could not be read" in widget.host.inner_text()
    widget.type("nu", 2)
    assert "Type one of 0.5, 1.5," in widget.host.inner_text()
    widget.type("nu", "5/2")
    assert widget.check()["nu"] == 2.5


def test_the_entries_of_w_follow_an_arrow_and_can_be_typed(explore):
    widget = explore("loadings")
    widget.drag(widget.place([0.45, 0.1]), widget.place([0.45, -0.6]))  # by its shaft
    entry = widget.host.get_by_label("W, row 1, column 2")
    assert entry.input_value() == "−0.5"
    entry.fill("-0.123")
    entry.press("Tab")
    assert widget.check()["W"] == [0.9, -0.123, 0.6, 0.7, -0.3, 0.8]


# An explorer, its panel, where a drag starts and ends, and the setting that results.
DRAGS = [
    ("rotation", 0, [-0.8, 0], [-0.693, -0.4], "angle", 30),
    ("priors", 0, [0, 3], [-2.12, 2.12], "angle", 45),
    ("priors", 1, [0, -2.753], [60, -2.753], "angle", 60),
    ("conditioning", 0, [1, 2], [-2, 2], "seen", -2),
    ("family", 0, [1, 0.5], [2, 0.8], "half", 2),
    ("sigma-gamma", 0, [1, 0.6], [2, 0.2], "length", 2),
    ("mmd", 1, [4, -0.005], [-6, -0.005], "point", [-6]),
    ("heat-map", 0, [1, 0], [1, 3], "cell", [1, 3]),
    ("heat-map", 1, [1, 0.3], [-3, 0.3], "cell", [-3, 3]),
    ("pixel-covariance", 0, [18, 3], [18, 20], "pixel", [18, 20]),
    ("pixel-covariance", 1, [18, 20], [4, 4], "pixel", [4, 4]),
    ("gaussian-process", 0, [-1, 0.5], [-1, -2], "seen", [-3, -1, -1, -2, 1.5, 1]),
]


@each_hand
def test_what_looks_draggable_is(show, finger):
    kinds = dict.fromkeys(kind for kind, *_ in DRAGS)
    page = show(one_page([*map(make, kinds)]), **PHONE if finger else {})
    for kind, panel, start, end, name, expected in DRAGS:
        widget = Widget(page, kind)
        path = np.linspace(widget.place(start, panel), widget.place(end, panel), 5)
        scrolled = page.evaluate("scrollY")
        widget.drag(*path, finger=finger)
        assert widget.check()[name] == expected, kind
        assert page.evaluate("scrollY") == scrolled, kind


def test_a_finger_can_still_scroll_past_a_map(show):
    widget = Widget(show(cell("heat-map") + cell("units"), **PHONE), "heat-map")
    start = widget.check()
    widget.drag(*np.linspace(widget.place([-4, 4]), widget.place([-4, -4]), 6), finger=True)
    widget.page.wait_for_function("scrollY > 50")
    assert widget.check() == start


def test_a_finger_that_is_a_little_off_still_removes_an_observation(explore):
    widget = explore("gaussian-process", **PHONE)
    widget.page.touchscreen.tap(*np.add(widget.place([-1, 0.5]), [12, 12]))
    assert widget.check()["seen"] == [-3, -1, 1.5, 1]


@each_hand
def test_a_quick_stroke_leaves_no_gap(explore, finger):
    widget = explore("fill-in", {"painted": []}, **PHONE if finger else {})
    widget.drag(widget.place([12, 0]), widget.place([12, 24]), finger=finger)
    stripe = [16 * row + column for row in range(16) for column in (6, 7, 8)]
    assert sorted(widget.check()["painted"]) == stripe


def test_copying_says_whether_it_worked(explore, served):
    widget = explore(
        "units", base=served, permissions=["clipboard-read", "clipboard-write"]
    )
    link = widget.link()
    widget.host.get_by_text("Link copied.").wait_for()
    assert widget.page.evaluate("navigator.clipboard.readText()") == link
    widget.page.evaluate("delete Navigator.prototype.clipboard")  # as over plain HTTP
    widget.press("Copy link")
    assert "Copy the text below" in widget.host.inner_text()
    assert widget.host.get_by_label("Text to copy").is_visible()


def test_a_theme_that_changes_while_the_page_is_hidden(explore):
    """JupyterLab does this."""
    widget = explore("heat-map")
    widths = "(host) => host.ui.panels.map((p) => [p.canvas.width, p.frame.clientWidth])"
    before = widget.host.evaluate(widths)
    widget.page.evaluate("""async () => {
      Object.assign(document.body.style, { display: "none", color: "white" });
      document.body.dataset.jpThemeLight = "false";
      await new Promise(requestAnimationFrame);
      document.body.style.display = "";
    }""")
    assert widget.host.evaluate(widths) == before
    assert widget.host.evaluate("(host) => host.ui.root.style.colorScheme") == "dark"


def test_a_dark_page_prints_in_dark_ink_with_its_colour_bars(explore):
    widget = explore("heat-map", color_scheme="dark")
    widget.page.evaluate("""() => matchMedia("print").addEventListener("change", (query) => {
      if (query.matches) window.ink = document.querySelector("covary-heat-map").ui.look.colours.ink;
    })""")
    # A gradient is a shading in a PDF, and this page has one only in its colour bar.
    widget.page.add_style_tag(content="input { display: none }")
    assert b"/Shading" in widget.page.pdf(print_background=False)
    assert widget.page.evaluate("ink") == covary.plot.COLOURS["ink"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_saved_explorer_works_alone_on_a_phone(visit, tmp_path, scheme):
    title = "σ < γ & <b>more</b>"
    covary.explorers.sigma_gamma().save(tmp_path / "talk.html", title=title)
    assert [path.name for path in tmp_path.iterdir()] == ["talk.html"]
    # With the file itself as the base, any other request fails the test.
    address = (tmp_path / "talk.html").as_uri()
    page = visit("", base=address, color_scheme=scheme, **PHONE)
    widget = Widget(page, "sigma-gamma")
    widget.type("length", 2)
    assert widget.check()["gamma"] == 0.125
    assert page.title() == page.locator("h1").inner_text() == title
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert widget.host.evaluate("(host) => host.ui.root.style.colorScheme") == scheme
    paper = Image.open(io.BytesIO(page.screenshot())).convert("L").getpixel((1, 1))
    assert (paper < 128) == (scheme == "dark")
    assert visit("", base=address, java_script_enabled=False).locator("img").is_visible()
