"""The making of a figure's versions, on figures unlike the book's. No built book is needed."""

import io
import os
import shutil
import sys

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from built import ROOT
from nbclient import NotebookClient
from PIL import Image

from covary import plot

from .figure_text import measure

sys.path.append(str(ROOT / "docs/_ext"))
from figures import markup, svg, text

X = np.linspace(0.1, 5, 30)
LONG = "a label that goes on for rather longer than $a + b$ would leave room for"


def long_words():
    fig, ax = plot.figure("alt")
    for power in range(6):
        ax.plot(X, X**power, label=f"the curve of power {power}" if power else LONG)
    ax.set(title=LONG, xlabel=LONG, ylabel="a label that is a little long", yscale="log")
    ax.legend()
    fig.suptitle(LONG)


def many_panels():
    _fig, axes = plot.figure("alt", 3, 5, height=5, sharex=True, sharey=True)
    for number, ax in enumerate(axes.flat[:-1]):
        ax.plot(X, 1e4 * np.sin(number * X))
        ax.set(title=f"panel {number}", xlabel="time", ylabel="height")
        ax.label_outer()
    axes[-1, -1].set_axis_off()


def twins_and_spans():
    fig = plt.figure("alt", (7, 4), layout="constrained")
    axes = fig.subplot_mosaic("ab;ac")
    for name, ax in axes.items():
        ax.plot(X, X, label=name)
        ax.legend()
    axes["a"].twinx().plot(X, -1000 * X)


def two_scales():
    fig, axes = plot.figure("alt", columns=2)
    fig.colorbar(axes[0].pcolormesh(np.outer(X, X), norm="log"), label="mesh")
    fig.colorbar(axes[1].scatter(X, X, c=X), label="dots")


def named_bars():
    _fig, ax = plot.figure("alt")
    ax.bar(
        ["lozenges", "paragraph", "sentence", "addition", "counting", "capitals"], range(6)
    )


def unnumbered_matrix():
    _fig, ax = plot.figure("alt", height=4)
    names = [f"item {n}" for n in range(9)]
    plot.matrix(ax, np.eye(9), names, names, digits=None)


def flat_pictures():
    pictures = np.random.default_rng(0).random((11, 6, 10))
    rows = {"mine": pictures, "centred": pictures - 0.5}
    plot.face_rows("alt", (6, 10), rows, signed=["centred"], titles="abcdefghijk")


def paths():
    plot.path_diagram([[0.9, 0], [0.8, 0.1], [0.7, -0.4], [0.1, 0.6], [0, 0.8]])


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Make the versions of the open figure, as ``it-wide-light.svg`` and so on."""
    monkeypatch.setattr(svg, "FOLDER", tmp_path)
    with plt.rc_context():
        plot.use_style()
        yield lambda: BeautifulSoup(markup.figure_html(plt.gcf(), "it"), "html.parser")
    plt.close("all")


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_context() as context:
        yield context.new_page()


@pytest.mark.parametrize(
    "make",
    [
        *(long_words, many_panels, twins_and_spans, two_scales),
        *(named_bars, unnumbered_matrix, flat_pictures, paths),
    ],
)
def test_an_awkward_figure_can_be_read_on_a_small_phone(make, draw, page, tmp_path):
    make()
    draw()
    lines, faults = measure(page, tmp_path / "it-narrow-light.svg", 328)
    assert faults == []
    assert lines > 10


def test_the_measure_finds_each_fault(draw, page, tmp_path):
    fig, ax = plot.figure("alt")
    ax.text(0.5, 0.5, "one")
    ax.text(0.51, 0.5, "two")
    fig.text(0.98, 0.8, "outside")
    draw()
    faults = measure(page, tmp_path / "it-wide-light.svg", 358)[1]
    assert {"7.8 px: one", "overlap: one and two", "clipped: outside"} <= set(faults)


def test_the_dark_theme_turns_ink_light_and_leaves_colour_maps_alone(draw, page, tmp_path):
    _fig, axes = plot.figure("alt", columns=3)
    axes[0].imshow([[0, 0.3], [0.6, 1]], "gray", aspect="auto")
    axes[0].plot([0.8, 1.2], [1, 1], "k", lw=9)
    axes[1].pcolormesh([[0, 0.3], [0.6, 1]], cmap="gray")
    axes[2].bar([0], [1], color="black")
    for ax in axes:
        ax.set_axis_off()
    draw()
    thirds = {}
    for theme in markup.THEMES:
        page.goto((tmp_path / f"it-wide-{theme}.svg").as_uri())
        shot = Image.open(io.BytesIO(page.locator("svg").screenshot(omit_background=True)))
        thirds[theme] = np.array_split(np.asarray(shot.convert("RGBA")), 3, axis=1)
    page.goto("about:blank")
    for light, dark in zip(thirds["light"][:2], thirds["dark"][:2], strict=True):
        assert len(np.unique(light[..., 0])) >= 4
        assert np.array_equal(light, dark)
    light, dark = thirds["light"][2], thirds["dark"][2]
    assert light[150, 100].tolist() == [0, 0, 0, 255]
    assert dark[150, 100].min() > 220
    assert dark[0, 0, 3] == 0  # the page shows through


def test_wrapped_rows_hold_every_picture_in_order(draw):
    pictures = np.random.default_rng(0).random((7, 4, 6))
    fig = plot.face_rows("alt", (4, 6), {"a": pictures, "b": 1 - pictures})
    draw()
    shown = sorted((ax for ax in fig.axes if ax.get_visible()), key=lambda ax: -ax.bbox.y0)
    assert [ax.get_title("left") for ax in shown] == ["a", "b", "a", "b"]
    joined = np.ma.hstack([ax.images[0].get_array() for ax in shown[::2]])
    assert np.array_equal(joined.compressed(), np.hstack(list(pictures)).ravel())


def test_a_matrix_of_numbers_becomes_a_table(draw, tmp_path):
    _fig, ax = plot.figure("alt")
    plot.matrix(ax, [[0.5, np.nan], [-1, 0.25]], ["<b>", "$y$"], "pq")
    ax.set_title("the $W$")
    html = draw()
    assert [[cell.text for cell in row] for row in html.select("tr")] == [
        ["", "the W"],
        ["", "p", "q"],
        ["<b>", "0.50", ""],
        ["$y$", "−1.00", "0.25"],
    ]
    assert [formula.text for formula in html.select("tex")] == ["W"]
    assert ["rgba" in cell["style"] for cell in html.select("tbody td")] == [1, 0, 1, 1]
    assert not list(tmp_path.iterdir())


def test_a_matrix_with_a_mark_on_it_stays_a_picture(draw):
    _fig, ax = plot.figure("alt")
    plot.matrix(ax, np.eye(2), "ab", "ab")
    ax.plot(0, 1, "o")
    assert not draw().table


def test_captions_go_to_what_their_cell_shows():
    cell = (
        "# Figure: One\n# sentence on `x < y`.\na()\n# Table: Of ``b``'s rows.\nb()  # no"
    )
    first, second = text.with_captions(["A", "B"], cell)
    assert "A<figcaption>One sentence on <tex>x &lt; y</tex>.</" in first
    assert "B<figcaption>Of <code>b</code>’s rows.</" in second
    with pytest.raises(ValueError, match="3 things, and has 2 captions"):
        text.with_captions(["A", "B", "C"], cell)


def test_a_notebook_page_gets_the_same_figures(tmp_path):
    package = shutil.copytree(ROOT / "docs/_ext/figures", tmp_path / "_ext/figures")
    line = "covary.plot.figure('A line.')[1].plot([0, {}]);"
    cells = [
        "import covary",
        f"# Figure: It rises.\n{line.format(1)}",
        f"# Figure: It falls.\n{line.format(-1)}\nimport matplotlib.pyplot as plt; plt.show()",
        "# Explorer: It moves.\ncovary.explorers.heat_map()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    start = {"PYTHONSTARTUP": str(package / "kernel.py"), "MPLBACKEND": ""}
    NotebookClient(notebook, timeout=300).execute(env=os.environ | start)
    outputs = [output["data"] for cell in notebook.cells for output in cell.outputs]
    html = BeautifulSoup("".join(data["text/html"] for data in outputs), "html.parser")
    said = [figure.figcaption.text for figure in html.select("figure:has(a.plot)")]
    assert said == ["It rises.", "It falls.", "It moves."]
    assert len(list(tmp_path.glob("lessons/figures/*.svg"))) == 3 * 4
