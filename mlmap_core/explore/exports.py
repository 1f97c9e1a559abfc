"""An explorer's picture as a file: always wide, and on white."""

import io
from collections.abc import Callable
from pathlib import Path
from textwrap import wrap

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from .drawing.style import INK
from .frames import Frame
from .rendering import replay
from .state import State

Progress = Callable[[float], None]

FORMATS = ("png", "svg", "pdf", "gif")
STILL_WIDTH, EXPORT_WIDTH, GIF_WIDTH = 960, 1920, 800
GIF_FRAMES, GIF_RATE = 120, 30  # at most
FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
LINE_LENGTH = 98  # characters. A line is 60 em long, and a digit 0.64.
STILL_HINT = "A still picture. Run this cell in JupyterLab to use the controls."


def pixels(frame: Frame, width: int) -> Image.Image:
    return replay.pixels(frame.picture.layers, frame.picture.inches, width)


def still(state: State) -> bytes:
    """A small PNG that stands in for an explorer where there is no kernel."""
    frame, file = state.frame(narrow=False), io.BytesIO()
    paragraphs = [*((line, INK) for line in frame.readout.splitlines()), (STILL_HINT, "#666666")]
    _palette(captioned(pixels(frame, STILL_WIDTH), *paragraphs)).save(file, "PNG")
    return file.getvalue()


def export(state: State, file_format: str, progress: Progress = lambda _: None) -> bytes:
    """The picture as PNG, SVG or PDF, or the whole animation as a GIF that rests at its end."""
    with state.lock:
        frame, file = state.frame(narrow=False), io.BytesIO()
        if file_format != "gif":
            replay.save(frame.picture.layers, frame.picture.inches, file, file_format, EXPORT_WIDTH)
            return file.getvalue()
        if not state.animated:
            raise ValueError(f"{state.name} is not an animation. Save it as PNG, SVG or PDF.")
        count, pages = len(state.steps()), []
        stride = -(-count // GIF_FRAMES)
        for index in [*range(0, count - 1, stride), count - 1]:
            progress(index / count)
            page = state.frame_at(state.params | {"step": state.step_at(index)}, narrow=False)
            pages.append(_palette(captioned(pixels(page, GIF_WIDTH), (page.position, INK))))
    first, *rest = pages
    durations = [1000 / min(GIF_RATE, frame.rate / stride)] * len(rest) + [1500]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def captioned(image: Image.Image, *paragraphs: tuple[str, str]) -> Image.Image:
    """A copy of the picture with paragraphs, each a text and its colour, written below it."""
    size = round(image.width / 62)
    font, margin, leading = ImageFont.truetype(FONT, size), size, round(1.4 * size)
    lines = [(line, colour) for text, colour in paragraphs for line in wrap(text, LINE_LENGTH)]
    page = Image.new("RGB", (image.width, image.height + leading * len(lines) + margin), "white")
    page.paste(image)
    pen = ImageDraw.Draw(page)
    for row, (line, colour) in enumerate(lines):
        pen.text((margin, image.height + margin // 2 + row * leading), line, colour, font)
    return page


def _palette(image: Image.Image) -> Image.Image:
    reduced = image.convert("RGB").quantize(255, Image.Quantize.FASTOCTREE)
    # Quantizing averages the white page with its near neighbours, which would leave it grey.
    reduced.putpalette([255 if level > 251 else level for level in reduced.getpalette() or ()])
    return reduced
