"""A lesson's new edition, with all that a student has written in her copy of an older one."""

from collections import Counter, defaultdict
from typing import Any

from mlmap_cli.launch.cell_names import names_in
from mlmap_cli.launch.editions import (
    Cell,
    Notebook,
    baseline_of,
    built_metadata,
    digest,
    lesson_metadata,
    text_of,
)
from mlmap_cli.launch.pairing import (
    deleted_places,
    fresh_id,
    pair_cells,
    subjects,
    with_ids_as_copied,
)
from mlmap_cli.launch.placing import place_cells

# Hers comes second, so that after Run All it is her function that is defined.
BOTH_NOTE = (
    "> **Lesson updated.** The lesson's new version is above. The cell below is yours, "
    "as you left it. Keep what you want of each, and then delete this note."
)
GONE_NOTE = (
    "> **Lesson updated.** The cell below is yours, as you left it. The lesson has dropped or "
    "rewritten the cell that you wrote it in. You can delete this note."
)
MOVED_NOTE = (
    "> **Lesson updated.** The cell below is yours. It has moved here, so that it runs after the "
    "cells that it needs, and after the lesson's version of it. You can delete this note."
)
CARDS = ("question", "derivation", "drill")


def merge(mine: Notebook, new: Notebook) -> tuple[Notebook, Counter[str]]:
    """The merged notebook, and the numbers of cells "replaced", "added", "removed", "kept" as
    she wrote them, and "noted": kept, under a note that says what has become of them."""
    merger = _Merger(mine, new)
    cells, counts = merger.cells(), merger.counts
    # JupyterLab records its kernel's version on saving. Until then, the outputs are the lesson's.
    was_used = "version" in mine["metadata"].get("language_info", {})
    if not (was_used or counts["kept"] or counts["noted"] or _has_widgets(mine["cells"])):
        latest = {cell["id"]: cell for cell in new["cells"]}
        cells = [cell | _outputs(latest[cell["id"]]) for cell in cells]
    metadata = new["metadata"] | mine["metadata"] | {"mlmap": new["metadata"]["mlmap"]}
    return {**new, "cells": cells, "metadata": metadata}, counts


class _Merger:
    """An index counts the cells of her copy, and a place those of the new edition."""

    def __init__(self, mine: Notebook, new: Notebook) -> None:
        self.baseline = baseline_of(mine, new)
        self.mine, self.new = with_ids_as_copied(mine["cells"], self.baseline), new["cells"]
        self.pairs = pair_cells(self.mine, self.baseline, self.new)
        self.deleted = deleted_places(self.mine, self.baseline, self.new, set(self.pairs.values()))
        self.written = set(filter(self._is_her_writing, range(len(self.mine))))
        self.places, self.moved = place_cells(
            self.mine, self.new, self.pairs, self.written, self.deleted
        )
        self.counts = Counter(removed=len(self.mine) - len(self.places))

    def cells(self) -> list[Cell]:
        partners = {place: index for index, place in self.pairs.items()}
        hers_at: defaultdict[int, list[Cell]] = defaultdict(list)
        for index in sorted(self.written):
            hers_at[self.places[index]] += self._hers(index)
        cells = hers_at[-1]
        for place in range(len(self.new)):
            cells += self._lessons(place, partners.get(place)) + hers_at[place]
        return cells

    def _is_her_writing(self, index: int) -> bool:
        cell = self.mine[index]
        if index in self.pairs and _reads_the_same(cell, self.new[self.pairs[index]]):
            return False
        return self._copied(index).get("text") != digest(text_of(cell))

    def _copied(self, index: int) -> dict[str, Any]:
        return self.baseline.get(self.mine[index]["id"], {})

    def _stands_for_the_lessons(self, index: int) -> bool:
        """Whether her edited cell is all that is needed, since the lesson's is as it was."""
        if index not in self.pairs:
            return False
        home, copied = self.pairs[index], self._copied(index)
        new = self.new[home]
        is_same_type = copied.get("type", new["cell_type"]) == new["cell_type"]
        between = self.new[home + 1 : self.places[index] + 1]
        is_missed = any(names_in(cell).used & names_in(new).made for cell in between)
        return is_same_type and copied.get("text") == digest(text_of(new)) and not is_missed

    def _lessons(self, place: int, index: int | None) -> list[Cell]:
        """The lesson's cell at this place, given her copy of it, unless hers takes its place."""
        new = self.new[place]
        if index is None:
            self.counts["added"] += place not in self.deleted
            return [] if place in self.deleted else [new]
        if index in self.written:
            return [] if self._stands_for_the_lessons(index) else [new]
        cell = self._under_new_id(index)
        if _reads_the_same(cell, new):
            return [cell | ({"attachments": new["attachments"]} if "attachments" in new else {})]
        self.counts["replaced"] += 1
        # With no kernel, saved work is drawn on her output of the cell that asked for it.
        asks_the_same = any(kind in CARDS for kind, _ in subjects(cell) & subjects(new))
        outputs = _outputs(cell) if asks_the_same and _has_widgets([cell]) else {}
        return [{**new, **outputs, "metadata": cell["metadata"]}]

    def _hers(self, index: int) -> list[Cell]:
        cell, note = self.mine[index], MOVED_NOTE if index in self.moved else None
        if self._stands_for_the_lessons(index):
            cell = self._under_new_id(index)
        elif index in self.pairs or self._copied(index):
            cell = _as_her_own(cell)
            note = note or (BOTH_NOTE if index in self.pairs else GONE_NOTE)
        elif any(cell["id"] == other["id"] for other in self.new):
            cell = _as_her_own(cell)
        self.counts["noted" if note else "kept"] += 1
        return [_note(note), cell] if note else [cell]

    def _under_new_id(self, index: int) -> Cell:
        cell, new, copied = self.mine[index], self.new[self.pairs[index]], self._copied(index)
        before = copied.get("metadata", built_metadata(cell) if copied else {})
        return {**cell, "id": new["id"], "metadata": _merge_metadata(cell, before, new)}


def _reads_the_same(cell: Cell, other: Cell) -> bool:
    return text_of(cell) == text_of(other) and cell["cell_type"] == other["cell_type"]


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
    return {**cell, "id": fresh_id()}


def _note(text: str) -> Cell:
    metadata = {"slideshow": {"slide_type": "skip"}}
    return _as_her_own({"cell_type": "markdown", "metadata": metadata, "source": [text]})
