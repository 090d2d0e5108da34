"""An explorer on a page, handled as a reader handles it."""

import json
import re
import zlib
from functools import cache

import numpy as np
import pytest

import covary

from .explorer_answers import ANSWERS

KINDS = sorted(ANSWERS)
each_explorer = pytest.mark.parametrize("kind", KINDS)

SNAPSHOT = """(host) => ({
  state: host.ui.state,
  shown: Object.fromEntries(
    [...host.querySelectorAll("strong[data-label]")].map((e) => [e.dataset.label, e.textContent])),
  text: host.innerText,
  controls: Object.fromEntries([...host.querySelectorAll("[name]")].map((e) => {
    const box = e.type === "range" ? e.parentNode.querySelector(".cx-value") : e;
    return [e.name, e.options ? e.value : Number(box.value.replace("−", "-") || NaN)];
  })),
  sliders: [...host.querySelectorAll("[type=range]")].map((e) => e.name),
  colours: [...host.querySelectorAll("canvas")].filter((c) => c.checkVisibility()).map((c) => {
    const { left, top, width, height } = host.ui.panels.find((p) => p.canvas === c).area;
    const box = [left, top, width, height].map((x) => x * devicePixelRatio);
    const { data } = c.getContext("2d").getImageData(...box);
    return new Set(new Uint32Array(data.buffer).filter((pixel) => pixel >>> 24 > 127)).size;
  }),
})"""
CELLS = """(host, [panel, rows, columns]) => {
  const { pen, area } = host.ui.panels[panel];
  const { data, width } = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  const centres = (start, size, count) =>
    [...Array(count).keys()].map((i) => Math.floor(start + (size * (i + 0.5)) / count));
  const at = (i) => [...data.slice(4 * i, 4 * i + 3)];
  return JSON.stringify(centres(area.top, area.height, rows).map((y) =>
    centres(area.left, area.width, columns).map((x) => at(y * width + x))));
}"""


class Widget:
    def __init__(self, page, kind, nth=0):
        self.page, self.kind = page, kind
        self.host = page.locator(f"covary-{kind}").nth(nth)
        self.host.scroll_into_view_if_needed()
        self.data = self.sent(self.host)

    def sent(self, host):
        """The data that Python put on the page for an explorer."""
        spec = json.loads(host.get_attribute("data-spec"))
        return spec["data"] | {
            name: self.sent(self.page.locator(f"#explore-{lender}"))[name]
            for name, lender in spec["borrowed"].items()
        }

    def control(self, name):
        return self.host.locator(f"[name='{name}']")

    def box(self, name):
        """Where a slider's value is typed."""
        return self.host.locator(f".cx-slider:has([name='{name}']) .cx-value")

    def type(self, name, text):
        self.box(name).fill(str(text))
        self.box(name).press("Enter")

    def drag(self, *path, finger=False):
        """Press at the first place on the screen, move straight to each other, and let go."""
        if finger:
            screen = self.page.context.new_cdp_session(self.page)
            phases = ["touchStart", *["touchMove"] * (len(path) - 1), "touchEnd"]
            touches = [[{"x": x, "y": y}] for x, y in path]
            for phase, points in zip(phases, [*touches, []], strict=True):
                screen.send(
                    "Input.dispatchTouchEvent", {"type": phase, "touchPoints": points}
                )
            return
        self.page.mouse.move(*path[0])
        self.page.mouse.down()
        for position in path[1:]:
            self.page.mouse.move(*position)
        self.page.mouse.up()

    def press(self, label):
        self.host.get_by_role("button", name=label, exact=True).click()

    def link(self):
        self.press("Copy link")
        return self.host.get_by_label("Text to copy").input_value()

    def readout(self, label):
        return self.host.locator(f'[data-label="{label}"]').inner_text()

    def place(self, point, panel=0):
        """Where on the screen a point of a panel's axes is."""
        canvas = self.host.locator("canvas").nth(panel)
        canvas.scroll_into_view_if_needed()
        x, y = self.host.evaluate("(h, [i, p]) => h.ui.panels[i].place(p)", [panel, point])
        box = canvas.bounding_box()
        return box["x"] + x, box["y"] + y

    def drawn(self, panel, shape):
        """The red, green and blue at the centres of a grid of cells."""
        return np.array(json.loads(self.host.evaluate(CELLS, [panel, *shape])))

    def change(self):
        """Move each menu, slider, field and ring off its default."""
        if self.kind == "converter":
            self.control("to").select_option("gpytorch.RBFKernel")
        else:
            for menu in self.host.locator("select").all():
                menu.select_option(index=1)
        for control in self.host.locator("input[name]:visible, .cx-handle").all():
            control.press("ArrowUp" if self.kind != "mmd" else "ArrowRight")

    def seen(self):
        """All that the reader sees, once checked: settings, read-outs and pictures."""
        pictures = self.host.locator("canvas:visible").evaluate_all(
            "(all) => all.map((canvas) => canvas.toDataURL())"
        )
        readouts = self.host.locator(".cx-readouts").inner_text()
        return repr(self.check()), readouts, [zlib.crc32(p.encode()) for p in pictures]

    def check(self):
        """Compare the controls with the settings, and the read-outs with Python's, to
        their four digits. Give the settings."""
        now = self.host.evaluate(SNAPSHOT)
        assert not re.search(r"NaN|Infinity|undefined", now["text"])
        for name, shown in now["controls"].items():
            setting, digits = now["state"][name], 6e-4 if name in now["sliders"] else None
            assert shown == pytest.approx(setting, rel=digits, nan_ok=True)
        assert all(now["colours"]), "a panel is blank"
        for label, expected in ANSWERS[self.kind](now["state"], self.data).items():
            shown = now["shown"][label]
            if isinstance(expected, str):
                assert shown == expected
                continue
            numbers = [float(part) for part in shown.replace("−", "-").split(",")]
            wanted = pytest.approx(np.ravel(expected), rel=6e-4, abs=1e-9)
            assert numbers == wanted, (label, now["state"])
        return now["state"]

    def sweep(self):
        """Take each slider to each end by keyboard: singly, and then all together."""
        sliders = self.host.locator("input[type=range]:visible").all()
        for slider in sliders:
            reached = []
            for key in ("Home", "End"):
                slider.press(key)
                reached.append(self.check()[slider.get_attribute("name")])
            assert reached[0] < reached[1]
        for slider in sliders:
            slider.press("Home")
            self.check()


def one_page(explorers):
    """The HTML that the book writes for explorers that share a page."""
    return "".join("".join(e.wrapping(explorers[:i])) for i, e in enumerate(explorers))


@cache
def make(kind):
    arguments = []
    if kind in ("face-mixer", "pixel-covariance", "fill-in"):
        faces = covary.datasets.load_faces()
        arguments = [covary.PPCA(3).fit(faces.data), faces]
        arguments += [faces.data[:2]] * (kind == "fill-in")
    if kind == "read-loadings":
        tests = covary.datasets.load_holzinger()
        fit = covary.FactorAnalysis(3).fit(tests.data)
        arguments = [
            covary.Loadings(fit.loadings_, fit.noise_variance_, names=tests.feature_names)
        ]
    return getattr(covary.explorers, kind.replace("-", "_"))(*arguments)


@cache
def cell(kind):
    """An explorer as a notebook's cell shows it."""
    return make(kind)._repr_html_()
