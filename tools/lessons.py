"""Where the lessons are in a checkout."""

from pathlib import Path

from mlmap_cli.launch.course import shipped_sources

REPOSITORY = Path(__file__).resolve().parent.parent
NOTEBOOKS = REPOSITORY / "notebooks"


def lesson_names() -> list[str]:
    """Every lesson and deck that has a source, in order."""
    return [path.stem for path in shipped_sources()]


def source_of(name: str) -> Path:
    """The MyST source of a lesson or deck, such as "02_beta_priors_and_map"."""
    return next(path for path in shipped_sources() if path.stem == name)
