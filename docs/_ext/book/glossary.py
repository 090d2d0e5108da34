"""The glossary: each term has an anchor, and opens its lesson where it is explained."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from book.passages import Passage, passages, text


def names(term: nodes.term) -> list[str]:
    """What an entry is called: "code, latent variable 潜在変数" has three names."""
    english = text(term[0])
    parts = re.split(r"[,()]| and ", english)
    japanese = re.sub("（.*）", "", text(term).removeprefix(english)).split("、")
    return list(dict.fromkeys(filter(None, map(str.strip, [*parts, english, *japanese]))))


def add_anchors(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == "glossary":
        for term in doctree.findall(nodes.term):
            term["called"] = names(term)
            term["ids"] = [nodes.make_id(f"term-{term['called'][0]}")]


def explanation(called: list[str], lesson: list[Passage]) -> Passage:
    """A passage that stresses a term, best under its name; or else the one that says it most."""
    inflected = (
        r"\W".join(rf"{word}(e?s|d)?" for word in re.findall(r"\w+", n)) for n in called
    )
    name = re.compile(rf"\b({'|'.join(inflected)})\b", re.I)

    def claim(passage: Passage) -> tuple[bool, int]:
        if any(map(name.fullmatch, passage.stressed)):
            return True, bool(name.search(passage.heading))
        return False, len(name.findall(" ".join([passage.heading] * 3 + passage.sentences)))

    return max(lesson, key=claim)


def link_to_explanations(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if docname != "glossary":
        return
    read: dict[str, list[Passage]] = {}
    for term in doctree.findall(nodes.term):
        link = term.next_node(nodes.reference)
        if link is None:  # Sphinx has already warned of the broken link
            continue
        lesson = link["refuri"].removesuffix(".html")
        if lesson not in read:
            read[lesson] = passages(app.env.get_doctree(lesson))
        if anchor := explanation(term["called"], read[lesson]).anchor:
            link["refuri"] += f"#{anchor}"


def rewrite(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A lesson's headings may have changed, so every build writes the glossary."""
    return list(env.found_docs & {"glossary"})


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_anchors)
    app.connect("doctree-resolved", link_to_explanations)
    app.connect("env-updated", rewrite)
