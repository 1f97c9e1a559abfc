"""What the browser benchmarks show beside the explorers. These run in the notebook's kernel."""

from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib_inline.backend_inline import set_matplotlib_formats

from mlmap_core import explore
from mlmap_core.widgets.canvas import INCHES_HIGH, INCHES_WIDE
from mlmap_core.widgets.params import Params


def label_only() -> ipywidgets.Widget:
    """A slider that only changes a line of text: no widget can answer faster."""
    slider, label = ipywidgets.FloatSlider(step=0.1), ipywidgets.Label("0")
    slider.observe(lambda change: setattr(label, "value", f"{change.new:.1f}"), "value")
    return ipywidgets.VBox([slider, label.add_class("reference")])


def interact(name: str, width: int, pixel_ratio: int) -> None:
    """The explorer's scene and first slider, drawn the usual way: on a new figure each time."""
    explorer = getattr(explore, name)()
    scene = explorer._state.scene
    control = next(key for key, slider in explorer._panel.sliders.items() if not slider.disabled)
    slider = scene.controls()[control]
    slider.value = explorer._panel.sliders[control].value

    def draw(value: float) -> None:
        params = explorer._resolve({control: value})
        figure = plt.figure(figsize=(INCHES_WIDE, INCHES_HIGH), dpi=width / INCHES_WIDE)
        scene._background.clear()
        scene.setup(figure)
        scene.draw(params)
        plt.show()

    plt.close(plt.figure())  # starts the inline backend, which would reset the format
    set_matplotlib_formats("retina" if pixel_ratio == 2 else "png")
    ipywidgets.interact(draw, value=slider)


def long_run(name: str) -> ipywidgets.Widget:
    """The animation with 240 frames, made by going through its own frames again and again."""
    explorer = getattr(explore, name)()
    state = explorer._state
    steps, frame = list(state.steps()), state.frame

    def repeating(params: Params, width: int, quality: int) -> tuple[dict[str, Any], bytes]:
        content, picture = frame(params | {"step": steps[params.step % len(steps)]}, width, quality)
        return content | {"index": params.step, "position": f"frame {params.step}"}, picture

    state.steps, state.frame = lambda: range(240), repeating
    return explorer
