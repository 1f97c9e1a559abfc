"""A picture as plain data: layers of operations, each a path, a line of text or an image.

Geometry is worked out in pixels at `DPI`, from the bottom left, and stored as whole numbers of
units. widgets/js/explorer/types.js lists the fields of each operation.
"""

import base64
import hashlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Bbox, Transform
from numpy.typing import NDArray

Array = NDArray[np.float64]
Operation = dict[str, Any]

DPI = 144
UNITS_A_PIXEL = 8
FAR = 4000  # pixels. Paths are cut here, well outside any picture.
CODES = {"M": 1, "L": 2, "Q": 3, "C": 4, "Z": 79}  # matplotlib's, by the letters of SVG
_LETTERS = bytes.maketrans(bytes(CODES.values()), "".join(CODES).encode())


class Layer:
    """Operations that change together. The page is sent each layer once, and knows it by `id`."""

    __slots__ = ("id", "json")

    def __init__(self, operations: Sequence[Operation]) -> None:
        self.json = json.dumps(operations, separators=(",", ":"))
        self.id = hashlib.blake2b(self.json.encode(), digest_size=6).hexdigest()

    @property
    def operations(self) -> list[Operation]:
        return json.loads(self.json)


def units(pixels: float) -> int:
    return round(pixels * UNITS_A_PIXEL)


def moves(points: Array) -> list[int]:
    """(n, 2) pixels as the move from each point to the next: small numbers, which compress well."""
    whole = np.rint(points * UNITS_A_PIXEL).astype(np.int64).ravel()
    whole[2:] -= whole[:-2].copy()
    return whole.tolist()


def places(steps: Sequence[int]) -> Array:
    """The points, in units, to which these `moves` lead."""
    return np.reshape(steps, (-1, 2)).cumsum(axis=0).astype(float)


def outline(path: Path, transform: Transform | None = None, *, filled: bool) -> Operation:
    """A path without its gaps, its far-off parts, and points that make no visible difference."""
    straight = path.codes is None or np.max(path.codes, initial=0) <= Path.LINETO
    path = path.cleaned(
        transform,
        remove_nans=True,
        clip=None if filled or not straight else (-FAR, -FAR, FAR, FAR),
        simplify=bool(straight) and len(path) > 24,
        curves=True,
    )
    points, codes = np.asarray(path.vertices)[:-1], np.asarray(path.codes)[:-1]  # less the STOP
    if not straight:  # a closing point may hold anything, so give it that of its polygon's start
        starts = np.maximum.accumulate(np.where(codes == Path.MOVETO, np.arange(len(codes)), 0))
        points = np.where((codes == Path.CLOSEPOLY)[:, None], points[starts], points)
    if len(points) and np.abs(points).max() > FAR + 2:
        path = Path(points, codes).clip_to_bbox(Bbox([(-FAR, -FAR), (FAR, FAR)]))
        points = np.asarray(path.vertices)
        codes = np.asarray(path.codes if len(points) else [], dtype=np.uint8)
    return {"codes": codes.tobytes().translate(_LETTERS).decode(), "path": moves(points)}


def image(rgba: NDArray[np.uint8], corner: Array, across: Array, up: Array) -> Operation:
    """Pixels, bottom row first, stretched from `corner` along two edges."""
    return {
        "image": base64.b64encode(rgba.tobytes()).decode("ascii"),
        "columns": rgba.shape[1],
        "rows": rgba.shape[0],
        "edges": [units(value) for value in (*across, *up, *corner)],
    }
