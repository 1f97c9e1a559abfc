"""`course.toml`, in which an instructor names her course and adds to what goes out."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlmap_cli.launch.course import UsageError

NAME = "course.toml"


@dataclass(frozen=True)
class CourseSettings:
    title: str
    include: list[str]
    exclude: list[str]


def read_settings(folder: Path, title: str) -> CourseSettings:
    path = folder / NAME
    try:
        given = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise UsageError(f"{NAME} cannot be read: {error}") from None
    # A misspelt `exclude` must not let a file out.
    if unknown := sorted(given.keys() - {"title", "include", "exclude"}):
        raise UsageError(f"{NAME} has `{unknown[0]}`. It takes title, include and exclude.")
    if not isinstance(given.get("title", title), str):
        raise UsageError(f'in {NAME}, put the title in quotes: title = "Statistics 101"')
    include, exclude = (_patterns(key, given.get(key, [])) for key in ("include", "exclude"))
    return CourseSettings(given.get("title", title), include, exclude)


def _patterns(key: str, given: Any) -> list[str]:
    patterns = given if isinstance(given, list) else [given]
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise UsageError(f'in {NAME}, {key} takes a list of paths: {key} = ["data/*.csv"]')
    return patterns
