"""Short labels that move, drawn as outlines: matplotlib would lay out text anew in every frame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, IdentityTransform

from ...drawing.style import INK


def lettering(
    ax: Axes, labels: Iterable[str], size: float, weight: Literal["normal", "bold"] = "normal"
) -> PathCollection:
    """One artist for all the labels. `set_offsets` places their centres, in data units."""
    outlines = []
    for text in labels:
        outline = TextPath((0, 0), text, size=size, prop=FontProperties(weight=weight))
        box = outline.get_extents()
        centring = Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2)
        outlines.append(centring.transform_path(outline))
    artist = PathCollection(outlines, sizes=[1], offset_transform=ax.transData)  # in points
    artist.set(transform=IdentityTransform(), facecolor=INK, linewidth=0, zorder=6, animated=True)
    ax.add_collection(artist, autolim=False)
    artist.set_clip_on(False)
    return artist
