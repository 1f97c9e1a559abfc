"""What the Hessian at the end of a fit tells: standard errors, and which directions are flat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective


@dataclass(frozen=True, eq=False)
class Curvature:
    """The eigenvalues and eigenvectors (columns) of H, in the coordinates of `scaling.whiten`."""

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

    def solve(self, gradient: Array) -> Array:
        """H⁻¹∇J, shaped like the gradient."""
        along = gradient.ravel() @ self.directions
        return (self.directions @ (along / self.sizes)).reshape(gradient.shape)

    def spread(self, terms: Array, flat_below: float = 0) -> tuple[Array, NDArray[np.bool_]]:
        """A with AAᵀ = TH⁻¹Tᵀ for the rows T of `terms`, and which rows follow a flat direction."""
        along = terms @ self.directions
        flat = self.sizes <= flat_below * self.unit
        unbounded = np.sum(along[:, flat] ** 2, axis=1) > 1e-8 * np.sum(along**2, axis=1)
        return along / np.sqrt(np.where(flat, np.inf, self.sizes)), unbounded
