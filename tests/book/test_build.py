"""The build's guards, on a book of one lesson that uses the real settings."""

import os
import shutil
import subprocess
import sys

import pytest
from built import ROOT, parsed

LESSON = '''r"""
A question?
===========

An answer, %s.
"""
import warnings
import numpy as np
import covary

# %%%%

# Figure: The line differs on every run.
fig, ax = covary.plot.figure("A line that differs on every run.")
ax.plot(np.random.default_rng().normal(size=5))
%s
'''
FRONT = """---
file_format: mystnb
kernelspec: {name: python3}
---
(exercises-one)=
# Front

```{code-cell}
%s
```

```{toctree}
lessons/kernels/plot_one
lessons/index
```
"""


@pytest.fixture
def build(tmp_path):
    for name in ["docs/_ext", "docs/_static", "docs/_templates", "src"]:
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in [
        "docs/conf.py",
        "docs/picture.png",
        "pyproject.toml",
        "README.md",
        "LICENSE",
    ]:
        shutil.copy(ROOT / name, tmp_path / name)
    ignore = shutil.ignore_patterns("*.py")
    shutil.copytree(ROOT / "gallery", tmp_path / "gallery", ignore=ignore)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")

    (tmp_path / "docs/tools").mkdir()
    for name in ["tools/notes", "prml", "credits"]:
        (tmp_path / f"docs/{name}.md").write_text("---\norphan: true\n---\n# Notes")

    def run(
        *options,
        prose="`x^2`",
        code="",
        cell="import uuid; print(uuid.uuid4())",
        **settings,
    ):
        (tmp_path / "gallery/kernels/plot_one.py").write_text(LESSON % (prose, code))
        (tmp_path / "docs/index.md").write_text(FRONT % cell)
        command = [
            sys.executable,
            "-m",
            "sphinx",
            "-W",
            "-n",
            "-E",
            *options,
            "docs",
            "site",
        ]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | settings
        )
        return done.returncode, done.stdout + done.stderr

    return run


def test_a_second_build_runs_everything_again(build, tmp_path):
    seen = []
    for _ in range(2):
        status, log = build()
        assert status == 0, log
        made = ["site/_images/one-1-wide-light.svg", "site/index.html"]
        seen.append([(tmp_path / name).read_bytes() for name in made])
    assert all(first != second for first, second in zip(*seen, strict=True))


def test_one_setting_gives_the_address_everywhere(build, tmp_path):
    prose = r"`\frac{1}{\sqrt{1 + r^2}}` < 2, as in :doc:`/tools/notes`"
    status, log = build(prose=prose, COVARY_SITE_URL="https://example.org/book")
    assert status == 0, log
    head = parsed(tmp_path / "site/lessons/kernels/plot_one.html").head
    tags = {tag["property"]: tag["content"] for tag in head.select("meta[property]")}
    assert tags["og:description"] == "An answer, 1/(√(1 + r²)) < 2, as in Notes."
    assert tags["og:image"] == "https://example.org/book/_images/plot_one-card.png"
    notebook = (tmp_path / "site/downloads/plot_one.ipynb").read_text("utf-8")
    assert "[“Notes”](https://example.org/book/tools/notes.html)" in notebook
    assert "(https://example.org/book/index.html#exercises-one)" in notebook
    for name, text in {
        "index.html": 'rel="canonical" href="https://example.org/book/index.html"',
        "sitemap.xml": "https://example.org/book/lessons/kernels/plot_one.html",
        "404.html": 'href="https://example.org/book/index.html"',
        "downloads/plot_one.py": "@ https://example.org/book/downloads/covary-",
    }.items():
        assert text in (tmp_path / "site" / name).read_text("utf-8")


def test_a_preview_builds_one_page_and_runs_no_other(build, tmp_path):
    only = "-Donly=lessons/kernels/plot_one"
    status, log = build(only, prose="see :doc:`/tools/notes`", cell="1 / 0")
    assert status == 0, log
    page = parsed(tmp_path / "site/lessons/kernels/plot_one.html")
    assert "see Notes" in page.select_one(".answer").text
    assert page.select(".plot")
    assert not (tmp_path / "site/index.html").exists()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "1 / 0"}, "ZeroDivisionError"),
        ({"code": "warnings.warn('careful')"}, "UserWarning: careful"),
        ({"code": "warnings.warn('old', DeprecationWarning)"}, "DeprecationWarning: old"),
        ({"code": "covary.Derivation('1 + 1').equals('3', 'a slip')"}, "FalseStep"),
        ({"prose": r"`\nosuchcommand`"}, "Undefined control sequence"),
        ({"prose": ":func:`covary.unlisted`"}, "target not found: covary.unlisted"),
        ({"code": "# %%\ncovary.plot.figure('A line.')[1].plot([0, 1])"}, "has no caption"),
        ({"prose": ":kbd:`Tab`"}, "a notebook cannot show the role :kbd:"),
        ({"COVARY_SITE_URL": "example.org"}, "must start with https://"),
        ({"cell": "1 / 0"}, "ZeroDivisionError"),
        ({"cell": "import warnings; warnings.warn('careful')"}, "stderr"),
    ],
)
def test_a_fault_fails_the_build(build, fault, message):
    status, log = build(**fault)
    assert status != 0
    assert message in log
    assert "FileNotFoundError" not in log
