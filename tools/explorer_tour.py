"""Take an explorer through every preset, control, button and handle, to test it or to look at it.

    python -m tools.explorer_tour mle_vs_map --out pictures

writes sheets of all the pictures with their readouts, and lists labels that overlap or are cut off.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ipywidgets
from matplotlib.text import Text
from PIL import Image

from mlmap_core import Explorer, explore
from mlmap_core.widgets import controls, dragging, images

WIDTH = 640


def ends(widget: ipywidgets.ValueWidget) -> list[Any]:
    """The extreme values of a control, or all its options. A text box has none."""
    if isinstance(widget, controls.SLIDERS):
        return list(controls.span(widget))
    if isinstance(widget, ipywidgets.Dropdown):
        return list(controls.options(widget))
    return [False, True] if isinstance(widget, ipywidgets.Checkbox) else []


def starting_points(explorer: Explorer) -> Iterator[None]:
    """The start, then each preset; in an animation, halfway through."""
    for preset in (None, *explorer.presets):
        explorer.preset(preset) if preset else explorer.reset()
        if steps := list(explorer._state.steps()):
            explorer.set(step=int(steps[len(steps) // 2]))
        yield


def enable(explorer: Explorer, name: str) -> None:
    """Go to the first starting point at which this control is enabled."""
    for _ in starting_points(explorer):
        if not explorer._panel.widgets[name].disabled:
            return
    raise AssertionError(f"No preset enables the control {name!r}.")


def tour(explorer: Explorer) -> Iterator[str]:
    """Put the explorer in one state after another, and yield what was done."""
    yield "start"
    for preset in (None, *explorer.presets):
        if preset:
            explorer.preset(preset)
            yield f"preset {preset}"
        if explorer._state.animated:
            explorer.set(step=10**9)
            yield f"last step of {preset or 'the start'}"
    for name, widget in explorer._panel.widgets.items():
        enable(explorer, name)
        for value in ends(widget):
            explorer.set(**{name: value})
            yield f"{name}={value!r}"
    for side, word in [(0, "low"), (-1, "high")]:
        explorer.reset()
        for name, widget in explorer._panel.sliders.items():
            explorer.set(**{name: ends(widget)[side]})
        yield f"all sliders {word}"
    explorer.reset()
    for label, action in explorer._state.scene.buttons().items():
        explorer.set(**action(explorer.params))
        yield f"button {label}"
    for label in handle_labels(explorer):
        for corner in [(0, 0), (1, 1)]:
            explorer.reset()
            drag(explorer, label, *corner)
            yield f"{label} to {corner}"


def handle_labels(explorer: Explorer) -> list[str]:
    """The handles at the start, with one standing for all the minor ones."""
    explorer.reset()
    handles = explorer._state.scene.handles(explorer.params)
    return [h.label for h in handles if not h.minor] + [h.label for h in handles if h.minor][:1]


def drag(explorer: Explorer, label: str, left: float, top: float) -> None:
    handle = explorer._state.handle(label)
    assert handle, f"There is no handle {label!r}."
    changes = dragging.drop(handle, left, top)
    explorer.set(**explorer._panel.snapped(changes))


def picture(explorer: Explorer, width: int = WIDTH) -> Image.Image:
    """The blitted frame, before compression."""
    with explorer._state.canvas().pixels(width) as image:
        return image.convert("RGB")


def label_problems(explorer: Explorer) -> list[str]:
    """Labels that overlap, leave the picture, are too small or are mathtext."""
    figure: Any = explorer._state.canvas().figure  # Any, for matplotlib's private methods
    figure.set_dpi(100)
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for ax in filter(lambda ax: ax.get_visible(), figure.axes):
        ax.apply_aspect()
        texts += [child for child in ax.get_children() if isinstance(child, Text)]
        texts += ax.get_legend().get_texts() if ax.get_legend() else []
        for axis in (ax.xaxis, ax.yaxis):
            if ax.axison and axis.get_visible():
                ticks = axis._update_ticks()
                axis._update_label_position(figure.canvas.get_renderer())
                texts += [axis.label, *(t for tick in ticks for t in (tick.label1, tick.label2))]
    for legend in figure.legends:
        legend.draw(figure.canvas.get_renderer())  # which places its labels
    shown = [text for text in texts if text.get_visible() and text.get_text().strip()]
    boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in shown]
    outside = [n for n, box in boxes if not all(figure.bbox.contains(*c) for c in box.corners())]
    return [
        *(f"{name!r} leaves the picture" for name in outside),
        *(
            f"{a!r} overlaps {b!r}"
            for (a, box_a), (b, box_b) in itertools.combinations(boxes, 2)
            if box_a.overlaps(box_b)
        ),
        *(f"{t.get_text()!r} is below 9 points" for t in shown if t.get_fontsize() < 9),
        *(f"{t.get_text()!r} is mathtext" for t in shown if t._preprocess_math(t.get_text())[1]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", choices=dir(explore))
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    explorer, tiles = getattr(explore, arguments.name)(), []
    for stop in tour(explorer):
        caption = (stop, "#b3261e"), (explorer.readout.replace("\n", " | "), "#222222")
        tiles.append(images.captioned(picture(explorer), *caption))
        for problem in label_problems(explorer):
            print(f"{stop}: {problem}")
    height = max(tile.height for tile in tiles)
    for first in range(0, len(tiles), 8):
        sheet = Image.new("RGB", (2 * WIDTH, 4 * height), "white")
        for index, tile in enumerate(tiles[first : first + 8]):
            sheet.paste(tile, (index % 2 * WIDTH, index // 2 * height))
        sheet.save(path := arguments.out / f"{arguments.name}-{first // 8 + 1}.png")
        print(path)


if __name__ == "__main__":
    main()
