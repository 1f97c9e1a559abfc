"""Drills of the lesson on Beta priors and MAP."""

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.shared.worked_numbers import result, tosses

BIASES = np.array([0.2, 0.5, 0.8])
PRIORS = [(0.1, 0.3, 0.6), (0.2, 0.3, 0.5), (0.1, 0.2, 0.7), (0.1, 0.1, 0.8)]


def map_and_mean(rng: np.random.Generator) -> Problem:
    heads, tails = rng.integers(1, 9, size=2).tolist()
    alpha, beta = rng.integers(2, 7, size=2).tolist()
    a, b, n = alpha + heads, beta + tails, heads + tails
    mode, mean = (a - 1) / (a + b - 2), a / (a + b)
    no_prior = "That is the MLE, which leaves the prior out."
    return Problem(
        prompt=rf"Your prior is $\mathrm{{Beta}}({alpha}, {beta})$, and you see "
        f"{tosses(heads, tails)}.",
        given={"heads": heads, "tails": tails, "alpha": alpha, "beta": beta},
        steps=[
            Blank(
                r"The MAP of $\mu$",
                mode,
                mistakes={
                    heads / n: no_prior,
                    mean: r"That is the posterior mean. The MAP takes 1 from $\alpha$ and $\beta$.",
                    (a - 1) / (a + b - 1): "The denominator loses 2: one for each side.",
                    (a - 1) / n: "The imaginary tosses count in the denominator too.",
                },
            ),
            Blank(
                r"The posterior mean of $\mu$",
                mean,
                mistakes={
                    heads / n: no_prior,
                    mode: r"That is the MAP. The mean takes nothing from $\alpha$ or $\beta$.",
                    alpha / (alpha + beta): "That is the prior's mean. Add the tosses first.",
                },
            ),
        ],
        solution=[
            rf"The posterior is $\mathrm{{Beta}}({alpha} + {heads}, {beta} + {tails})$, which is "
            rf"$\mathrm{{Beta}}({a}, {b})$.",
            f"Its peak is at $({a} - 1)/({a} + {b} - 2) = {a - 1}/{a + b - 2} {result(mode)}$.",
            f"Its mean is ${a}/({a} + {b}) = {a}/{a + b} {result(mean)}$.",
        ],
    )


def three_suspects(rng: np.random.Generator) -> Problem:
    heads, tails = rng.permutation([rng.integers(2, 4), rng.integers(0, 2)]).tolist()
    prior = rng.permutation(PRIORS[rng.integers(len(PRIORS))])
    likelihood = BIASES**heads * (1 - BIASES) ** tails
    product = likelihood * prior
    second, highest = np.sort(product)[1:]
    if second > 0.95 * highest:  # too near a tie to call by hand
        return three_suspects(rng)
    mle, best = float(BIASES[likelihood.argmax()]), float(BIASES[product.argmax()])
    slips = {
        float(BIASES[prior.argmax()]): "That is the prior's favourite. Multiply by the likelihood.",
        mle: "That coin has the highest likelihood. Multiply each likelihood by its prior.",
    }
    slips.pop(best, None)
    chance = float(highest / product.sum())
    return Problem(
        prompt=f"A coin is one of three, with the prior in the table. It gives "
        f"{tosses(heads, tails)}.",
        table=[[r"Bias $\mu$", *BIASES.tolist()], ["Prior probability", *prior.tolist()]],
        given={"heads": heads, "tails": tails, "biases": BIASES.tolist(), "prior": prior.tolist()},
        steps=[
            Blank(r"The MAP of $\mu$", best, mistakes=slips),
            Blank(
                "The posterior probability of that coin",
                chance,
                mistakes={
                    float(highest): "That is its likelihood times its prior. Divide by the total "
                    "of the three products.",
                    float(likelihood[product.argmax()] / likelihood.sum()): "That would be right "
                    "under a flat prior. Multiply each likelihood by its own prior.",
                },
            ),
        ],
        solution=[
            *(
                rf"For $\mu = {mu}$, likelihood times prior is "
                rf"${mu}^{heads} \cdot {1 - mu:g}^{tails} \cdot {p} = {value:g}$."
                for mu, p, value in zip(BIASES, prior, product, strict=True)
            ),
            f"The largest is that of {best}, which is the MAP.",
            f"The three add up to $p(D) = {product.sum():g}$, so its posterior probability is "
            f"${highest:g}/{product.sum():g} {result(chance)}$.",
        ],
    )


DRILLS = [
    Drill(name="map_and_mean", title="The MAP and the posterior mean", make=map_and_mean),
    Drill(name="three_suspects", title="A prior on three values", make=three_suspects),
]
