"""Pencil problems on standard errors, and on decisions."""

import math

import numpy as np

from mlmap_core.practice import Blank, ChoiceStep, Drill, Option, Problem


def interval_by_hand(rng: np.random.Generator) -> Problem:
    n = int(rng.choice([100, 400, 900]))
    mu = float(rng.choice([0.1, 0.2, 0.36, 0.5, 0.64, 0.8, 0.9]))  # μ(1 − μ) is a square
    heads, error = round(mu * n), math.sqrt(mu * (1 - mu) / n)
    ends = [
        Blank(
            f"The {end} end of the 95% standard error interval",
            mu + sign * 1.96 * error,
            tolerance=0.0025,
            mistakes={mu + sign * error: "That is one standard error away. For 95%, go 1.96."},
        )
        for end, sign in [("lower", -1), ("upper", 1)]
    ]
    spread = Blank(
        "The standard error of the MLE",
        error,
        tolerance=0.0005,
        mistakes={
            error**2: "That is the variance. Take its square root.",
            math.sqrt(mu * (1 - mu)): "That is the spread of one toss. Divide its variance by $n$.",
            error * n: "That is the spread of the number of heads. We want that of their share.",
        },
    )
    return Problem(
        prompt=f"A coin lands heads {heads} times in {n} tosses.",
        steps=[spread, *ends],
        solution=[
            rf"The MLE is $\hat\mu = {heads}/{n} = {mu}$.",
            rf"The standard error is $\sqrt{{{mu} \cdot {1 - mu:g}/{n}}} = {error:.3g}$.",
            rf"The interval is ${mu} \pm 1.96 \cdot {error:.3g}$, which runs from "
            f"{ends[0].answer:.3f} to {ends[1].answer:.3f}.",
        ],
        given={"heads": heads, "n": n},
    )


def act_or_wait(rng: np.random.Generator) -> Problem:
    total = int(rng.choice([4, 5, 10, 20]))
    false_alarm = int(rng.integers(1, total))
    miss, threshold = total - false_alarm, false_alarm / total
    p = float(rng.choice([t / 10 for t in range(1, 10) if t * total != 10 * false_alarm]))
    acting, waiting = (1 - p) * false_alarm, p * miss
    costs = {"Close it": (acting, waiting), "Leave it open": (waiting, acting)}
    options = [
        Option(text, f"On average that costs {own:g}, against {other:g}.", correct=own < other)
        for text, (own, other) in costs.items()
    ]
    verdict = "above that, so close it" if p > threshold else "below that, so leave it open"
    return Problem(
        prompt=f"A storm comes with probability {p}. Closing the harbour for a storm that does not "
        f"come costs {false_alarm}. Leaving it open in a storm costs {miss}. A right decision "
        "costs nothing.",
        steps=[
            Blank(
                "The expected cost of closing it",
                acting,
                mistakes={
                    p * false_alarm: "Closing is a mistake when the storm does not come.",
                    false_alarm: "That cost is paid only if the storm does not come.",
                },
            ),
            Blank(
                "The probability of a storm above which you should close it",
                threshold,
                mistakes={
                    1 - threshold: "The costs have changed places. A costly miss lowers it.",
                    false_alarm / miss: "Those are the odds at the threshold.",
                },
            ),
            ChoiceStep("What should you do today?", options),
        ],
        solution=[
            rf"Closing is wrong with probability {1 - p:g}, so it costs ${1 - p:g} \cdot "
            f"{false_alarm} = {acting:g}$ on average.",
            f"The threshold is $c_0/(c_0 + c_1) = {false_alarm}/{total} = {threshold:g}$.",
            f"Today's {p} is {verdict}.",
        ],
        given={"p": p, "false_alarm": false_alarm, "miss": miss},
    )


DRILLS = [
    Drill(name="interval_by_hand", title="A standard error and an interval", make=interval_by_hand),
    Drill(name="act_or_wait", title="Act or wait", make=act_or_wait),
]
