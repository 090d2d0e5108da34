"""What the workbench's table page answers, without a browser."""

import csv
import io
import re
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import covary
from covary.workbench import table as page
from covary.workbench.table_examples import sample
from covary.workbench.table_results import scree

SCORES = covary.datasets.load_holzinger()
FRAME = pd.DataFrame(SCORES.data, columns=SCORES.feature_names)
HOLES = FRAME.mask(np.random.default_rng(0).random(FRAME.shape) < 0.05, -99)
JAPANESE = HOLES.rename(columns={"cubes": "立方体"}).assign(学校="東")
PSYCH = (Path(__file__).parent / "data/printed/psych.txt").read_bytes()
NASTY = [
    "=1+1",
    "@SUM(A1)",
    '-2+3;=cmd|" /C calc"!A0',
    "+x",
    "＝1+1",
    "<img src=x onerror=alert(1)>",
    "a'); print('b",
    "001",
    "1-2",
]


def ask(content, options=None, second=None, **model):
    """The page's controls, its results and its CSV."""
    given = [{"name": "my table's.csv", **(options or {})}]
    given += [{"name": "second.txt"}] * (second is not None)
    found = page.read(given, model, content, second)
    return found | (page.explain(given, model, content, second) if found["usable"] else {})


def cells(html):
    found = re.findall(r"<t[dh] [^>]*>(.*?)</t[dh]>", html)
    return [unescape(re.sub("<.*?>", "", cell)) for cell in found]


def section(found, name):
    return re.search(f'<section id="{name}">(.*?)</section>', found["results"], re.S)[1]


def run(found, folder, monkeypatch, first, second=None):
    """Run the page's program on the files. Give its variables."""
    monkeypatch.chdir(folder)
    Path("my table's.csv").write_bytes(first)
    Path("second.txt").write_bytes(second or b"")
    program = unescape(re.search(r"<pre[^>]*>(.*?)</pre>", found["results"], re.S)[1])
    exec(program, variables := {})
    return variables


@pytest.mark.parametrize(
    ("content", "options", "second", "model"),
    [
        (sample("data")[0].encode(), {}, PSYCH, {}),
        (
            JAPANESE.to_csv(sep=";", decimal=",").encode("cp932"),
            {"missing": "-99; refused", "ticks": [["visual", False], ["x1", True]]},
            None,
            {"count": "2", "rotation": "promax", "sort": True, "threshold": "0.3"},
        ),
        (sample("matrix")[0].encode(), {}, None, {"rotation": "none"}),
        (FRAME.cov().to_csv().encode(), {"kind": "covariance"}, None, {"n": "1,204"}),
        (PSYCH, {}, sample("two")[1].encode(), {"rotation": "varimax"}),
        (PSYCH, {}, repr(covary.fit_factors(FRAME, 3).standardized_loadings).encode(), {}),
        (
            FRAME.set_axis(NASTY, axis=1).to_csv().encode(),
            {"ticks": [[NASTY[6], False]]},
            None,
            {},
        ),
    ],
    ids=["data", "saved in Japan", "matrix", "covariance", "two", "an array", "odd names"],
)
def test_the_program_runs_on_the_file_and_prints_the_pages_numbers(
    content, options, second, model, tmp_path, monkeypatch, capsys
):
    found = ask(content, options, second, **model)
    variables = run(found, tmp_path, monkeypatch, content, second)
    printed = capsys.readouterr().out
    flat = " ".join(printed.split())
    for name in ["loadings", *["comparison"] * bool(second)]:
        rows = re.findall(r"<tr>.*?</tr>", section(found, name))
        assert len(rows) > 8
        assert all(" ".join(filter(None, cells(row))) in flat for row in rows)
    sentences = re.findall(r"<li>(.*?)</li>", section(found, "reading"))
    assert len(sentences) > 2
    assert all(unescape(sentence) in printed for sentence in sentences)
    if "fit" in variables:
        measures = cells(section(found, "measures"))
        assert all(f"{measures[n]} = {measures[n + 1]}" in printed for n in (3, 6, 9))
        assert (
            scree(variables["scree"], variables["fit"].n_components, None)
            in found["results"]
        )
        left = variables["residuals"]
        shown = [
            c for c in cells(section(found, "residuals")) if re.fullmatch(r"-?0\.\d\d", c)
        ]
        assert shown == [f"{r:z.2f}" for r in left[np.tril_indices(len(left), -1)]]


def test_a_large_table_with_holes_is_counted_from_some_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("covary.workbench.table_export._COUNTING_WORK", 200 * 9**2)
    monkeypatch.setattr("covary.workbench.table._MINUTE", 300 * 9**2)
    found = ask(content := HOLES.replace(-99, np.nan).to_csv().encode())
    warned = {"results": found["controls"].partition("may take minutes")[2]}
    assert run(warned, tmp_path, monkeypatch, content)["fit"].n_components == 3
    assert "200 rows drawn at random" in found["results"]
    assert "N = 301" in found["results"]
    theirs = run(found, tmp_path, monkeypatch, content)["scree"]
    assert scree(theirs, theirs.n_components, 200) in found["results"]


def test_the_loadings_are_factanals():
    theirs = covary.datasets.load_programs()["factanal(X, 3)"].loadings
    found = ask(FRAME.to_csv().encode(), rotation="varimax")
    saved = pd.read_csv(io.StringIO(found["csv"]), index_col=0)
    np.testing.assert_allclose(saved.iloc[:, :3], theirs, atol=1e-3)


def test_names_stay_text_and_the_saved_file_reads_back():
    content = FRAME.set_axis(NASTY, axis=1).to_csv(index=False).encode()
    found = ask(content, {"name": NASTY[5], "missing": '"><img>'}, threshold="0.3")
    assert "<img" not in found["controls"] + found["results"]
    assert set(NASTY) <= set(cells(section(found, "loadings")))
    rows = list(csv.reader(io.StringIO(found["csv"])))
    assert [row[0] for row in rows[1:10]] == [
        name if name == NASTY[6] else f"'{name}" for name in NASTY
    ]
    again = covary.read_sheet(io.StringIO(found["csv"]), drop=["Communality", "Uniqueness"])
    fit = covary.fit_factors(FRAME, 3, rotation="oblimin")
    assert again.names == tuple(NASTY)
    np.testing.assert_allclose(again.values, fit.standardized_loadings, atol=1e-5)
    np.testing.assert_allclose(again.factor_correlation, fit.factor_correlation, atol=1e-5)


def answers(N, D):
    Y = np.random.default_rng(0).integers(0, 3, (N, D + 1))
    lines = (",".join(map(str, row)) for row in (Y[:, :1] + Y[:, 1:]).tolist())
    return "\n".join([",".join(f"q{d}" for d in range(D)), *lines]).encode()


def test_both_sides_of_the_limit_on_variables():
    assert "One eigenvalue stands" in ask(answers(400, 128))["results"]
    refused = ask(wide := answers(400, 129))
    assert not refused["usable"]
    assert "more than 128 variables" in refused["controls"]
    assert ask(wide, {"ticks": [["q7", False]]})["usable"]


def test_a_long_wide_file_is_refused_from_its_start():
    content = answers(2000, 1100) + b"\n1," * 2000  # read whole, its end would be the error
    assert "more than 128 variables" in ask(content + b",1" * 2000)["controls"]


def test_both_sides_of_the_limit_on_rows():
    assert "N = 100000" in ask(long := answers(100_000, 3))["results"]
    assert "more than 100,000 rows" in ask(long + b"\n1,2,3")["controls"]


@pytest.mark.parametrize(
    ("content", "second", "model", "message"),
    [
        (FRAME.corr().to_csv(), None, {}, "Give its N"),
        (FRAME.corr().to_csv(), None, {"n": "9"}, "Give its N"),
        ("1\n.9 1\n-.9 .9 1", None, {"n": "50"}, "not positive semi-definite"),
        (FRAME.iloc[:, :2].to_csv(), None, {}, "needs 3 variables, and this table has 2"),
        (FRAME.iloc[:2].to_csv(), None, {}, "needs 3 rows"),
        (FRAME.iloc[:8].to_csv(), None, {"count": "1"}, "Residuals need more rows"),
        (FRAME.assign(twin=FRAME.visual).to_csv(), None, {}, "Heywood"),
        (FRAME.iloc[:, 1:].to_csv(), PSYCH, {}, "has 8 variables and the second 9"),
        ("a\tb\tc\n1,234\t1\t2\n3\t4\t5", None, {}, 'id="decimal-0"'),
    ],
)
def test_trouble_is_named(content, second, model, message):
    found = ask(content.encode(), None, second, **model)
    assert message in found["controls"] + found.get("results", "")
