"""covary.Table's colours."""

import re

import numpy as np
import pytest

import covary


def tints(table):
    return re.findall(r"rgba\((\d+),\d+,(\d+),([\d.]+)\)\">([^<]*)", table._repr_html_())


def test_positive_cells_are_blue_and_negative_ones_red():
    rows = [["a", 0.8, -0.4], ["<b>", 0.1, 0.2]]
    shades = [[np.nan, 0.8, -0.4], [np.nan] * 3]
    table = covary.Table(["", "F1", "F2"], rows, shades=shades, digits=1)
    found = {text: (int(b) > int(r), float(alpha)) for r, b, alpha, text in tints(table)}
    assert found.keys() == {"0.8", "-0.4"}
    assert found["0.8"][0]
    assert not found["-0.4"][0]
    assert found["0.8"][1] == 2 * found["-0.4"][1]
    assert repr(table) == repr(covary.Table(["", "F1", "F2"], rows, digits=1))


@pytest.mark.parametrize(
    ("shades", "message"),
    [([[0.5]], r"shape of the rows, \(1, 2\)"), ([[0, 2]], "-1 to 1")],
)
def test_shades_that_do_not_fit_are_refused(shades, message):
    with pytest.raises(ValueError, match=message):
        covary.Table("ab", [[1, 2]], shades=shades)
