"""What a notebook held when it was copied, so that a student's changes can be told from ours.

`metadata.mlmap.edition` names the version of the lesson. In format 1, that of a built lesson, each
cell's id is a digest of its text, and `ids` lists them. Format 2 has `baseline`, which gives for
each id the type, a digest of the text, and the author's metadata. Updated copies have it, as do
those made with --from.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]
Baseline = dict[str, dict[str, Any]]

FORMAT = 2
SLIDE_TYPES = {"slide": "slide", "fragment": "fragment", "same-slide": "-"}  # by tag
ANSWERS = "mlmap_record"  # the notebook's metadata key for answers, votes and checks
# Jupyter changes these keys of a cell's metadata whenever the cell is run or folded.
INCIDENTAL = {"collapsed", "execution", "ExecuteTime", "scrolled", "trusted"}
MOST_REPEATS = 50  # of one text in a built lesson
# The first two releases did not list a lesson's ids in it. This file has them, by edition.
UNLISTED_IDS = Path(__file__).with_name("unlisted_ids.json")


class UnreadableError(Exception):
    """A file that we cannot work with. The message completes "NAME ..."."""


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def cell_ids(texts: Iterable[str]) -> list[str]:
    """Ids that come from the cells' texts, and differ even where the texts do not."""
    seen: Counter[str] = Counter()
    ids = []
    for text in texts:
        seen[text] += 1
        ids.append(digest(f"{seen[text]} {text}"))
    return ids


def built_edition(ids: Iterable[str]) -> str:
    """The edition of a built lesson, whose ids are digests of its cells."""
    return digest(" ".join(ids))


def built_mark(ids: list[str]) -> dict[str, str]:
    """`metadata.mlmap` of a built lesson."""
    return {"edition": built_edition(ids), "ids": " ".join(ids)}


def text_of(cell: Cell) -> str:
    return "".join(cell["source"])


def read(path: Path) -> Notebook:
    return parse(stored(path))


def stored(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot be read ({error.strerror})") from None


def parse(content: bytes) -> Notebook:
    """The notebook just as it is stored, since nbformat would repair and drop things."""
    try:
        notebook = json.loads(content)
        if notebook["nbformat"] != 4:
            raise UnreadableError("is not in notebook format 4 (save it once in JupyterLab)")
        mark = notebook["metadata"].get("mlmap", {})
        if mark.get("format", 1) > FORMAT:
            raise UnreadableError("comes from a newer mlmap")
        for cell in notebook["cells"]:
            if cell["cell_type"] not in ("code", "markdown", "raw"):
                raise ValueError(cell["cell_type"])
            text_of(cell), lesson_metadata(cell)  # each raises if the cell is malformed
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UnreadableError("cannot be read as a notebook") from None
    return notebook


def serialize(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)
    return f"{text}\n".encode(errors="backslashreplace")


def edition_of(notebook: Notebook) -> str | None:
    return notebook["metadata"].get("mlmap", {}).get("edition")


def lesson_metadata(cell: Cell) -> dict[str, Any]:
    """The metadata that an author chose. JupyterLab adds empty entries by itself."""
    defaults = [[], {}, {"slide_type": ""}]
    return {
        key: value
        for key, value in cell["metadata"].items()
        if key not in INCIDENTAL and value not in defaults and (key, value) != ("editable", True)
    }


def as_handed_out(notebook: Notebook, *, is_built: bool) -> Notebook:
    """A course's notebook with a baseline, and without its author's own answers."""
    cells, taken = [], set()
    spare_ids = cell_ids(f"spare {text_of(cell)}" for cell in notebook["cells"])
    for cell, spare in zip(notebook["cells"], spare_ids, strict=True):
        name = spare if cell.get("id") in taken else cell.get("id") or spare
        taken.add(name)
        cells.append({**cell, "id": name})
    baseline = {
        cell["id"]: {
            "type": cell["cell_type"],
            "text": digest(text_of(cell)),
            "metadata": lesson_metadata(cell),
        }
        for cell in cells
    }
    # An instructor who edits a built lesson leaves its edition as it was.
    content = [[baseline[cell["id"]], cell.get("attachments") or None] for cell in cells]
    edition = edition_of(notebook) if is_built else digest(json.dumps(content, sort_keys=True))
    metadata = {key: value for key, value in notebook["metadata"].items() if key != ANSWERS}
    metadata["mlmap"] = {"format": FORMAT, "edition": edition, "baseline": baseline}
    minor = max(5, notebook.get("nbformat_minor", 0))  # ids came with 4.5
    return {**notebook, "cells": cells, "metadata": metadata, "nbformat_minor": minor}


def baseline_of(mine: Notebook, new: Notebook) -> Baseline:
    """What her copy held. In format 1, a text is known only if one of these two still has it."""
    mark = mine["metadata"]["mlmap"]
    if "baseline" in mark:
        return mark["baseline"]
    listed = mark.get("ids") or json.loads(UNLISTED_IDS.read_bytes()).get(mark["edition"], "")
    # The ids that Jupyter gives to new cells have 8 or 36 characters.
    left = [
        cell["id"] for cell in mine["cells"] if re.fullmatch("[0-9a-f]{12}", cell.get("id", ""))
    ]
    texts = {text_of(cell) for cell in mine["cells"] + new["cells"]}
    known = {digest(f"{n + 1} {text}"): digest(text) for text in texts for n in range(MOST_REPEATS)}
    return {cell_id: {"text": known.get(cell_id)} for cell_id in listed.split() or left}


def built_metadata(cell: Cell) -> dict[str, Any]:
    """The metadata that this cell of a lesson in format 1 was built with."""
    tags = [tag for tag in cell["metadata"].get("tags", []) if tag in SLIDE_TYPES]
    return {
        "alt": cell["metadata"].get("alt"),
        "slideshow": {"slide_type": SLIDE_TYPES[tags[0]] if tags else "skip"},
        "tags": tags or None,
    }
