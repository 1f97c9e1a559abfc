"""Choosing the settings with which an explorer works on a page that has no kernel.

A *case* is a setting that the reader can jump to: the opening one, a preset, or a question's. She
can make any one change to a case, and she can follow each of the lesson's sequences.
"""

from __future__ import annotations

import json
import zlib

from mlmap_core.explore.controls import Slider
from mlmap_core.explore.scene_params import Changes
from mlmap_core.explore.state import State

from . import moves
from .assets import Assets
from .following import Follower
from .frame_files import FrameFiles, specs
from .recorder import (
    COARSE,
    COARSE_GRID,
    FINE,
    FINE_GRID,
    MEDIUM,
    RUN_FRAMES,
    SLOW,
    Recorder,
    spots_from,
)
from .recording import Data, Spot, options
from .sequences import Sequence

PRESSES = 8  # of a button, one after another
FEW_OPTIONS = 5  # each option of such a menu becomes a case, if it is chosen in the opening one


class Prerendered:
    def __init__(self, state: State) -> None:
        self._state, self._recorder = state, Recorder(state)
        self.recording = self._recorder.recording
        self.cases: list[Spot] = []
        self.starts = [self.cases[self._add(state)]]  # the opening case, and the questions'
        self.presets = {name: self._add(self._case(name, {})) for name in state.scene.presets}
        self.sequences: list[Sequence] = []

    def add_case(self, preset: str | None, params: Changes) -> int:
        """The number of a question's case, which is a preset with `params` on top."""
        number = self._add(self._case(preset, params))
        self.starts.append(self.cases[number])
        return number

    def plan(self) -> None:
        """Decide on every frame, and draw hardly any."""
        presets = {name: self.cases[number] for name, number in self.presets.items()}
        Follower(self._recorder, self.starts, presets).record(self.sequences)
        for case in [*self.cases, *self._variants()]:
            self._recorder.keep_run(case, RUN_FRAMES)
            self._record_controls(case)
            if self._is_quick(case) and (case == self.cases[0] or not self._state.animated):
                self._record_handles(case)

    def write(self, assets: Assets) -> Data:
        """Put the frames among the assets, and return what the page needs to find them."""
        self.plan()
        files, settings = FrameFiles(self._state, assets), self.recording.settings
        batches = [
            files.write([(settings[spot.setting], spot.step) for spot in batch])
            for batch in self.recording.batches
        ]
        index = self.recording.index() | {"batches": batches, "cases": self.cases}
        packed = zlib.compress(json.dumps(index, separators=(",", ":")).encode(), 9)
        return {
            "name": self._state.name,
            "controls": specs(self._state.controls()),
            "presets": self.presets,
            "first": batches[0]["files"],
            "index": assets.put("frames", packed, "bin"),
        }

    def _case(self, preset: str | None, params: Changes) -> State:
        case = moves.detached(self._state)
        case.show_case(preset, params)
        return case

    def _add(self, case: State) -> int:
        spot = Spot(self.recording.add(case.params), moves.step_of(case, case.params))
        if spot not in self.cases:
            self.cases.append(spot)
            self.recording.keep([spot])
            self._recorder.named_steps.add(spot.step)
        return self.cases.index(spot)

    def _variants(self) -> list[Spot]:
        """The opening case with another option of a short menu, or with a box ticked otherwise."""
        opening, variants = self.cases[0], []
        for name in self._recorder.enabled(opening):
            if 0 < len(options(self._recorder.control(opening, name))) <= FEW_OPTIONS:
                variants += self._recorder.move(opening, name, COARSE)
        self.recording.keep(variants)
        return [spot for spot in variants if spot not in self.cases and self._is_quick(spot)]

    def _is_quick(self, spot: Spot) -> bool:
        try:
            state = self.recording.state_at(spot)
            return not state.scene.is_slow(state.frame().params)
        except Exception:
            return False  # its frame keeps the reason

    def _record_controls(self, case: Spot) -> None:
        recorder, recording, is_opening = self._recorder, self.recording, case == self.cases[0]
        most = SLOW if not self._is_quick(case) else FINE if is_opening else COARSE
        for name in recorder.enabled(case):
            is_slider = isinstance(recorder.control(case, name), Slider)
            if is_slider and (sealed := recording.sealed_line(case, name)):
                recording.keep(spots_from(case, sealed))  # this case may be at another step
            else:
                recording.keep(recorder.move(case, name, most, named=is_opening))
        for label in self._state.scene.buttons():
            recording.keep(recorder.press([case], label, PRESSES))

    def _record_handles(self, case: Spot) -> None:
        recorder, recording, is_opening = self._recorder, self.recording, case == self.cases[0]
        for label, handle in recorder.handles(case).items():
            sliders = recording.handles[label]
            if not sliders:
                recording.keep(
                    recorder.drag(case, handle, FINE_GRID if is_opening else COARSE_GRID)
                )
            elif len(sliders) == 2 and not recording.has_line(case, sliders):
                most = MEDIUM if is_opening else COARSE
                grid = {n: recorder.stops(case, n, most, named=is_opening) for n in sliders}
                recording.keep(spots_from(case, recording.slide(case, grid)))
