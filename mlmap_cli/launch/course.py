"""A course, and the lessons that come with this package."""

from dataclasses import dataclass, field
from pathlib import Path

from mlmap_core.discovery import course_folder

DEFAULT_FOLDER = "mlmap-lessons"
BACKUPS = "mlmap-backups"
RECORD = ".mlmap.json"  # in a working copy of an instructor's course


class UsageError(Exception):
    """The command was given something that it cannot use."""


@dataclass(frozen=True)
class Course:
    """Files by their names in a working copy, such as "week1/coins.ipynb", in order."""

    files: dict[str, Path]
    folder: Path | None = None  # or the .zip. None for the shipped lessons.
    title: str = "Maximum likelihood and MAP"
    needs: dict[str, list[str]] = field(default_factory=dict)  # a notebook's modules and data

    @property
    def notebooks(self) -> list[str]:
        return [name for name in self.files if name.endswith(".ipynb")]


def is_named_as_its_folder(source: Path) -> bool:
    """Whether this is a lesson's text, as `coins/01_coins.md` is, and `coins/key.md` is not."""
    return source.parent.name in (source.stem, source.stem.partition("_")[2])


def shipped_sources() -> list[Path]:
    """The lessons in order, then the lecture decks."""
    sources = filter(is_named_as_its_folder, course_folder().glob("*/*.md"))
    return sorted(sources, key=lambda source: source.name)


def shipped_lessons() -> list[Path]:
    """A wheel holds each notebook beside its source, and a checkout in notebooks/."""
    in_wheel = [source.with_suffix(".ipynb") for source in shipped_sources()]
    in_checkout = [course_folder().parent / "notebooks" / path.name for path in in_wheel]
    return [path for path in in_checkout if path.exists()] or [*filter(Path.exists, in_wheel)]
