"""Geometry painted by matplotlib, for stills, downloads and GIFs."""

import base64
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from .geometry import CODES, DPI, UNITS_A_PIXEL, Layer, Operation, places
from .tracing import drawable

UNITS_AN_INCH = DPI * UNITS_A_PIXEL
UNITS_A_POINT = UNITS_AN_INCH / 72


def pixels(layers: Sequence[Layer], inches: tuple[float, float], width: int) -> Image.Image:
    """The layers on white, `width` pixels wide."""
    dpi = width / inches[0]
    renderer = RendererAgg(width, round(inches[1] * dpi), dpi)
    np.asarray(renderer.buffer_rgba())[:] = 255
    Replay(layers).draw(renderer)
    return Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")


def save(
    layers: Sequence[Layer], inches: tuple[float, float], file: IO[bytes], format: str, width: int
) -> None:
    """Write a PNG, an SVG or a PDF."""
    figure = Figure(figsize=inches)
    figure.add_artist(Replay(layers))
    figure.savefig(file, format=format, dpi=width / inches[0], facecolor="white")


class Replay(Artist):
    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self.layers = layers

    def draw(self, renderer: RendererBase) -> None:
        scale = Affine2D().scale(float(np.asarray(renderer.points_to_pixels(1))) / UNITS_A_POINT)
        for operation in (each for layer in self.layers for each in layer.operations):
            gc = renderer.new_gc()
            if "clip" in operation:
                gc.set_clip_rectangle(Bbox.from_bounds(*operation["clip"]).transformed(scale))
            paint = _text if "text" in operation else _image if "image" in operation else _path
            paint(operation, renderer, gc, scale)
            gc.restore()


def _path(path: Operation, renderer: Any, gc: GraphicsContextBase, scale: Affine2D) -> None:
    if not path["codes"]:
        return
    points, letters = places(path["path"]), path["codes"]
    if path.get("closed"):
        ends = [index for index, letter in enumerate(letters + "M") if index and letter == "M"]
        points = np.insert(points, ends, 0, axis=0)
        letters = letters.replace("M", "ZM")[1:] + "Z"
    shape = Path(points, [CODES[letter] for letter in letters])
    face = to_rgba(path["fill"]) if "fill" in path else None
    gc.set_linewidth(path.get("width", 0) / UNITS_A_POINT)
    if "stroke" in path:
        gc.set_foreground(path["stroke"])
        gc.set_capstyle(path["cap"])
        gc.set_joinstyle(path["join"])
    if "dashes" in path:
        gc.set_dashes(0, np.divide(path["dashes"], UNITS_A_POINT))
    if "at" not in path:
        renderer.draw_path(gc, shape, scale, face)
    elif "percents" not in path:
        renderer.draw_markers(gc, shape, scale, Path(places(path["at"])), scale, face)
    else:
        for place, percent in zip(places(path["at"]), path["percents"], strict=True):
            sized = Affine2D().scale(percent / 100).translate(*place) + scale
            renderer.draw_path(gc, shape, sized.frozen(), face)


def _text(text: Operation, renderer: Any, gc: GraphicsContextBase, scale: Affine2D) -> None:
    x, y = scale.transform((text["x"], text["y"]))
    if renderer.flipy():
        y = renderer.get_canvas_width_height()[1] - y
    font = FontProperties(
        family=["DejaVu Sans"],
        size=text["size"] / UNITS_A_POINT,
        weight="bold" if text["bold"] else "normal",
        style="italic" if text["italic"] else "normal",
    )
    gc.set_foreground(text["fill"])
    renderer.draw_text(gc, x, y, drawable(text["text"], font), font, text["angle"])


def _image(image: Operation, renderer: Any, gc: GraphicsContextBase, scale: Affine2D) -> None:
    shape = image["columns"], image["rows"]
    source = Image.frombytes("RGBA", shape, base64.b64decode(image["image"]))
    square = Affine2D.from_values(*image["edges"]) + scale
    box = Path.unit_rectangle().get_extents(square)
    if (box := Bbox.intersection(box, gc.get_clip_rectangle() or box)) is None:  # type: ignore[assignment]
        return
    zoom = renderer.get_image_magnification()
    size = [max(1, round(zoom * side)) for side in box.size]
    to_page = Affine2D().scale(1 / zoom).translate(*box.p0)
    to_source = to_page + square.inverted() + Affine2D().scale(*shape)
    # A few large cells keep their edges. An image with fine detail is smoothed.
    is_coarse = size[0] > 3 * shape[0] or size[1] > 3 * shape[1]
    resample = Image.Resampling.NEAREST if is_coarse else Image.Resampling.BILINEAR
    matrix = tuple(to_source.get_matrix()[:2].flat)
    placed = source.transform((size[0], size[1]), Image.Transform.AFFINE, matrix, resample)
    renderer.draw_image(gc, *box.p0, np.array(placed))
