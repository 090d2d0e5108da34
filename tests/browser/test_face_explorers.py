"""The three explorers of faces, on any shape of image and beside one another."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from matplotlib.colors import to_hex

import covary
from covary.explorers import face_mixer, fill_in, pixel_covariance

from .explorer_answers import unpack
from .widget import Widget, one_page

FACES = covary.datasets.load_faces()


@pytest.mark.parametrize("shape", [(25, 25), (25, 18), (9, 16)])
def test_faces_of_any_shape_are_drawn_as_python_draws_them(show, shape):
    faces = replace(FACES, images=FACES.images[:, : shape[0], : shape[1]])
    fit = covary.PPCA(3).fit(faces.data)
    explorers = [face_mixer(fit, faces), pixel_covariance(fit, faces)]
    page = show(one_page([*explorers, fill_in(fit, faces, faces.data[:2])]))
    mixer, pixels, paint = (
        Widget(page, kind) for kind in ("face-mixer", "pixel-covariance", "fill-in")
    )

    def assert_drawn(widget, panel, face):
        drawn = widget.drawn(panel, shape)[..., 0]
        assert np.abs(drawn - 255 * face.reshape(shape).clip(0, 1)).max() < 3
        area = widget.host.evaluate("(host, i) => host.ui.panels[i].area", panel)
        assert area["height"] / area["width"] == pytest.approx(shape[0] / shape[1])

    mixer.control("start").select_option("photo0")
    assert_drawn(mixer, 1, fit.inverse_transform(fit.transform(faces.data[:1])))
    assert_drawn(pixels, 0, fit.mean_)
    for key, _ in product(["Shift+ArrowRight", "Shift+ArrowDown"], range(5)):
        pixels.host.locator(".cx-handle").first.press(key)
    assert pixels.check()["pixel"] == [shape[1] - 1, shape[0] - 1]

    paint.check()
    paint.press("Clear")
    assert_drawn(paint, 0, faces.images[0])
    page.mouse.click(*paint.place([shape[1] - 1, shape[0] - 1]))
    paint.check()
    assert to_hex(paint.drawn(0, shape)[-1, -1] / 255) == covary.plot.COLOURS["other"]


def test_a_readers_own_oblique_table_of_wide_pictures_from_0_to_255(show):
    rng, shape = np.random.default_rng(0), (6, 11)
    W, mean = rng.normal(0, 15, (66, 2)), rng.uniform(100, 150, 66)
    Phi = np.array([[1, 0.6], [0.6, 1]])
    C = W @ Phi @ W.T + 9 * np.eye(66)
    Y = rng.multivariate_normal(mean, C, 40)
    mine = covary.Loadings(W, 9, Phi)
    made = [
        f(mine, Y, shape=shape, mean=mean) for f in (face_mixer, pixel_covariance, fill_in)
    ]
    page = show(one_page(made))
    mixer, pixels, paint = (Widget(page, each.kind) for each in made)

    def assert_drawn(widget, picture):
        greys = 255 * (picture - Y.min()) / np.ptp(Y)
        assert np.abs(widget.drawn(1, shape)[..., 0].ravel() - greys).max() < 3

    mixer.control("start").select_option("photo0")
    code = Phi @ W.T @ np.linalg.solve(C, Y[0] - mean)
    assert [mixer.check()[x] for x in ("x0", "x1")] == pytest.approx(code, abs=0.005)
    assert_drawn(mixer, mean + W @ code)

    page.mouse.click(*pixels.place([9, 1], panel=1))
    assert float(pixels.readout("shared variance")) == pytest.approx(
        C[20, 20] - 9, rel=0.03
    )

    row, column = np.indices(shape).reshape(2, -1) * 16 // np.c_[list(shape)]
    seen = ~np.isin(16 * row + column, paint.check()["painted"])
    weights = np.linalg.solve(C[seen][:, seen], (Y[0] - mean)[seen])
    assert_drawn(paint, mean + C[:, seen] @ weights)


def test_a_bare_array_and_a_shape_are_enough(show):
    W = np.outer(np.arange(12.0) - 3, [1e-6, 2e-6])
    made = [f(W, shape=(4, 3)) for f in (face_mixer, pixel_covariance)]
    page = show("".join(each._repr_html_() for each in made))
    mixer, pixels = (Widget(page, each.kind) for each in made)
    mixer.type("x1", 2)
    greys = mixer.drawn(1, (4, 3))[..., 0].ravel()
    assert np.all(np.diff(greys) > 0)
    assert pixels.check()["pixel"] == [2, 3]
    assert float(pixels.readout("shared variance")) == pytest.approx(
        3.2e-10, rel=1e-3, abs=0
    )
    assert "uniqueness" not in pixels.host.inner_text()


@pytest.mark.parametrize("order", ["AB", "BA", "BB", "AA"])
def test_an_explorer_shows_its_own_fit_and_equal_data_is_sent_once(show, order):
    fits = {"A": covary.PPCA(3).fit(FACES.data), "B": covary.PPCA(2).fit(FACES.data[:50])}
    last = pixel_covariance(fits["B"], FACES)
    html = one_page([*(face_mixer(fits[name], FACES) for name in order), last])
    assert html.count(last.data["W"]["bytes"]) == 1
    widget = Widget(show(html), "pixel-covariance")
    widget.data = last.data
    widget.check()


def test_packed_images_are_within_half_a_step_of_the_fit():
    fit = covary.PPCA(3).fit(FACES.data)
    W = unpack(face_mixer(fit, FACES).data["W"])
    assert np.all(np.abs(W - fit.components_).max(axis=1) <= np.ptp(W, axis=1) / 509)
