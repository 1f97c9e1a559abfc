"""Doing on a live explorer what a lesson's `<!-- try: ... -->` comments say.

    free, held = replay("optimizers", "separated")

docs/writing-lessons.md describes the comments.
"""

import ast
import functools
from collections.abc import Iterator
from typing import NamedTuple

from mlmap_cli.builder.course import parse
from mlmap_cli.launch.course import shipped_sources
from mlmap_cli.publish.sequences import Sequence, Step, known, sequences_in
from mlmap_core import Explorer, explore
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.scene_params import Params
from mlmap_core.explore.state import State
from mlmap_core.widgets.cell_code import calls
from tools.explorer_tour import ends


class Shot(NamedTuple):
    """What the reader sees after one step, or after one of several presses or moves."""

    step: Step
    params: Params
    readout: str


class Lesson:
    """A lesson or deck, by the name of its folder."""

    def __init__(self, folder: str) -> None:
        (source,) = (path for path in shipped_sources() if path.parent.name == folder)
        self.cells = parse(source).cells
        self.explorers = {
            index: cell.source
            for index, cell in enumerate(self.cells)
            if cell.cell_type == "code" and _explorer_call(cell.source)
        }
        self.sequences = [
            sequence
            for index, cell in enumerate(self.cells)
            if cell.cell_type == "markdown"
            for sequence in sequences_in(cell.source, index)
        ]

    def open(self, cell: int) -> Explorer:
        """A fresh explorer, from the cell's own call. Its arguments must be literals."""
        call = _explorer_call(self.explorers[cell])
        assert call and isinstance(call.func, ast.Attribute)
        named = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
        return getattr(explore, call.func.attr)(*map(ast.literal_eval, call.args), **named)

    def replay(self, sequence: Sequence) -> list[Shot]:
        explorer = self.open(sequence.explorer(self.explorers))
        state = state_of(explorer)
        shots = [
            Shot(step, state.params, explorer.readout)
            for step in sequence.steps
            for _ in take(state, step)
        ]
        explorer.close()
        return shots


lesson = functools.cache(Lesson)


def replay(folder: str, name: str) -> list[Shot]:
    """Follow the lesson's sequence of this name, from its explorer's opening setting."""
    (sequence,) = (each for each in lesson(folder).sequences if each.name == name)
    return lesson(folder).replay(sequence)


def take(state: State, step: Step) -> Iterator[None]:
    """Pauses after each change. `move` goes to each end or option, and `drag` to two corners."""
    match step.verb:
        case "reset":
            state.change(state.start)
            yield
        case "choose":
            state.show_case(step.target, {})
            yield
        case "press":
            buttons = state.scene.buttons()
            for _ in range(int(step.value or 1)):
                press = buttons[_usable(state, known(step.target, buttons, "button"))]
                state.change(press(state.params))
                yield
        case "drag":
            known(step.target, [each.label for each in state.frame().picture.handles], "ring")
            for corner in (0, 1):
                state.drag(step.target, corner, corner)
                yield
        case "move":
            name = _usable(state, step.control(state.controls()))
            for value in ends(state.controls()[name]):
                state.change({name: value})
                yield
        case "set" | "tick" | "untick":
            name = _usable(state, step.control(state.controls()))
            state.change({name: state.controls()[name].from_page(step.sent)})
            yield
        case _:
            state.change({"step": int(step.value or state.steps()[-1])})
            yield


def _usable(state: State, name: str) -> str:
    if name in state.frame().disabled:
        raise ValueError(f"{name!r} is greyed out at {state.call(state.params)}.")
    return name


def _explorer_call(code: str) -> ast.Call | None:
    found = (call for _, call in calls(code) if ast.unparse(call.func).startswith("explore."))
    return next(found, None)
