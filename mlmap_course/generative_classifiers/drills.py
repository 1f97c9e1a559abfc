"""Pencil problems on naive Bayes and on Gaussian classes."""

import math

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.shared.worked_numbers import result, term

WORDS = ("prize", "lunch")


def classify_from_a_table(rng: np.random.Generator) -> Problem:
    sizes = rng.choice([3, 4, 6, 8], 2, replace=False)  # of spam, and of other mail
    counts = rng.integers(0, sizes[:, None] + 1, (2, 2))
    has = int(rng.integers(2))
    agree = np.where(np.arange(2) == has, counts, sizes[:, None] - counts)
    factors = (agree + 1) / (sizes[:, None] + 2)
    likelihoods = factors.prod(axis=1)
    spam, other = (sizes / sizes.sum() * likelihoods).tolist()
    chance, present = spam / (spam + other), float(factors[0, has])
    products = [
        rf"\frac{{{size}}}{{{sizes.sum()}}}"
        + "".join(rf" \cdot \frac{{{each + 1}}}{{{size + 2}}}" for each in row)
        for size, row in zip(sizes, agree, strict=True)
    ]
    return Problem(
        prompt=f"A new message has “{WORDS[has]}” and does not have “{WORDS[1 - has]}”. Use naive "
        "Bayes, with add-one smoothing for the words and the MLE for the class shares.",
        table=[
            ["Class", "Messages", *(f"With “{word}”" for word in WORDS)],
            ["spam", int(sizes[0]), *counts[0].tolist()],
            ["other", int(sizes[1]), *counts[1].tolist()],
        ],
        steps=[
            Blank(
                f"The probability that a spam message has “{WORDS[has]}”",
                present,
                mistakes={
                    float(counts[0, has] / sizes[0]): "That is the MLE. Add the imaginary messages."
                },
            ),
            Blank(
                "The probability that the new message is spam",
                chance,
                tolerance=0.01,
                mistakes={
                    spam: "That is $p(x, y)$. Divide by its sum over both classes.",
                    float(likelihoods[0] / likelihoods.sum()): "The class shares are missing.",
                },
            ),
        ],
        solution=[
            f"Add one message with the word and one without: $({counts[0, has]} + 1)/"
            f"({sizes[0]} + 2) {result(present)}$.",
            rf"The absent word brings $1 - \mu$. Spam has ${products[0]} {result(spam, 4)}$.",
            f"Other mail has ${products[1]} {result(other, 4)}$.",
            f"Divide the first by the sum of the two, which gives {chance:.3f}.",
        ],
        given={"sizes": sizes.tolist(), "counts": counts.tolist(), "has": has},
    )


def count_parameters(rng: np.random.Generator) -> Problem:
    K, d = int(rng.integers(2, 6)), int(rng.integers(3, 9))
    full, naive = K * (2**d - 1) + K - 1, K * d + K - 1
    shares = "The class shares add up to 1, so only $K - 1$ of them are free."
    return Problem(
        prompt=f"There are {K} classes, and {d} features that are 0 or 1. Count the free "
        "parameters of $p(x, y)$, with the class shares.",
        steps=[
            Blank(
                "With no assumption about the features",
                full,
                mistakes={
                    full + 1: "All the probabilities add up to 1, so the last one is not free.",
                    full - K + 1: "Add the class shares.",
                },
            ),
            Blank(
                "With naive Bayes",
                naive,
                mistakes={
                    naive + 1: shares,
                    K * d: "Add the class shares.",
                    naive + K * d: r"A coin has one parameter: $1 - \mu$ follows from $\mu$.",
                },
            ),
        ],
        solution=[
            f"{shares} That is {K - 1}.",
            f"Each class has $2^{d} = {2**d}$ patterns, whose probabilities add up to 1. That "
            rf"makes ${K} \cdot {2**d - 1} + {K - 1} = {full}$.",
            rf"Naive Bayes has a coin for each class and feature: ${K} \cdot {d} + {K - 1} = "
            f"{naive}$.",
        ],
        given={"K": K, "d": d},
    )


def gaussian_boundary(rng: np.random.Generator) -> Problem:
    mean0, gap = int(rng.integers(-3, 4)), int(rng.choice([-4, -2, 2, 3, 4, 6]))
    mean1, variance = mean0 + gap, int(rng.choice([2, 4]))
    share = float(rng.choice([0.1, 0.2, 0.25, 0.75, 0.8]))
    w, prior = gap / variance, math.log(share / (1 - share))
    b = prior - (mean1**2 - mean0**2) / (2 * variance)
    return Problem(
        prompt=rf"Two Gaussian classes have the means $\mu_0 = {mean0}$ and $\mu_1 = {mean1}$, and "
        rf"the same variance $\sigma^2 = {variance}$. Class 1 has the share {share}. Write its "
        "log-odds as $b + wx$, and keep three decimals as you work.",
        steps=[
            Blank(
                "The weight $w$",
                w,
                mistakes={
                    -w: "Subtract class 0's mean from class 1's.",
                    w / variance: f"{variance} is the variance already. Do not square it.",
                },
            ),
            Blank(
                "The intercept $b$",
                b,
                tolerance=0.015,
                mistakes={b - prior: r"Add $\log(\pi_1/\pi_0)$, for the class shares."},
            ),
            Blank(
                "The $x$ at which the classes are equally probable",
                -b / w,
                tolerance=0.03,
                mistakes={(mean0 + mean1) / 2: "It is halfway only when the shares are equal."},
            ),
        ],
        solution=[
            rf"$w = (\mu_1 - \mu_0)/\sigma^2 = {gap}/{variance} {result(w)}$.",
            rf"$b = \log({share}/{1 - share:g}) - ({mean1**2} - {mean0**2})/{2 * variance} "
            f"{result(b)}$.",
            f"The log-odds are zero at $x = -b/w = {-b:.3f}/{term(w)} {result(-b / w, 2)}$.",
        ],
        given={"mean0": mean0, "mean1": mean1, "variance": variance, "share": share},
    )


DRILLS = [
    Drill(name="classify_from_a_table", title="Naive Bayes by hand", make=classify_from_a_table),
    Drill(name="generative_parameters", title="Counting parameters", make=count_parameters),
    Drill(name="gaussian_boundary", title="The boundary of two Gaussians", make=gaussian_boundary),
]
