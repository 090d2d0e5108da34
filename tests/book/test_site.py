"""The built pages as files: their links, and what they must hold."""

import json
import re
import zipfile
from collections import Counter
from functools import cache
from urllib.parse import unquote, urljoin, urlparse

import pytest
from built import ROOT, SCRIPTS, SITE, lesson, pages, parsed

import covary


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).find_all(id=True)}


@pytest.mark.parametrize("page", pages())
def test_every_link_and_anchor_exists(page):
    here = SITE / page
    for tag in parsed(here).select("[href], [src]"):
        link = urlparse(tag.get("href") or tag.get("src"))
        if link.scheme:
            continue
        target = (here.parent / unquote(link.path)).resolve() if link.path else here
        assert target.is_file(), link
        assert target.is_relative_to(SITE), link
        assert not link.fragment or unquote(link.fragment) in anchors(target), link


def test_every_public_name_has_a_page():
    modules = {"datasets", "explorers", "plot"}
    names = [name for name in covary.__all__ if name not in modules]
    names += [
        f"{m}.{name}"
        for m in modules
        for name in getattr(getattr(covary, m), "__all__", [])
    ]
    described = {
        found["id"]
        for page in SITE.glob("api/*.html")
        for found in parsed(page).select("dt.sig[id]")
    }
    assert {f"covary.{name}" for name in names} <= described
    used_in = parsed(SITE / "api/covary.convert.html").article
    assert used_in.select("a[href*=plot_imq_c_epsilon]")
    assert not used_in.select("a[href*=plot_nine_faces]")


def test_next_leads_through_every_lesson():
    here, seen = SITE / "index.html", []
    while link := parsed(here).find("link", rel="next"):
        here = (here.parent / link["href"]).resolve()
        seen.append(here.stem)
    assert sorted(name for name in seen if name.startswith("plot_")) == sorted(
        script.stem for script in SCRIPTS
    )


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_lesson_offers_the_books_downloads_and_not_the_gallerys(script):
    article = parsed(SITE / lesson(script)).article
    assert len(article.select("#run-this-lesson a[download]")) == 3
    assert not article.select(
        "[class*=glr-download], [class*=glr-footer], .sphx-glr-timing"
    )
    assert not (SITE / "_downloads").exists()


@pytest.mark.parametrize("name", ["constraints.txt", "package-lock.json"])
def test_lock_files_hold_no_download_address(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    assert not [line for line in lines if "resolved" in line or "index-url" in line]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_each_lesson_leads_to_two_exercises_with_checked_solutions(script):
    here = SITE / lesson(script)
    page, anchor = parsed(here).select_one("a[href*='#exercises-']")["href"].split("#")
    either = f"section#{anchor}, section:has(> span#{anchor})"
    section = parsed((here.parent / page).resolve()).select_one(either)
    assert section.h2.text.rstrip("¶") == parsed(here).h1.text.rstrip("¶")
    solutions = section.select("details.solution:not([open])")
    assert len(solutions) >= 2
    assert all("assert " in solution.select_one(".cell").text for solution in solutions)


@pytest.mark.parametrize(
    "folder",
    [SITE, ROOT / "docs/api", ROOT / "docs/lessons"],
    ids=lambda folder: folder.name,
)
def test_no_two_generated_files_differ_only_by_case(folder):
    names = Counter(str(path).casefold() for path in folder.rglob("*"))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []


def test_each_page_has_its_address_a_description_and_a_picture():
    (home,) = re.findall(r"<loc>(.*)prml\.html", (SITE / "sitemap.xml").read_text("utf-8"))
    descriptions = {}
    for page in set(pages()) - {"404.html"}:
        head = parsed(SITE / page).head
        canonical, picture = (
            SITE / urljoin(home + page, link).removeprefix(home)
            for link in [
                head.select_one("link[rel=canonical]")["href"],
                head.select_one("meta[property='og:image']")["content"],
            ]
        )
        assert canonical == SITE / page
        assert picture.read_bytes().startswith(b"\x89PNG"), page
        (tag,) = head.select("meta[name=description]")
        descriptions[page] = tag["content"]
    assert [d for d in descriptions.values() if "\\" in d or not 15 <= len(d) <= 200] == []
    assert len({descriptions[lesson(script)] for script in SCRIPTS}) == len(SCRIPTS)


def test_each_package_that_the_site_is_made_from_is_credited_with_its_terms():
    listed = parsed(SITE / "credits.html").article.text.casefold().replace(" ", "-")
    texts = (SITE / "licences.txt").read_text("utf-8")
    shipped = {name.casefold() for name in re.findall(r"^==== (\S+) ====$", texts, re.M)}
    needed = set(json.loads((ROOT / "package.json").read_text("utf-8"))["dependencies"])
    for path in SITE.glob("_static/workbench/runtime/*.zip"):
        with zipfile.ZipFile(path) as archive:
            found = re.findall(
                r"^(\w+)-[^/]+\.dist-info", "\n".join(archive.namelist()), re.M
            )
        needed |= {name.replace("_", "-") for name in found}
    assert {"katex", "numpy"} <= needed <= shipped
    assert [name for name in needed if name.rpartition("/")[2] not in listed] == []


def test_what_the_readme_links_reads_in_a_plain_markdown_viewer():
    links = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / "README.md").read_text("utf-8"))
    assert [link for link in links if not (ROOT / link).exists()] == []
    assert (texts := [link for link in links if link.endswith(".md")])
    unreadable = re.compile(r"\[\]\(|%[A-Z]+%|\{eval-rst\}")
    assert [t for t in texts if unreadable.search((ROOT / t).read_text("utf-8"))] == []
