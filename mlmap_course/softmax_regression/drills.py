"""Pencil problems on the softmax, its gradient, and the size of the model."""

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.logistic_regression.drills import sigmoid

NAMES = "ABC"


def softmax_by_hand(rng: np.random.Generator) -> Problem:
    least = int(rng.choice([-2, 1, 3, 10, 100]))
    gaps = rng.permutation([0, *rng.integers(0, 4, 2)])
    scores, (k, other) = least + gaps, rng.permutation(3)[:2].tolist()
    powers = np.exp(gaps)
    chance, lead = float(powers[k] / powers.sum()), int(gaps[k] - gaps[other])
    mistakes = {
        sigmoid(scores[k]): "That is the sigmoid of one score. Softmax compares all three.",
        float(powers[k]): "Divide that power by the total of all three.",
    }
    if least > 0:
        mistakes[float(scores[k] / scores.sum())] = "Raise $e$ to the power of each score first."
    return Problem(
        prompt="Classes A, B and C have the scores ${}$, ${}$ and ${}$. ".format(*scores)
        + r"You may use $e \approx 2.718$, $e^2 \approx 7.389$ and $e^3 \approx 20.09$.",
        steps=[
            Blank(f"The probability of {NAMES[k]}", chance, mistakes=mistakes),
            Blank(
                f"The log-odds of {NAMES[k]} against {NAMES[other]}",
                lead,
                tolerance=0.05,
                mistakes={float(np.exp(lead)): "Those are the odds. Take their logarithm."},
            ),
        ],
        solution=[
            f"Subtracting ${least}$ from every score changes no probability, and leaves "
            + "{}, {} and {}.".format(*gaps),
            "The powers are {:.4g}, {:.4g} and {:.4g}".format(*powers)
            + f", whose total is {powers.sum():.4g}.",
            f"So {NAMES[k]} has the probability ${powers[k]:.4g}/{powers.sum():.4g} = "
            f"{chance:.3f}$.",
            "In a ratio of two probabilities the total cancels. So the log-odds are the "
            f"difference of the scores, ${gaps[k]} - {gaps[other]} = {lead}$.",
        ],
        given={"scores": scores.tolist(), "k": k, "other": other},
    )


def one_point_gradient(rng: np.random.Generator) -> Problem:
    P = ((1 + rng.multinomial(7, rng.dirichlet([1, 1, 1]))) / 10).tolist()
    x, (true, wrong) = int(rng.choice([-3, -2, 2, 3, 4, 5])), rng.permutation(3)[:2].tolist()
    error, own, other = P[true] - 1, NAMES[true], NAMES[wrong]
    return Problem(
        prompt=f"A point has one feature, $x = {x}$, and its true class is {own}. A softmax "
        + "regression gives A, B and C the probabilities {}, {} and {}. ".format(*P)
        + "Find these entries of the gradient of its loss.",
        steps=[
            Blank(
                f"For the intercept of {own}",
                error,
                mistakes={
                    P[true]: "For the true class, subtract the indicator, 1.",
                    -error: r"That is for $\ell$. The loss has $P - Y$.",
                },
            ),
            Blank(
                f"For the weight of {own}",
                error * x,
                mistakes={
                    error: "A weight's entry is the intercept's, times $x$.",
                    P[true] * x: "The true class has the indicator 1, which is subtracted first.",
                },
            ),
            Blank(
                f"For the weight of {other}",
                P[wrong] * x,
                mistakes={
                    0: "A wrong class's score is in the total, so it affects the loss too.",
                    (P[wrong] - 1) * x: "The indicator is 0 for a wrong class.",
                },
            ),
        ],
        solution=[
            r"The gradient for the row of class $k$ is $(P_k - Y_k)\,(1, x)$.",
            f"For the true class, $P - Y = {P[true]} - 1 = {error:g}$. That is the intercept's "
            rf"entry, and the weight's is ${error:g} \cdot ({x}) = {error * x:g}$.",
            rf"For {other} the indicator is 0, so the weight's entry is ${P[wrong]} \cdot ({x}) = "
            f"{P[wrong] * x:g}$.",
        ],
        given={"P": P, "x": x, "true": true, "wrong": wrong},
    )


def free_parameters(rng: np.random.Generator) -> Problem:
    K, d = int(rng.integers(3, 9)), int(rng.integers(2, 13))
    return Problem(
        prompt=f"A softmax regression has {K} classes and {d} features. Count its weights and "
        "intercepts together.",
        steps=[
            Blank(
                "With a row for every class",
                K * (d + 1),
                mistakes={
                    K * d: "Those are the weights. Count the intercepts too.",
                    K * d + 1: "Each class has an intercept of its own.",
                },
            ),
            Blank(
                "With one class pinned to zero",
                (K - 1) * (d + 1),
                mistakes={
                    (K - 1) * d: "The classes that are not pinned keep their intercepts.",
                    (K - 1) * d + K: "The pinned class loses its intercept too.",
                    K * (d + 1) - 1: "Pinning removes a whole row, and not one number.",
                },
            ),
        ],
        solution=[
            rf"Each class has {d} weights and an intercept: ${K} \cdot {d + 1} = {K * (d + 1)}$.",
            "Only differences between the rows matter, so one class needs none of its own: "
            rf"${K - 1} \cdot {d + 1} = {(K - 1) * (d + 1)}$.",
        ],
        given={"K": K, "d": d},
    )


DRILLS = [
    Drill(name="softmax_by_hand", title="A softmax", make=softmax_by_hand),
    Drill(name="one_point_gradient", title="One point's softmax gradient", make=one_point_gradient),
    Drill(name="free_parameters", title="Counting a softmax's parameters", make=free_parameters),
]
