"""Columns of the real data sets as plain arrays, so that an explorer need not import pandas."""

import csv

import numpy as np
from numpy.typing import NDArray

from mlmap_core.datasets.real import PENGUINS, iris_arrays


def penguin_columns(*names: str) -> tuple[NDArray, ...]:
    """One array for each named column of `penguins()`, over the birds that have all of them.

    Numbers come as floats and labels as strings.
    """
    with PENGUINS.open(encoding="utf-8") as file:
        birds = [bird for bird in csv.DictReader(file) if all(bird[n] != "NA" for n in names)]
    labels = {"species", "island", "sex"}
    return tuple(
        np.array([bird[name] for bird in birds], dtype=str if name in labels else float)
        for name in names
    )


def iris_columns(*names: str) -> tuple[NDArray, ...]:
    """One array for each named column of `iris()`."""
    columns = iris_arrays()
    return tuple(columns[name] for name in names)
