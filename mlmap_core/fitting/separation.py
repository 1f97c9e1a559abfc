"""Does a finite MLE exist?

It does not if some direction of the weights raises a point's own score against a rival class
and lowers none: the likelihood then improves along it for ever. The separation is complete if
every point gains, and quasi-complete if some stay level.

Everything here works in the coordinates of `whitening.whiten`.
"""

import numpy as np
from numpy.typing import NDArray

from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective

Labels = NDArray[np.intp]
TIE = 1e-11  # margins closer to zero than this, relative to a point's size, count as level


class SeparationWarning(UserWarning):
    """A hyperplane separates the classes, so no finite MLE exists."""


def classes_are_separated(objective: Objective, w: Array) -> bool:
    """Decide as cheaply as possible, given weights near the end of a fit."""
    Z = objective.X * np.sqrt(len(objective.X))
    if w.ndim == 1:
        labels, W = objective.y.astype(np.intp), np.stack([np.zeros_like(w), w])
    else:
        labels, W = objective.y.argmax(axis=1), w
    margins = _margins(W / (np.abs(W).max() or 1), Z, labels)
    return bool((margins > TIE).all()) or _linear_program_separates(Z, labels, margins)


def _margins(W: Array, Z: Array, labels: Labels) -> Array:
    """Each point's own score minus each rival's, (n, K). Its own class is no rival: infinity."""
    scores = Z @ W.T / np.maximum(np.linalg.norm(Z, axis=1, keepdims=True), 1)
    own = np.arange(len(Z)), labels
    margins = scores[own][:, None] - scores
    margins[own] = np.inf
    return margins


def _linear_program_separates(Z: Array, labels: Labels, fitted_margins: Array) -> bool:
    """Maximize the sum of all margins over weights in a box, keeping each margin at least zero.

    Few of the constraints matter, so start with the pairs nearest the fitted boundary, and add
    those that the answer violates. Leaving constraints out can only raise the maximum: once it
    is zero, the classes overlap.
    """
    from scipy import optimize, sparse  # slow to import, and most fits never get here

    K, p = fitted_margins.shape[1], Z.shape[1]
    total = (K * np.eye(K)[labels] - 1).T @ Z
    batch = 50 + 2 * K * p
    pairs = np.argsort(np.abs(fitted_margins), axis=None)[: min(batch, len(Z) * (K - 1))]
    while True:
        points, rivals = np.divmod(pairs, K)
        columns = np.column_stack([rivals, labels[points]])[:, :, None] * p + np.arange(p)
        entries = np.hstack([Z[points], -Z[points]]).ravel()
        row_starts = 2 * p * np.arange(len(pairs) + 1)
        losses = sparse.csr_array((entries, columns.ravel(), row_starts), (len(pairs), K * p))
        result = optimize.linprog(
            -total.ravel(),
            A_ub=losses,
            b_ub=np.zeros(len(pairs)),
            bounds=[(0, 0)] * p + [(-1, 1)] * (K - 1) * p,
            options={"primal_feasibility_tolerance": 1e-9, "presolve": False},
        )
        # The columns of Z are orthogonal, so a real separation gains at least √n in total.
        if not result.success or -result.fun < 0.5:
            return False
        margins = _margins(result.x.reshape(K, p), Z, labels).ravel()
        violated = np.flatnonzero(margins < -TIE)
        if violated.size == 0:
            return True
        new = np.setdiff1d(violated, pairs)
        if new.size == 0:  # The solver's tolerance let a very thin overlap through.
            return False
        pairs = np.append(pairs, new[np.argsort(margins[new])[:batch]])
