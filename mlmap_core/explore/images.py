"""Pixels to files: the still for a saved notebook, and GIFs."""

import io
from collections.abc import Iterable
from pathlib import Path
from textwrap import wrap

import matplotlib
from PIL import Image, ImageDraw, ImageFont

FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
LINE_LENGTH = 98  # characters. A line is 60 em long, and a digit 0.64.
STILL_HINT = "A still picture. Run this cell in JupyterLab to use the controls."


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


def still(image: Image.Image, readout: str) -> bytes:
    """A small PNG that stands in for an explorer where there is no kernel."""
    paragraphs = [(line, "#222222") for line in readout.splitlines()]
    file = io.BytesIO()
    _palette(captioned(image, *paragraphs, (STILL_HINT, "#666666"))).save(file, "PNG")
    return file.getvalue()


def gif(frames: Iterable[Image.Image], frames_per_second: float) -> bytes:
    """A looping GIF that rests on its last frame."""
    first, *rest = (_palette(frame) for frame in frames)
    durations = [1000 / frames_per_second] * len(rest) + [1500]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _palette(image: Image.Image) -> Image.Image:
    reduced = image.convert("RGB").quantize(255, Image.Quantize.FASTOCTREE)
    # Quantizing averages the white page with its near neighbours, which would leave it grey.
    reduced.putpalette([255 if level > 251 else level for level in reduced.getpalette() or ()])
    return reduced
