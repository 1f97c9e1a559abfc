"""Recording what one control, button or handle does, or the player, from one place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sized

from mlmap_core.explore.controls import Control, Slider
from mlmap_core.explore.drawing.handles import PlacedHandle
from mlmap_core.explore.state import State

from . import moves
from .recording import Recording, Spot, Target, options
from .stops import run_steps, stops

# The most stops of a slider: from the opening case, in a sequence, from other cases, if slow.
FINE, MEDIUM, COARSE, SLOW = 50, 20, 12, 6
FINE_GRID, COARSE_GRID = 0.25, 0.5  # inches between the places of a handle that has no slider
RUN_FRAMES = 100  # evenly spaced, in the run of a case
MOST_SETTINGS = 2000  # after any one step of a sequence


class Recorder:
    def __init__(self, state: State) -> None:
        self.recording = Recording(state)
        self.state = self.recording.state
        self.named_values: dict[str, set[float]] = defaultdict(set)  # by slider
        self.named_steps: set[int] = set()

    def control(self, spot: Spot, name: str) -> Control:
        return self.state.declared[name].at(self.state.scene, self.recording.settings[spot.setting])

    def enabled(self, spot: Spot) -> list[str]:
        params = self.recording.settings[spot.setting]
        idle = self.state.scene.disabled(params)
        return [
            name
            for name, control in self.state.declared.items()
            if name not in idle and (not control.only_if or params[control.only_if])
        ]

    def handles(self, spot: Spot) -> dict[str, PlacedHandle]:
        """Not the minor ones, such as data points, nor a pen: those lead to too many settings."""
        state, known = self.recording.state_at(spot), self.recording.handles
        handles = {each.label: each for each in state.frame().picture.handles if not each.minor}
        for label, handle in handles.items():
            if label not in known:
                sliders = moves.sliders_of(state, handle)
                if sliders or not moves.leaves_a_trace(state, handle):
                    known[label] = sliders
        return {label: handle for label, handle in handles.items() if label in known}

    def stops(self, spot: Spot, name: str, most: int, *, named: bool) -> list[float]:
        params, slider = self.recording.settings[spot.setting], self.control(spot, name)
        assert isinstance(slider, Slider)
        own = (params | self.state.scene.derived(params))[name]
        return stops(slider, {own, *(self.named_values[name] if named else ())}, most)

    def move(
        self, spot: Spot, name: str, most: int, *, named: bool = False, seal: bool = False
    ) -> list[Spot]:
        """To each stop of a slider, or each option of a menu. The caller keeps the frames."""
        if isinstance(control := self.control(spot, name), Slider):
            values = self.stops(spot, name, most, named=named)
            return spots_from(spot, self.recording.slide(spot, {name: values}, seal=seal))
        requests = ({name: control.from_page(option)} for option in options(control))
        return spots_from(spot, [self.recording.change(spot, request) for request in requests])

    def drag(self, spot: Spot, handle: PlacedHandle, spacing: float) -> list[Spot]:
        """For a handle that has no sliders. The caller keeps the frames."""
        drops = moves.drops(self.recording.state_at(spot), handle, spacing)
        return spots_from(spot, self.recording.drag(spot, handle.label, drops))

    def press(self, spots: list[Spot], label: str, times: int) -> list[Spot]:
        """After each of the presses. The caller keeps the frames."""
        reached: list[Spot] = []
        for _ in range(times):
            pressed = (self.recording.press(spot, label) for spot in spots)
            spots = list(dict.fromkeys(spot for spot in pressed if isinstance(spot, Spot)))
            reached += spots
            check_count(reached)
        return reached

    def keep_run(self, spot: Spot, evenly: int = 0) -> None:
        if self.state.animated:
            steps = self.state.scene.steps(self.recording.settings[spot.setting])
            last = self.recording.runs[spot.setting] = int(steps[-1])
            named = (step for step in self.named_steps if steps[0] <= step < last)
            kept = sorted({*run_steps(steps, evenly), *named})
            self.recording.keep(spot._replace(step=step) for step in kept)


def spots_from(origin: Spot, targets: Iterable[Target]) -> list[Spot]:
    """The player stays where it was."""
    return [origin._replace(setting=target) for target in targets if isinstance(target, int)]


def check_count(spots: Sized, most: int = MOST_SETTINGS, kind: str = "settings") -> None:
    if len(spots) > most:
        remedy = "Name a value with `set`, or write `try in the notebook`."
        raise ValueError(f"It leads to more than {most:,} {kind}. {remedy}")
