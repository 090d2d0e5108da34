"""Pieces of HTML that both pages use."""

from html import escape


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def note(html: str) -> str:
    return f'<p class="workbench-note">{html}</p>'


def code(text: str, label: str) -> str:
    return (
        f'<div class="workbench-code"><pre translate="no">{escape(text)}</pre><button '
        f'type="button" data-copy title="Copy {escape(label)}">Copy</button></div>'
    )
