"""An explorer without its widget: the parameters, the ways to change them, and their frames."""

from __future__ import annotations

import difflib
import inspect
import math
import threading
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from mlmap_core.explore.drawing.sheet import Grip, Layers, Picture, Sheet

from .controls import Control, Slider, checked
from .frames import Frame
from .own_artists import OwnArtists
from .params import Changes, Params, same
from .scene import Scene
from .stock_controls import StockControls


class State:
    """`function` is the one that users call to make the explorer. Its defaults start a preset."""

    def __init__(self, scene: Scene, function: Callable[..., Any] | None, params: Changes) -> None:
        self.scene, self.function = scene, function
        self.name: str = function.__name__ if function else type(scene).__name__
        self.names = tuple(dict.fromkeys([self.name, type(scene).__name__]))
        self.lock = threading.RLock()  # a cell and a callback may both be changing it
        self.watchers: list[Callable[[], None]] = []  # called after each change
        self.preset: str | None = None
        self.narrow = False  # whether the page last asked for stacked panels
        self.has_own_artists = type(scene).setup is not Scene.setup
        self._declared = _declared_controls(scene)
        self.stock = StockControls(scene.controls())
        self._scene_attributes = set(vars(scene))
        self.release()
        try:
            self.animated = type(scene).steps is not Scene.steps
            self.params = Params({**self._declared_defaults(), **params})
            self.defaults = self.params | _defaults_of(function, self.params)
            self._wanted_step: float = 0
            self.change(self.params)
        except BaseException:
            self.stock.close()
            raise
        self.start = self.params

    def _declared_defaults(self) -> dict[str, Any]:
        """A control with no default is a parameter only if it cannot be a derived one."""
        derives = self.function or type(self.scene).derived is not Scene.derived
        defaults = {
            name: control._first() if control.default is None else control.default
            for name, control in self._declared.items()
            if control.default is not None or not derives
        }
        return defaults | ({"step": 0} if self.animated and not self.has_own_artists else {})

    def release(self) -> None:
        """Free the picture, and all that the scene has made since it arrived."""
        self._frame: Frame | None = None
        self._artists: OwnArtists | None = None
        self._layers: Layers = {}
        for name in vars(self.scene).keys() - self._scene_attributes:
            delattr(self.scene, name)

    # Changing the parameters

    def change(self, request: Changes, preset: str | None = None) -> None:
        """If the request is refused, or its picture fails, nothing changes."""
        with self.lock:
            params, wanted_step = self._resolve(request)
            self._frame = self.frame_at(params)
            self.params, self._wanted_step, self.preset = params, wanted_step, preset
            self.stock.show(self._frame.values, self._frame.disabled)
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

    def drag(self, label: str, left: float, top: float) -> None:
        """Move a handle to a place on the picture, if that handle is still there."""
        if grip := self.grip(label):
            self.change(self._snapped(grip.drop(left, top)))

    def nudge(self, label: str, right: float, down: float) -> None:
        """Move a handle by one key press, or as much further as its sliders need to move."""
        if grip := self.grip(label):
            for times in (1, 2, 4, 8, 16):
                changes = self._snapped(
                    grip.drop(grip.left + times * right, grip.top + times * down)
                )
                if not same(self.resolve(changes), self.params):
                    return self.change(changes)

    def take_steps(self, count: int) -> None:
        """Forward or back. A scene with its own artists need only draw the steps that it lists."""
        if self.has_own_artists:
            self.change({"step": self.step_at(self.frame().index + count)})
        else:
            self.change({"step": max(self.params.step + count, int(self.steps()[0]))})

    def follow_player(self, index: int) -> None:
        """Keep `params` near the frame that is playing, at no cost."""
        self._wanted_step = self.step_at(index)
        self.params = self.params | {"step": self._wanted_step}

    def resolve(self, request: Changes) -> Params:
        """The parameters that a request leads to, or the ValueError that refuses it."""
        return self._resolve(request)[0]

    def _resolve(self, request: Changes) -> tuple[Params, float]:
        controls, request = self._declared | self.stock.stand_ins(), {**request}
        known = list({**self.params, **controls, **self.stock.widgets})
        for name in request:
            if name not in known:
                close = difflib.get_close_matches(name, known, 1)
                guess = f" Did you mean {close[0]}?" if close else ""
                has = f"It has: {', '.join(known)}."
                raise ValueError(f"{self.name} has no parameter {name!r}.{guess} {has}")
        seed = request.get("seed", 0)
        if not isinstance(seed, Integral) or int(seed) < 0:
            raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}.")
        changes = self.scene.translate(self.params, checked(controls, request))
        changes = checked(controls, changes)
        params = self.params | changes
        return self._within_run(params, "step" in changes) if self.animated else (params, 0)

    def _within_run(self, params: Params, step_is_new: bool) -> tuple[Params, float]:
        """The step that was last asked for is kept through runs that end before it."""
        if "step" not in params:
            raise ValueError("A scene that has steps needs a parameter named step.")
        if not isinstance(params.step, Integral) or int(params.step) < 0:
            raise ValueError(f"step must be a whole number from 0 up, not {params.step!r}.")
        last, wanted = int(self.scene.steps(params)[-1]), self._wanted_step
        if step_is_new:  # someone who has watched to the end wants to see the end of the next run
            wanted = math.inf if int(params.step) >= max(last, 1) else int(params.step)
        return params | {"step": min(wanted, last)}, wanted

    def _snapped(self, changes: Changes) -> dict[str, Any]:
        """The changes, each moved to the nearest position of its slider."""
        controls, values, snapped = self.controls(), self.frame().values, {**changes}
        for name in snapped:
            if isinstance(slider := controls.get(name), Slider):
                snapped[name] = slider._snapped(snapped[name], values[name])
        return snapped

    # What follows from the parameters

    def controls(self, params: Params | None = None) -> dict[str, Control]:
        """Those that the page draws."""
        p = self.params if params is None else params
        declared = {name: control._at(self.scene, p) for name, control in self._declared.items()}
        return declared | self.stock.stand_ins()

    def steps(self) -> Sequence[int]:
        return self.scene.steps(self.params)

    def step_at(self, index: int) -> int:
        steps = self.steps()
        return int(steps[min(max(index, 0), len(steps) - 1)])

    def grip(self, label: str) -> Grip | None:
        return next((grip for grip in self.frame().picture.grips if grip.label == label), None)

    def frame(self, *, narrow: bool | None = None) -> Frame:
        """At the current parameters."""
        with self.lock:
            narrow = self.narrow if narrow is None else narrow
            if not (
                self._frame and self._frame.params is self.params and self._frame.narrow == narrow
            ):
                self._frame = self.frame_at(self.params, narrow=narrow)
            return self._frame

    def frame_at(self, params: Params, *, narrow: bool | None = None) -> Frame:
        narrow = self.narrow if narrow is None else narrow
        with self.lock:
            picture = self._picture(params, narrow)
            return Frame(
                self.scene, params, picture, self.controls(params), self.call(params), narrow
            )

    def _picture(self, params: Params, narrow: bool) -> Picture:
        if self.has_own_artists:
            self._artists = self._artists or OwnArtists(self.scene)
            return self._artists.picture(params)
        sheet = Sheet(narrow=narrow)
        self.scene.plot(params, sheet)
        return sheet.picture(self._layers)

    def call(self, params: Params) -> str:
        """The line of code that makes this explorer with these parameters."""
        if self.function is None:
            arguments = [f"{self.name}()", *(f"{name}={params[name]!r}" for name in params)]
            return f"mm.Explorer({', '.join(arguments)})"
        changed = {n: repr(params[n]) for n in params if not same(params[n], self.defaults[n])}
        arguments = [f"{k}={v}" for k, v in {**self.scene._data_arguments, **changed}.items()]
        prefix = "explore." if self.function.__module__.startswith("mlmap_core.") else ""
        return f"{prefix}{self.name}({', '.join(arguments)})"


def _declared_controls(scene: Scene) -> dict[str, Control]:
    """In the order of declaration, a subclass's first. Setting one to None removes it."""
    found: dict[str, Any] = {}
    for owner in type(scene).__mro__:
        found |= {name: value for name, value in vars(owner).items() if name not in found}
    found |= vars(scene)
    controls = {name: value for name, value in found.items() if isinstance(value, Control)}
    if taken := controls.keys() & vars(Scene):
        raise ValueError(f"A control cannot be called {min(taken)!r}: Scene uses that name.")
    return controls


def _defaults_of(function: Callable[..., Any] | None, params: Params) -> dict[str, Any]:
    signature = inspect.signature(function).parameters.values() if function else ()
    return {p.name: p.default for p in signature if p.name in params and p.default is not p.empty}
