"""A reader's own table of loadings: taking it in, turning it, and saying what it shows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_equal
from programs import TABLES, TESTS, array, common, table
from scipy.optimize import minimize
from sklearn import decomposition
from sklearn.exceptions import NotFittedError

import covary
from covary import Loadings

ROTATIONS = [None, "varimax", "promax", "oblimin"]
L = array("factanal")
NAMES = list(TESTS.columns)


@pytest.mark.parametrize("start", ["factanal", "lavaan_efa", "statsmodels_ml"])
@pytest.mark.parametrize(
    ("rotation", "program"),
    [("oblimin", "psych_ml_oblimin"), ("promax", "factanal_promax")],
)
def test_any_table_of_the_model_turns_into_the_programs_own(start, rotation, program):
    turned = table(start).rotate(rotation)
    assert_allclose(turned.loadings, array(program), atol=1e-3)
    assert_allclose(
        turned.factor_correlation, TABLES[program]["factor_correlation"], atol=1e-3
    )


def test_the_estimators_oblimin_is_psychs():
    fa = covary.FactorAnalysis(3, rotation="oblimin").fit(TESTS)
    assert_allclose(fa.standardized_loadings_, array("psych_ml_oblimin"), atol=1e-4)
    Phi = TABLES["psych_ml_oblimin"]["factor_correlation"]
    assert_allclose(fa.factor_correlation_, Phi, atol=1e-4)
    assert_allclose(fa.score(TESTS), covary.FactorAnalysis(3).fit(TESTS).score(TESTS))


def quartimin(L):
    return np.sum(np.sum(L**2, axis=1) ** 2) - np.sum(L**4)


@pytest.mark.parametrize("seed", range(4))
def test_oblimin_is_no_worse_than_a_general_optimiser_from_many_starts(seed):
    rng = np.random.default_rng(seed)
    A = rng.normal(size=(12, 3))

    def value(flat):
        axes = flat.reshape(3, 3) / np.linalg.norm(flat.reshape(3, 3), axis=0)
        return quartimin(A @ np.linalg.inv(axes).T)

    best = min(minimize(value, rng.normal(size=9)).fun for _ in range(8))
    pattern, turn = covary.oblimin(A)
    assert quartimin(pattern) <= best + 1e-8
    assert_allclose(np.linalg.inv(turn.T @ turn).diagonal(), 1)
    assert_allclose(covary.oblimin(A[::-1] * 1e-4)[0][::-1] * 1e4, pattern, atol=1e-6)


def test_oblimins_further_starts_leave_a_local_optimum(monkeypatch):
    dense, sparse, small = (np.random.default_rng(seed) for seed in (17, 116, 7))
    A = dense.normal(size=(9, 4)) * (sparse.random((9, 4)) < 0.6)
    A += 0.01 * small.normal(size=(9, 4))
    best = quartimin(covary.oblimin(A)[0])
    monkeypatch.setattr("covary.factors.rotation._STARTS", 1)
    assert quartimin(covary.oblimin(A)[0]) > 1.5 * best


@pytest.mark.parametrize("rotation", ROTATIONS)
def test_a_fit_and_its_numbers_read_alike(rotation):
    fa = covary.FactorAnalysis(3, rotation=rotation).fit(TESTS)
    other = covary.FactorAnalysis(3, rotation="promax").fit(TESTS)
    bare = Loadings(
        other.loadings_, other.noise_variance_, other.factor_correlation_, None, NAMES
    )
    for turned in (Loadings.of(other).rotate(rotation), bare.rotate(rotation)):
        assert_allclose(turned.loadings, fa.loadings_, atol=1e-5)
        assert_allclose(turned.uniquenesses, fa.uniquenesses_, atol=1e-6)
        assert turned.describe() == fa.result_.describe()


@pytest.mark.parametrize("rotation", ROTATIONS)
def test_codes_correct_the_scale_and_turn_with_the_table(rng, rotation):
    W, X = (
        rng.normal(size=(40, 3)),
        5 + rng.normal(size=(200, 3)) @ rng.normal(size=(3, 3)) / 50,
    )
    mine = Loadings(W, codes=X).rotate("promax").rotate(rotation)
    assert_allclose(common(mine), np.cov(W @ X.T, bias=True), atol=1e-12)
    assert_allclose(np.cov(mine.codes.T, bias=True), mine.factor_correlation, atol=1e-8)
    assert_allclose(mine.codes @ mine.loadings.T + mine.mean_shift, X @ W.T, atol=1e-9)


def test_as_many_codes_as_factors_leave_one_factor_empty(rng):
    W, X = rng.normal(size=(50, 4)), rng.normal(size=(4, 4))
    mine = Loadings(W, codes=X).rotate(None)
    assert_allclose(common(mine), np.cov(W @ X.T, bias=True), atol=1e-12)
    assert "Factor 4 has no large loading." in mine.describe()
    with pytest.raises(ValueError, match="a factor here is empty"):
        mine.rotate("oblimin")


@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, np.float32, np.asfortranarray, pd.DataFrame, np.ma.array]
)
def test_any_form_gives_the_same_reading(form):
    assert str(Loadings(form(L.round(2))).summary()) == str(Loadings(L.round(2)).summary())


def test_one_factor_may_be_a_list_or_a_series():
    assert Loadings([1, 2, 3]).loadings.tolist() == [[1], [2], [3]]
    assert Loadings(pd.Series({"a": 0.5, "b": 0.7})).names == ("a", "b")


def test_the_table_is_copied_and_survives_pickling():
    mine = Loadings(given := L.copy())
    given[:] = 0
    assert_equal(pickle.loads(pickle.dumps(mine)).loadings, L)


def test_psychs_extra_columns_are_not_factors():
    h2 = np.sum(L**2, axis=1)
    frame = pd.DataFrame(L, NAMES, ["ML1", "ML3", "ML2"]).assign(h2=h2, u2=1 - h2, com=1.2)
    mine = Loadings(frame.round(2))
    assert_equal(mine.standardized_loadings, L.round(2))
    assert_equal(mine.uniquenesses, (1 - h2).round(2))


def test_labelled_parts_are_matched_by_label():
    fa = covary.FactorAnalysis(3, rotation="oblimin").fit(TESTS)
    W = pd.DataFrame(fa.loadings_, NAMES, list("pqr"))
    Phi = pd.DataFrame(fa.factor_correlation_, list("pqr"), list("pqr")).loc[::-1, ::-1]
    mine = Loadings(W, pd.Series(fa.noise_variance_, NAMES).sort_index(), Phi)
    assert_allclose(mine.uniquenesses, fa.uniquenesses_, atol=1e-6)
    assert_allclose(common(mine) + np.diag(mine.noise_variance), fa.get_covariance())


def test_one_triangle_of_the_factor_correlations_is_enough():
    mine = Loadings(L[:, :2], factor_correlation=[[1, np.nan], [0.3, 1]])
    assert mine.factor_correlation.tolist() == [[1, 0.3], [0.3, 1]]


@pytest.mark.parametrize(
    ("W", "more"),
    [
        (L.T, {}),
        (L.T, {"names": NAMES}),
        (L.T, {"noise_variance": np.ones(9)}),
        (L.T, {"codes": np.eye(5, 3)}),
        (L.T, {"factor_correlation": np.eye(3)}),
        (pd.DataFrame(L[:3].T, ["Factor 1", "Factor 2", "Factor 3"], NAMES[:3]), {}),
    ],
)
def test_a_transposed_table_gets_a_question(W, more):
    with pytest.raises(ValueError, match=r"Is this table transposed\?"):
        Loadings(W, **more)


def test_more_factors_than_variables_are_read_if_the_codes_agree(rng):
    assert Loadings(L.T, codes=rng.normal(size=(20, 9))).n_components == 9


@pytest.mark.parametrize(
    ("W", "more", "message"),
    [
        (np.where(L < 0.1, np.nan, L), {"names": NAMES}, "blank.*cubes.*write 0"),
        (np.ones((5, 9, 3)), {}, "covary.align"),
        (np.ones((0, 3)), {}, "0 sample"),
        (TESTS.corr(), {}, "correlation matrix"),
        (pd.DataFrame(L).assign(item=NAMES), {}, "'item' is not numeric"),
        (L, {"names": NAMES[:4]}, "list of 9"),
        (L, {"names": "abcdefghi"}, "list of 9"),
        (L, {"noise_variance": -1}, "negative"),
        (L, {"noise_variance": np.ones(4)}, "one number or 9"),
        (L, {"factor_correlation": np.eye(2)}, "3 x 3"),
        (L, {"factor_correlation": 2 * np.eye(3)}, "1 on its diagonal"),
        (L, {"factor_correlation": np.ones((3, 3))}, "singular"),
        (L, {"factor_correlation": np.tri(3)}, "factor_correlation.*not symmetric"),
        (L, {"codes": np.eye(5, 2)}, r"\(N, 3\)"),
        (L, {"codes": np.ones((5, 3))}, "must vary"),
        (L, {"codes": np.eye(3), "factor_correlation": np.eye(3)}, "codes or"),
        (2 * L, {"standardized": True}, "not standardised"),
    ],
)
def test_bad_input_is_named(W, more, message):
    with pytest.raises(ValueError, match=message):
        Loadings(W, **more)


def test_another_librarys_fit_and_an_unfitted_one_are_named():
    with pytest.raises(TypeError, match=r"components_\.T"):
        Loadings.of(decomposition.FactorAnalysis(2).fit(TESTS))
    with pytest.raises(NotFittedError):
        Loadings.of(covary.PPCA(2))


def test_the_summary_sorts_cuts_and_exports():
    frame = Loadings(L, names=NAMES).summary(sort=True, threshold=0.3).to_frame()
    assert list(frame.index[:4]) == ["sentence", "paragraph", "word_meaning", "lozenges"]
    expected = pd.DataFrame(np.where(np.abs(L) < 0.3, np.nan, L), NAMES).loc[frame.index]
    assert_equal(frame.iloc[:, :3].to_numpy(), expected.to_numpy())
    assert_allclose(frame.loc[NAMES, "Communality"], np.sum(L**2, axis=1))
    again = Loadings(Loadings(L, names=NAMES).summary().to_frame())
    assert_allclose(again.standardized_loadings, L)
    with pytest.raises(ValueError, match="threshold"):
        Loadings(L).summary(threshold=-1)


def test_names_stay_text():
    html = (
        Loadings([0.8, 0.7, 0.1], names=["<script>", "a&b", "<b>"]).summary()._repr_html_()
    )
    assert "<script>" not in html
    assert "<b>" not in html
    assert "&lt;script&gt; and a&amp;b go together" in html


def test_the_sentences_say_what_was_planted():
    planted = {
        "a": [0.8, 0, 0, 0],
        "b": [0.7, 0, 0, 0],
        "c": [-0.6, 0, 0.1, 0],
        "d": [0.4, 0.6, 0, 0],
        "e": [0, -0.7, 0, 0],
        "f": [0, 0, 0.9, 0],
        "g": [0.1, 0.2, 0, 0.1],
    }
    assert Loadings(pd.DataFrame(planted).T).describe() == [
        "On factor 1, a, b and d go together, and c goes the other way.",
        "On factor 2, d and e go opposite ways.",
        "Factor 3 rests on f alone.",
        "More than one factor has a large loading for d.",
        "Factors 2 and 3 are thin: fewer than 3 large loadings do not pin a factor down.",
        "Factor 4 has no large loading.",
        "The factors explain 48% of a variable's variance, on average.",
        "Poorly explained, at under 30%: g (6%).",
        "No noise was given, so the table is read as standardised.",
        "A loading counts as large from 0.3, of either sign.",
    ]


@pytest.mark.parametrize(
    "W",
    [
        3 * L,
        L / 20,
        array("sklearn_pca"),
        array("sklearn_pca").round(2),
        np.tile(L, (60, 1)),
    ],
)
def test_no_share_of_variance_is_claimed_for_a_table_in_unknown_units(W):
    mine = Loadings(W)
    assert np.isnan(mine.uniquenesses).all()
    assert "%" not in str(mine.summary())
    assert "Communality" not in mine.summary().header


def test_the_reader_may_say_whether_the_table_is_standardised():
    assert Loadings(L, standardized=False).variance is None
    assert_allclose(
        Loadings(L / 20, standardized=True).communalities, np.sum(L**2, 1) / 400
    )


def test_groups_in_unknown_units_do_not_depend_on_those_units():
    units = np.linspace(2, 9, 9)[:, None]
    first = Loadings(L * units, names=NAMES).describe()[0]
    assert first == "On factor 1, word_meaning, sentence and paragraph go together."


@pytest.mark.parametrize("seed", range(20))
def test_any_table_gets_a_short_reading_and_keeps_its_model(seed):
    rng = np.random.default_rng(seed)
    M = rng.integers(1, 6)
    W = rng.normal(size=(rng.choice([M, M + 1, 30, 700]), M)) * 10.0 ** rng.integers(-3, 3)
    W *= rng.random(W.shape) < rng.choice([0.3, 1])
    mine = Loadings(W, rng.choice([None, 0, 0.5]))
    for rotation in ROTATIONS if np.linalg.matrix_rank(W) == M else ROTATIONS[:2]:
        turned = mine.rotate(rotation)
        assert_allclose(common(turned), W @ W.T, atol=1e-9 * np.abs(W).max() ** 2)
        assert 0 < len(" ".join(turned.describe())) < 1500
        assert "nan" not in str(turned.summary(sort=True))


def test_a_pattern_as_r_prints_it_with_blanks_and_a_loading_above_one():
    pattern = [[0.36, 0.47], [0, 0.67], [0, 0.93], [0, 0.51], [1.02, 0], [0.81, 0]]
    unique, Phi = [0.46, 0.59, 0.22, 0.77, 0.05, 0.33], [[1, 0.56], [0.56, 1]]
    assert Loadings(pattern, None, Phi).variance.tolist() == [1] * 6
    assert Loadings(pattern, unique, Phi).standardized_loadings.tolist() == pattern
    assert "oblique" not in str(Loadings(pattern, unique, Phi).summary())
    assert "has its factor correlations" in str(Loadings(pattern, unique).summary())


@pytest.mark.parametrize("mistake", [lambda u: 1 - u, np.sqrt], ids=["h2", "deviations"])
def test_the_wrong_noise_for_a_printed_table_is_remarked(mistake):
    noise = mistake(1 - np.sum(L**2, axis=1)).round(2)
    assert "check that the noise" in str(
        Loadings(L.round(2), noise).rotate("oblimin").summary()
    )


def test_what_is_not_a_table_of_loadings_or_its_codes_is_refused():
    theirs, frame = decomposition.FactorAnalysis(3).fit(TESTS), pd.DataFrame(L, NAMES)
    with pytest.raises(ValueError, match="scores of a fit"):
        Loadings(
            theirs.components_.T, theirs.noise_variance_, codes=theirs.transform(TESTS)
        )
    with pytest.raises(ValueError, match=r"totals.*SS loadings"):
        Loadings(frame.T.assign(**{"SS loadings": np.sum(L**2, axis=0)}).T)
    with pytest.raises(ValueError, match="'item' numbers the rows"):
        Loadings(frame.assign(item=range(1, 10)))
    for ours in (covary.PPCA(2).fit(TESTS), covary.fit_factors(TESTS, 2), Loadings(L)):
        with pytest.raises(TypeError, match=r"Loadings\.of"):
            Loadings(ours)
