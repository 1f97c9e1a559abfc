"""Questions and exercises of the lesson on conjugate priors."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    NumberQuestion(
        name="the_fifth_toss",
        prompt=r"You start from $\mathrm{Beta}(2, 2)$ and see four heads in four tosses. What "
        "probability should you give to heads on the fifth toss?",
        answer=6 / 8,
        explanation=r"The posterior is $\mathrm{Beta}(6, 2)$. Averaging over every $\mu$ that it "
        "allows gives its mean, $6/8$.",
        mistakes={
            5 / 6: r"That is the MAP. It stakes everything on one $\mu$, and ignores the long "
            "tail of smaller values that the posterior also allows.",
            1.0: "That is the MLE, which ignores the prior.",
            1 / 2: r"The tosses are independent given $\mu$. But you do not know $\mu$, and each "
            "toss tells you something about it.",
        },
        explorer="mle_vs_map",
        params={"heads": 4, "tails": 0, "alpha": 2, "beta": 2},
    ),
    ChoiceQuestion(
        name="two_minds",
        prompt=r"One person starts from $\mathrm{Beta}(2, 10)$ and another from "
        r"$\mathrm{Beta}(10, 2)$, so their means are 0.67 apart. Both see the same 100 tosses. "
        "How far apart are the means then?",
        options=[
            Option(
                "Still 0.67: both add the same counts",
                r"Their values of $\alpha$ stay 8 apart. But a mean divides by $\alpha + \beta$, "
                "which has grown from 12 to 112.",
            ),
            Option(
                "About 0.07, however the tosses fall",
                "If there are $N_1$ heads, the means are $(2 + N_1)/112$ and $(10 + N_1)/112$. "
                "They differ by $8/112$.",
                correct=True,
            ),
            Option(
                "Exactly 0: they saw the same tosses",
                "Data dilute a prior, but never remove it. Each person's 10 imaginary tosses are "
                "still there, beside the 100 real ones.",
            ),
            Option(
                "It depends on how the tosses fall",
                "Where they end up does. But both add the same number of heads, so it cancels "
                "from the difference.",
            ),
        ],
        explorer="coin_stream",
        params={"step": 100},
    ),
    ChoiceQuestion(
        name="reshuffled_tosses",
        prompt="Someone sees 70 heads and 30 tails, and updates after every toss. Suppose that all "
        "the tails had come first. Where would their posterior end up?",
        options=[
            Option(
                "Further towards tails, because first impressions count most",
                "Early tosses do move the curve most. But the heads then push for longer, and at "
                "the end every toss has added exactly 1 to a count.",
            ),
            Option(
                "Further towards heads, because the latest tosses count most",
                r"That would suit a coin that changes over time. Our model has one fixed $\mu$, "
                "so an old toss says as much about it as a new one.",
            ),
            Option(
                "Wider than before, because the run looks less random",
                "You might well doubt the model after such a run. The posterior cannot: it "
                "assumes independent tosses, and sees only the two counts.",
            ),
            Option(
                "In the same place, because only the two counts matter",
                r"In any order, the tosses add 70 to $\alpha$ and 30 to $\beta$. The route "
                "differs, and the end is the same.",
                correct=True,
            ),
        ],
        explorer="coin_stream",
        params={"order": "tails first", "step": 100},
    ),
    NumberQuestion(
        name="unseen_scissors",
        prompt="Your opponent has played rock 3 times, paper twice and scissors never. Under a "
        r"$\mathrm{Dirichlet}(2, 2, 2)$ prior, what is the MAP of their chance of scissors?",
        answer=1 / 8,
        explanation=r"The MAP adds $\alpha_k - 1 = 1$ to each count. That makes 4, 3 and 1, out "
        "of 8.",
        mistakes={
            0.0: "That is the MLE. The prior adds an imaginary round of each kind.",
            2 / 11: r"That is the posterior mean, which adds $\alpha_k$ to each count. The MAP "
            "adds one less.",
            1 / 6: "Scissors gets an imaginary round, but so do rock and paper. The total grows "
            "by 3.",
            1 / 5: "The imaginary rounds count in the total too: one of each kind makes 8 in all.",
            1 / 9: "The coin's formula subtracts 2 because a coin has two sides. Here there are "
            "three.",
        },
        explorer="dirichlet",
        preset="Add-one smoothing",
    ),
    NumberQuestion(
        name="forecast_and_thermometer",
        prompt="The forecast says 0 °C, with standard deviation 1. Your thermometer, whose noise "
        "has standard deviation 2, reads 3 °C. Both errors follow a bell curve. Where is the peak "
        "of your posterior, in °C?",
        answer=0.6,
        tolerance=0.05,
        explanation="Each source is weighted by one over its variance: 1 for the forecast and "
        "$1/4$ for the reading. So the reading gets a fifth of the weight, and $3/5 = 0.6$.",
        mistakes={
            1.5: "Halfway would be right if the two were equally reliable. The thermometer is "
            "the noisier.",
            1.0: "You leaned the right way, with weights of one over the standard deviation. "
            "The weights are one over its square.",
            3.0: "That is the MLE, which ignores the forecast.",
            2.4: "The weights are swapped. The source with the smaller variance gets more weight.",
        },
        explorer="gaussian_mean",
        preset="One noisy reading",
    ),
]


def dirichlet_map(counts: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """The MAP estimate of the probabilities of three or more categories."""
    exponents = counts + alpha - 1
    if np.any(exponents < 0) or np.all(exponents == 0):
        raise ValueError("The posterior has no single highest point.")
    return exponents / exponents.sum()


def gamma_update(alpha: float, beta: float, counts: np.ndarray) -> tuple[float, float]:
    """The posterior's alpha and beta, for a Gamma prior on the rate of Poisson counts."""
    # The likelihood is proportional to rate**sum(counts) * exp(-n * rate).
    # Multiplying by rate**(alpha - 1) * exp(-beta * rate) adds the exponents.
    return alpha + np.sum(counts), beta + len(counts)


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


EXERCISES = [
    Exercise(
        solution=dirichlet_map,
        forbidden=["mlmap_core.categorical_map", "mlmap_core.Dirichlet"],
        cases=[
            (np.array([3, 2, 0]), np.array([2.0, 2.0, 2.0])),
            (np.array([1, 0, 4, 2]), np.array([3.0, 1.5, 1.0, 5.0])),
            (np.array([3, 2, 0]), np.array([1.0, 1.0, 1.0])),
            (np.array([4, 1, 2]), np.array([0.5, 0.5, 0.5])),
            (np.array([0, 0, 0]), np.array([2.0, 3.0, 4.0])),
            (np.array([3, 2, 0]), np.array([0.5, 0.5, 0.5])),
            (np.array([0, 0, 0]), np.array([1.0, 1.0, 1.0])),
            (np.array([0, 0, 0]), np.array([0.5, 0.5, 0.5])),
            (np.array([0, 5, 0]), np.array([1.0, 1.0, 1.0])),
            (np.array([2, 0, 1]), np.array([2, 3, 1])),
        ],
        hints=[
            r"The posterior is proportional to $\prod_k \mu_k^{N_k + \alpha_k - 1}$. Its peak "
            "gives each category its share of those exponents.",
            "A negative exponent makes the density infinite along a whole edge. If all the "
            "exponents are zero, it is flat. Neither has a single peak.",
        ],
        mistakes={
            lambda counts, alpha: _shares(counts + alpha): (
                r"That is the posterior mean. The peak adds $\alpha_k - 1$ to each count."
            ),
            lambda counts, alpha: _shares(counts): "That is the MLE. It does not use `alpha`.",
            lambda counts, alpha: (counts + alpha - 1) / (np.sum(counts + alpha) - 2): (
                "The coin's formula subtracts 2 because it has two sides. Subtract $K$, one for "
                "each category, and the result will sum to 1."
            ),
            lambda counts, alpha: (counts + alpha - 1) / (np.sum(counts + alpha) - 1): (
                "Each of the $K$ numerators loses 1, so their total loses $K$, not 1."
            ),
            lambda counts, alpha: (counts + alpha - 1) / np.sum(counts): (
                "The imaginary counts belong in the total too, or the result will not sum to 1."
            ),
            lambda counts, alpha: _shares(counts + alpha - 1): (
                r"The formula is right where it applies. If some $N_k + \alpha_k$ is below 1, or "
                "all are exactly 1, there is no single peak: raise `ValueError`."
            ),
            lambda counts, alpha: dirichlet_map(np.maximum(counts + alpha, 1), 0 * alpha): (
                "Cutting a negative numerator off at 0 hides the trouble. The posterior is then "
                "infinite along a whole edge, so raise `ValueError`."
            ),
        },
    ),
    Exercise(
        solution=gamma_update,
        forbidden=["mlmap_core.Gamma"],
        cases=[
            (2.0, 1.0, np.array([3, 0, 5])),
            (0.5, 4.0, np.array([7])),
            (1.5, 0.25, np.array([2, 2, 9])),
            (3.0, 2.0, np.array([0, 0, 0, 0])),
            (3.0, 2.0, np.array([], dtype=int)),
        ],
        hints=[
            r"Leaving out what does not involve $\mu$, the likelihood of $n$ counts is "
            r"$\mu^{\sum_i y_i}\,e^{-n\mu}$.",
            r"Multiply by $\mu^{\alpha-1}e^{-\beta\mu}$. What now stands in the place of "
            r"$\alpha$, and what in the place of $\beta$?",
        ],
        mistakes={
            lambda alpha, beta, counts: (alpha + len(counts), beta + np.sum(counts)): (
                r"The two are swapped. The total of the calls is the power of $\mu$, and joins "
                r"$\alpha$."
            ),
            lambda alpha, beta, counts: (alpha + np.sum(counts) - 1, beta + len(counts)): (
                r"That is the exponent of $\mu$. A Gamma density's exponent is its $\alpha$ "
                "minus 1, so add the 1 back."
            ),
            lambda alpha, beta, counts: (alpha + np.sum(counts), beta + 1): (
                r"Each of the $n$ counts brings its own factor $e^{-\mu}$, so $\beta$ grows "
                "by $n$."
            ),
            lambda alpha, beta, counts: (alpha + np.sum(counts), beta + np.count_nonzero(counts)): (
                r"A count of zero is data too: it brings a factor $e^{-\mu}$."
            ),
            lambda alpha, beta, counts: (alpha + counts, beta + len(counts)): (
                r"That gives one $\alpha$ for each count. The powers of $\mu$ multiply, so all "
                r"the counts add into a single $\alpha$."
            ),
            lambda alpha, beta, counts: (np.sum(counts), len(counts)): (
                "Those are the likelihood's numbers alone. Add them to the prior's."
            ),
            lambda alpha, beta, counts: (alpha + np.sum(counts), beta / (1 + len(counts) * beta)): (
                r"That is the update for a scale. Here $\beta$ is a rate: it multiplies $-\mu$ "
                "in the exponent."
            ),
            lambda alpha, beta, counts: (
                alpha + np.sum(counts),
                beta + len(counts) - np.sum(counts),
            ): (
                "That is the update for a coin, with $n$ minus the heads. Each count brings one "
                r"factor $e^{-\mu}$, whatever its value."
            ),
        },
    ),
]
