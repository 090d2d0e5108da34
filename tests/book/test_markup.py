"""What the extension does to a lesson's code, formulas and title."""

import ast
import re
import sys

import pytest
from built import ROOT, SCRIPTS, SITE, lesson, parsed

sys.path.insert(0, str(ROOT / "docs/_ext"))
from book.cells import check_lines
from book.symbols import coloured


def assertions(code):
    return [ast.dump(n) for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Assert)]


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("x = 1\nassert (\n    x\n)\ny = 2", {2, 3, 4}),
        ("x = 1\n# why\nassert x  # and here", {2, 3}),
        ("for x in y:\n    z = x\n    assert z", {3}),
        ("for x in y:\n    if x:\n        assert z\nprint(x)", {1, 2, 3}),
        ("if x:\n    assert y\nelse:\n    print(x)", set()),
        ("def check(x):\n    assert x", set()),
        ("text = '''\nassert x\n'''\nf = lambda: 1 if x else 2", set()),
    ],
)
def test_checks_are_lifted_only_where_the_rest_still_runs(code, lines):
    assert check_lines(code) == lines


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_every_assertion_is_folded_and_counted(script):
    article = parsed(SITE / lesson(script)).article
    written = assertions(script.read_text("utf-8"))
    folded = [a for pre in article.select(".checks pre") for a in assertions(pre.text)]
    assert sorted(folded) == sorted(written)
    assert f"{len(written)} assertion" in article.select_one(".byline").text
    for pre in article.select(".code-cell > div pre"):
        assert assertions(pre.text) == []
        assert not re.search("# (Figure|Table|Explorer):", pre.text)


@pytest.mark.parametrize(
    ("tex", "marked"),
    [
        (r"\frac{1}{c^2} \cdot \cos c", r"\frac{1}{<c>^2} \cdot \cos <c>"),
        (r"\text{a c} \mathrm{c} \mathbf c \mathcal{c}", None),
        (r"k_c + k_{a c} + \begin{array}{c}\end{array}", None),
        (r"\mathbf W^\top \mathbf{W}_1 W", r"<\mathbf W>^\top <\mathbf{W}>_1 W"),
        (r"e^{c} + e_1", r"e^{<c>} + <e>_1"),
    ],
)
def test_only_the_symbol_itself_is_coloured(tex, marked):
    expected = (marked or tex).replace("<", r"{\textcolor{imq}{").replace(">", "}}")
    assert coloured(tex, dict.fromkeys(["c", "e", r"\mathbf W"], "imq")) == expected


def test_the_linear_kernels_centre_is_not_the_imqs_c():
    page = parsed(SITE / "lessons/kernels/plot_seeing_kernels.html")
    formulas = {f.annotation.text: f for f in page.select(".katex-display")}
    linear = next(f for tex, f in formulas.items() if "x - c" in tex)
    imq = next(f for tex, f in formulas.items() if "IMQ" in tex)
    assert [bool(f.select("[style*='--imq']")) for f in (linear, imq)] == [False, True]


def test_lessons_are_numbered_in_reading_order_wherever_they_are_named():
    here, count = SITE / "index.html", 0
    while link := parsed(here).select_one("a.next-page"):
        here = (here.parent / link["href"]).resolve()
        if here.stem.startswith("plot_"):
            count += 1
            page = parsed(here)
            places = [
                page.title,
                page.h1,
                page.select_one(".current-page"),
                link.select_one(".title"),
            ]
            assert [place.text.split()[0] for place in places] == [f"{count}."] * 4
    assert count == len(SCRIPTS)
