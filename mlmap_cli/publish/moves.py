"""The parameters that a control, a button or a handle leads to, or the reason why not."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mlmap_core.explore.drawing.handles import PlacedHandle
from mlmap_core.explore.scene_params import Changes, Params, same
from mlmap_core.explore.state import State
from mlmap_core.explore.widget import error_text

Moves = Iterator[Params | str]

PRESSES = 8  # of a button, one after another
ALONG_A_LINE = 3  # times as many places, for a handle that moves one way only


def detached(state: State) -> State:
    """A state that can be changed without a word to the page, or to its questions."""
    twin = copy.copy(state)
    twin.watchers, twin.layers, twin.narrow = [], {}, False
    return twin


def at_outcome(state: State) -> State:
    """At the end of its run, if it is an animation."""
    twin = detached(state)
    if twin.animated:
        twin.change({"step": int(twin.steps()[-1])})
    return twin


def settings(case: State, group: Mapping[str, Sequence[Any]]) -> Moves:
    """At each combination of the values, which are as the page sends them."""
    controls = case.controls()
    for values in itertools.product(*group.values()):
        sent = zip(group, values, strict=True)
        yield _resolved(case, {name: controls[name].from_page(value) for name, value in sent})


def presses(case: State, press: Callable[[Params], Changes]) -> Moves:
    """After each press, until one more would change nothing."""
    case = detached(case)
    for count in range(PRESSES):
        before = case.params
        try:
            case.change(press(before))
        except Exception as error:
            yield error_text(error)
            return
        if count and same(case.params, before):
            return
        yield case.params


def drags(case: State, handle: PlacedHandle, spacing: float) -> Moves:
    """With the handle on a grid of `spacing` inches. Places outside its panel fall on the edge."""
    spacing /= 1 if handle.along == "xy" else ALONG_A_LINE

    def places(axis: str, start: float, inches: float) -> list[float]:
        reach = int(inches / spacing) + 1 if axis in handle.along else 0
        return [start + count * spacing / inches for count in range(-reach, reach + 1)]

    width, height = case.frame().picture.inches
    grid = itertools.product(places("x", handle.left, width), places("y", handle.top, height))
    dropped = (case.snapped(handle.drop(left, top)) for left, top in grid)
    for changes in {repr(changes): changes for changes in dropped}.values():
        yield _resolved(case, changes)


def _resolved(case: State, changes: Changes) -> Params | str:
    try:
        return case.resolve(changes)
    except Exception as error:
        return error_text(error)
