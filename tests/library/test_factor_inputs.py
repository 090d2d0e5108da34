"""The estimators on data as people hold it, and on data that has gone wrong elsewhere."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import ortho_group
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import covary
from covary import PPCA, FactorAnalysis

both = pytest.mark.parametrize("kind", [PPCA, FactorAnalysis])
SCORES = covary.datasets.load_holzinger()


@pytest.mark.filterwarnings("ignore::covary.HeywoodWarning")
@parametrize_with_checks([PPCA(), FactorAnalysis(), FactorAnalysis(rotation="promax")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@given(
    st.lists(st.floats(-8, 8), min_size=9, max_size=9),
    st.sampled_from(["varimax", "promax"]),
)
def test_units_do_not_matter(powers, rotation):
    units = 10.0 ** np.array(powers)
    plain = FactorAnalysis(3, rotation=rotation).fit(SCORES.data)
    scaled = FactorAnalysis(3, rotation=rotation).fit((SCORES.data + 1e6) * units)
    assert_allclose(scaled.standardized_loadings_, plain.standardized_loadings_, atol=1e-5)
    assert_allclose(scaled.loadings_ / units[:, None], plain.loadings_, atol=1e-5)


@given(st.integers(0, 10**6))
def test_ppca_follows_a_rotation_of_the_data(seed):
    Q = ortho_group.rvs(9, random_state=seed)
    C = PPCA(2).fit(SCORES.data).get_covariance()
    assert_allclose(PPCA(2).fit(SCORES.data @ Q).get_covariance(), Q.T @ C @ Q, atol=1e-10)


def test_one_column_in_other_units():
    w, units = np.array([0.9, 0.7, 0.5]), np.array([1, 1, 100])
    S = (np.outer(w, w) + np.diag(1 - w**2)) * np.outer(units, units)
    fa = FactorAnalysis(1).fit_covariance(S, 500)
    assert_allclose(fa.standardized_loadings_[:, 0], w, atol=1e-5)
    assert np.isnan(fa.p_value_)


@both
@pytest.mark.parametrize("form", [np.ndarray.tolist, np.float32, np.uint8, pd.DataFrame])
def test_other_containers_give_the_same_fit(kind, form, table):
    Y = np.round(table * 10 + 128)
    assert_allclose(kind(2).fit(form(Y)).loadings_, kind(2).fit(Y).loadings_, atol=1e-6)


@pytest.mark.parametrize("hole", [False, True])
def test_a_constant_column_is_set_aside(table, hole):
    Y = np.insert(table, 2, 0.1, axis=1)
    Y[5, 2] = np.nan if hole else 0.1
    fa, plain = FactorAnalysis(2).fit(Y), FactorAnalysis(2).fit(table)
    assert np.flatnonzero(fa.constant_).tolist() == [2]
    assert not fa.loadings_[2].any()
    assert not fa.heywood_.any()
    assert (fa.score(Y), fa.chi_square_) == pytest.approx(
        (plain.score(table), plain.chi_square_)
    )
    assert "Constant, with zero loadings: x2" in str(fa.summary())


@pytest.mark.parametrize("D", [8, 150])
def test_a_duplicated_column_is_a_named_heywood_case(rng, D):
    Y = rng.normal(size=(400, 1)) + rng.normal(size=(400, D))
    frame = pd.DataFrame(Y).add_prefix("v").assign(copy=Y[:, 1])
    with pytest.warns(covary.HeywoodWarning, match="v1, copy"):
        fa = FactorAnalysis(2).fit(frame)
    assert np.flatnonzero(fa.heywood_).tolist() == [1, D]
    assert np.isfinite(fa.score(frame))
    assert np.isnan(fa.chi_square_)


@both
@pytest.mark.parametrize("rotation", ["varimax", "promax"])
def test_rotation_changes_nothing_observable(kind, rotation):
    Y = SCORES.data
    plain, turned = kind(3).fit(Y), kind(3, rotation=rotation).fit(Y)
    L, Phi = turned.loadings_, turned.factor_correlation_
    C = L @ Phi @ L.T + np.eye(9) * turned.noise_variance_
    assert_allclose(C, plain.get_covariance(), atol=1e-10)
    assert_allclose(Phi.diagonal(), 1)
    assert_allclose(turned.uniquenesses_, plain.uniquenesses_)
    assert turned.score(Y) == pytest.approx(plain.score(Y))
    assert_allclose(
        turned.transform(Y), (Y - Y.mean(0)) @ np.linalg.solve(C, L @ Phi), atol=1e-9
    )
    rebuilt = [fit.inverse_transform(fit.transform(Y)) for fit in (plain, turned)]
    assert_allclose(*rebuilt)


@given(st.integers(0, 10**6))
def test_varimax_and_align_undo_any_turn(seed):
    simple = np.kron(np.diag([0.9, 0.7, 0.5]), np.ones((3, 1)))
    turned = simple @ ortho_group.rvs(3, random_state=seed)
    assert_allclose(covary.varimax(turned)[0], simple, atol=1e-6)
    assert_allclose(covary.align([turned], simple)[0], simple, atol=1e-12)


@both
def test_an_empty_row_changes_nothing(kind, table):
    Y = np.vstack([table, np.full(8, np.nan)])
    fit = kind(2).fit(Y)
    assert_allclose(fit.loadings_, kind(2).fit(table).loadings_)
    assert fit.score_samples(Y)[-1] == 0
    assert not fit.transform(Y)[-1].any()
    assert np.isnan(Y[-1]).all()


def test_nullable_columns_count_as_missing(table):
    frame = pd.DataFrame(np.round(table * 10)).astype("Int64")
    frame.iloc[::5, 0] = pd.NA
    plain = frame.to_numpy(float, na_value=np.nan)
    assert FactorAnalysis(2).fit(frame).score(frame) == FactorAnalysis(2).fit(plain).score(
        plain
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda Y: FactorAnalysis(5).fit(Y), "largest possible number is 4"),
        (lambda Y: PPCA(8).fit(Y), "largest possible number is 7"),
        (lambda Y: PPCA(3).fit(Y[:, :2] @ Y[:2]), "span only 2"),
        (lambda Y: FactorAnalysis(4).fit(Y[:5]), "largest possible number is 3"),
        (lambda Y: PPCA(8).fit(Y), "more than 8 feature"),
        (lambda Y: PPCA(2).fit(Y[:, :2] @ Y[:2] * 1e4), "span only 2 .* number is 1"),
        (lambda Y: PPCA(1).fit(np.c_[Y, np.tile(Y, 3) * np.nan]), "x27 and 4 more"),
        (lambda Y: PPCA(1).fit(Y).transform(Y * [1, np.inf, *[1] * 6]), "infinity in: x1"),
        (lambda Y: covary.LowRankGaussian([0], [[1], [1]], 1), "must have shapes"),
        (lambda Y: covary.LowRankGaussian([0], [[1]], [1, 1]), "must have shapes"),
        (lambda Y: covary.LowRankGaussian([0], [[1]], -1), "must be positive"),
        (lambda Y: covary.LowRankGaussian([0], [[1]], 0), "must be positive"),
        (lambda Y: covary.varimax(Y[0]), "must have shape"),
        (lambda Y: covary.marginal_factor_model(Y[0], 1), "must have shape"),
        (lambda Y: PPCA(1.5).fit(Y), "n_components"),
        (lambda Y: PPCA(1, rotation="geomin").fit(Y), "rotation"),
        (lambda Y: FactorAnalysis(1, min_uniqueness=0).fit(Y), "min_uniqueness"),
        (lambda Y: FactorAnalysis(1, n_init=0).fit(Y), "n_init"),
        (lambda Y: PPCA(1).fit(Y * 0), "Every column is constant"),
        (lambda Y: PPCA(1).fit(np.c_[Y, Y[:, 0] * np.nan]), "missing in: x8"),
        (lambda Y: PPCA(1).fit(np.c_[Y, Y[:, 0] * np.inf]), "infinity"),
        (lambda Y: PPCA(1).fit_covariance(Y, 9), "square"),
        (lambda Y: PPCA(1).fit_covariance([[1, 0.5], [0, 1]], 9), "not symmetric"),
        (
            lambda Y: PPCA(1).fit_covariance([[1, 2], [2, 1]], 9),
            "not positive semi-definite",
        ),
        (lambda Y: PPCA(1).fit_covariance(np.eye(2), 1), "n_samples"),
        (lambda Y: PPCA(1).fit(Y).inverse_transform(Y), "has 1 factors"),
    ],
)
def test_bad_input_names_its_cause(call, message, table):
    with pytest.raises(ValueError, match=message):
        call(table)


@both
def test_pipeline_search_and_names(kind, table):
    frame = pd.DataFrame(table, columns=list("abcdefgh"))
    steps = make_pipeline(StandardScaler(), kind()).set_output(transform="pandas")
    key = f"{kind.__name__.lower()}__n_components"
    search = GridSearchCV(steps, {key: [1, 2]}).fit(frame)
    assert search.best_params_[key] == kind().fit(frame).n_components_ == 2
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert list(restored[-1].feature_names_in_) == list("abcdefgh")
    assert restored.transform(frame).equals(search.transform(frame))


@both
def test_wide_data_never_makes_a_square_matrix(kind, rng):
    Y = rng.normal(size=(30, 2)) @ rng.normal(size=(2, 10_000)) + rng.normal(
        size=(30, 10_000)
    )
    tracemalloc.start()
    kind(2).fit(Y).score(Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 10_000**2 / 20


def test_summary_holds_the_numbers_and_escapes_names():
    names = ["<b>$x$</b>", *SCORES.feature_names[1:]]
    fa = FactorAnalysis(3, rotation="promax").fit(pd.DataFrame(SCORES.data, columns=names))
    summary = fa.summary()
    assert "χ² = 22.38 on 12 degrees of freedom" in str(summary)
    assert float(summary.footer[0][4]) == pytest.approx(fa.communalities_.sum(), abs=0.005)
    assert "&lt;b&gt;" in summary._repr_html_()
    assert "<b>" not in summary._repr_html_()
