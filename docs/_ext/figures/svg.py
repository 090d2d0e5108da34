"""Drawing a figure once, as SVG, and recolouring that text for the dark theme."""

import colorsys
import io
import re
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_hex, to_rgb

from covary.plot.style import COLOURS, ON_DARK
from figures import FOLDER
from figures.parts import drawn_in

SMALLEST = 9  # points, of any text
PAGE = "#15181c"  # the dark theme's background
_DARK = {"#000000": ON_DARK["ink"], "#ffffff": PAGE} | {
    colour: ON_DARK[name] for name, colour in COLOURS.items()
}
_COLOUR = re.compile(r'(?:(?<=fill: )|(?<=stroke: )|(?<=fill="))#[0-9a-f]{6}')
# Matplotlib closes a group at the depth at which it opened it.
_KEPT = re.compile(r'^(( +)<g id="kept-.*?^\2</g>)', re.M | re.S)
_FINE_DIGITS = re.compile(r'(?<=\d\.\d\d)\d+(?= \n| \d+\.?\d* \n|" y=|" style=)')


def _on_dark(colour: str) -> str:
    """The book's own colours have dark twins. Any other swaps light for dark."""
    if colour in _DARK:
        return _DARK[colour]
    hue, light, saturation = colorsys.rgb_to_hls(*to_rgb(colour))
    return to_hex(colorsys.hls_to_rgb(hue, 0.95 - 0.68 * light, saturation))


def darken(svg: str) -> str:
    """Recolour all but the images, and the groups that ``_prepare`` marks as kept."""
    pieces = _KEPT.split(svg)
    themed = [_COLOUR.sub(lambda found: _on_dark(found[0]), text) for text in pieces[::3]]
    # Black is SVG's default fill, so Matplotlib does not write it.
    themed[0] = themed[0].replace("<svg ", f'<svg fill="{ON_DARK["ink"]}" ', 1)
    kept = [text.replace("<g ", '<g fill="#000" ', 1) for text in pieces[1::3]]
    return "".join(a + b for a, b in zip(themed, [*kept, ""], strict=True))


def _prepare(figure: Any) -> None:
    figure.patch.set_visible(False)
    for text in [*figure.texts, *(text for ax in figure.axes for text in ax.texts)]:
        text.set_size(max(text.get_size(), SMALLEST))
    for number, ax in enumerate(figure.axes):
        ax.patch.set_visible(False)
        for image in ax.images:
            if image.get_interpolation() in ("auto", "nearest"):
                image.set_interpolation(
                    "none"
                )  # its own pixels, which the browser enlarges
        # A colour map keeps its colours, and so does whatever is drawn on top of one.
        mapped = [marks for marks in ax.collections if marks.get_array() is not None]
        for mesh in (marks for marks in mapped if isinstance(marks, QuadMesh)):
            mesh.set_rasterized(True)  # as shapes, its cells would have seams
        for index, artist in enumerate(drawn_in(ax) if ax.images else mapped):
            artist.set_gid(f"kept-{number}-{index}")


def save(figure: Any, name: str) -> tuple[int, int]:
    """Write ``NAME-light.svg`` and ``NAME-dark.svg``. Give their size at 100 px an inch."""
    _prepare(figure)
    text = io.StringIO()
    figure.set_dpi(150)  # of a colour bar's gradient
    with mpl.rc_context({"svg.hashsalt": name}):
        # savefig would draw it twice.
        FigureCanvasSVG(figure).print_svg(text, metadata={"Date": None})
    light = _FINE_DIGITS.sub("", text.getvalue())
    FOLDER.mkdir(parents=True, exist_ok=True)
    for theme, svg in {"light": light, "dark": darken(light)}.items():
        (FOLDER / f"{name}-{theme}.svg").write_text(svg, "utf-8")
    width, height = figure.get_size_inches()
    return round(100 * width), round(100 * height)
