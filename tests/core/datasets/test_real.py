import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_digits, load_iris

from mlmap_core import datasets
from mlmap_course.shared.real_columns import iris_columns, penguin_columns


def test_digits_are_scikit_learns():
    for ours, theirs in zip(datasets.digits(), load_digits(return_X_y=True), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_iris_is_scikit_learns():
    table, theirs = datasets.iris(), load_iris()
    np.testing.assert_array_equal(table.drop(columns="species"), theirs.data)
    np.testing.assert_array_equal(table["species"], theirs.target_names[theirs.target])
    np.testing.assert_array_equal(iris_columns("petal_length_cm")[0], theirs.data[:, 2])


def test_diabetes_is_scikit_learns_in_the_original_units():
    table = datasets.diabetes()
    X, y = load_diabetes(return_X_y=True, scaled=False)
    np.testing.assert_array_equal(table.drop(columns="progression"), X)
    np.testing.assert_array_equal(table["progression"], y)


@pytest.mark.parametrize(
    ("names", "count"), [(["species", "bill_length_mm"], 342), (["body_mass_g", "sex"], 333)]
)
def test_penguin_columns_are_the_complete_rows(names, count):
    complete = datasets.penguins()[names].dropna()
    assert len(complete) == count
    for name, column in zip(names, penguin_columns(*names), strict=True):
        assert column.tolist() == complete[name].tolist()


def test_the_arrays_load_without_pandas_or_scikit_learn():
    script = (
        "import sys; from mlmap_core import datasets; from mlmap_course.shared import real_columns;"
        "datasets.digits(); real_columns.penguin_columns('sex'); real_columns.iris_columns();"
        "print(sorted({'pandas', 'sklearn'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
