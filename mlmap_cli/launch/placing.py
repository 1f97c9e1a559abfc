"""Where a student's cells go in a lesson's new edition, so that Run All still does what it did."""

from collections.abc import Collection, Iterator

from mlmap_cli.launch.cell_names import names_in
from mlmap_cli.launch.editions import Cell
from mlmap_cli.launch.pairing import subjects


def place_cells(
    mine: list[Cell],
    new: list[Cell],
    pairs: dict[int, int],
    written: Collection[int],
    deleted: Collection[int],
) -> tuple[dict[int, int], set[int]]:
    """For each cell of hers that stays, the place in `new` at or after which it stands; and the
    cells that had to move. `written` are those in which she wrote, and `deleted` are places."""
    places: dict[int, int] = {}
    moved = set()
    shown = {place: cell for place, cell in enumerate(new) if place not in deleted}
    above = -1  # the place of the last cell that stays
    for index in range(len(mine)):
        if index in written:
            usual = pairs.get(index, above)
            # It may need her cell just above in a way that no name shows, as for a file.
            follows_hers = index - 1 in written and mine[index - 1]["cell_type"] == "code"
            places[index] = max(
                usual,
                above if follows_hers else -1,
                *_needed(index, mine, shown, places, written),
                *_overriding(index, mine, shown),
            )
            if places[index] not in (usual, above):
                moved.add(index)
        elif index in pairs:
            places[index] = pairs[index]
        above = places.get(index, above)
    return places, moved


def _needed(
    index: int,
    mine: list[Cell],
    shown: dict[int, Cell],
    places: dict[int, int],
    written: Collection[int],
) -> Iterator[int]:
    """The places of the cells that make what this one uses, or makes again."""
    names = names_in(mine[index])
    for name in names.used | names.made:
        makers = [earlier for earlier in range(index) if name in names_in(mine[earlier]).made]
        yield from (places[earlier] for earlier in makers if earlier in written)
        if makers and makers[-1] not in written:
            lessons = [place for place, cell in shown.items() if name in names_in(cell).made]
            if places.get(makers[-1]) in lessons:
                yield places[makers[-1]]
            elif name in names.used:
                yield from lessons[:1]


def _overriding(index: int, mine: list[Cell], shown: dict[int, Cell]) -> Iterator[int]:
    """The places of the lesson's cells that would replace a definition of hers."""
    made = names_in(mine[index]).made
    in_force = made.difference(*(names_in(later).made for later in mine[index + 1 :]))
    checked = {name for cell in shown.values() for kind, name in subjects(cell) if kind == "check"}
    for place, cell in shown.items():
        if names_in(cell).defined & (in_force | made & checked):
            yield place
