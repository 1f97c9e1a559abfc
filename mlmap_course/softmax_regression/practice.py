"""Questions and exercises of the lesson on softmax regression."""

import math

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option
from mlmap_course.logistic_regression.practice import stable_sigmoid

QUESTIONS = [
    ChoiceQuestion(
        name="raise_one_score",
        prompt="Classes A, B and C have the scores 2, 1 and −1. You raise B's score to 3. What "
        "happens to the probability of class A?",
        options=[
            Option(
                "It stays, since its own score has not changed",
                "That would hold if each class had a sigmoid of its own. In softmax, all the "
                "classes share one denominator.",
            ),
            Option(
                "It falls, but stays above 0.5, since its score is positive",
                "The sign matters to a sigmoid. Softmax only compares the scores with one "
                "another, and class B's is now the highest.",
            ),
            Option(
                "It falls below 0.5, since B now has the top score",
                "The larger $e^z$ enters every denominator. Class A drops from 0.705 to 0.265.",
                correct=True,
            ),
            Option(
                "It falls to 0, since class B now wins",
                "That is the hard maximum. Every $e^z$ is positive, so softmax leaves each class "
                "a share.",
            ),
        ],
        explorer="softmax_scores",
        params={"scores": (2, 3, -1), "sigmoids": True},
    ),
    ChoiceQuestion(
        name="add_to_every_score",
        prompt="Go back to the scores 2, 1 and −1, and add 3 to each, which gives 5, 4 and 2. "
        "What happens to the probabilities?",
        options=[
            Option(
                "They become more alike, since 5 to 4 is closer than 2 to 1",
                "Softmax does not use the ratios of the scores. It uses $e^5/e^4$, which equals "
                "$e^2/e^1$.",
            ),
            Option(
                "They do not change, since the gaps stay the same",
                "Every $e^z$ is multiplied by $e^3$, and so is their sum. The factor cancels.",
                correct=True,
            ),
            Option(
                "The highest rises, since the exponential favours large scores",
                "$e^5$ gains the most, but all three grow by the same factor. Multiplying the "
                "scores by 3 would favour the highest.",
            ),
            Option(
                "All three rise, since every score is higher",
                "Three separate sigmoids would. These probabilities have to keep a sum of 1.",
            ),
        ],
        explorer="softmax_scores",
        preset="Add 3 to every score",
    ),
    ChoiceQuestion(
        name="add_to_every_row",
        prompt="There are two features, and each class is predicted in some region of the plane. "
        "You add the vector $(2, 1.5)$ to every row of $W$. What do the regions do?",
        options=[
            Option(
                "They slide by $(2, 1.5)$",
                "That vector is a change of the weights, not of $x$. To slide a border, change an "
                "intercept.",
            ),
            Option(
                "They turn, since every row points a new way",
                "The rows do turn. But a border depends on the difference of two rows, and the "
                "added vector cancels there.",
            ),
            Option(
                "They stay, but the probabilities inside them change",
                "Doubling every row and intercept would do that. Adding a vector leaves even the "
                "gaps between the scores as they were.",
            ),
            Option(
                "They stay, and so does every probability",
                "At any $x$, each score gains the same number, $2x_1 + 1.5x_2$. So different "
                "weights can be the very same model.",
                correct=True,
            ),
        ],
        explorer="softmax_weights",
        preset="Shift every row",
    ),
    NumberQuestion(
        name="numbers_after_pinning",
        prompt="A model tells 10 digits apart from 64 pixels. After one class is pinned to zero, "
        "how many numbers are left to fit, weights and intercepts together?",
        answer=585,
        explanation=r"Nine classes keep 64 weights and an intercept each: $9 \times 65 = 585$.",
        mistakes={
            650: "That is the count before pinning. One class no longer has any free numbers.",
            640: "That is all ten rows of $W$. Pin one of them, and count the intercepts too.",
            576: "Those are the weights. Each of the nine classes also has an intercept.",
            586: "The pinned class loses its intercept too.",
            649: "Pinning removes a whole row and its intercept, not a single number.",
        },
    ),
    NumberQuestion(
        name="loss_of_one_penguin",
        prompt="A model gives Adelie, Chinstrap and Gentoo the probabilities 0.7, 0.2 and 0.1 for "
        "one penguin. It is a Chinstrap. How much does it add to $J$?",
        answer=-math.log(0.2),
        tolerance=0.01,
        explanation=r"Only the true class counts: $-\log 0.2 \approx 1.61$.",
        mistakes={
            -math.log(0.7): "That uses the predicted class. The likelihood uses the true one.",
            math.log(0.2): r"That is its term of $\ell$. The loss has the opposite sign.",
            -math.log10(0.2): "Use the natural logarithm, not base 10.",
            -math.log(0.7 * 0.2 * 0.1): "The indicator is 0 for the other two classes.",
            -math.log(0.3 * 0.2 * 0.9): "That is the loss of three separate yes-or-no models. "
            "Softmax has one factor for each penguin.",
            0.8: "That is the probability given to the wrong classes. The loss is minus the "
            "logarithm of what the right one gets.",
        },
    ),
    ChoiceQuestion(
        name="two_starts",
        prompt="Two students run gradient descent on the penguins, with no prior, from different "
        "random weights. Both runs converge. What must they agree on?",
        options=[
            Option(
                "The loss and all the probabilities, but not the weights",
                "$J$ is convex, so both reach its least value. But many weights have that value: "
                "their rows differ by one common vector.",
                correct=True,
            ),
            Option(
                "The loss, all the probabilities and the weights",
                "Convex does not mean that the minimum is a single point. Add one vector to every "
                "row of a best $W$, and it is still a best $W$.",
            ),
            Option(
                "The loss, but not the regions",
                "The weights that tie for the lowest loss differ only by a common vector, and "
                "that moves no border.",
            ),
            Option(
                "Nothing, since each may stop in a different local minimum",
                "This loss is convex, so every local minimum is a global one.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="middle_of_a_zero",
        prompt="A handwritten 0 has almost no ink in the middle of the image. What weights will "
        "the row for 0 learn for the middle pixels?",
        options=[
            Option(
                "About zero: the zeros have no ink there",
                "A row is not a portrait of its class. It learns what tells its class from the "
                "others, and most of those have ink there.",
            ),
            Option(
                "Strongly negative: other digits have ink there",
                "Ink in the middle is good evidence against a 0. The row for 0 is a red ring "
                "around a deep blue centre.",
                correct=True,
            ),
            Option(
                "Strongly positive: those pixels matter the most",
                "They do matter, which makes the weights large. The sign says which way: ink "
                "there should lower the score of 0.",
            ),
        ],
        explorer="digit_weights",
        params={"step": 120},
    ),
]


def stable_softmax(Z: np.ndarray) -> np.ndarray:
    """The softmax of each row of Z, which has shape (n, K)."""
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))  # the largest in each row is 1
    return powers / powers.sum(axis=1, keepdims=True)


def cross_entropy_gradient(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of J, with the shape of W."""
    Z = X @ W.T
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    P = powers / powers.sum(axis=1, keepdims=True)  # or mm.softmax(Z)
    Y = np.eye(len(W))[y]
    return (P - Y).T @ X


def _shares(powers: np.ndarray, axis: int | None = 1) -> np.ndarray:
    return powers / powers.sum(axis=axis, keepdims=True)


def _residuals(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return stable_softmax(X @ W.T) - np.eye(len(W))[y]


_W = np.array([[0.5, -1.0], [0.0, 0.5], [-0.5, 2.0]])
_X = np.array([[1.0, -1.0], [1.0, 0.5], [1.0, 2.0], [1.0, 1.0]])

EXERCISES = [
    Exercise(
        solution=stable_softmax,
        forbidden=[
            "mlmap_core.softmax",
            "scipy.special.softmax",
            "scipy.special.log_softmax",
            "sklearn",
        ],
        cases=[
            (np.array([[2.0, 1.0, -1.0], [0.0, 0.0, 1.0]]),),
            (np.array([[1.0, 2.0], [0.5, -0.5]]),),
            (np.array([[0.0, 0.0, 0.0, 0.0]]),),
            (np.array([[1000.0, 999.0, 997.0]]),),
            (np.array([[-1000.0, -1001.0]]),),
            (np.array([[1000.0, 999.0], [-1000.0, -999.0]]),),
            (np.array([[2000.0, 0.0, -2000.0]]),),
            (np.array([[0.0, -12.0, -2000.0]]),),
            (np.array([[1, 2, 4], [0, 0, -1]]),),
        ],
        hints=[
            "Subtracting one number from a whole row does not change its softmax. Which number "
            "makes sure that no power exceeds 1?",
            "`Z.max(axis=1, keepdims=True)` has shape (n, 1), so it can be subtracted from `Z` "
            "row by row. The same trick works for the sum.",
        ],
        mistakes={
            lambda Z: _shares(np.exp(Z)): (
                "The formula is right, but $e^{1000}$ overflows. Subtract each row's largest "
                "score first."
            ),
            lambda Z: _shares(np.exp(Z - Z.max())): (
                "You subtract the largest score of the whole array. A row far below it turns "
                "into 0/0. Use each row's own largest."
            ),
            lambda Z: _shares(np.exp(Z - Z.mean(axis=1, keepdims=True))): (
                "A score can be far above its row's mean, and overflow. Subtract the largest."
            ),
            lambda Z: stable_softmax(Z.T).T: (
                "Your columns sum to 1. Each row is one point, so work along `axis=1`."
            ),
            lambda Z: _shares(np.exp(Z - Z.max()), axis=None): (
                "The whole array sums to 1, but each row should. Sum along `axis=1`."
            ),
            lambda Z: stable_sigmoid(Z): (
                "Those are separate sigmoids, which do not sum to 1. The classes share one "
                "denominator."
            ),
            lambda Z: (powers := np.exp(Z - Z.max(axis=1))) / powers.sum(axis=1): (
                "Without `keepdims=True`, the largest scores of the rows line up with the "
                "columns. The sum needs it too."
            ),
        },
    ),
    Exercise(
        solution=cross_entropy_gradient,
        forbidden=["mlmap_core.models.softmax.gradient"],
        cases=[
            (_W, _X, np.array([0, 1, 2, 0])),
            (np.zeros((3, 2)), _X, np.array([2, 1, 0, 0])),
            (_W.T, np.array([[1.0, 2.0, -1.0], [1.0, 0.0, 0.5]]), np.array([1, 0])),
            (_W, _X[:2], np.array([1, 0])),
            (_W, _X[:3], np.array([2, 0, 2])),
            (_W, _X[:1], np.array([1])),
            (400 * _W, _X, np.array([0, 1, 2, 0])),
        ],
        hints=[
            "The scores are `X @ W.T`, with shape (n, K). `mm.softmax` turns them into $P$.",
            "Row $k$ of the identity matrix is the indicator of class $k$, so $Y$ is "
            "`np.eye(len(W))[y]`.",
            r"$(P - Y)^\top$ has shape (K, n), and $X$ has shape (n, d + 1).",
        ],
        mistakes={
            lambda W, X, y: -_residuals(W, X, y).T @ X: (
                r"That is $\nabla\ell$, which points uphill in likelihood. $\nabla J$ has $P - Y$."
            ),
            lambda W, X, y: _residuals(W, X, y).T @ X / len(X): (
                "That is the mean over the points. $J$ is their sum; the descent step divides by "
                "$n$ later."
            ),
            lambda W, X, y: X.T @ _residuals(W, X, y): (
                "That is the transpose. The gradient has one row for each class, as $W$ does."
            ),
            lambda W, X, y: (stable_softmax(X @ W.T) - y[:, None]).T @ X: (
                "You subtract the labels themselves. Turn them into indicators first: $Y$ has "
                "shape (n, K), with one 1 in each row."
            ),
            lambda W, X, y: (stable_sigmoid(X @ W.T) - np.eye(len(W))[y]).T @ X: (
                "That is the gradient of $K$ separate logistic regressions. $P$ is the softmax of "
                "the scores."
            ),
            lambda W, X, y: (stable_softmax(W @ X.T) - np.eye(len(W))[y].T) @ X: (
                "Your softmax runs over the points. It should run over the classes."
            ),
            lambda W, X, y: (_shares(np.exp(X @ W.T)) - np.eye(len(W))[y]).T @ X: (
                "The formula is right, but large scores overflow. Use a stable softmax."
            ),
            lambda W, X, y: (stable_softmax(X @ W.T) - np.eye(y.max() + 1)[y]).T @ X: (
                "A class may be absent from `y`. Take the number of classes from `W`, and not "
                "from the labels."
            ),
            lambda W, X, y: (stable_softmax(X @ W.T) - np.isin(np.arange(len(W)), y)).T @ X: (
                "Your $Y$ has a 1 for every label in every row, as `Y[:, y] = 1` gives. Pair "
                "each row with its own label: `Y[np.arange(len(y)), y]`."
            ),
        },
    ),
]
