"""The settings of an explorer that are recorded, and the ways from each of them to others.

A *setting* is a set of parameters, whatever the step of the animation. A *line* is the settings
that one control or handle leads to while all else stays. js/recording.js has the types of `index`.
"""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mlmap_core.explore.controls import Checkbox, Control, Slider
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.explore.state import State
from mlmap_core.explore.widget import error_text

from . import moves
from .moves import END

Data = dict[str, Any]
Target = int | str  # the number of a setting, or the words that refuse it
Sliders = tuple[str, ...]

FEWEST_STOPS = 4  # for each slider of a line that is there only by chance
LINE_DIGITS = 5  # a control that is worked out from others loses some to rounding
MOSTLY_NEW = 0.7


class Spot(NamedTuple):
    """What one frame shows."""

    setting: int
    step: int


class Recording:
    def __init__(self, state: State) -> None:
        self.state = moves.detached(state)
        self.settings: list[Params] = []
        self.batches: list[list[Spot]] = []  # the frames of each file
        self.runs: dict[int, int] = {}  # the last step of each setting that can be played
        self.handles: dict[str, Sliders] = {}  # with none, if it has its own lines
        self._numbers: dict[Hashable, int] = {}
        self._frames: dict[Spot, int] = {}  # counted through all the batches
        self._lines: dict[Hashable, dict[tuple[float, ...], Target]] = {}
        self._sealed: set[Hashable] = set()
        self._handle_lines: dict[tuple[str, int], list[int]] = {}
        self._reference = self.state.frame().values

    def add(self, params: Params) -> int:
        number = self._numbers.setdefault(moves.identity(params), len(self.settings))
        if number == len(self.settings):
            self.settings.append(params)
        return number

    def state_at(self, spot: Spot) -> State:
        twin = moves.detached(self.state)
        twin.params = moves.at_step(twin, self.settings[spot.setting], spot.step)
        return twin

    def keep(self, spots: Iterable[Spot]) -> None:
        """Put their frames in one file. A setting is always recorded at the end of its run too."""
        whole = list(dict.fromkeys(each for s in spots for each in (s, Spot(s.setting, END))))
        new = [spot for spot in whole if spot not in self._frames]
        # A whole batch may be the very file that another notebook has made.
        if batch := whole if len(new) > MOSTLY_NEW * len(whole) else new:
            for number, spot in enumerate(batch, sum(map(len, self.batches))):
                self._frames.setdefault(spot, number)
            self.batches.append(batch)

    def change(self, spot: Spot, request: Changes) -> Target:
        params = moves.after(self.state, self.settings[spot.setting], request)
        return params if isinstance(params, str) else self.add(params)

    def press(self, spot: Spot, label: str) -> Spot | str:
        params, step = self._pressed(self.settings[spot.setting], label)
        if isinstance(params, str):
            return params
        return Spot(self.add(params), spot.step if step is None else step)

    def slide(
        self, spot: Spot, stops: Mapping[str, Sequence[float]], *, seal: bool = False
    ) -> list[Target]:
        """Record a line of one slider, or of two. A sealed line gains no stops by chance."""
        key = self._line_key(self.settings[spot.setting], tuple(stops))
        reached = {
            values: self.change(spot, dict(zip(stops, values, strict=True)))
            for values in itertools.product(*stops.values())
        }
        self._lines[key] = reached | self._lines.get(key, {})
        if seal:
            self._sealed.add(key)
        return list(reached.values())

    def has_line(self, spot: Spot, sliders: Sliders) -> bool:
        return self._line_key(self.settings[spot.setting], sliders) in self._lines

    def sealed_line(self, spot: Spot, slider: str) -> list[Target]:
        key = self._line_key(self.settings[spot.setting], (slider,))
        return list(self._lines[key].values()) if key in self._sealed else []

    def drag(self, spot: Spot, label: str, drops: Iterable[Changes]) -> list[int]:
        """Record the line of a handle that has no sliders, unless it has one here already."""
        if (label, spot.setting) not in self._handle_lines:
            targets = (self.change(spot, changes) for changes in drops)
            line = list(dict.fromkeys([spot.setting, *(t for t in targets if isinstance(t, int))]))
            for setting in line:
                self._handle_lines.setdefault((label, setting), line)
        return self._handle_lines[label, spot.setting]

    def index(self) -> Data:
        """Every way from one recorded setting to another, also those that nobody asked for."""
        lines: dict[int, tuple[int, Data]] = {}

        def numbered(by_setting: Iterable[Data | None]) -> list[int]:
            return [
                lines.setdefault(id(line), (len(lines), line))[0] if line else -1
                for line in by_setting
            ]

        values = [{**p, **self.state.scene.derived(p)} for p in self.settings]
        moved = {}
        for name, control in self.state.controls().items():
            if isinstance(control, Slider):
                moved[name] = numbered(self._slider_lines((name,), values))
            elif options(control):
                moved[name] = numbered(self._menu_lines(name))
        handles = {}
        for label, sliders in self.handles.items():
            handles[label] = sliders[0] if len(sliders) == 1 else f"handle {label}"
            if len(sliders) == 2:
                moved[handles[label]] = numbered(self._slider_lines(sliders, values))
            elif not sliders:
                moved[handles[label]] = numbered(self._own_lines(label))
        frames: list[dict[int, int]] = [{} for _ in self.settings]
        for spot, number in self._frames.items():
            frames[spot.setting][spot.step] = number
        return {
            "frames": frames,
            "runs": self.runs,
            "lines": [line for _, line in lines.values()],
            "moved": moved,
            "handles": handles,
            "presses": {label: self._presses(label) for label in self.state.scene.buttons()},
        }

    def _find(self, params: Params | str) -> Target | None:
        return params if isinstance(params, str) else self._numbers.get(moves.identity(params))

    def _line_key(self, params: Params, sliders: Sliders) -> Hashable:
        """Settings are on one line if the same move takes them to the same place."""
        met = moves.after(self.state, params, {name: self._reference[name] for name in sliders})
        return sliders, moves.identity(params if isinstance(met, str) else met, LINE_DIGITS)

    def _slider_lines(self, sliders: Sliders, values: list[Data]) -> list[Data | None]:
        keys = [self._line_key(params, sliders) for params in self.settings]
        lines = {key: dict(self._lines.get(key, {})) for key in keys}
        for number, (key, params) in enumerate(zip(keys, self.settings, strict=True)):
            own = {name: values[number][name] for name in sliders}
            is_open = key not in self._sealed and (*own.values(),) not in lines[key]
            if is_open and self._find(moves.after(self.state, params, own)) == number:
                lines[key][(*own.values(),)] = number

        def written(key: Hashable) -> Data | None:
            stops = sorted(lines[key])
            is_broad = all(len(set(axis)) >= FEWEST_STOPS for axis in zip(*stops, strict=True))
            if not (key in self._lines or (stops and is_broad)):
                return None
            targets = {"targets": [lines[key][stop] for stop in stops]}
            return targets | ({"stops": [float(x) for (x,) in stops]} if len(sliders) == 1 else {})

        made = {key: written(key) for key in lines}
        return [made[key] for key in keys]

    def _menu_lines(self, name: str) -> Iterable[Data | None]:
        made: dict[Hashable, Data] = {}
        for number, params in enumerate(self.settings):
            menu = self.state.declared[name].at(self.state.scene, params)
            found = {
                option: self._find(moves.after(self.state, params, {name: menu.from_page(option)}))
                for option in options(menu)
            }
            reached = {option: target for option, target in found.items() if target is not None}
            line = {"stops": list(reached), "targets": list(reached.values())}
            is_open = set(reached.values()) - {number}
            yield made.setdefault(tuple(reached.items()), line) if is_open else None

    def _own_lines(self, label: str) -> Iterable[Data | None]:
        made = {id(line): {"targets": line} for line in self._handle_lines.values()}
        for number in range(len(self.settings)):
            yield made.get(id(self._handle_lines.get((label, number))))

    def _pressed(self, params: Params, label: str) -> tuple[Params | str, int | None]:
        """With the step that the button goes to, if it names one."""
        try:
            changes = self.state.scene.buttons()[label](params)
        except Exception as error:
            return error_text(error), None
        pressed = moves.after(self.state, params, changes)
        if isinstance(pressed, str) or "step" not in changes:
            return pressed, None
        return pressed, moves.step_of(self.state, pressed)

    def _presses(self, label: str) -> list[tuple[Target, int | None] | None]:
        pressed = (self._pressed(params, label) for params in self.settings)
        found = ((self._find(params), step) for params, step in pressed)
        return [None if target is None else (target, step) for target, step in found]


def options(control: Control) -> list[Any]:
    """Of a menu or a checkbox, as the page sends them."""
    if isinstance(control, Checkbox):
        return [False, True]
    spec = control.spec()
    return spec["options"] if spec["kind"] == "choice" else []
