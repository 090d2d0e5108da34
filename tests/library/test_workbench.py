"""The Python behind the page that compares formulas, which a browser runs unchanged."""

import json
import re
from html import unescape
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import special

import covary
from covary.kernels.conversion import everywhere
from covary.kernels.recognition.reading import read
from covary.workbench import chart, curves, markup, reply
from covary.workbench.formulas import answer

MATERN = "2^(1-nu)/Gamma(nu) * (sqrt(2nu) r/l)^nu * K_nu(sqrt(2nu) r/l)"
R = np.geomspace(1e-3, 8, 25)


def words(html):
    """The text, with TeX that is easy to compare."""
    text = unescape(re.sub(r"<svg.*?</svg>|<[^>]*>", " ", html))
    return " ".join(re.sub(r"\\displaystyle|\\,", "", text).split())


def drawn(html):
    """The points of each curve, in the chart's own units."""
    paths = re.findall(r'class="as-line[^"]*" d="([^"]*)"', html)
    return [np.array(re.findall(r"[ML](\S+) ([\d.]+)", path), float) for path in paths]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("max(0, 1 - r/a)^2 + min(r, a)", np.maximum(0, 1 - R / 2) ** 2 + np.minimum(R, 2)),
        ("sech(r) sinc(a r) abs(r - 1)", np.sin(2 * R) / (2 * R * np.cosh(R)) * abs(R - 1)),
        ("erfc(r)/Gamma(a + r)", special.erfc(R) / special.gamma(2 + R)),
        ("J_0(a r)", special.j0(2 * R)),
        ("tan(pi/2 - r)", 1 / np.tan(R)),
        ("1e90 sqrt(a - r)", 1e90 * np.sqrt(np.where(R < 2, 2 - R, np.nan))),
        *[(f"besselk({nu}, 9r)", special.kv(nu, 9 * R)) for nu in (0, 0.3, 1, 2.5, 20)],
    ],
)
def test_a_curve_has_the_formulas_values(text, expected):
    np.testing.assert_allclose(curves.curve(read(text), R, {"a": 2}), expected, rtol=1e-9)


@pytest.mark.parametrize("length", [1e-9, 0.3, 4e6])
def test_the_distances_suit_the_width_and_the_search_finds_it(length):
    at = curves.distances(read("exp(-r^2/l^2)"), {"l": length})
    assert 2 < at[-1] / length < 6
    target = 5 / (1 + (at / length) ** 2)
    found, factor = curves.nearest(read("1/(1 + eps r^2)"), at, target)
    assert (found["eps"] * length**2, factor) == pytest.approx((1, 5), rel=0.02)


def test_the_same_kernel_at_the_readers_value():
    parts = answer("1/sqrt(r^2 + c^2)", "1/sqrt(1 + eps*r^2)", {"c": 5, "stale": 1})
    assert r"k_1(r) = \frac{1}{c} \cdot k_2(r)" in words(parts["proved"])
    assert r"\textit{eps} = \frac{1}{c^{2}}" in words(parts["proved"])
    assert r"\textit{eps} = 0.04 and a factor of 0.2." in words(parts["numerical"])
    first, second, ratio = drawn(parts["numerical"])
    np.testing.assert_allclose(first, second, atol=0.11)
    assert np.ptp(first[:, 1]) > 100
    assert set(ratio[:, 1]) == {(chart.TOP + chart.BOTTOM) / 2}


@pytest.mark.parametrize(
    "pair", [("C/(C + r^2)", "1/sqrt(1 + eps*r^2)"), ("exp(-g r^2)", "exp(-r^2)")]
)
def test_different_kernels_have_a_ratio_that_is_not_flat(pair):
    parts = answer(*pair)
    assert "Not the same kernel" in parts["proved"]
    assert "The proof" not in parts["proved"]
    assert np.ptp(drawn(parts["numerical"])[2][:, 1]) > 20


def test_a_name_that_both_use_is_told_apart():
    said = words(answer("exp(-r^2/l^2)", "exp(-r^2/(2 l^2))")["proved"])
    assert r"{l'} = \frac{\sqrt{2}l}{2}" in said.replace("} l", "}l")
    said = words(answer("3 exp(-r^2/(2 sigma^2))")["proved"])
    assert r"{\sigma '} = \sqrt{3}" in said
    assert r"\ell = \sigma" in said


@pytest.mark.parametrize(
    ("pair", "usual", "wrong", "complaint"),
    [
        (("exp(-r/a)", "exp(-b r)"), "2", {"a": 0}, "Give a a positive value"),
        (("exp(g r^2)", "exp(-r^2/l^2)"), "-2", {"g": 1}, "Give g a negative value"),
        (("rho^(r^2)", "exp(-r^2/l^2)"), "0.5", {"rho": 3}, "is not real"),
        (("exp(-r^2/l^4)", ""), "2", {"l": 1e200}, "too large"),
    ],
)
def test_only_values_that_the_proof_covers_are_used(pair, usual, wrong, complaint):
    parts = answer(*pair)
    assert f'value="{usual}"' in parts["proved"]
    assert drawn(parts["numerical"])
    assert complaint in answer(*pair, wrong)["numerical"]


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("3 exp(-0.1 r^2)", {}, lambda r: 3 * np.exp(-0.1 * r**2)),
        ("1/sqrt(r^2 + c^2)", {"c": 0.7}, lambda r: (r**2 + 0.49) ** -0.5),
        ("(a + r) exp(-r/a)", {"a": 4}, lambda r: (4 + r) * np.exp(-r / 4)),
        (MATERN, {"nu": 1, "l": 2**0.5}, lambda r: r * special.k1(r)),
    ],
)
def test_the_code_to_copy_makes_the_readers_kernel(text, values, expected):
    X, Y = np.array([[0.0, 0], [1, 2]]), np.array([[3.0, 4]])
    blocks = re.findall(
        r"<pre[^>]*>(.*?)</pre>", answer(text, "", values)["numerical"], re.S
    )
    installed = [
        unescape(each) for each in blocks if re.search(r"sklearn|covary\.kernel", each)
    ]
    assert len(installed) >= 2
    for block in installed:
        *setup, last = block.splitlines()
        exec("\n".join(setup), names := {"X": X, "Y": Y})
        k = eval(last, names)
        gram = k(X, Y) if callable(k) else k
        np.testing.assert_allclose(gram[:, 0], expected(np.hypot(*(X - Y).T)), rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "params"),
    [("gaussian", {"length": 2.0, "sigma": 0.5}), ("imq", {"epsilon": 0.3})],
)
def test_a_factor_goes_into_every_conventions_amplitude(name, params):
    found, x = everywhere(name, params, 7.0), np.linspace(0, 3, 5)
    assert len(found) > 10
    for each in found:
        np.testing.assert_allclose(each.kernel(x), 7 * covary.kernel(name, **params)(x))
        assert each.factor == 1 or covary.conventions[each.target].amplitude is None


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ("", "exp(-r)", "An exponential kernel"),
        ("x^T y + 3", "", "A linear kernel"),
        ("exp(-2 sin(pi r/p)^2/l^2)", " ", "A periodic kernel"),
        ("exp(-||x - y||_1)", "exp(-g ||x - y||)", "along one axis"),
        ("sqrt(r^2 + c^2)", "", "Not a textbook kernel It is the multiquadric"),
        ("exp(-r)/Gamma(1 + r)", "1/Gamma(a + b r^2)", "Undecided No conversion"),
        ("log(-r)", "", "cannot be drawn"),
        ("sqrt(-1) r", "r", "cannot be drawn"),
        ("1/r", "1/sqrt(r^2 + c^2)", "c = 0 and a factor of 1"),
    ],
)
def test_every_kind_of_answer_is_worded(first, second, said):
    assert said in words("".join(answer(first, second).values()))


def test_a_mistake_names_its_field():
    assert answer("exp(-r)", "exp(-r")["field"] == "second"
    assert "never closed" in answer("exp(-r", "exp(-r)")["mistake"]
    assert "Type a formula" in answer(" ", "")["mistake"]


@pytest.mark.parametrize(
    "name", ['a_{<img src=x onerror="f()">}', r"a_{\href{x}{y}}", "a_{</span><b>$%#&}"]
)
def test_a_name_stays_text(name):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("img", "b")
            assert not [key for key, _ in attributes if key.startswith("on")]

    for second in ("", "exp(-b r)", "exp(-r^2)"):
        html = "".join(answer(f"exp(-r/{name})", second).values())
        assert "Read as" in html
        Tags().feed(html)
        assert not re.search(r'class="tex">[^<]*(href\{|[$%#]|&amp;)', html)


def test_a_sentence_loses_its_markup():
    said = markup.sentence("like r^-2, where g < 0 and epsilon = sqrt(2)*c^(-1/2)")
    assert (
        said == "<p>like r<sup>−2</sup>, where g &lt; 0 and ε = √(2)·c<sup>−1/2</sup></p>"
    )


def test_a_reply_carries_bytes_in_and_errors_out():
    def size(file, times):
        if not file:
            raise ValueError("It is empty.")
        return times * len(file.decode())

    sent = '{"times": 2}'
    assert json.loads(reply(size, sent, {"file": memoryview(b"abc")})) == {"result": 6}
    assert json.loads(reply(size, sent, {"file": b""})) == {"error": "It is empty."}
