"""Matrices and loadings, as programs and papers print them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import covary
from covary.datasets.programs import load_programs
from covary.sheets.reading import read_text
from covary.sheets.sheet import Question

DATA = Path(__file__).parent / "data"
KEY = load_programs()
SCORES = covary.datasets.load_holzinger()
NAMES = tuple(SCORES.feature_names)


def printout(name):
    return (DATA / "printed" / f"{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("prefix", ["", "## ", "#> "])
@pytest.mark.parametrize(
    ("name", "key", "cut"),
    [
        ("factanal", "factanal(X, 3)", 0.1),
        ("factanal_cut", 'factanal(X, 3, rotation = "promax")', 0.4),
        ("psych", "psych::fa(X, 3)", 0),
        ("psych_sorted", "psych::fa(X, 3)", 0.3),
        ("lavaan", "lavaan::efa(X, 3)", 0.3),
    ],
)
def test_a_programs_whole_printout_gives_what_it_returned(name, key, cut, prefix):
    sheet = read_text("".join(prefix + line for line in printout(name).splitlines(True)))
    table, L = sheet.to_loadings(), KEY[key].loadings
    ours = table.loadings[[table.names.index(name) for name in NAMES]]
    np.testing.assert_allclose(ours, np.where(np.abs(L) < cut, 0, L), atol=0.0051)
    Phi = KEY[key].factor_correlation
    np.testing.assert_allclose(table.factor_correlation, Phi, atol=0.0051)
    assert ["blank" in doubt.text for doubt in sheet.doubts] == [True] * (cut > 0)


@pytest.mark.parametrize("name", ["cov", "dist", "lowercor", "lavcor"])
def test_a_matrix_that_r_printed(name):
    sheet, is_cov = read_text(printout(name)), name == "cov"
    assert (sheet.kind, sheet.names) == ("covariance" if is_cov else "correlation", NAMES)
    expected = (np.cov if is_cov else np.corrcoef)(SCORES.data.T)
    np.testing.assert_allclose(sheet.values, expected, atol=1e-6 if is_cov else 0.0051)
    assert sheet.doubts == []


R = np.array(
    [
        [1, 0.63, -0.45, 0.2],
        [0.63, 1, -0.35, 0.1],
        [-0.45, -0.35, 1, 0.05],
        [0.2, 0.1, 0.05, 1],
    ]
)
FOUR = ("calm", "well rested", "tense", "N")
FRAME = pd.DataFrame(R, FOUR, FOUR)
MATRICES = {
    "whole": FRAME.to_csv(),
    "no row names": FRAME.to_csv(index=False),
    "semicolons": FRAME.to_csv(sep=";", decimal=","),
    "lower": FRAME.where(np.tri(4) > 0).to_csv(),
    "upper": FRAME.where(np.tri(4).T > 0).to_csv(na_rep="NA"),
    "lower, no diagonal": FRAME.where(np.tri(4, k=-1) > 0).to_csv(),
    "upper, no diagonal": FRAME.where(np.tri(4, k=-1).T > 0).to_csv(sep="\t"),
    "blank diagonal": FRAME.where(np.eye(4) == 0).to_csv(),
    "columns in another order": FRAME.iloc[:, ::-1].to_csv(),
    "zeros above": (FRAME * np.tri(4)).to_csv(),
    "no first row": FRAME.where(np.tri(4, k=-1) > 0).iloc[1:, :-1].to_csv(),
    "no last row": FRAME.where(np.tri(4, k=-1).T > 0).iloc[:-1, 1:].to_csv(),
    "SPSS, with its p-values below": "Correlation"
    + FRAME.to_csv(sep="\t", header=False).replace("\n", "\n\t").replace("calm", "\tcalm")
    + "\nSig. (1-tailed)\tcalm\t\t.000\t.001\t.020\n\twell rested\t.000\t\t.002\t.300",
    "a journal's": """Table 2
Means, Standard Deviations, and Correlations (N = 120)
Variable M SD 1 2 3 4
1. calm 3.21 0.80 —
2. well rested 2.90 1.10 .63** —
3. tense 12 2.5 −.45** −.35* —
4. N 0.50 0.20 .20 .10 .05 —
Note. * p < .05. ** p < .01.""",
    "a journal's, upper": """Measure\t1\t2\t3\t4
1. calm\t–\t.63***\t–.45***\t.20
2. well rested\t\t–\t–.35**\t.10
3. tense\t\t\t–\t.05
4. N\t\t\t\t–
M\t3.2\t2.9\t12.0\t0.5
SD\t0.8\t1.1\t2.5\t0.2""",
    "typed": "1 calm\n2 well rested .63\n3 tense -.45 -.35\n4 N .2 .1 .05",
    "LaTeX": r"""\begin{tabular}{lrrrr}
\toprule
 & 1 & 2 & 3 & 4 \\ \midrule
calm & 1 \\
well rested & \textbf{.63} & 1 \\
tense & $-$.45 & $-.35$ & 1 \\
N & .20 & .10 & .05 & 1 \\
\end{tabular}""",
    "SPSS": "Correlations\n\t\t"
    + "\t".join(FOUR)
    + "".join(
        f"\n{name}\tPearson Correlation\t"
        + "\t".join("1" if r == 1 else f"{r:.3f}**" for r in row)
        + "\n\tSig. (2-tailed)\t\t<.001\t.020\t.300\n\tN\t120\t120\t120\t120"
        for name, row in zip(FOUR, R, strict=True)
    )
    + "\n**. Correlation is significant at the 0.01 level (2-tailed).",
}


@pytest.mark.parametrize("form", MATRICES)
def test_each_form_of_a_matrix(form):
    sheet = read_text(MATRICES[form])
    assert (sheet.kind, sheet.names, sheet.doubts) == ("correlation", FOUR, [])
    np.testing.assert_array_equal(sheet.values, R)


@pytest.mark.parametrize(
    "text", [repr(R), str(R), str(R.tolist()), "1\n.63 1\n-.45 -.35 1\n.2 .1 .05 1"]
)
def test_a_matrix_without_names(text):
    np.testing.assert_array_equal(read_text(text).values, R)


def test_a_diagonal_that_may_be_several_things_is_a_doubt_that_kind_settles():
    bare = ".63\n.45 .35\n.2 .1 .55"
    assert [doubt.option for doubt in read_text(bare).doubts] == ["kind"]
    assert read_text(bare, kind="correlation").values.shape == (4, 4)
    assert read_text(bare, kind="covariance").values.diagonal().tolist() == [
        0.63,
        0.35,
        0.55,
    ]
    alphas = read_text("a (.85)\nb .63 (.78)\nc .45 .35 (.90)")
    assert (alphas.values.diagonal().tolist(), len(alphas.doubts)) == ([1, 1, 1], 1)
    whole_numbers = read_text("4\n2 9\n1 3 16")
    assert (whole_numbers.kind, whole_numbers.values[2, 1]) == ("covariance", 3)


@pytest.mark.parametrize(
    ("note", "N"),
    [("(N = 1,204)", 1204), ("n=87.", 87), ("N = 90 to 120", None), ("N = 5, n = 7", None)],
)
def test_a_matrix_keeps_the_one_size_that_its_note_states(note, N):
    assert read_text(f"{MATRICES['typed']}\nNote. {note}").n_samples == N


def test_a_variable_can_be_dropped_from_a_matrix():
    sheet = read_text(MATRICES["lower"], drop=["well rested"])
    np.testing.assert_array_equal(sheet.values, np.delete(np.delete(R, 1, 0), 1, 1))


W = np.array([[0.81, 0], [0.72, -0.35], [0, 0.64], [0, -0.55], [0.4, 0.45]])
ITEMS = tuple(f"Item {n}" for n in (1, 2, 3, 10, 11))
WHOLE = pd.DataFrame(W, ITEMS, ["Factor 1", "Factor 2"])
BLANKED = WHOLE.where(WHOLE != 0)
PATTERNS = {
    "CSV": WHOLE.to_csv(),
    "semicolons": BLANKED.to_csv(sep=";", decimal=","),
    "names last": WHOLE.assign(item=ITEMS).to_csv(index=False),
    "a rule of dashes": WHOLE.to_csv().replace("\n", "\n,-,-\n", 1),
    "UTF-8 with few letters": WHOLE.to_csv().replace("-", "−").encode(),
    "no corner": WHOLE.to_csv(sep="\t", index_label=False),
    "pandas": WHOLE.to_string(),
    "lined up": BLANKED.to_string(na_rep=""),
    "single spaces": "\n".join(" ".join(r.split()) for r in WHOLE.to_string().splitlines()),
    "dashes": BLANKED.to_csv(sep="\t", na_rep="–").replace("0.", ".").replace("-", "−"),
    "h2": WHOLE.assign(h2=np.sum(W**2, axis=1).round(2), com=1.0).to_csv(),
    "columns of errors": WHOLE.assign(a=0.03, b=0.04)
    .iloc[:, [0, 2, 1, 3]]
    .to_csv(header=["F1", "SE", "F2", "SE"]),
    "before and after rotation": "Pre-rotated loadings\n"
    + (WHOLE / 2).to_string()
    + "\n\nvarimax rotated loadings\n"
    + WHOLE.to_string(),
    "h2 with no name": WHOLE.assign(h2=np.sum(W**2, axis=1).round(2)).to_csv(header=False),
    "wording": BLANKED.assign(text="I like it, mostly").to_csv(),
    "Markdown": """| Item | F1 | F2 |
|:--|--:|--:|
| Item 1 | **.81** | |
| Item 2 | **.72** | −.35 |
| Item 3 | | **.64** |
| Item 10 | <.30 | **−.55** |
| Item 11 | .40 | .45 |""",
    "standard errors": """Item 1 .81 (.03) .00 (.02)
Item 2 .72 (.04) -.35 (.05)
Item 3 0 (.01) .64 (.05)
Item 10 0 (.01) -.55 (.06)
Item 11 .40 (.05) .45 (.05)""",
    "headings and a foot": """Table 3
Item\tFactor loading\t\th²
\t1\t2
Factor 1: Ease
Item 1\t.81\t\t.66
Item 2\t.72\t−.35\t.64
Factor 2: Strain
Item 3\t\t.64\t.41
Item 10\t\t−.55\t.30
Item 11\t.40\t.45\t.36
Eigenvalue\t1.33\t1.04
% of variance\t26.7\t20.7
Note. Loadings under .30 are not shown.""",
    "SPSS": """Component Matrixa
\tComponent
\t1\t2
Item 1\t.700\t.400
Item 2\t.800\t.050
Item 3\t-.320\t.550
Item 10\t.270\t-.480
Item 11\t.120\t.590
Extraction Method: Principal Component Analysis.
a. 2 components extracted.

Rotated Component Matrixa
\tComponent
\t1\t2
Item 1\t.810\t
Item 2\t.720\t-.350
Item 3\t\t.640
Item 10\t\t-.550
Item 11\t.400\t.450
Rotation Method: Varimax with Kaiser Normalization.
a. Rotation converged in 3 iterations.""",
}


@pytest.mark.parametrize("form", PATTERNS)
def test_each_form_of_loadings(form):
    sheet = read_text(PATTERNS[form])
    assert (sheet.kind, sheet.names, sheet.factor_correlation) == ("loadings", ITEMS, None)
    np.testing.assert_array_equal(sheet.values, W)
    assert all("blank" in doubt.text for doubt in sheet.doubts)


def test_japanese_names_take_two_places_on_a_terminal():
    text = """           因子1  因子2 共通性
国語        0.81          0.66
英語の読解  0.72  -0.35   0.64
数学               0.64   0.41
理科              -0.55   0.30
社会        0.40   0.45   0.36
因子寄与    1.33   1.04
因子間相関
因子1       1.00
因子2       0.25   1.00"""
    sheet = read_text(text.encode("cp932"))
    assert (sheet.names[1], list(sheet.left_out)) == ("英語の読解", ["共通性"])
    np.testing.assert_array_equal(sheet.values, W)
    assert sheet.factor_correlation.tolist() == [[1, 0.25], [0.25, 1]]


def test_a_table_wrapped_over_the_page_is_joined():
    parts = (BLANKED[[column]].to_string(na_rep="") for column in BLANKED)
    np.testing.assert_array_equal(read_text("\n".join(parts)).values, W)


def test_a_transposed_table_gets_a_question():
    for text in (WHOLE.T.to_csv(), repr(W.T)):
        with pytest.raises(Question, match="transposed"):
            read_text(text)
        np.testing.assert_array_equal(read_text(text, transposed=True).values, W)


def test_a_transposed_table_with_long_rows_is_not_taken_for_data():
    with pytest.raises(Question, match="transposed"):
        read_text(pd.DataFrame(KEY["factanal(X, 3)"].loadings, NAMES).T.to_csv())


SPSS_OBLIQUE = """Pattern Matrix\n\t1\t2\na\t.8\t.1\nb\t.7\t0\nc\t.1\t.6\nd\t0\t.7
Structure Matrix\n\t1\t2\na\t.83\t.34\nb\t.7\t.21\nc\t.28\t.63\nd\t.21\t.7
Factor Correlation Matrix\nFactor\t1\t2\n1\t1.000\t.300\n2\t.300\t1.000"""
JAPANESE_PAPER = """項目\tⅠ\tⅡ\n話す\t.8\t.1\n笑う\t.7\t.0\n不安\t.1\t.6\n不眠\t.0\t.7
因子間相関\tⅠ\tⅡ\nⅠ\t―\t.30\nⅡ\t\t―"""


@pytest.mark.parametrize("text", [SPSS_OBLIQUE, JAPANESE_PAPER], ids=["SPSS", "a paper"])
def test_a_pattern_and_its_correlations(text):
    table = read_text(text).to_loadings()
    assert table.loadings.tolist() == [[0.8, 0.1], [0.7, 0], [0.1, 0.6], [0, 0.7]]
    assert table.factor_correlation.tolist() == [[1, 0.3], [0.3, 1]]


def test_labels_of_unequal_length_do_not_make_columns():
    sheet = read_text("I like parties .8 .1\nI talk .7 .0\nI worry .1 .6\nI fear .0 .7")
    assert sheet.values.tolist() == [[0.8, 0.1], [0.7, 0], [0.1, 0.6], [0, 0.7]]


def test_small_numbers_alone_leave_a_doubt(rng):
    shares = pd.DataFrame(0.6 * rng.random((30, 3)), columns=[*"abc"])
    assert [doubt.option for doubt in read_text(shares.to_csv()).doubts] == ["kind"]
    assert read_text((shares / 10).to_csv()).kind == "data"


def test_a_pattern_without_its_correlations_is_doubted():
    cut = printout("psych").partition("SS loadings")[0]
    assert ["factors are correlated" in d.text for d in read_text(cut).doubts] == [True]


def test_loadings_in_their_own_units_keep_their_noise():
    table = read_text(
        (10 * WHOLE).assign(noise=[30, 40, 50, 60, 70]).to_csv()
    ).to_loadings()
    np.testing.assert_allclose(table.communalities[0], 8.1**2 / (8.1**2 + 30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a .81\nb .72 -.35\nc .64\nd -.55\ne .40 .45", "Line 2 has 2 numbers.*Write 0"),
        (WHOLE.to_csv().replace("0.64", "0.6A"), "Line 4 has “0.6A”"),
        (WHOLE.to_csv().replace("0.72", "O.72"), "Line 3 has “O.72”"),
        (WHOLE.to_string().replace("0.72", "0.7Z"), "Line 3 has “0.7Z”"),
        (printout("lavcor").replace("0.733", ""), "Line 6 has 4 numbers"),
        (FRAME.to_csv().replace("0.05,", ","), "Line 5 has 3 numbers"),
        (WHOLE.to_csv().replace("-0.35", "(0.35)"), "Line 3 has a number in brackets"),
        (FRAME.to_csv().replace("-0.35", "(0.35)"), "Line 3 has a number in brackets"),
        (FRAME.to_csv().replace("calm,1.0", "calm,about 1"), "Line 2 has “about 1”"),
        (np.array2string(np.ones((2000, 3))), "in place of some numbers"),
    ],
)
def test_a_slip_is_never_read_as_a_blank(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(text)


@pytest.mark.parametrize(("N", "D"), [(5, 5), (6, 5), (12, 3), (60, 4), (200, 3)])
def test_small_tables_of_data_are_not_taken_for_anything_else(rng, N, D):
    for Y in (rng.integers(1, 6, (N, D)), rng.normal(size=(N, D)).round(2) * 3):
        for names in (list("abcde"), [f"F{d}" for d in range(1, 6)]):
            assert read_text(pd.DataFrame(Y, columns=names[:D]).to_csv()).kind == "data"


@pytest.mark.parametrize("corner", ["1,.4", "1,", "–,.4"])
def test_reliabilities_and_correlations_in_the_last_rows_are_no_variables(corner):
    first, second = WHOLE.columns
    text = WHOLE.to_csv() + f"Alpha,.80,.70\n{first},{corner}\n{second},.4,1\n"
    sheet = read_text(text)
    assert list(sheet.names) == list(ITEMS)
    assert sheet.to_loadings().factor_correlation.tolist() == [[1, 0.4], [0.4, 1]]
    assert any("Alpha" in doubt.text for doubt in sheet.doubts)
