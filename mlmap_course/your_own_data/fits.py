"""The MLE and the MAP of a design, on plain arrays, and how each does on the held-out rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import log_softmax, stdtrit

from mlmap_core.fitting.classifier_fit import Fit, fit
from mlmap_core.fitting.linear_fit import LinearFit, fit_linear
from mlmap_core.models import logistic, softmax
from mlmap_core.models.checks import Array
from mlmap_core.models.gaussian import log_density
from mlmap_core.models.objective import Objective, with_ones
from mlmap_core.models.optimizers import Newton
from mlmap_core.models.priors import GaussianPrior

from .design import Design
from .wording import quoted

Progress = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Estimate:
    """Weights have the intercept first, and a row for each class but the first (linear: one)."""

    for_columns: Array  # the weights that predict, one for each of the design's columns
    weights: Array  # those on show, one for each of its terms
    stderr: Array  # infinite for a weight that runs away, NaN for one that is not determined
    spread: Array  # (rows, terms, r): a row's covariance is spread @ spread.T
    log_likelihood: float  # of the held-out rows
    score: float  # their accuracy, or their root mean squared error
    collinear: tuple[int, ...]
    stderrs_for_95: float = 1.959963984540054
    separated: bool = False
    converged: bool = True


@dataclass(frozen=True, kw_only=True)
class CountingNewton(Newton):
    """Says how many steps it has taken."""

    label: str
    progress: Progress

    def steps(self, objective: Objective, w: Array) -> Iterator[Array]:
        for count, reached in enumerate(super().steps(objective, w), start=1):
            self.progress(f"{self.label}: step {count}")
            yield reached


def class_scores(weights: Array, X: Array) -> Array:
    """A score for each row and class, with the first class at zero."""
    return np.column_stack([np.zeros(len(X)), weights[:, 0] + X @ weights[:, 1:].T])


class Fits:
    """Fits one design, as the three estimators would, without their checks of the input."""

    def __init__(self, design: Design, progress: Progress) -> None:
        self.design = design
        self._progress = progress
        X, self._y, self._counts = design.train.outcomes()
        self._X = with_ones(X)
        self.target_sd = float(np.std(self._y, ddof=1))
        self.noise_sd, self.is_exact = 0.0, False
        self._start: Array | None = None
        self.mle = self._least_squares() if design.model == "linear" else self._classifier(None)

    def map(self, prior_scale: float) -> Estimate:
        if self.design.model != "linear":
            return self._classifier(GaussianPrior(prior_scale))
        # One slider must suit grams and tonnes alike, so τ counts the target's standard deviations.
        prior = GaussianPrior(prior_scale * self.target_sd)
        self._progress("Fitting the MAP")
        return self._line(fit_linear(self._X, self._y, prior, noise_sd=self.noise_sd))

    def _least_squares(self) -> Estimate:
        self._progress("Fitting the MLE")
        mle = fit_linear(self._X[:, self.design.is_term], self._y)
        self.is_exact = mle.noise_sd <= 1e-9 * self.target_sd
        self.noise_sd = self.target_sd if self.is_exact else mle.noise_sd
        return replace(self._line(mle), stderrs_for_95=stdtrit(mle.freedom, 0.975))

    def _line(self, line: LinearFit) -> Estimate:
        (X, y, _), weights = self.design.test, self._for_columns(line.weights[None])
        predicted = with_ones(X) @ weights[0]
        log_likelihood = float(log_density(y, predicted, self.noise_sd).sum())
        return self._estimate(line, weights, log_likelihood, np.sqrt(np.mean((y - predicted) ** 2)))

    def _classifier(self, prior: GaussianPrior | None) -> Estimate:
        design = self.design
        model = logistic if design.model == "logistic" else softmax
        X = self._X if prior else self._X[:, design.is_term]
        objective, start = model.objective(X, self._y, prior, counts=self._counts), self._start
        if start is not None and objective.loss(start) > objective.loss(0 * start):
            start = None  # under a narrow prior, zero is the better guess
        label = f"Fitting the {'MAP' if prior else 'MLE'}"
        result = fit(objective, CountingNewton(start=start, label=label, progress=self._progress))
        w, converged = self._for_columns(result.weights), result.path.stop_reason == "converged"
        if prior is None and converged:
            self._start = w  # with many rows or a wide prior, the MAP is a step or two from here
        weights = w[None] if w.ndim == 1 else w[1:] - w[0]
        X, y, counts = design.test.outcomes()
        log_P = log_softmax(class_scores(weights, X), axis=1)
        log_likelihood = np.sum(log_P[np.arange(len(y)), y] * (1 if counts is None else counts))
        accuracy = np.average(log_P.argmax(axis=1) == y, weights=counts)
        estimate = self._estimate(result, weights, log_likelihood, accuracy)
        return replace(
            estimate, separated=result.separated, converged=converged or result.separated
        )

    def _for_columns(self, weights: Array) -> Array:
        """The MLE has no weights for the references, which is the same as weights of zero."""
        is_term = self.design.is_term
        return (
            weights
            if weights.shape[-1] == len(is_term)
            else weights @ np.eye(len(is_term))[is_term]
        )

    def _estimate(
        self, result: Fit | LinearFit, for_columns: Array, log_likelihood: float, score: float
    ) -> Estimate:
        comparison, stderr = self.design.comparison, np.atleast_2d(result.stderr)
        spread = result.spread.reshape(*stderr.shape, result.spread.shape[-1])
        if stderr.shape[1] > len(comparison):
            spread = comparison @ spread
            stderr = np.linalg.norm(spread, axis=2)
        weights = for_columns @ comparison.T
        return Estimate(
            for_columns, weights, stderr, spread, log_likelihood, score, result.collinear
        )

    @cached_property
    def troubles(self) -> list[str]:
        """What is wrong with the MLE, in plain words."""
        design, mle, found = self.design, self.mle, []
        rows, weights = len(design.train.y), 1 + len(design.terms)
        if rows < weights:
            found.append(f"Too few rows: {rows} training rows cannot settle {weights} weights.")
        elif mle.collinear:
            names = quoted(*(design.terms[j - 1] for j in mle.collinear if j))
            found.append(
                f"{names} are collinear in the training rows: one follows from the others, so "
                "many weights fit equally well. The prior makes the MAP unique."
            )
        if mle.separated:
            errors = zip(design.terms, mle.stderr.T[1:], strict=True)
            culprits = [term for term, stderr in errors if np.isinf(stderr).any()]
            is_partial = 0 < len(culprits) < len(design.terms) and not mle.collinear
            which = f" on {quoted(*culprits)}" if is_partial else ""
            found.append(
                "There is no MLE: the features separate some of the training rows by class, so "
                f"the likelihood keeps rising as the weights{which} grow. "
                "The prior keeps the MAP finite."
            )
        if self.is_exact:
            found.append(
                "Least squares fits the training rows exactly, so it cannot estimate the noise. "
                "Both fits take σ to be the target's standard deviation."
            )
        if not mle.converged:
            found.append("The search for the MLE stopped before it converged.")
        return found
