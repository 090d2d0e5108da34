"""The fonts: the text's own, and KaTeX's cut down to the characters that the book uses.

Whole, KaTeX's fonts would take half of a lesson's 300 kB. A browser still fetches one of
them for a character that the cut lacks, as the workbench may need.
"""

import logging
import re
import shutil
from html import unescape
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

from book.contents import ROOT

_TEXT = ROOT / "node_modules/@fontsource/source-sans-3"
_KATEX = ROOT / "node_modules/katex/dist/fonts"

# The class with which KaTeX asks for each font. The last is what a character gets otherwise.
_CLASSES = {
    "mathnormal": "Math-Italic",
    "boldsymbol": "Math-BoldItalic",
    "mathbf": "Main-Bold",
    "mathbb": "AMS-Regular",
    "mathcal": "Caligraphic-Regular",
    "size1|small-op": "Size1-Regular",
    "size2|large-op": "Size2-Regular",
    "": "Main-Regular",
}
_GLYPHS = re.compile(r'<span class="((?:m[a-z]+|delimsizing)\b[^"]*)"[^>]*>([^<]+)</span>')
_FACE = (
    "@font-face{{font-family:KaTeX_{family};font-style:{style};font-weight:{weight};"
    "src:url(fonts/maths-{name}.woff);unicode-range:{codes}}}\n"
)


def _used(site: Path) -> dict[str, set[str]]:
    """The characters that the lessons set in each font."""
    used = {
        name: set(" \N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}") for name in _CLASSES.values()
    }
    pages = "".join(page.read_text("utf-8") for page in site.glob("lessons/*/*.html"))
    for classes, text in set(_GLYPHS.findall(pages)):
        name = next(name for sign, name in _CLASSES.items() if re.search(sign, classes))
        used[name].update(unescape(text))
    return used


def _cut(name: str, characters: set[str], folder: Path) -> str:
    """Save part of a font, and return the rule that puts it before the whole."""
    codes = sorted(map(ord, characters))
    font = TTFont(_KATEX / f"KaTeX_{name}.ttf", recalcTimestamp=False)
    # The licence reserves KaTeX's names for the whole fonts. Its notices stay.
    for entry in font["name"].names:
        if entry.nameID in (1, 3, 4, 6):
            entry.string = f"CovaryMaths-{name}"
    cutter = Subsetter(Options(hinting=False, name_IDs=["*"]))
    cutter.populate(unicodes=codes)
    cutter.subset(font)
    font.flavor = "woff"
    font.save(folder / f"maths-{name}.woff")
    return _FACE.format(
        name=name,
        family=name.partition("-")[0],
        style="italic" if "Italic" in name else "normal",
        weight=700 if "Bold" in name else 400,
        codes=",".join(f"U+{code:X}" for code in codes),
    )


def write(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    static = Path(app.outdir, "_static")
    (folder := static / "fonts").mkdir(exist_ok=True)
    for name in re.findall(r"fonts/(\S+\.woff2)", (static / "book.css").read_text("utf-8")):
        shutil.copy(_TEXT / "files" / name, folder)
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it frets over the fonts' dates
    rules = [_cut(name, used, folder) for name, used in _used(static.parent).items()]
    (static / "maths.css").write_text("".join(rules), "utf-8")


def setup(app: Sphinx) -> None:
    app.add_css_file("maths.css", priority=600)  # after KaTeX's, since the later rule wins
    app.connect("build-finished", write)
