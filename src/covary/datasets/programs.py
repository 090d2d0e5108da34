"""What eight programs return for the Holzinger and Swineford tests."""

import json
from importlib.resources import files

import numpy as np

from covary.factors.loadings import Loadings


def load_programs() -> dict[str, Loadings]:
    """Fifteen tables of three factors for Holzinger and Swineford's tests, by the call made.

    Each is as the program returned it, with its factor correlations, except that
    scikit-learn's are transposed. :doc:`/programs` lists the programs and their versions.

    Examples
    --------
    >>> import covary
    >>> covary.datasets.load_programs()["psych::fa(X, 3)"]
    <Loadings: 9 variables, 3 factors, as given>
    """
    found = json.loads(files(__package__).joinpath("programs.json").read_text("utf-8"))
    return {
        table["call"]: Loadings(
            np.transpose(table["loadings"])
            if table["layout"] == "factors x variables"
            else table["loadings"],
            factor_correlation=table.get("factor_correlation"),
            names=found["variables"],
        )
        for table in found["tables"]
    }
