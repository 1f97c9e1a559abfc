"""Logistic and softmax regression as scikit-learn estimators."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mlmap_core.models import logistic, softmax
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import IRLS, SGD, GradientDescent, Newton, Optimizer, Path
from mlmap_core.models.priors import GaussianPrior
from mlmap_core.numerics.linear_algebra import row_blocks

from .classifier_fit import fit
from .estimator import Classifier
from .linear_model import LinearModel
from .separation import SeparationWarning

MAX_WEIGHTS = 10_000  # the Hessian then takes 800 MB


class LinearClassifier(Classifier, LinearModel):
    def __init__(
        self,
        prior: GaussianPrior | None = None,
        optimizer: Optimizer | None = None,
        fit_intercept: bool = True,
    ) -> None:
        self.prior = prior
        self.optimizer = optimizer
        self.fit_intercept = fit_intercept

    def _fit(self, X: Array, y: NDArray[Any], counts: Array | None) -> None:
        optimizer = Newton() if self.optimizer is None else self.optimizer
        if not isinstance(optimizer, Optimizer):
            raise ValueError(
                "optimizer must be Newton(), IRLS(), GradientDescent(learning_rate) or "
                f"SGD(learning_rate), not {optimizer!r}."
            )
        result = fit(self._objective(X, self._encode(y), counts), optimizer)

        self._weights, self._stderr = result.weights, result.stderr
        self.coef_, self.intercept_ = self._split(np.atleast_2d(result.weights))
        self.log_likelihood_ = result.log_likelihood
        self.path_ = result.path
        self._spread, self._freedom = result.spread, np.inf
        parameters = result.rank - self._decided_by_prior(self.prior)
        self.aic_ = 2 * parameters - 2 * self.log_likelihood_

        if result.separated:
            runaway = np.flatnonzero(np.isinf(np.atleast_2d(result.stderr)).any(axis=0))
            culprits = f" Not bounded by the data: {self._named(runaway)}." if runaway.size else ""
            message = (
                "The classes are separated, so no finite MLE exists: the likelihood keeps rising "
                "as the weights grow, and those returned are only where the optimizer stopped."
                f"{culprits} A prior gives a finite answer: pass prior=GaussianPrior(scale)."
            )
            warnings.warn(message, SeparationWarning, stacklevel=3)
        elif result.path.stop_reason != "converged":
            warnings.warn(_why_unsettled(optimizer, result.path), ConvergenceWarning, stacklevel=3)
        self._warn_if_redundant(result.constant, result.collinear)

    def predict_interval(self, X: ArrayLike, mass: float = 0.95) -> tuple[Array, Array]:
        """The lower and upper ends of an interval for each of `predict_proba`. Each is (n, K).

        It is a Gaussian interval for the log-odds of a class against all the others.
        """
        spread, design = self._known_spread(), self._design(X)
        scores, stderrs = self._class_scores(X), self._stderrs_for("mass", mass)
        if spread.ndim == 2:  # the first class scores zero
            spread = np.stack([0 * spread, spread])
        parts = [_log_odds(design[rows], scores[rows], spread) for rows in row_blocks(len(design))]
        centre, sd = np.concatenate(parts, axis=1)
        return logistic.sigmoid(centre - stderrs * sd), logistic.sigmoid(centre + stderrs * sd)

    def _class_scores(self, X: ArrayLike) -> Array:
        scores = self._design(X)[:, int(self.fit_intercept) :] @ self.coef_.T + self.intercept_
        # In logistic regression the first class scores zero.
        return scores if self._weights.ndim == 2 else np.pad(scores, ((0, 0), (1, 0)))

    def _objective(self, X: Array, labels: NDArray[np.intp], counts: Array | None) -> Objective:
        raise NotImplementedError


class LogisticRegression(LinearClassifier):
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

    def _objective(self, X: Array, labels: NDArray[np.intp], counts: Array | None) -> Objective:
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes: "
                "use SoftmaxRegression."
            )
        return logistic.objective(
            X, labels, self.prior, intercept=self.fit_intercept, counts=counts
        )


class SoftmaxRegression(LinearClassifier):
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


def _why_unsettled(optimizer: Optimizer, path: Path) -> str:
    name, steps = type(optimizer).__name__, len(path.losses) - 1
    if path.stop_reason == "diverged":
        if isinstance(optimizer, Newton | IRLS):
            advice = "Newton(damped=True) shortens the steps that overshoot."
        else:
            advice = "Lower learning_rate, or standardize the features."
        return f"{name} did not converge: it diverged, and stopped at step {steps}. {advice}"
    if isinstance(optimizer, SGD):
        advice = "Its noise keeps it from settling; Newton() finds the optimum itself."
    elif isinstance(optimizer, GradientDescent):
        advice = "Raise max_steps or learning_rate, standardize the features, or use Newton()."
    else:
        advice = "Raise max_steps, or look for extreme values in the features."
    return f"{name} did not converge within max_steps={steps}. {advice}"


def _log_odds(X: Array, scores: Array, spread: Array) -> tuple[Array, Array]:
    """Each class's log-odds against the rest, and its standard error. Both are (n, K).

    Those of class k change by (dzₖ − ΣⱼPⱼdzⱼ) / (1 − Pₖ), so one sum serves all the classes.
    """
    flat = spread.reshape(-1, spread.shape[-1])
    own = np.sum((X @ np.transpose(np.linalg.qr(spread.mT, mode="r"), (0, 2, 1))) ** 2, axis=2).T

    def sd_against(shares: Array) -> Array:
        mean = (shares[:, :, None] * X[:, None]).reshape(len(X), -1) @ flat
        shared = np.einsum("nkp,np->nk", (mean @ flat.T).reshape(*shares.shape, -1), X)
        return np.sqrt(np.abs(own - 2 * shared + np.sum(mean**2, axis=1, keepdims=True)))

    # For the likeliest class 1 − P may round to 0, so it meets its rivals directly.
    best = np.arange(len(spread)) == scores.argmax(axis=1, keepdims=True)
    P, rivals = softmax.softmax(scores), np.where(best, -np.inf, scores)
    rest = np.where(best, 1, 1 - P)
    all_rivals = np.logaddexp.reduce(rivals, axis=1, keepdims=True)
    everyone = np.logaddexp(all_rivals, scores.max(axis=1, keepdims=True))
    centre = scores - np.where(best, all_rivals, everyone + np.log(rest))
    return centre, np.where(best, sd_against(softmax.softmax(rivals)), sd_against(P) / rest)
