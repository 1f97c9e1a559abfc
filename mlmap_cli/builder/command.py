"""What the `mlmap` command does with --build."""

import sys
from pathlib import Path

from mlmap_cli.builder.building import Builder
from mlmap_cli.builder.sources import sources_in
from mlmap_cli.launch.course import UsageError


def build(course: Path) -> None:
    """Each notebook goes to the top of the course, and runs there as it will for a student."""
    if not course.is_dir():
        raise UsageError(f"there is no folder {course}. --build takes the folder of your lessons.")
    sources = list(sources_in(course))
    if not sources:
        raise UsageError(
            f"{course} holds no lessons to build. A lesson is a .md file with a line +++ "
            "between cells, or with a ```{code-cell} block."
        )
    for first, second in zip(sources, sources[1:], strict=False):
        if first.name == second.name:
            raise UsageError(f"{first} and {second} would make the same notebook. Rename one.")
    try:
        all_built = Builder(course, run_in=course, keeps_work=True).build_all(sources)
    except OSError as error:
        sys.exit(f"mlmap: cannot build in {course}: {error}")
    except KeyboardInterrupt:
        sys.exit("mlmap: interrupted. No notebook is half written.")
    if not all_built:
        sys.exit("mlmap: the notebooks marked FAILED were left as they were.")
