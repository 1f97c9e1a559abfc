"""Toy data with two features and two to five classes."""

from __future__ import annotations

import numpy as np

from mlmap_course.shared.supplied import Sample

POINTS_IN_A_CLASS = 40


def clouds(classes: int, spread: float = 1.0) -> Sample:
    """Gaussian clouds of standard deviation `spread`, with their centres on a circle.

    Neighbouring centres are 3 apart, whatever the number of classes.
    """
    labels = np.repeat(np.arange(classes), POINTS_IN_A_CLASS)
    angles = 3.6 - 2 * np.pi * labels / classes
    radius = 1.5 / np.sin(np.pi / classes)
    centres = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    noise = np.random.default_rng(classes).normal(0, spread, centres.shape)
    return Sample(centres + noise, labels, ("x₁", "x₂"), "class", tuple("ABCDE"[:classes]))
