"""From two quantiles of a Beta distribution back to α and β, for which there is no formula."""

import numpy as np


def beta_with_tails(low: float, high: float, tail: float) -> tuple[float, float]:
    """The α and β that leave probability `tail` below `low`, and the same above `high`."""
    from scipy.optimize import brentq
    from scipy.special import betainc, btdtrib

    def beta_for(alpha: float) -> float:
        return float(btdtrib(alpha, tail, low))

    def excess_above(log_alpha: float) -> float:
        alpha = np.exp(log_alpha)
        return float(betainc(beta_for(alpha), alpha, 1 - high)) - tail

    # A larger α makes the distribution narrower, so the excess falls.
    direction = 1 if excess_above(0) > 0 else -1
    for k in range(direction, 30 * direction, direction):
        if direction * excess_above(k) <= 0:
            alpha = float(np.exp(brentq(excess_above, k - direction, k, xtol=1e-14)))
            return alpha, beta_for(alpha)
    raise ValueError(f"The interval from {low!r} to {high!r} is too narrow to find a Beta for.")
