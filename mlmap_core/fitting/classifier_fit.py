"""Fit logistic or softmax regression to plain arrays, and diagnose the result without a warning."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mlmap_core.models import logistic, softmax
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import IRLS, Newton, Optimizer, Path, minimize

from .separation import classes_are_separated
from .whitening import Basis, Whitened, has_intercept, whiten


@dataclass(frozen=True, eq=False)
class Fit:
    """The weights are finite and in the units of X, whatever `path.stop_reason` says."""

    weights: Array  # (p,), or (K, p) with rows that sum to zero, or as the prior's means do
    stderr: Array  # (p,), or (K − 1, p) for the differences from the first class
    spread: Array  # (stderr.size, r): where stderr is finite, the covariance is spread @ spread.T
    rank: int  # how many weights the data and the prior tell apart
    log_likelihood: float
    path: Path
    constant: tuple[int, ...]  # columns of X, as in `whitening.Basis`
    collinear: tuple[int, ...]

    @property
    def separated(self) -> bool:
        """Does no finite optimum exist?"""
        return self.path.stop_reason == "separated"


def fit(objective: Objective, optimizer: Optimizer | None = None) -> Fit:
    """Minimize `logistic.objective(...)` or `softmax.objective(...)`, by default with Newton."""
    optimizer = optimizer or Newton()
    penalty = objective.penalty / np.sqrt(objective.n / len(objective.X))
    basis = whiten(objective.X, penalty)
    run = _run(optimizer, objective, basis)
    separated = _is_separated(optimizer, objective, run)

    # A far point sets the scale of its column, and yet has no say in the answer. Newton then
    # works with few digits, so it starts again in coordinates that suit the points that matter.
    for _ in range(3):
        sizes, diverged = run.curvature.sizes, run.path.stop_reason == "diverged"
        lopsided = sizes.size > 0 and sizes[0] < 1e-10 * sizes[-1]
        if separated or diverged or not lopsided or not isinstance(optimizer, Newton | IRLS):
            break
        say = np.maximum(_say_of_each_point(run.scaled, run.v), 1e-40)
        better = whiten(objective.X, penalty, say)
        if better.Z.shape != basis.Z.shape:
            break
        better = replace(better, Z=better.Z / np.sqrt(say)[:, None])
        run = _run(optimizer, objective, better)

    v, to_user = run.v, run.scaled.basis.to_user
    terms = to_user
    if v.ndim == 2:
        classes = np.eye(len(v))
        terms = np.kron(classes[1:] - classes[0], to_user)
    spread, unbounded = run.curvature.spread(terms, flat_below=1e-6 if separated else 0)
    stderr = np.where(unbounded, np.inf, np.linalg.norm(spread, axis=1))
    if v.ndim == 2:
        stderr = stderr.reshape(len(v) - 1, -1)
    return Fit(
        weights=v @ to_user.T,
        stderr=np.where(basis.undetermined, np.nan, stderr),
        spread=spread,
        rank=v.size if v.ndim == 1 else v[1:].size,
        log_likelihood=run.scaled.log_likelihood(v),
        path=replace(run.path, stop_reason="separated") if separated else run.path,
        constant=basis.constant,
        collinear=basis.collinear,
    )


@dataclass(frozen=True, eq=False)
class Curvature:
    """The eigenvalues and eigenvectors (columns) of H, in the coordinates of `whiten`."""

    sizes: Array
    directions: Array
    unit: float  # the mean count of a row, which the sizes are to be judged against

    @classmethod
    def at(cls, objective: Objective, w: Array) -> "Curvature":
        H, unit = objective.hessian(w), objective.n / len(objective.X)
        if w.ndim == 2:
            # Shifting all of softmax's rows is flat by design. Curving that direction changes
            # no difference between classes, and leaves only the flatness that means something.
            K, p = w.shape
            H += np.kron(np.full((K, K), unit / K), np.eye(p))
        return cls(*np.linalg.eigh(H), unit)

    def spread(self, terms: Array, flat_below: float = 0) -> tuple[Array, NDArray[np.bool_]]:
        """A with AAᵀ = TH⁻¹Tᵀ for the rows T of `terms`, and which rows follow a flat direction."""
        along = terms @ self.directions
        flat = self.sizes <= flat_below * self.unit
        unbounded = np.sum(along[:, flat] ** 2, axis=1) > 1e-8 * np.sum(along**2, axis=1)
        return along / np.sqrt(np.where(flat, np.inf, self.sizes)), unbounded


@dataclass(frozen=True, eq=False)
class _Run:
    path: Path  # in the user's units
    scaled: Whitened
    v: Array  # the last weights, in the units of `scaled`
    curvature: Curvature


def _run(optimizer: Optimizer, objective: Objective, basis: Basis) -> _Run:
    scaled = Whitened(objective, basis)
    if isinstance(optimizer, Newton | IRLS):
        start = optimizer.first_weights(objective.shape)
        path = minimize(scaled, replace(optimizer, start=start @ basis.from_user.T))
        v, weights = path.weights[-1], path.weights @ basis.to_user.T
        weights[0] = start
        path = replace(path, weights=weights)
    else:  # Descent sees the features as they are, so that it shows why scaling matters.
        path = minimize(objective, optimizer)
        v = path.weights[-1] @ basis.from_user.T
    if v.ndim == 2:
        v = v - (v - scaled.prior_mean).mean(axis=0)
    return _Run(path, scaled, v, Curvature.at(scaled, v))


def _is_separated(optimizer: Optimizer, objective: Objective, run: _Run) -> bool:
    if objective.prior:
        # The prior holds the weights, but the intercept still runs away from a missing class.
        shares = objective.y.mean(axis=0)
        missing = bool(np.any((shares == 0) | (shares == 1)))
        return missing and has_intercept(objective.X, objective.penalty)
    scaled, v, curvature = run.scaled, run.v, run.curvature
    if run.path.stop_reason != "converged" or not isinstance(optimizer, Newton | IRLS):
        # Separation is a fact about the data, and is best judged from near the optimum.
        v = minimize(scaled, Newton()).weights[-1]
        curvature = Curvature.at(scaled, v)
    return not _overlap_is_certain(scaled, v, curvature) and classes_are_separated(scaled, v)


def _overlap_is_certain(objective: Objective, w: Array, curvature: Curvature) -> bool:
    """A proof of overlap, for the price of one Newton step.

    No separating direction exists if the (point, rival) pairs balance under positive weights.
    The fitted probabilities of the rivals balance them up to ∇J, and the Newton step's linear
    correction balances them exactly. They stay positive if the step moves no score against
    another by 1 or more.
    """
    if (curvature.sizes < 1e-10 * curvature.unit).any():  # too flat to trust the step
        return False
    along = objective.gradient(w).ravel() @ curvature.directions
    step = (curvature.directions @ (along / curvature.sizes)).reshape(w.shape)
    return bool(np.abs(step @ objective.X.T).max() < 0.25)


def _say_of_each_point(objective: Objective, w: Array) -> Array:
    """How much each point adds to the curvature of J, for a row of average count."""
    if w.ndim == 1:
        say = logistic.point_weights(w, objective.X)
    else:
        P = softmax.softmax(softmax.scores(w, objective.X))
        say = np.sum(P * (1 - P), axis=1)
    return say if objective.counts is None else say * objective.counts / objective.counts.mean()
