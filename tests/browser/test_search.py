"""The search page, from a file. What it should find is read from the book's sources."""

import re

import pytest
from built import ROOT, SITE, parsed

import covary

from .test_pages import violations

BOX = "#search-form input"
FIRST_THREE = """(queries) => queries.map((query) => {
  const box = document.querySelector("#search-form input");
  box.value = query;
  box.dispatchEvent(new Event("input"));
  return [...document.querySelectorAll("#search-results li")].slice(0, 3).map((item) => [
    item.querySelector("a").getAttribute("href"),
    item.querySelector(".summary").textContent,
    item.querySelectorAll(".katex-error").length,
  ]);
})"""


def misses(page, expected):
    """The (query, page) pairs where the page is not in the first three, with a summary."""
    queries = sorted({query for query, _ in expected})
    found = dict(zip(queries, page.evaluate(FIRST_THREE, queries), strict=True))
    return [
        (query, wanted, [href for href, *_ in found[query]])
        for query, wanted in expected
        if not any(
            wanted in href and len(summary) >= 15 and not errors and "\\(" not in summary
            for href, summary, errors in found[query]
        )
    ]


def source(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_each_glossary_term_finds_its_entry_and_its_lesson(visit):
    entries = re.findall(r"^\[(.+)\]\((.+)\) \{ja\}`(.+)`$", source("glossary.md"), re.M)
    anchors = [term["id"] for term in parsed(SITE / "glossary.html").select("article dt")]
    assert len(entries) == len(anchors) > 60
    expected = [
        (name, page)
        for (english, lesson, japanese), anchor in zip(entries, anchors, strict=True)
        for name in re.split(r", | \(|\)|、|（.*", f"{english}、{japanese}")
        for page in (f"{lesson}.html", f"glossary.html#{anchor}")
        if name
    ]
    assert misses(visit("search.html"), expected) == []


def test_each_prml_number_finds_its_place(visit):
    expected = []
    for row in parsed(SITE / "prml.html").select("tbody tr"):
        first, _, last = row.td.text.partition("–")
        start = int(first.split(".")[-1])
        numbers = [f"12.{n}" for n in range(start, int(last) + 1)] if last else [first]
        for query in [row.td.text, *numbers, f"PRML eq. ({numbers[-1]})"]:
            expected += [(query, row.a["href"]), (query, "prml.html#")]
    assert {"12.2.4", "12.55", "12.65"} <= {query for query, _ in expected}
    assert misses(visit("search.html"), expected) == []


def test_each_library_finds_its_table(visit):
    expected = [
        (name, f"conventions.html#{row.group.lower()}-")
        for row in covary.conventions.values()
        for name in (row.group, row.name.split(".")[0], row.name)
        if row.library
    ]
    programs = [
        "factanal",
        "psych",
        "psych::fa",
        "lavaan",
        "statsmodels",
        "factor_analyzer",
    ]
    expected += [(name, "programs.html") for name in [*programs, "scikit-learn", "sklearn"]]
    assert misses(visit("search.html"), expected) == []


def test_each_public_name_finds_its_page(visit):
    expected = []
    for link in parsed(SITE / "api.html").select("table.autosummary td:first-child a"):
        name, short = link["title"], link["title"].rpartition(".")[2]
        expected.append((name, link["href"]))
        if re.search(r"_|[a-z][A-Z]", short):  # and so no word of the lessons
            expected.append((short, link["href"]))
    assert len(expected) > 60
    assert misses(visit("search.html"), expected) == []


def test_queries_as_people_type_them(visit):
    expected = [
        ("factor loadings", "plot_what_w_encodes"),
        ("what is a communality?", "plot_reading_loadings"),
        ("communalities", "plot_reading_loadings"),
        ("comunality", "plot_reading_loadings"),
        ("covarian", "plot_what_w_encodes"),
        ("lengthscale", "plot_seeing_kernels"),
        ("bandwidth", "glossary.html#term-length"),
        ("Matern", "plot_matern_periodic"),
        ("marginalization", "glossary.html#term-marginalise"),
        ("auto-encoders", "plot_autoencoders"),
        ("how many factors should I keep", "plot_how_many_factors"),
        ("chi-squared test", "plot_how_many_factors"),
        ("gamma", "plot_sigma_or_gamma"),
        ("γ", "plot_sigma_or_gamma"),
        ("負荷", "glossary.html#term-loading"),
        ("独自", "glossary.html#term-uniqueness"),
        ("尤", "glossary.html#term-likelihood"),
        ("ﾊﾞﾘﾏｯｸｽ", "plot_rotation"),
        ("因子負荷とは", "japanese.html"),
    ]
    page = visit("search.html")
    assert misses(page, expected) == []
    assert len(misses(page, [("rotation", "benchmarks"), ("12.6", "prml")])) == 2


def test_results_survive_back_and_reload(visit):
    page = visit("index.html")
    page.locator(".sidebar-search").fill("varimax")
    page.keyboard.press("Enter")
    page.locator(BOX).fill("Gram matrices")
    results = page.locator("#search-results a")
    before = results.all_inner_texts()
    page.locator("#search-results a[href^=glossary]").click()
    term = page.locator("dt:target")
    assert term.inner_text().startswith("Gram matrix")
    page.wait_for_function(
        "document.querySelector(':target').getBoundingClientRect().top < 400"
    )
    for step in (page.go_back, page.reload):
        step()
        assert page.locator(BOX).input_value() == "Gram matrices"
        assert results.all_inner_texts() == before


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_under_a_sub_path(visit, sub_path, scheme):
    page = visit("search.html?q=kernel", base=sub_path, width=360, color_scheme=scheme)
    box = page.locator(BOX).bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 360
    assert page.locator("#search-results .katex").count() > 0
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_odd_queries_stay_text(visit):
    page = visit("search.html")
    for query in ["qqqzzz", "the", "((", "\\", "$&", "constructor", "__proto__", "12.99"]:
        page.locator(BOX).fill(query)
        assert page.locator("#search-status").inner_text()
        assert page.title() == f"Search: {query} - covary"
    page.locator(BOX).fill("<img src=x> kernel")
    assert page.locator("#search-results li").count() > 0
    assert page.locator("article img").count() == 0
