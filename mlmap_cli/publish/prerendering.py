"""The frames with which an explorer works on a page that has no kernel.

A *case* is a setting that the reader can jump to: the opening one, a preset, or a question's.
From each case there is a *sweep* of frames for each control, button and handle,
and one for the animation. js/prerendered.js has the types of what is written here.
"""

from __future__ import annotations

import uuid
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from mlmap_core.explore.calls import is_literal
from mlmap_core.explore.controls import Checkbox, Choice, Control, Slider
from mlmap_core.explore.drawing.handles import PlacedHandle
from mlmap_core.explore.frames import Frame, packed
from mlmap_core.explore.scene_params import Changes, Params, same
from mlmap_core.explore.state import State
from mlmap_core.explore.widget import error_text

from . import moves
from .assets import Assets
from .moves import at_outcome, detached
from .stops import stops, thinned

Data = dict[str, Any]

FINE, COARSE, SLOW = 60, 20, 6  # the most stops: from the opening case, others, and slow scenes
RUN_FRAMES = 150
FINE_GRID, COARSE_GRID = 0.25, 0.5  # inches between the places of a handle that has no slider
FEW_OPTIONS = 5  # each option of such a menu becomes a case, if it is chosen in the opening one
PAIRED_STOPS = 22  # of each of a scene's two `paired_sliders`


class Prerendered:
    def __init__(self, state: State, assets: Assets) -> None:
        self._state, self._assets = state, assets
        self._layouts = detached(state), detached(state)  # wide and narrow: each keeps its marks
        self._cases = [detached(state)]
        # Other notebooks can share the frames of our own explorers, unless data was given to one.
        is_plain = not state.maker.data and all(map(is_literal, state.params.values()))
        self._identity = state.name if state.maker.is_in_course and is_plain else uuid.uuid4().hex
        self._presets = {name: self.add_case(name, {}) for name in state.scene.presets}
        for name, control in state.controls().items():
            if len(options := _options(control)) <= FEW_OPTIONS:
                for option in options:
                    self._add_variant({name: control.from_page(option)})

    def add_case(self, preset: str | None, params: Changes) -> int:
        """The number of the case that a preset, with `params` on top, leads to."""
        case = detached(self._state)
        case.show_case(preset, params)
        return self._add(case)

    def _add_variant(self, changes: Changes) -> None:
        case = detached(self._state)
        try:
            case.change(changes)
        except Exception:
            return  # its sweep keeps the reason
        if not case.scene.is_slow(case.params):
            self._add(case)

    def _add(self, case: State) -> int:
        if (number := self._find(case.params)) is not None:
            return number
        self._cases.append(case)
        return len(self._cases) - 1

    def _find(self, params: Params) -> int | None:
        return next((n for n, case in enumerate(self._cases) if same(case.params, params)), None)

    def write(self) -> Data:
        """Put the frames among the assets, and return what the page needs to find them."""
        return {
            "name": self._state.name,
            "presets": self._presets,
            "cases": [self._case(case) for case in self._cases],
        }

    def _case(self, case: State) -> Data:
        controls, outcome = case.controls(), at_outcome(case)
        groups = self._groups(case)
        handles, grid = outcome.frame().picture.handles, self._grid(case)
        draggable = {g.label: n for g in handles if (n := _group_of(g, groups)) is not None}
        free = [
            handle
            for handle in handles
            if grid and not handle.minor and handle.label not in draggable
        ]
        draggable |= {handle.label: len(groups) + number for number, handle in enumerate(free)}
        kept = thinned(len(case.steps()), case.frame().index, RUN_FRAMES) if case.animated else None

        def sweep(key: object, settings: Iterable[Params | str], run: list[int] | None) -> Data:
            whole_key = repr((self._identity, key, sorted(draggable), run))
            return self._assets.once(whole_key, lambda: self._sweep(settings, draggable, run))

        sweeps = []
        for group in groups:
            # Two sliders that move together have one sweep, from wherever they start.
            others = {n: v for n, v in outcome.params.items() if len(group) == 1 or n not in group}
            frames = sweep((others, group), moves.settings(outcome, group), None)
            sweeps.append({"stops": group, "cases": self._leads(case, group), **frames})
        for handle in free:
            key = dict(outcome.params), handle.label, grid
            sweeps.append(sweep(key, moves.drags(outcome, handle, grid), None))
        buttons = {
            label: sweep((dict(outcome.params), label), moves.presses(outcome, press), None)
            for label, press in case.scene.buttons().items()
        }
        steps = (case.params | {"step": case.step_at(index)} for index in kept or ())
        return {
            "controls": _specs(controls),
            "still": sweep(dict(case.params), [case.params], kept),
            "run": kept and sweep((dict(case.params | {"step": 0}), "run"), steps, kept),
            "sweeps": sweeps,
            "buttons": buttons,
            "draggable": draggable,
            "fixed": any(handle.label not in draggable for handle in handles),
        }

    def _grid(self, case: State) -> float:
        """For the handles that have no slider; 0 if they would take too many frames."""
        if case.scene.is_slow(case.params):
            return 0
        return FINE_GRID if case is self._cases[0] else 0 if case.animated else COARSE_GRID

    def _groups(self, case: State) -> list[dict[str, list[Any]]]:
        """The controls that move together, each with its values as the page sends them."""
        frame, controls = case.frame(), case.controls()
        most = FINE if case is self._cases[0] else COARSE
        most = SLOW if case.scene.is_slow(case.params) else most
        together, pair = case.scene.paired_sliders, {}
        groups: list[dict[str, list[Any]]] = []
        for name, control in controls.items():
            if name in frame.disabled:
                continue
            value = frame.values[name]
            if isinstance(control, Slider) and name in together:
                usual = [preset.get(name, value) for preset in case.scene.presets.values()]
                wanted = [value, *(each for each in usual if control.low <= each <= control.high)]
                pair[name] = stops(control, wanted, PAIRED_STOPS)
            elif isinstance(control, Slider):
                groups.append({name: stops(control, [value], most)})
            elif options := _options(control):
                groups.append({name: options})
        return [pair, *groups] if pair else groups

    def _leads(self, case: State, group: dict[str, list[Any]]) -> dict[int, int]:
        """The options that lead to another case, by their places in the sweep."""
        if not _options(case.controls()[next(iter(group))]):
            return {}
        settings = enumerate(moves.settings(case, group))
        found = {place: self._find(p) for place, p in settings if not isinstance(p, str)}
        return {place: number for place, number in found.items() if number is not None}

    def _sweep(
        self, settings: Iterable[Params | str], draggable: Collection[str], run: list[int] | None
    ) -> Data:
        """`run` lists the frames of the animation that are kept, if this sweep can be played."""
        layouts: tuple[list[Frame | None], ...] = [], []
        refusals = {}
        for place, params in enumerate(settings):
            try:
                if isinstance(params, str):
                    raise ValueError(params)
                pair = [self._frame(params, narrow, draggable, run) for narrow in (False, True)]
            except Exception as error:  # the page shows it there, as the notebook would
                refusals[place] = error_text(error)
            for narrow, frames in enumerate(layouts):
                frames.append(None if place in refusals else pair[narrow])
        files = [self._assets.put("frames", packed(frames, level=9), "bin") for frames in layouts]
        return {"files": files, "count": len(layouts[0]), "refusals": refusals}

    def _frame(
        self, params: Params, narrow: bool, draggable: Collection[str], run: list[int] | None
    ) -> Frame:
        state = self._layouts[narrow]
        frame = state.frame_at(params, narrow=narrow)
        content = frame.content
        content["handles"] = [handle for handle in content["handles"] if handle[0] in draggable]
        if run and len(run) > 1:
            rate = frame.rate * len(run) / content["run"]["count"]
            content["run"] |= {"index": run.index(frame.index), "count": len(run), "rate": rate}
        elif "run" in content:
            content["run"]["frozen"] = True
        changing = {n: c for n, c in state.controls(params).items() if c != state.declared.get(n)}
        if menus := {n: c for n, c in changing.items() if isinstance(c, Choice)}:
            content["menus"] = _specs(menus)
        return frame


def _specs(controls: dict[str, Any]) -> list[Data]:
    return [{"name": name, "label": c.label, **c.spec()} for name, c in controls.items()]


def _options(control: Control) -> list[Any]:
    if isinstance(control, Checkbox):
        return [False, True]
    spec = control.spec()
    return spec["options"] if spec["kind"] == "choice" else []


def _group_of(handle: PlacedHandle, groups: Sequence[Collection[str]]) -> int | None:
    """The group whose sliders are all that this handle moves."""
    moved = set(handle.drop(handle.left, handle.top))
    return next((n for n, group in enumerate(groups) if moved and moved <= set(group)), None)
