"""How a fit is pictured. The view depends on the model and on how many features it has."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter
from numpy.typing import NDArray

from ...drawing.axes import label, tidy
from ...drawing.classes import ClassPoints, Regions
from ...drawing.curves import curve
from ...drawing.style import CLASS_COLORS, INK, MARKERS, STYLES
from ...models.checks import Array
from ...models.logistic import sigmoid
from ...models.softmax import softmax
from .design import Design
from .fits import Estimate, class_scores
from .labels import abridged, space_ticks

MOST_COLORS = len(CLASS_COLORS)
MOST_TRAINING_POINTS, MOST_HELD_OUT_POINTS = 400, 200
PALE: dict[str, Any] = {"alpha": 0.5, "markeredgewidth": 0, "markersize": 3.5}
SYMBOLS = {"X": "✖", "D": "◆"}


def padded(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = 0.07 * (high - low) or 0.07 * abs(low) or 1
    return low - margin, high + margin


class View:
    """A sample of the rows, training rows first, and where a fit puts them. This one suits any
    classifier: each class in a strip, spread by the probability that its rows get of being in it.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        random = np.random.default_rng(0)
        train = random.permutation(len(design.y_train))[:MOST_TRAINING_POINTS]
        test = random.permutation(len(design.y_test))[:MOST_HELD_OUT_POINTS]
        self.X = np.vstack([design.X_train[train], design.X_test[test]])
        self.y: NDArray[Any] = np.append(design.y_train[train], design.y_test[test])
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


class Predictions(View):
    """Linear regression on several features: a perfect fit would lie on the diagonal."""

    def frame(self) -> tuple[str, str, Array, Array | None]:
        return "predicted", self.design.target.name, self.y, self.y

    def points(self, weights: Array) -> tuple[Array, Array]:
        return weights[0, 0] + self.X @ weights[0, 1:], self.y


def view_of(design: Design) -> View:
    terms = len(design.terms)
    if design.model == "linear":
        return Line(design) if terms == 1 else Predictions(design)
    if terms > 2 or len(design.classes) > MOST_COLORS or not design.is_scaled.all():
        return View(design)
    if terms == 2:
        return TwoFeatures(design)
    return Sigmoid(design) if design.model == "logistic" else Intervals(design)


class FitPanel:
    """One estimate's half of the comparison. Training rows are pale, and held-out rows solid."""

    def __init__(self, ax: Axes, role: str) -> None:
        self.ax, self.role = ax, role
        self.regions = Regions(ax, MOST_COLORS)
        self.line = curve(ax, role, linewidth=2, zorder=4)
        self.diagonal = curve(ax, "truth", color=INK, zorder=4)
        self.training = ClassPoints(ax, MOST_COLORS)
        self.held_out = ClassPoints(ax, MOST_COLORS, markersize=4.5)
        for line in self.training.lines:
            line.set(**PALE)
        if role == "mle":  # the slider does not move it, so it joins the background
            for artist in [*ax.lines, *ax.patches]:
                artist.set_animated(False)

    def set_view(self, view: View, title: str, *, name_y_axis: bool) -> None:
        ax, classes = tidy(self.ax), view.design.classes
        x_name, y_name, x, y = view.frame()
        title = f"{SYMBOLS[MARKERS[self.role]]} {title}"
        label(ax, abridged(x_name, 1.95), abridged(y_name, 2.35) * name_y_axis)
        ax.set_title(
            title, loc="left", y=1, color=STYLES[self.role]["color"], fontsize=10, fontweight="bold"
        )
        ax.set(xlim=padded(x), ylim=(len(classes) - 0.5, -0.5) if y is None else padded(y))
        space_ticks(ax)
        ax.tick_params(labelleft=name_y_axis)
        if y is None:
            ax.yaxis.set_major_locator(FixedLocator(range(len(classes))))
            # Tick labels are made afresh at each draw, so the dollar signs are escaped instead.
            names = [abridged(name, 0.76, 9).replace("$", r"\$") for name in classes]
            ax.yaxis.set_major_formatter(FuncFormatter(lambda k, _: names[int(k)]))
        self._points = np.empty((0, 2))

    def _place_points(self, view: View, points: Array) -> None:
        self._points, classes = points, len(view.design.classes)
        colors = view.y if 0 < classes <= MOST_COLORS else np.full(len(points), MOST_COLORS - 1)
        for markers, rows in [
            (self.training, ~view.is_held_out),
            (self.held_out, view.is_held_out),
        ]:
            markers.set_data(points[rows], colors[rows])
            for k, line in enumerate(markers.lines):
                line.set_visible(k in colors)
            markers.lines[-1].set_marker(STYLES["class 4" if classes == 5 else "data"]["marker"])

    def show(self, view: View, estimate: Estimate) -> None:
        weights = estimate.weights
        points = np.column_stack(view.points(weights))
        if not np.array_equal(points, self._points):  # in most views only the fit moves
            self._place_points(view, points)
        x = np.linspace(*self.ax.get_xbound(), 200)
        y, regions = view.curve(weights, x), view.regions(weights)
        self.line.set_visible(y is not None)
        if y is not None:
            self.line.set_data(x, y)
        self.diagonal.set_data(x, x)
        self.diagonal.set_visible(isinstance(view, Predictions))
        self.regions.set_weights(np.zeros((0, 3)) if regions is None else regions)
