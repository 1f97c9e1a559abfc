"""Questions and exercises of the lesson on how sure an estimate is."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    NumberQuestion(
        name="hundred_times_the_tosses",
        prompt="Six heads in 10 tosses give a curvature of 41.7, and a standard error of 0.155. "
        "What is the standard error for 600 heads in 1,000?",
        answer=0.0155,
        tolerance=0.0006,
        explanation=r"Every term of $\ell$ is 100 times as large, and so is the curvature. The "
        r"standard error is $1/\sqrt{H}$, so it is a tenth of what it was.",
        mistakes={
            0.00155: "It is the curvature that changes by a factor of 100. The standard error "
            "goes with its square root.",
            0.155: "The peak is in the same place, but it is much sharper.",
            0.00024: "That is $1/H$, the variance. Take its square root.",
        },
        explorer="curvature",
        preset="600 heads in 1,000",
    ),
    ChoiceQuestion(
        name="what_95_promises",
        prompt=r"A class tosses a coin 200 times, and reports the 95% confidence interval 0.53 to "
        "0.67. What does the 95% describe?",
        options=[
            Option(
                r"How often intervals made in this way hold $\mu$",
                r"The interval is random and $\mu$ is fixed. About 95 classes in 100 get an "
                "interval that holds it, and this class cannot tell whether it is one of them.",
                correct=True,
            ),
            Option(
                r"The probability that $\mu$ is between 0.53 and 0.67",
                r"A probability for $\mu$ needs a prior, and none was used. If you knew that the "
                "coin came from a bag of fair coins, that probability would be 0.",
            ),
            Option(
                "How often a new estimate would fall in this range",
                r"New estimates scatter around the true $\mu$, and not around this class's "
                "estimate. On average, fewer than 95% of them fall in its interval.",
            ),
        ],
        explorer="coverage",
        preset="Many tosses",
    ),
    ChoiceQuestion(
        name="rare_heads_coverage",
        prompt=r"A coin has $\mu = 0.1$. Each class tosses it 10 times, and reports its estimate "
        r"$\pm$ 1.96 standard errors. About how many of the intervals hold 0.1?",
        options=[
            Option("99%", "Ten tosses give wide intervals, but not to a class that sees no heads."),
            Option(
                "95%",
                r"That is the promise, but it relies on $\ell$ being close to a parabola. With "
                "about one head in each class, it is not.",
            ),
            Option(
                "85%", "It is worse. Work out how often a class sees no heads, and what it reports."
            ),
            Option(
                "65%",
                "About 35% of the classes see no heads. Their standard error is 0, and their "
                "interval is the single point 0.",
                correct=True,
            ),
        ],
        explorer="coverage",
        preset="A rare outcome",
    ),
    ChoiceQuestion(
        name="band_with_endless_data",
        prompt="We draw a band around a fitted line that holds a new $y$ with probability 0.95. "
        "What happens to the band as we fit more and more points?",
        options=[
            Option(
                "It shrinks until it is only the line",
                "Our doubt about the line shrinks to nothing. But a new point still has noise of "
                "its own.",
            ),
            Option(
                "It shrinks to the width of the noise",
                r"The variance is the doubt about the line plus $\sigma^2$. Data reduce only the "
                r"first part, which leaves $1.96\,\sigma$ to each side.",
                correct=True,
            ),
            Option(
                "It widens to take in the new extremes",
                "A larger sample has more extreme points, but the band needs to hold only 95% of "
                "new ones.",
            ),
        ],
        explorer="posterior_lines",
        preset="A line, from 60 points",
    ),
    NumberQuestion(
        name="average_the_probabilities",
        prompt="Three equally plausible sets of weights give a point the scores $-1$, 3 and 7, and "
        "so the probabilities 0.269, 0.953 and 0.999. What probability should we predict?",
        answer=0.74,
        explanation="Each is right with probability $1/3$, so we predict "
        "$(0.269 + 0.953 + 0.999)/3 = 0.74$. That is much less sure than the middle one alone.",
        mistakes={
            0.953: "That is the probability at the average score. The sigmoid is not a straight "
            "line, so it differs from the average of the probabilities.",
            2 / 3: "That counts votes, as if each set of weights were certain of its class.",
        },
    ),
    NumberQuestion(
        name="costly_miss",
        prompt="Checking a machine that turns out to be sound wastes 1 hour. Not checking one that "
        "is faulty wastes 9 hours. Above what probability of a fault should you check?",
        answer=0.1,
        explanation="The threshold is $1/(1 + 9)$. At $p = 0.1$, checking wastes $0.9 \\cdot 1$ "
        "hours on average, and not checking wastes $0.1 \\cdot 9$, which is the same.",
        mistakes={
            0.5: "That makes the fewest errors, but one kind costs nine times the other.",
            0.9: "The costs have changed places. A costly miss should make you act sooner.",
            1 / 9: "Those are the odds at the threshold. The probability is $c_0/(c_0 + c_1)$.",
        },
        explorer="decision_threshold",
        preset="Misses are costly",
    ),
]


def standard_errors(H: np.ndarray) -> np.ndarray:
    covariance = np.linalg.inv(H)
    return np.sqrt(np.diag(covariance))


def bootstrap_interval(values: np.ndarray, picks: np.ndarray, mass: float) -> tuple[float, float]:
    medians = np.median(values[picks], axis=1)
    tail = (1 - mass) / 2
    return np.quantile(medians, tail), np.quantile(medians, 1 - tail)


def _middle(estimates: np.ndarray, mass: float) -> tuple[float, ...]:
    return tuple(np.quantile(estimates, [(1 - mass) / 2, (1 + mass) / 2]))


def _resampled(n: int, resamples: int, mass: float) -> tuple[np.ndarray, np.ndarray, float]:
    rng = np.random.default_rng(n)
    return rng.exponential(10, n).round(3), rng.integers(n, size=(resamples, n)), mass


EXERCISES = [
    Exercise(
        solution=standard_errors,
        forbidden=["mlmap_core.maximize"],
        cases=[
            (np.array([[4.0, 0], [0, 25]]),),
            (np.array([[3.26, -0.66], [-0.66, 0.99]]),),
            (np.array([[41.7]]),),
            (np.array([[5, 2, 1], [2, 6, 3], [1, 3, 4]]),),
            (np.array([[5, -2, 1], [-2, 6, 3], [1, 3, 4]]),),
            (np.array([[2e-8, 1e-4], [1e-4, 3]]),),
        ],
        hints=[
            "The covariance matrix is the inverse of $H$: `np.linalg.inv(H)`.",
            "`np.diag` picks out the variances. A standard error is the root of a variance.",
        ],
        mistakes={
            lambda H: 1 / np.sqrt(np.diag(H)): (
                "That is each parameter's error with the others held still. Invert the whole "
                "matrix first, and then take its diagonal. `1 / H` is not the inverse."
            ),
            lambda H: standard_errors(H) ** 2: "Those are the variances. Take their square roots.",
            lambda H: np.sqrt(np.diag(H)): (
                "A larger curvature should give a smaller error. Invert $H$ first."
            ),
            lambda H: 1 / np.sqrt(np.linalg.eigvalsh(H)): (
                "The eigenvalues give the errors along the axes of the ellipse. We want them "
                "along the parameters: take the diagonal of the inverse."
            ),
        },
    ),
    Exercise(
        solution=bootstrap_interval,
        forbidden=["scipy.stats.bootstrap"],
        cases=[
            (np.array([2, 5, 11]), np.array([[1, 1, 2], [0, 0, 1], [2, 2, 0], [0, 1, 2]]), 0.5),
            (np.array([1, 2, 4, 9]), np.array([[0, 0, 1, 3], [1, 2, 3, 3], [0, 1, 2, 2]]), 0.5),
            _resampled(8, 40, 0.95),
            _resampled(20, 200, 0.8),
            _resampled(30, 30, 0.99),
        ],
        hints=[
            "`values[picks]` has the same shape as `picks`, with one resample in each row.",
            "Take `np.median(..., axis=1)`. For a `mass` of 0.95, you then need the quantiles at "
            "0.025 and 0.975.",
        ],
        mistakes={
            lambda values, picks, mass: _middle(values[picks].mean(axis=1), mass): (
                "That is the interval for the mean. Take the median of each resample."
            ),
            lambda values, picks, mass: _middle(np.median(values[picks], axis=0), mass): (
                "A resample is a row, so its median is taken along `axis=1`."
            ),
            lambda values, picks, mass: bootstrap_interval(values, picks, 2 * mass - 1): (
                "That leaves out `1 - mass` on each side. The two tails have to share it."
            ),
            lambda values, picks, mass: bootstrap_interval(values, picks, 0.95): (
                "That is always the middle 95%. Use the argument `mass`."
            ),
            lambda values, picks, mass: _middle(values[picks], mass): (
                "That is the spread of the values themselves. We want the spread of the estimate, "
                "so first take one median from each resample."
            ),
            lambda values, picks, mass: (
                np.median(values[picks], axis=1).mean()
                + np.array([-1.96, 1.96]) * np.median(values[picks], axis=1).std()
            ): (
                "That is a Gaussian interval around the medians. Take their quantiles, which "
                "need no bell shape."
            ),
        },
    ),
]
