"""Fit logistic or softmax regression to plain arrays, and diagnose the result without a warning."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..models import logistic, softmax
from ..models.checks import Array
from ..models.objective import Objective
from ..models.optimizers import IRLS, Newton, Optimizer, minimize
from ..models.paths import Path
from .curvature import Curvature
from .scaling import Basis, has_intercept, whiten
from .separation import classes_are_separated


@dataclass(frozen=True, eq=False)
class Fit:
    """The weights are finite and in the units of X, whatever `path.stop_reason` says."""

    weights: Array  # (p,), or (K, p) with rows that sum to zero
    stderr: Array  # (p,), or (K − 1, p) for the differences from the first class
    log_likelihood: float
    path: Path
    constant: tuple[int, ...]  # columns of X, as in `scaling.Basis`
    collinear: tuple[int, ...]

    @property
    def separated(self) -> bool:
        """Does no finite optimum exist?"""
        return self.path.stop_reason == "separated"


def fit(objective: Objective, optimizer: Optimizer | None = None) -> Fit:
    """Minimize `logistic.objective(...)` or `softmax.objective(...)`, by default with Newton."""
    optimizer = optimizer or Newton()
    basis = whiten(objective.X, objective.penalty)
    scaled = replace(objective, X=basis.Z, penalty=objective.penalty @ basis.to_user)
    path, v = _run(optimizer, objective, scaled, basis)
    if v.ndim == 2:
        v = v - v.mean(axis=0)
    curvature = Curvature.at(scaled, v)

    if objective.has_prior:
        # The prior holds the weights, but the intercept still runs away from a missing class.
        shares = objective.y.mean(axis=0)
        missing = bool(np.any((shares == 0) | (shares == 1)))
        separated = missing and has_intercept(objective.X, objective.penalty)
    elif path.stop_reason == "converged" and isinstance(optimizer, Newton | IRLS):
        separated = classes_are_separated(scaled, v, curvature)
    else:  # Separation is a fact about the data, and is best judged from near the optimum.
        best = minimize(scaled, Newton()).weights[-1]
        separated = classes_are_separated(scaled, best, Curvature.at(scaled, best))

    return Fit(
        weights=v @ basis.to_user.T,
        stderr=_standard_errors(curvature, basis, v, separated),
        log_likelihood=-float(scaled.data_loss(v, scaled.X, scaled.y)),
        path=replace(path, stop_reason="separated") if separated else path,
        constant=basis.constant,
        collinear=basis.collinear,
    )


def is_separated(X: Array, labels: ArrayLike) -> bool:
    """Do these classes have no finite MLE? X has its ones column; labels are 0 to K − 1."""
    model = logistic if np.max(labels) <= 1 else softmax
    return fit(model.objective(X, labels)).separated


def _run(
    optimizer: Optimizer, objective: Objective, scaled: Objective, basis: Basis
) -> tuple[Path, Array]:
    """The path in the user's units, and its last weights in the scaled ones."""
    if not isinstance(optimizer, Newton | IRLS):
        # Descent sees the features as they are, so that it shows why scaling matters.
        path = minimize(objective, optimizer)
        return path, path.weights[-1] @ basis.from_user.T
    start = optimizer._first_weights(objective.shape)
    path = minimize(scaled, replace(optimizer, start=start @ basis.from_user.T))
    weights = path.weights @ basis.to_user.T
    weights[0] = start
    return replace(path, weights=weights), path.weights[-1]


def _standard_errors(curvature: Curvature, basis: Basis, v: Array, separated: bool) -> Array:
    """Infinite for a weight that runs away, and NaN for one that collinearity leaves open."""
    terms = basis.to_user
    if v.ndim == 2:
        classes = np.eye(len(v))
        terms = np.kron(classes[1:] - classes[0], terms)
    stderr = curvature.standard_errors(terms, flat_below=1e-6 if separated else 0)
    if v.ndim == 2:
        stderr = stderr.reshape(len(v) - 1, -1)
    return np.where(basis.undetermined, np.nan, stderr)
