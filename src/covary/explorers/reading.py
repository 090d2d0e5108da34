"""An explorer of any table of loadings."""

from typing import Any

import numpy as np

from covary import plot
from covary._checks import Interval, number
from covary.explorers.explorer import Explorer, choice, defaults, slider
from covary.factors.loadings import Loadings
from covary.factors.rotation import check_rotation
from covary.factors.summary import by_strongest_factor

_MOST_VARIABLES = 128
_LONGEST = 30  # letters of a name, in the static figure
_ROTATIONS = {
    "varimax": "varimax: uncorrelated",
    "promax": "promax: correlated",
    "oblimin": "oblimin: correlated",
}


def _view(table: Loadings) -> dict[str, Any]:
    """All that changes with the rotation."""
    return {
        "L": table.standardized_loadings,
        "Phi": table.factor_correlation if table.is_oblique else None,
        "order": by_strongest_factor(table.standardized_loadings),
        "sentences": table.describe(),
    }


def read_loadings(
    W: Any,
    *,
    rotation: str | None = None,
    threshold: float = 0,
    sort: bool = False,
) -> Explorer:
    """Rotate, sort and cut a table of loadings, and read what it says in plain sentences.

    Picking a variable shows its communality, and the others that the model ties to it.

    Parameters
    ----------
    W : estimator, FitResult, Loadings or array-like of shape (D, M)
        Anything that :meth:`covary.Loadings.of` takes, of up to 128 variables.
    rotation : {"varimax", "promax", "oblimin"}, optional
        The one to open with; the table as given if left out.
    threshold : float, default=0
        Smaller loadings start out blank. It does not change the sentences.
    sort : bool, default=False
        Open with the variables grouped by their strongest factor.

    Examples
    --------
    >>> import covary
    >>> W = [[0.7, 0.4], [0.6, 0.5], [0.7, -0.4], [0.6, -0.5]]
    >>> mine = covary.Loadings(W, names=["reading", "spelling", "sums", "algebra"])
    >>> covary.explorers.read_loadings(mine, rotation="varimax")
    <Explorer read-loadings>
    """
    table = Loadings.of(W)
    check_rotation(rotation)
    (D, M), known = table.loadings.shape, table.variance is not None
    if D > _MOST_VARIABLES:
        raise ValueError(
            f"This explorer takes at most {_MOST_VARIABLES} variables; got {D}. For pictures "
            "use face_mixer, and for any other table, Loadings(W).summary()."
        )
    if not table.loadings.any():
        raise ValueError("There is nothing to read: the table has no loading but 0.")
    rotations = _ROTATIONS if M > 1 else {}
    tables = {"given": table} | {name: table.rotate(name) for name in rotations}
    largest = max(np.abs(each.standardized_loadings).max() for each in tables.values())
    unit = 10.0 ** np.floor(np.log10(largest))
    top = 1 if known else float(f"{np.ceil(largest / unit) * unit:.1g}")
    cut = number("threshold", threshold, Interval(0, top, True, True))
    given = {"given": f"as given ({table.rotation})" if table.rotation else "as given"}
    orders = {"given": "as given", "sorted": "by strongest factor"}
    start = rotation if rotation in rotations else "given"
    controls = [
        choice("rotation", "rotation" if rotations else "", given | rotations, value=start),
        choice("order", "order", orders, value="sorted" if sort else "given"),
        slider("threshold", "hide below", cut, 0, top, top / 20, colour="imq"),
        choice("picked", "", {str(d): "" for d in range(D)}),
    ]

    def figure() -> Any:
        name, order, least, _ = defaults(controls).values()
        L = tables[name].standardized_loadings
        rows = by_strongest_factor(L) if order == "sorted" else np.arange(D)
        L = L[rows]
        alt = f"The loadings of {D} variables on {M} factors, as colours."
        fig, ax = plot.figure(alt, height=1 + 0.22 * D)
        shown, names = np.where(np.abs(L) < least, np.nan, L), table.names
        short = [names[d][:_LONGEST] + "…" * (len(names[d]) > _LONGEST) for d in rows]
        labels = short, range(1, M + 1)
        plot.matrix(
            ax, shown, *labels, limit=top, signed=True, digits=2 if M < 13 else None
        )
        ax.set_xlabel("factor")
        return fig

    rows = table.uncorrelated / table.scale[:, None]
    return Explorer(
        "read-loadings",
        "Blue is positive, and red negative. Pick a variable to see what goes with it."
        + " Then change the rotation: the loadings change, and the last two columns do not."
        * bool(rotations),
        controls,
        figure,
        data={
            "names": table.names,
            "views": {name: _view(each) for name, each in tables.items()},
            "rows": rows,
            "explained": table.communalities if known else table.common_variance,
            "standardized": known,
            "top": top,
        },
    )
