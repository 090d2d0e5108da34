"""One panel of a figure, bare, as a lesson's picture in the gallery."""

from typing import Any

from figures import FOLDER, svg
from figures.parts import pictures

SIZE = (3.2, 2)  # inches


def save(ax: Any, lesson: str) -> None:
    figure = ax.figure
    figure.set_layout_engine("none")
    figure.set_size_inches(SIZE)
    for other in [*figure.axes, *figure.legends, *figure.texts, *ax.child_axes]:
        other.set_visible(other is ax)
    if ax.axison:  # a diagram has no axes, and is nothing without its words
        for words in filter(None, [ax.get_legend(), *ax.texts]):
            words.set_visible(False)
    ax.set_title("")
    ax.set_axis_off()
    ax.set(position=(0.04, 0.06, 0.92, 0.88), anchor="C")
    if count := pictures(ax):
        pitch = ax.images[0].get_array().shape[1] / count
        ax.set_xlim(-0.5, pitch * min(count, 2) - 1.5)  # ending in the gap after a picture
    elif ax.images and len(ax.get_xticks()):  # a heat map, which can take any shape
        ax.set(position=(0, 0, 1, 1), aspect="auto")
    svg.save(figure, f"{lesson}-thumbnail")
    # For the preview of a shared link, which no site takes as SVG.
    figure.patch.set_visible(True)
    figure.savefig(FOLDER / f"plot_{lesson}-card.png", dpi=1200 / SIZE[0])
