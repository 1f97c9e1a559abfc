"""Finds the course's functions by their file names, and imports none of them."""

import functools
import importlib.util
import re
from pathlib import Path

COURSE = "mlmap_course"


def course_folder() -> Path:
    spec = importlib.util.find_spec(COURSE)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"The package {COURSE} is missing. Install mlmap again.")
    return Path(spec.origin).parent


@functools.cache
def modules_returning(*types: str) -> dict[str, str]:
    """By name, the module of each function NAME in a lesson's NAME.py that returns such a type."""
    return {
        path.stem: f"{COURSE}.{path.parent.name}.{path.stem}"
        for path in sorted(course_folder().glob("*/*.py"))
        if _return_type(path) in types
    }


def explorer_modules() -> dict[str, str]:
    return modules_returning("Scene", "Explorer")


def _return_type(path: Path) -> str | None:
    signature = rf"(?ms)^def {re.escape(path.stem)}\(.*?\) -> (?:\w+\.)?([^\n]*):$"
    found = re.search(signature, path.read_text("utf-8"))
    return found[1] if found else None
