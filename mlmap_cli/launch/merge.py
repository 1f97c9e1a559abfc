"""A lesson's new edition, with all that a student has written in her copy of an older one."""

import secrets
from collections import Counter, defaultdict
from typing import Any

from mlmap_cli.launch.editions import (
    Baseline,
    Cell,
    Notebook,
    baseline_of,
    digest,
    id_digests_text,
    lesson_metadata,
    text_of,
)
from mlmap_cli.launch.pairing import pair_cells, subjects

# Hers comes second, so that after Run All it is her function that is defined.
BOTH_NOTE = (
    "> **Lesson updated.** The cell above is the lesson's new version. The cell below is yours, "
    "as you left it. Keep what you want of each, and then delete this note."
)
GONE_NOTE = (
    "> **Lesson updated.** The cell below is yours, as you left it. The lesson has dropped or "
    "rewritten the cell that you wrote it in. You can delete this note."
)


def merge(mine: Notebook, new: Notebook) -> tuple[Notebook, Counter[str]]:
    """The merged notebook, and the numbers of cells "replaced", "added", "removed", "kept" as
    she wrote them, and "noted": kept, under a note that the lesson has changed them too."""
    baseline = baseline_of(mine)
    pairs = pair_cells(mine["cells"], baseline, new["cells"])
    counts: Counter[str] = Counter()
    # What stands in the place of each new cell. Her own cells follow the cell that they followed.
    places: defaultdict[int, list[Cell]] = defaultdict(list)
    place = -1
    for index, cell in enumerate(mine["cells"]):
        place = pairs.get(index, place)
        successor = new["cells"][place] if index in pairs else None
        outcome, cells = _merge_cell(cell, baseline.get(cell.get("id", "")), successor)
        counts[outcome] += 1
        places[place] += cells

    cells = places[-1]
    for place, cell in enumerate(new["cells"]):
        if place in places:
            cells += places[place]
        elif not _was_deleted(cell, baseline):
            cells.append(cell)
            counts["added"] += 1
    # JupyterLab records its kernel's version on saving. Until then, the outputs are the lesson's.
    was_used = "version" in mine["metadata"].get("language_info", {})
    if not (was_used or counts["kept"] or counts["noted"] or _has_widgets(mine["cells"])):
        latest = {cell["id"]: cell for cell in new["cells"]}
        cells = [cell | _outputs(latest[cell["id"]]) for cell in cells]
    metadata = new["metadata"] | mine["metadata"] | {"mlmap": new["metadata"]["mlmap"]}
    return {**new, "cells": cells, "metadata": metadata}, counts


def _merge_cell(
    cell: Cell, copied: dict[str, Any] | None, new: Cell | None
) -> tuple[str, list[Cell]]:
    """What becomes of one cell of hers, given its entry in the baseline and its successor."""
    is_untouched = copied is not None and copied["text"] == digest(text_of(cell))
    if new is None:
        if copied is None:
            return "kept", [cell if "id" in cell else _as_her_own(cell)]
        return ("removed", []) if is_untouched else ("noted", [_note(GONE_NOTE), _as_her_own(cell)])

    metadata = _merge_metadata(cell, copied["metadata"] if copied else {}, new)
    hers = {**cell, "id": new["id"], "metadata": metadata}
    if text_of(cell) == text_of(new) and cell["cell_type"] == new["cell_type"]:
        return "same", [
            hers | ({"attachments": new["attachments"]} if "attachments" in new else {})
        ]
    if copied and _is_as_copied(new, cell, copied):
        return "kept", [hers]
    if not is_untouched:
        return "noted", [new, _note(BOTH_NOTE), _as_her_own(cell)]
    # With no kernel, a saved answer is drawn on her output of its question.
    asks_the_same = any(kind == "question" for kind, _ in subjects(cell) & subjects(new))
    outputs = _outputs(cell) if asks_the_same and _has_widgets([cell]) else {}
    return "replaced", [{**new, **outputs, "metadata": metadata}]


def _is_as_copied(new: Cell, cell: Cell, copied: dict[str, Any]) -> bool:
    if copied["text"] is None:  # format 1, where the id is all that is left of an edited text
        return new["id"] == cell["id"] and id_digests_text(new)
    is_same_type = copied.get("type", new["cell_type"]) == new["cell_type"]
    return is_same_type and copied["text"] == digest(text_of(new))


def _was_deleted(new: Cell, baseline: Baseline) -> bool:
    """Whether her copy had this very cell. A copy in format 1 cannot tell."""
    return baseline.get(new["id"], {}).get("text") == digest(text_of(new))


def _merge_metadata(cell: Cell, copied: dict[str, Any], new: Cell) -> dict[str, Any]:
    """Each entry follows the lesson, unless she has changed it."""
    hers, theirs = lesson_metadata(cell), lesson_metadata(new)
    merged = dict(cell["metadata"])
    for key in hers.keys() | theirs.keys():
        if hers.get(key) == copied.get(key):
            merged.pop(key, None)
            if key in theirs:
                merged[key] = theirs[key]
    return merged


def _outputs(cell: Cell) -> dict[str, Any]:
    return {key: cell[key] for key in ("outputs", "execution_count") if key in cell}


def _has_widgets(cells: list[Cell]) -> bool:
    """Whether she has run an explorer or a question. A built lesson keeps only their stills."""
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return any("application/vnd.mlmap+json" in output.get("data", {}) for output in outputs)


def _as_her_own(cell: Cell) -> Cell:
    return {**cell, "id": secrets.token_hex(4)}


def _note(text: str) -> Cell:
    metadata = {"slideshow": {"slide_type": "skip"}}
    return _as_her_own({"cell_type": "markdown", "metadata": metadata, "source": [text]})
