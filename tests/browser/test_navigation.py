"""The side menus, by keyboard and on a narrow screen."""

import pytest
from playwright.sync_api import expect

LATE_LESSON = "lessons/bridge/plot_factors_to_kernels.html"
IN_SIGHT = """(element) => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


def in_sight(page, selector):
    page.wait_for_function(IN_SIGHT, arg=page.locator(selector).element_handle())


@pytest.mark.parametrize("path", [LATE_LESSON, "api/covary.show.html"])
def test_the_sidebar_shows_the_current_page(visit, path):
    page = visit(path)
    in_sight(page, ".current-page > a")
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("name", "drawer"),
    [("Contents of the book", ".sidebar-drawer"), ("Contents of this page", ".toc-drawer")],
)
def test_a_drawer_works_by_keyboard(visit, name, drawer):
    page = visit(LATE_LESSON, width=390)
    for _ in range(12):  # far enough to be in the lesson
        page.keyboard.press("Tab")
        assert page.locator(f"{drawer} :focus").count() == 0
    assert page.locator("article :focus").count() == 1

    button = page.get_by_role("button", name=name)
    button.press("Enter")
    expect(button).to_have_attribute("aria-expanded", "true")
    in_sight(page, f"{drawer} a:focus")
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(button).to_have_attribute("aria-expanded", "false")


def test_a_drawer_is_shut_after_back_and_is_a_sidebar_again_when_there_is_room(visit):
    page = visit("prml.html", width=390)
    button = page.get_by_role("button", name="Contents of the book")
    button.click()
    page.locator(".sidebar-search").fill("prior")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    page.go_back()
    expect(button).to_have_attribute("aria-expanded", "false")
    expect(page.locator("#__navigation")).not_to_be_checked()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.locator(".sidebar-tree a[href='glossary.html']").click()
    page.wait_for_url("**/glossary.html")
