"""Run a nox session with nothing but Python installed: ``python run.py docs``.

The first call installs the pinned nox and uv into ``.nox``, where each Python has a folder.
"""

import importlib.util
import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".nox" / f"python{sysconfig.get_python_version()}" / "bootstrap"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Where every pin has a wheel, as tests/book/test_pins.py checks.
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
MACHINES = ["Linux x86_64", "Linux aarch64", "Darwin arm64", "Windows AMD64"]


def obstacle() -> str:
    """Why the book cannot be built with this Python, and what to do; or nothing."""
    version, system = ".".join(platform.python_version_tuple()[:2]), platform.system()
    wanted = (
        f"run this with the ordinary 64-bit Python, from {PYTHONS[0]} to {PYTHONS[-1]}."
    )
    if version not in PYTHONS:
        return f"covary cannot be built with Python {version}: {wanted}"
    if (
        platform.python_implementation() != "CPython"
        or sysconfig.get_config_var("Py_GIL_DISABLED")
        or sys.maxsize < 2**32
    ):
        return f"covary cannot be built with this kind of Python: {wanted}"
    machine = f"{system} {platform.machine()}"
    if system == "Linux" and platform.libc_ver()[0] != "glibc":
        machine += " without glibc"
    if machine not in MACHINES:
        alone = "; `pip install .` still gives you the library, without JAX"
        instead = {
            "Darwin": f"a Linux container, or an arm64 Python on Apple silicon{alone}",
            "Windows": f"WSL{alone}",
        }.get(system, "a Debian container on x86-64 or ARM")
        return f"The book needs JAX, which has no wheel for {machine}: use {instead}."
    if not importlib.util.find_spec("ensurepip"):
        return f"This Python cannot make environments: install python{version}-venv."
    return ""


def bootstrap() -> None:
    """Install nox and uv, unless this same Python has, from the same pins."""
    lock, record = ROOT / "constraints.txt", HOME / "installed"
    state = repr([ROOT, sys.base_prefix, sys.version, lock.read_text("utf-8")]).encode()
    if PYTHON.exists() and record.exists() and record.read_bytes() == state:
        return
    venv.create(HOME, clear=True, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", lock, "nox", "uv"]
    if subprocess.run(pip).returncode:
        sys.exit("nox and uv could not be installed; pip says why, above.")
    record.write_bytes(state)


def main() -> int:
    reason = obstacle()  # without `:=`, so that an old Python gets this far
    if reason:
        sys.exit(reason)
    bootstrap()
    arguments = ["--sessions", *sys.argv[1:]] if sys.argv[1:] else ["--list"]
    return subprocess.run([PYTHON, "-m", "nox", *arguments], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
