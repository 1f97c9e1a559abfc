"""Special functions in NumPy alone, since the site checks exercises where there is no SciPy."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import Array

log_gamma = np.vectorize(math.lgamma, otypes=[float])


def xlogy(x: ArrayLike, y: ArrayLike, log: np.ufunc = np.log) -> Array:
    """x log y, where 0 log 0 is 0. With `log=np.log1p` it is x log(1 + y)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(x, 0), 0.0, np.multiply(x, log(y)))[()]
