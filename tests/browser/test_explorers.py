"""Every explorer, moved by its real controls, against Python."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import covary

from .explorer_answers import heat_map_kernel, turn
from .widget import KINDS, each_explorer


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"converter"}))
def test_every_control_at_each_end_agrees_with_python(explore, kind):
    widget = explore(kind)
    start = widget.check()
    widget.sweep()
    for menu in widget.host.locator("select").all():
        for option in menu.locator("option").all()[1 : 4 if kind == "face-mixer" else None]:
            menu.select_option(element=option.element_handle())
            value = option.get_attribute("value")
            assert widget.check()[menu.get_attribute("name")] == value
            if kind != "face-mixer":  # its menus only set the sliders
                widget.sweep()
    for ring in widget.host.locator(".cx-handle").all():
        for key in ("ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"):
            ring.evaluate(
                """(ring, key) => { for (let i = 0; i < 50; i++)
                ring.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: true })); }""",
                key,
            )
            widget.check()
    assert widget.check() != start
    widget.press("Reset")
    assert widget.check() == start


@each_explorer
def test_by_touch_on_a_dark_phone(explore, kind):
    widget = explore(kind, width=360, color_scheme="dark", has_touch=True)
    start = widget.check()
    assert widget.host.evaluate("(host) => host.ui.root.style.colorScheme") == "dark"
    if kind == "converter":
        widget.control("length_scale").fill("3")
    else:
        target = widget.host.locator(".cx-handle, input[type=range]:visible").first
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        widget.drag((x, y), (x - 20, y), (x - 25, y), finger=True)
    assert widget.check() != start


@pytest.mark.parametrize("name", ["gaussian", "imq_c", "wae", "linear"])
def test_the_heat_map_has_matplotlibs_colours_and_follows_the_mouse(explore, name):
    widget = explore("heat-map")
    widget.control("kernel").select_option(name)
    widget.page.mouse.move(*widget.place([4.95, -4.95]))
    state = widget.check()
    assert state["cell"] == [5, -5]

    k = heat_map_kernel(state)
    # At the centres of pixels, so a map drawn in blocks would fail. The ring's row is on top.
    side = round(widget.host.evaluate("(host) => host.ui.panels[0].area.width"))
    K = k((np.arange(side) + 0.5) * 10 / side - 5)
    top = max(1, np.abs(k([-5, 5])).max())
    colours = (
        plt.get_cmap("RdBu", 4096)(K / top / 2 + 0.5)
        if K.min() < 0
        else plt.get_cmap("Blues", 4096)(K / top)
    )
    drawn = widget.drawn(0, (side, side))
    assert np.abs(drawn - 255 * colours[..., :3])[2:-1, 1:-1].max() < 4


def test_a_click_adds_an_observation_and_another_removes_it(explore):
    widget = explore("gaussian-process")
    counts = []
    for act in ["click", "click", "Enter", "Clear"]:
        if act == "click":
            widget.host.locator(".cx-frame").click(position={"x": 200, "y": 30})
        elif act == "Enter":
            widget.host.locator(".cx-handle").press("Enter")
        else:
            widget.press("Clear")
        counts.append(len(widget.check()["seen"]) // 2)
    assert counts == [4, 3, 4, 0]


def test_painting_hides_pixels(explore):
    widget = explore("fill-in")
    widget.press("Clear")
    assert widget.check()["painted"] == []
    widget.host.locator(".cx-handle").press("Enter")
    assert len(widget.check()["painted"]) == 9
    widget.host.locator(".cx-frame").first.click(position={"x": 1, "y": 1})
    assert len(widget.check()["painted"]) == 13


def test_the_wae_is_matched_once_beta_is_free(explore):
    widget = explore("match-wae")
    widget.type("s", 2)
    assert "no match" in widget.host.inner_text()
    widget.control("exponent").select_option("free")
    widget.type("beta", 1)
    assert "an exact match" in widget.host.inner_text()


@pytest.mark.parametrize(
    ("first", "second", "params"),
    [
        ("imq_c", "imq", {"c": 2}),
        ("wae", "inverse_quadratic", {"C": 4}),
        ("gaussian", "gaussian_gamma", {"length": 0.5}),
    ],
)
def test_the_fingerprints_coincide_at_the_librarys_conversion(
    explore, first, second, params
):
    (value,), found = params.values(), covary.convert(first, second, **params)
    widget = explore("same-kernel", {"first": first, "firstValue": value, "second": second})
    assert widget.readout("verdict") == "different"
    (converted,) = found.params.values()
    widget.type("secondValue", converted)
    widget.check()
    assert widget.readout("verdict") == f"the same: first = {found.factor:g} × second"


def test_only_the_periodic_kernel_of_distance_gives_a_negative_variance(explore):
    widget = explore("periodic-plane")
    assert widget.readout("verdict") == "possible"
    widget.drag(widget.place(widget.check()["point"]), widget.place([0, 1]))
    assert widget.check()["point"] == [0, 1]
    assert widget.readout("verdict").startswith("negative")
    widget.control("form").select_option("periodic")
    assert widget.readout("variance of f(P) + f(Q) − 2f(O)") == "0"
    assert widget.readout("verdict") == "possible"


def test_the_varimax_button_finds_the_librarys_answer(explore):
    widget = explore("rotation")
    widget.press("Varimax")
    turned = widget.data["W"] @ turn(widget.check()["angle"])
    best = covary.varimax(widget.data["W"])[0]
    assert np.allclose(np.sort(np.abs(turned)), np.sort(np.abs(best)), atol=0.01)


def test_rounding_residue_reads_zero(explore):
    rows = explore("loadings", {"W": [0.9, 0.3, -0.25, 0.75, -0.3, 0.8]})
    assert rows.readout("row 1 · row 2") == "0"
    odd = [-2.1, -1.3, -0.7, 0.4, 0.7, -0.4, 2.1, 1.3]
    process = explore("gaussian-process", {"seen": odd, "ring": [0, 0], "noise": 0.01})
    assert process.readout("mean and standard deviation there").startswith("0, ")
    line = {"kernel": "linear", "linear.sigma": 0.1, "linear.sigma_b": 0.3, "cell": [3, -3]}
    assert explore("heat-map", line).readout("k") == "0"


def test_a_kernels_far_tail_is_no_residue(explore):
    shown = explore("heat-map", {"cell": [5, -5]}).readout("k")
    assert float(shown) == pytest.approx(0.64 * np.exp(-50 / 0.64), rel=1e-3, abs=0)


def test_the_process_gains_no_observation_by_accident(explore):
    widget = explore("gaussian-process")
    before, mouse = widget.check()["seen"], widget.page.mouse
    for path in ([[3, 0], [4, -2]], [[4, -2], [2, -2], [4, -2]], [[0, 2], [-2, 2]]):
        widget.drag(*map(widget.place, path))
    for label in ([0, -3.6], [-5.5, 0]):
        mouse.click(*widget.place(label))
    mouse.click(*widget.place([0, 2]), button="right")
    assert (widget.check()["seen"], widget.check()["ring"]) == (before, [4, -2])

    for key in ["Shift+ArrowUp"] * 15 + ["Enter"]:
        widget.host.locator(".cx-handle").press(key)
    assert widget.check()["seen"] == [*before, 4, 3]


def test_a_right_click_paints_nothing(explore):
    widget = explore("fill-in", {"painted": []})
    widget.page.mouse.click(*widget.place([3, 3]), button="right")
    assert widget.check()["painted"] == []


def test_the_units_hint_holds_in_the_order_given(explore):
    widget = explore("units")
    hint = widget.host.locator(".cx-hint").inner_text()
    assert hint.index("noise") < hint.index("units")

    def third_loadings():
        return [float(widget.readout(m).split(",")[2]) for m in ("PCA", "PPCA", "FA")]

    start = third_loadings()
    for noise in ("1.5", "3", "6"):
        widget.type("noise", noise)
        noisy = third_loadings()
        assert list(np.sign(np.subtract(noisy, start))) == [1, 1, -1]
    for key in ("Home", "End"):
        widget.control("scale").press(key)
        assert list(np.equal(third_loadings(), noisy)) == [False, False, True]


def test_the_family_hint_holds_on_both_sides_of_the_half_width(explore):
    curve = "(host, beta) => [0.5, 1, 2].map((r) => host.ui.f.family({ r, beta, half: 1 }))"
    host = explore("family").host
    rises = np.diff([host.evaluate(curve, beta) for beta in (0.25, 0.5, 2, 100)], axis=0)
    assert np.all(np.sign(rises.round(9)) == [1, 0, -1])
