"""Real data sets, from penguins.csv and the files that scikit-learn installs."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

PENGUINS = Path(__file__).with_name("penguins.csv")


def penguins() -> pd.DataFrame:
    """344 penguins of three species from the Palmer Archipelago, Antarctica, one to a row.

    Columns: species, island, bill_length_mm, bill_depth_mm, flipper_length_mm, body_mass_g, sex
    and year. Two birds were not measured, and the sex of nine more is unknown.

    Collected by Kristen Gorman and the Palmer Station Long Term Ecological Research program, and
    published as palmerpenguins by Allison Horst, Alison Hill and Kristen Gorman (CC0).
    """
    import pandas as pd

    return pd.read_csv(PENGUINS)


def digits() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """1,797 handwritten digits as (X, y), of shapes (1797, 64) and (1797,).

    A row of X is an 8 by 8 image with pixels from 0 to 16, and y is the digit.
    Collected by E. Alpaydin and C. Kaynak; this is scikit-learn's copy.
    """
    rows = np.loadtxt(_from_scikit_learn("digits.csv.gz"), delimiter=",")
    return rows[:, :-1], rows[:, -1].astype(np.int64)


def iris() -> pd.DataFrame:
    """150 irises, 50 each of setosa, versicolor and virginica, one to a row.

    Columns: sepal_length_cm, sepal_width_cm, petal_length_cm, petal_width_cm and species.
    Measured by Edgar Anderson and published by R. A. Fisher (1936); this is scikit-learn's copy.
    """
    import pandas as pd

    return pd.DataFrame(iris_arrays())


def diabetes() -> pd.DataFrame:
    """442 diabetes patients, one to a row, in the original units (not standardized).

    Columns: age, sex, bmi, bp (blood pressure), six blood serum measurements s1 to s6, and
    progression, which measures how far the disease had advanced one year later.
    From Efron, Hastie, Johnstone and Tibshirani (2004); this is scikit-learn's copy.
    """
    from sklearn.datasets import load_diabetes

    table = load_diabetes(as_frame=True, scaled=False).frame
    return table.rename(columns={"target": "progression"})


def iris_arrays() -> dict[str, NDArray]:
    """The columns of `iris()`, without pandas."""
    path = _from_scikit_learn("iris.csv")
    *measurements, species = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    names = ["sepal_length_cm", "sepal_width_cm", "petal_length_cm", "petal_width_cm"]
    labels = np.array(["setosa", "versicolor", "virginica"])[species.astype(int)]
    return dict(zip(names, measurements, strict=True)) | {"species": labels}


def _from_scikit_learn(name: str) -> Path:
    """Find its data file without importing it, which would cost a second and 145 MB."""
    spec = find_spec("sklearn")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("This data set comes from scikit-learn, which is not installed.")
    return Path(spec.origin).parent / "datasets" / "data" / name
