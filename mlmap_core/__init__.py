"""Maximum likelihood and MAP estimators, and the machinery of explorers and practice.

To read the code, start in `models/`: it holds the mathematics, one short file for each model.
`fitting/` turns those formulas into estimators, and `datasets/` supplies the data. `explore/`,
`practice/` and `widgets/` run the explorers and the practice that `mlmap_course` defines.
"""

import importlib
from typing import Any

import lazy_loader

from mlmap_core.discovery import modules_returning

# Names load on first use, so that a coin lesson never pays for scikit-learn or pandas.
# __init__.pyi lists them.
_load, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.append("read_table")


def __getattr__(name: str) -> Any:
    if name == "read_table":  # It lives with its lesson, as an explorer does.
        return getattr(importlib.import_module(modules_returning("DataFrame")[name]), name)
    return _load(name)


def __dir__() -> list[str]:
    return __all__
