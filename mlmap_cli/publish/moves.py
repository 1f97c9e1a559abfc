"""The parameters that a control, a button or a handle leads to, without drawing anything."""

from __future__ import annotations

import copy
import itertools
import uuid
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from mlmap_core.explore.controls import Slider, checked
from mlmap_core.explore.drawing.handles import PlacedHandle
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.explore.state import State
from mlmap_core.explore.widget import error_text

END = -1  # in place of a step: the last of the run, however long that is
ALONG_A_LINE = 3  # times as many places, for a handle that moves one way only
_PROCESS = uuid.uuid4().hex  # an object's id means nothing to another kernel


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


def at_step(state: State, params: Params, step: int) -> Params:
    if not state.animated:
        return params
    last = int(state.scene.steps(params)[-1])
    return params | {"step": last if step == END else min(step, last)}


def step_of(state: State, params: Params) -> int:
    """As in the notebook, a reader at the end of one run is at the end of the next."""
    is_midway = state.animated and params.step < state.scene.steps(params)[-1]
    return int(params.step) if is_midway else END


def after(state: State, params: Params, request: Changes) -> Params | str:
    """As `State.resolve`, but without running an animation. A refusal comes back as its text."""
    try:
        changes = state.scene.translate(params, checked(state.declared, request))
        return params | checked(state.declared, changes)
    except Exception as error:
        return error_text(error)


def identity(params: Params, digits: int = 12) -> Hashable:
    """Equal for parameters that differ at most in their step, and past so many digits."""

    def frozen(value: Any) -> Hashable:
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, int):
            return value
        if isinstance(value, float | np.number):
            return float(f"{value:.{digits}g}")
        if isinstance(value, Mapping):
            return frozen(list(value.items()))
        if isinstance(value, tuple | list):
            return tuple(map(frozen, value))
        if isinstance(value, np.ndarray) and value.size < 100:
            return frozen(value.tolist())
        return _PROCESS, id(value)

    return tuple((name, frozen(params[name])) for name in sorted(params) if name != "step")


def sliders_of(state: State, handle: PlacedHandle) -> tuple[str, ...]:
    """The one or two sliders that are all that this handle moves; otherwise none."""
    places = [(0, 0), (handle.left, handle.top), (1, 1)]
    moved = dict.fromkeys(name for place in places for name in handle.drop(*place))
    are_sliders = all(isinstance(state.declared.get(name), Slider) for name in moved)
    return tuple(moved) if are_sliders and len(moved) <= 2 else ()


def leaves_a_trace(state: State, handle: PlacedHandle) -> bool:
    """Whether it matters how the handle came to a place, as it does for a pen."""
    direct, by_way = detached(state), detached(state)
    try:
        by_way.drag(handle.label, 1, 1)
        for each in (direct, by_way):
            each.drag(handle.label, handle.left, 0)
    except Exception:
        return False  # a frame that fails keeps its reason
    return identity(direct.params, 3) != identity(by_way.params, 3)


def drops(state: State, handle: PlacedHandle, spacing: float) -> Iterator[Changes]:
    """With the handle on a grid of `spacing` inches. Places outside its panel fall on the edge."""
    spacing /= 1 if handle.along == "xy" else ALONG_A_LINE

    def places(axis: str, start: float, inches: float) -> list[float]:
        reach = int(inches / spacing) + 1 if axis in handle.along else 0
        return [start + count * spacing / inches for count in range(-reach, reach + 1)]

    width, height = state.frame().picture.inches
    grid = itertools.product(places("x", handle.left, width), places("y", handle.top, height))
    dropped = (state.snapped(handle.drop(left, top)) for left, top in grid)
    yield from {repr(changes): changes for changes in dropped}.values()
