"""Rows of data, as people save them: each gives the clean file's numbers, or names a cause."""

import io

import numpy as np
import pandas as pd
import pytest

import covary
from covary.sheets.reading import read_sheet, read_text
from covary.sheets.sheet import Question

SCORES = covary.datasets.load_holzinger()
FRAME = pd.DataFrame(SCORES.data[:40].round(4) - 3, columns=SCORES.feature_names)
FRAME.iloc[[2, 7, 7], [1, 0, 8]] = np.nan
CSV = FRAME.to_csv(index=False, lineterminator="\n")
HEAD, *BODY = CSV.splitlines()


def saved(frame=FRAME, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def joined(*lines):
    return "\n".join(lines)


SAME = {
    "semicolons and decimal commas": saved(sep=";", decimal=","),
    "quoted decimal commas": saved(decimal=","),
    "tabs": saved(sep="\t"),
    "spaces": saved(sep=" ", na_rep="NA"),
    "spaces and decimal commas": saved(sep=" ", na_rep="NA", decimal=","),
    "printed by pandas": FRAME.to_string(),
    "R's row names": saved(sep=" ", na_rep="NA", index=True, index_label=False),
    "an index": saved(index=True),
    "a byte-order mark": CSV.encode("utf-8-sig"),
    "UTF-16": saved(sep="\t").encode("utf-16"),
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "a title": "Nine tests, 1939\nExported,2024,,,,,,,\n\n" + CSV,
    "a long title over spaces": "Nine tests of mental ability, taken in two schools of Chicago\n"
    + saved(sep=" ", na_rep="NA"),
    "groups over the names": "space,,,words,,,speed,,\n" + CSV,
    "units": joined(HEAD, ",".join(["(points)"] * 9), *BODY),
    "dashes for units": joined(HEAD, ",".join("-" * 9), *BODY),
    "questions under the names": joined(HEAD, HEAD.replace(",", "?,"), *BODY),
    "blank rows": joined(HEAD, "", *BODY[:5], ",,,,,,,,", "  ", *BODY[5:], "", ",,,"),
    "two files, one after the other": joined(HEAD, *BODY[:20], HEAD, *BODY[20:]),
    "a remark below": CSV + "Source: our own survey\n",
    "trailing commas": CSV.replace("\n", ",\n"),
    "Excel's first line": "sep=;\n" + saved(sep=";"),
    "a code fence": f"```csv\n{CSV}```",
    "Markdown": joined(
        *(f"| {r.replace(',', ' | ')} |" for r in [HEAD, "---," * 8 + "---", *BODY])
    ),
    "a Unicode minus": CSV.replace("-", "−").encode(),
    "full-width digits": CSV.replace("3", "３"),
    "exponents": saved(float_format="%.5e"),
    **{
        f"holes as {hole}": saved(na_rep=hole)
        for hole in ["NA", "n/a", ".", "#DIV/0!", "NaN"]
    },
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_the_clean_result(form):
    sheet = read_text(SAME[form])
    assert (sheet.kind, sheet.names, sheet.doubts) == ("data", tuple(FRAME), [])
    np.testing.assert_allclose(sheet.values, FRAME, atol=1e-12)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp932", "国語,数学,英語"),
        ("cp932", "問1,問2,問③"),
        ("cp932", "ｺｸｺﾞ,ｽｳｶﾞｸ,ｴｲｺﾞ"),
        ("cp1252", "Größe,Gewicht,Länge"),
        ("utf-8", "é,数学,x"),
    ],
)
def test_names_survive_their_encoding(encoding, names):
    content = joined(names, saved(FRAME.iloc[:, :3], header=False)).encode(encoding)
    assert read_text(content).names == tuple(names.split(","))


def test_another_encoding_can_be_named():
    content = "рост,вес,возраст\n1,2,4\n3,1,1\n2,5,3\n4,4,4".encode("cp1251")
    assert read_text(content, encoding="cp1251").names == ("рост", "вес", "возраст")
    with pytest.raises(Question, match="not text in the encoding"):
        read_text(content, encoding="utf-8")


def test_columns_that_are_no_measurements_are_left_out_with_a_reason(tmp_path, rng):
    extra = {
        "school": (["a;b", "c, d"] * 20, "text"),
        "pupil_id": (rng.integers(1000, 9999, 40), "identifier"),
        "出席番号": (rng.integers(1, 9, 40), "identifier"),
        "shuffled": (rng.permutation(40) + 100, "identifier"),
        "rising": (np.arange(40) ** 2, "identifier"),
        "when": ([f"2024-01-{d % 28 + 1:02}" for d in range(40)], "text"),
        "pair": ([f"{d % 3}_{d % 4}" for d in range(40)], "text"),
        "wave": ([2] * 40, "always 2"),
        "nothing": ([""] * 40, "empty"),
        "age": (["about 12", *rng.integers(11, 16, 39)], "“about 12” on line 2"),
        "ratio": (["inf", *rng.random(39)], "“inf” on line 2"),
    }
    frame = FRAME.assign(**{name: column for name, (column, _) in extra.items()})
    (path := tmp_path / "scores.csv").write_text(saved(frame), "utf-8")
    with pytest.warns(UserWarning, match=r"Left out: school \(text"):
        sheet = read_sheet(path)
    assert sheet.names == tuple(FRAME)
    assert all(why in sheet.left_out[name] for name, (_, why) in extra.items())

    sheet = read_sheet(str(path), keep=["age"], drop=[*set(extra) - {"age"}, "cubes"])
    assert (sheet.names[:2], sheet.names[-1]) == (("visual", "lozenges"), "age")
    np.testing.assert_array_equal(sheet.values[:, -1], [np.nan, *frame["age"][1:]])


@pytest.mark.parametrize("name", ["timid", "valid", "Humidity", "notes2", "SOLID", "idle"])
def test_a_word_is_not_an_identifier_for_its_letters(name):
    assert read_text(saved(FRAME.rename(columns={"cubes": name}))).left_out == {}


@pytest.mark.parametrize(("top", "code"), [(5, -99), (5, 9), (7, 9), (5, -1), (100, 999)])
def test_a_code_for_no_answer_is_pointed_out_and_can_be_declared(rng, top, code):
    Y = rng.integers(1, top + 1, (200, 4)).astype(float)
    assert read_text(saved(pd.DataFrame(Y, columns=[*"abcd"]))).doubts == []
    Y[rng.random(200) < 0.05, 1] = code
    text = saved(pd.DataFrame(Y, columns=[*"abcd"]))
    with pytest.warns(
        UserWarning, match=f"{code} stands apart from the rest in b.*'missing'"
    ):
        read_sheet(io.StringIO(text))
    for missing in ([code], [str(code)]):
        sheet = read_sheet(io.StringIO(text), missing=missing)
        np.testing.assert_array_equal(sheet.values, np.where(code == Y, np.nan, Y))


def test_a_mark_that_may_be_either_is_asked_about():
    text = "a\tb\tc\n1,234\t987\t5\n2,500\t1,001\t7\n900\t12\t6\n10\t11\t4"
    with pytest.raises(Question, match="Line 2 has “1,234”"):
        read_text(text)
    assert read_text(text, decimal=".").values[:3, 0].tolist() == [1234, 2500, 900]
    assert read_text(text, decimal=",").values[:3, 0].tolist() == [1.234, 2.5, 900]
    assert read_text(text + ".5").values[0, 0] == 1234  # one cell settles it
    assert read_text(text + ",5").values[0, 0] == 1.234


@pytest.mark.parametrize(
    ("text", "rows", "doubt"),
    [
        (joined(*BODY), 40, "read as data"),
        (saved(pd.DataFrame(FRAME.to_numpy())), 40, "read as the columns' names"),
        (joined(HEAD, *BODY[:-1], BODY[-1].rpartition(",")[0]), 40, "Line 41 is short"),
        (CSV + "Mean" + ",1.5" * 8, 40, "Line 42 is skipped"),
        (CSV + ",".join(map(str, FRAME.sum())), 40, "sum of the rows above"),
    ],
)
def test_a_guess_is_told(text, rows, doubt):
    sheet = read_text(text)
    assert sheet.values.shape == (rows, 9)
    assert [doubt in told.text for told in sheet.doubts] == [True]


def test_the_first_row_can_be_declared():
    years = joined(",".join(map(str, range(1980, 2025, 5))), *BODY)
    assert read_text(years, header=True).names[:2] == ("1980", "1985")
    assert len(read_text("1,2,3\n2,2,1\n3,1,1\n1,3,2\n2,1,2", header=False).values) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (" \n,,\n", "empty"),
        (HEAD, "No number"),
        ("a,b\nagree,disagree\nagree,agree", "coded as numbers"),
        (
            b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00b\xee\x9dh^\x01",
            "not a text file",
        ),
        (joined(HEAD, *BODY[:3], BODY[3] + ",7", *BODY[4:]), "Line 5 has 10 cells"),
        (joined(HEAD, *BODY[10:]).replace(".", ","), "decimal comma"),
        (
            joined(HEAD, *BODY[:3], '"' + BODY[3], *BODY[4:]),
            "Line 5 opens a quotation mark",
        ),
        (saved(sep=" "), "Line 4 has 6 cells.*Write NA"),
        (CSV + CSV.upper(), "Line 42 .* second table"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(content)


@pytest.mark.parametrize(
    "options", [{"kind": "rows"}, {"decimal": ";"}, {"drop": "cubes"}, {"keep": ["cube"]}]
)
def test_a_wrong_option_is_refused(options):
    with pytest.raises(ValueError, match=r"must|no column called cube"):
        read_text(CSV, **options)


def test_a_sheet_is_fitted_as_its_frame_is():
    ours, theirs = (covary.fit_factors(table, 2) for table in (read_text(CSV), FRAME))
    assert ours.names == theirs.names
    np.testing.assert_allclose(ours.loadings, theirs.loadings, atol=1e-6)
