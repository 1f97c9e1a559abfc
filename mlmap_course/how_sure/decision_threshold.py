"""From a probability and two costs to a decision."""

from __future__ import annotations

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import BLUE, GREY, SKY, VERMILION
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.looks import tint
from mlmap_course.shared.wording import count, fixed

CASES = 1000
PROBABILITIES = (np.arange(CASES) + 0.5) / CASES
THRESHOLDS = np.linspace(0, 1, 201)


@explorer
def decision_threshold(
    false_alarm: float = 1, miss: float = 4, threshold: float = 0.5, seed: int = 0
) -> Scene:
    """Act whenever p exceeds a threshold, and see what the false alarms and the misses cost."""
    return DecisionThreshold()


def best_threshold(p: Params) -> float:
    return p.false_alarm / (p.false_alarm + p.miss)


def expected_cost(p: Params, threshold: Array | float) -> Array | float:
    """Of a case whose probability is uniform: the areas of the two shaded triangles."""
    return (p.miss * threshold**2 + p.false_alarm * (1 - threshold) ** 2) / 2


class DecisionThreshold(Scene):
    threshold = Slider("threshold", 0, 1, 0.01)
    false_alarm = Slider("false alarm c₀", 1, 20, 0.5, limits=(0.01, 1000))
    miss = Slider("miss c₁", 1, 20, 0.5, limits=(0.01, 1000))

    presets = {
        "Equal costs": {"miss": 1},
        "Misses are costly": {"miss": 9, "threshold": 0.1},
        "False alarms are costly": {"false_alarm": 9, "miss": 1, "threshold": 0.9},
    }

    def buttons(self) -> dict:
        return {"New cases": next_seed}

    @cached
    def _events_below(self, p: Params) -> Array:
        """How many events happened among the 0, 1, 2, ... cases of lowest probability."""
        return np.r_[0, np.cumsum(np.random.default_rng(p.seed).random(CASES) < PROBABILITIES)]

    def _errors(self, p: Params, threshold: Array | float) -> tuple[Array, Array]:
        """The numbers of false alarms and of misses."""
        events, waited = self._events_below(p), np.searchsorted(PROBABILITIES, threshold, "right")
        return CASES - waited - (events[-1] - events[waited]), events[waited]

    def _cost(self, p: Params, threshold: Array | float) -> Array:
        false_alarms, misses = self._errors(p, threshold)
        return (p.false_alarm * false_alarms + p.miss * misses) / CASES

    def plot(self, p: Params, figure: Sheet) -> None:
        one, many = figure.panels(1, 1, left=0.75, gap=0.85, right=0.25)
        at, top = p.threshold, 2.16 * ceiling(max(p.false_alarm, p.miss) / 2)
        one.set(xlim=(0, 1), ylim=(0, top), title="One case")
        one.set(xlabel="p, the probability of the event", ylabel="expected cost")
        one.fill([0, at, at], [0, 0, p.miss * at], color=tint(VERMILION, 0.2))
        one.fill([at, at, 1], [0, p.false_alarm * (1 - at), 0], color=tint(SKY, 0.35))
        one.plot([0, 1], [0, p.miss], style="mle", label="wait")
        one.plot([0, 1], [p.false_alarm, 0], color=BLUE, linewidth=1.6, label="act")
        one.axvline(at, style="current", linewidth=1, label="threshold")
        one.handle("threshold, for one case", at, top / 2, "threshold")

        many.set(xlim=(0, 1), ylim=(0, top / 2), title="1,000 cases, with p from 0 to 1")
        many.set(xlabel="threshold", ylabel="cost per case")
        many.plot(THRESHOLDS, self._cost(p, THRESHOLDS), color=GREY, linewidth=1.2, label="paid")
        many.plot(THRESHOLDS, expected_cost(p, THRESHOLDS), style="mean", label="expected")
        many.dot(at, self._cost(p, at), label="threshold", drag="threshold", clip_on=False)
        for ax in (one, many):
            ax.axvline(best_threshold(p), style="truth", label="c₀ / (c₀ + c₁)")
        figure.legend("wait", "act", "threshold")

    def numbers(self, p: Params) -> dict[str, str]:
        false_alarms, misses = self._errors(p, p.threshold)
        return {
            "false alarms": str(false_alarms),
            "misses": str(misses),
            "paid per case": fixed(float(self._cost(p, p.threshold))),
        }

    def describe(self, p: Params) -> str:
        best, errors = best_threshold(p), int(sum(self._errors(p, p.threshold)))
        here, least = (fixed(float(expected_cost(p, at))) for at in (p.threshold, best))
        return (
            f"Acting when p is above {short(p.threshold)} makes {count(errors, 'error')} here, and "
            f"has an expected cost of {here} per case. The least expected cost is {least}, at the "
            f"threshold c₀ / (c₀ + c₁) = {fixed(best)}."
        )
