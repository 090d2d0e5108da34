"""Publishing while the faces' host is down. The host, the site and the faces are made up."""

import os
from functools import partial
from http.server import SimpleHTTPRequestHandler
from importlib import import_module
from unittest.mock import Mock

import joblib
import numpy as np
import pytest
from built import ROOT, host
from sklearn.datasets import _olivetti_faces

from covary import datasets


@pytest.fixture
def build(monkeypatch, tmp_path):
    """The faces' part of a build, on a machine with this cache, for a site served from ``site``."""
    monkeypatch.syspath_prepend(ROOT / "docs/_ext")
    faces = import_module("book.faces")
    (tmp_path / "site").mkdir()
    with host(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as root:
        down = _olivetti_faces.FACES._replace(url=f"{root}down")
        monkeypatch.setattr(_olivetti_faces, "FACES", down)

        def run(cache, choice="olivetti"):
            monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / cache))
            monkeypatch.setenv("COVARY_FACES", choice)
            config = Mock(html_baseurl=f"{root}site/", only=[])
            app = Mock(config=config, outdir=tmp_path / "site")
            faces.choose(app, config)
            faces.publish(app, None)
            return datasets.load_faces()

        yield run


@pytest.fixture
def cache(tmp_path):
    (tmp_path / "warm").mkdir()
    pixels = np.random.default_rng(0).integers(0, 243, (400, 4096), dtype="uint8")
    joblib.dump(pixels, path := tmp_path / "warm/olivetti_py3.pkz", compress=6)
    return path


# The standard library leaves a refused response for the garbage collector to close.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


def test_a_site_that_was_published_once_is_published_again(build, cache):
    with pytest.raises(OSError, match="neither cached nor reachable"):
        build("cold")
    first = build("warm")
    for machine in ["second", "third"]:
        np.testing.assert_array_equal(build(machine).images, first.images)


def test_a_damaged_copy_on_the_site_is_not_used(build, cache, tmp_path):
    build("warm")
    os.truncate(tmp_path / "site/downloads/olivetti.npz", 100_000)
    with pytest.raises(OSError, match="neither cached nor reachable"):
        build("cold")


@pytest.mark.parametrize("size", [0, 10, 100_000])
def test_a_truncated_cache_is_named(build, cache, monkeypatch, size):
    os.truncate(cache, size)
    with pytest.raises(OSError, match=r"warm.olivetti_py3\.pkz cannot be read.*delete it"):
        build("warm")
    monkeypatch.delenv("COVARY_FACES")
    with pytest.warns(UserWarning, match=r"olivetti_py3\.pkz.*LFW"):
        assert datasets.load_faces().name == "LFW subset"
