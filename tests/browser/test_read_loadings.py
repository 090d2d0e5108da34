"""The explorer of any table of loadings shows what the library prints."""

import numpy as np
import pytest

import covary
from covary.explorers import read_loadings

from .widget import Widget

ROWS = """(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"""


def table_of(widget):
    """The names, and the numbers with NaN for a blank."""
    rows = widget.host.locator("tbody tr").evaluate_all(ROWS)
    numbers = [[float(text.replace("−", "-") or "nan") for text in row[1:]] for row in rows]
    return [row[0] for row in rows], np.array(numbers)


def test_each_rotation_sorted_and_cut_is_the_librarys_summary(show):
    tests = covary.datasets.load_holzinger()
    fit = covary.FactorAnalysis(3).fit(tests.data)
    mine = covary.Loadings(fit.loadings_, fit.noise_variance_, names=tests.feature_names)
    C = fit.get_covariance()
    R = C / np.sqrt(np.outer(C.diagonal(), C.diagonal()))
    widget = Widget(show("".join(read_loadings(mine).wrapping())), "read-loadings")
    widget.control("order").select_option("sorted")
    widget.type("threshold", 0.22)
    widget.press(tests.feature_names[4])
    for rotation in ["given", "varimax", "promax", "oblimin"]:
        widget.control("rotation").select_option(rotation)
        turned = mine if rotation == "given" else mine.rotate(rotation)
        frame = turned.summary(sort=True, threshold=0.22).to_frame()
        names, numbers = table_of(widget)
        assert names == list(frame.index)
        np.testing.assert_allclose(numbers[:, :4], frame.to_numpy()[:, :4], atol=0.00501)
        ties = np.where(np.arange(9) == 4, np.nan, R[4])[
            list(map(tests.feature_names.index, names))
        ]
        np.testing.assert_allclose(numbers[:, 4], ties, atol=0.00501)
        assert widget.host.locator("li").all_inner_texts() == turned.describe()
        assert widget.host.locator("tfoot tr").count() == 3 * turned.is_oblique

    strongest = np.argsort(-R[4])[1:4]
    assert widget.readout("the model's strongest correlations") == ", ".join(
        f"{tests.feature_names[d]} ({R[4, d]:.2f})" for d in strongest
    )
    widget.host.get_by_role("button", pressed=True).press("ArrowDown")
    widget.page.reload()
    assert widget.readout("variable") == names[names.index(tests.feature_names[4]) + 1]


def test_names_stay_text_and_a_full_table_fits_a_phone(show):
    odd = ["<b>x</b>", "a^2 {imq b}_{c}", "</script>'\"&amp;", "$x$", "語彙", "long" * 30]
    names = [*odd, *["same"] * 122]
    W = np.random.default_rng(0).normal(0, 40, (128, 8))
    html = read_loadings(covary.Loadings(W, names=names))._repr_html_()
    widget = Widget(show(html, width=390), "read-loadings")
    shown, numbers = table_of(widget)
    assert shown == names
    np.testing.assert_allclose(numbers[:, :8], W, atol=0.00501)
    np.testing.assert_allclose(numbers[1:, 9], W[1:] @ W[0], rtol=0.005, atol=4)
    widget.press(odd[-1])
    widget.check()
    assert widget.page.evaluate("document.documentElement.scrollWidth") == 390
    assert widget.host.locator(".cx-table").bounding_box()["height"] < 600


@pytest.mark.parametrize("W", [[0.9, -0.7, 0.5], [[3e-7], [1e-7]]])
def test_one_factor_has_no_rotation_to_choose(show, W):
    widget = Widget(
        show(read_loadings(W, rotation="promax")._repr_html_()), "read-loadings"
    )
    widget.check()
    assert widget.control("rotation").count() == 0
    np.testing.assert_allclose(table_of(widget)[1][:, 0], np.ravel(W))
