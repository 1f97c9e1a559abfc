"""Questions and exercises of the lesson on logistic regression."""

from collections.abc import Callable

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    ChoiceQuestion(
        name="diligent_student",
        prompt="One more student studied for 28 hours, and passed. We fit the line again by least "
        "squares. What happens to the pass mark, where the line crosses 0.5?",
        options=[
            Option(
                "Nothing: the line already predicted a pass for this student",
                "Squared error does not ask which side of 0.5 a prediction is on. A prediction "
                "far above 1 counts as a large error.",
            ),
            Option(
                "It falls: one more pass makes passing more likely",
                "The new point lies far below the old line, although its label is 1. So it pulls "
                "that end of the line down.",
            ),
            Option(
                "It rises: some students who passed are now predicted to fail",
                "The line flattens to bring its prediction at 28 hours down towards 1, and so it "
                "reaches 0.5 later.",
                correct=True,
            ),
        ],
        explorer="threshold_vs_sigmoid",
        preset="Far and right",
    ),
    ChoiceQuestion(
        name="weight_and_probability",
        prompt="A logistic regression has one feature, with the weight $w = 0.7$. You raise $x$ by "
        "one unit. What happens to the probability of class 1?",
        options=[
            Option(
                "It rises by an amount that depends on $x$",
                "The log-odds rise by 0.7 wherever you start. That takes a probability of 0.5 to "
                "0.67, but 0.95 only to 0.97.",
                correct=True,
            ),
            Option(
                "It rises by 0.7, as a line's prediction would",
                "Then a probability of 0.5 would become 1.2. It is the score that rises by 0.7, "
                "and the sigmoid turns the score into a probability.",
            ),
            Option(
                "It is multiplied by $e^{0.7}$, about 2",
                "That is what happens to the odds. A probability of 0.8 cannot double.",
            ),
        ],
        explorer="odds",
        preset="From even odds",
    ),
    NumberQuestion(
        name="one_more_unit",
        prompt=r"A model has $w = \log 2 \approx 0.7$. At some $x$ it gives the probability 0.8. "
        "What probability does it give at $x + 1$?",
        answer=8 / 9,
        explanation=r"The odds are $0.8/0.2 = 4$. One more unit multiplies them by $e^w = 2$, and "
        r"odds of 8 are a probability of $8/9 \approx 0.89$.",
        mistakes={
            1.6: "It is the odds that double. A probability cannot pass 1.",
            1.5: "The weight is added to the log-odds, not to the probability.",
            8: "Those are the new odds. Turn them into a probability: odds / (1 + odds).",
            4.7 / 5.7: "That adds $w$ to the odds. It adds to their logarithm, so it multiplies "
            "them by $e^w$.",
        },
        explorer="odds",
        preset="Already likely",
    ),
    ChoiceQuestion(
        name="boundary_and_weights",
        prompt=r"With two features, $\mu = g(w_1x_1 + w_2x_2 + b)$. What does the boundary "
        r"$\mu = 0.5$ look like in the plane?",
        options=[
            Option(
                "An S-shaped curve",
                r"The S is in the height $\mu$ above the plane. $g(z) = 0.5$ only where $z = 0$, "
                "and that equation is linear.",
            ),
            Option(
                "A straight line at right angles to $w$",
                r"It is the line $w^\top x + b = 0$. The score stays level along it, and rises "
                "fastest along $w$, which points into class 1.",
                correct=True,
            ),
            Option(
                "A straight line along $w$",
                r"Adding $w$ to $x$ raises the score by $\|w\|^2$, so it leaves the boundary.",
            ),
            Option(
                "A straight line if $w$ is short, and a curve if $w$ is long",
                "A longer $w$ makes the sigmoid steeper. The places where $z = 0$ still form a "
                "line.",
            ),
        ],
        explorer="logistic_boundary",
        params={"w1": 3, "w2": -1.5, "b": 0},
    ),
    ChoiceQuestion(
        name="beat_the_mle",
        prompt="The MLE gets 20 of 24 points right. You may choose any $w$ and $b$ by hand. On "
        "these same points, what can you hope to beat?",
        options=[
            Option(
                "Its loss $J$, with luck",
                "The MLE is, by definition, where $J$ is least. And $J$ is convex, so there is no "
                "deeper valley for the fit to have missed.",
            ),
            Option(
                "Neither its loss nor its count: it is the best fit",
                "It is best by one measure, the probability of the labels. The count of right "
                "answers is another measure.",
            ),
            Option(
                "Both, since fewer mistakes mean a lower loss",
                "The loss also depends on how sure each prediction is. Moving the boundary to get "
                "two more points right can make other labels much less probable.",
            ),
            Option(
                "Its count of right answers, but never its loss",
                "The MLE maximizes the likelihood, not the accuracy. Here another line gets 22 "
                "right, with a higher loss.",
                correct=True,
            ),
        ],
        explorer="logistic_boundary",
        preset="More accurate",
    ),
]


def stable_sigmoid(z: np.ndarray) -> np.ndarray:
    """g(z) for an array of scores, with no overflow."""
    small = np.exp(-np.abs(z))  # between 0 and 1, whatever z is
    return np.where(z >= 0, 1, small) / (1 + small)


def logistic_loss(z: np.ndarray, y: np.ndarray) -> float:
    """J for scores z and labels y, with no overflow."""
    # np.logaddexp(0, z) is log(1 + exp(z)), computed without forming exp(z).
    return np.sum(np.logaddexp(0, z) - y * z)


def logistic_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of J. X has the column of ones first."""
    mu = np.exp(-np.logaddexp(0, -X @ w))  # the sigmoid; mm.sigmoid(X @ w) does as well
    return X.T @ (mu - y)


def _loss_through_mu(z: np.ndarray, y: np.ndarray, clip: float = 0) -> float:
    mu = np.clip(stable_sigmoid(z), clip, 1 - clip)
    return -np.sum(y * np.log(mu) + (1 - y) * np.log(1 - mu))


def gradient_for_signs(w: np.ndarray, X: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """The gradient of J, for the labels −1 and 1."""
    return -X.T @ (signs * stable_sigmoid(-signs * (X @ w)))


SIGNS_EXPECTED = (
    "That formula is right for the labels $-1$ and 1. Here the labels are 0 and 1, so it ignores "
    "the scores of class 0. Put `2 * y - 1` in the place of `y`."
)
GRADIENT_CASES = [
    (np.array([0.5, -1.0]), np.array([[1.0, 2], [1, -1], [1, 0]]), np.array([1.0, 0, 1])),
    (np.zeros(2), np.array([[1.0, 1], [1, 3]]), np.array([0.0, 1])),
    (
        np.array([-1.0, 0.5, 2]),
        np.array([[1.0, 2, 0], [1, -1, 1], [1, 0, -2], [1, 3, 1]]),
        np.array([1.0, 0, 0, 1]),
    ),
    (np.array([0.0, 20]), np.array([[1.0, 2], [1, -1]]), np.array([0.0, 0])),
    (np.array([0.5]), np.ones((3, 1)), np.array([1, 1, 0])),
    (np.array([1.0, 2]), np.array([[1.0, 400], [1, -400], [1, 1]]), np.array([0.0, 1, 1])),
]
GRADIENT_SHORTCUTS = ["mlmap_core.models.logistic.gradient"]
GRADIENT_HINTS = [
    r"The scores are `X @ w`, and `mm.sigmoid` turns them into $\mu$, one for each point.",
    r"$\nabla J = \sum_i (\mu_i - y_i)\,\tilde x_i$ adds up the rows of `X`, each times its own "
    "number. `X.T @ numbers` does that.",
]
GRADIENT_MISTAKES: dict[Callable[..., np.ndarray], str] = {
    lambda w, X, y: -logistic_gradient(w, X, y): (
        r"The sign is flipped. That is $\nabla\ell$, with $y - \mu$; $\nabla J$ has $\mu - y$."
    ),
    gradient_for_signs: SIGNS_EXPECTED,
    lambda w, X, y: logistic_gradient(w, X, 2 * y - 1): (
        r"You have turned the labels into $-1$ and 1, but the residual $\mu - y$ needs them as 0 "
        "and 1."
    ),
    lambda w, X, y: logistic_gradient(w, X, y) / len(y): (
        "That is the average over the points. $J$ is their sum, and so is its gradient."
    ),
    lambda w, X, y: X.T @ (X @ w - y): (
        "The sigmoid is missing. That is the gradient of least squares."
    ),
    lambda w, X, y: X.T @ ((X @ w > 0) - y): (
        r"That uses the predicted label. The residual needs the probability $\mu$ itself."
    ),
    lambda w, X, y: X.T @ ((mu := stable_sigmoid(X @ w)) * (1 - mu) * (mu - y)): (
        r"The factor $\mu(1-\mu)$ from $g'$ should have cancelled against the derivative of the "
        "logarithms."
    ),
    lambda w, X, y: X.T @ (stable_sigmoid(X[:, 1:] @ w[1:]) - y): (
        "The scores leave out the intercept. It is `w[0]`, and `X @ w` includes it, because the "
        "first column of `X` is all ones."
    ),
    lambda w, X, y: X.T @ (np.exp(X @ w) / (1 + np.exp(X @ w)) - y): (
        r"The formula is right, but for a large score $e^z/(1 + e^z)$ is $\infty/\infty$, which is "
        "`nan`. Use `mm.sigmoid`."
    ),
    lambda w, X, y: stable_sigmoid(X @ w) - y: (
        "That is one number for each point. Multiply each by its row of `X` and add, to get one "
        "number for each weight."
    ),
}

EXERCISES = [
    Exercise(
        solution=stable_sigmoid,
        forbidden=[
            "mlmap_core.sigmoid",
            "mlmap_core.softmax",
            "scipy.special.expit",
            "scipy.special.log_expit",
            "scipy.special.softmax",
            "scipy.stats",
        ],
        allow_overflow=False,
        cases=[
            (np.array([-2.0, 0, 1]),),
            (np.array([3.0]),),
            (np.array([-30.0, 30]),),
            (np.array([-1000.0, 0, 1000]),),
            (np.array([-720.0, -15, 12, 720]),),
            (np.array([-1, 0, 2]),),
        ],
        hints=[
            r"For $z \ge 0$, $1/(1 + e^{-z})$ is safe. For $z < 0$, multiply top and bottom by "
            "$e^z$.",
            "Both forms need only `np.exp(-np.abs(z))`. Choose between them with `np.where`.",
        ],
        mistakes={
            lambda z: stable_sigmoid(-z): (
                "That is $g(-z)$: it falls where it should rise. Check the sign in the exponent."
            ),
            lambda z: np.exp(z) / (1 + np.exp(z)): (
                r"At $z = 1000$, $e^z$ overflows, and $\infty/\infty$ is `nan`. Use this form for "
                "negative $z$ only."
            ),
            lambda z: stable_sigmoid(z).astype(z.dtype): (
                "These scores are integers, and so is an array made by `np.zeros_like(z)`, which "
                "drops the fraction of whatever you store in it. Make it an array of floats."
            ),
            lambda z: stable_sigmoid(np.abs(z)): (
                r"That is right for $z \ge 0$ only. For negative $z$ the top of the fraction is "
                "$e^z$, not 1."
            ),
        },
    ),
    Exercise(
        solution=logistic_loss,
        forbidden=["mlmap_core.models.logistic.loss", "sklearn"],
        cases=[
            (np.array([2.0, -1]), np.array([1.0, 0])),
            (np.array([0.0, 0.5, -3]), np.array([1.0, 0, 1])),
            (np.array([1000.0, -1000]), np.array([1.0, 0])),
            (np.array([1000.0, -1000]), np.array([0.0, 1])),
            (np.array([40.0, -40]), np.array([0, 1])),
            (np.array([8.0, -11]), np.array([1, 0])),
            (np.array([1e6]), np.array([0.0])),
            (np.zeros(2000), np.arange(2000.0) % 2),
        ],
        hints=[
            r"Do not compute $\mu$ at all. One point's loss is $\log(1 + e^z) - yz$.",
            r"`np.logaddexp(0, z)` is $\log(e^0 + e^z)$, and never overflows.",
        ],
        mistakes={
            lambda z, y: -logistic_loss(z, y): (
                r"The sign is flipped. That is $\ell$; the loss $J = -\ell$ is never negative."
            ),
            lambda z, y: logistic_loss(z, y) / len(y): (
                "That is the average over the points. $J$ is their sum."
            ),
            lambda z, y: logistic_loss(z, 1 - y): (
                r"The labels are swapped: $\log\mu$ goes with $y = 1$."
            ),
            lambda z, y: np.sum(np.logaddexp(0, -y * z)): SIGNS_EXPECTED,
            lambda z, y: logistic_loss(z, 2 * y - 1): (
                r"You have turned the labels into $-1$ and 1, but $\log(1 + e^z) - yz$ needs them "
                r"as 0 and 1. With $s = \pm 1$, a point costs $\log(1 + e^{-sz})$."
            ),
            _loss_through_mu: (
                r"The formula is right, but at $z = \pm 1000$, $\mu$ rounds to exactly 1 or 0, and "
                r"$\log 0$ follows. Work from $z$, without forming $\mu$."
            ),
            lambda z, y: _loss_through_mu(z, y, clip=1e-15): (
                r"Clipping $\mu$ avoids $\log 0$, but caps the loss. A wrong label at $z = 1000$ "
                "should cost 1000."
            ),
            lambda z, y: np.sum(np.log(1 + np.exp(z)) - y * z): (
                "This is the right form, but $e^{1000}$ overflows before the logarithm can undo "
                "it. Look up `np.logaddexp`."
            ),
        },
    ),
    Exercise(
        solution=logistic_gradient,
        forbidden=GRADIENT_SHORTCUTS,
        cases=GRADIENT_CASES,
        hints=GRADIENT_HINTS,
        mistakes=GRADIENT_MISTAKES,
    ),
]
