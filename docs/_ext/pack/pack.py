"""Zip the runtime's packages, with the modules that a page imports already compiled.

Compiling is most of the time that an import takes. Bytecode belongs to one version of
Python, so this script runs inside Pyodide itself.
"""

import importlib
import marshal
import sys
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGES, PACKED = Path("/work/packages"), Path("/work/packed")
ARCHIVES = {  # one for both pages, and one for each
    "numpy.zip": ["numpy", "lazy_loader", "packaging"],
    "formulas.zip": ["sympy", "mpmath", "lark"],
    "table.zip": ["charset_normalizer"],
}
UNUSED = {"tests", "benchmarks", "f2py", "include", "_examples"}
UNUSED_SUFFIXES = {".pyi", ".a", ".pxd"}
# Parts of NumPy and SymPy are imported only when they are first used.
IMPORTED = [
    *["json", "html", "csv", "zipfile", "numpy.random", "numpy.ma", "lazy_loader"],
    *["charset_normalizer", "lark"],
    *["sympy.physics.units", "sympy.tensor.tensor", "sympy.sets.setexpr"],
    *["sympy.codegen.ast", "sympy.assumptions.wrapper", "numpy.polynomial", "difflib"],
    *["graphlib", "concurrent.futures.thread"],
]


def pack(archive: str, files: Iterable[tuple[str, bytes]], imported: set[str]) -> None:
    with ZipFile(PACKED / archive, "w") as packed:
        for name, content in files:
            if name in imported and name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True)
                # With no source beside it, the header's flags, date and size go unread.
                name, content = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            packed.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def files_of(package: str) -> Iterable[tuple[str, bytes]]:
    """A package's files, and its licences."""
    for pattern in (f"{package}/**/*", f"{package}-*.dist-info/**/LICEN*"):
        for path in sorted(PACKAGES.glob(pattern)):
            name = path.relative_to(PACKAGES)
            if path.is_file() and not (
                UNUSED & {*name.parts} or name.suffix in UNUSED_SUFFIXES
            ):
                yield str(name), path.read_bytes()


def imported_from(root: Path | str) -> set[str]:
    paths = (getattr(module, "__file__", None) or "" for module in [*sys.modules.values()])
    return {path.removeprefix(f"{root}/") for path in paths}


sys.dont_write_bytecode = True
sys.path.append(str(PACKAGES))
for module in IMPORTED:
    importlib.import_module(module)

for archive, packages in ARCHIVES.items():
    files = (file for package in packages for file in files_of(package))
    pack(archive, files, imported_from(PACKAGES))

with ZipFile(
    library := next(path for path in sys.path if path.endswith(".zip"))
) as standard:
    files = ((name, standard.read(name)) for name in standard.namelist())
    pack("python_stdlib.zip", files, imported_from(library))
