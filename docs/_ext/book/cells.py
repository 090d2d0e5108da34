"""A page's code: cells that the switch shows or hides, their checks, and what they print."""

import ast
import re
from html import escape

from docutils import nodes
from figures.text import CAPTION
from sphinx.application import Sphinx

from book.contents import LESSON

# The page shows this comment as a caption, so the code does not repeat it.
_CAPTION = re.compile(CAPTION.pattern + r"\n", CAPTION.flags)
_CHECK = re.compile(r"# (Check\b.*)\n")


def raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def fold(summary: str, kind: str, *content: nodes.Node) -> list[nodes.Node]:
    start = f'<details class="{kind}"><summary>{escape(summary)}</summary>'
    return [raw(start), *content, raw("</details>")]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _only_asserts(statement: ast.AST) -> bool:
    if isinstance(statement, ast.For | ast.If | ast.With):
        return all(map(_only_asserts, statement.body + getattr(statement, "orelse", [])))
    return isinstance(statement, ast.Assert)


def check_lines(code: str) -> set[int]:
    """The lines, counted from 1, of each assertion and of each block that holds nothing else.

    A comment directly above an assertion goes with it.
    """
    lines = code.splitlines()
    found: set[int] = set()
    for parent in ast.walk(ast.parse(code)):
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            checks = list(filter(_only_asserts, block)) if isinstance(block, list) else []
            if checks == block and not isinstance(parent, ast.Module):
                continue  # it goes with its heading or not at all, so the rest still runs
            for check in checks:
                first = check.lineno
                while first > 1 and lines[first - 2].lstrip().startswith("#"):
                    first -= 1
                found.update(range(first, check.end_lineno + 1))
    return found


def _python(code: str) -> nodes.literal_block:
    return nodes.literal_block(code, code, language="python")


def _marked(code: str, lines: set[int]) -> nodes.literal_block:
    """sphinx-gallery would drop the marks, but does not know "pyi" for Python."""
    options = {"hl_lines": sorted(lines)}
    return nodes.literal_block(code, code, language="pyi", highlight_args=options)


def _without_checks(code: str, assertions: int) -> list[nodes.Node]:
    """The cell less its assertions, then a fold with the whole cell, where they are marked.

    An assertion often depends on the lines around it, so the fold keeps it in its place.
    """
    checks = check_lines(code)
    if named := _CHECK.match(code):
        return fold(named[1], "checks", _python(code[named.end() :].strip()))
    if not checks:
        return [_python(code)]
    kept = [line for n, line in enumerate(code.splitlines(), 1) if n not in checks]
    rest = re.sub(r"\n{4,}|\n{3}(?!def |class |@)", "\n\n", "\n".join(kept)).strip()
    summary = counted(assertions, "check")
    if not rest:
        return fold(summary, "checks", _python(code))
    return [_python(rest), *fold(summary, "checks", _marked(code, checks))]


def _printed(block: nodes.literal_block) -> nodes.raw:
    """Output whose lines wrap on a phone, each under its own indentation."""
    lines = "".join(
        f'<span style="--indent:{len(line) - len(line.lstrip())}">{escape(line)}\n</span>'
        for line in block.astext().rstrip().splitlines()
    )
    lines = re.sub(r"\w\(|\)\.", r"\g<0><wbr>", lines)  # a call breaks here, not in a name
    classes = " ".join(["printed", *block["classes"]])
    return raw(f'<div class="{classes}"><pre>{lines}</pre></div>')


def _inside(node: nodes.Element, name: str) -> bool:
    return node is not None and (name in node["classes"] or _inside(node.parent, name))


def arrange(app: Sphinx, doctree: nodes.document) -> None:
    """Wrap each cell that ran. Code quoted in the prose is part of the prose, and stays."""
    name, total = app.env.docname, 0
    for block in list(doctree.findall(nodes.literal_block)):
        if _inside(block, "sphx-glr-script-out") or _inside(block, "cell_output"):
            block.parent.replace(block, _printed(block))
        # sphinx-gallery alone spells the language with a capital.
        elif block.get("language") == "Python" or _inside(block, "cell_input"):
            code = _CAPTION.sub("", block.astext().strip()).strip()
            assertions = sum(isinstance(n, ast.Assert) for n in ast.walk(ast.parse(code)))
            total += assertions
            is_folded = _inside(block, "solution-body")
            parts = [_python(code)] if is_folded else _without_checks(code, assertions)
            block.parent.replace(block, nodes.container("", *parts, classes=["code-cell"]))
    app.env.metadata[name]["assertions"] = total
    # Elsewhere the code is what the reader came to look up.
    app.env.metadata[name]["code-switch"] = bool(
        LESSON.fullmatch(name) or name.endswith("/exercises")
    )


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", arrange, priority=110)  # after solutions are folded
