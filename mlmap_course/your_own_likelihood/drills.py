"""Pencil problems on choosing a model, and on the invariance of the MLE."""

import math

import numpy as np

from mlmap_core.practice import Blank, ChoiceStep, Drill, Option, Problem


def aic_by_hand(rng: np.random.Generator) -> Problem:
    fewer, extra, lower = (
        int(rng.integers(1, 5)),
        int(rng.integers(1, 5)),
        -int(rng.integers(20, 90)),
    )
    gain = int(rng.integers(2 * extra)) + 0.5  # never a tie
    models = {"A": (fewer, lower), "B": (fewer + extra, lower + gain)}
    aic = {name: 2 * k - 2 * height for name, (k, height) in models.items()}
    best = "B" if gain > extra else "A"
    blanks = [
        Blank(
            f"The AIC of model {name}",
            aic[name],
            mistakes={
                2 * k + 2 * height: r"$\ell$ is negative, so $-2\ell$ is positive.",
                k - 2 * height: "Each parameter adds 2.",
                2 * k - height: r"AIC subtracts twice $\ell$.",
            },
        )
        for name, (k, height) in models.items()
    ]
    reasons = {True: "It has the lower AIC.", False: "Its AIC is higher, and lower is better."}
    options = [Option(f"Model {name}", reasons[name == best], correct=name == best) for name in aic]
    return Problem(
        prompt="Two models are fitted to the same data.",
        table=[
            ["Model", "Parameters", r"Maximum of $\ell$"],
            *([name, k, f"${height:g}$"] for name, (k, height) in models.items()),
        ],
        steps=[*blanks, ChoiceStep("Which does AIC choose?", options)],
        solution=[
            *(
                rf"For {name}, $2k - 2\ell = 2 \cdot {k} + 2 \cdot {-height:g} = {aic[name]:g}$."
                for name, (k, height) in models.items()
            ),
            rf"Lower is better, so AIC chooses {best}. Model B needed to gain more than {extra} in "
            rf"$\ell$, and it gained {gain:g}.",
        ],
        given={"models": models},
    )


def mle_of_a_function(rng: np.random.Generator) -> Problem:
    return (_a_quiet_day, _a_long_life, _a_run_of_heads)[rng.integers(3)](rng)


def _a_quiet_day(rng: np.random.Generator) -> Problem:
    counts = rng.integers(0, 4, int(rng.choice([4, 5]))).tolist()
    mu = sum(counts) / len(counts)
    seen = {counts.count(0) / len(counts): "That is the share that we saw. Use the fitted model."}
    return Problem(
        prompt=f"The calls to a help desk on {len(counts)} days were "
        f"{', '.join(map(str, counts))}. Take them to be Poisson.",
        steps=[
            Blank(r"The MLE of the mean $\mu$", mu, mistakes={sum(counts): "Divide by the days."}),
            Blank("The MLE of the probability of a day with no call", math.exp(-mu), mistakes=seen),
        ],
        solution=[
            rf"The MLE is the mean count, $\hat\mu = {sum(counts)}/{len(counts)} = {mu:g}$.",
            rf"No call has the probability $e^{{-\mu}}$. By invariance, its MLE is "
            f"$e^{{-{mu:g}}} = {math.exp(-mu):.3f}$.",
        ],
        given={"counts": counts},
    )


def _a_long_life(rng: np.random.Generator) -> Problem:
    failed = sorted(rng.integers(1, 9, 2).tolist())
    working, years = int(rng.integers(4, 11)), int(rng.choice([2, 5, 10]))
    total = sum(failed) + working
    mu = total / 2
    lasting = math.exp(-years / mu)
    return Problem(
        prompt=f"Two pumps failed after {failed[0]} and {failed[1]} years, and a third still works "
        f"after {working}. Take their lifetimes to be exponential.",
        steps=[
            Blank(
                r"The MLE of the mean lifetime $\mu$",
                mu,
                mistakes={
                    total / 3: "Divide by the number that failed. The third has not.",
                    sum(failed) / 2: "The years of the third pump count too.",
                },
            ),
            Blank(
                f"The MLE of the probability that a pump lasts beyond {years} years",
                lasting,
                mistakes={
                    1 - lasting: "That is the probability of failing before then.",
                    lasting / mu: "That is the density of failing at that very time.",
                },
            ),
        ],
        solution=[
            rf"The total time over the number that failed is $\hat\mu = {total}/2 = {mu:g}$.",
            rf"Lasting beyond $y$ has the probability $e^{{-y/\mu}}$. By invariance, its MLE is "
            f"$e^{{-{years}/{mu:g}}} = {lasting:.3f}$.",
        ],
        given={"failed": failed, "working": working, "years": years},
    )


def _a_run_of_heads(rng: np.random.Generator) -> Problem:
    n = int(rng.choice([5, 10, 20]))
    heads, run = int(rng.integers(n // 4 + 1, n)), int(rng.integers(2, 4))
    mu = heads / n
    return Problem(
        prompt=f"A coin lands heads {heads} times in {n} tosses.",
        steps=[
            Blank(
                "The MLE of the odds of heads",
                mu / (1 - mu),
                mistakes={mu: r"That is the MLE of $\mu$. The odds are $\mu/(1 - \mu)$."},
            ),
            Blank(
                f"The MLE of the probability that the next {run} tosses are all heads",
                mu**run,
                mistakes={mu * run: "Independent tosses multiply their probabilities."},
            ),
        ],
        solution=[
            rf"The MLE is $\hat\mu = {heads}/{n} = {mu:g}$. By invariance, we put it into each "
            "formula.",
            f"The odds are ${mu:g}/{1 - mu:g} = {mu / (1 - mu):.2f}$.",
            f"The run has the probability ${mu:g}^{run} = {mu**run:.3f}$.",
        ],
        given={"heads": heads, "n": n, "run": run},
    )


DRILLS = [
    Drill(name="aic_by_hand", title="Choosing a model by AIC", make=aic_by_hand),
    Drill(name="mle_of_a_function", title="The MLE of a function", make=mle_of_a_function),
]
