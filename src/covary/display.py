"""Showing one object in three places: the book, a notebook and a terminal."""

import numbers
import sys
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import numpy as np

# The book's build sets this to a function that puts the object on the page.
page: Callable[[Any], None] | None = None
_PHONE = 54  # characters across


def in_notebook() -> bool:
    """Whether this code is running in a Jupyter kernel, where widgets work.

    Examples
    --------
    >>> import covary
    >>> covary.in_notebook()
    False
    """
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def show(item: Any) -> None:
    """Show a derivation, a table or an explorer in the best form for where it runs.

    A notebook gets typeset mathematics, HTML and live sliders. A terminal gets plain
    text, and an explorer's static figure.

    Examples
    --------
    >>> import covary
    >>> covary.show(covary.Table(["r", "k"], [[0, 1.0], [1, 0.5]]))
    r      k
    -  -----
    0  1.000
    1  0.500
    """
    if page is not None:
        page(item)
    elif in_notebook():
        from IPython.display import display

        display(item)
    elif hasattr(item, "figure"):
        import matplotlib.pyplot as plt

        item.figure()
        plt.show()
    else:
        print(item)


def tint(shade: float) -> str:
    """A cell's colour. It lets the page through, so it suits light and dark pages alike."""
    if np.isnan(shade):
        return ""
    red_green_blue = "50,136,200" if shade > 0 else "222,84,66"
    return f";background-color:rgba({red_green_blue},{0.62 * abs(shade):.2f})"


class Table:
    """A small table: aligned text when printed, and HTML in a notebook.

    Parameters
    ----------
    header : sequence of str
    rows : iterable of sequences
        Numbers are aligned to the right; everything else is shown as text, and a masked
        entry as a blank.
    title : str, optional
    footer : iterable of sequences, optional
        Rows set apart below the rest.
    notes : sequence of str, optional
        Sentences under the table.
    digits : int, default=3
        Decimal places.
    shades : array-like with the shape of ``rows``, optional
        A colour for each cell of the HTML, from -1 (red) through 0 to 1 (blue), or NaN for
        none.

    Examples
    --------
    >>> import covary
    >>> covary.Table(["kernel", "β"], [["IMQ", 0.5]], digits=1)
    kernel    β
    ------  ---
    IMQ     0.5
    """

    shades: np.ndarray | None = None

    def __init__(
        self,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        *,
        title: str = "",
        footer: Iterable[Sequence[Any]] = (),
        notes: Sequence[str] = (),
        digits: int = 3,
        shades: Any = None,
    ) -> None:
        def text(cell: Any) -> str:
            if getattr(cell, "shape", None) == ():
                if getattr(cell, "mask", False):
                    return ""
                cell = cell.item()
            return f"{cell:z.{digits}f}" if isinstance(cell, float) else str(cell)

        values = [list(row) for row in rows]
        self.header, self.title, self.notes = [str(name) for name in header], title, notes
        self.rows = [[text(cell) for cell in row] for row in values]
        self.footer = [[text(cell) for cell in row] for row in footer]
        if any(len(row) != len(header) for row in self.rows + self.footer):
            raise ValueError(f"Every row must have {len(header)} cells, as the header has.")
        if shades is not None:
            self.shades = np.ma.asarray(shades, float).filled(np.nan)
            if self.shades.shape != (len(values), len(header)):
                raise ValueError(
                    f"shades must have the shape of the rows, {len(values), len(header)}; "
                    f"got {self.shades.shape}."
                )
            if np.any(np.abs(self.shades) > 1):
                raise ValueError("Each shade must be from -1 to 1, or NaN for no colour.")
        self._right = [
            any(isinstance(r[c], numbers.Real) or hasattr(r[c], "dtype") for r in values)
            and not all(isinstance(r[c], str) for r in values)
            for c in range(len(header))
        ]

    def __repr__(self) -> str:
        columns = zip(self.header, *self.rows, *self.footer, strict=True)
        widths = [max(map(len, column)) for column in columns]
        rule = ["-" * width for width in widths]
        body = [
            self.header,
            rule,
            *self.rows,
            *([rule, *self.footer] if self.footer else []),
        ]
        lines = [
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(row, widths, self._right, strict=True)
            ).rstrip()
            for row in body
        ]
        return "\n".join([*([self.title] if self.title else []), *lines, *self.notes])

    def _repr_html_(self) -> str:
        plain = [np.nan] * len(self.header)

        def line(row: Sequence[str], scope: str, shades: Iterable[float] = plain) -> str:
            cells: list[str] = []
            for cell, right, shade in zip(row, self._right, shades, strict=True):
                tag = "th" if cell and (scope == "col" or not cells) else "td"
                more = f' scope="{scope}"' if tag == "th" else ""
                style = f"text-align:{'right' if right else 'left'}{tint(shade)}"
                if right or not any(map(str.isalpha, cell)):
                    more += ' class="number"'
                text = f"<span>{escape(cell)}</span>" if scope == "col" else escape(cell)
                cells.append(f'<{tag}{more} style="{style}">{text}</{tag}>')
            return f"<tr>{''.join(cells)}</tr>"

        shades = [plain] * len(self.rows) if self.shades is None else self.shades
        body = "".join(line(r, "row", s) for r, s in zip(self.rows, shades, strict=True))
        foot = "".join(line(row, "row") for row in self.footer)
        columns = zip(self.header, *self.rows, *self.footer, strict=True)
        least = sum(2 + max(map(len, " ".join(c).split()), default=0) for c in columns)
        kind = "covary-table broad" if least > _PHONE else "covary-table"
        # The two classes keep Jupyter from reading $...$ in a name as mathematics.
        return (
            f'<div class="{kind} tex2jax_ignore mathjax_ignore"><table>'
            + (f"<caption>{escape(self.title)}</caption>" if self.title else "")
            + f"<thead>{line(self.header, 'col')}</thead><tbody>{body}</tbody>"
            + (f"<tfoot>{foot}</tfoot>" if foot else "")
            + f"</table>{''.join(f'<p>{escape(note)}</p>' for note in self.notes)}</div>"
        )
