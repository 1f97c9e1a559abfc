"""A plane over a square floor, seen from any angle, and the bands between its level lines."""

from __future__ import annotations

import numpy as np

from ...drawing.classes import region
from ...models.checks import Array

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
    """Points of the floor (m, 2), raised to the plane with intercept and weights w. (m, 3)."""
    return np.column_stack([points, w[0] + points @ w[1:]])


def band(w: Array, low: float, high: float) -> Array:
    """The corners of the part of the floor where the plane lies between two heights."""
    return region(np.array([[0, 0, 0], [low - w[0], *-w[1:]], [w[0] - high, *w[1:]]]), 0, SQUARE)


def arrows(angles: Array, length: float) -> Array:
    """An outline from the origin for each angle in radians. Shape (arrows, 7, 2)."""
    neck = length - 0.15
    side = np.array([0.014j, neck + 0.014j, neck + 0.06j])
    outlines = np.exp(1j * angles)[:, None] * np.r_[side, length, side[::-1].conj()]
    return np.stack([outlines.real, outlines.imag], axis=-1)
