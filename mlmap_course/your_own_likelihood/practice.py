"""Questions and exercises of the lesson on writing a likelihood of your own."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    ChoiceQuestion(
        name="still_in_remission",
        prompt="One child was still in remission when last seen, at 20 weeks. Which factor does "
        "this child add to the likelihood?",
        options=[
            Option(
                "The probability of lasting beyond 20 weeks",
                r"That is exactly what we saw. The factor is $e^{-20/\mu}$, and it favours a long "
                "mean.",
                correct=True,
            ),
            Option(
                "The density of a relapse at exactly 20 weeks",
                "That records a relapse which did not happen, and makes remissions look shorter "
                "than they are.",
            ),
            Option(
                "A factor of 1, as the outcome is unknown",
                "We do know something: there was no relapse for 20 weeks. That would be very "
                "unlikely if the mean were 2 weeks.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="useless_parameters",
        prompt="We split each treatment group in two by tossing a coin, and fit four means in "
        r"place of two. What happens to the maximum of $\ell$?",
        options=[
            Option(
                "It falls: the tosses only add noise",
                "The larger model can give heads and tails the same mean, and so match the "
                "smaller one. Its best cannot be worse.",
            ),
            Option(
                "It stays: the tosses tell us nothing",
                "They tell us nothing about new children. But among these children, heads and "
                "tails will differ a little by chance, and the fit uses that.",
            ),
            Option(
                "It rises: the fit follows the tosses",
                r"Extra parameters fit accidents of the sample. So a higher $\ell$ on the fitted "
                "data does not show that a model is better.",
                correct=True,
            ),
        ],
    ),
    ChoiceQuestion(
        name="one_bell_two_humps",
        prompt="The data come from two separate humps, one larger than the other. We fit a single "
        "Gaussian by maximum likelihood, to more and more points. What does the fit do?",
        options=[
            Option(
                "It settles on a wide bell across both humps",
                "It takes the mean and the variance of the truth. A point with almost no density "
                "costs a great deal, so the bell has to cover both humps.",
                correct=True,
            ),
            Option(
                "It settles on a bell over the larger hump",
                "Then every point of the smaller hump would have a tiny density, and a hugely "
                "negative logarithm.",
            ),
            Option(
                "It settles on a narrow bell between the humps",
                "Its centre is between them, at the mean. But a narrow bell there would give "
                "almost no density to the points of either hump.",
            ),
        ],
        explorer="wrong_family",
        preset="Two humps, one bell",
    ),
    NumberQuestion(
        name="longest_wait",
        prompt=r"Three waits from $\mathrm{Unif}(0, \theta)$ are 2, 7 and 4 minutes. What is the "
        r"MLE of $\theta$?",
        answer=7,
        tolerance=0.05,
        explanation=r"The likelihood is $1/\theta^3$ as long as $\theta$ is at least 7, and zero "
        r"below that. So the smallest possible $\theta$ is the best.",
        mistakes={
            13 / 3: "That is the mean wait. With it, a wait of 7 minutes would be impossible.",
            26 / 3: r"Twice the mean is a sensible estimate, but a smaller $\theta$ gives each of "
            "these waits a higher density.",
            28 / 3: r"That corrects the bias of the MLE. The likelihood is higher at a smaller "
            r"$\theta$.",
        },
    ),
    ChoiceQuestion(
        name="map_in_log_odds",
        prompt=r"Your posterior for a coin peaks at $\mu = 5/6$. A friend writes the same "
        "posterior as a density of the log-odds, and finds its peak. Which coin does she get?",
        options=[
            Option(
                "The same coin: the belief is the same",
                "That holds for a likelihood. But a density is probability per unit of length, "
                "and she measures length differently.",
            ),
            Option(
                "A coin that is closer to a fair one",
                "The log-odds stretch the coins near 0 and 1 the most, which lowers their density. "
                r"Her peak is at $\mu = 3/4$.",
                correct=True,
            ),
            Option(
                "A coin that is closer to all heads",
                "The log-odds do stretch the coins near 1. But the same probability over a "
                "greater length is a lower density.",
            ),
        ],
        explorer="reparameterize",
        preset="Four heads in four",
    ),
]


def poisson_regression(x: np.ndarray, counts: np.ndarray, years: np.ndarray) -> tuple[float, float]:
    X, w = np.column_stack([np.ones(len(x)), x]), np.zeros(2)
    for _ in range(50):
        mu = years * np.exp(X @ w)
        hessian = (X.T * mu) @ X  # X.T @ S @ X, with the means on the diagonal of S
        w = w - np.linalg.solve(hessian, X.T @ (mu - counts))
    return w[0], w[1]


def weibull_log_likelihood(
    shape: float, scale: float, times: np.ndarray, ended: np.ndarray
) -> float:
    log_lasting = -((times / scale) ** shape)
    # The density is the probability of lasting, times this risk.
    log_risk = np.log(shape / scale) + (shape - 1) * np.log(times / scale)
    return np.sum(ended * log_risk + log_lasting)


def _only_the_ended(shape: float, scale: float, times: np.ndarray, ended: np.ndarray) -> float:
    return weibull_log_likelihood(shape, scale, times[ended == 1], ended[ended == 1])


EXERCISES = [
    Exercise(
        solution=poisson_regression,
        forbidden=["sklearn"],
        tolerance=1e-3,
        time_limit=10,
        cases=[
            (np.array([0.0, 1]), np.array([2, 6]), np.array([1.0, 1])),
            (np.array([0.0, 1, 2]), np.array([4, 30, 9]), np.array([2.0, 10, 1])),
            (np.array([-1, 0, 2, 3]), np.array([7, 1, 0, 2]), np.array([3, 1, 2, 8])),
            (np.array([0.5, 1.5, 2.25]), np.array([1, 1, 3]), np.array([12.5, 4, 0.5])),
        ],
        hints=[
            "Build `X` with a column of ones and then `x`, and keep $b$ and $w$ in one array. The "
            "means are then `years * np.exp(X @ w)`.",
            r"The gradient of $J$ is $X^\top(\mu - y)$, and the Hessian is "
            "`X.T @ np.diag(mu) @ X`.",
            "In a loop, compute the means afresh, and subtract `np.linalg.solve(H, gradient)`.",
        ],
        mistakes={
            lambda x, counts, years: poisson_regression(x, counts, np.ones(len(x))): (
                "That treats every count as one year's. Multiply each mean by its `years`."
            ),
            lambda x, counts, years: poisson_regression(x, counts / years, np.ones(len(x))): (
                "Dividing the counts by the years forgets that ten years tell us more than one. "
                "Keep the counts, and multiply each mean by its `years`."
            ),
            lambda x, counts, years: poisson_regression(x, counts, years)[::-1]: (
                "Return the intercept first, and then the weight."
            ),
            lambda x, counts, years: poisson_regression(x, counts, np.exp(years)): (
                "The years multiply the mean. Inside the exponent they would have to be "
                r"$\log(\text{years})$."
            ),
            lambda x, counts, years: ("b", "w"): (
                "Those are the names, which is what unpacking a dictionary gives. Look each one "
                'up: `fit.estimate["b"]`.'
            ),
            lambda x, counts, years: np.polyfit(x, np.log(counts / years), 1)[::-1]: (
                "That is least squares on the logarithms of the rates. It fails on a count of "
                "0, and is not the Poisson MLE."
            ),
        },
    ),
    Exercise(
        solution=weibull_log_likelihood,
        forbidden=["scipy.stats"],
        cases=[
            (1.0, 18.0, np.array([6.0, 10, 20]), np.array([True, True, False])),
            (2.0, 10.0, np.array([6.0, 10, 20]), np.array([True, True, False])),
            (0.5, 3.0, np.array([1, 4, 9, 2]), np.array([0, 1, 1, 0])),
            (1.5, 8.0, np.array([3.5, 0.25]), np.array([False, False])),
            (3.0, 2.0, np.array([1.0, 40, 50]), np.array([True, True, False])),
        ],
        hints=[
            r"By the chain rule, the density is $(a/s)\,(y/s)^{a-1}\,e^{-(y/s)^a}$.",
            r"Every lifetime adds $-(y/s)^a$. One that ended also adds "
            r"$\log(a/s) + (a-1)\log(y/s)$.",
            "Simplify the logarithms first. The exponential of a long lifetime underflows to 0.",
        ],
        mistakes={
            _only_the_ended: (
                "That leaves out the censored lifetimes. Each adds the logarithm of the "
                "probability of lasting so long."
            ),
            lambda a, s, times, ended: weibull_log_likelihood(a, s, times, np.ones(len(times))): (
                "That treats every lifetime as ended. A censored one adds the probability of "
                "lasting longer, and not the density."
            ),
            lambda a, s, times, ended: weibull_log_likelihood(a, s, times, ended == 0): (
                "The two kinds have changed places. The density goes with those that ended."
            ),
            lambda a, s, times, ended: (
                weibull_log_likelihood(a, s, times, ended) - np.sum(ended) * np.log(a)
            ): "The density lacks a factor $a$, which comes from differentiating $(y/s)^a$.",
            lambda a, s, times, ended: (
                weibull_log_likelihood(a, s, times, ended) + np.sum(ended) * np.log(s)
            ): "The density lacks a factor $1/s$, which the chain rule brings out of $y/s$.",
            lambda a, s, times, ended: (
                weibull_log_likelihood(a, s, times, ended) + np.sum(ended * (times / s) ** a)
            ): (
                "The density lacks its factor $e^{-(y/s)^a}$. Every lifetime adds $-(y/s)^a$, "
                "whether or not it ended."
            ),
            lambda a, s, times, ended: (
                weibull_log_likelihood(a, s, times, ended) + np.sum(ended * np.log(times / s))
            ): ("Differentiating $(y/s)^a$ lowers the power to $a - 1$."),
            lambda a, s, times, ended: (
                weibull_log_likelihood(a, s, times, ended)
                + np.sum((1 - ended) * ((times / s) ** a + np.log1p(-np.exp(-((times / s) ** a)))))
            ): (
                "A censored lifetime adds the probability of lasting longer. You have used the "
                "probability of having ended by then."
            ),
        },
    ),
]
