"""Drawing an explorer's recorded frames, wide and narrow, and packing them as the kernel does."""

from __future__ import annotations

import uuid
from collections.abc import Mapping, Sequence

from mlmap_core.explore.controls import Choice, Control
from mlmap_core.explore.frames import Frame, packed
from mlmap_core.explore.scene_params import Params
from mlmap_core.explore.state import State
from mlmap_core.explore.widget import error_text

from . import moves
from .assets import Assets
from .recording import Data


class FrameFiles:
    def __init__(self, state: State, assets: Assets) -> None:
        self._assets = assets
        self._layouts = moves.detached(state), moves.detached(state)  # each keeps its own marks
        # Other notebooks can share the frames of our own explorers, unless data was given to one.
        is_shared = state.maker.is_in_course and not state.maker.data
        self._owner = state.name if is_shared else uuid.uuid4().hex

    def write(self, batch: Sequence[tuple[Params, int]]) -> Data:
        """The files of these settings, each at a step, and the reason for any frame that fails."""
        key = repr((self._owner, [(moves.identity(params), step) for params, step in batch]))
        return self._assets.once(key, lambda: self._draw(batch))

    def _draw(self, batch: Sequence[tuple[Params, int]]) -> Data:
        layouts: tuple[list[Frame | None], ...] = [], []
        refusals = {}
        for place, (params, step) in enumerate(batch):
            try:
                pair = [self._frame(params, step, narrow) for narrow in (False, True)]
            except Exception as error:  # the page shows it there, as the notebook would
                refusals[place] = error_text(error)
            for narrow, frames in enumerate(layouts):
                frames.append(None if place in refusals else pair[narrow])
        files = [self._assets.put("frames", packed(frames, level=9), "bin") for frames in layouts]
        return {"files": files, "count": len(batch), "refusals": refusals}

    def _frame(self, params: Params, step: int, narrow: bool) -> Frame:
        state = self._layouts[narrow]
        frame = state.frame_at(moves.at_step(state, params, step), narrow=narrow)
        frame.content["handles"] = [each[:5] for each in frame.picture.handles if not each.minor]
        changing = {n: c for n, c in state.controls(params).items() if c != state.declared.get(n)}
        if menus := {n: c for n, c in changing.items() if isinstance(c, Choice)}:
            frame.content["menus"] = specs(menus)
        return frame


def specs(controls: Mapping[str, Control]) -> list[Data]:
    return [{"name": name, "label": c.label, **c.spec()} for name, c in controls.items()]
