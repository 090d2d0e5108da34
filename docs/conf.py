"""Sphinx settings. The book's own machinery is in ``_ext/book``."""

import os
import sys
from importlib.metadata import version as installed
from pathlib import Path

from covary.plot.style import COLOURS, ON_DARK

sys.path.insert(0, str(Path(__file__).parent / "_ext"))
os.environ.setdefault("JAX_PLATFORMS", "cpu")

# The live preview reruns only the lessons that were edited.
live = "COVARY_LIVE" in os.environ

# The site's address: the one setting behind canonical links, the sitemap and the install
# line. Without it they point at the folder that the book was built into.
html_baseurl = os.environ.get("COVARY_SITE_URL", "")

project = html_title = "covary"
release = installed("covary")
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "sphinx_gallery.gen_gallery",
    "sphinxcontrib.katex",
    "myst_nb",
    "book",
]
exclude_patterns = [
    "_build",
    "**/*.ipynb",
    "**/sg_execution_times.rst",
    "sg_execution_times.rst",
]
templates_path = ["_templates"]
default_role = "math"

sphinx_gallery_conf = {
    "examples_dirs": "../gallery",
    "gallery_dirs": "lessons",
    "filename_pattern": r"\.py$",
    "run_stale_examples": not live,
    "abort_on_example_error": True,
    "nested_sections": False,
    "subsection_order": ["../gallery/kernels", "../gallery/factors", "../gallery/bridge"],
    "within_subsection_order": "book.contents.InBookOrder",
    "image_scrapers": ("book.outputs.scrape",),
    "reset_modules": ("matplotlib", "book.outputs.reset"),
    "reset_modules_order": "both",
    "capture_repr": (),
    "notebook_extensions": set(),
    "download_all_examples": False,
    "inspect_global_variables": False,
    "remove_config_comments": True,
    "show_signature": False,
    "min_reported_time": float("inf"),
    "write_computation_times": False,
    "thumbnail_size": (480, 300),
}

myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 2
nb_execution_mode = "force"
nb_execution_show_tb = True  # as a warning, which -W makes fatal
nb_execution_timeout = 300
nb_output_stderr = "error"
nb_merge_streams = True

katex_prerender = True
katex_css_path = "katex/katex.min.css"

autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style"), ("Raises", "params_style")]
toc_object_entries = False
copybutton_exclude = ".linenos, .gp, .go"

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["book.css", "frame.css", "blocks.css", "code.css", "front.css", "api.css"]
html_js_files = [("book.js", {"defer": "defer"})]
html_favicon = "_static/favicon.svg"
html_copy_source = html_show_copyright = False
html_scaled_image_link = html_use_index = False
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-dark"
html_permalinks_icon = "#"

# Each colour of the page, on light and on dark. The figures' colours join them.
colours = {
    "color-background-primary": ("#ffffff", "#15181c"),
    "color-background-secondary": ("#f6f7f8", "#1d2127"),
    "color-background-border": ("#e2e4e8", "#31363e"),
    "color-foreground-primary": ("#24282e", "#d9dce1"),
    "color-foreground-secondary": ("#555c66", "#a9afb9"),
    "color-foreground-muted": ("#636a75", "#99a0ab"),
    "color-brand-primary": ("#17599a", "#83bdf0"),
    "color-brand-content": ("#17599a", "#83bdf0"),
    "color-brand-visited": ("#17599a", "#83bdf0"),
    "color-api-name": ("#17599a", "#83bdf0"),
    "color-api-pre-name": ("#555c66", "#a9afb9"),
    "heading": ("#0e1116", "#f3f4f6"),
    "tint": ("#f8f7f3", "#1d2127"),
} | {name: (COLOURS[name], ON_DARK[name]) for name in COLOURS}
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {name: light for name, (light, _) in colours.items()},
    "dark_css_variables": {name: dark for name, (_, dark) in colours.items()},
}
