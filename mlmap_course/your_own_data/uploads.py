"""Keep an uploaded table as a file, so that the code on show can read it."""

import itertools
import os
import re
from dataclasses import replace
from pathlib import Path

from .source import Source, TableFile
from .tables.remarks import TableError
from .tables.rows import check_size, megabytes
from .wording import quoted

UPLOAD_LIMIT = 8_000_000  # Jupyter's messages stop at 10 MB, and a file near that arrives empty
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dat", ".data")


def uploaded(name: str, size: int, content: bytes) -> TableFile:
    """The page sends only the size of a file that is past the limit."""
    check_size(size, file=name)  # The path box would refuse this one too.
    if size > UPLOAD_LIMIT:
        raise TableError(
            f"The file is {megabytes(size)}, and uploads here stop at {UPLOAD_LIMIT / 1e6:.0f} MB. "
            "Drag it into JupyterLab's file browser, then type its path in the box.",
            file=name,
        )
    if len(content) != size:
        raise TableError("The file did not arrive whole. Upload it again.", file=name)
    return TableFile(name, upload=content)


def saved(source: Source) -> Source:
    """The same table, read from a file in the kernel's folder if it was an upload."""
    file = source.file
    if file is None or file.upload is None:
        return source
    wanted = _file_name(file.path)
    try:
        name, is_new = _store(wanted, file.upload)
    except OSError as error:
        news = (
            f"{quoted(file.path)} could not be saved {_place()} ({error.strerror}). To run the "
            "code, give it the path of a copy."
        )
        return replace(source, news=news)
    news = f"{'Saved' if is_new else 'The same file is already'} {_place()} as {quoted(name)}"
    news += "." if name == wanted else f", because {quoted(wanted)} is another file."
    return replace(source, file=TableFile(name, file.options), news=news)


def _file_name(name: str) -> str:
    """One with no folder in it, that every system allows and none hides or runs."""
    last_part = re.split(r"[/\\]", name)[-1]
    stem, suffix = os.path.splitext(re.sub(r'[\0-\x1f<>:"|?*]', "_", last_part))
    if suffix.lower() not in SUFFIXES:
        stem, suffix = stem + suffix, ".txt"
    stem = stem.lstrip(".~ ").encode(errors="replace")[:200].decode(errors="ignore")
    return (stem or "table") + suffix


def _store(wanted: str, content: bytes) -> tuple[str, bool]:
    """The first name that is free or holds this very content, and whether it was free."""
    stem, suffix = os.path.splitext(wanted)
    for number in itertools.count(1):
        path = Path(wanted if number == 1 else f"{stem} ({number}){suffix}")
        if os.path.lexists(path):
            is_alike = path.is_file() and path.stat().st_size == len(content)
            if is_alike and path.read_bytes() == content:
                return path.name, False
            continue
        file = path.open("xb")
        try:
            with file:
                file.write(content)
        except BaseException:
            path.unlink()  # half a table would read as a whole one
            raise
        break
    return path.name, True


def _place() -> str:
    """A kernel starts in its notebook's folder, but a cell may have taken it elsewhere."""
    here, notebook = Path.cwd(), Path(os.environ.get("JPY_SESSION_NAME", ""))
    return "beside this notebook" if notebook.parent.resolve() == here.resolve() else f"in {here}"
