"""What goes into a report: fit measures, the test with holes, intervals, and scores' doubt."""

import os

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from programs import KEY, TESTS
from scipy.optimize import minimize
from scipy.stats import chi2, multivariate_normal

import covary
from covary.factors.information import observed_information
from covary.factors.solvers import saturated

ROTATIONS = [None, "varimax", "promax", "oblimin"]
TRUE = np.array(
    [[0.8, 0.7, 0.75, 0.6, 0.3, 0.2, 0.25, 0.1], [0.1, 0.2, 0, 0.3, 0.6, 0.7, 0.5, 0.6]]
).T
MODEL = covary.LowRankGaussian(np.zeros(8), TRUE, 1 - np.sum(TRUE**2, axis=1))


def with_holes(rng, Y):
    """Some by chance, and many where the first variable is high."""
    holes = rng.random(Y.shape) < 0.05
    holes[:, 1:3] |= (Y[:, :1] > 0) & (rng.random((len(Y), 2)) < 0.7)
    holes[:, 0] = False
    return np.where(holes, np.nan, Y)


def log_likelihood(Y, mean, C):
    seen = ~np.isnan(Y)
    return sum(
        multivariate_normal(mean[s], C[np.ix_(s, s)])
        .logpdf(Y[(seen == s).all(1)][:, s])
        .sum()
        for s in np.unique(seen, axis=0)
    )


@pytest.mark.parametrize("units", [1, np.logspace(-5, 5, 9)], ids=["as given", "mixed"])
def test_fit_measures_are_lavaans(units):
    expected = [KEY["lavaan_fit"]["measures"][name] for name in ("rmsea", "tli", "srmr")]
    fa = covary.FactorAnalysis(3, rotation="oblimin")
    for fit in (
        lambda: fa.fit((TESTS * units).assign(flat=2.0)),
        lambda: fa.fit_covariance(TESTS.corr(), 301),
    ):
        fit()
        assert_allclose([fa.rmsea_, fa.tli_, fa.srmr_], expected, atol=1e-7)
    assert "RMSEA = 0.055, TLI = 0.963, SRMR = 0.017." in fa.summary().notes


@pytest.mark.skipif(
    "COVARY_BFI" not in os.environ, reason="needs psych's bfi items, as a CSV"
)
def test_with_holes_they_are_lavaans_too():
    key = KEY["bfi_missing"]["measures"]
    fa = covary.FactorAnalysis(5).fit(pd.read_csv(os.environ["COVARY_BFI"]))
    assert_allclose(
        [fa.chi_square_, fa.dof_, fa.rmsea_, fa.tli_, fa.srmr_],
        [key[name] for name in ("chisq", "df", "rmsea", "tli", "srmr_bentler_nomean")],
        rtol=0,
        atol=1e-4,
    )


def test_the_test_with_holes_against_a_general_optimiser(rng):
    Y = MODEL.sample(150, rng)[:, [0, 1, 4, 5]]
    Y[Y[:, 0] > 0.3, 1], Y[:30, 2], Y[20:50, 3] = np.nan, np.nan, np.nan
    lower = np.tril_indices(4)

    def parts(p):
        root = np.zeros((4, 4))
        root[lower] = p[4:]
        return p[:4], root @ root.T

    best = minimize(
        lambda p: -log_likelihood(Y, *parts(p)), np.r_[np.zeros(4), np.eye(4)[lower]]
    )
    alone = log_likelihood(Y, np.nanmean(Y, axis=0), np.diag(np.nanvar(Y, axis=0)))
    fa, S = covary.FactorAnalysis(1).fit(Y * 100 + 7), parts(best.x)[1]
    C = fa.get_covariance() / 1e4
    T = 2 * (-best.fun - log_likelihood(Y, (fa.mean_ - 7) / 100, C))
    baseline = 2 * (-best.fun - alone) / 6
    left = ((S - C) / np.sqrt(np.outer(S.diagonal(), S.diagonal())))[lower]
    assert_allclose(
        [fa.chi_square_, fa.p_value_, fa.rmsea_, fa.tli_, fa.srmr_],
        [
            *(T, chi2.sf(T, 2), np.sqrt((T - 2) / 300)),
            *((baseline - T / 2) / (baseline - 1), np.sqrt(np.mean(left**2))),
        ],
        rtol=0,
        atol=1e-4,
    )


@pytest.mark.parametrize(("D", "tested"), [(128, True), (129, False)])
def test_the_limit_on_the_test_with_holes(rng, D, tested):
    Y = covary.LowRankGaussian(np.zeros(D), np.ones((D, 1)), 1).sample(600, rng)
    Y[rng.random(Y.shape) < 0.002] = np.nan
    fa = covary.FactorAnalysis(1).fit(Y)
    assert (
        np.isfinite([fa.chi_square_, fa.rmsea_, fa.tli_, fa.srmr_]).tolist() == [tested] * 4
    )
    assert ("at most 128 variables" in str(fa.summary())) != tested
    assert ("rejects too readily" in str(fa.summary())) == tested


@pytest.mark.filterwarnings(
    "ignore::covary.NeverTogetherWarning", "ignore::covary.HeywoodWarning"
)
def test_there_is_no_test_without_a_free_covariance(rng, monkeypatch):
    apart, few = MODEL.sample(200, rng), MODEL.sample(12, rng)
    apart[:100, 0], apart[100:, 1], few[3:, 7] = np.nan, np.nan, np.nan
    for Y in (apart, few):
        assert np.isnan(covary.fit_factors(Y, 1).test.statistic)
    monkeypatch.setattr(saturated, "_MOST_WORK", 1e3)
    assert np.isnan(
        covary.fit_factors(with_holes(rng, MODEL.sample(200, rng)), 2).measures
    ).all()


def test_the_test_settles_with_half_of_the_values_missing(rng, monkeypatch):
    Y = np.where(rng.random((1500, 8)) < 0.5, np.nan, MODEL.sample(1500, rng))
    monkeypatch.setattr(saturated, "_MOST_STEPS", 30)
    quick = covary.fit_factors(Y, 2, n_init=1).test.statistic
    monkeypatch.setattr("covary._numerics.fixed_point._MEMORY", 1)
    monkeypatch.setattr(saturated, "_MOST_STEPS", 2000)
    monkeypatch.setattr(saturated, "_SETTLED", 1e-10)
    assert_allclose(
        quick, covary.fit_factors(Y, 2, n_init=1).test.statistic, rtol=0, atol=1e-4
    )


def test_measures_at_their_edges(rng):
    exact = covary.fit_factors(MODEL.covariance(), 2, n_samples=200)
    assert (exact.rmsea, exact.tli > 1) == (0, True)
    no_freedom = covary.fit_factors(TESTS.iloc[:, :3], 1)
    assert np.isnan(no_freedom.measures[:2]).all()
    assert no_freedom.srmr < 1e-6
    assert_allclose(covary.fit_factors(TESTS, 0).tli, 0, atol=1e-9)
    assert np.isnan(covary.fit_factors(rng.normal(size=(20, 30)), 0).measures).all()


@pytest.mark.parametrize(("rotation", "within"), [("varimax", 1e-6), ("oblimin", 0.006)])
def test_standard_errors_beside_lavaans(rotation, within):
    """For oblimin the next two tests hold ours to the true spread; docs/methods.md says more."""
    key = KEY["lavaan_standard_errors"][rotation]
    found = covary.FactorAnalysis(3, rotation=rotation).fit(TESTS).intervals()
    assert_allclose(found.loadings[:, [1, 0, 2]], key["loadings"], atol=1e-5)
    assert_allclose(
        found.standard_errors[:, [1, 0, 2]], key["standard_errors"], atol=within
    )
    assert_allclose(found.upper - found.lower, 2 * 1.959964 * found.standard_errors, 1e-6)


@pytest.mark.parametrize("estimator", [covary.FactorAnalysis, covary.PPCA])
@pytest.mark.parametrize("rotation", ROTATIONS)
def test_standard_errors_are_the_slopes_of_whole_refits(estimator, rotation):
    """A sample covariance is C + K E Kᵀ/√N, where KKᵀ = C and E is symmetric white noise."""
    units = np.linspace(1, 2, 6)
    C = MODEL.covariance()[1:7, 1:7] * np.outer(units, units)

    def fit(S):
        model = estimator(2, rotation=rotation)
        return (
            model.set_params(n_init=1) if hasattr(model, "n_init") else model
        ).fit_covariance(S, 400)

    C = fit(C).get_covariance()
    K, slopes = np.linalg.cholesky(C), []
    for i, j in zip(*np.triu_indices(6), strict=True):
        step = (np.outer(K[:, i], K[:, j]) + np.outer(K[:, j], K[:, i])) / np.sqrt(
            1 + (i == j)
        )
        up, down = (fit(C + h * step).standardized_loadings_ for h in (1e-3, -1e-3))
        slopes.append((up - down) / 2e-3)
    assert_allclose(
        fit(C).intervals().standard_errors, np.linalg.norm(slopes, axis=0) / 20, 2e-3
    )


@pytest.mark.parametrize("holes", [False, True], ids=["complete", "holes"])
def test_intervals_cover_the_truth(rng, holes):
    truth = covary.fit_factors(MODEL.covariance(), 2, n_samples=1000)
    covered = {rotation: [] for rotation in ROTATIONS}
    for _ in range(120):
        Y = MODEL.sample(1000, rng)
        Y = with_holes(rng, Y) if holes else Y
        fit = covary.fit_factors(Y, 2, n_init=1)
        for rotation, hits in covered.items():
            found, true = (
                fit.rotate(rotation).intervals(Y, level=0.9),
                truth.rotate(rotation),
            )
            order = covary.compare_loadings(found.loadings, true)
            L = true.standardized_loadings[:, order.order] * order.signs
            hits.append((found.lower < L) & (found.upper > L))
    assert_allclose([np.mean(hits) for hits in covered.values()], 0.9, atol=0.03)


def test_the_observed_information_is_the_likelihoods_curvature(rng):
    Y = with_holes(rng, MODEL.sample(30, rng)[:, :4])
    point = np.r_[TRUE[:4].ravel(), np.full(4, 0.5), np.full(4, 0.1)]

    def model(p):
        return covary.LowRankGaussian(p[12:], p[:8].reshape(4, 2), p[8:12])

    information = observed_information(model(point), Y)
    for way in rng.normal(size=(5, 16)):
        near = [model(point + h * way) for h in (-1e-4, 0, 1e-4)]
        low, mid, high = (log_likelihood(Y, m.mean, m.covariance()) for m in near)
        assert_allclose(way @ information @ way, (2 * mid - low - high) / 1e-8, 1e-4)


def test_intervals_depend_on_neither_units_nor_order_nor_idle_rows_and_columns(rng):
    Y = pd.DataFrame(with_holes(rng, MODEL.sample(400, rng)), columns=list("abcdefgh"))
    plain = covary.FactorAnalysis(2, rotation="oblimin").fit(Y).intervals(Y)
    messy = (Y * np.logspace(-4, 4, 8) + 3).reindex(range(405)).assign(flat=1.0)
    fa = covary.FactorAnalysis(2, rotation="oblimin").fit(messy)
    found = fa.intervals(messy.iloc[::-1, ::-1])
    assert_allclose(found.standard_errors[:8], plain.standard_errors, 1e-3)
    assert not found.standard_errors[8].any()
    with pytest.raises(ValueError, match=r"call intervals\(X\)"):
        fa.intervals()
    for other in (messy[:300], messy.assign(a=messy.a * 2), messy.to_numpy()[:, 1:]):
        with pytest.raises(ValueError, match="not the table that was fitted"):
            fa.intervals(other)


@pytest.mark.filterwarnings("ignore::covary.HeywoodWarning")
def test_intervals_that_would_mislead_are_refused(rng):
    thin = np.array([[0.8, 0.7, 0.6, 0.7, 0, 0], [0, 0, 0, 0, 0.7, 0.6]]).T
    R = thin @ thin.T + np.diag(1 - np.sum(thin**2, axis=1))
    for fit, message in [
        (covary.fit_factors(TESTS.assign(again=TESTS.cubes), 3), "cubes, again.*Heywood"),
        (covary.fit_factors(R, 2, n_samples=500), "fewer than three"),
        (covary.fit_factors(TESTS, 0), "need a factor"),
        (covary.PPCA(1).fit(rng.normal(size=(20, 1001))), "at most 3,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.intervals()
    with pytest.raises(ValueError, match=r"write level=0\.9"):
        covary.fit_factors(TESTS, 3).intervals(0.9)
    with pytest.raises(ValueError, match="not the table"):
        covary.fit_factors(TESTS, 3).intervals(TESTS[:200])
    with pytest.raises(ValueError, match="level"):
        covary.fit_factors(TESTS, 3).intervals(level=95)


@pytest.mark.parametrize("rotation", ROTATIONS)
def test_each_rows_doubt_is_that_of_the_gaussian_conditional(rng, rotation):
    fa = covary.FactorAnalysis(2, rotation=rotation).fit(Y := MODEL.sample(300, rng))
    rows = Y[:3].copy()
    rows[1, :4], rows[2] = np.nan, np.nan
    means, doubts = fa.posterior(rows)
    assert_allclose(means, fa.transform(rows))
    Phi = fa.factor_correlation_
    for row, doubt in zip(rows, doubts, strict=True):
        seen = ~np.isnan(row)
        link, C = fa.loadings_[seen] @ Phi, fa.get_covariance()[np.ix_(seen, seen)]
        assert_allclose(doubt, Phi - link.T @ np.linalg.solve(C, link), atol=1e-10)
