"""Why two tables of loadings differ."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from programs import TABLES, TESTS, array, common, table

import covary
from covary import Loadings, compare_loadings

KINDS = dict.fromkeys(TABLES, "turned") | {
    **dict.fromkeys(
        ["psych_fa", "psych_pa_varimax", "statsmodels", "factor_analyzer"], "fitting"
    ),
    **dict.fromkeys(["psych_principal", "sklearn_pca"], "model"),
    "sklearn_fa": "units",
}
ONE_MODEL = [name for name, kind in KINDS.items() if kind == "turned"]
L = array("factanal")
FIT = covary.FactorAnalysis(3).fit(TESTS)


@pytest.mark.parametrize("name", TABLES)
def test_each_programs_table_is_sorted_rightly(name):
    gap = np.abs(common(table(name)) - L @ L.T).max()
    for match in (compare_loadings(L, table(name)), compare_loadings(table(name), L)):
        assert (match.kind, match.same) == (KINDS[name], KINDS[name] == "turned")
        assert_allclose(match.gap, gap, atol=1e-12)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("printed", [{}, {"correlations": False}, {"cut": 0.1}], ids=str)
def test_and_as_a_paper_would_print_it(name, printed):
    # A fit knows its data's units, so scikit-learn's raw table is its own model too.
    expected = "turned" if name == "sklearn_fa" else KINDS[name]
    assert compare_loadings(FIT, table(name, 2, **printed)).kind == expected


@pytest.mark.parametrize("name", ONE_MODEL)
def test_two_printed_tables_of_one_model(name):
    assert compare_loadings(table("psych_ml_oblimin", 2), table(name, 2)).same


def planted(rng, D, M):
    W = 0.12 * rng.normal(size=(D, M))
    W[np.arange(D), np.arange(D) % M] = rng.uniform(0.4, 0.8, D)
    return W * np.minimum(1, 0.9 / np.linalg.norm(W, axis=1))[:, None]


@pytest.mark.parametrize(("D", "M"), [(3, 1), (6, 2), (25, 5), (128, 8)])
def test_rounding_never_parts_one_model_and_a_changed_loading_does(rng, D, M):
    for _ in range(10):
        W = planted(rng, D, M)
        leaning = Loadings(W).rotate("promax")
        Phi = leaning.factor_correlation.round(2)
        printed = Loadings(leaning.loadings.round(2), factor_correlation=Phi)
        assert compare_loadings(W.round(2), printed).same
        W[-1, 0] += 0.06
        assert (
            compare_loadings(Loadings(W.round(2), None, np.eye(M)), printed).same is False
        )


def test_order_and_sign_are_found_and_shown():
    theirs = L[:, [2, 0, 1]] * [1, -1, 1]
    match = compare_loadings(L, theirs)
    assert_allclose(theirs[:, match.order] * match.signs, L)
    assert_allclose(match.aligned, L, atol=1e-12)
    assert "columns −2, 3, 1" in match.reason
    assert match.evidence.rows[4][:3] == ["x4", "0.86", "0.86"]
    assert match.reason in str(match)
    assert "columns −2, 3, 1" in match._repr_html_()
    assert "the same table" in compare_loadings(L, L).reason


def test_the_second_is_put_on_the_firsts_leaning_axes():
    match = compare_loadings(table("lavaan_efa"), table("factanal_promax"))
    assert_allclose(match.aligned, array("lavaan_efa"), atol=1e-4)


def test_missing_factor_correlations_are_recovered_or_asked_for():
    match = compare_loadings(L, array("psych_ml_oblimin"))
    assert match.same
    assert "correlations 0.33, 0.22, 0.27" in match.reason
    neither = compare_loadings(array("factanal_promax"), array("psych_ml_oblimin"))
    assert (neither.same, neither.kind) == (None, "undecided")
    little = compare_loadings(FIT, table("factanal_promax", 2, correlations=False, cut=0.3))
    assert little.same is not False


@pytest.mark.parametrize("stretch", [[1.15, 1, 1], [0.8, 1.1, 1], [0.7, 0.7, 0.7]])
def test_a_stretched_column_is_no_rotation(stretch):
    assert compare_loadings(L, L * stretch).same is False


def test_variables_are_matched_by_name():
    theirs = pd.DataFrame(L, TESTS.columns).sort_index()
    assert compare_loadings(FIT, theirs).same
    assert not compare_loadings(FIT, theirs.to_numpy()).same
    with pytest.raises(ValueError, match=r"do not match.*cube"):
        compare_loadings(FIT, theirs.rename({"cubes": "cube"}))
    with pytest.raises(ValueError, match="9 variables and the second 8"):
        compare_loadings(FIT, L[1:])
    with pytest.raises(ValueError, match="transposed"):
        compare_loadings(FIT, FIT.components_)


def test_other_units():
    units = np.logspace(-3, 3, 9)
    match = compare_loadings(FIT, covary.FactorAnalysis(3).fit(TESTS * units))
    assert (match.same, match.kind) == (True, "units")
    match = compare_loadings(L, L * units[:, None])
    assert (match.same, match.kind) == (False, "units")
    assert "from 0.001 to 1e+03" in match.reason
    reverse = covary.FactorAnalysis(3).fit(TESTS.assign(sentence=-TESTS.sentence))
    assert "sentence scored the other way" in compare_loadings(FIT, reverse).reason


def test_other_models():
    for other, words in [
        (covary.FactorAnalysis(2).fit(TESTS), "3 factors against 2"),
        (covary.FactorAnalysis(0).fit(TESTS), "3 factors against 0"),
        (covary.PPCA(3).fit(TESTS), "FactorAnalysis against PPCA"),
        (array("psych_principal"), "second explains more"),
    ]:
        match = compare_loadings(FIT, other)
        assert (match.same, match.kind) == (False, "model")
        assert words in match.reason
    assert compare_loadings([0.9, 0.7, 0.5], [0.876, 0.831, 0.711]).kind == "model"
    assert compare_loadings(L, np.column_stack([L, np.zeros(9)])).same


@pytest.mark.parametrize("D", [1999, 2001])
@pytest.mark.parametrize("size", [1e-4, 1e4])
def test_long_tables_in_their_own_units(rng, D, size):
    W, R = size * rng.normal(size=(D, 4)), np.linalg.qr(rng.normal(size=(4, 4)))[0]
    assert compare_loadings(W, W @ R).same
    other = W @ R
    other[D // 2] = size * rng.normal(size=4)
    match = compare_loadings(W, other)
    assert match.same is False
    assert_allclose(match.gap, np.abs(W @ W.T - other @ other.T).max())


@pytest.mark.parametrize("digits", [2, 15])
@pytest.mark.parametrize("name", ["psych_ml_oblimin", "factanal_promax", "lavaan_efa"])
def test_a_structure_matrix_is_recognised(name, digits):
    structure = (array(name) @ TABLES[name]["factor_correlation"]).round(digits)
    for which, match in [
        ("second", compare_loadings(FIT, structure)),
        ("first", compare_loadings(structure, Loadings(L, None, np.eye(3)))),
    ]:
        assert match.same
        assert f"{which} table is a structure matrix" in match.reason
    assert compare_loadings(structure, L).same


def test_one_printed_column_of_length_one_is_no_eigenvector():
    assert compare_loadings([0.5] * 4, [0.52, 0.49, 0.5, 0.5]).kind == "fitting"
    assert_allclose(Loadings([0.7, 0.5, 0.5, 0.1]).communalities, [0.49, 0.25, 0.25, 0.01])


def test_a_trifling_lean_does_not_explain_another_way_of_fitting():
    printed = table("psych_fa", 2), table("factanal", 2)
    assert (
        compare_loadings(*printed).kind
        == compare_loadings(*printed[::-1]).kind
        == "fitting"
    )
