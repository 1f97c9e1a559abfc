"""A picture with the numbers and the sentence of the same parameters, and its form on the wire."""

import bisect
import json
import zlib
from collections.abc import Collection, Sequence
from typing import Any

from .controls import Control
from .drawing.sheet import Picture
from .scene import Scene
from .scene_params import Params

TOP_RATE = 60  # frames a second


class Frame:
    def __init__(
        self,
        scene: Scene,
        params: Params,
        picture: Picture,
        controls: dict[str, Control],
        call: str,
    ) -> None:
        self.params, self.picture, narrow = params, picture, picture.narrow
        self.numbers = [(str(name), str(value)) for name, value in scene.numbers(params).items()]
        self.sentence = scene.describe(params)
        self.values = {**params, **scene.derived(params)}
        if missing := controls.keys() - self.values.keys():
            raise ValueError(f"The control {min(missing)!r} has no value. Give it a default.")
        idle = [name for name, c in controls.items() if c.only_if and not params[c.only_if]]
        self.disabled = [*scene.disabled(params), *idle]
        #: What the page is sent. widgets/js/explorer/types.js describes it.
        self.content: dict[str, Any] = {
            "inches": picture.inches,
            "narrow": narrow,
            "stack": {"legend": picture.legend, "titles": picture.titles} if narrow else None,
            "layers": [layer.id for layer in picture.layers],
            "handles": [handle[:5] for handle in picture.handles],
            "numbers": self.numbers,
            "sentence": self.sentence,
            "values": {name: c.to_page(self.values[name]) for name, c in controls.items()},
            "disabled": self.disabled,
            "call": call,
        }
        if count := len(steps := scene.steps(params)):
            self.index = max(0, bisect.bisect_right(steps, params.step) - 1)
            self.position = scene.step_label(params)
            # A short run plays slowly enough to last four seconds.
            self.rate = min(TOP_RATE, max(2, count / 4))
            run = {"index": self.index, "count": count, "rate": self.rate}
            self.content["run"] = run | {"position": self.position}

    @property
    def readout(self) -> str:
        line = "; ".join(f"{label}: {value}" for label, value in self.numbers)
        return f"{line}\n{self.sentence}".strip()


def packed(frames: Sequence[Frame | None], held: Collection[str] = (), *, level: int = 3) -> bytes:
    """Compressed JSON, with each layer once, and none of those that the page holds."""
    layers = {
        layer.id: layer.json
        for frame in filter(None, frames)
        for layer in frame.picture.layers
        if layer.id not in held
    }
    by_id = ",".join(f'"{name}":{text}' for name, text in layers.items())
    contents = json.dumps([frame and frame.content for frame in frames], separators=(",", ":"))
    return zlib.compress(f'{{"frames":{contents},"layers":{{{by_id}}}}}'.encode(), level)
