"""The level lines of a surface."""

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.explore.drawing.panel import parted
from mlmap_core.explore.rendering.geometry import Array


def level_lines(x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: ArrayLike) -> Array:
    """For `Panel.contours`. `z[j, i]` is the height at `(x[i], y[j])`, as for `ax.contour`."""
    tracer = contourpy.contour_generator(x, y, z, line_type="Separate")
    return parted([line for level in np.ravel(levels) for line in tracer.lines(level)])


def levels_above(x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: ArrayLike) -> list[Array]:
    """For each level, the outline of where `z` is above it, for `Panel.fill`."""
    tracer = contourpy.contour_generator(x, y, z, fill_type="OuterOffset")
    return [
        parted(
            ring
            for points, offsets in zip(*tracer.filled(level, np.inf), strict=True)
            for ring in np.split(points, offsets[1:-1])
        )
        for level in np.ravel(levels)
    ]
