"""The explorers on the book's own pages, with its theme, its data and their neighbours."""

import pytest
from built import explorer_pages

import covary

from .widget import KINDS, Widget

HOMES = explorer_pages()
each_page = pytest.mark.parametrize("path", sorted(set(HOMES.values())))


def test_every_explorer_is_in_the_book_and_has_answers():
    public = {name.replace("_", "-") for name in covary.explorers.__all__} - {"Explorer"}
    assert public == set(HOMES) == set(KINDS)


@each_page
def test_a_pages_explorers_agree_with_python_and_outlast_a_reload(visit, path):
    page = visit(path, color_scheme="dark")
    widgets = [Widget(page, kind) for kind, home in HOMES.items() if home == path]
    for widget in widgets:
        assert widget.host.evaluate("(host) => host.ui.root.style.colorScheme") == "dark"
        widget.change()
    changed = [widget.seen() for widget in widgets]
    page.reload()
    assert [widget.seen() for widget in widgets] == changed


@each_page
def test_without_javascript_a_figure_stands_in(visit, path):
    hosts = visit(path, java_script_enabled=False).locator(".covary-explorer").all()
    assert hosts
    for host in hosts:
        assert host.locator(".plot").is_visible()
