"""The last release, for what must keep working and what must stay as quick."""

import io
import subprocess
import tarfile
from pathlib import Path

COMMIT = "6c4f1c6"


def git(*arguments):
    root = Path(__file__).resolve().parents[1]
    return subprocess.run(
        ["git", *arguments], cwd=root, stdout=subprocess.PIPE, check=True
    ).stdout


def check_out(folder):
    with tarfile.open(fileobj=io.BytesIO(git("archive", COMMIT))) as archive:
        archive.extractall(folder, filter="data")
