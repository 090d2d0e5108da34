"""Estimators that were pickled by earlier versions load, and answer as they did."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_equal
from sklearn.exceptions import InconsistentVersionWarning

import covary

with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
    STORED, SECOND = (
        pickle.loads((Path(__file__).parent / f"data/estimators-{v}.pickle").read_bytes())
        for v in ("0.1.0", "0.2.0")
    )


@pytest.mark.parametrize("again", [False, True], ids=["as stored", "stored anew"])
@pytest.mark.parametrize("name", STORED["fits"])
def test_an_old_fit_gives_its_old_answers(name, again):
    old = STORED["fits"][name]
    fit = pickle.loads(pickle.dumps(old["fit"])) if again else old["fit"]
    X = old["rows"]
    if hasattr(fit, "feature_names_in_"):
        X = pd.DataFrame(X, columns=fit.feature_names_in_)
    for attribute, value in old["attributes"].items():
        assert_equal(getattr(fit, attribute), value)
    assert_allclose(
        fit.result_.standardized_loadings, fit.standardized_loadings_, atol=1e-12
    )
    answers = {
        "codes": fit.transform(X),
        "rebuilt": fit.inverse_transform(old["codes"]),
        "scores": fit.score_samples(X),
        "covariance": fit.get_covariance(),
        "draws": fit.sample(2, 0),
        "filled": fit.distribution_.impute(X)[0],
    }
    if old["residuals"] is not None:
        answers["residuals"] = (
            covary.plot.residuals(fit).images[0].get_array().filled(np.nan)
        )
        assert covary.plot.scree(fit).lines[0].get_ydata()[0] > 1
    for key, value in answers.items():
        assert_allclose(value, old[key], rtol=1e-10, atol=1e-12, err_msg=key)
    kept = [line for line in old["summary"].splitlines() if not line.startswith("No χ²")]
    assert [line for line in str(fit.summary()).splitlines() if line in kept] == kept


def test_an_unfitted_estimator_and_a_gaussian():
    assert STORED["unfitted"].get_params()["n_init"] == 5
    assert not hasattr(STORED["unfitted"], "result_")
    assert_allclose(STORED["gaussian"].impute([[5, np.nan]])[0], [[5, 3]])


@pytest.mark.parametrize("name", SECOND)
def test_a_fit_of_the_second_version_gives_its_answers_and_the_new_ones(name):
    fit, old = SECOND[name]
    Y = covary.datasets.load_holzinger().data
    if name == "holes":
        Y = np.where(np.random.default_rng(0).random(Y.shape) < 0.1, np.nan, Y)
    assert_equal(fit.loadings_, old["loadings"])
    assert_allclose(fit.transform(Y[:3]), old["codes"], rtol=1e-10)
    assert_allclose(fit.score(Y), old["score"], rtol=1e-10)
    anew = type(fit)(**fit.get_params()).fit(Y)
    assert_allclose(*(f.intervals(Y).lower for f in (fit, anew)), atol=1e-4)
    assert fit.result_.describe() == anew.result_.describe()
    if name == "promax":
        assert_allclose(fit.result_.measures, anew.result_.measures, atol=1e-6)
