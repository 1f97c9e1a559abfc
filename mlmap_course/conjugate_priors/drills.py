"""Drills of the lesson on conjugate priors."""

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.shared.worked_numbers import result, tosses

WORDS = ["free", "offer", "lunch", "meeting"]


def beta_update(rng: np.random.Generator) -> Problem:
    heads, tails = rng.integers(1, 9, size=2).tolist()
    alpha, beta = rng.integers(1, 6, size=2).tolist()
    a, b = alpha + heads, beta + tails
    exponent = "That is the exponent. A Beta's numbers are one more than its exponents."
    swapped = r"The heads add to $\alpha$, and the tails to $\beta$."
    return Problem(
        prompt=rf"You start from $\mathrm{{Beta}}({alpha}, {beta})$, and see "
        rf"{tosses(heads, tails)}. The posterior is $\mathrm{{Beta}}(\alpha', \beta')$.",
        given={"heads": heads, "tails": tails, "alpha": alpha, "beta": beta},
        steps=[
            Blank(r"$\alpha'$", a, mistakes={alpha + tails: swapped, a - 1: exponent}),
            Blank(
                r"$\beta'$",
                b,
                mistakes={
                    beta + heads: swapped,
                    b - 1: exponent,
                    b + heads: r"Only the tails add to $\beta$, and not all the tosses.",
                },
            ),
            Blank(
                "The probability of heads on the next toss",
                a / (a + b),
                mistakes={
                    heads / (heads + tails): "That is the MLE, which leaves the prior out.",
                    (a - 1) / (a + b - 2): "That is the MAP. A prediction averages over the "
                    "posterior, which gives its mean.",
                    b / (a + b): "That is the probability of tails.",
                },
            ),
        ],
        solution=[
            rf"Add the heads to $\alpha$: ${alpha} + {heads} = {a}$. Add the tails to $\beta$: "
            f"${beta} + {tails} = {b}$.",
            "The posterior predictive probability of heads is the posterior mean, "
            f"${a}/({a} + {b}) {result(a / (a + b))}$.",
        ],
    )


def smoothed_counts(rng: np.random.Generator) -> Problem:
    counts = rng.permutation([0, *rng.integers(1, 6, size=3)]).tolist()
    alpha, k = int(rng.integers(2, 4)), int(rng.integers(len(WORDS)))
    count, n, K, extra = counts[k], sum(counts), len(WORDS), alpha - 1
    mode, mean = (count + extra) / (n + K * extra), (count + alpha) / (n + K * alpha)
    return Problem(
        prompt="A tiny language has four words, and the table counts them in some messages. The "
        rf"prior on their probabilities is a Dirichlet with every $\alpha_k = {alpha}$.",
        table=[["Word", *WORDS], ["Count", *counts]],
        given={"counts": counts, "alpha": alpha, "word": k},
        steps=[
            Blank(
                f"The MAP of the probability of “{WORDS[k]}”",
                mode,
                tolerance=0.002,
                mistakes={
                    count / n: "That is the MLE, which leaves the prior out.",
                    mean: r"That is the posterior mean. The MAP adds $\alpha_k - 1$ to each count.",
                    (count + extra) / n: "The imaginary counts belong in the total too.",
                    (count + extra) / (n + extra): "All four words get imaginary counts, so the "
                    "total grows by four times as many.",
                },
            ),
            Blank(
                f"The probability that the next word is “{WORDS[k]}”",
                mean,
                tolerance=0.002,
                mistakes={
                    mode: r"That is the MAP. The prediction adds $\alpha_k$ to each count.",
                    (count + alpha) / (n + alpha): r"The total grows by all four $\alpha_k$.",
                },
            ),
        ],
        solution=[
            rf"There are {n} words in all. The MAP adds $\alpha_k - 1 = {extra}$ to each of the "
            rf"four counts: $({count} + {extra})/({n} + 4 \cdot {extra}) {result(mode)}$.",
            rf"The next word follows the posterior mean, which adds $\alpha_k = {alpha}$: "
            rf"$({count} + {alpha})/({n} + 4 \cdot {alpha}) {result(mean)}$.",
        ],
    )


DRILLS = [
    Drill(name="beta_update", title="Update a Beta, and predict", make=beta_update),
    Drill(name="smoothed_counts", title="Smoothed counts", make=smoothed_counts),
]
