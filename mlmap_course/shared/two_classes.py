"""Small data sets with two classes, for the lessons on logistic regression and its optimizers."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from mlmap_course.shared.real_columns import iris_columns, penguin_columns

from .supplied import Sample

NUMBERED = ("y = 0", "y = 1")


def on_a_line(name: str, zeros: ArrayLike, ones: ArrayLike, classes: tuple[str, str]) -> Sample:
    """One feature, given as its values in each class."""
    labels = np.repeat([0, 1], [np.size(zeros), np.size(ones)])
    return Sample(np.append(zeros, ones)[:, None], labels, (name,), "y", classes)


def exam() -> Sample:
    """Fourteen imaginary students. One passed on fewer hours than one who failed."""
    failed, passed = [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5], [4.5, 5.5, 6, 6.5, 7]
    return on_a_line("hours of study", failed, passed, ("failed", "passed"))


def two_features(n: int, seed: int, spread: tuple[float, float] = (1, 1)) -> Sample:
    """Labels tossed from the model. Features have mean 0 and the standard deviations `spread`."""
    random = np.random.default_rng([78, seed])  # a stream whose first samples are typical ones
    # Laid out like the seeds of a sunflower, so that no point hides another.
    order = np.arange(n) + 0.5
    spiral = np.sqrt(order) * np.exp(1j * (2.39996 * order + random.uniform(0, 7)))
    points = np.column_stack([spiral.real + 0.3 * spiral.imag, spiral.imag])
    points += random.uniform(-0.45, 0.45, (n, 2))
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    labels = (random.logistic(size=n) < points @ [1.6, 0.7]).astype(int)
    return Sample(points * spread, labels, ("x₁", "x₂"), "y", NUMBERED)


def one_feature(n: int, seed: int) -> Sample:
    """Labels tossed from the model itself, with b = −4 and w = 1."""
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, n)
    is_one = random.logistic(size=n) < x - 4
    return on_a_line("x", x[~is_one], x[is_one], NUMBERED)


def two_coins() -> Sample:
    """A 0 and a 1 at x = 1, and their mirror images, which keep the intercept at zero."""
    return on_a_line("x", [-1.0, 1.0], [-1.0, 1.0], NUMBERED)


def four_heads() -> Sample:
    return on_a_line("x", [], [-1.5, -0.5, 0.5, 1.5], ("tails", "heads"))


def one_stray(stray: float) -> Sample:
    """Classes on either side of zero, but for the last point, which is at `stray`."""
    side = np.array([0.625, 1.125, 1.625, 2.125, 2.625])
    return on_a_line("x", -side[::-1], np.append(side, stray), NUMBERED)


def penguin_sex() -> Sample:
    grams, sex = penguin_columns("body_mass_g", "sex")
    kg = grams / 1000
    return on_a_line("body mass (kg)", kg[sex == "female"], kg[sex == "male"], ("female", "male"))


def setosa() -> Sample:
    length, species = iris_columns("petal_length_cm", "species")
    is_setosa = species == "setosa"
    classes = ("other irises", "setosa")
    return on_a_line("petal length (cm)", length[~is_setosa], length[is_setosa], classes)
