"""Pencil problems on odds, and on the logistic loss."""

import math

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem


def sigmoid(z: float) -> float:
    return 1 / (1 + math.exp(-z))


def odds_and_log_odds(rng: np.random.Generator) -> Problem:
    mu = float(rng.choice([0.1, 0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9]))
    factor, units = int(rng.integers(2, 6)), int(rng.integers(1, 3))
    odds = mu / (1 - mu)
    later = odds * factor**units
    mistakes = {
        later: "Those are the new odds. The probability is odds / (1 + odds).",
        mu * factor**units: "It is the odds that are multiplied, and not the probability.",
    }
    if units == 2:
        mistakes[odds * factor / (1 + odds * factor)] = "That is after one unit. There are two."
    return Problem(
        prompt=rf"A logistic regression has the weight $w = \log {factor}$. At some $x$ it gives "
        f"class 1 the probability {mu}.",
        steps=[
            Blank(
                "The odds of class 1 at $x$",
                odds,
                mistakes={1 / odds: "Those are the odds against. Put class 1 on top."},
            ),
            Blank(
                "The log-odds at $x$",
                math.log(odds),
                tolerance=0.015,
                mistakes={
                    math.log(mu): "That is the logarithm of the probability, not of the odds.",
                    math.log10(odds): "Use the natural logarithm, not base 10.",
                },
            ),
            Blank(f"The probability at $x + {units}$", later / (1 + later), mistakes=mistakes),
        ],
        solution=[
            f"The odds are ${mu}/{1 - mu:.2g} = {odds:.3g}$.",
            rf"The log-odds are $\log {odds:.3g} = {math.log(odds):.2f}$.",
            rf"Each unit of $x$ multiplies the odds by $e^w = {factor}$, so they become "
            rf"${odds:.3g} \cdot {factor**units} = {later:.3g}$.",
            f"The probability is then ${later:.3g}/(1 + {later:.3g}) = {later / (1 + later):.3f}$.",
        ],
        given={"mu": mu, "factor": factor, "units": units},
    )


def loss_of_two_points(rng: np.random.Generator) -> Problem:
    b, w = int(rng.integers(-2, 2)), float(rng.choice([-0.5, 0.5, 1]))
    x, y = sorted(rng.choice(4, 2, replace=False).tolist()), rng.permutation(2).tolist()
    scores = [b + w * each for each in x]
    mus = [sigmoid(z) for z in scores]
    own = [mu if label else 1 - mu for mu, label in zip(mus, y, strict=True)]
    loss = -math.log(own[0] * own[1])
    chances = [
        Blank(
            f"The probability that point {i + 1} gets for its own label",
            own[i],
            mistakes={1 - own[i]: f"That is for the other label. This point has $y = {y[i]}$."},
        )
        for i in (0, 1)
    ]
    total = Blank(
        "The loss $J$ of the two points",
        loss,
        tolerance=0.02,
        mistakes={
            -loss: r"That is $\ell$. The loss has the opposite sign.",
            loss / 2: "That is the average. $J$ is the sum over the points.",
            own[0] * own[1]: "That is the likelihood. Take minus its logarithm.",
            loss / math.log(10): "Use the natural logarithm, not base 10.",
        },
    )
    return Problem(
        prompt=f"A logistic regression has $b = {b}$ and $w = {w:g}$. Keep three decimals as you "
        "work.",
        table=[["Point", "$x$", "$y$"], [1, x[0], y[0]], [2, x[1], y[1]]],
        steps=[*chances, total],
        solution=[
            *(
                rf"Point {i + 1} has the score $b + wx = {scores[i]:zg}$, so $\mu = {mus[i]:.3f}$. "
                f"Its label is {y[i]}, which has the probability {own[i]:.3f}."
                for i in (0, 1)
            ),
            rf"$J = -\log {own[0]:.3f} - \log {own[1]:.3f} = {loss:.2f}$.",
        ],
        given={"b": b, "w": w, "x": x, "y": y},
    )


DRILLS = [
    Drill(name="odds_and_log_odds", title="Probability, odds and log-odds", make=odds_and_log_odds),
    Drill(name="loss_of_two_points", title="The loss of two points", make=loss_of_two_points),
]
