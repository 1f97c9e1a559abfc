"""Take an explorer through every preset, control, button and handle, to test it or to look at it.

    python -m tools.explorer_tour mle_vs_map --out pictures [--presets] [--narrow | --slide]

writes sheets of all the pictures with their readouts, and lists labels that overlap or are cut off.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from mlmap_core import Explorer, explore
from mlmap_core.explore import exports
from mlmap_core.explore.controls import Checkbox, Choice, Control, Slider
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import USUAL, Picture, Sheet
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.rendering import replay
from mlmap_core.explore.rendering.geometry import Operation
from mlmap_core.explore.rendering.replay import UNITS_A_POINT, UNITS_AN_INCH

Inches = tuple[float, float]

WIDTH = 640
SMALLEST_ON_A_SLIDE = 6.9, 2.3  # inches, as in widgets/js/explorer/slide_room.js


def ends(control: Control) -> list[Any]:
    """The extreme values of a control, or all its options. A text box has none."""
    if isinstance(control, Slider):
        return [control.low, control.high]
    if isinstance(control, Choice) and control.spec()["kind"] == "choice":
        return list(control.by_label.values())
    return [False, True] if isinstance(control, Checkbox) else []


def sliders(explorer: Explorer) -> dict[str, Slider]:
    return {n: c for n, c in state_of(explorer).controls().items() if isinstance(c, Slider)}


def starting_points(explorer: Explorer) -> Iterator[None]:
    """The start, then each preset; in an animation, halfway through."""
    for preset in (None, *explorer.presets):
        explorer.preset(preset) if preset else explorer.reset()
        if steps := list(state_of(explorer).steps()):
            explorer.set(step=int(steps[len(steps) // 2]))
        yield


def enable(explorer: Explorer, name: str) -> None:
    """Go to the first starting point at which this control is enabled."""
    for _ in starting_points(explorer):
        if name not in state_of(explorer).frame().disabled:
            return
    raise AssertionError(f"No preset enables the control {name!r}.")


def preset_tour(explorer: Explorer) -> Iterator[str]:
    yield "start"
    for preset in (None, *explorer.presets):
        if preset:
            explorer.preset(preset)
            yield f"preset {preset}"
        if state_of(explorer).animated:
            explorer.set(step=10**9)
            yield f"last step of {preset or 'the start'}"


def tour(explorer: Explorer) -> Iterator[str]:
    """Put the explorer in one state after another, and yield what was done."""
    state = state_of(explorer)
    controls = state.controls()
    yield from preset_tour(explorer)
    for name, control in controls.items():
        enable(explorer, name)
        for value in ends(control):
            explorer.set(**{name: value})
            yield f"{name}={value!r}"
    for side, word in [(0, "low"), (-1, "high")]:
        explorer.reset()
        for name, slider in sliders(explorer).items():
            explorer.set(**{name: ends(slider)[side]})
        yield f"all sliders {word}"
    explorer.reset()
    for label in state.scene.buttons():
        press(explorer, label)
        yield f"button {label}"
    explorer.reset()
    for label in handle_labels(explorer):
        for corner in [(0, 0), (1, 1)]:
            explorer.reset()
            state.drag(label, *corner)
            yield f"{label} to {corner}"


def press(explorer: Explorer, label: str) -> None:
    explorer.set(**state_of(explorer).scene.buttons()[label](explorer.params))


def handle_labels(explorer: Explorer) -> list[str]:
    """With one standing for all the minor ones."""
    handles = state_of(explorer).frame().picture.handles
    return [h.label for h in handles if not h.minor] + [h.label for h in handles if h.minor][:1]


def panels(explorer: Explorer) -> list[Panel]:
    """What the scene plots now, in the data's units: each panel's `marks` and `rings`."""
    state_of(explorer).scene.plot(explorer.params, sheet := Sheet())
    return sheet._panels


def plotted(explorer: Explorer, label: str) -> Any:
    """The points, (n, 2), of the last mark that has this label."""
    keys = [key for panel in panels(explorer) for key in panel.labelled]
    return [mark.points for name, mark in keys if name.strip() == label][-1]


def handle(explorer: Explorer, label: str) -> Any:
    """A handle in the data's units, with its `x`, `y` and `move`."""
    return next(r for panel in panels(explorer) for r in panel.handles if r.label == label)


def _drawn(explorer: Explorer, narrow: bool = False, inches: Inches = USUAL) -> Picture:
    sheet = Sheet(narrow, inches)
    state_of(explorer).scene.plot(explorer.params, sheet)
    return sheet.picture({})


def picture(
    explorer: Explorer, width: int = WIDTH, *, narrow: bool = False, inches: Inches = USUAL
) -> Image.Image:
    drawn = _drawn(explorer, narrow, inches)
    return replay.pixels(drawn.layers, drawn.inches, width)


def _texts(drawn: Picture) -> list[Operation]:
    return [each for layer in drawn.layers for each in layer.operations if "text" in each]


def _box(text: Operation) -> Bbox:
    corners = np.array([(0, -0.1), (0, 0.7), (1, -0.1), (1, 0.7)]) * (text["length"], text["size"])
    placed = Affine2D().rotate_deg(text["angle"]).translate(text["x"], text["y"]).transform(corners)
    return Bbox([placed.min(axis=0), placed.max(axis=0)]).padded(-UNITS_A_POINT / 2)


def label_problems(
    explorer: Explorer, *, narrow: bool = False, inches: Inches = USUAL
) -> list[str]:
    """Labels that overlap, leave the picture or are too small, or that a slide cuts short."""
    drawn = _drawn(explorer, narrow, inches)
    texts = _texts(drawn)
    cut = {text["text"] for text in texts if inches != USUAL and text["text"].endswith("…")}
    if cut:
        cut -= {text["text"] for text in _texts(_drawn(explorer))}
    boxes = [(text["text"], _box(text)) for text in texts if text["text"].strip()]
    page = Bbox.from_bounds(0, 0, *np.multiply(drawn.inches, UNITS_AN_INCH))
    outside = [name for name, box in boxes if not all(page.contains(*c) for c in box.corners())]
    return [
        *(f"{name!r} is cut short" for name in sorted(cut)),
        *(f"{name!r} leaves the picture" for name in outside),
        *(
            f"{a!r} overlaps {b!r}"
            for (a, box_a), (b, box_b) in itertools.combinations(boxes, 2)
            if box_a.overlaps(box_b)
        ),
        *(f"{t['text']!r} is below 9 points" for t in texts if t["size"] < 9 * UNITS_A_POINT),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", choices=dir(explore))
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--presets", action="store_true", help="stop after the presets")
    layouts = parser.add_mutually_exclusive_group()
    layouts.add_argument("--narrow", action="store_true", help="with the panels stacked")
    layouts.add_argument("--slide", action="store_true", help="in the least room on a slide")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    explorer, tiles, narrow = getattr(explore, arguments.name)(), [], arguments.narrow
    layout = {"narrow": narrow, "inches": SMALLEST_ON_A_SLIDE if arguments.slide else USUAL}
    prefix = arguments.name + "-narrow" * narrow + "-slide" * arguments.slide
    width, columns = (WIDTH // 2, 4) if narrow else (WIDTH, 2)
    for stop in (preset_tour if arguments.presets else tour)(explorer):
        caption = (stop, "#b3261e"), (explorer.readout.replace("\n", " | "), "#222222")
        tiles.append(exports.captioned(picture(explorer, width, **layout), *caption))
        for problem in label_problems(explorer, **layout):
            print(f"{stop}: {problem}")
    height = max(tile.height for tile in tiles)
    for first in range(0, len(tiles), 8):
        sheet = Image.new("RGB", (columns * width, 8 // columns * height), "white")
        for index, tile in enumerate(tiles[first : first + 8]):
            sheet.paste(tile, (index % columns * width, index // columns * height))
        name = f"{prefix}-{first // 8 + 1}.png"
        sheet.save(arguments.out / name)
        print(arguments.out / name)


if __name__ == "__main__":
    main()
