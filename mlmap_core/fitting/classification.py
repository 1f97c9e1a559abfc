"""Logistic and softmax regression as scikit-learn estimators."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mlmap_core.models import logistic, softmax
from mlmap_core.models.checks import Array, finite
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import Newton, Optimizer
from mlmap_core.models.priors import GaussianPrior
from mlmap_core.numerics.blocks import blocks

from .base import LinearModel
from .fitting import fit
from .problems import SeparationWarning, convergence_message, separation_message

MAX_WEIGHTS = 10_000  # the Hessian then takes 800 MB


class Classifier(ClassifierMixin, LinearModel):
    def __init__(
        self,
        prior: GaussianPrior | None = None,
        optimizer: Optimizer | None = None,
        fit_intercept: bool = True,
    ) -> None:
        self.prior = prior
        self.optimizer = optimizer
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to features X, shape (n, d), and labels y: whole numbers, strings or booleans.

        A row whose `sample_weight` is 3 counts as three equal rows.
        """
        with self._all_or_nothing():
            self._fit(X, y, sample_weight)
        return self

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> None:
        optimizer = Newton() if self.optimizer is None else self.optimizer
        if not isinstance(optimizer, Optimizer):
            raise ValueError(
                "optimizer must be Newton(), IRLS(), GradientDescent(learning_rate) or "
                f"SGD(learning_rate), not {optimizer!r}."
            )
        X, y, counts = self._training_data(X, y, sample_weight)
        self.classes_, labels = _encode(y)
        result = fit(self._objective(X, labels, counts), optimizer)

        self._weights, self._stderr = result.weights, result.stderr
        self.coef_, self.intercept_ = self._split(np.atleast_2d(result.weights))
        self.log_likelihood_ = result.log_likelihood
        self.path_ = result.path
        self._spread, self._freedom = result.spread, np.inf
        parameters = result.rank - self._decided_by_prior(self.prior)
        self.aic_ = 2 * parameters - 2 * self.log_likelihood_

        if result.separated:
            runaway = np.flatnonzero(np.isinf(np.atleast_2d(result.stderr)).any(axis=0))
            message = separation_message([self._terms[j] for j in runaway])
            warnings.warn(message, SeparationWarning, stacklevel=3)
        elif result.path.stop_reason != "converged":
            message = convergence_message(optimizer, result.path)
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self._warn_if_redundant(result.constant, result.collinear)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable label for each row of X. Shape (n,)."""
        best = self._class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's probability, in the order of `classes_`. Shape (n, K)."""
        return softmax.softmax(self._class_scores(X))

    def predict_interval(self, X: ArrayLike, mass: float = 0.95) -> tuple[Array, Array]:
        """The lower and upper ends of an interval for each of `predict_proba`. Each is (n, K).

        It is a Gaussian interval for the log-odds of a class against all the others.
        """
        spread, design = self._known_spread(), self._design(self._features(X, reset=False))
        weights, stderrs = self._weights, self._stderrs_for("mass", mass)
        if weights.ndim == 1:  # the first class scores zero
            weights, spread = np.stack([0 * weights, weights]), np.stack([0 * spread, spread])
        ends = np.empty((2, len(design), len(weights)))
        for rows in blocks(len(design), spread[:, 0].size):
            scores, score_spreads = design[rows] @ weights.T, design[rows] @ spread
            for k in range(len(weights)):
                rivals = np.where(np.arange(len(weights)) == k, -np.inf, scores)
                log_odds = scores[:, k] - np.logaddexp.reduce(rivals, axis=1)
                of_rivals = np.einsum("nk,knr->nr", softmax.softmax(rivals), score_spreads)
                reach = stderrs * np.linalg.norm(score_spreads[k] - of_rivals, axis=1)
                ends[:, rows, k] = logistic.sigmoid([log_odds - reach, log_odds + reach])
        return ends[0], ends[1]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows whose label is predicted correctly."""
        return super().score(X, _typed(y), sample_weight)

    def _class_scores(self, X: ArrayLike) -> Array:
        return self._scores(X)

    def _objective(self, X: Array, labels: NDArray[np.intp], counts: Array | None) -> Objective:
        raise NotImplementedError


class LogisticRegression(Classifier):
    """P(second class | x) = g(wᵀx + b), fitted by maximum likelihood, or by MAP with a prior.

    Parameters
    ----------
    prior : None or GaussianPrior. Unlike scikit-learn's, the default has no penalty.
    optimizer : Newton (the default), IRLS, GradientDescent or SGD
    fit_intercept : whether to fit b, which never has a prior

    Attributes
    ----------
    classes_ : the two labels, sorted
    coef_, intercept_ : w and b, shapes (1, d) and (1,)
    log_likelihood_ : ℓ at the fitted weights, without the prior
    aic_ : 2k − 2ℓ, where k counts the parameters that the data decide
    path_ : the optimizer's `weights`, `losses` and `stop_reason`
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _class_scores(self, X: ArrayLike) -> Array:
        return np.pad(self._scores(X), ((0, 0), (1, 0)))  # the first class scores zero

    def _objective(self, X: Array, labels: NDArray[np.intp], counts: Array | None) -> Objective:
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes: "
                "use SoftmaxRegression."
            )
        return logistic.objective(
            X, labels, self.prior, intercept=self.fit_intercept, counts=counts
        )


class SoftmaxRegression(Classifier):
    """P(class | x) = softmax(Wx + b), fitted by maximum likelihood, or by MAP with a prior.

    `summary()` is relative to the first class, and indexed by class and term.

    Parameters
    ----------
    prior : None or GaussianPrior, on all K rows of W. The default has no penalty.
    optimizer : Newton (the default), GradientDescent or SGD
    fit_intercept : whether to fit b, which never has a prior

    Attributes
    ----------
    classes_ : the K labels, sorted
    coef_, intercept_ : W and b, shapes (K, d) and (K,), each summing to zero over the classes
    log_likelihood_ : ℓ at the fitted weights, without the prior
    aic_ : 2k − 2ℓ, where k counts the parameters that the data decide
    path_ : the optimizer's `weights`, `losses` and `stop_reason`
    """

    def relative_to(self, label: Any) -> tuple[Array, Array]:
        """The log-odds of the other classes against this one: (K − 1, d) and (K − 1,)."""
        check_is_fitted(self)
        classes = self.classes_.tolist()
        if label not in classes:
            raise ValueError(f"{label!r} is not one of the classes, which are {classes}.")
        k = classes.index(label)
        return self._split(np.delete(self._weights - self._weights[k], k, axis=0))

    def _summary_rows(self) -> tuple[pd.Index, Array]:
        index = pd.MultiIndex.from_product(
            [self.classes_[1:], self._terms], names=["class", "term"]
        )
        return index, (self._weights[1:] - self._weights[0]).ravel()

    def _by_weight(self, spread: Array) -> Array:
        differences = spread.reshape(len(self._weights) - 1, len(self._terms), spread.shape[1])
        rows = np.pad(differences, ((1, 0), (0, 0), (0, 0)))
        return rows - rows.mean(axis=0)

    def _objective(self, X: Array, labels: NDArray[np.intp], counts: Array | None) -> Objective:
        if len(self.classes_) * X.shape[1] > MAX_WEIGHTS:
            raise ValueError(
                f"{len(self.classes_):,} classes by {X.shape[1]:,} terms is more than the limit of "
                f"{MAX_WEIGHTS:,} weights. If y is a quantity, use LinearRegression."
            )
        return softmax.objective(X, labels, self.prior, intercept=self.fit_intercept, counts=counts)


def _typed(y: ArrayLike) -> NDArray[Any]:
    """A column that once had gaps holds its numbers or booleans as objects: restore their type."""
    y = np.asarray(y)
    return pd.Series(y.ravel()).infer_objects().to_numpy() if y.dtype == object else y


def _encode(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each label's position among them."""
    y = _typed(y)
    if y.dtype.kind == "f":
        finite("y", y)
    try:
        classes, labels = np.unique(y, return_inverse=True)
    except TypeError:
        raise ValueError("The labels in y mix text with numbers. Make them all one kind.") from None
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError(
            "Unknown label type: y is continuous, not a set of classes. Use LinearRegression."
        )
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class, {classes.tolist()[0]!r}, and at least two are needed."
        )
    return classes, labels
