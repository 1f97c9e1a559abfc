"""What the two animations of gradient descent share."""

from __future__ import annotations

import ipywidgets
import numpy as np

from ...models.checks import Array
from ...models.priors import GaussianPrior
from ...widgets.controls import checkbox, log_slider
from ...widgets.params import Params

TOO_LARGE = "The step is too large: it overshoots, and J does not settle. Lower η."


def prior_controls(narrowest: float) -> dict[str, ipywidgets.ValueWidget]:
    return {
        "prior": checkbox("prior (MAP)"),
        "prior_scale": log_slider("prior τ", narrowest, 10, limits=(0.01, 1000)),
    }


def prior_of(p: Params) -> GaussianPrior | None:
    return GaussianPrior(p.prior_scale) if p.prior else None


def accuracy(W: Array, X: Array, labels: Array) -> Array:
    """The share of points whose own class has the highest score, for one W or a stack of them."""
    return np.mean(np.argmax(W @ X.T, axis=-2) == labels, axis=-1)
