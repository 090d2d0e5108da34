"""Each download, run from an empty folder in a fresh environment, as its page says."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from built import ROOT, SCRIPTS, SITE, lesson, parsed

DOWNLOADS = SITE / "downloads"
each_lesson = pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
(HOME,) = re.findall(r"<loc>(.*)prml\.html", (SITE / "sitemap.xml").read_text("utf-8"))

# Stands in for a window: it counts the figures that a script shows, and tells of JAX.
BACKEND = """
import atexit, sys
from matplotlib._pylab_helpers import Gcf
from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas

def show(*, block=None):
    for manager in Gcf.get_all_fig_managers():
        manager.canvas.draw()
        print("A FIGURE WAS SHOWN")
    Gcf.destroy_all()

atexit.register(lambda: "jax" in sys.modules and print("JAX WAS LOADED"))
"""


def run(command, folder, **settings):
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("MPL", "PYTHON"))}
    done = subprocess.run(
        command, cwd=folder, env=clean | settings, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done


def page(script):
    return parsed(SITE / lesson(script)).article


def install_line(script):
    return page(script).select_one("#run-this-lesson pre").text.strip().splitlines()[-1]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The bin folder of a new environment, after the install line and nothing else."""
    home = tmp_path_factory.mktemp("reader")
    venv.create(home, with_pip=True)
    pip, *arguments = shlex.split(
        install_line(SCRIPTS[0]).replace(HOME, f"{SITE.as_uri()}/")
    )
    run(
        [home / "bin" / pip, *arguments], home, PIP_CONSTRAINT=str(ROOT / "constraints.txt")
    )
    (home / "window.py").write_text(BACKEND)
    return home / "bin"


@each_lesson
def test_the_script_and_the_notebook_run(programs, script, tmp_path):
    with zipfile.ZipFile(DOWNLOADS / "covary-lessons.zip") as archive:
        for name in (script.name, f"{script.stem}.ipynb"):
            content = archive.read(f"{script.parent.name}/{name}")
            assert content == (DOWNLOADS / name).read_bytes()
            (tmp_path / name).write_bytes(content)
    assert install_line(script) in (tmp_path / script.name).read_text("utf-8")

    shared = {"PATH": f"{programs}{os.pathsep}{os.defpath}", "OPENBLAS_NUM_THREADS": "1"}
    window = {"MPLBACKEND": "module://window", "PYTHONPATH": str(programs.parent)}
    with ThreadPoolExecutor() as pool:
        execute = [programs / "jupyter", "execute", "--inplace", f"{script.stem}.ipynb"]
        in_jupyter = pool.submit(run, execute, tmp_path, **shared)
        terminal = run([programs / "python", script.name], tmp_path, **shared, **window)
        in_jupyter.result()

    on_page = page(script)
    figures, explorers = (len(on_page.select(s)) for s in (".plot", ".covary-explorer"))
    assert terminal.stderr == ""
    assert terminal.stdout.count("A FIGURE WAS SHOWN") == figures
    if not re.search(r"^(import|from) (jax|numpyro)", script.read_text("utf-8"), re.M):
        assert "JAX WAS LOADED" not in terminal.stdout
    for reason in on_page.select(".derivation .step > p"):
        assert f"({reason.text})" in terminal.stdout

    cells = nbformat.read(tmp_path / f"{script.stem}.ipynb", 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert sum("image/png" in data for data in shown) == figures - explorers
    assert sum("<covary-" in data.get("text/html", "") for data in shown) == explorers
    assert sum("text/latex" in data for data in shown) == len(on_page.select(".derivation"))


@each_lesson
def test_the_notebook_holds_clean_markdown_and_working_links(script):
    notebook = nbformat.read(DOWNLOADS / f"{script.stem}.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n\n".join(
        cell.source for cell in notebook.cells if cell.cell_type == "markdown"
    )
    assert text.startswith(f"# {script.read_text('utf-8').splitlines()[1]}\n")
    assert install_line(script) in text
    assert not re.findall(r":\w+:`|^\s*\.\. |(?<!`)``(?!`)|^[=-]{3,}$|`_", text, flags=re.M)
    assert not re.findall(
        r"\\[a-zA-Z]+", re.sub(r"\$\$.*?\$\$|\$.*?\$|`[^`\n]+`", "", text, flags=re.S)
    )
    links = re.findall(rf"\]\({re.escape(HOME)}([^)#]*)", text)
    assert len(links) >= 2 if HOME.startswith("http") else not links
    assert all((SITE / link).is_file() for link in links)


def test_a_git_address_installs_without_jax_and_runs_a_lesson(tmp_path):
    """As on an Intel Mac: all of the library works, but for the two models in NumPyro."""
    copy, python = tmp_path / "copy", tmp_path / "env/bin/python"
    run(["git", "init", "-q", copy], tmp_path)
    git = ["git", f"--git-dir={copy}/.git", f"--work-tree={ROOT}"]
    run([*git, "add", "src", "pyproject.toml", "README.md", "LICENSE"], ROOT)
    run(
        [*git, "-c", "user.name=test", "-c", "user.email=test", "commit", "-qm", "copy"],
        ROOT,
    )

    venv.create(tmp_path / "env")
    (tmp_path / "absent.txt").write_text("jax\nnumpyro\n")
    install = ["pip", "install", "--python", python, "--excludes", "absent.txt"]
    pinned = ["-c", ROOT / "constraints.txt", f"git+{copy.as_uri()}"]
    run([sys.executable, "-m", "uv", *install, *pinned], tmp_path)

    use = """if True:
        import covary
        assert "<script>" in covary.explorers.rotation()._repr_html_()
        for name in covary.__all__:
            try:
                getattr(covary, name)
            except ModuleNotFoundError as error:
                print(name, error.name)"""
    found = run([python, "-c", use], tmp_path, MPLBACKEND="agg")
    assert found.stdout == "linear_factor_model jax\nmarginal_factor_model jax\n"
    script = shutil.copy(DOWNLOADS / "plot_pca_ppca_fa.py", tmp_path)
    (tmp_path / "window.py").write_text(BACKEND)
    shown = run([python, script], tmp_path, MPLBACKEND="module://window")
    assert "A FIGURE WAS SHOWN" in shown.stdout


def test_the_wheel_carries_the_licence_and_the_citation_its_version():
    (wheel,) = DOWNLOADS.glob("*.whl")
    version = wheel.name.split("-")[1]
    with zipfile.ZipFile(wheel) as archive:
        carried = archive.read(f"covary-{version}.dist-info/licenses/LICENSE")
    assert carried == (ROOT / "LICENSE").read_bytes()
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
