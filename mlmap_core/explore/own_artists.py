"""Pictures from a scene that keeps its own matplotlib artists, with `setup` and `draw`."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from mlmap_core.explore.drawing.sheet import HIGH, WIDE, Grip, Picture
from mlmap_core.explore.drawing.view import aimed
from mlmap_core.explore.rendering.geometry import DPI, Layer
from mlmap_core.explore.rendering.recorder import record

from .params import Changes, Params
from .scene import Handle, Scene

SIZE = WIDE * DPI, HIGH * DPI
MOST_BACKGROUNDS = 16


class OwnArtists:
    """Axes, ticks and legend are slow to draw, so all that is not animated is kept as one layer."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._figure = Figure(figsize=(WIDE, HIGH), dpi=DPI, facecolor="white")
        self._backgrounds: dict[Hashable, Layer] = {}
        FigureCanvasAgg(self._figure)
        scene._background.clear()
        scene.setup(self._figure)

    def picture(self, params: Params) -> Picture:
        declared = dict(self._scene._background)
        self._figure.stale = False
        try:
            self._scene.draw(params)
        except BaseException:
            self._scene._background.clear()  # the update was cut short, so do all of it next time
            raise
        # matplotlib marks the figure stale when an artist that is not animated changes.
        if self._figure.stale and declared == self._scene._background:
            self._backgrounds.clear()
        moving = [
            artist
            for parent in (*self._figure.axes, self._figure)
            if parent.get_visible()
            for artist in sorted(parent.get_children(), key=Artist.get_zorder)
            if artist.get_animated() and artist.get_visible()
        ]
        layers = [self._background(moving), *(Layer(record(artist, SIZE)) for artist in moving)]
        return Picture((WIDE, HIGH), layers, list(map(_grip, self._scene.handles(params))))

    def _background(self, moving: list[Artist]) -> Layer:
        key = frozenset(self._scene._background.items())
        if key in self._backgrounds:
            for ax in self._figure.axes:
                ax.apply_aspect()  # a full draw would; it can move the axes
            return self._backgrounds[key]
        if len(self._backgrounds) == MOST_BACKGROUNDS:
            del self._backgrounds[next(iter(self._backgrounds))]
        try:
            for artist in moving:
                artist.set_visible(False)  # matplotlib draws images even when they are animated
            self._backgrounds[key] = Layer(record(self._figure, SIZE))
        finally:
            for artist in moving:
                artist.set_visible(True)
        return self._backgrounds[key]


def _grip(handle: Handle) -> Grip:
    ax = handle.ax
    to_picture: Any = (ax.transData + ax.figure.transFigure.inverted()).frozen()
    bounds = ax.get_xbound(), ax.get_ybound()
    is_log = ax.get_xscale() == "log", ax.get_yscale() == "log"

    def drop(left: float, top: float) -> Changes:
        x, y = map(aimed, to_picture.inverted().transform((left, 1 - top)), bounds, is_log)
        along = handle.along
        return handle.move(x if "x" in along else handle.x, y if "y" in along else handle.y)

    inside = np.clip(np.nan_to_num((handle.x, handle.y)), *np.transpose(bounds))
    left, bottom = to_picture.transform(inside).round(4).tolist()
    return Grip(handle.label, left, 1 - bottom, handle.along, handle.minor, drop)
