"""What the explorers of a reader's own W accept, and how they refuse the rest."""

import numpy as np
import pandas as pd
import pytest

import covary
from covary.explorers import face_mixer, fill_in, pixel_covariance, read_loadings

RNG = np.random.default_rng(0)
W, X = RNG.normal(size=(15, 2)), RNG.normal(3, 5, size=(30, 2))
Y = X @ W.T + 7
NOISY = covary.Loadings(W, 0.1)


@pytest.mark.parametrize(
    "given", [{"shape": (3, 5), "mean": 7}, {"faces": Y.reshape(-1, 3, 5)}]
)
def test_codes_that_came_with_w_still_draw_their_pictures(given):
    mine = covary.Loadings(W, codes=X)
    data = face_mixer(mine, **given).data
    centre = Y.mean(axis=0)
    assert data["mean"]["low"] == pytest.approx([centre.min()])
    drawn = centre + data["codes"] @ mine.loadings.T
    np.testing.assert_allclose(
        drawn, Y[[0, 9, 19, 29]], atol=0.005 * np.abs(mine.loadings).sum(1).max()
    )


def test_without_codes_or_noise_a_pictures_code_is_by_least_squares():
    codes = face_mixer(W, Y, shape=(3, 5), mean=7).data["codes"]
    np.testing.assert_allclose(codes, X[[0, 9, 19, 29]], atol=0.005)


def test_a_list_a_frame_a_fit_and_its_result_are_read_alike():
    pages = {
        face_mixer(w, shape=[3, 5]).wrapping() for w in (W, W.tolist(), pd.DataFrame(W))
    }
    assert len(pages) == 1
    noisy = Y + RNG.normal(size=Y.shape)
    fit = covary.PPCA(2, rotation="promax").fit(noisy)
    first, second = (face_mixer(f, noisy, shape=(3, 5)) for f in (fit, fit.result_))
    assert first.wrapping() == second.wrapping()
    np.testing.assert_allclose(first.data["codes"][0], fit.transform(noisy)[0], atol=0.005)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: face_mixer(W), r"shape=\(height, width\)"),
        (lambda: face_mixer(W, Y), r"shape=\(height, width\)"),
        (lambda: face_mixer(W, shape=(3, 5, 1)), "one grey picture"),
        (lambda: face_mixer(W, shape=(-3, -5)), "whole number"),
        (lambda: face_mixer(W, shape=(4, 4)), "16 pixels, and W has 15 rows"),
        (lambda: face_mixer(W.T, shape=(3, 5)), "transposed"),
        (lambda: face_mixer(W, shape=(3, 5), mean=np.ones((5, 3))), "mean must hold"),
        (lambda: face_mixer(W, shape=(3, 5), mean=Y), "mean must be one picture"),
        (lambda: face_mixer(255 * W, Y, shape=(3, 5)), "units of the pictures"),
        (lambda: pixel_covariance(0 * W, shape=(3, 5)), "nothing to show"),
        (lambda: fill_in(W, Y, shape=(3, 5)), "needs the noise"),
        (lambda: fill_in(NOISY, shape=(3, 5), mean=7), "pictures to paint on"),
        (lambda: fill_in(NOISY, photos=Y, shape=(3, 5)), "Give the mean"),
        (lambda: fill_in(NOISY, Y, 255 * Y, shape=(3, 5)), "same units"),
        (lambda: read_loadings(np.ones((129, 1))), "at most 128 variables"),
        (lambda: read_loadings(W.T), "transposed"),
        (lambda: read_loadings(0 * W), "nothing to read"),
        (lambda: read_loadings(W, rotation="quartimax"), "varimax"),
        (lambda: read_loadings(NOISY, threshold=2), "threshold must be from 0 up to 1"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
