"""``sys.settrace`` for calls alone, which takes a third off the time of a proof in a browser.

Pyodide's Python traces by watching every line, and ``sys.monitoring`` need not. That watches
all threads at once, so it is used only where there is just one.
"""

import sys
from typing import Any

TOOL = 4  # a number that Python keeps for no debugger or profiler
_current: Any = None


def gettrace() -> Any:
    return _current


def settrace(function: Any) -> None:
    """Call ``function(code, offset)`` whenever Python enters a function; None stops that."""
    global _current
    _current, monitoring = function, vars(sys)["monitoring"]  # which Python 3.11 lacks
    if monitoring.get_tool(TOOL) is None:
        monitoring.use_tool_id(TOOL, "covary")
    start, resume = monitoring.events.PY_START, monitoring.events.PY_RESUME
    for event in (start, resume):
        monitoring.register_callback(TOOL, event, function)
    monitoring.set_events(TOOL, start | resume if function else 0)
