"""An explorer without its widgets: the parameters, and all that follows from them."""

from __future__ import annotations

import bisect
import inspect
import io
from collections.abc import Callable, Iterator, Sequence
from numbers import Integral
from typing import Any

from PIL import Image

from . import dragging, images
from .canvas import Canvas
from .params import Params
from .scene import Changes, Handle, Scene

EXPORT_WIDTH, GIF_WIDTH, GIF_FRAMES = 1920, 800, 120


class State:
    """Draws, describes and exports a scene. `function` is the one that users call to make it."""

    def __init__(self, scene: Scene, function: Callable[..., Any] | None, params: Changes) -> None:
        self.scene, self.function, self.params = scene, function, Params(params)
        self.name: str = function.__name__ if function else type(scene).__name__
        self.animated = type(scene).steps is not Scene.steps
        if self.animated and "step" not in params:
            raise ValueError("A scene that has steps needs a parameter named step.")
        signature = inspect.signature(function).parameters if function else {}
        self.defaults = Params(params) | {
            name: signature[name].default
            for name in params
            if name in signature and signature[name].default is not inspect.Parameter.empty
        }
        self._canvas: Canvas | None = None
        self._scene_attributes = set(vars(scene))

    def canvas(self, params: Params | None = None) -> Canvas:
        """The canvas, showing the current parameters or the given ones."""
        self._canvas = self._canvas or Canvas(self.scene)
        self._canvas.show(params or self.params)
        return self._canvas

    def release(self) -> None:
        """Free the figure and all that the scene has made since it arrived."""
        if self._canvas:
            self._canvas.drop_backgrounds()
        self._canvas = None
        for name in vars(self.scene).keys() - self._scene_attributes:
            delattr(self.scene, name)

    def after(self, changes: Changes) -> Params:
        """The parameters after these changes, with `step` kept within the animation."""
        params = self.params | changes
        if not self.animated:
            return params
        if not isinstance(params.step, Integral) or params.step < 0:
            raise ValueError(f"step must be a whole number from 0 up, not {params.step!r}.")
        # Someone who has watched to the end wants to see the end of the new run.
        at_end = "step" not in changes and 0 < self.params.step == self.steps()[-1]
        last = int(self.scene.steps(params)[-1])
        return params | {"step": last if at_end else min(int(params.step), last)}

    def steps(self) -> Sequence[int]:
        return self.scene.steps(self.params)

    def at_frame(self, index: int) -> Params:
        steps = self.steps()
        return self.params | {"step": int(steps[min(index, len(steps) - 1)])}

    def frames_per_second(self) -> float:
        """30, or fewer for a run so short that it would be over within four seconds."""
        return min(30, max(2, len(self.steps()) / 4))

    def handle(self, label: str) -> Handle | None:
        self.canvas()
        return next((h for h in self.scene.handles(self.params) if h.label == label), None)

    def readout(self) -> str:
        numbers = self.scene.numbers(self.params)
        line = "; ".join(f"{label}: {value}" for label, value in numbers.items())
        return f"{line}\n{self.scene.describe(self.params)}".strip()

    def call(self, params: Params) -> str:
        """The line of code that makes this explorer with these parameters."""
        if self.function is None:
            arguments = [f"{self.name}()", *(f"{k}={v!r}" for k, v in params.items())]
            return f"mm.Explorer({', '.join(arguments)})"
        changed = {k: repr(v) for k, v in params.items() if v != self.defaults[k]}
        arguments = [f"{k}={v}" for k, v in {**self.scene._data_arguments, **changed}.items()]
        prefix = "explore." if self.function.__module__.startswith("mlmap_core.") else ""
        return f"{prefix}{self.name}({', '.join(arguments)})"

    def frame(self, params: Params, width: int, quality: int) -> tuple[dict[str, Any], bytes]:
        """One state for the browser: the text and handles, and the picture."""
        with self.canvas(params).pixels(width) as image:
            picture = images.jpeg(image, quality)
        content: dict[str, Any] = {
            "width": width,
            "numbers": list(self.scene.numbers(params).items()),
            "sentence": self.scene.describe(params),
            "handles": dragging.describe(self.scene.handles(params)),
            "call": self.call(params),
        }
        if self.animated:
            steps = self.steps()
            content |= {
                "index": max(0, bisect.bisect_right(steps, params.step) - 1),
                "count": len(steps),
                "rate": self.frames_per_second(),
                "position": self._position(params),
            }
        return content, picture

    def export(self, file_format: str, progress: Callable[[float], None] | None = None) -> bytes:
        """The picture as PNG, SVG or PDF, or the whole animation as GIF."""
        if file_format == "gif":
            if not self.animated:
                raise ValueError(f"{self.name} is not an animation. Save it as PNG, SVG or PDF.")
            count = len(self.steps())
            stride = -(-count // GIF_FRAMES)
            frames = self._gif_frames([*range(0, count - 1, stride), count - 1], progress)
            return images.gif(frames, self.frames_per_second() / stride)
        file = io.BytesIO()
        self.canvas().savefig(file, file_format, EXPORT_WIDTH)
        return file.getvalue()

    def _gif_frames(
        self, indices: list[int], progress: Callable[[float], None] | None
    ) -> Iterator[Image.Image]:
        for done, index in enumerate(indices):
            if progress:
                progress(done / len(indices))
            params = self.at_frame(index)
            with self.canvas(params).pixels(GIF_WIDTH) as image:
                frame = images.captioned(image, (self._position(params), "#222222"))
            yield frame

    def _position(self, params: Params) -> str:
        return f"{self.scene._step_name} {params.step:,} of {self.steps()[-1]:,}"
