"""The explorers. Call one as the last line of a cell, with or without arguments.

They live with their lessons, in `mlmap_course`, and each is loaded when it is first asked for.
This folder holds the machinery that they share: start at `scene.py`.
"""

import importlib
from typing import Any

from mlmap_core.discovery import explorer_modules

__all__ = sorted(explorer_modules())


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"There is no explorer {name!r}. `dir(explore)` lists them.")
    return getattr(importlib.import_module(explorer_modules()[name]), name)


def __dir__() -> list[str]:
    return __all__
