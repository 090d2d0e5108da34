"""What the book's workbench pages ask of the library, inside the reader's browser.

Each page has a module here, whose functions take JSON's types and return them. Pyodide has
NumPy and SymPy, but no SciPy, JAX, pandas or Matplotlib.
"""

import json
from collections.abc import Callable
from typing import Any

# The page's worker sets this to a function that shows a line of text.
listener: Callable[[str], None] | None = None


def progress(text: str) -> None:
    """Tell the reader what is being worked out."""
    if listener is not None:
        listener(text)


def reply(function: Callable[..., Any], arguments: str, files: dict[str, Any]) -> str:
    """The function's result as JSON. A ValueError is an answer too, meant for the reader."""
    contents = {name: bytes(content) for name, content in files.items()}
    try:
        result = function(**json.loads(arguments), **contents)
    except ValueError as error:
        return json.dumps({"error": str(error)})
    return json.dumps({"result": result}, allow_nan=False)
