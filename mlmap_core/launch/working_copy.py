"""A student's own copy of the lessons. Files are added to it, and never replaced."""

import json
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent


def shipped_lessons() -> list[Path]:
    """The lessons in order, then the lecture decks."""
    if installed := sorted((PACKAGE / "lessons").glob("*.ipynb")):
        return installed
    # An editable install. A notebook that has no source is somebody's scratch work.
    notebooks = PACKAGE.parent / "notebooks"
    built = (notebooks / f"{source.stem}.ipynb" for source in notebooks.glob("source/*.md"))
    return sorted(path for path in built if path.exists())


def copy_missing(lessons: list[Path], folder: Path) -> list[str]:
    """Copy the lessons that `folder` lacks, and return their names."""
    folder.mkdir(parents=True, exist_ok=True)
    return [lesson.name for lesson in lessons if _copy_if_absent(lesson, folder / lesson.name)]


def superseded(lessons: list[Path], folder: Path) -> list[str]:
    """The names of the lessons that have changed since they were copied into `folder`."""
    return [
        lesson.name
        for lesson in lessons
        if _edition(folder / lesson.name) not in (None, _edition(lesson))
    ]


def _copy_if_absent(source: Path, target: Path) -> bool:
    content = source.read_bytes()
    try:
        file = target.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except OSError:
        target.unlink()  # half a lesson, left by a full disk, would never be replaced
        raise
    return True


def _edition(notebook: Path) -> str | None:
    """The mark that a lesson was built with. Running, editing and saving leave it as it is."""
    try:
        return json.loads(notebook.read_bytes())["metadata"]["mlmap"]["edition"]
    except (OSError, ValueError, LookupError, TypeError):
        return None  # the student's own file, under a lesson's name
