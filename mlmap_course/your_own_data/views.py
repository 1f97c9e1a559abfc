"""How a fit is pictured. The view depends on the model and on how many features it has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import CLASS_COLORS, INK
from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import sigmoid
from mlmap_core.models.softmax import softmax
from mlmap_course.shared.classes import regions
from mlmap_course.shared.limits import padded

from .design import Design
from .fits import class_scores
from .wording import shortened

MOST_COLORS = len(CLASS_COLORS)
MOST_TRAINING_POINTS, MOST_HELD_OUT_POINTS = 400, 200
PALE: dict[str, Any] = {"alpha": 0.6, "markeredgewidth": 0, "markersize": 3.5}
SOLID: dict[str, Any] = {"markersize": 4.5, "markeredgecolor": INK, "markeredgewidth": 0.4}


class View:
    """A sample of the rows, training rows first, and where a fit puts them. This one suits any
    classifier: each class in a strip, spread by the probability that its rows get of being in it.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        random = np.random.default_rng(0)
        train = random.permutation(len(design.train.y))[:MOST_TRAINING_POINTS]
        test = random.permutation(len(design.test.y))[: MOST_HELD_OUT_POINTS * design.holds_out]
        parts = (design.train, train), (design.test, test)
        self.X = np.vstack([rows.X[sample] for rows, sample in parts])
        self.y: NDArray[Any] = np.concatenate(
            [(r.y if r.trials is None else r.y / r.trials)[sample] for r, sample in parts]
        )
        self.is_held_out = np.arange(len(self.y)) >= len(train)
        self.unscaled = self.X * design.sd + design.mean
        self.jitter = random.uniform(-1, 1, len(self.y))

    def frame(self) -> tuple[str, str, Array, Array | None]:
        """The names of the two axes and the values on each. None is a strip for each class."""
        return "P(own class)", "", np.array([0, 1]), None

    def points(self, weights: Array) -> tuple[Array, Array]:
        probabilities = softmax(class_scores(weights, self.X))
        return probabilities[np.arange(len(self.y)), self.y], self.y + 0.3 * self.jitter

    def curve(self, weights: Array, x: Array) -> Array | None:
        return None

    def regions(self, weights: Array) -> Array | None:
        """Each class's intercept and its weight on each axis, in the units of the axes."""
        return None

    def in_own_units(self, weights: Array) -> Array:
        slopes = weights[:, 1:] / self.design.sd
        return np.column_stack([weights[:, 0] - slopes @ self.design.mean, slopes])


class TwoFeatures(View):
    def frame(self) -> tuple[str, str, Array, Array | None]:
        return self.design.terms[0], self.design.terms[1], self.unscaled[:, 0], self.unscaled[:, 1]

    def points(self, weights: Array) -> tuple[Array, Array]:
        return self.unscaled[:, 0], self.unscaled[:, 1]

    def regions(self, weights: Array) -> Array:
        return np.vstack([np.zeros(3), self.in_own_units(weights)])


class Intervals(View):
    """Softmax on one feature cuts its axis into an interval for each class."""

    def frame(self) -> tuple[str, str, Array, Array | None]:
        return self.design.terms[0], "", self.unscaled[:, 0], None

    def points(self, weights: Array) -> tuple[Array, Array]:
        return self.unscaled[:, 0], self.y + 0.3 * self.jitter

    def regions(self, weights: Array) -> Array:
        return np.pad(self.in_own_units(weights), ((1, 0), (0, 1)))


class Line(View):
    def frame(self) -> tuple[str, str, Array, Array | None]:
        return self.design.terms[0], self.design.target.name, self.unscaled[:, 0], self.y

    def points(self, weights: Array) -> tuple[Array, Array]:
        return self.unscaled[:, 0], self.y

    def curve(self, weights: Array, x: Array) -> Array:
        ((intercept, slope),) = self.in_own_units(weights)
        return intercept + slope * x


class Sigmoid(Line):
    def frame(self) -> tuple[str, str, Array, Array | None]:
        name = f"P({self.design.classes[1]})"
        return self.design.terms[0], name, self.unscaled[:, 0], np.array([-0.02, 1.02])

    def points(self, weights: Array) -> tuple[Array, Array]:
        return self.unscaled[:, 0], self.y + 0.04 * self.jitter

    def curve(self, weights: Array, x: Array) -> Array:
        return sigmoid(super().curve(weights, x))


class Shares(Line):
    """Successes out of trials, on one feature."""

    def frame(self) -> tuple[str, str, Array, Array | None]:
        name = f"share {self.design.target.name}"
        return self.design.terms[0], name, self.unscaled[:, 0], np.array([0, 1])

    def curve(self, weights: Array, x: Array) -> Array:
        return sigmoid(super().curve(weights, x))


class Predictions(View):
    """Linear regression on several features: a perfect fit would lie on the diagonal."""

    def frame(self) -> tuple[str, str, Array, Array | None]:
        return "predicted", self.design.target.name, self.y, self.y

    def points(self, weights: Array) -> tuple[Array, Array]:
        return weights[0, 0] + self.X @ weights[0, 1:], self.y


class PredictedShares(Predictions):
    def frame(self) -> tuple[str, str, Array, Array | None]:
        return "predicted", f"share {self.design.target.name}", np.array([0, 1]), np.array([0, 1])

    def points(self, weights: Array) -> tuple[Array, Array]:
        return sigmoid(super().points(weights)[0]), self.y


def view_of(design: Design) -> View:
    columns = len(design.columns)
    if design.model == "linear":
        return Line(design) if columns == 1 else Predictions(design)
    if design.trials:
        return Shares(design) if columns == 1 else PredictedShares(design)
    if columns > 2 or len(design.classes) > MOST_COLORS or not design.is_scaled.all():
        return View(design)
    if columns == 2:
        return TwoFeatures(design)
    return Sigmoid(design) if design.model == "logistic" else Intervals(design)


def plot_fit(ax: Panel, view: View, weights: Array, style: str, *, name_y_axis: bool) -> None:
    """One estimate's half of the comparison. Training rows are pale, and held-out rows solid."""
    (x_name, y_name, x, y), classes = view.frame(), view.design.classes
    wide, high = ax.inches
    ax.set(xlim=padded(x, 0.07), xlabel=shortened(x_name, wide - 0.1))
    if y is None:
        names = [shortened(name, 0.72, 9) for name in classes]
        ax.set(ylim=(len(names) - 0.5, -0.5), yticks=range(len(names)), yticklabels=names)
    else:
        ax.set(ylim=padded(y, 0.07), ylabel=shortened(y_name, high))
    if not name_y_axis:
        ax.set(ylabel="", yticklabels=())

    if (borders := view.regions(weights)) is not None:
        regions(ax, borders)
    x = np.linspace(*ax.xlim, 100)
    if (curve := view.curve(weights, x)) is not None:
        ax.plot(x, curve, style=style, linewidth=2, zorder=4)
    if isinstance(view, Predictions):
        ax.plot(ax.xlim, ax.xlim, style="truth", color=INK, zorder=4)
    _plot_points(ax, view, np.column_stack(view.points(weights)))


def _plot_points(ax: Panel, view: View, points: Array) -> None:
    design = view.design
    names = design.classes if len(design.classes) <= MOST_COLORS and not design.trials else []
    groups = {f"class {k}": view.y == k for k in range(len(names))} or {"data": True}
    for k, (style, rows) in enumerate(groups.items()):
        # The spaces keep a class apart from another key of the same name.
        key = (
            shortened(names[k], 7.8 / (len(names) + 2) - 0.5, 9.5) + " " * (k + 1) if names else ""
        )
        look = PALE if design.holds_out else SOLID
        ax.plot(*points[rows & ~view.is_held_out].T, style=style, zorder=2, **look)
        ax.plot(*points[rows & view.is_held_out].T, style=style, zorder=3, label=key, **SOLID)
    if design.holds_out:
        ax.plot([], [], style="data", label="training", **PALE)
        ax.plot([], [], style="data", label="held out", **SOLID)
