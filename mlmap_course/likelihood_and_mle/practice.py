"""Questions and exercises of the lesson on likelihood and the MLE."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    NumberQuestion(
        name="three_heads_in_four",
        prompt=r"A coin lands heads, tails, heads, heads. Which bias $\mu$ makes these four tosses "
        "most probable?",
        answer=3 / 4,
        explanation=r"$L(\mu) = \mu^3(1-\mu)$ peaks at the share of heads, $3/4$.",
        mistakes={
            1 / 2: "That is what you may believe of coins in general. The likelihood knows only "
            "these four tosses.",
            1 / 4: r"That is the share of tails, and $\mu$ is the probability of heads.",
            27 / 256: "That is the height of the peak. The estimate is where the peak stands.",
        },
        explorer="likelihood",
        params={"tosses": "HTHH", "mu": 0.75},
    ),
    ChoiceQuestion(
        name="reading_a_likelihood",
        prompt=r"For the tosses 1, 1, 0 we found $L(0.8) = 0.128$. What does that number say?",
        options=[
            Option(
                r"The probability that $\mu$ is 0.8 is 12.8%",
                r"That turns the condition around. $L$ assumes a value of $\mu$ and gives the "
                r"probability of the tosses. It gives no probability to $\mu$.",
            ),
            Option(
                r"A coin with $\mu = 0.8$ gives 1, 1, 0 in 12.8% of tries",
                r"$L(\mu)$ is $p(D \mid \mu)$, a probability of the data. Each value of $\mu$ "
                "describes a different coin, so the values of $L$ need not add up to anything.",
                correct=True,
            ),
            Option(
                r"$\mu = 0.8$ is a poor guess, since 0.128 is far below 1",
                r"The best $\mu$ scores only 0.148 here, so 0.128 is nearly as good. A likelihood "
                "is high or low only next to another for the same data.",
            ),
            Option(
                r"A coin with $\mu = 0.8$ gives two heads in three in 12.8% of tries",
                "Two heads can come in three orders: 110, 101 and 011. Each has probability "
                "0.128, so together they have 0.384.",
            ),
        ],
        explorer="probability_vs_likelihood",
        params={"mu": 0.8},
    ),
    ChoiceQuestion(
        name="peak_of_the_log",
        prompt=r"For the tosses 1, 1, 0, the likelihood $L(\mu)$ is highest at $\mu = 2/3$. Where "
        r"is $\log L(\mu)$ highest?",
        options=[
            Option(
                r"At $\mu = \log(2/3)$",
                r"The logarithm is taken of the curve's height. The $\mu$ axis stays as it was.",
            ),
            Option(
                r"At exactly $\mu = 2/3$",
                "The larger of two numbers has the larger logarithm, so the highest point stays "
                "the highest. Only its height changes, from 0.148 to −1.91.",
                correct=True,
            ),
            Option(
                "Near 2/3, but not exactly there",
                "The logarithm is no approximation. It changes the shape of the curve, but never "
                "which of two points is the higher.",
            ),
            Option(
                "At an end, because the logarithms are negative",
                r"They are negative, but nothing is turned upside down. At the ends $L$ is 0, so "
                r"$\log L$ falls to $-\infty$.",
            ),
        ],
        explorer="likelihood",
        params={"tosses": "HHT", "mu": 2 / 3, "log": True},
    ),
    ChoiceQuestion(
        name="six_or_six_hundred",
        prompt="One coin gives 6 heads in 10 tosses, and another 600 in 1,000. Which result is "
        "stronger evidence that its coin is not fair?",
        options=[
            Option(
                "Neither: both have the same MLE",
                "The peaks are in the same place, but the curves are not equally wide. The "
                "estimate alone does not say how firmly the data hold it.",
            ),
            Option(
                "6 in 10: its likelihood peaks far higher",
                "It is higher only because it multiplies 10 factors below 1, and not 1,000. "
                r"Compare values of $\mu$ on the same data, never one data set with another.",
            ),
            Option(
                "600 in 1,000: its peak is narrower",
                r"The ten tosses are more probable under $\mu = 0.6$ than under $\mu = 0.5$ by a "
                "factor of 1.22. A hundred times the data raise that to the power 100: over 500 "
                "million.",
                correct=True,
            ),
        ],
        explorer="likelihood",
        preset="600 of 1,000",
    ),
    NumberQuestion(
        name="halve_the_scatter",
        prompt="Many classes each toss the same coin 10 times, and their MLEs scatter around the "
        "truth. How many tosses would each class need to make the scatter half as wide?",
        answer=40,
        tolerance=0.5,
        explanation=r"The standard deviation of the MLE shrinks as $1/\sqrt{n}$, so half the "
        "scatter costs four times the tosses.",
        mistakes={
            20: r"Twice the tosses halve the variance. The width is its square root, and shrinks "
            r"only by a factor of $\sqrt{2}$.",
            100: r"That is more than you need: ten times the tosses divide the width by "
            r"$\sqrt{10}$, which is about 3.",
            5: "Fewer tosses give luck less chance to cancel, so the scatter would grow.",
        },
        explorer="sampling_distribution",
        params={"n": 40},
    ),
    ChoiceQuestion(
        name="four_heads",
        prompt="A coin lands heads four times in four tosses. What probability does the maximum "
        "likelihood estimate give to tails on the next toss?",
        options=[
            Option(
                "$0$",
                r"$L(\mu) = \mu^4$ rises all the way to $\mu = 1$, so the estimate calls tails "
                "impossible. That is overfitting.",
                correct=True,
            ),
            Option(
                "$1/6$",
                "That adds an imaginary head and an imaginary tail. It is sensible, but the MLE "
                "counts only the tosses that happened.",
            ),
            Option(
                "$1/2$",
                "That uses what you know about coins. The likelihood uses the four tosses and "
                "nothing else.",
            ),
            Option(
                "There is no estimate: the slope is never zero",
                "A maximum at the end of an interval does not need a zero slope.",
            ),
        ],
        explorer="likelihood",
        params={"heads": 4, "tails": 0, "mu": 1.0},
    ),
]


def coin_log_likelihood(mu: float, heads: int, tails: int) -> float:
    """The log-probability of one sequence with these counts, for a coin of bias mu."""
    total = 0.0
    for count, probability in [(heads, mu), (tails, 1 - mu)]:
        if count == 0:  # a side that never came up contributes no factor
            continue
        if probability == 0:  # an impossible side came up
            return -np.inf
        total += count * np.log(probability)
    return total


def poisson_mle(counts: np.ndarray) -> float:
    """The Poisson rate that makes these counts most probable."""
    # The log-likelihood is sum(counts) * log(rate) - n * rate, plus a constant.
    # Its derivative, sum(counts) / rate - n, is zero at the mean.
    return np.sum(counts) / len(counts)


EXERCISES = [
    Exercise(
        solution=coin_log_likelihood,
        forbidden=["mlmap_core.models.bernoulli", "scipy.stats"],
        cases=[
            (0.25, 2, 1),
            (0.6, 6, 4),
            (0.9, 0, 3),
            (0.6, 1200, 800),
            (1.0, 4, 0),
            (0.0, 0, 3),
            (1.0, 3, 1),
            (0.0, 1, 3),
            (1.0, 0, 2),
            (0.0, 2, 0),
            (1e-12, 1, 2),
            (0.3, 0, 0),
        ],
        hints=[
            r"Start from $\ell = N_1 \log\mu + N_0 \log(1-\mu)$.",
            r"At $\mu = 0$ or $1$, one logarithm is $-\infty$. If its count is 0, leave that term "
            "out. If not, the data are impossible: return `-np.inf`.",
        ],
        mistakes={
            lambda mu, heads, tails: -coin_log_likelihood(mu, heads, tails): (
                "The sign is flipped. A probability is at most 1, so its logarithm is at most 0."
            ),
            lambda mu, heads, tails: coin_log_likelihood(mu, tails, heads): (
                r"Heads and tails are swapped: $\log\mu$ goes with the heads."
            ),
            lambda mu, heads, tails: mu**heads * (1 - mu) ** tails: (
                "That is the likelihood itself. The exercise asks for its logarithm."
            ),
            lambda mu, heads, tails: np.log(mu**heads * (1 - mu) ** tails): (
                "The product underflows to 0 on a long sequence, before the logarithm can save "
                "it. Take the logarithms first, then add."
            ),
            lambda mu, heads, tails: heads * np.log(mu) + tails * np.log(1 - mu): (
                r"The formula is right, but at the ends it computes $0 \cdot \log 0$, which NumPy "
                "calls `nan`. A side that never came up should add nothing."
            ),
            lambda mu, heads, tails: (
                -np.inf if mu in (0, 1) else coin_log_likelihood(mu, heads, tails)
            ): (
                r"An end is not always impossible. At $\mu = 1$, heads are certain: only a tail "
                r"makes $\ell$ fall to $-\infty$."
            ),
            lambda mu, heads, tails: 0 if mu in (0, 1) else coin_log_likelihood(mu, heads, tails): (
                r"At an end, $\ell$ is 0 only if every toss fell on the certain side. One toss on "
                "the other side is impossible: return `-np.inf`."
            ),
            lambda mu, heads, tails: coin_log_likelihood(mu, heads, tails) / np.log(10): (
                "That is the logarithm to base 10. Use the natural one, `np.log`."
            ),
            lambda mu, heads, tails: coin_log_likelihood(mu, heads, tails) / (heads + tails): (
                "That is the average over the tosses. The log-likelihood is their sum."
            ),
            lambda mu, heads, tails: heads * np.log(mu) + tails * (1 - np.log(mu)): (
                r"A tail has probability $1 - \mu$, so it adds $\log(1 - \mu)$, and not $1 - "
                r"\log\mu$."
            ),
            lambda mu, heads, tails: (
                coin_log_likelihood(mu, heads, tails)
                + np.log(1 + tails / np.arange(1, heads + 1)).sum()
            ): (
                "That includes the binomial coefficient, which counts the orders. We want the "
                "probability of the one sequence that was seen."
            ),
            lambda mu, heads, tails: coin_log_likelihood(
                np.clip(mu, 1e-12, 1 - 1e-12), heads, tails
            ): (
                r"Moving $\mu$ a little away from the ends makes an impossible toss merely "
                "unlikely. Return `-np.inf` for it."
            ),
        },
    ),
    Exercise(
        solution=poisson_mle,
        forbidden=["scipy.optimize", "scipy.stats"],
        cases=[
            (np.array([1, 2, 6]),),
            (np.array([0, 3, 0, 0, 4, 2]),),
            (np.array([7]),),
            (np.array([0, 0, 0]),),
            (np.array([1, 0, 0, 1, 0, 0, 0]),),
            (np.array([1200, 1301, 1250]),),
        ],
        hints=[
            r"One count has $\log p(y \mid \mu) = y \log\mu - \mu - \log y!$. Add "
            r"this over the $n$ counts.",
            r"The derivative of the sum is $\frac{1}{\mu}\sum_i y_i - n$. Set it to zero.",
        ],
        mistakes={
            lambda counts: np.sum(counts): (
                r"That is the total. Each of the $n$ counts contributes its own $-\mu$ to "
                r"$\ell$, so $n$ appears in the derivative."
            ),
            lambda counts: len(counts) / np.sum(counts): (
                "The fraction is upside down. Larger counts should give a larger rate."
            ),
            lambda counts: np.median(counts): (
                "That is the median. Set the derivative of the log-likelihood to zero, and see "
                "which summary of the counts it asks for."
            ),
            lambda counts: np.bincount(counts).argmax(): (
                "That is the commonest count. Set the derivative of the log-likelihood to zero, "
                "and solve for the rate."
            ),
            lambda counts: np.var(counts): (
                "That is the variance of the counts. A Poisson's variance equals its rate, but "
                "the derivative of the log-likelihood is zero at another summary."
            ),
        },
    ),
]
