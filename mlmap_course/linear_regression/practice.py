"""Questions and exercises of the lesson on linear regression."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    ChoiceQuestion(
        name="narrowing_the_bell",
        prompt=r"A bell is centred on the mean of eight different numbers. You shrink $\sigma$ "
        "from very large towards 0. What does the likelihood do?",
        options=[
            Option(
                "It keeps rising, because the bell grows taller",
                "The bell grows taller only near its centre. The outer points lose height much "
                "faster, and one tiny factor ruins a product.",
            ),
            Option(
                "It rises, then falls, because outer points lose out",
                "A wide bell is low everywhere, and a narrow one misses the outer points. The "
                "best width lies between.",
                correct=True,
            ),
            Option(
                "It keeps falling, because the bell covers fewer points",
                "Covering a point is not enough: it needs height. The area is 1, so a very wide "
                "bell gives every point almost none.",
            ),
            Option(
                "It stays the same, because the area is always 1",
                "The likelihood is not the area. It is the product of the heights at eight places.",
            ),
        ],
        explorer="gaussian_fit",
        preset="Too narrow",
    ),
    NumberQuestion(
        name="variance_of_three",
        prompt=r"The data are 1, 4 and 7. What is the maximum likelihood estimate of the variance "
        r"$\sigma^2$?",
        answer=6,
        tolerance=0.06,
        explanation="The mean is 4, the squared deviations are 9, 0 and 9, and their average is 6.",
        mistakes={
            9: "That divides by $n - 1$, as many books do. The MLE divides by $n$.",
            6**0.5: r"That is $\sigma$. The variance is its square.",
            18: "That is the sum of the squared deviations. The MLE is their average.",
            2: "That is the average distance from the mean. Square each distance first.",
            22: "That is the average of $x^2$. Subtract the mean before you square.",
        },
    ),
    ChoiceQuestion(
        name="variance_on_average",
        prompt="You draw five points from a Gaussian whose variance is 1, and find the MLE of the "
        "variance. You do this very many times. What is the average of your estimates?",
        options=[
            Option(
                "Clearly below 1",
                "It is 0.8. Each sample is measured from its own mean, which lies closer to its "
                "points than the true mean does. An MLE can be wrong on average.",
                correct=True,
            ),
            Option(
                "Very close to 1",
                "The coin's MLE is right on average, but nothing makes every MLE so. More samples "
                "of five pin the average down, and do not move it towards the truth.",
            ),
            Option(
                "Clearly above 1",
                "A few estimates are far too high, and none can be below 0. But many more are too "
                "low than too high, and those outweigh the few.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="which_distance",
        prompt="The least squares line has the smallest sum of squared distances from the points. "
        "How is each distance measured?",
        options=[
            Option(
                "At right angles to the line",
                "That is the shortest way to the line, and the one that the eye picks. But it "
                "moves the point in $x$ too, and our model has no noise in $x$.",
            ),
            Option(
                "Vertically, along the $y$ axis",
                "We are given $x$ and must predict $y$, so the miss is the true $y$ less the "
                "predicted one, at the same $x$.",
                correct=True,
            ),
            Option(
                "Horizontally, along the $x$ axis",
                "That would be right for predicting $x$ from $y$, and it usually gives a "
                "different line.",
            ),
            Option(
                "Any way: the line is the same",
                "For one line the distances are in proportion. But the proportion depends on the "
                "slope, so each measure has its own best line.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="same_minimum",
        prompt=r"Fix $\sigma$, and vary the line. Is the minimum of $-\ell$ the same as the "
        "minimum of the squared error, RSS?",
        options=[
            Option(
                "Yes: the same value, at the same line",
                r"The same line, yes. But $-\ell$ divides RSS by $2\sigma^2$ and adds a constant, "
                "so the values differ.",
            ),
            Option(
                "No: different values, at different lines",
                "Scaling a function by a positive number and adding a constant changes its "
                "heights, but not where it is lowest.",
            ),
            Option(
                r"The lines agree only if $\sigma = 1$",
                r"$\sigma$ is the same for every point, so it scales the whole sum and favours no "
                "line over another.",
            ),
            Option(
                "Different values, but at the same line",
                r"$-\ell$ is RSS times a positive number, plus a constant. That changes how low "
                "the minimum is, but not where it is.",
                correct=True,
            ),
        ],
        explorer="regression_line",
        preset="Best line, σ too large",
    ),
    ChoiceQuestion(
        name="which_arrow_is_w",
        prompt=r"Four arrows, A to D, lie on the map of the prediction $w^\top x + b$. Which has "
        "the direction of $w$?",
        options=[
            Option(
                "The arrow that points straight downhill",
                r"That is $-w$. The step $w$ adds $w^\top w$ to the prediction, and that is "
                "positive.",
            ),
            Option(
                "The arrow along a level line",
                r"Along a level line the prediction does not change, so the step $v$ has "
                r"$w^\top v = 0$. B is at right angles to $w$.",
            ),
            Option(
                "The arrow that points straight uphill",
                "A step along $w$ raises the prediction fastest. So $w$ crosses the level lines "
                "at right angles, towards higher predictions.",
                correct=True,
            ),
            Option(
                "The arrow that climbs on a slant",
                r"D climbs, but so does any arrow within 90° of $w$. Part of D is spent along the "
                "level lines, and no part of $w$ is.",
            ),
        ],
        explorer="regression_plane",
        preset="The answer",
    ),
    ChoiceQuestion(
        name="clumped_inputs",
        prompt="The targets are a line plus Gaussian noise. The inputs $x$ are far from Gaussian: "
        "they lie in two tight clumps. On average, what slope does least squares find?",
        options=[
            Option(
                "One that is too steep",
                "The line runs from about the centre of one clump to the centre of the other. The "
                "noise is as likely to flatten it as to steepen it.",
            ),
            Option(
                "One that is too shallow",
                "Noise in measuring $x$ would flatten the line. Here each $x$ is known exactly, "
                "and a gap between the clumps does no harm.",
            ),
            Option(
                "One that equals the truth",
                "The model assumes Gaussian noise, and says nothing of how the inputs are spread. "
                "Their density dropped out of the likelihood.",
                correct=True,
            ),
        ],
    ),
    ChoiceQuestion(
        name="outlier_moves_further",
        prompt="One point lies well above two fitted lines, one for Gaussian noise and one for "
        "Laplace noise. You drag it three times as far up. What do the lines do?",
        options=[
            Option(
                "The Gaussian line follows; the Laplace line does not move at all",
                "The slope of $r^2/2$ is $r$, so that pull grows. The slope of $|r|$ is 1 at any "
                "distance, so that pull was already at its full strength.",
                correct=True,
            ),
            Option(
                "Both follow, the Laplace line more slowly",
                "The Laplace cost does grow, but by the same amount for every line that passes "
                "below the point. So the best of them is still the best.",
            ),
            Option(
                "The Laplace line follows; the Gaussian line ignores so unlikely a point",
                "The MLE cannot ignore a point. The less likely the point, the more there is to "
                "gain by moving towards it.",
            ),
            Option(
                "Neither moves, because the other points outvote it",
                "Under Gaussian noise the votes are not equal. Each point pulls in proportion to "
                "its residual.",
            ),
        ],
        explorer="noise_model",
        preset="Far above",
    ),
]


def gaussian_log_likelihood(w: np.ndarray, X: np.ndarray, y: np.ndarray, noise_sd: float) -> float:
    """The log-likelihood of the weights w. X has the column of ones first."""
    rss = np.sum((y - X @ w) ** 2)
    return -len(y) / 2 * np.log(2 * np.pi * noise_sd**2) - rss / (2 * noise_sd**2)


def least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The MLE of the weights, and of the noise variance. X has the column of ones first."""
    w = np.linalg.solve(X.T @ X, X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


def _rss(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return np.sum((y - X @ w) ** 2)


def _densities(w: np.ndarray, X: np.ndarray, y: np.ndarray, sd: float) -> np.ndarray:
    return np.exp(-((y - X @ w) ** 2) / (2 * sd**2)) / np.sqrt(2 * np.pi * sd**2)


def _rss_over(X: np.ndarray, y: np.ndarray, divisor: float) -> tuple[np.ndarray, float]:
    w, _ = least_squares(X, y)
    return w, _rss(w, X, y) / divisor


def _one_column_at_a_time(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    w = X.T @ y / np.sum(X**2, axis=0)
    return w, _rss(w, X, y) / len(y)


_LINE = np.array([[1.0, 0], [1, 1], [1, 2], [1, 4]]), np.array([1.0, 3, 2, 7])
_PLANE = (
    np.array([[1.0, 0, 1], [1, 1, 0], [1, 2, 2], [1, 3, 1], [1, -1, 4]]),
    np.array([2.0, -1, 3, 0, 8]),
)

EXERCISES = [
    Exercise(
        solution=gaussian_log_likelihood,
        forbidden=["mlmap_core.models.gaussian", "mlmap_core.models.linear", "scipy.stats"],
        cases=[
            (np.array([0.0, 1]), *_LINE, 2.0),
            (np.array([1.0, -1, 2]), *_PLANE, 0.5),
            (np.array([3.0]), np.ones((1, 1)), np.array([3.0]), 0.1),
            (np.array([100.0, 0]), *_LINE, 1.0),
            (np.array([0.5]), np.ones((2000, 1)), np.arange(2000.0) % 3, 3.0),
        ],
        hints=[
            "The residuals are `y - X @ w`, and RSS is the sum of their squares.",
            r"$\ell = -\frac{n}{2}\log(2\pi\sigma^2) - \mathrm{RSS}/(2\sigma^2)$, where $\sigma$ "
            "is `noise_sd`.",
        ],
        mistakes={
            lambda w, X, y, sd: -gaussian_log_likelihood(w, X, y, sd): (
                r"That is the loss $-\ell$. Larger residuals should make $\ell$ smaller."
            ),
            lambda w, X, y, sd: -_rss(w, X, y) / (2 * sd**2): (
                r"The term $-\frac{n}{2}\log(2\pi\sigma^2)$ is missing. It does not change the "
                r"best line, but without it a larger $\sigma$ would always win."
            ),
            lambda w, X, y, sd: -np.log(2 * np.pi * sd**2) / 2 - _rss(w, X, y) / (2 * sd**2): (
                r"Each of the $n$ points brings its own $-\frac12\log(2\pi\sigma^2)$. You have "
                "counted it once."
            ),
            lambda w, X, y, sd: gaussian_log_likelihood(w, X, y, sd**0.5): (
                r"`noise_sd` is $\sigma$, and you have used it as the variance. Square it."
            ),
            lambda w, X, y, sd: (
                -len(y) / 2 * np.log(2 * np.pi * sd**2) - _rss(w, X, y) / 2 * sd**2
            ): "`rss / 2 * noise_sd**2` multiplies by the variance. Put the divisor in brackets.",
            lambda w, X, y, sd: gaussian_log_likelihood(w, X, y, sd) - _rss(w, X, y) / 2 / sd**2: (
                r"The 2 is missing under RSS: the exponent of the density is $-r^2/(2\sigma^2)$."
            ),
            lambda w, X, y, sd: np.sum(np.log(_densities(w, X, y, sd))): (
                "Far from the line the density underflows to 0, before the logarithm can save it. "
                "Take the logarithm on paper, so that no `exp` is left."
            ),
            lambda w, X, y, sd: gaussian_log_likelihood(w, X, y, sd) / len(y): (
                "That is the average over the points. The log-likelihood is their sum."
            ),
        },
    ),
    Exercise(
        solution=least_squares,
        forbidden=["mlmap_core.LinearRegression", "mlmap_core.models.linear", "sklearn"],
        cases=[
            _LINE,
            _PLANE,
            (np.ones((3, 1)), np.array([1.0, 4, 7])),
            (np.array([[1, 0], [1, 2], [1, 3]]), np.array([1, 2, 5])),
            (np.array([[1.0, 0], [1, 2]]), np.array([1.0, 4])),
            (np.array([[1.0, 0.001], [1, 0.002], [1, 0.004]]), np.array([1.0, 3, 4])),
        ],
        hints=[
            r"The normal equations are $X^\top X \tilde w = X^\top y$, and "
            "`np.linalg.solve(A, c)` finds the `w` for which `A @ w` equals `c`.",
            "The variance is the mean of the squared residuals. End with `return w, variance`.",
        ],
        mistakes={
            lambda X, y: least_squares(X, y)[0]: (
                "The weights are right. Return the variance too: `return w, variance`."
            ),
            lambda X, y: _rss_over(X, y, len(y) - X.shape[1]): (
                "The weights are right, and that is the unbiased variance. The MLE divides RSS "
                "by $n$."
            ),
            lambda X, y: _rss_over(X, y, len(y) - 1): (
                "The weights are right, but the MLE of the variance divides by $n$, not $n - 1$."
            ),
            lambda X, y: _rss_over(X, y, 1): (
                "The weights are right, but that is RSS. The variance is RSS divided by $n$."
            ),
            lambda X, y: (least_squares(X, y)[0], least_squares(X, y)[1] ** 0.5): (
                r"The weights are right, but that is $\sigma$. Return the variance $\sigma^2$."
            ),
            lambda X, y: (least_squares(X, y)[0], np.var(y)): (
                "The weights are right, but that is the spread of $y$ about its mean. The noise "
                "is the spread about the fitted line."
            ),
            _one_column_at_a_time: (
                "That fits each column as if the others were absent. The normal equations are "
                "coupled: solve them together, with `np.linalg.solve`."
            ),
            lambda X, y: (np.linalg.solve(X, y), 0): (
                "$Xw = y$ has more equations than unknowns, and no exact solution. Solve the "
                r"normal equations, which have $X^\top X$ on the left."
            ),
            lambda X, y: (np.linalg.pinv(np.c_[np.ones(len(y)), X]) @ y, least_squares(X, y)[1]): (
                "There is one weight too many. `X` has its column of ones already."
            ),
        },
    ),
]
