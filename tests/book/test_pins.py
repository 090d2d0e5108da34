"""The pins have wheels wherever ``run.py`` agrees to run, and it refuses elsewhere."""

import importlib.util
import platform
import re
import subprocess
import sys
from functools import cache

import pytest
from built import ROOT

spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
spec.loader.exec_module(run := importlib.util.module_from_spec(spec))

# What Python calls each machine, and what uv does.
MACHINES = {
    "Linux x86_64": "x86_64-manylinux_2_28",
    "Linux aarch64": "aarch64-manylinux_2_28",
    "Darwin x86_64": "x86_64-apple-darwin",
    "Darwin arm64": "aarch64-apple-darwin",
    "Windows AMD64": "x86_64-pc-windows-msvc",
    "Windows ARM64": "aarch64-pc-windows-msvc",
}


def resolve(*arguments, wanted=""):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-header", "--no-annotate"]
    done = subprocess.run(
        [*command, *arguments], cwd=ROOT, input=wanted, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def pins(text):
    return set(re.findall(r"^[\w-]+==\S+", text, re.M))


@cache
def needed(book):
    """What a reader installs, and a builder too, for any machine. This asks the index."""
    groups = ["--group=nox", "--group=docs", "--group=tests"] if book else []
    anywhere = [
        "--universal",
        f"--python-version={run.PYTHONS[0]}",
        "-c",
        "constraints.txt",
    ]
    found = resolve("pyproject.toml", "--extra=notebook", *groups, *anywhere)
    assert pins(found) <= pins((ROOT / "constraints.txt").read_text("utf-8"))
    return found


@pytest.mark.parametrize("python", run.PYTHONS)
@pytest.mark.parametrize("machine", MACHINES)
def test_the_pins_resolve_to_wheels(machine, python):
    wanted = needed(book := machine in run.MACHINES)
    if (machine, python) == ("Windows ARM64", "3.11"):  # as building.md says
        wanted = re.sub(r"pyyaml==.*", "", wanted)
    target = [f"--python-platform={MACHINES[machine]}", f"--python-version={python}"]
    # uv now holds the index's list of files for each pin.
    found = resolve(
        "-", "--offline", "--no-deps", "--only-binary=:all:", *target, wanted=wanted
    )
    names = {pin.partition("==")[0] for pin in pins(found)}
    assert {"scikit-image", "jupyterlab"} <= names
    assert ("jaxlib" in names) == book


def test_the_docs_claim_the_pythons_that_are_checked():
    for name in ["README.md", "docs/building.md"]:
        text = " ".join((ROOT / name).read_text("utf-8").split())
        assert f"Python {run.PYTHONS[0]} to {run.PYTHONS[-1]}" in text, name


@pytest.fixture
def commands(monkeypatch, tmp_path):
    """What run.py would have run, with its bootstrap in a folder of the test's own."""
    seen, python = [], tmp_path / "python"

    def record(command, **options):
        seen.append(command[2])
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(run, "HOME", tmp_path)
    monkeypatch.setattr(run, "PYTHON", python)
    monkeypatch.setattr(run.venv, "create", lambda *args, **options: python.touch())
    monkeypatch.setattr(run.subprocess, "run", record)
    return seen


@pytest.mark.parametrize(
    ("answers", "advice"),
    [
        ({"python_version_tuple": ("3", "10", "13")}, "Python 3.10: .* from 3.11 to"),
        ({"python_version_tuple": ("3", "16", "0")}, "Python 3.16: .* from 3.11 to"),
        ({"python_implementation": "PyPy"}, "ordinary 64-bit Python"),
        ({"system": "Darwin", "machine": "x86_64"}, "JAX.*Linux container.*pip install"),
        ({"system": "Windows", "machine": "ARM64"}, "JAX.*WSL.*pip install"),
        ({"system": "Linux", "libc_ver": ("", "")}, "without glibc.*Debian"),
    ],
)
def test_run_py_refuses_in_one_line_before_it_installs(
    monkeypatch, commands, answers, advice
):
    for name, answer in answers.items():
        monkeypatch.setattr(platform, name, lambda answer=answer: answer)
    with pytest.raises(SystemExit, match=advice) as refusal:
        run.main()
    assert "\n" not in refusal.value.code
    assert commands == []


def test_the_bootstrap_is_made_again_for_another_python(monkeypatch, commands):
    run.main(), run.main()
    assert commands == ["pip", "nox", "nox"]
    monkeypatch.setattr(sys, "base_prefix", "another")
    run.main()
    assert commands[3:] == ["pip", "nox"]
