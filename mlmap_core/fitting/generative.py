"""Naive Bayes and Gaussian discriminant analysis as scikit-learn estimators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlmap_core.models import gaussian_classes, naive_bayes
from mlmap_core.models.bernoulli import Beta
from mlmap_core.models.checks import Array
from mlmap_core.models.softmax import one_hot

from .estimator import Classifier, listed


class GenerativeClassifier(Classifier):
    def _fit(self, X: Array, y: NDArray[Any], counts: Array | None) -> None:
        Y = one_hot(self._encode(y)) * (1 if counts is None else counts[:, None])
        self.class_shares_ = naive_bayes.class_shares(Y)
        self._fit_classes(X, Y)

    def _fit_classes(self, X: Array, Y: Array) -> None:
        raise NotImplementedError


class NaiveBayes(GenerativeClassifier):
    """Features of 0 and 1 that are independent within each class.

    Parameters
    ----------
    prior : None for the MLE, or a Beta on each feature's probability for the MAP

    Attributes
    ----------
    classes_, class_shares_ : the K labels, sorted, and the MLE of each one's probability
    feature_probabilities_ : P(feature j is 1 | class k), shape (K, d)
    """

    def __init__(self, prior: Beta | None = None) -> None:
        self.prior = prior

    def _fit_classes(self, X: Array, Y: Array) -> None:
        prior = Beta(1, 1) if self.prior is None else self.prior
        if not isinstance(prior, Beta):
            raise ValueError(f"prior must be None or a Beta, such as Beta(2, 2), not {prior!r}.")
        with np.errstate(invalid="ignore"):
            mu = naive_bayes.feature_probabilities(self._binary(X), Y, prior.alpha, prior.beta)
        if np.isnan(mu).any():
            raise ValueError(
                "A class has so little sample_weight that a posterior is U-shaped, and its mode "
                "is not unique. Use a prior such as Beta(2, 2)."
            )
        self.feature_probabilities_ = mu

    def _class_scores(self, X: ArrayLike) -> Array:
        features = self._binary(self._design(X))
        scores = naive_bayes.log_joint(features, self.class_shares_, self.feature_probabilities_)
        if (rows := np.flatnonzero(np.isinf(scores).all(axis=1))).size:
            raise ValueError(
                f"The row at position {rows[0]} of X is impossible under every class ({rows.size} "
                f"of {len(scores)} rows are). For each class it has a value that the class never "
                "had in training, and so has probability 0. Fit with prior=Beta(2, 2), which "
                "gives every value some probability."
            )
        return scores

    def _binary(self, X: Array) -> Array:
        if (other := (X != 0) & (X != 1)).any():
            row, column = np.unravel_index(other.argmax(), X.shape)
            raise ValueError(
                f"NaiveBayes needs features of 0 and 1, but column '{self._terms[column]}' of X "
                f"contains {X[row, column]:.15g}. Compare it with a threshold, as in X > 0.5, or "
                "use GaussianDiscriminant for measurements."
            )
        return X


class GaussianDiscriminant(GenerativeClassifier):
    """Each class is a Gaussian, fitted by maximum likelihood.

    Parameters
    ----------
    shared : one covariance for all classes (straight boundaries), or one each (curved ones)

    Attributes
    ----------
    classes_, class_shares_ : the K labels, sorted, and the MLE of each one's probability
    means_, covariances_ : shapes (K, d) and (K, d, d). If `shared`, the K covariances are equal.
    """

    def __init__(self, shared: bool = True) -> None:
        self.shared = shared

    def _fit_classes(self, X: Array, Y: Array) -> None:
        if self.shared not in (True, False):
            raise ValueError(f"shared must be True or False, not {self.shared!r}.")
        self.means_ = gaussian_classes.class_means(X, Y)
        if self.shared:
            covariance = gaussian_classes.shared_covariance(X, Y)
            self._refuse_singular(covariance, len(X), len(self.classes_), "each class")
            self.covariances_ = np.array([covariance] * len(self.classes_))
            return
        self.covariances_ = gaussian_classes.class_covariances(X, Y)
        for k, label in enumerate(self.classes_.tolist()):
            rows = int(np.count_nonzero(Y[:, k]))
            self._refuse_singular(self.covariances_[k], rows, 1, f"class {label!r}")

    def _class_scores(self, X: ArrayLike) -> Array:
        X = self._design(X)
        return gaussian_classes.log_joint(X, self.class_shares_, self.means_, self.covariances_)

    def _refuse_singular(self, covariance: Array, rows: int, means: int, where: str) -> None:
        sd, names = np.sqrt(np.diag(covariance)), np.array(self._terms)
        constant = sd <= 1e-13 * np.abs(self.means_).max(axis=0)
        if rows < (needed := len(sd) + means):
            holder = "X" if self.shared else where
            cause = f"{holder} needs at least {needed} rows for these columns, and has {rows}"
        elif constant.any():
            cause = f"within {where} nothing varies in {listed(names[constant].tolist())}"
        else:
            sizes, directions = np.linalg.eigh(covariance / np.outer(sd, sd))
            if sizes[0] > 1e-12:
                return
            tied = names[np.abs(directions[:, 0]) > 1e-4].tolist()
            cause = f"within {where}, {listed(tied)} are collinear (one follows from the others)"
        cure = "Drop columns, or add rows" + ("." if self.shared else ", or try shared=True.")
        raise ValueError(f"The covariance is singular, so no MLE exists: {cause}. {cure}")
