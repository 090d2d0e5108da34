"""The build's guards, on a book of one lesson that uses the real settings."""

import os
import shutil
import subprocess
import sys

import pytest
from built import ROOT

LESSON = '''r"""
A question?
===========

An answer, `%s`.
"""
import warnings
import numpy as np
import covary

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
    for name in ["docs/conf.py", "pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, tmp_path / name)
    ignore = shutil.ignore_patterns("*.py")
    shutil.copytree(ROOT / "gallery", tmp_path / "gallery", ignore=ignore)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")

    def run(formula="x^2", code="", cell="import uuid; print(uuid.uuid4())", **settings):
        (tmp_path / "gallery/kernels/plot_one.py").write_text(LESSON % (formula, code))
        (tmp_path / "docs/index.md").write_text(FRONT % cell)
        command = [sys.executable, "-m", "sphinx", "-W", "-n", "-E", "docs", "site"]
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
        made = ["site/_images/sphx_glr_plot_one_001.png", "site/index.html"]
        seen.append([(tmp_path / name).read_bytes() for name in made])
    assert all(first != second for first, second in zip(*seen, strict=True))


def test_one_setting_gives_the_address_everywhere(build, tmp_path):
    status, log = build(COVARY_SITE_URL="https://example.org/book")
    assert status == 0, log
    for name, text in {
        "index.html": 'rel="canonical" href="https://example.org/book/index.html"',
        "sitemap.xml": "https://example.org/book/lessons/kernels/plot_one.html",
        "404.html": 'href="https://example.org/book/index.html"',
        "downloads/plot_one.py": "@ https://example.org/book/downloads/covary-",
    }.items():
        assert text in (tmp_path / "site" / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "1 / 0"}, "ZeroDivisionError"),
        ({"code": "warnings.warn('careful')"}, "UserWarning: careful"),
        ({"code": "warnings.warn('old', DeprecationWarning)"}, "DeprecationWarning: old"),
        ({"code": "covary.Derivation('1 + 1').equals('3', 'a slip')"}, "FalseStep"),
        ({"formula": r"\nosuchcommand"}, "Undefined control sequence"),
        ({"cell": "1 / 0"}, "ZeroDivisionError"),
        ({"cell": "import warnings; warnings.warn('careful')"}, "stderr"),
    ],
)
def test_a_fault_fails_the_build(build, fault, message):
    status, log = build(**fault)
    assert status != 0
    assert message in log
