"""Finds the course's explorers by their file names, and imports none of them."""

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
def explorer_modules() -> dict[str, str]:
    """By name: an explorer is a function NAME that returns a Scene or an Explorer, in NAME.py."""
    return {
        path.stem: f"{COURSE}.{path.parent.name}.{path.stem}"
        for path in sorted(course_folder().glob("*/*.py"))
        if _defines_explorer(path)
    }


def _defines_explorer(path: Path) -> bool:
    signature = rf"(?ms)^def {re.escape(path.stem)}\(.*?\) -> ([^\n]*):$"
    found = re.search(signature, path.read_text("utf-8"))
    return found is not None and found[1].removeprefix("mm.") in ("Scene", "Explorer")
