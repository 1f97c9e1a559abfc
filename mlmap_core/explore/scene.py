"""What the author of an explorer writes: how parameters become a picture and a sentence."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal

from .params import Changes, Params

if TYPE_CHECKING:
    import ipywidgets
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from mlmap_core.explore.drawing.sheet import Sheet


@dataclass(frozen=True)
class Handle:
    """For `Scene.handles`: a spot that the mouse, a finger or the arrow keys can move.

    `move(x, y)` takes the new position in data units, within the limits of `ax`, and returns
    the parameters to change. `label` is unique in the scene and is read out by screen readers.
    A `minor` handle is one of many, such as a data point: its ring shows only on approach.
    """

    label: str
    ax: Axes
    x: float
    y: float
    move: Callable[[float, float], Changes]
    _: KW_ONLY
    along: Literal["x", "y", "xy"] = "xy"
    minor: bool = False


class Scene:
    """Subclass this. Declare controls as attributes, and write `plot` and `describe`.

    Every method that takes the parameters `p` depends on `p` alone, not on earlier calls.
    """

    #: Named settings. Each starts from the defaults.
    presets: Mapping[str, Changes] = {}

    def plot(self, p: Params, figure: Sheet) -> None:
        """Draw the whole picture, beginning with `figure.panel()` or `figure.panels(...)`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method plot(self, p, figure).")

    def describe(self, p: Params) -> str:
        """A sentence or two on what the picture shows now, as plain text."""
        raise NotImplementedError(f"{type(self).__name__} needs a method describe(self, p).")

    def numbers(self, p: Params) -> Mapping[str, str]:
        """The few values to watch, by label, already formatted."""
        return {}

    def buttons(self) -> Mapping[str, Callable[[Params], Changes]]:
        """Buttons by label, each with a function that returns the parameters to change."""
        return {}

    def steps(self, p: Params) -> Sequence[int]:
        """For an animation, which has a parameter `step`: its value in each frame, ascending.

        The step buttons also visit the whole numbers between these.
        """
        return ()

    def disabled(self, p: Params) -> Collection[str]:
        """The controls that have no effect at these settings."""
        return ()

    def derived(self, p: Params) -> Changes:
        """The values of controls that are not parameters, but another view of them."""
        return {}

    def translate(self, p: Params, changes: Changes) -> Changes:
        """Turn a request, which may name derived controls, into changes of parameters.

        Raise ValueError to refuse it. The first call passes all the parameters as `changes`.
        """
        return changes

    # For scenes that keep their own matplotlib artists, in place of `plot` and declared controls.

    def controls(self) -> Mapping[str, ipywidgets.ValueWidget]:
        """A stock ipywidget for each parameter that has a control."""
        return {}

    def setup(self, figure: Figure) -> None:
        """Add axes and artists to an empty figure. Give `animated=True` to those that move."""
        raise NotImplementedError

    def draw(self, p: Params) -> None:
        """Update the artists. Touching one that is not animated costs a full redraw."""
        raise NotImplementedError

    def handles(self, p: Params) -> Sequence[Handle]:
        """What can be dragged. Called after `draw`."""
        return ()

    def changed(self, name: str, value: Hashable) -> bool:
        """Whether `value` differs from the last one given under `name`.

        In `draw`, put each update of the background (limits, labels, legend) under
        `if self.changed(...)`. Backgrounds are then cached by these values.
        """
        is_new = name not in self._background or self._background[name] != value
        self._background[name] = value
        return is_new

    @functools.cached_property
    def _background(self) -> dict[str, Hashable]:
        return {}

    # For the course's own scenes.

    def _position(self, p: Params) -> str:
        """What the player says beside its scrubber."""
        return f"{self._step_name} {p.step:,} of {self.steps(p)[-1]:,}"

    def _is_slow(self, p: Params) -> bool:
        """Whether a frame takes so long that it should be made only when a slider is let go."""
        return False

    _step_name = "step"
    _data_arguments: Mapping[str, str] = {}  # arguments that are no parameters, as source text


def next_seed(p: Params) -> Changes:
    """What a "New sample" button does."""
    return {"seed": p.seed + 1}
