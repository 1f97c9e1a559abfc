"""What the kernel is running now."""

import inspect
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from mlmap_core.discovery import COURSE


class CellRun(NamedTuple):
    """One execution of one cell."""

    cell: str
    request: str


def current_request() -> dict[str, Any]:
    """The message that the kernel is working on. Empty in a script."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}


def current_run() -> CellRun | None:
    """The cell that is running now; None in a script, and in a widget's callback."""
    message = current_request()
    cell = message.get("metadata", {}).get("cellId")
    return CellRun(cell, message["header"]["msg_id"]) if cell else None


def calling_functions() -> tuple[str, ...]:
    """The user's own functions that are running now, innermost first."""
    names, module = [], None
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__", "").startswith(("mlmap_core.", f"{COURSE}.")):
            continue
        module = module or frame.f_globals
        if frame.f_globals is not module:
            break
        if frame.f_code.co_name in module:  # which leaves out methods, and the cell itself
            names.append(frame.f_code.co_name)
    return tuple(names)
