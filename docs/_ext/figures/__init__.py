"""A Matplotlib figure on a page: wide or narrow, light or dark, or a table of its numbers.

Nothing here imports Sphinx, since the kernel of a notebook page uses it too.
"""

from pathlib import Path

# Where figures wait until the build copies them to the site.
FOLDER = Path(__file__).resolve().parents[2] / "lessons" / "figures"
