"""Priors on weights. Each weight gets the same one, centred on zero; the intercept gets none."""

from dataclasses import dataclass

import numpy as np

from .checks import Array, positive


@dataclass(frozen=True)
class GaussianPrior:
    """Each weight is N(0, τ²), with τ = `scale`. In linear regression this is ridge."""

    scale: float

    def __post_init__(self) -> None:
        positive("scale", self.scale)


@dataclass(frozen=True)
class LaplacePrior:
    """Each weight has density exp(−|w| / scale) / (2 scale). In linear regression, the lasso."""

    scale: float

    def __post_init__(self) -> None:
        positive("scale", self.scale)


def penalty_matrix(prior: GaussianPrior | None, columns: int, intercept: bool = True) -> Array:
    """R such that −log prior = ½‖Rw‖² + constant: a row, holding 1/τ, for each penalized weight."""
    if prior is None:
        return np.zeros((0, columns))
    if isinstance(prior, LaplacePrior):
        raise ValueError(
            "LaplacePrior is offered for LinearRegression only: its corner at zero has no "
            "gradient for these optimizers to follow. Use GaussianPrior(scale)."
        )
    if not isinstance(prior, GaussianPrior):
        raise ValueError(f"prior must be None or a prior such as GaussianPrior(1), not {prior!r}.")
    return np.eye(columns)[int(intercept) :] / prior.scale
