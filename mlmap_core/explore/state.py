"""An explorer without its widget: the parameters, the ways to change them, and their frames."""

import ast
import math
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mlmap_core.models.checks import whole_number

from .calls import Maker, is_literal
from .checks import check_request, declared_controls
from .controls import Control, Slider, checked
from .drawing.handles import PlacedHandle
from .drawing.sheet import USUAL, Layers, Sheet
from .frames import Frame
from .scene import Scene
from .scene_params import Changes, Params, same


class State:
    def __init__(self, scene: Scene, maker: Maker, params: Changes) -> None:
        self.scene, self.maker, self.name = scene, maker, maker.name
        self.names = tuple(dict.fromkeys([self.name, type(scene).__name__]))
        self.lock = threading.RLock()  # a cell and a callback may both be changing it
        self.watchers: list[Callable[[], None]] = []  # called after each change
        self.preset: str | None = None
        self.narrow = False  # whether the page last asked for stacked panels
        self.inches = USUAL  # and for what size otherwise
        self.layers: Layers = {}  # of the last frame, for the next to use again
        self.declared = declared_controls(scene)
        self._scene_attributes = set(vars(scene))
        self._frame: Frame | None = None
        self.animated = type(scene).steps is not Scene.steps
        self.params = Params({**self._declared_defaults(), **params})
        self.defaults = maker.defaults(self.params)
        self._wanted_step: float = 0
        self.change(self.params)
        self.start = self.params

    def _declared_defaults(self) -> dict[str, Any]:
        """A control with no default is a parameter only if it cannot be a derived one."""
        derives = self.maker.function or type(self.scene).derived is not Scene.derived
        defaults = {
            name: control.first_value() if control.default is None else control.default
            for name, control in self.declared.items()
            if control.default is not None or not derives
        }
        return defaults | ({"step": 0} if self.animated else {})

    def release(self) -> None:
        """Free the picture, and all that the scene has made since it arrived."""
        self._frame, self.layers = None, {}
        for name in vars(self.scene).keys() - self._scene_attributes:
            delattr(self.scene, name)

    # Changing the parameters

    def change(self, request: Changes, preset: str | None = None) -> None:
        """If the request is refused, or its picture fails, nothing changes."""
        with self.lock:
            params, wanted_step = self._resolve(request)
            self._frame = self.frame_at(params)
            self.params, self._wanted_step, self.preset = params, wanted_step, preset
        for watcher in list(self.watchers):
            watcher()

    def show_case(self, preset: str | None, params: Changes) -> None:
        """Go to a preset, or to the defaults, with `params` on top."""
        presets = self.scene.presets
        if preset is not None and preset not in presets:
            known = ", ".join(map(repr, presets)) or "none"
            raise ValueError(f"{self.name} has no preset {preset!r}. It has: {known}.")
        case = {**self.defaults, **(presets[preset] if preset else {}), **params}
        self.change(case, preset=None if params else preset)

    def kept(self) -> dict[str, str]:
        """For the notebook's record: each setting as a Python literal."""
        kept = {**self.scene.to_record(self.params)}
        return {name: repr(value) for name, value in kept.items() if is_literal(value)}

    def restore(self, kept: Mapping[str, str]) -> None:
        """Leaves out a setting that the explorer no longer has."""
        changes = self.scene.from_record({name: ast.literal_eval(kept[name]) for name in kept})
        self.change(self.start | {name: changes[name] for name in changes if name in self.start})

    def drag(self, label: str, left: float, top: float) -> None:
        """Move a handle to a place on the picture, if that handle is still there."""
        if handle := self.handle(label):
            self.change(self.snapped(handle.drop(left, top)))

    def nudge(self, label: str, right: float, down: float) -> None:
        """Move a handle by one key press, or as much further as its sliders need to move."""
        if handle := self.handle(label):
            for times in (1, 2, 4, 8, 16):
                dropped = handle.drop(handle.left + times * right, handle.top + times * down)
                if not same(self.resolve(changes := self.snapped(dropped)), self.params):
                    return self.change(changes)

    def take_steps(self, count: int) -> None:
        self.change({"step": max(self.params.step + count, int(self.steps()[0]))})

    def follow_player(self, index: int) -> None:
        """Keep `params` near the frame that is playing, at no cost."""
        self._wanted_step = self.step_at(index)
        self.params = self.params | {"step": self._wanted_step}

    def resolve(self, request: Changes) -> Params:
        """The parameters that a request leads to, or the ValueError that refuses it."""
        return self._resolve(request)[0]

    def _resolve(self, request: Changes) -> tuple[Params, float]:
        check_request(self.name, request, {**self.params, **self.declared})
        changes = self.scene.translate(self.params, checked(self.declared, request))
        changes = checked(self.declared, changes)
        params = self.params | changes
        return self._within_run(params, "step" in changes) if self.animated else (params, 0)

    def _within_run(self, params: Params, step_is_new: bool) -> tuple[Params, float]:
        """The step that was last asked for is kept through runs that end before it."""
        whole_number("step", params.step, at_least=0)
        last, wanted = int(self.scene.steps(params)[-1]), self._wanted_step
        if step_is_new:  # someone who has watched to the end wants to see the end of the next run
            wanted = math.inf if int(params.step) >= max(last, 1) else int(params.step)
        return params | {"step": min(wanted, last)}, wanted

    def snapped(self, changes: Changes) -> dict[str, Any]:
        """The changes, each moved to the nearest position of its slider."""
        controls, values, snapped = self.controls(), self.frame().values, {**changes}
        for name in snapped:
            if isinstance(slider := controls.get(name), Slider):
                snapped[name] = slider.snapped(snapped[name], values[name])
        return snapped

    # What follows from the parameters

    def controls(self, params: Params | None = None) -> dict[str, Control]:
        """Those that the page draws."""
        p = self.params if params is None else params
        return {name: control.at(self.scene, p) for name, control in self.declared.items()}

    def steps(self) -> Sequence[int]:
        return self.scene.steps(self.params)

    def step_at(self, index: int) -> int:
        steps = self.steps()
        return int(steps[min(max(index, 0), len(steps) - 1)])

    def handle(self, label: str) -> PlacedHandle | None:
        return {each.label: each for each in self.frame().picture.handles}.get(label)

    def frame(self, *, narrow: bool | None = None) -> Frame:
        """At the current parameters. Unless `narrow` is given, it is laid out as the page asked."""
        with self.lock:
            last = self._frame
            if not (last and last.params is self.params and last.picture.fits(self._sheet(narrow))):
                last = self._frame = self.frame_at(self.params, narrow=narrow)
            return last

    def frame_at(self, params: Params, *, narrow: bool | None = None) -> Frame:
        with self.lock:
            sheet = self._sheet(narrow)
            self.scene.plot(params, sheet)
            picture = sheet.picture(self.layers)
            return Frame(self.scene, params, picture, self.controls(params), self.call(params))

    def _sheet(self, narrow: bool | None) -> Sheet:
        return Sheet(self.narrow, self.inches) if narrow is None else Sheet(narrow)

    def call(self, params: Params) -> str:
        """The line of code that makes this explorer with these parameters."""
        return self.maker.call(params, self.defaults)
