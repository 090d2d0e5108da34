"""Run as the kernel of a notebook page starts, so that its figures are like a lesson's.

The imports are inside, so that none can stand in for one that a cell forgot.
"""


def _show_as_in_the_book() -> None:
    import hashlib
    import os
    import sys
    from typing import Any

    from IPython import get_ipython
    from IPython.display import display

    sys.path.append(os.path.dirname(os.path.dirname(os.environ["PYTHONSTARTUP"])))
    from figures.text import captioned, captions, table_html

    history = hashlib.sha256()  # of the page so far, which names each figure's files
    left: list[str] = []  # the captions of this cell
    explorers: list[Any] = []

    def start(cell: Any) -> None:
        history.update(cell.raw_cell.encode())
        left[:] = captions(cell.raw_cell)

    def drawn(figure: Any) -> str:
        from figures.markup import figure_html

        history.update(b"a figure")
        return figure_html(figure, history.hexdigest()[:12])

    def put(html: str) -> None:
        display({"text/html": captioned(html, left.pop(0)) if left else html}, raw=True)

    def explore(item: Any) -> None:
        before, after = item.wrapping(explorers)
        explorers.append(item)
        put(before + drawn(item.figure()) + after)

    get_ipython().events.register("pre_run_cell", start)
    register = get_ipython().display_formatter.ipython_display_formatter.for_type_by_name
    register("matplotlib.figure", "Figure", lambda figure: put(drawn(figure)))
    register("covary.explorers.explorer", "Explorer", explore)
    register("covary.display", "Table", lambda table: put(table_html(table)))


_show_as_in_the_book()
