"""Drills of the lesson on priors as regularization."""

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.shared.worked_numbers import result, term


def penalty_strength(rng: np.random.Generator) -> Problem:
    sd, scale = float(rng.choice([0.5, 2, 3, 4, 6])), float(rng.choice([0.1, 0.2, 0.5, 2, 4, 5]))
    strength, wanted = (sd / scale) ** 2, int(rng.choice([4, 16, 25, 100]))
    needed = sd / wanted**0.5
    return Problem(
        prompt=r"Ridge minimizes $\mathrm{RSS} + \lambda\|w\|^2$. The noise has the standard "
        rf"deviation $\sigma = {sd:g}$, and the prior on each weight has $\tau = {scale:g}$.",
        given={"sd": sd, "scale": scale, "wanted": wanted},
        steps=[
            Blank(
                r"The strength $\lambda$",
                strength,
                mistakes={
                    sd / scale: r"That is $\sigma/\tau$. Both are squared.",
                    1 / scale**2: "The noise counts too: noisier data make the prior matter more.",
                    strength / 2: "Both terms of $J$ have a factor of $1/2$, so it cancels.",
                    1 / strength: "That is upside down. A narrow prior is a strong penalty.",
                },
            ),
            Blank(
                rf"The $\tau$ that would give $\lambda = {wanted}$",
                needed,
                mistakes={
                    needed**2: r"That is $\tau^2$. Take its square root.",
                    sd / wanted: r"$\lambda$ is a ratio of squares, so take its square root first.",
                    sd * wanted**0.5: r"A stronger penalty needs a smaller $\tau$.",
                },
            ),
        ],
        solution=[
            r"Multiplying $J = \mathrm{RSS}/(2\sigma^2) + \|w\|^2/(2\tau^2)$ by $2\sigma^2$ "
            r"shows that $\lambda = \sigma^2/\tau^2$.",
            rf"Here $\lambda = {sd**2:g}/{scale**2:g} {result(strength)}$.",
            rf"Solving for the scale, $\tau = \sigma/\sqrt\lambda = {sd:g}/{wanted**0.5:g} "
            f"{result(needed)}$.",
        ],
    )


def shrunken_weight(rng: np.random.Generator) -> Problem:
    n, threshold = int(rng.choice([4, 10, 20])), float(rng.choice([0.5, 1, 1.5, 2, 3]))
    mle = float(rng.choice([-1, 1]) * rng.choice([0.6, 1.2, 2.4, 3.6, 4.5, 6]))
    strength, step = n * threshold, float(np.sign(mle)) * threshold
    ridge, survives = mle / (1 + threshold), abs(mle) > threshold
    lasso = mle - step if survives else 0.0
    slips = {
        ridge: "That is the ridge weight. The lasso subtracts where ridge divides.",
        mle + step: "The weight moves towards 0, and not away from it.",
        mle: "The penalty moves every weight towards 0.",
    }
    if survives:
        slips[0.0] = r"The threshold is $\lambda/n$, and this MLE lies beyond it."
        ending = f"The MLE lies beyond it, so $w = {mle:g} - {term(step)} {result(lasso)}$."
    else:
        slips[mle - step] = "That has gone past 0. The weight stops there."
        ending = "The MLE lies within that distance of 0, so the weight is exactly 0."
    return Problem(
        prompt=f"One standardized feature has the least-squares weight ${mle:g}$, on {n} points. "
        r"Ridge minimizes $\mathrm{RSS} + \lambda w^2$, and the lasso "
        rf"$\frac12\mathrm{{RSS}} + \lambda|w|$. Take $\lambda = {strength:g}$ in both.",
        given={"n": n, "strength": strength, "mle": mle},
        steps=[
            Blank(
                "The ridge weight",
                ridge,
                mistakes={
                    mle / (1 + strength): r"The penalty competes with $n$ points: use $\lambda/n$.",
                    mle / threshold: r"The divisor is $1 + \lambda/n$, so that no penalty leaves "
                    "the weight as it is.",
                    mle - step: "That subtracts, as the lasso does. Ridge divides.",
                },
            ),
            Blank("The lasso weight", lasso, mistakes=slips),
        ],
        solution=[
            rf"Both rules use $\lambda/n = {strength:g}/{n} = {threshold:g}$.",
            f"Ridge divides: $w = {mle:g}/(1 + {threshold:g}) {result(ridge)}$.",
            f"For the lasso, {threshold:g} is the threshold. {ending}",
        ],
    )


DRILLS = [
    Drill(name="penalty_strength", title="From a prior to a penalty", make=penalty_strength),
    Drill(name="shrunken_weight", title="One shrunken weight", make=shrunken_weight),
]
