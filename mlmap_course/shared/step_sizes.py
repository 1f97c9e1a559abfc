"""Step sizes with which gradient descent cannot overshoot, wherever it starts.

If J nowhere curves more than c, then a step with η ≤ n/c lowers J and stops short of turning
back. So advice that rests on these bounds needs no trial run.
"""

from __future__ import annotations

import math

import numpy as np

from mlmap_core.models.checks import Array


def sharpest_curvature(X: Array, *, softmax: bool = False) -> float:
    """Of −ℓ, at any weights: H is at most XᵀX/4 for a sigmoid, and XᵀX/2 for a softmax."""
    return float(np.linalg.eigvalsh(X.T @ X)[-1] / (2 if softmax else 4))


def safe_step(n: int, curvature: float, prior_scale: float = math.inf) -> float:
    """n/c, where the prior adds 1/τ² to c. It is rounded down to two digits."""
    step = n / (curvature + prior_scale**-2)
    return round(math.floor(step / (unit := _second_digit(step))) * unit, 15)


def safe_prior_scale(n: int, curvature: float, step: float) -> float:
    """The narrowest prior under which this step is safe, rounded up; infinite if none is."""
    room = n / step - curvature
    if room <= 0:
        return math.inf
    return round(math.ceil(room**-0.5 / (unit := _second_digit(room**-0.5))) * unit, 15)


def _second_digit(value: float) -> float:
    return 10.0 ** (math.floor(math.log10(value)) - 1)
