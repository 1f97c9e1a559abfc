"""A plane over a square floor, seen from any angle, and the bands between its level lines."""

from __future__ import annotations

import numpy as np

from mlmap_core.models.checks import Array

#: The floor. Features and heights are scaled to lie between −1 and 1.
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
FLATTENING = 0.8  # the box is drawn this much lower than it is wide


def camera(turn: float, tilt: float) -> Array:
    """Rows: the directions of the screen's right, its top, and the viewer. Angles in degrees."""
    (cos, cos_tilt), (sin, sin_tilt) = (
        np.cos(np.radians([turn, tilt])),
        np.sin(np.radians([turn, tilt])),
    )
    return np.array(
        [
            [cos, -sin, 0],
            [sin * sin_tilt, cos * sin_tilt, cos_tilt],
            [-sin * cos_tilt, -cos * cos_tilt, sin_tilt],
        ]
    )


def projection(view: Array) -> Array:
    """From the box to the screen, (3, 2), zoomed so that it fits between −1 and 1 at any turn."""
    shape = np.array([1, 1, FLATTENING])
    reach = 1.42 * view[2, 2] + FLATTENING * view[1, 2]
    return (view[:2] * shape).T / (max(reach, 1.05) + 0.08)


def lifted(points: Array, w: Array) -> Array:
    """Points of the floor (..., 2), raised to the plane with intercept and weights w. (..., 3)."""
    return np.concatenate([points, w[0] + points @ w[1:, None]], axis=-1)


def bands(w: Array, levels: Array) -> tuple[Array, Array]:
    """The parts of the floor between one level line and the next, and the lower level of each.

    Two paths lead round the floor from its lowest corner to its highest. A band runs up a stretch
    of one and back down the other. Outlines have shape (bands, 6, 2), and may repeat a corner.
    """
    heights = lifted(SQUARE, w)[:, 2]
    lowest = heights.argmin()
    met = (levels[1:] > heights.min()) & (levels[:-1] <= heights.max())
    lows, highs = levels[:-1][met], levels[1:][met]
    if np.ptp(heights) < 1e-12:
        return SQUARE[None], lows[:1]
    sides = []
    for way in (1, -1):
        path = (lowest + way * np.arange(3)) % 4
        rising = heights[path] + 1e-13 * np.arange(3)  # an edge may be level
        stops = np.column_stack([lows, np.clip(rising[1], lows, highs), highs])[:, ::way]
        sides.append(np.stack([np.interp(stops, rising, x) for x in SQUARE[path].T], axis=-1))
    return np.concatenate(sides, axis=1), lows
