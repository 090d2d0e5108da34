"""The glossary, PRML's numbers, the Japanese page and the API's links, as built."""

import re

import pytest
from built import SCRIPTS, SITE, lesson, pages, parsed

DOTTED = r"(?<![\d.])12(?:\.\d+)+"


def test_each_glossary_term_opens_a_lesson_where_it_is_used():
    unexplained = []
    for link in parsed(SITE / "glossary.html").select("dt > a"):
        page, _, anchor = link["href"].partition("#")
        assert page in map(lesson, SCRIPTS)
        section = parsed(SITE / page).select_one(
            f"#{anchor}" if anchor else "article section"
        )
        own = " ".join(part.text for part in section.children if part.name != "section")
        names = filter(None, re.split(r", | and | \(|\)", link.text))
        if not any(re.search(name.replace(" ", r"d?\s+"), own, re.I) for name in names):
            unexplained.append(link.text)
    assert unexplained == []


def test_a_term_opens_the_section_that_sets_it_in_bold():
    link = parsed(SITE / "glossary.html").select_one("#term-varimax a")
    page, anchor = link["href"].split("#")
    bold = parsed(SITE / page).select(f"#{anchor} strong")
    assert "varimax" in [word.text.lower() for word in bold]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_lesson_names_its_rows_of_the_prml_table(script):
    exercises = "#exercises-" + script.stem.removeprefix("plot_").replace("_", "-")
    rows = [
        row.td.text
        for row in parsed(SITE / "prml.html").select("tbody tr")
        if row.a["href"].endswith((lesson(script), exercises))
    ]
    title = script.read_text("utf-8").splitlines()[1]
    links = parsed(SITE / "prml.html").select(f"td a[href='{lesson(script)}']")
    assert {link.text for link in links} <= {title}
    line = " ".join(p.text for p in parsed(SITE / lesson(script)).select("p.prml"))
    assert sorted(re.findall(DOTTED + r"(?:–\d+)?", line)) == sorted(rows)

    # Whatever the lesson's own prose cites, the table sends to this lesson.
    covered = set(rows)
    for first, last in re.findall(r"12\.(\d+)–(\d+)", line):
        covered |= {f"12.{n}" for n in range(int(first), int(last) + 1)}
    covered |= set(re.findall(DOTTED, line))
    prose = " ".join(re.findall(r"^# (.*)", script.read_text("utf-8"), re.M))
    for citation in re.findall(
        r"(?:PRML|Section) (12[\d.]+(?: (?:to|and) [\d.]+)?)", prose
    ):
        assert set(re.findall(DOTTED, citation)) <= covered


def test_the_japanese_page_leads_to_every_lesson_and_says_who_translated_it():
    page = parsed(SITE / "japanese.html").select_one("article > section[lang=ja]")
    assert {lesson(script) for script in SCRIPTS} <= {a["href"] for a in page.select("a")}
    assert "model’s translation" in page.select_one("[lang=en]").text
    assert "**" not in page.text


def test_the_api_links_its_own_types_and_prints_no_internals():
    returns = parsed(SITE / "api/covary.convert.html").select_one(".field-list")
    assert returns.select_one("a[href*='covary.Conversion']").text == "Conversion"
    for page in pages():
        if page.startswith("api/"):
            for signature in parsed(SITE / page).select("dt.sig"):
                assert not re.search(r"<|lambda ", signature.text)
