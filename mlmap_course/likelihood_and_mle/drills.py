"""Drills of the lesson on likelihood and the MLE."""

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.shared.worked_numbers import result, tosses


def mle_from_counts(rng: np.random.Generator) -> Problem:
    heads, tails = rng.integers(1, 13, size=2).tolist()
    n = heads + tails
    return Problem(
        prompt=f"A coin gives {tosses(heads, tails)}.",
        given={"heads": heads, "tails": tails},
        steps=[
            Blank(
                r"The slope of $\ell$ at $\mu = 0.5$",
                2 * (heads - tails),
                mistakes={
                    2 * n: r"The derivative of $\log(1-\mu)$ has a minus sign.",
                    (heads - tails) / 2: "Dividing by 0.5 doubles a number.",
                    heads - tails: r"Each count is divided by its probability, here 0.5.",
                },
            ),
            Blank(
                r"The MLE of $\mu$",
                heads / n,
                mistakes={
                    tails / n: r"That is the share of tails, and $\mu$ goes with the heads.",
                    heads / tails: "Divide by all the tosses, and not by the tails alone.",
                },
            ),
        ],
        solution=[
            rf"The log-likelihood is $\ell(\mu) = {heads}\log\mu + {tails}\log(1-\mu)$.",
            rf"Its slope is ${heads}/\mu - {tails}/(1-\mu)$. At 0.5 that is "
            rf"${2 * heads} - {2 * tails} = {2 * (heads - tails)}$, so the peak lies "
            f"{'above' if heads > tails else 'below'} 0.5.",
            rf"The slope is zero at $\hat\mu = {heads}/{n} {result(heads / n)}$.",
        ],
    )


def likelihood_ratio(rng: np.random.Generator) -> Problem:
    heads, tails = int(rng.integers(1, 5)), int(rng.integers(1, 3))
    mu = float(rng.choice([0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9]))
    for_head, for_tail = 2 * mu, 2 * (1 - mu)
    ratio = for_head**heads * for_tail**tails
    return Problem(
        prompt=f"A coin gives {tosses(heads, tails)}. How many times as probable are these tosses "
        rf"under $\mu = {mu}$ as under a fair coin?",
        given={"heads": heads, "tails": tails, "mu": mu},
        steps=[
            Blank(
                f"The likelihood ratio $L({mu})/L(0.5)$",
                ratio,
                mistakes={
                    1 / ratio: "The ratio is upside down. The fair coin goes underneath.",
                    for_head**heads: "The tails have factors too.",
                    for_head**tails * for_tail**heads: r"Heads and tails are swapped: $\mu$ goes "
                    "with the heads.",
                    heads * for_head + tails * for_tail: "The tosses' factors multiply. Only "
                    "their logarithms add.",
                    ratio / 2 ** (heads + tails): f"That is $L({mu})$. Now divide by $L(0.5)$.",
                },
            )
        ],
        solution=[
            f"Each head brings the factor ${mu}/0.5 = {for_head:g}$, and each tail "
            f"${1 - mu:g}/0.5 = {for_tail:g}$.",
            rf"Their product is ${for_head:g}^{heads} \cdot {for_tail:g}^{tails} {result(ratio)}$.",
            f"That is {'above' if ratio > 1 else 'below'} 1, so the "
            f"{'bent' if ratio > 1 else 'fair'} coin explains these tosses better.",
        ],
    )


DRILLS = [
    Drill(name="mle_from_counts", title="The MLE from counts", make=mle_from_counts),
    Drill(name="likelihood_ratio", title="A likelihood ratio", make=likelihood_ratio),
]
