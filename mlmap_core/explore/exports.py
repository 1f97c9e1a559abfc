"""An explorer's picture as a file: always wide, and on white."""

import io
from collections.abc import Callable, Iterator

from PIL import Image

from . import images
from .frames import Frame
from .rendering import replay
from .state import State

FORMATS = ("png", "svg", "pdf", "gif")
STILL_WIDTH, EXPORT_WIDTH, GIF_WIDTH = 960, 1920, 800
GIF_FRAMES, GIF_RATE = 120, 30  # at most


def pixels(frame: Frame, width: int) -> Image.Image:
    return replay.pixels(frame.picture.layers, frame.picture.inches, width)


def still(state: State) -> bytes:
    frame = state.frame(narrow=False)
    return images.still(pixels(frame, STILL_WIDTH), frame.readout)


def export(
    state: State, file_format: str, progress: Callable[[float], None] | None = None
) -> bytes:
    """The picture as PNG, SVG or PDF, or the whole animation as GIF."""
    with state.lock:
        frame = state.frame(narrow=False)
        if file_format != "gif":
            file = io.BytesIO()
            replay.save(frame.picture.layers, frame.picture.inches, file, file_format, EXPORT_WIDTH)
            return file.getvalue()
        if not state.animated:
            raise ValueError(f"{state.name} is not an animation. Save it as PNG, SVG or PDF.")
        count = len(state.steps())
        stride = -(-count // GIF_FRAMES)
        pages = _pages(state, [*range(0, count - 1, stride), count - 1], progress)
        return images.gif(pages, min(GIF_RATE, frame.rate / stride))


def _pages(
    state: State, indices: list[int], progress: Callable[[float], None] | None
) -> Iterator[Image.Image]:
    for done, index in enumerate(indices):
        if progress:
            progress(done / len(indices))
        frame = state.frame_at(state.params | {"step": state.step_at(index)}, narrow=False)
        yield images.captioned(pixels(frame, GIF_WIDTH), (frame.position, "#222222"))
