"""What other programs returned for the Holzinger tests."""

import json
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

import covary

KEY = json.loads((Path(__file__).parent / "data/programs.json").read_text())
_tables = json.loads(files("covary.datasets").joinpath("programs.json").read_text())[
    "tables"
]
TABLES = {table["name"]: table for table in _tables}
_scores = covary.datasets.load_holzinger()
TESTS = pd.DataFrame(_scores.data, columns=_scores.feature_names)


def array(name):
    L = np.array(TABLES[name]["loadings"])
    return L if TABLES[name]["layout"] == "variables x factors" else L.T


def table(name, digits=15, *, correlations=True, cut=0):
    """A program's table, perhaps as a paper would print it."""
    L, Phi = array(name), TABLES[name].get("factor_correlation")
    return covary.Loadings(
        np.where(np.abs(L) < cut, 0, L).round(digits),
        factor_correlation=np.round(Phi, digits) if Phi and correlations else None,
    )


def common(loadings):
    return loadings.loadings @ loadings.factor_correlation @ loadings.loadings.T
