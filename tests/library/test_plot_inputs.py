"""The plots take a reader's own table of loadings, and pictures of any shape."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covary
from covary import plot

W = np.array([[0.9, 0.0], [0.8, 0.1], [0.7, -0.4], [0.1, 0.6], [0.0, 0.8]])
NAMES = ["calm", "rested", "tense", "quick", "bold"]


def texts(ax):
    return [text.get_text() for text in ax.texts]


@pytest.mark.parametrize(
    "table", [W, W.tolist(), pd.DataFrame(W, NAMES), covary.Loadings(W, names=NAMES)]
)
def test_any_table_of_loadings_is_drawn(table):
    assert_allclose(plot.loadings(table).images[0].get_array(), W)
    said = texts(plot.path_diagram(table))
    assert {"0.90", "−0.40", "0.19", "0.35"} <= set(said)  # two loadings, two uniquenesses
    assert "0.10" not in said
    assert ("tense" in said) == isinstance(table, pd.DataFrame | covary.Loadings)


@pytest.mark.parametrize(("scale", "first"), [(1000, "900"), (0.001, "0.00090")])
def test_a_table_in_its_own_units_is_not_called_standardised(scale, first):
    ax = plot.loadings(scale * W)
    assert texts(ax)[0] == first
    assert ax.images[0].colorbar.ax.get_ylabel() == "loading"
    assert ax.images[0].get_clim() == pytest.approx((-0.9 * scale, 0.9 * scale))
    said = texts(plot.path_diagram(scale * W))
    assert first in said
    assert said.count("") == 6  # the arrows
    assert not {"uniqueness", "nan"} & set(said)


@pytest.mark.parametrize("draw", [plot.loadings, plot.path_diagram])
def test_a_transposed_table_is_questioned(draw):
    with pytest.raises(ValueError, match="transposed"):
        draw(W.T)


@pytest.mark.parametrize(
    ("draw", "table"),
    [
        (plot.residuals, W),
        (plot.residuals, covary.Loadings(W)),
        (plot.scree, covary.Loadings(W)),
    ],
)
def test_a_table_is_not_enough_for_residuals_or_eigenvalues(draw, table):
    with pytest.raises(ValueError, match="which a table of loadings does not hold"):
        draw(table)


def test_a_scree_plot_of_what_looks_like_loadings_says_so():
    with pytest.warns(UserWarning, match="Is this a table of loadings"):
        plot.scree(W)
    plot.scree(np.random.default_rng(0).normal(size=(30, 4)))  # a warning would fail


def test_the_table_of_a_fit_still_has_its_residuals():
    fit = covary.fit_factors(covary.datasets.load_holzinger().data, 2)
    drawn = plot.residuals(covary.Loadings.of(fit)).images[0].get_array()
    assert_allclose(drawn[:, 0], fit.residual_correlations()[1:, 0])


@pytest.mark.parametrize("shape", [(6, 10), (40, 5), (1, 30), (3, 3)])
def test_rows_of_pictures_have_any_height_and_width(shape):
    pictures = np.random.default_rng(0).random((4, *shape))
    rows = {"mine": pictures.reshape(4, -1), "centred": pictures - 0.5}
    figure = plot.face_rows("alt", shape, rows, signed=["centred"])
    figure.canvas.draw()
    strip = figure.axes[0].images[0].get_array()
    assert_allclose(strip.compressed(), np.hstack(list(pictures)).ravel())
    assert figure.get_supxlabel() == ""
    assert 2 * figure.dpi < figure.axes[-1].bbox.width < figure.bbox.width  # the colour bar


@pytest.mark.parametrize("shape", [(8,), (2.5, 4), (0, 4), "faces"])
def test_a_picture_has_a_height_and_a_width(shape):
    with pytest.raises(ValueError, match=r"\(height, width\)"):
        plot.face_rows("alt", shape, {"": np.zeros((1, 8))})
