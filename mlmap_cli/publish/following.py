"""Recording a lesson's sequences. Each step starts from wherever those before it may have led."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from mlmap_core.explore.controls import Slider

from .moves import END
from .recorder import COARSE_GRID, FINE_GRID, MEDIUM, RUN_FRAMES, Recorder, check_count
from .recording import Spot, options
from .sequences import Sequence, Step, known

MOST_RUNS = 150  # that one `play` records
FEW_STARTS = 10  # from no more than these, `set` records the whole slider


@dataclass
class Follower:
    recorder: Recorder
    starts: list[Spot]  # where the reader may be before a sequence: the opening case comes first
    presets: Mapping[str, Spot]

    def record(self, sequences: list[Sequence]) -> None:
        # Every line of a sequence has all the named values, so two sequences can share a line.
        for start in self.starts:
            values = self.recorder.recording.state_at(start).frame().values
            for name, slider in self._sliders().items():
                if slider.low <= values[name] <= slider.high:
                    self.recorder.named_values[name].add(values[name])
        for sequence in sequences:
            with _blamed_on(sequence):
                for step in sequence.steps:
                    self._note_value(step)
        for sequence in sequences:
            with _blamed_on(sequence):
                self._follow(sequence)

    def _sliders(self) -> dict[str, Slider]:
        controls = self.recorder.state.controls()
        return {name: each for name, each in controls.items() if isinstance(each, Slider)}

    def _note_value(self, step: Step) -> None:
        if step.verb == "go":
            self.recorder.named_steps.add(int(step.value))
        if step.verb == "set":
            name = step.control(self.recorder.state.controls())
            if slider := self._sliders().get(name):
                value = slider.checked(name, slider.from_page(step.value))
                self.recorder.named_values[name].add(value)

    def _follow(self, sequence: Sequence) -> None:
        spots = list(dict.fromkeys(self.starts))
        # If a step follows a free move, a further stop on one of its lines would be a dead end.
        seal = any(step.verb in ("move", "drag") for step in sequence.steps[:-1])
        for step in sequence.steps:
            spots = list(dict.fromkeys(self._take(step, spots, seal)))
            if not spots:
                raise ValueError(f"At that point, nothing can be done with {step.target!r}.")
            self.recorder.recording.keep(spots)

    def _take(self, step: Step, spots: list[Spot], seal: bool) -> list[Spot]:
        state = self.recorder.state
        match step.verb:
            case "reset":
                return self.starts[:1]
            case "choose":
                return [self.presets[known(step.target, self.presets, "preset")]]
            case "press":
                label = known(step.target, state.scene.buttons(), "button")
                return self.recorder.press(spots, label, int(step.value or 1))
            case "drag":
                return self._drag(spots, step.target, seal)
            case "move":
                return self._move(spots, step.control(state.controls()), seal)
            case "set" | "tick" | "untick":
                return self._set(spots, step.control(state.controls()), step.sent)
        if not state.animated:
            raise ValueError("The explorer is not an animation.")
        if step.verb != "end":
            check_count(spots, MOST_RUNS, "runs")
            for spot in spots:
                is_case = spot in (*self.starts, *self.presets.values())
                self.recorder.keep_run(spot, RUN_FRAMES * is_case)
        return [spot._replace(step=int(step.value or END)) for spot in spots]

    def _usable(self, spots: list[Spot], name: str) -> list[Spot]:
        control = self.recorder.state.controls()[name]
        if not (isinstance(control, Slider) or options(control)):
            raise ValueError("Typed text and lists of ticks work only in the notebook.")
        return [spot for spot in spots if name in self.recorder.enabled(spot)]

    def _move(self, spots: list[Spot], name: str, seal: bool) -> list[Spot]:
        reached: dict[Spot, None] = {}
        for spot in self._usable(spots, name):
            reached |= dict.fromkeys(self.recorder.move(spot, name, MEDIUM, named=True, seal=seal))
            check_count(reached)
        return list(reached)

    def _set(self, spots: list[Spot], name: str, sent: Any) -> list[Spot]:
        recorder, passed, reached = self.recorder, [], []
        for spot in self._usable(spots, name):
            if isinstance(control := recorder.control(spot, name), Slider):
                most = MEDIUM if len(spots) <= FEW_STARTS else 1
                passed += recorder.move(spot, name, most, named=True)
            else:
                known(sent, options(control), "option")
            target = recorder.recording.change(spot, {name: control.from_page(sent)})
            if isinstance(target, str):
                raise ValueError(target)
            reached.append(spot._replace(setting=target))
        recorder.recording.keep(passed)
        return reached

    def _drag(self, spots: list[Spot], label: str, seal: bool) -> list[Spot]:
        recorder = self.recorder
        found = {spot: recorder.handles(spot) for spot in spots}
        known(label, sorted(set().union(*found.values())), "recordable ring")
        spots = [spot for spot in spots if label in found[spot]]
        if sliders := recorder.recording.handles[label]:
            for spot in spots:  # its line is filled by the moves of its sliders
                recorder.recording.slide(spot, dict.fromkeys(sliders, ()))
            for name in sliders:
                spots = self._move(spots, name, seal or len(sliders) > 1)
                recorder.recording.keep(spots)
            return spots
        reached: dict[Spot, None] = {}
        for spot in spots:
            spacing = COARSE_GRID if seal or len(spots) > FEW_STARTS else FINE_GRID
            reached |= dict.fromkeys(recorder.drag(spot, found[spot][label], spacing))
            check_count(reached)
        return list(reached)


@contextlib.contextmanager
def _blamed_on(sequence: Sequence) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{sequence.text} cannot be recorded. {error}") from None
