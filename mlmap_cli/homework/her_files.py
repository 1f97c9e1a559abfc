"""The files that a student hands in beside her notebook: helpers, tables, scans, other drafts."""

import contextlib
import filecmp
import shutil
from pathlib import Path, PurePosixPath

from mlmap_cli.homework.exports import Upload
from mlmap_cli.homework.platforms import without_copy_number

MOST_BYTES_IN_A_RUN = 200 * 10**6


def kept(uploads: list[Upload], graded: Upload, given: list[Path]) -> dict[str, Path]:
    """By name, each file that is no copy of the graded notebook or of one that was handed out.

    Of two with one name the later has it, but none from after a notebook that was passed over.
    """
    later_attempts = [
        upload.entry.attempt
        for upload in uploads
        if upload.name.endswith(".ipynb") and upload.entry.attempt > graded.entry.attempt
    ]
    too_late = min(later_attempts, default=float("inf"))
    files: dict[str, Path] = {}
    latest_first = uploads[::-1]
    for upload in sorted(latest_first, key=lambda upload: upload.entry.attempt >= too_late):
        same_name = [path for path in given if path.name == PurePosixPath(upload.name).name]
        known = [graded.path, *same_name, *filter(None, [files.get(upload.name)])]
        if not any(filecmp.cmp(upload.path, path, shallow=False) for path in known):
            is_taken = any(_collide(upload.name, name) for name in files)
            files[f"version_{len(files)}/{upload.name}" if is_taken else upload.name] = upload.path
    return files


def _collide(one: str, other: str) -> bool:
    return f"{one}/".startswith(f"{other}/") or f"{other}/".startswith(f"{one}/")


def for_the_run(hers: dict[str, Path], given: dict[str, Path], folder: str) -> dict[str, Path]:
    """What lies around a notebook in `folder`. The given files come first, and so prevail.

    A platform may have renamed helpers.py to helpers-1.py, or a zip have put it in a folder, so
    each file is also found beside the notebook under its plain name.
    """
    here = PurePosixPath(folder)
    files = {str(here / name): path for name, path in given.items()}
    by_copy = sorted(hers, key=lambda name: -without_copy_number(name)[1])
    beside = [(str(here / without_copy_number(name)[0]), hers[name]) for name in by_copy]
    room = MOST_BYTES_IN_A_RUN
    for name, path in [*hers.items(), *beside]:
        if name not in files and path.stat().st_size <= room:
            files[name] = path
            room -= path.stat().st_size
    return files


def copy(files: dict[str, Path], folder: Path) -> None:
    for name, path in files.items():
        if not (folder / name).exists():
            with contextlib.suppress(FileExistsError, NotADirectoryError):  # a file has that name
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / name)
