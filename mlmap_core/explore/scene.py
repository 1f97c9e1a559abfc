"""What the author of an explorer writes: how parameters become a picture and a sentence."""

from collections.abc import Callable, Collection, Mapping, Sequence

from .drawing.sheet import Sheet
from .scene_params import Changes, Params


class Scene:
    """Subclass this. Declare controls as attributes, and write `plot` and `describe`.

    Every method that takes the parameters `p` depends on `p` alone, not on earlier calls.
    """

    #: Named settings. Each starts from the defaults.
    presets: Mapping[str, Changes] = {}
    #: What the player calls one step of an animation.
    step_name = "step"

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
        """The names of controls, and the labels of buttons, that have no effect now."""
        return ()

    def derived(self, p: Params) -> Changes:
        """The values of controls that are not parameters, but another view of them."""
        return {}

    def translate(self, p: Params, changes: Changes) -> Changes:
        """Turn a request, which may name derived controls, into changes of parameters.

        Raise ValueError to refuse it. The first call passes all the parameters as `changes`.
        """
        return changes

    def step_label(self, p: Params) -> str:
        """What the player says beside its slider."""
        return f"{self.step_name} {p.step:,} of {self.steps(p)[-1]:,}"

    def is_slow(self, p: Params) -> bool:
        """Whether a frame takes so long that it should be made only when a slider is let go."""
        return False

    def expect(self, name: str, values: Sequence[float]) -> None:
        """A slider's frames at these values come next, and may be quicker to compute together."""

    def to_record(self, p: Params) -> Changes:
        """What the notebook keeps of a student's settings. Only Python literals can be kept."""
        return p

    def from_record(self, kept: Changes) -> Changes:
        """The changes that bring back what `to_record` returned."""
        return kept
