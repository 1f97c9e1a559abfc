"""The two things that explorers are timed against. These run in the notebook's kernel."""

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib_inline.backend_inline import set_matplotlib_formats

from mlmap_core import explore
from mlmap_core.widgets.canvas import INCHES_HIGH, INCHES_WIDE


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
