"""What the browser benchmarks show beside the explorers. These run in the notebook's kernel."""

import ipywidgets

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.frames import Frame
from mlmap_core.explore.scene_params import Params

LONG_RUN = 600  # frames


def label_only() -> ipywidgets.Widget:
    """A slider that only changes a line of text: no widget that asks the kernel can be faster."""
    slider, label = ipywidgets.FloatSlider(step=0.1), ipywidgets.Label("0")
    slider.observe(lambda change: setattr(label, "value", f"{change.new:.1f}"), "value")
    return ipywidgets.VBox([slider, label.add_class("reference")])


def long_run(name: str) -> ipywidgets.Widget:
    """The animation at the top rate, made long by drawing its own frames again and again."""
    explorer = getattr(explore, name)()
    state = state_of(explorer)
    steps, frame_at = list(state.steps()), state.frame_at

    def repeating(params: Params, **layout: bool | None) -> Frame:
        frame = frame_at(params | {"step": steps[params.step % len(steps)]}, **layout)
        run = {"index": params.step, "count": LONG_RUN, "rate": 60, "position": f"{params.step}"}
        frame.content["run"] = run
        return frame

    state.steps, state.frame_at = lambda: range(LONG_RUN), repeating
    state._within_run = lambda params, _: (params, params.step)
    explorer.reset()
    return explorer
