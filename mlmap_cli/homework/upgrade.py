"""From version 1 of a course folder to version 2.

Version 1 has no course.json. Its keys and handouts hold their seed, and its settings and hidden
tests import from `mlmap_core.teach`. An upgrade that is interrupted can be run again.
"""

import csv
import secrets
from pathlib import Path, PurePosixPath

from mlmap_cli.homework.course import Assignment, Settings
from mlmap_cli.launch import atomic

_OLD, _NEW = "mlmap_core.teach", "mlmap_cli.homework"


def upgrade(root: Path) -> None:
    settings, config = Settings.of(root), root / "nbgrader_config.py"
    if config.exists() and _OLD.encode() in (text := config.read_bytes()):
        atomic.write(config, text.replace(_OLD.encode(), _NEW.encode()))
    for folder in root.glob("source/*"):
        assignment = Assignment(root, folder.name)
        if not assignment.path("source").exists():
            continue
        seed = assignment.read("source").metadata.get("mlmap_homework", {}).get("seed")
        if seed is None:
            continue
        settings.seeds[assignment.name] = seed
        settings.upgraded[assignment.name] = _folders_by_file(assignment)
        settings.save(root)
        term = secrets.token_hex(8)
        for step in ("release", "source"):  # the key last, since its seed marks work left to do
            if assignment.path(step).exists():
                notebook = assignment.read(step)
                notebook.metadata.mlmap_homework = {"name": assignment.name, "term": term}
                for cell in notebook.cells:
                    cell.source = cell.source.replace(_OLD, _NEW)
                assignment.write(notebook, step)


def _folders_by_file(assignment: Assignment) -> dict[str, str]:
    """Some names are read differently now, and the marks are kept under the old reading."""
    if not (scores := assignment.result("scores.csv")).exists():
        return {}
    with scores.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return {
            row["file"]: PurePosixPath(row["feedback"]).parents[1].name
            for row in csv.DictReader(file)
            if row.get("file") and (row.get("feedback") or "").startswith("feedback/")
        }
