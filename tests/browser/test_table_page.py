"""The workbench's table page, against the same library in this Python.

Each start of Pyodide takes seconds, so a test goes through one visit from end to end.
"""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import covary

from .test_pages import violations

PAGE = "workbench/table.html"
LONG = 180_000  # milliseconds, for a busy machine
SCORES = covary.datasets.load_holzinger()
FRAME = pd.DataFrame(SCORES.data, columns=SCORES.feature_names)
PROGRAMS = covary.datasets.load_programs()
ROWS = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
SEND = """(field, [kind, text]) => {
  const data = new DataTransfer();
  if (kind === "paste") data.setData("text/plain", text);
  else data.items.add(new File([text], "dropped.csv"));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  field.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def start(visit, *where, **options):
    page = visit(PAGE, *where, **options)
    page.wait_for_selector(".workbench-status[data-state]", timeout=LONG)
    return page


def until(page, text, where=".workbench-answer[aria-busy=false]"):
    expect(page.locator(where)).to_contain_text(text, timeout=LONG)


def read(page, text):
    page.get_by_label("Your table").fill(text)
    page.get_by_role("button", name="Read", exact=True).click()


def assert_shows(page, table, **options):
    """The page comes to hold this table of loadings, and its sentences."""
    summary = table.summary(**options)
    expected = [cell for row in summary.rows for cell in row]
    answer = page.locator(".workbench-answer[aria-busy=false]")
    expect(answer.locator("#loadings > .covary-table tbody :is(th, td)")).to_have_text(
        expected, timeout=LONG
    )
    assert page.locator("#reading li").all_text_contents() == table.describe()


def download(page, button):
    with page.expect_download(timeout=LONG) as coming:
        page.get_by_role("button", name=button).click()
    return coming.value


def test_a_file_of_data_from_reading_to_saving(visit, sub_path, tmp_path):
    page = start(visit, sub_path)
    requests = []
    page.context.on("request", lambda r: requests.append((r.method, r.url)))
    page.get_by_label("Rotation").select_option("varimax")  # the example is live too
    assert_shows(page, covary.fit_factors(FRAME, 3, rotation="varimax"))

    holes = np.random.default_rng(0).random(FRAME.shape) < 0.05
    names = ["<img src=x onerror=alert(1)>", "=1+1", "ひし形", *FRAME.columns[3:]]
    frame = FRAME.mask(holes).set_axis(names, axis=1)
    saved = (
        frame.fillna(-99).assign(学校="東").rename_axis("番号").to_csv(sep=";", decimal=",")
    )
    (path := tmp_path / "成績.csv").write_bytes(f"九つの検査\n\n{saved}".encode("cp932"))
    page.get_by_label("Choose a file").set_input_files(path)
    until(page, "The value -99 stands apart")
    until(page, "番号 (an identifier, by its name); 学校 (text, such as “東”)")
    page.get_by_label("Count as missing").fill("-99")
    page.keyboard.press("Enter")
    assert_shows(page, fit := covary.fit_factors(frame, 3, rotation="oblimin"))
    expect(page.get_by_label("Count as missing")).to_be_focused()
    until(page, f"301 rows of 9 variables, with {holes.sum()} missing values")
    values = page.locator("#measures tbody td:nth-child(2)").all_text_contents()
    assert values == [f"{value:.3f}" for value in fit.measures]
    assert page.locator(".workbench img").count() == 0
    assert violations(page) == []

    page.get_by_role("checkbox", name="capitals").focus()
    page.keyboard.press("Space")
    until(page, "301 rows of 8 variables")
    expect(page.get_by_role("checkbox", name="capitals")).to_be_focused()
    page.get_by_label("Number of factors").select_option("2")
    page.get_by_label("Rotation").select_option("promax")
    page.get_by_label("Hide loadings").select_option("0.3")
    page.get_by_label("Sort by factor").check()
    fit = covary.fit_factors(frame.iloc[:, :8], 2, rotation="promax")
    assert_shows(page, fit, sort=True, threshold=0.3)

    table = pd.read_csv(download(page, "Save as CSV").path(), index_col=0)
    np.testing.assert_allclose(table.iloc[:8], fit.summary(sort=True).values, atol=1e-4)
    assert "'=1+1" in table.index
    program = page.locator("#python pre").text_content()
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-W", "error", "-c", program],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.strip() == str(fit.summary(sort=True, threshold=0.3)), done.stderr

    assert page.url == sub_path + PAGE
    assert all(
        method == "GET" and "?" not in url.partition("?v=")[0] for method, url in requests
    )
    assert "ひし形" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_matrix_and_loadings_on_a_dark_phone(visit, sub_path):
    page = start(visit, sub_path, 390, color_scheme="dark", has_touch=True)
    R = FRAME.corr().round(2)
    read(page, text := R.where(np.tri(9) > 0).to_csv(sep="\t"))
    until(page, "Give its N")
    expect(page.get_by_label("Read as")).to_have_value("correlation")
    page.get_by_label("Cases, N").fill("301")
    page.keyboard.press("Enter")
    assert_shows(page, fit := covary.fit_factors(R, 3, n_samples=301, rotation="oblimin"))
    assert download(page, "Save your text").path().read_text("utf-8-sig") == text

    # A second table leaves the first one's N alone.
    theirs = pd.DataFrame(
        PROGRAMS["psych::principal(X, 3)"].loadings.round(2), FRAME.columns
    )
    page.get_by_text("Compare with a table of loadings").tap()
    page.get_by_label("Second table", exact=True).fill(theirs.to_string())
    page.get_by_role("button", name="Read", exact=True).tap()
    until(page, covary.compare_loadings(fit, theirs).reason)
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("button", name="Clear").tap()
    read(page, theirs.T.to_csv())
    until(page, "Is it transposed")
    page.get_by_label("Each row is").select_option("a factor")
    assert_shows(page, covary.Loadings(theirs))
    page.get_by_label("Read as").select_option("a correlation matrix")
    until(page, "where a matrix of 3 rows needs")

    page.get_by_role("button", name="psych against factanal").tap()
    until(page, "They differ as two ways of fitting do")
    first = covary.read_sheet(io.StringIO(page.get_by_label("Your table").input_value()))
    assert_shows(page, first.to_loadings())


def test_long_tables_limits_and_stop(visit, sub_path):
    page, rng = start(visit, sub_path), np.random.default_rng(0)
    field = page.get_by_label("Your table")

    def survey(N, D):
        Y = rng.integers(0, 3, (N, D + 1))
        return pd.DataFrame(Y[:, :1] + Y[:, 1:]).add_prefix("q")

    field.evaluate(SEND, ["drop", survey(200, 129).to_csv(index=False)])
    until(page, "more than 128 variables")
    page.get_by_role("button", name="Untick all").click()
    for name in ("q0", "q1", "q2", "q128"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    until(page, "200 rows of 4 variables")
    page.get_by_role("button", name="Tick as at first").click()
    until(page, "more than 128 variables")
    slow = survey(4000, 128).mask(rng.random((4000, 128)) < 0.4)
    field.evaluate(SEND, ["drop", slow.to_csv(index=False)])
    until(page, "Counting the factors", ".workbench-status")
    page.get_by_role("button", name="Stop").click()
    until(page, "4,000 rows of 128 variables")
    assert page.locator("#loadings").count() == 0

    field.evaluate(
        SEND, ["paste", (long := survey(50_000, 6)).to_csv(sep="\t", index=False)]
    )
    assert_shows(page, covary.fit_factors(long, 1))
    assert field.input_value() == ""
    field.evaluate("(field) => (window.big = 'x'.repeat(100_000_001), 0)")
    field.evaluate(SEND.replace("[text]", "[window.big]"), ["drop", ""])
    until(page, "over this page's limit of 100 MB", ".workbench-status")


def test_from_a_file_it_shows_a_worked_example(visit):
    page = visit(PAGE)
    expect(page.get_by_text("This is a worked example.")).to_be_visible()
    expect(page.get_by_label("Your table")).to_be_disabled()
    fit = covary.fit_factors(FRAME, 3, rotation="oblimin")
    assert (
        page.locator("#loadings > .covary-table tbody tr").evaluate_all(ROWS)
        == fit.summary().rows
    )
