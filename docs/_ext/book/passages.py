"""A page cut into passages: the pieces that search ranks, and that a link can open."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from docutils import nodes
from sphinx import addnodes

_UNREAD = (nodes.raw, nodes.comment, nodes.system_message, nodes.image, nodes.field_name)
_UNQUOTED = (nodes.literal_block, nodes.doctest_block, nodes.table, nodes.field_list)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?![a-z])|(?<=。)")


@dataclass
class Passage:
    """A section without its subsections, a glossary entry, or an object of the API."""

    anchor: str = ""  # empty at the top of the page
    heading: str = ""
    sentences: list[str] = field(default_factory=list)
    stressed: list[str] = field(default_factory=list)  # what is set in bold or italics
    rest: list[str] = field(default_factory=list)  # code and tables: found, but not quoted
    names: list[str] = field(default_factory=list)  # the queries that it is the answer to
    leads_to: str = ""  # the address of a glossary entry's lesson


def text(node: nodes.Node) -> str:
    r"""A node's words on one line, with each formula as ``\(TeX\)``."""
    if isinstance(node, _UNREAD):
        return ""
    if isinstance(node, nodes.math):
        # The layout moves a formula's punctuation into it.
        tex, *mark = re.split(r"\\text\{([.,;:?])\}$", node.astext())
        return rf"\({' '.join(tex.split())}\)" + "".join(mark)
    if isinstance(node, nodes.Text):
        return re.sub(r"\s+", " ", node.astext())
    return "".join(map(text, node.children))


def _is_block(node: nodes.Node) -> bool:
    return isinstance(node, nodes.TextElement) and not isinstance(node, nodes.Inline)


def _add_formula(node: nodes.math_block, passage: Passage) -> None:
    """A displayed formula ends the sentence that leads up to it, on one line."""
    tex = re.sub(r"\\(?:begin|end)\{(?:aligned|gathered|split)\}", "", node.astext())
    if r"\begin" not in tex:
        tex = re.sub(r"\\\\(\[\w+\])?", r"\\quad ", tex).replace("&", "")
    if passage.sentences and not passage.sentences[-1].endswith("."):
        passage.sentences[-1] += rf" \({' '.join(tex.split())}\)"


def _opens(node: nodes.Element) -> Passage | None:
    """The passage that starts at this node, if one does."""
    if isinstance(node, nodes.section) and isinstance(node.parent, nodes.section):
        return Passage(node["ids"][0], text(node[0]))
    if isinstance(node, nodes.definition_list_item) and node[0]["ids"]:
        return Passage(node[0]["ids"][0], text(node[0]), names=node[0].get("called", []))
    if isinstance(node, addnodes.desc) and node[0]["ids"]:
        name = node[0]["ids"][0]
        return Passage(name, name, names=[name, name.removeprefix("covary.")])
    return None


def _read(node: nodes.Node, passage: Passage) -> Iterator[Passage]:
    """Add a node to a passage, and give the passages that start inside it."""
    if not isinstance(node, nodes.Element) or isinstance(node, _UNREAD):
        return
    if {"cell_output", "prml"} & set(node["classes"]) or "run-this-lesson" in node["ids"]:
        return
    if isinstance(node, _UNQUOTED) or "derivation" in node["classes"]:
        passage.rest += map(text, node.findall(_is_block))
    elif isinstance(node, nodes.math_block):
        _add_formula(node, passage)
    elif isinstance(node, nodes.paragraph | nodes.term):
        passage.sentences += filter(None, _SENTENCE_END.split(text(node).strip()))
        for stress in (nodes.strong, nodes.emphasis):
            passage.stressed += map(text, node.findall(stress))
    elif not isinstance(node, nodes.title | nodes.rubric):
        children = node.children
        if opened := _opens(node):
            passage, children = opened, children[1:]
            yield passage
        for child in children:
            yield from _read(child, passage)


def passages(doctree: nodes.document) -> list[Passage]:
    """The passages of a page in order. The first is what precedes any subheading."""
    top = Passage()
    return [top, *_read(doctree, top)]
