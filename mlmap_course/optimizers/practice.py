"""Questions and exercises of the lesson on optimizers."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option
from mlmap_course.logistic_regression.practice import (
    GRADIENT_CASES,
    GRADIENT_HINTS,
    GRADIENT_MISTAKES,
    GRADIENT_SHORTCUTS,
    SIGNS_EXPECTED,
    gradient_for_signs,
    stable_sigmoid,
)

QUESTIONS = [
    ChoiceQuestion(
        name="mle_or_descent",
        prompt="We fit a logistic regression twice: by maximum likelihood, and by gradient "
        r"descent, which takes small steps downhill on $J = -\ell$ until it settles. How do the "
        "two sets of weights compare?",
        options=[
            Option(
                "The MLE is better: it is exact, and descent is an approximation",
                "There is no formula for this MLE. Any software that finds it iterates too.",
            ),
            Option(
                "They are the same: both minimize the same loss",
                "Maximum likelihood says which weights we want. Gradient descent is one way to "
                "find them.",
                correct=True,
            ),
            Option(
                "Descent is better: it learns from its mistakes",
                r"Descent only lowers $J$, and no weights have a lower $J$ than the MLE.",
            ),
            Option(
                "It depends on where descent started",
                "$J$ is convex, so it has no second valley. Every run that settles ends at the "
                "same least value.",
            ),
        ],
        explorer="descent",
        preset="A good step",
    ),
    ChoiceQuestion(
        name="narrow_prior_step",
        prompt=r"On 40 points, descent converges with $\eta = 1$. We add a narrow prior, "
        r"$\tau = 0.1$, and keep the same $\eta$. What happens to the weights?",
        options=[
            Option(
                "They settle near zero, sooner than before",
                r"The MAP is near zero, but this step cannot land on it. The prior has made $J$ "
                "curve far more sharply.",
            ),
            Option(
                "They settle where they did before, but later",
                "The prior does not just slow the steps. It changes $J$, and moves its minimum.",
            ),
            Option(
                "They swing from side to side, further each time",
                r"The prior's part of a step multiplies $w$ by $1 - \eta/(n\tau^2)$. With "
                "$n = 40$ that is $-1.5$.",
                correct=True,
            ),
        ],
        explorer="descent",
        preset="A narrow prior",
    ),
    ChoiceQuestion(
        name="sgd_for_ever",
        prompt=r"SGD runs for a very long time, with a fixed, moderate $\eta$ and batches of 4 "
        "points out of 40. Where does it end up?",
        options=[
            Option(
                "Wandering near the optimum, and getting no closer",
                "At the optimum the gradient of all 40 points is zero, but that of 4 points is "
                "not. Each batch moves the weights away again.",
                correct=True,
            ),
            Option(
                "On the optimum, since its errors average out",
                "The steps are right on average, but each one is still taken in full. For the "
                r"noise to die down, $\eta$ must shrink.",
            ),
            Option(
                "Ever further away, since its errors add up",
                "Away from the optimum, the steps point back towards it on average.",
            ),
            Option(
                "Stuck in a local minimum, which noise cannot leave",
                "This $J$ is convex. It has no local minimum but the global one.",
            ),
        ],
        explorer="optimizer_race",
        preset="SGD's noise floor",
    ),
    ChoiceQuestion(
        name="newton_from_afar",
        prompt="A logistic loss $J$ is convex, and has one minimum. We run Newton's method, with "
        "full steps, from a start far away. Will it get there?",
        options=[
            Option(
                "Yes: a convex loss has no wrong valley to end in",
                "There is no wrong valley. But a step in the right direction can be so long that "
                "it crosses the only valley, and lands higher on the other side.",
            ),
            Option(
                "Yes: each step lands on the minimum of a parabola",
                "It does, but far from the minimum that parabola is a poor copy of $J$. Its lowest "
                "point can be a place where $J$ is higher than before.",
            ),
            Option(
                "Not always: its steps can be much too long",
                "Far out, $J$ is almost straight. The step divides the slope by a tiny curvature, "
                "so it can overshoot, and by more each time.",
                correct=True,
            ),
            Option(
                "Not always: its steps can shrink to nothing",
                "The step is the slope divided by the curvature. Far out, it is the curvature that "
                "shrinks, so the steps grow.",
            ),
        ],
        explorer="optimizer_race",
        preset="Newton from 2.18",
    ),
    ChoiceQuestion(
        name="no_overlap",
        prompt="Every point of class 1 lies to the right of every point of class 0. We maximize "
        "the likelihood, with no prior. What do we get?",
        options=[
            Option(
                "An easy fit, with unusually reliable weights",
                "It is easy to classify these points. But with the boundary in the gap, a steeper "
                "sigmoid always fits better, so they cannot tell us the size of the weights.",
            ),
            Option(
                "Many equally good fits, one for each boundary in the gap",
                "They are equally accurate, but none is an MLE. Doubling its $w$ and $b$ makes "
                "any of them more likely.",
            ),
            Option(
                "A finite $w$, provided that the optimizer is good enough",
                "A better optimizer only makes $w$ grow faster. The trouble is in $J$, which has "
                "no minimum.",
            ),
            Option(
                "No answer: $w$ grows for as long as we let it",
                "With the boundary in the gap, a steeper sigmoid always gives these labels more "
                "probability. The likelihood nears 1 and never reaches it.",
                correct=True,
            ),
        ],
        explorer="separation",
        preset="Separated",
    ),
    NumberQuestion(
        name="prior_on_the_slope",
        prompt=r"Four points all have the label 1. We put a Gaussian prior on $w$, and leave $b$ "
        r"free. As $J$ is driven down, what value does $\mu$ approach?",
        answer=1,
        explanation=r"The prior holds $w$ at 0, but $b$ grows at no cost, and $g(b)$ tends to 1. "
        "The prior must be on the number that runs away.",
        mistakes={
            1 / 2: r"That needs $b = 0$ as well as $w = 0$, and nothing here holds $b$.",
            5 / 6: r"That is the MAP under a Beta(2, 2) prior on $\mu$. A prior on $w$ alone says "
            "nothing about the overall rate.",
        },
        explorer="separation",
        preset="Four heads, prior on w",
    ),
]


def my_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of J, with no prior. X has the column of ones first."""
    mu = np.exp(-np.logaddexp(0, -X @ w))  # the sigmoid; mm.sigmoid(X @ w) does as well
    return X.T @ (mu - y)


def descent_step(
    w: np.ndarray, X: np.ndarray, y: np.ndarray, learning_rate: float, prior_scale: float
) -> np.ndarray:
    """The weights after one step of gradient descent, with a Gaussian prior on all but w[0]."""
    mu = np.exp(-np.logaddexp(0, -X @ w))
    from_prior = w / prior_scale**2
    from_prior[0] = 0  # the intercept has no prior
    return w - learning_rate * (X.T @ (mu - y) + from_prior) / len(y)


def newton_step(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weights after one undamped Newton step, with no prior."""
    mu = np.exp(-np.logaddexp(0, -X @ w))
    hessian = (X.T * (mu * (1 - mu))) @ X  # X.T @ S @ X, without building the n by n matrix S
    return w - np.linalg.solve(hessian, X.T @ (mu - y))


def _hessian(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    mu = stable_sigmoid(X @ w)
    return (X.T * (mu * (1 - mu))) @ X


EXERCISES = [
    Exercise(
        solution=my_gradient,
        forbidden=GRADIENT_SHORTCUTS,
        cases=GRADIENT_CASES,
        hints=GRADIENT_HINTS,
        mistakes=GRADIENT_MISTAKES,
    ),
    Exercise(
        solution=descent_step,
        forbidden=["mlmap_core.GradientDescent", "mlmap_core.LogisticRegression"],
        cases=[
            (*case, *settings)
            for case, settings in zip(
                GRADIENT_CASES,
                [(0.5, 2.0), (1.0, 1.0), (0.1, 0.5), (2.0, 10.0), (0.3, 0.5), (0.01, 3.0)],
                strict=True,
            )
        ]
        + [(np.array([1, -1]), np.array([[1, 2], [1, -1]]), np.array([1, 0]), 1, 2)],
        hints=[
            r"Subtract $\eta\,\nabla J/n$ from `w`. The prior adds $w_j/\tau^2$ to each weight's "
            r"entry of $\nabla J$.",
            "Compute `w / prior_scale**2`, which is a new array, and set its first entry to 0.",
        ],
        mistakes={
            lambda w, X, y, rate, scale: 2 * w - descent_step(w, X, y, rate, scale): (
                "That step goes uphill. The gradient points up, so subtract it."
            ),
            lambda w, X, y, rate, scale: descent_step(w, X, y, rate * len(y), scale): (
                "The step is $n$ times too long. Divide the whole gradient by the number of points."
            ),
            lambda w, X, y, rate, scale: descent_step(w, X, y, rate, np.inf): (
                r"The prior is missing. It adds $w/\tau^2$ to the gradient."
            ),
            lambda w, X, y, rate, scale: (
                w - rate * (my_gradient(w, X, y) + w / scale**2) / len(y)
            ): ("The prior is pulling on the intercept too. Leave `w[0]` out of its term."),
            lambda w, X, y, rate, scale: descent_step(w, X, y, rate, scale**0.5): (
                r"The prior's term divides by the variance $\tau^2$, not by $\tau$."
            ),
            lambda w, X, y, rate, scale: descent_step(w, X, y, rate, scale / len(y) ** 0.5): (
                r"The prior's term is part of $\nabla J$, so it is divided by $n$ with the rest."
            ),
            lambda w, X, y, rate, scale: descent_step(w, X, y, rate, scale) - w: (
                "That is the change in the weights. Return the new weights."
            ),
        },
    ),
    Exercise(
        solution=newton_step,
        forbidden=["mlmap_core.Newton", "mlmap_core.IRLS", "mlmap_core.models.logistic.hessian"],
        cases=[
            *GRADIENT_CASES[:3],
            (np.array([2.18]), np.ones((2, 1)), np.array([0.0, 1])),
            (np.array([8.0]), np.ones((2, 1)), np.array([0, 1])),
        ],
        hints=[
            r"With `s = mu * (1 - mu)`, the Hessian is `X.T @ np.diag(s) @ X`.",
            r"`np.linalg.solve(H, gradient)` is $H^{-1}\nabla J$. Subtract it from `w`.",
        ],
        mistakes={
            lambda w, X, y: 2 * w - newton_step(w, X, y): (
                r"That step goes uphill. Subtract $H^{-1}\nabla J$, where $\nabla J$ has $\mu - y$."
            ),
            lambda w, X, y: w - np.linalg.solve(_hessian(w, X), gradient_for_signs(w, X, y)): (
                SIGNS_EXPECTED
            ),
            lambda w, X, y: newton_step(w, X, y) - w: (
                "That is the step itself. Return the weights after it."
            ),
            lambda w, X, y: w - np.linalg.solve(X.T @ X, my_gradient(w, X, y)): (
                r"$S$ is missing from $H = X^\top S X$. Each point counts $\mu_i(1-\mu_i)$."
            ),
            lambda w, X, y: w - _hessian(w, X) @ my_gradient(w, X, y): (
                "That multiplies by $H$. Newton's step divides by it: use `np.linalg.solve`."
            ),
            lambda w, X, y: w + (newton_step(w, X, y) - w) / len(y): (
                "Newton's step has no $1/n$. The Hessian already grows with the number of points."
            ),
            lambda w, X, y: w - my_gradient(w, X, y) / np.diag(_hessian(w, X)): (
                "That uses only the diagonal of $H$. The weights affect each other, so solve "
                "with the whole matrix."
            ),
        },
    ),
]
