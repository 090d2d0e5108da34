"""The workbench's page of formulas, against the same library in this Python.

Each start of Pyodide takes seconds, so a test goes through one visit from end to end.
"""

import re
from html import unescape
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import covary
from covary.workbench.formulas import EXAMPLE, HEADLINES, answer

from .test_pages import violations

PAGE = "workbench/formulas.html"
LONG = 180_000  # milliseconds, for a busy machine
PAIRS = [
    ("1/sqrt(r^2 + c^2)", "1/sqrt(1 + eps*r^2)"),
    ("C/(C + r^2)", "1/(1 + (eps*r)^2)"),
    ("C/(C + r^2)", "1/sqrt(1 + eps*r^2)"),
    ("exp(-r^2/(2*sigma^2))", "2^(-(r/h)^2)"),
    ("1 - r^2/(r^2 + c)", "C/(C + r^2)"),
    ("exp(-2*sin(pi*r/p)^2/l^2)", "exp(kappa*cos(2*pi*r/p))"),
    ("(1 + sqrt(3)*r/l)*exp(-sqrt(3)*r/l)", "(a + r)*exp(-r/a)"),
    ("exp(-gamma*r^2)", "exp(-gamma*r)"),
    ("(1 + r/a) exp(-r/a)", "(r/l)^ν K_ν(r/l)"),
    # The work limit ends these two: by counting calls, and by sizing one up.
    (
        "a exp(-r/l) + b/(1+r^2/c) + exp(-sin(r/p)^2)",
        "exp(-g r^2) + d exp(-h r) + (1+e r)^-q",
    ),
    ("1/cosh(0.123456789 r) + exp(-r)", "2/(exp(a r) + exp(-a r)) + exp(-r)"),
]
SLOW = "erf(r)/r + tan(r/b)"


def settled(page):
    page.wait_for_selector(
        ".workbench:has([data-state=idle]):not(:has([inert]))", timeout=LONG
    )


def send(page, first, second=""):
    page.get_by_label("First formula").fill(first)
    page.get_by_label("Second formula").fill(second)
    page.get_by_role("button", name="Compare").click()


def ask(page, first, second=""):
    send(page, first, second)
    settled(page)


def fields(page):
    return tuple(page.input_value(f"#{name}") for name in ("first", "second"))


def assert_shows(page, first, second="", values=None):
    """The page has Python's own answer: every formula typeset, and every line of code."""
    settled(page)
    assert fields(page) == (first, second)
    expect(page.locator(".verdict")).to_be_visible()
    parts = answer(first, second, values)
    for part, selector, pattern in [
        ("proved", "annotation", r'<span class="tex">(.*?)</span>'),
        ("proved", "h2", r"<h2>(.*?)</h2>"),
        ("numerical", "pre", r"<pre[^>]*>(.*?)</pre>"),
    ]:
        expected = map(unescape, re.findall(pattern, parts[part], re.S))
        assert page.locator(f"#{part} {selector}").all_text_contents() == list(expected)
    assert page.locator(".katex-error, .tex").count() == 0


def test_answers_are_pythons(visit, sub_path):
    page = visit(PAGE, sub_path, permissions=["clipboard-read", "clipboard-write"])
    for pair in PAIRS:
        ask(page, *pair)
        assert page.inner_text(".verdict h2") == HEADLINES[covary.compare(*pair).same]
        assert_shows(page, *pair)

    for example in page.locator(".workbench-chips button").all():
        example.click()
        assert_shows(
            page, *(example.get_attribute(f"data-{n}") or "" for n in ("first", "second"))
        )
        assert page.inner_text(".verdict h2") != "Undecided"

    ask(page, "exp(-r^2/(2 s^2))")
    page.get_by_label("Value of s").fill("5")
    assert_shows(page, "exp(-r^2/(2 s^2))", values={"s": 5})
    expect(page.get_by_label("Value of s")).to_be_focused()
    page.get_by_title("Copy sklearn.rbf_kernel").click()
    expect(page.get_by_title("Copy sklearn.rbf_kernel")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").endswith("gamma=0.02)")
    assert violations(page) == []
    page.get_by_label("Value of s").fill("")
    expect(page.locator("#numerical")).to_have_text("Give each parameter a number.")

    for text in ["exp(-r", "-" * 990 + "r", "r + " * 300, "9^9^9^9^9 r"]:
        ask(page, "exp(-r)", text)
        with pytest.raises(ValueError, match="formula") as error:
            covary.identify(text)
        assert page.inner_text("#second-mistake").startswith(
            str(error.value).split("\n")[0]
        )
        expect(page.get_by_label("Second formula")).to_have_attribute(
            "aria-invalid", "true"
        )
        expect(page.locator(".verdict")).to_be_hidden()
    ask(page, "x^T y", "exp(-r)")
    assert "in the distance r" in page.inner_text(".workbench-status [role=alert]")
    assert violations(page) == []


def test_links_back_and_reload_on_a_dark_phone(visit, sub_path):
    clipboard = ["clipboard-read", "clipboard-write"]
    page = visit(PAGE, sub_path, 390, color_scheme="dark", permissions=clipboard)
    pair = "1/√(r² + c²) * 3", r"\frac{1}{\sqrt{1 + \epsilon r^2}}"
    ask(page, *pair)
    page.get_by_label("Value of c").fill("4")
    settled(page)
    page.get_by_role("button", name="Swap").click()
    assert_shows(page, *pair[::-1])
    page.go_back()
    assert_shows(page, *pair, {"c": 4})
    assert "0.0625 and a factor of 0.75" in page.inner_text("#converted")
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Copy link").click()
    expect(
        page.get_by_role("status").filter(has_text="The link is copied.")
    ).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.go_back()
    assert_shows(page, *EXAMPLE)
    page.go_forward()
    page.reload()
    assert_shows(page, *pair, {"c": 4})

    # A link holds text, whatever it says.
    markup = "<img src=x onerror=document.title='ran'>"
    for first in [
        "__import__('js').postMessage({crash: 'ran'})",
        markup,
        f"exp(-r/a_{{{markup}}})",
    ]:
        query = {"first": first, "second": "exp(-b r)", f"at.{markup}": 1, "at.a": markup}
        page.goto(f"{sub_path}{PAGE}#{urlencode(query)}")
        expect(page.get_by_label("First formula")).to_have_value(first)
        settled(page)
        assert page.locator(".workbench img").count() == 0
        assert "ran" not in page.title() + page.inner_text(".workbench-status")
    assert_shows(page, first, "exp(-b r)")


def test_stop_the_time_limit_and_a_newer_question(visit, sub_path):
    page = visit("glossary.html", sub_path)
    page.clock.install()
    page.goto(sub_path + PAGE)
    status, stop = (
        page.locator(".workbench-status"),
        page.get_by_role("button", name="Stop"),
    )

    def start_something_slow():
        send(page, SLOW)
        expect(status).to_contain_text("Looking for a proof", timeout=LONG)

    start_something_slow()
    stop.press("Enter")
    expect(status).to_contain_text("Stopped.")
    expect(status).to_be_focused()
    expect(page.locator(".verdict")).to_be_hidden()

    start_something_slow()
    page.clock.fast_forward("01:00")
    expect(status).to_contain_text("time limit of 60 seconds")

    start_something_slow()
    send(page, *PAIRS[1])
    with page.expect_worker():
        page.clock.fast_forward("03")
    assert_shows(page, *PAIRS[1])
    assert len(page.workers) == 1
    expect(stop).to_be_hidden()


def test_a_slow_script_and_a_failed_download_lose_no_question(chromium, sub_path):
    with chromium.new_context() as context:
        context.route("**/numpy.zip", lambda route: route.fulfill(status=503), times=1)
        page, held = context.new_page(), []
        page.route("**/formulas.js", lambda route: held.append(route))
        page.goto(sub_path + PAGE, wait_until="domcontentloaded")
        send(page, *PAIRS[2])
        held[0].continue_()
        expect(page).to_have_url(re.compile(r"html#first=C"), timeout=LONG)
        alert = page.locator(".workbench-status [role=alert]")
        expect(alert).to_contain_text("numpy.zip answered 503", timeout=LONG)
        page.get_by_role("button", name="Compare").click()
        assert_shows(page, *PAIRS[2])
        expect(alert).to_be_empty()


@pytest.mark.parametrize("lacking", ["from a file", "WebAssembly", "JavaScript"])
def test_without_python_there_is_a_worked_example(visit, sub_path, lacking):
    where = {} if lacking == "from a file" else {"base": sub_path}
    page = visit("glossary.html", **where, java_script_enabled=lacking != "JavaScript")
    page.add_init_script("delete globalThis.WebAssembly" * (lacking == "WebAssembly"))
    page.goto(page.url.replace("glossary.html", PAGE))
    notice = page.locator(".workbench-offline")
    expect(notice).to_be_visible()
    assert lacking in notice.inner_text()
    assert "python3 -m http.server" in notice.inner_text()
    assert fields(page) == EXAMPLE
    assert page.inner_text(".verdict h2") == "The same kernel"
    assert (
        page.locator(".verdict annotation").last.text_content().endswith(r"\frac{1}{c^{2}}")
    )
    assert (
        page.get_by_role("button", name="Compare").is_disabled() or lacking == "JavaScript"
    )
    assert page.workers == []
