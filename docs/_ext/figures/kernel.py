"""Run as the kernel of a notebook page starts, so that its figures are like a lesson's."""


def _show_as_in_the_book() -> None:
    import hashlib
    import os
    import sys
    from typing import Any

    from IPython import get_ipython
    from IPython.display import display

    sys.path.append(os.path.dirname(os.path.dirname(os.environ["PYTHONSTARTUP"])))
    shell = get_ipython()
    left: list[str] = []  # the captions of this cell

    def start(cell: Any) -> None:
        from figures.text import captions

        left[:] = captions(cell.raw_cell)

    def show(item: Any) -> None:
        from figures.markup import captioned, figure_html

        is_explorer = hasattr(item, "wrapping")
        before, after = item.wrapping() if is_explorer else ("", "")
        figure = item.figure() if is_explorer else item
        name = hashlib.sha256(figure.get_label().encode()).hexdigest()[:12]
        html = before + figure_html(figure, name) + after
        display({"text/html": captioned(html, left.pop(0)) if left else html}, raw=True)

    shell.events.register("pre_run_cell", start)
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type_by_name("matplotlib.figure", "Figure", show)
    formatter.for_type_by_name("covary.explorers.explorer", "Explorer", show)


_show_as_in_the_book()
