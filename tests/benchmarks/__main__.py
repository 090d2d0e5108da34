"""Time covary beside its peers: ``python run.py bench``, or ``bench -- gram mmd`` for some."""

import os
import platform
import sys
import warnings

from benchmarks import book, factors, formulas, kernels, svi, workbench

GROUPS = {
    "gram": kernels.gram,
    "mmd": kernels.mmd,
    "import": kernels.start_up,
    "formulas": formulas.formulas,
    "large": factors.large,
    "single": factors.single,
    "hard": factors.hard,
    "ppca": factors.ppca,
    "missing": factors.missing,
    "intervals": factors.intervals,
    "growth": factors.growth,
    "svi": svi.nine_faces,
    "build": book.build,
    "preview": book.preview,
    "workbench": workbench.workbench,
    "explorers": book.explorers,
}

chosen = sys.argv[1:] or list(GROUPS)
if unknown := set(chosen) - set(GROUPS):
    sys.exit(f"No benchmark is called {unknown.pop()!r}. Choose from: {', '.join(GROUPS)}.")

warnings.simplefilter("ignore")  # answers are judged by their likelihood
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in chosen:
    print(f"\n## {name}\n")
    for number, row in enumerate(GROUPS[name]()):
        if number == 0:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(map(str, row.values())), "|", flush=True)
