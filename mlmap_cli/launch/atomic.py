"""Writes that leave a file as it was or complete, whenever they are interrupted."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

Check = Callable[[Path], bool]


class ChangedError(Exception):
    """Another program saved the file during the write. Its version stands."""


def write(target: Path, content: bytes, *, only_if: Check | None = None) -> None:
    """`only_if` says whether a file is still the one that was meant to be replaced."""
    with _replacing(target, only_if) as file:
        file.write(content)


def copy(source: Path, target: Path, *, only_if: Check | None = None) -> None:
    with source.open("rb") as original, _replacing(target, only_if) as file:
        shutil.copyfileobj(original, file)


def remove_drafts(folder: Path) -> None:
    """A write that is killed leaves its draft behind."""
    for draft in folder.glob(f".mlmap-{'[0-9a-f]' * 8}.tmp"):
        with contextlib.suppress(OSError):
            draft.unlink()


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".mlmap-{secrets.token_hex(4)}.tmp")


@contextlib.contextmanager
def _replacing(target: Path, only_if: Check | None) -> Iterator[BinaryIO]:
    target = target.resolve()  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_beside(target)
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        if only_if:
            _replace_if(draft, target, only_if)
        else:
            os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace_if(draft: Path, target: Path, is_expected: Check) -> None:
    # Jupyter saves into the old file itself. A second name for that file shows a save that
    # begins after the check.
    old = _draft_beside(target)
    try:
        with contextlib.suppress(OSError):  # there is no file, or the disk has no hard links
            os.link(target, old)
        if not is_expected(target):
            raise ChangedError
        os.replace(draft, target)
        if old.exists() and not is_expected(old):
            os.replace(old, target)
            raise ChangedError
    finally:
        old.unlink(missing_ok=True)
