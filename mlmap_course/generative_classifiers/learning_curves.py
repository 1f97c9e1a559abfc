"""The errors of naive Bayes and of logistic regression, as the training set grows."""

from __future__ import annotations

import numpy as np

from mlmap_core import Choice, Scene, Slider, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array

from .experiment import FEATURES, SETS, SIZES, Fits, best_weights, error, logistic_fits, naive_fits

CLOSE = 0.005  # errors that differ by less than this are called level


@explorer
def learning_curves(
    *, correlation: float = 0, prior_scale: float = 1, training_set: int = 1, step: int = 2
) -> Scene:
    """Compare Gaussian naive Bayes with logistic regression on 10 to 1,000 simulated points.

    Within a class, every two of the 20 features have this `correlation`: 0, 0.05 or 0.3.
    Logistic regression has a Gaussian prior whose `prior_scale` τ is 0.1, 1 or 10.
    """
    return LearningCurves()


def both_fits(p: Params) -> tuple[Fits, Fits]:
    return naive_fits(p.correlation), logistic_fits(p.correlation, p.prior_scale)


def least_error(p: Params) -> float:
    return float(error(best_weights(p.correlation), p.correlation))


def direction(weights: Array) -> Array:
    return weights[1:] / np.linalg.norm(weights[1:])


class LearningCurves(Scene):
    correlation = Choice("correlation", {"0": 0, "0.05": 0.05, "0.3": 0.3})
    prior_scale = Choice("logistic prior τ", {"0.1": 0.1, "1": 1, "10": 10})
    training_set = Slider("weights of set", 1, SETS, 1)

    presets = {
        "Naive Bayes is right": {},
        "A little wrong": {"correlation": 0.05},
        "Badly wrong": {"correlation": 0.3, "step": len(SIZES) - 1},
        "A narrow prior": {"prior_scale": 0.1},
    }

    def steps(self, p: Params) -> range:
        return range(len(SIZES))

    def step_label(self, p: Params) -> str:
        return f"n = {SIZES[p.step]:,}"

    def plot(self, p: Params, figure: Sheet) -> None:
        curves, weights = figure.panels(1.15, 1, left=0.72)
        curves.set(xscale="log", xlim=(8, 1250), ylim=(0.1, 0.4), title="Error on new points")
        curves.set(xticks=[10, 100, 1000], xticklabels=["10", "100", "1,000"])
        curves.set(yticks=[0.1, 0.2, 0.3, 0.4], yticklabels=["10%", "20%", "30%", "40%"])
        curves.set(xlabel="training points n")
        weights.set(xlim=(0, FEATURES + 1), ylim=(-0.8, 0.8), title="Weights, scaled to length 1")
        weights.set(xticks=[1, 10, 20], xlabel="feature j")
        features = np.arange(1, FEATURES + 1)
        curves.axhline(least_error(p), style="truth", label="the best possible")
        weights.plot(features, direction(best_weights(p.correlation)), style="truth")
        models = {"naive Bayes": "mle", "logistic regression": "map"}
        for (label, style), fits in zip(models.items(), both_fits(p), strict=True):
            curves.plot(SIZES, fits.errors, style=style, label=label)
            curves.dot(SIZES[p.step], fits.errors[p.step], style=style, label=label)
            fitted = direction(fits.weights[p.step, p.training_set - 1])
            weights.dot(features, fitted, style=style, markersize=6)

    def numbers(self, p: Params) -> dict[str, str]:
        naive, logistic = both_fits(p)
        return {
            "naive Bayes": f"{naive.errors[p.step]:.1%}",
            "logistic regression": f"{logistic.errors[p.step]:.1%}",
            "the best possible": f"{least_error(p):.1%}",
        }

    def describe(self, p: Params) -> str:
        naive, logistic = (fits.errors[p.step] for fits in both_fits(p))
        if abs(naive - logistic) < CLOSE:
            result = "the two errors are within half a percentage point"
        else:
            result = f"{'naive Bayes' if naive < logistic else 'logistic regression'} errs less"
        truth = "are correlated, and not independent" if p.correlation else "are independent,"
        return (
            f"Within a class the features {truth} as naive Bayes assumes. With "
            f"{SIZES[p.step]:,} points, {result}, on average over {SETS} training sets."
        )
