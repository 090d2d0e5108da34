"""The table page's examples, all of the nine tests of Holzinger and Swineford."""

import numpy as np

from covary.datasets import load_holzinger
from covary.datasets.programs import load_programs
from covary.factors.loadings import Loadings

_WIDTH = 14  # of a row's label


def _printed(names: list[str], rows: list[list[float]]) -> list[str]:
    """As a journal has it: two decimals, and no zero before the point."""
    return [
        name.ljust(_WIDTH) + "".join(f"{v:z.2f}".replace("0.", ".").rjust(6) for v in row)
        for name, row in zip(names, rows, strict=True)
    ]


def _loadings(call: str, table: Loadings) -> str:
    factors = [f"F{m + 1}" for m in range(table.n_components)]
    head = " " * _WIDTH + "".join(name.rjust(6) for name in factors)
    lines = [
        f"Loadings from {call}",
        head,
        *_printed([*table.names], table.loadings.tolist()),
    ]
    if table.is_oblique:
        lines += [
            "Factor correlations",
            *_printed(factors, table.factor_correlation.tolist()),
        ]
    return "\n".join(lines)


def sample(name: str) -> list[str]:
    """The text of one table, or of two."""
    scores = load_holzinger()
    names = scores.feature_names
    if name == "data":
        rows = (
            f"{n},{','.join(f'{v:.4g}' for v in row)}"
            for n, row in enumerate(scores.data, 1)
        )
        return ["\n".join([",".join(["id", *names]), *rows])]
    if name == "matrix":
        triangle = [
            row[: d + 1] for d, row in enumerate(np.corrcoef(scores.data.T).tolist())
        ]
        return [
            "\n".join([f"Correlations, N = {len(scores.data)}", *_printed(names, triangle)])
        ]
    calls = {"loadings": ["psych::fa(X, 3)"], "two": ["psych::fa(X, 3)", "factanal(X, 3)"]}
    return [_loadings(call, load_programs()[call]) for call in calls[name]]
