"""One colour for a symbol: formulas take the colours of the figures and explorers."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from covary.plot import COLOURS

_KERNELS = {
    "imq": ["c", r"\epsilon"],
    "gaussian": [r"\ell", r"\gamma"],
    "wae": ["C"],
}
_FACTORS = {
    "imq": [r"\mathbf W", r"\mathbf w"],
    "gaussian": [r"\mathbf X", r"\mathbf x"],
    "wae": [r"\boldsymbol \Psi", r"\mathbf \Psi", r"\Psi", r"\psi", r"\mathbf e"],
}
_ENTRIES = {"imq": ["W", "w"], "gaussian": ["x"], "wae": [r"\sigma", "e"]}

# The tables that hold on each page whose name matches.
_PAGES = {
    r"kernels/|^(index|notation|japanese)$": _KERNELS,
    r"factors/|bridge/|^(index|notation|japanese)$": _FACTORS,
    r"factors/": _ENTRIES,
    r"bridge/": {"wae": [r"\sigma"]},
    r"seeing_kernels|sigma_or_gamma|same_kernel|kernels/index": {"gaussian": [r"\sigma"]},
}
# A letter means something else, and has no colour, under such a heading or beside such TeX.
_OTHER_MEANING = {
    "c": r"\b[xy] - c\b|\bc x\b",  # a centre, or a coefficient
    r"\ell": r"Matérn|periodic|library|\\sin",  # another kernel's length
    r"\gamma": "periodic",
    r"\sigma": r"\b[xy] - c\b",  # the linear kernel's slope
    r"\mathbf x": r"\\mathbf z",  # PRML's letters, in which x is observed
}

# One token of TeX: plain words, a letter in a font, a command, an exponential or a letter.
_TOKEN = re.compile(
    r"\\(?:text\w*|operatorname|mathrm|begin\{array\}|begin|end)\s*\{[^{}]*\}"
    r"|\\(?P<font>math[a-z]+|boldsymbol)\s*(?P<brace>\{)?\s*(?P<letter>\\[a-zA-Z]+|\w)(?(brace)\s*\})"
    r"|\\math[a-z]+\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|e\^|[a-zA-Z]"
)


def coloured(tex: str, colours: dict[str, str]) -> str:
    """Wrap each symbol that has a colour. A subscript is a label, and takes none."""

    def wrap(token: re.Match[str]) -> str:
        symbol = rf"\{token['font']} {token['letter']}" if token["font"] else token[0]
        is_label = re.search(r"_\s*(\{[^{}]*)?$", tex[: token.start()])
        if symbol not in colours or is_label:
            return token[0]
        return rf"{{\textcolor{{{colours[symbol]}}}{{{token[0]}}}}}"

    return _TOKEN.sub(wrap, tex)


def _setting(node: nodes.Element) -> str:
    """The headings above a formula, and the formulas of its own section."""
    sections = []
    while node := node.parent:
        sections += [node] * isinstance(node, nodes.section)
    beside = [
        formula.astext()
        for child in (sections[0] if sections else ())
        if not isinstance(child, nodes.section)
        for formula in child.findall(_is_formula)
    ]
    return "\n".join([*(section[0].astext() for section in sections), *beside])


def _is_formula(node: nodes.Node) -> bool:
    return isinstance(node, nodes.math | nodes.math_block)


def colour_formulas(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    on_page = {
        symbol: colour
        for pages, table in _PAGES.items()
        if re.search(pages, docname)
        for colour, symbols in table.items()
        for symbol in symbols
    }
    if not on_page:
        return
    for formula, setting in [(f, _setting(f)) for f in doctree.findall(_is_formula)]:
        colours = {
            symbol: colour
            for symbol, colour in on_page.items()
            if not (symbol in _OTHER_MEANING and re.search(_OTHER_MEANING[symbol], setting))
        }
        # sphinxcontrib-katex prefers this attribute to the text, which search still reads.
        formula["latex"] = coloured(formula.astext(), colours)


def follow_theme(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """KaTeX takes a colour's name but no CSS variable, so the names become variables here."""
    if "body" in context:
        names = "|".join(COLOURS)
        html = re.sub(rf"color:({names});", r"color:var(--\1);", context["body"])
        context["body"] = re.sub(rf' mathcolor="(?:{names})"', "", html)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", colour_formulas)
    app.connect("html-page-context", follow_theme)
