"""The workbench's runtime: where it comes from, and which pages pay for it."""

import json
import sys

import pytest
from built import ROOT, SITE, pages, parsed

sys.path.insert(0, str(ROOT / "docs/_ext"))
from book import runtime


def test_only_the_workbench_loads_any_of_it():
    wanted = "script[src*='workbench/'], link[rel=stylesheet][href*='workbench/']"
    loading = [page for page in pages() if parsed(SITE / page).select(wanted)]
    assert loading == [page for page in pages() if page.startswith("workbench/")]
    assert "workbench/formulas.html" in loading


def test_the_wheels_are_for_this_pyodide():
    info = json.loads((runtime.PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    assert [
        f"--python-version={info['python'].rpartition('.')[0]}",
        f"--python-platform=wasm32-pyemscripten_{info['abi_version']}",
    ] == runtime.TARGET


def test_it_is_made_again_only_for_a_new_pin_or_after_a_failure(tmp_path, monkeypatch):
    def fail(*command):
        raise OSError("no network")

    ran, lock = [], tmp_path / "constraints.txt"
    lock.write_text("sphinx==9.0\nsympy==1.14.0\n")
    monkeypatch.setattr(runtime, "ROOT", tmp_path)
    monkeypatch.setattr(runtime, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(runtime, "_run", fail)
    with pytest.raises(OSError, match="no network"):
        runtime.runtime()

    monkeypatch.setattr(runtime, "_run", lambda *command: ran.append(command))
    first = runtime.runtime()
    assert ran[0][-1] == "sympy==1.14.0"
    ran.clear()
    lock.write_text("sphinx==9.1\nsympy==1.14.0\n")
    assert (runtime.runtime(), ran) == (first, [])
    lock.write_text("sphinx==9.1\nsympy==1.15.0\n")
    assert list(runtime.CACHE.iterdir()) != [second := runtime.runtime()]
    assert list(runtime.CACHE.iterdir()) == [second]
