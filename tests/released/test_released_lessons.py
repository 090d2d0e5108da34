"""The lessons that readers have already downloaded, run on today's library."""

import subprocess
import sys

import pytest
from release import COMMIT, git

FILES = git("ls-tree", "-r", "--name-only", COMMIT, "gallery").decode().split()


@pytest.mark.parametrize("script", [name for name in FILES if name.endswith(".py")])
def test_a_released_lesson_runs_with_its_assertions(script, tmp_path):
    (tmp_path / "lesson.py").write_bytes(git("show", f"{COMMIT}:{script}"))
    done = subprocess.run(
        [
            sys.executable,
            "-Xutf8",
            "-W",
            "ignore:FigureCanvasAgg is non-interactive",
            "lesson.py",
        ],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
