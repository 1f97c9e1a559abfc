"""What the Hessian at the end of a fit tells: standard errors, and which directions are flat."""

from dataclasses import dataclass

import numpy as np

from ..models.checks import Array
from ..models.objective import Objective


@dataclass(frozen=True, eq=False)
class Curvature:
    """The eigenvalues and eigenvectors (columns) of H, in the coordinates of `scaling.whiten`."""

    sizes: Array
    directions: Array

    @classmethod
    def at(cls, objective: Objective, w: Array) -> "Curvature":
        H = objective.hessian(w)
        if w.ndim == 2:
            # Shifting all of softmax's rows is flat by design. Curving that direction changes
            # no difference between classes, and leaves only the flatness that means something.
            K, p = w.shape
            H += np.kron(np.full((K, K), 1 / K), np.eye(p))
        return cls(*np.linalg.eigh(H))

    def solve(self, gradient: Array) -> Array:
        """H⁻¹∇J, shaped like the gradient."""
        along = gradient.ravel() @ self.directions
        return (self.directions @ (along / self.sizes)).reshape(gradient.shape)

    def standard_errors(self, terms: Array, flat_below: float = 0) -> Array:
        """For each row t of `terms`, √(tᵀH⁻¹t). It is infinite if t follows a flat direction."""
        squares = (terms @ self.directions) ** 2
        flat = self.sizes <= flat_below
        variances = squares[:, ~flat] @ (1 / self.sizes[~flat])
        unbounded = squares[:, flat].sum(axis=1) > 1e-8 * squares.sum(axis=1)
        return np.where(unbounded, np.inf, np.sqrt(variances))
