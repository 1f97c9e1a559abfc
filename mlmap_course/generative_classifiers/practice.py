"""Questions and exercises of the lesson on generative classifiers."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, Option

QUESTIONS = [
    ChoiceQuestion(
        name="what_is_independent",
        prompt="Two pixels are each on in 90% of the 0s and in 10% of the 1s, just as naive Bayes "
        "models them. Half the images are 0s. You see that one pixel is on. Is the other?",
        options=[
            Option(
                "With probability 0.5, as before",
                "That would hold if the pixels were independent. They are so only within a class, "
                "and the first pixel tells you about the class.",
            ),
            Option(
                "With a probability between 0.5 and 0.9",
                "The image is now a 0 with probability 0.9, so the other pixel is on with "
                r"probability $0.9 \cdot 0.9 + 0.1 \cdot 0.1 = 0.82$. Naive Bayes assumes "
                "independence only within a class.",
                correct=True,
            ),
            Option(
                "With probability 0.9, as in any 0",
                "That would hold if you knew that it is a 0. It may still be a 1.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="five_copies",
        prompt="By mistake, every pixel is entered in the table five times. We fit naive Bayes to "
        "all 320 columns. What happens on new images?",
        options=[
            Option(
                "Nothing, as the copies hold no news",
                "They hold none, but the model takes each copy for an independent witness.",
            ),
            Option(
                "It is surer, and right more often",
                "The copies tell it nothing new. Multiplying the pixels' evidence by 5 seldom "
                "changes which digit leads.",
            ),
            Option(
                "It is less sure, and right less often",
                "Each product gets smaller, but Bayes' rule uses their ratios, and those grow.",
            ),
            Option(
                "It is surer, and right about as often",
                "Each pixel's evidence counts five times. The mean probability of its answer "
                "rises from 0.92 to 0.99, while it is still right 76% of the time.",
                correct=True,
            ),
        ],
        explorer="naive_bayes",
        preset="Five copies",
    ),
    ChoiceQuestion(
        name="far_group",
        prompt="We fit Gaussian classes with one covariance, and logistic regression. Then we add "
        "points of class 1, far away on class 1's side. Which boundary moves much?",
        options=[
            Option(
                "Only the Gaussians' boundary",
                "The Gaussians must explain where the points are, so a mean and the covariance "
                "change. Logistic regression already gives their labels a probability near 1.",
                correct=True,
            ),
            Option(
                "Only logistic regression's",
                r"A point pulls on it by $y - \mu$, which is nearly 0 far on the correct side.",
            ),
            Option(
                "Both, as they are the same line",
                "They have the same form, but maximize different likelihoods.",
            ),
            Option(
                "Neither, as no new point is misread",
                "The Gaussians are fitted to where the points lie, rightly classified or not.",
            ),
        ],
        explorer="gaussian_classes",
        preset="A far group",
    ),
    ChoiceQuestion(
        name="fifty_points",
        prompt="The 20 features really are independent Gaussians within each class. Which errs "
        r"less on new points: naive Bayes, or logistic regression with a prior of $\tau = 1$?",
        options=[
            Option(
                "Logistic regression with 50 points; a near tie with 1,000",
                "It fits the training labels more closely, but with 50 points much of what it "
                "fits is noise.",
            ),
            Option(
                "A near tie with 50 points; naive Bayes with 1,000",
                "The true log-odds are linear, so logistic regression closes in on them too.",
            ),
            Option(
                "Naive Bayes with 50 points; a near tie with 1,000",
                "With 50 points the errors are 16.8% and 19.9%. With 1,000 they are 13.6% and "
                "13.9%, and the best possible is 13.4%.",
                correct=True,
            ),
            Option(
                "Naive Bayes with 50 points; logistic regression with 1,000",
                "That happens when its assumption is a little wrong. Here it is true, so naive "
                "Bayes closes in on the best possible rule.",
            ),
        ],
        explorer="learning_curves",
        preset="Naive Bayes is right",
    ),
]


def spam_log_odds(spam: np.ndarray, other: np.ndarray, x: np.ndarray) -> float:
    """The log-odds that x is spam, with add-one smoothing for the features."""
    mu1 = (spam.sum(axis=0) + 1) / (len(spam) + 2)
    mu0 = (other.sum(axis=0) + 1) / (len(other) + 2)
    evidence = np.where(x, np.log(mu1 / mu0), np.log((1 - mu1) / (1 - mu0)))
    return np.log(len(spam) / len(other)) + evidence.sum()


def gaussian_weights(X0: np.ndarray, X1: np.ndarray) -> tuple[np.ndarray, float]:
    """The w and b of class 1's log-odds, from Gaussians with one covariance."""
    mean0, mean1 = X0.mean(axis=0), X1.mean(axis=0)
    deviations = np.vstack([X0 - mean0, X1 - mean1])
    covariance = deviations.T @ deviations / len(deviations)
    w = np.linalg.solve(covariance, mean1 - mean0)
    b = np.log(len(X1) / len(X0)) - w @ (mean0 + mean1) / 2
    return w, b


def _smoothed(rows: np.ndarray, imaginary: int = 2) -> np.ndarray:
    return (rows.sum(axis=0) + 1) / (len(rows) + imaginary)


def _factors(rows: np.ndarray, x: np.ndarray, imaginary: int = 2) -> np.ndarray:
    return np.where(x, _smoothed(rows, imaginary), 1 - _smoothed(rows, imaginary))


def _without_shares(spam: np.ndarray, other: np.ndarray, x: np.ndarray) -> float:
    return np.log(_factors(spam, x) / _factors(other, x)).sum()


def _present_words_alone(spam: np.ndarray, other: np.ndarray, x: np.ndarray) -> float:
    return np.log(len(spam) / len(other)) + x @ np.log(_smoothed(spam) / _smoothed(other))


def _one_imaginary_message(spam: np.ndarray, other: np.ndarray, x: np.ndarray) -> float:
    return (
        np.log(len(spam) / len(other)) + np.log(_factors(spam, x, 1) / _factors(other, x, 1)).sum()
    )


def _smoothed_shares(spam: np.ndarray, other: np.ndarray, x: np.ndarray) -> float:
    return np.log((len(spam) + 1) / (len(other) + 1)) + _without_shares(spam, other, x)


def _scatter(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)).T @ (X - X.mean(axis=0))


def _pooled(X0: np.ndarray, X1: np.ndarray, fewer: int = 0) -> np.ndarray:
    return (_scatter(X0) + _scatter(X1)) / (len(X0) + len(X1) - fewer)


def _weights(X0: np.ndarray, X1: np.ndarray, covariance: np.ndarray) -> tuple[np.ndarray, float]:
    w = np.linalg.solve(covariance, X1.mean(axis=0) - X0.mean(axis=0))
    return w, np.log(len(X1) / len(X0)) - w @ (X0.mean(axis=0) + X1.mean(axis=0)) / 2


def _equal_shares(X0: np.ndarray, X1: np.ndarray) -> tuple[np.ndarray, float]:
    w, b = gaussian_weights(X0, X1)
    return w, b - np.log(len(X1) / len(X0))


_CLOUD = np.random.default_rng(12).normal(size=(12, 3)).round(1)
_SPAM = np.array([[1, 0], [1, 1], [0, 0]])
_OTHER = np.array([[0, 1], [0, 1], [1, 0], [0, 1], [0, 0]])
_MANY_WORDS = (np.random.default_rng(12).random((13, 3000)) < 0.4).astype(int)

EXERCISES = [
    Exercise(
        solution=spam_log_odds,
        forbidden=["mlmap_core.NaiveBayes", "mlmap_core.models.naive_bayes", "sklearn"],
        cases=[
            (_SPAM, _OTHER, np.array([1, 0])),
            (_SPAM, _OTHER, np.array([0, 1])),
            (_OTHER, _SPAM, np.array([0, 0])),
            (np.array([[1, 0, 0]]), np.array([[0, 0, 1], [0, 1, 1]]), np.array([1, 1, 0])),
            (_MANY_WORDS[:5], _MANY_WORDS[5:12], _MANY_WORDS[12]),
        ],
        hints=[
            "`spam.sum(axis=0)` counts the spam messages that have each word. Add 1, and divide "
            "by `len(spam) + 2`.",
            "`np.where(x, mu, 1 - mu)` gives each word's factor. Take logarithms before you "
            "combine them: a product of 3,000 factors rounds to 0.",
        ],
        mistakes={
            _without_shares: r"The class shares are missing: add $\log(\pi_1/\pi_0)$.",
            _present_words_alone: r"A word that is absent counts too, with the factor $1 - \mu$.",
            _one_imaginary_message: "Smoothing adds two imaginary messages, one with the word "
            "and one without. So add 2 to the denominator.",
            _smoothed_shares: "Smooth the words alone. The class shares are MLEs.",
        },
    ),
    Exercise(
        solution=gaussian_weights,
        forbidden=["mlmap_core.GaussianDiscriminant", "sklearn"],
        cases=[
            (np.array([[0.0, 0.0], [2.0, 2.0]]), np.array([[3.0, 1.0], [5.0, 1.0], [4.0, 4.0]])),
            (np.array([[0.0], [1.0], [5.0]]), np.array([[4.0], [8.0]])),
            (np.array([[0, 1], [1, 3], [3, 1]]), np.array([[2, 0], [5, 2], [4, -1]])),
            (_CLOUD[:8], _CLOUD[8:] + 1),
        ],
        hints=[
            "Subtract each class's own mean from its rows, and stack the results as `D`. Then "
            r"$\hat\Sigma$ is `D.T @ D / len(D)`.",
            r"The intercept needs $w$, the point halfway between the means, and the ratio of the "
            "shares, which is `len(X1) / len(X0)`.",
        ],
        mistakes={
            lambda X0, X1: _weights(X0, X1, np.diag(np.diag(_pooled(X0, X1)))): (
                "That uses the variances alone, as naive Bayes does. Solve with the whole matrix."
            ),
            lambda X0, X1: _weights(X0, X1, _scatter(np.vstack([X0, X1])) / (len(X0) + len(X1))): (
                "That measures every point from the mean of all. Use its own class's mean."
            ),
            lambda X0, X1: _weights(
                X0, X1, (_scatter(X0) / len(X0) + _scatter(X1) / len(X1)) / 2
            ): (
                "That gives the two classes equal say in the covariance. Give each point equal say."
            ),
            lambda X0, X1: _weights(X0, X1, _pooled(X0, X1, fewer=2)): (
                "That covariance divides by $n - 2$. The MLE divides by $n$."
            ),
            _equal_shares: r"The class shares are missing from $b$: add $\log(\pi_1/\pi_0)$.",
        },
    ),
]
