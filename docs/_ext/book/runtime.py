"""The Python that the workbench runs in a browser: Pyodide, NumPy and SymPy.

It is made from the pinned packages, and kept in ``docs/_build/runtime`` until a pin changes.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.errors import ExtensionError

from book.contents import DOCS, ROOT
from book.typeset import NODE

PYODIDE = ROOT / "node_modules/pyodide"
PACK = DOCS / "_ext/pack"
CACHE = DOCS / "_build/runtime"
# Those of the Pyodide in package.json: see "info" in its pyodide-lock.json.
TARGET = ["--python-version=3.14", "--python-platform=wasm32-pyemscripten_2026_0"]
PACKAGES = [
    "numpy",
    "lazy-loader",
    "packaging",
    "sympy",
    "mpmath",
    "lark",
    "charset-normalizer",
]
FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ExtensionError(f"Could not make the workbench's runtime:\n{done.stderr}")


def _make(folder: Path, pins: list[str]) -> None:
    shutil.rmtree(CACHE, ignore_errors=True)
    CACHE.mkdir(parents=True)
    with TemporaryDirectory(dir=CACHE) as scratch:
        packages, packed = Path(scratch, "packages"), Path(scratch, "packed")
        uv = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable]
        _run(*uv, *TARGET, "--only-binary=:all:", "--no-deps", "--target", packages, *pins)
        packed.mkdir()
        _run(NODE, PACK / "pack.mjs", scratch)
        for name in FILES:
            shutil.copy(PYODIDE / name, packed)
        packed.rename(folder)  # last, so that a build that is cut short leaves no cache


def runtime() -> Path:
    """The folder that holds the runtime's files."""
    lock = (ROOT / "constraints.txt").read_text("utf-8")
    pins = re.findall(rf"^(?:{'|'.join(PACKAGES)})==.*", lock, re.M)
    inputs = [PYODIDE / "package.json", PACK / "pack.mjs", PACK / "pack.py"]
    recipe = repr([pins, FILES, *(path.read_bytes() for path in inputs)])
    folder = CACHE / hashlib.sha256(recipe.encode()).hexdigest()[:16]
    if not folder.exists():
        _make(folder, pins)
    return folder
