"""Which cell of a lesson's new edition corresponds to each cell of a student's copy."""

import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from operator import itemgetter

from mlmap_cli.launch.cell_names import names_in
from mlmap_cli.launch.editions import Baseline, Cell, digest, text_of

SUBJECT = re.compile(r"\bpractice\.(check|derivation|drill|hint|question|solution)\(\s*[\"']?(\w+)")
# The share of their words that two texts must have in common.
ALIKE_NEARBY, ALIKE_ANYWHERE = 0.3, 0.6


def subjects(cell: Cell) -> frozenset[tuple[str, str]]:
    """What the cell asks or checks, such as ("question", "four_heads")."""
    return frozenset(SUBJECT.findall(text_of(cell)) if cell["cell_type"] == "code" else ())


def with_ids_as_copied(mine: list[Cell], baseline: Baseline) -> list[Cell]:
    """Her cells, known again by their texts where pasting or a tool has given them other ids.

    A cell that ends with no id of the baseline is her own, or one that she edited as well.
    """
    texts = [digest(text_of(cell)) for cell in mine]
    free = dict(baseline)
    ids: dict[int, str] = {}

    def claim(place: int, cell_id: str | None) -> None:
        if place not in ids and cell_id in free:
            ids[place] = cell_id
            del free[cell_id]

    for place, cell in enumerate(mine):
        if baseline.get(cell.get("id", ""), {}).get("text") == texts[place]:
            claim(place, cell["id"])
    for place, text in enumerate(texts):
        claim(place, next((name for name in free if free[name]["text"] == text), None))
    # Numbered afresh, an edited cell may bear the id that another one had.
    were_shifted = any(mine[p].get("id") in baseline.keys() - {ids[p]} for p in ids)
    for place, cell in enumerate(mine):
        kind = baseline.get(cell.get("id", ""), {}).get("type", cell["cell_type"])
        if kind == cell["cell_type"] and not were_shifted:
            claim(place, cell.get("id"))
    taken = set(baseline)
    for place, cell in enumerate(mine):
        if place not in ids:
            ids[place] = fresh_id() if cell.get("id") in {None, *taken} else cell["id"]
            taken.add(ids[place])
    return [{**cell, "id": ids[place]} for place, cell in enumerate(mine)]


def fresh_id() -> str:
    return secrets.token_hex(4)


def pair_cells(mine: list[Cell], baseline: Baseline, new: list[Cell]) -> dict[int, int]:
    """For places in `mine`, places in `new`. The surest evidence is used first."""
    pairs = _Pairs(mine, baseline, new)

    def text_now(cell: Cell) -> str:
        return digest(text_of(cell))

    def text_as_copied(cell: Cell) -> str | None:
        return baseline.get(cell["id"], {}).get("text")

    def if_copied(key: Callable[[Cell], Hashable]) -> Callable[[Cell], Hashable]:
        return lambda cell: key(cell) if cell["id"] in baseline else None

    def defined(cell: Cell) -> frozenset[str]:
        return names_in(cell).defined

    pairs.match(lambda c: (c["id"], text_as_copied(c)), lambda c: (c["id"], text_now(c)))
    pairs.match(text_as_copied, text_now)
    pairs.match(if_copied(subjects), subjects)
    pairs.match(if_copied(defined), defined)
    pairs.set_aside_deleted()
    pairs.match(if_copied(itemgetter("id", "cell_type")), itemgetter("id", "cell_type"))
    pairs.match(text_of, text_of)  # she has made the same correction
    for ours, theirs in pairs.gaps():
        pairs.match_alike(ours, theirs, ALIKE_NEARBY)
    pairs.match_alike(pairs.open_in_mine(), pairs.open_in_new(), ALIKE_ANYWHERE)
    if baseline.keys() - {cell["id"] for cell in mine}:
        pairs.match_stand_ins()
    for ours, theirs in pairs.gaps():
        pairs.match_in_order(ours, theirs)
    return pairs.found


def deleted_places(
    mine: list[Cell], baseline: Baseline, new: list[Cell], paired: Collection[int]
) -> set[int]:
    """The places in `new` of cells that her copy had, with this very text, and has no longer."""
    present = {cell["id"] for cell in mine}
    missing = Counter(entry["text"] for name, entry in baseline.items() if name not in present)
    places = set()
    for place, cell in enumerate(new):
        text = digest(text_of(cell))
        if place not in paired and missing[text]:
            missing[text] -= 1
            places.add(place)
    return places


class _Pairs:
    def __init__(self, mine: list[Cell], baseline: Baseline, new: list[Cell]) -> None:
        self.mine, self.baseline, self.new = mine, baseline, new
        self.found: dict[int, int] = {}
        self.taken: set[int] = set()

    def add(self, ours: int, theirs: int) -> None:
        self.found[ours] = theirs
        self.taken.add(theirs)

    def is_open(self, place: int) -> bool:
        """Whether this cell came from the lesson, and has no partner yet."""
        return place not in self.found and self.mine[place]["id"] in self.baseline

    def open_in_mine(self) -> list[int]:
        return list(filter(self.is_open, range(len(self.mine))))

    def open_in_new(self) -> list[int]:
        return [place for place in range(len(self.new)) if place not in self.taken]

    def match(
        self, our_key: Callable[[Cell], Hashable], their_key: Callable[[Cell], Hashable]
    ) -> None:
        """Pair cells that have the same key, in order."""
        waiting = defaultdict(list)
        for place in reversed(self.open_in_new()):
            waiting[their_key(self.new[place])].append(place)
        for place, cell in enumerate(self.mine):
            if place not in self.found and (key := our_key(cell)) and waiting[key]:
                self.add(place, waiting[key].pop())

    def set_aside_deleted(self) -> None:
        self.taken |= deleted_places(self.mine, self.baseline, self.new, self.taken)

    def match_stand_ins(self) -> None:
        """Cells of her own that do the job of one that is missing, as a solved duplicate does."""
        own = [place for place, cell in enumerate(self.mine) if cell["id"] not in self.baseline]
        for place in reversed(own):  # of several attempts, the last is in force
            for other in self.open_in_new():
                does_its_job = names_in(self.mine[place]).made & names_in(self.new[other]).defined
                if does_its_job and self.may_pair(place, other):
                    self.add(place, other)
        self.match_alike(own, self.open_in_new(), ALIKE_ANYWHERE)

    def gaps(self) -> list[tuple[list[int], list[int]]]:
        """Each run of open cells, with the open new cells that lie beside the same neighbours."""
        gaps = []
        run: list[int] = []
        above = -1
        for place in range(len(self.mine) + 1):
            below = self.found.get(place) if place < len(self.mine) else len(self.new)
            if below is not None:
                if run:
                    beside = {*self._open_from(above, 1), *self._open_from(below, -1)}
                    gaps.append((run, sorted(beside)))
                run, above = [], below
            elif self.is_open(place):
                run.append(place)
        return gaps

    def _open_from(self, place: int, step: int) -> Iterator[int]:
        while 0 <= (place := place + step) < len(self.new) and place not in self.taken:
            yield place

    def may_pair(self, ours: int, theirs: int) -> bool:
        if ours in self.found or theirs in self.taken:
            return False
        old, new = self.mine[ours], self.new[theirs]
        is_another_task = subjects(old) and subjects(new) and not subjects(old) & subjects(new)
        return old["cell_type"] == new["cell_type"] and not is_another_task

    def match_alike(self, ours: list[int], theirs: list[int], least: float) -> None:
        their_words = {place: _words(self.new[place]) for place in theirs}
        candidates = []
        for place in ours:
            words = _words(self.mine[place])
            for other, others in their_words.items():
                if (share := len(words & others) / (len(words | others) or 1)) >= least:
                    candidates.append((-share, place, other))
        for _, place, other in sorted(candidates):
            if self.may_pair(place, other):
                self.add(place, other)

    def match_in_order(self, ours: list[int], theirs: list[int]) -> None:
        """As many cells of one kind on each side of a gap were rewritten one for one."""
        for kind in ("code", "markdown", "raw"):
            old = [place for place in ours if self.mine[place]["cell_type"] == kind]
            new = [place for place in theirs if self.new[place]["cell_type"] == kind]
            if len(old) == len(new):
                for place, other in zip(old, new, strict=True):
                    if self.may_pair(place, other):
                        self.add(place, other)


def _words(cell: Cell) -> set[str]:
    return set(re.findall(r"\w+", text_of(cell).lower()))
