"""An explorer's JavaScript and CSS, joined so as to run from file:// and in Jupyter."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

_HERE = files("covary.explorers")
# Pages carry this text, so comments and indentation stay behind.
_UNWANTED = r"^import [^;]*;\n|^export |/\*(?s:.*?)\*/|^ *//.*\n|^ +"
_SHARED = "self.covaryModules"  # where a script leaves its exports for the next on the page


def _read(path: str) -> str:
    return _HERE.joinpath(path).read_text("utf-8")


def _joined(paths: Iterable[str]) -> str:
    return re.sub(_UNWANTED, "", "\n".join(map(_read, paths)), flags=re.M)


def _modules(path: str) -> list[str]:
    """A module's path, after that of each module which it needs."""
    needed = re.findall(r'^import [^;]*/([\w.]+)";', _read(path), flags=re.M)
    found = [each for name in needed for each in _modules(f"js/core/{name}")]
    return [*dict.fromkeys(found), path]


def _exports(paths: Iterable[str]) -> str:
    source = "".join(map(_read, paths))
    return ",".join(re.findall(r"^export \w+ (\w+)", source, flags=re.M))


def script(kind: str, earlier: Sequence[str]) -> str:
    """One classic script, less the modules that these earlier kinds have put on the page."""
    sent = {path for other in earlier for path in _modules(f"js/{other}.js")}
    needed = _modules(f"js/{kind}.js")
    old, new = ([p for p in needed if (p in sent) == side] for side in (True, False))
    return (
        f"(() => {{\nconst {{{_exports(old)}}} = {_SHARED} ??= {{}};\n{_joined(new)}"
        f"Object.assign({_SHARED}, {{{_exports(new)}}});\n}})();"
    )


def style(kind: str, earlier: Sequence[str]) -> str:
    """The rules that all explorers share, once a page, and then any of this kind's own."""
    names = [kind] if earlier else ["explorer", "controls", kind]
    paths = [f"css/{name}.css" for name in names]
    return _joined(path for path in paths if _HERE.joinpath(path).is_file())
