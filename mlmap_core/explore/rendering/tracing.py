"""A matplotlib renderer that writes down what an artist draws."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, findfont, get_font, weight_dict
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from . import geometry
from .geometry import DPI, FAR, Operation, units

MOST_OPERATIONS = 2000


class NotGeometry(Exception):
    """The page has no operation for this: a hatch, a gradient, or a mesh of thousands of cells."""


def trace(artist: Artist, size: tuple[float, float]) -> list[Operation]:
    """What an artist draws on a figure of this size in pixels; if need be, as an image."""
    tracer = Tracer(size)
    try:
        artist.draw(tracer)
    except NotGeometry:
        return _painted(artist, size)
    return tracer.operations


def drawable(text: str, font: FontProperties) -> str:
    """The text with a box for each letter that the font lacks. matplotlib would warn of each.

    The page can draw any script. The box is about as wide as a Chinese character, so it also
    serves to measure the text.
    """
    if text.isascii() and text.isprintable():
        return text
    face = get_font(findfont(font))
    return "".join(letter if face.get_char_index(ord(letter)) else "□" for letter in text)


def _painted(artist: Artist, size: tuple[float, float]) -> list[Operation]:
    painter = RendererAgg(int(size[0]), int(size[1]), DPI)
    artist.draw(painter)
    page = Image.fromarray(np.asarray(painter.buffer_rgba())[::-1])
    if (inked := page.getbbox()) is None:
        return []
    part = page.crop(inked)
    return [geometry.image(np.asarray(part), np.array(inked[:2]), *np.diag(part.size))]


class Tracer(RendererBase):
    def __init__(self, size: tuple[float, float]) -> None:
        super().__init__()
        self.width, self.height = size
        self.dpi = DPI
        self.operations: list[Operation] = []

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return np.multiply(points, DPI / 72)

    def flipy(self) -> bool:
        return False

    def option_scale_image(self) -> bool:
        return True

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        measured = s if ismath else drawable(s, prop)
        return super().get_text_width_height_descent(measured, prop, ismath)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if len(path):
            shape = geometry.outline(path, transform, filled=rgbFace is not None)
            self._add(gc, self._pen(gc, rgbFace) | shape)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        points = trans.transform(path.vertices)
        points = points[(np.abs(points) < FAR).all(axis=1)]
        shape = geometry.outline(marker_path, marker_trans, filled=True)
        self._add(gc, self._pen(gc, rgbFace) | shape | {"at": geometry.moves(points)})

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        if transform:  # matplotlib then leaves the alpha to us as well
            im = (im * (1, 1, 1, gc.get_alpha())).astype(np.uint8)
        stretch = transform or Affine2D().scale(im.shape[1], im.shape[0])
        origin, across, up = stretch.transform([(0, 0), (1, 0), (0, 1)])
        self._add(gc, geometry.image(im, origin + (x, y), across - origin, up - origin))

    def draw_gouraud_triangles(self, *_: Any, **__: Any) -> None:
        raise NotGeometry

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:  # as outlines
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        weight = prop.get_weight()
        text = {
            "text": s,
            "x": units(x),  # of the left end of the baseline
            "y": units(y),
            "angle": float(angle),
            "size": units(self.points_to_pixels(prop.get_size_in_points())),
            "bold": int(weight_dict.get(str(weight), weight)) >= 600,
            "italic": prop.get_style() != "normal",
            "fill": to_hex(gc.get_rgb(), keep_alpha=True),
            # The page's font may be narrower than ours. This share of the gap goes on the left.
            "length": units(self.get_text_width_height_descent(s, prop, False)[0]),
            "align": {"left": 0, "right": 1}.get(mtext.get_ha(), 0.5) if mtext else 0.5,
        }
        self._add(gc, text)

    def _pen(self, gc: GraphicsContextBase, face: Any) -> Operation:
        if gc.get_hatch():
            raise NotGeometry
        pen: Operation = {}
        if face is not None and (len(face) == 3 or gc.get_forced_alpha()):
            face = (*face[:3], gc.get_alpha())
        if face is not None and face[3]:
            pen["fill"] = to_hex(face, keep_alpha=True)
        if gc.get_linewidth() and gc.get_rgb()[3]:
            pen["stroke"] = to_hex(gc.get_rgb(), keep_alpha=True)
            pen["width"] = units(self.points_to_pixels(gc.get_linewidth()))
            pen["cap"], pen["join"] = gc.get_capstyle(), gc.get_joinstyle()
            if (dashes := gc.get_dashes()[1]) is not None:
                pen["dashes"] = list(map(units, self.points_to_pixels(dashes)))
        return pen

    def _add(self, gc: GraphicsContextBase, operation: Operation) -> None:
        if gc.get_clip_path()[0] is not None or len(self.operations) == MOST_OPERATIONS:
            raise NotGeometry
        if (box := gc.get_clip_rectangle()) is not None:
            operation["clip"] = list(map(units, box.bounds))
        self.operations.append(operation)
