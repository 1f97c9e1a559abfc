"""One persistent figure for a scene, redrawn by blitting.

Axes, ticks and legend take tens of milliseconds to draw, and curves about one. So the former are
drawn once and kept as a background, and each frame adds only the animated artists.
"""

from __future__ import annotations

import functools
import itertools
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from .params import Params
from .scene import Scene

# Every picture has this shape. Only the resolution follows the screen, so the layout is the same
# everywhere and matplotlib's 10-point type is 17 pixels high in a picture 1,000 pixels wide.
INCHES_WIDE, INCHES_HIGH = 8.0, 3.4
BACKGROUND_BYTES = 32 * 2**20  # for all the explorers of a notebook together

# Callbacks run on another thread than cells do, and all canvases share the buffers below.
_drawing = threading.RLock()
_backgrounds: OrderedDict[tuple[int, int, Hashable], tuple[Any, int]] = OrderedDict()
_serials = itertools.count()


@functools.lru_cache(maxsize=3)
def _renderer(width: int) -> RendererAgg:
    return RendererAgg(width, round(width * INCHES_HIGH / INCHES_WIDE), width / INCHES_WIDE)


class Canvas:
    """Shows one state of a scene at a time, at any width."""

    def __init__(self, scene: Scene) -> None:
        self.figure = Figure(figsize=(INCHES_WIDE, INCHES_HIGH), facecolor="white")
        self.full_redraws = 0
        self._scene = scene
        self._serial = next(_serials)
        self._shown: Params | None = None
        FigureCanvasAgg(self.figure)
        scene._background.clear()
        scene.setup(self.figure)

    def show(self, params: Params) -> None:
        """Bring the artists to this state."""
        if params is self._shown:
            return
        declared = dict(self._scene._background)
        self._shown = None
        self.figure.stale = False
        try:
            self._scene.draw(params)
        except BaseException:
            self._scene._background.clear()  # the update was cut short, so do all of it next time
            raise
        # matplotlib marks the figure stale when an artist that is not animated changes.
        if self.figure.stale and declared == self._scene._background:
            self.drop_backgrounds()
        self._shown = params

    def drop_backgrounds(self) -> None:
        """Free this canvas's share of the cache."""
        with _drawing:
            for key in [key for key in _backgrounds if key[0] == self._serial]:
                del _backgrounds[key]

    @contextmanager
    def pixels(self, width: int) -> Iterator[Image.Image]:
        """The picture, in a shared buffer that is valid inside the `with` block only."""
        with _drawing:
            renderer = _renderer(width)
            self.figure.set_dpi(renderer.dpi)
            moving = self._moving_artists()
            self._paint_background(renderer, moving)
            for artist in moving:
                artist.draw(renderer)
            size = int(renderer.width), int(renderer.height)
            yield Image.frombuffer("RGBX", size, renderer.buffer_rgba(), "raw", "RGBX", 0, 1)  # type: ignore[arg-type]

    def savefig(self, file: IO[bytes], file_format: str, width: int) -> None:
        """A full redraw by matplotlib, with the moving artists on top as they are on screen."""
        zorders = {artist: artist.get_zorder() for artist in self._moving_artists()}
        with _drawing:
            try:
                for artist, zorder in zorders.items():
                    artist.set(zorder=zorder + 100, animated=False)
                self.figure.savefig(file, format=file_format, dpi=width / INCHES_WIDE)
            finally:
                for artist, zorder in zorders.items():
                    artist.set(zorder=zorder, animated=True)

    def _moving_artists(self) -> list[Artist]:
        return [
            artist
            for parent in (*self.figure.axes, self.figure)
            if parent.get_visible()
            for artist in sorted(parent.get_children(), key=Artist.get_zorder)
            if artist.get_animated() and artist.get_visible()
        ]

    def _paint_background(self, renderer: RendererAgg, moving: list[Artist]) -> None:
        key = self._serial, renderer.width, frozenset(self._scene._background.items())
        if key in _backgrounds:
            _backgrounds.move_to_end(key)
            renderer.restore_region(_backgrounds[key][0])
            for ax in self.figure.axes:
                ax.apply_aspect()  # a full draw would; it can move the axes
            return
        self.full_redraws += 1
        renderer.clear()
        try:
            for artist in moving:
                artist.set_visible(False)  # matplotlib draws images even when they are animated
            self.figure.draw(renderer)
        finally:
            for artist in moving:
                artist.set_visible(True)
        size = renderer.buffer_rgba().nbytes
        _backgrounds[key] = renderer.copy_from_bbox(self.figure.bbox.padded(1)), size
        while len(_backgrounds) > 2 and sum(n for _, n in _backgrounds.values()) > BACKGROUND_BYTES:
            _backgrounds.popitem(last=False)
