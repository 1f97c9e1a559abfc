"""Questions and exercises of the lesson on priors as regularization."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    ChoiceQuestion(
        name="raising_the_degree",
        prompt="Ten noisy points lie near a smooth wave. You raise the degree of the polynomial "
        "from 3 to 9, and fit by maximum likelihood. What happens to the two errors?",
        options=[
            Option(
                "Both fall: a more flexible curve can get closer to the truth",
                "It could, but the MLE does not see the truth. It spends the extra freedom on the "
                "noise in these ten points.",
            ),
            Option(
                "Both rise: the curve swings wildly",
                "It swings between the points, not at them. Every cubic is also a polynomial of "
                "degree 9, so the training error cannot rise.",
            ),
            Option(
                "Training error falls to 0, and held-out error rises",
                "Nine weights and an intercept can put the curve through ten points, noise and "
                "all. New points have different noise.",
                correct=True,
            ),
            Option(
                "Neither changes much: the extra weights come out near 0",
                "Nothing in the likelihood prefers small weights. That would take a prior.",
            ),
        ],
        explorer="polynomial_prior",
        preset="MLE of degree 9",
    ),
    NumberQuestion(
        name="ridge_strength",
        prompt=r"The noise has $\sigma = 2$, and the prior on each weight has $\tau = 0.5$. What "
        r"is $\lambda$ in $\mathrm{RSS} + \lambda\|w\|^2$?",
        answer=16,
        explanation=r"$\lambda = \sigma^2/\tau^2 = 4/0.25 = 16$. Noisy data and a confident prior "
        "both strengthen the penalty.",
        mistakes={
            4: r"That is $\sigma/\tau$, or $1/\tau^2$. Both spreads count, and both are squared.",
            1 / 16: "The fraction is upside down. A narrow prior is a strong penalty.",
            8: r"Both terms of $J$ have a factor of $1/2$, so it cancels, and both $\sigma$ and "
            r"$\tau$ are squared.",
        },
    ),
    ChoiceQuestion(
        name="narrowing_the_prior",
        prompt=r"Keep degree 9, and narrow the prior from $\tau = 1000$ to $\tau = 0.01$. What "
        "does the MAP's held-out error do?",
        options=[
            Option(
                "It falls all the way: more regularization is safer",
                "A very narrow prior holds every weight near 0. The curve goes flat, and misses "
                "the wave as well as the noise.",
            ),
            Option(
                "It falls, and then rises: a prior can be too narrow",
                "First the prior removes the swings that followed the noise. Then it removes the "
                "wave too.",
                correct=True,
            ),
            Option(
                "It rises all the way: the prior pulls the curve off the data",
                "That is what the training error does. The curve was following the noise in the "
                "training points, so moving it off them helps at first.",
            ),
        ],
        explorer="polynomial_prior",
        preset="Prior too narrow",
    ),
    ChoiceQuestion(
        name="metres_or_millimetres",
        prompt="You convert one feature from millimetres to metres, leave the others alone, and "
        r"fit ridge again with the same $\tau$. What happens to that feature's influence?",
        options=[
            Option(
                "It shrinks: the weight that it needs is penalized more",
                "The same predictions need a weight 1,000 times as large, at a million times the "
                "penalty.",
                correct=True,
            ),
            Option(
                "Nothing: its weight grows 1,000 times to make up for it",
                "That is true of the MLE. The prior resists a weight that large.",
            ),
            Option(
                "It grows: smaller numbers are penalized less",
                "The penalty is on the weight, not on the feature. Smaller numbers need a larger "
                "weight.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="which_prior_gives_zeros",
        prompt=r"The MLE is $w = (2, 0.8)$. As the prior narrows, under which prior does $w_2$ "
        "become exactly 0, and stay there?",
        options=[
            Option(
                "The Laplace prior only: its peak is a sharp corner",
                "The slope of $|w|$ has size 1 however near $w$ is to 0. So leaving 0 can add more "
                "to the penalty than it takes off the squared error.",
                correct=True,
            ),
            Option(
                "The Gaussian prior only: squaring is the harsher penalty",
                "It is harsher on large weights, but gentler on small ones. The slope of $w^2$ "
                "fades to nothing at 0.",
            ),
            Option(
                "Both: both priors peak at 0",
                "Both move the weights towards 0. But the Gaussian's peak is flat on top, so a "
                "small step away from 0 costs almost nothing, and any gain in fit is worth it.",
            ),
            Option(
                "Neither: a continuous prior gives probability 0 to exactly 0",
                "That is true of a draw from the posterior. The MAP is its peak, and a peak can "
                "be exactly at 0.",
            ),
        ],
        explorer="prior_geometry",
        preset="Lasso at a corner",
    ),
]


def ridge(X: np.ndarray, y: np.ndarray, noise_sd: float, prior_scale: float) -> np.ndarray:
    """The MAP weights under a Gaussian prior. X has the column of ones first."""
    penalized = np.eye(X.shape[1])
    penalized[0, 0] = 0  # the intercept has no prior
    strength = noise_sd**2 / prior_scale**2
    return np.linalg.solve(X.T @ X + strength * penalized, X.T @ y)


def soft_threshold(values: np.ndarray, threshold: float) -> np.ndarray:
    """Move each value towards zero by threshold, and stop at zero."""
    return np.sign(values) * np.maximum(np.abs(values) - threshold, 0)


def _with_penalty(X: np.ndarray, y: np.ndarray, penalty: np.ndarray | float) -> np.ndarray:
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


_LINE = np.array([[1.0, 0], [1, 1], [1, 2], [1, 4]]), np.array([1.0, 3, 2, 7])

EXERCISES = [
    Exercise(
        solution=ridge,
        forbidden=["mlmap_core.LinearRegression", "mlmap_core.models.linear", "sklearn"],
        cases=[
            (*_LINE, 3.0, 2.0),
            (*_LINE, 0.5, 0.1),
            (np.array([[1.0, 1, 1], [1, 2, 2], [1, 4, 4]]), np.array([1.0, 3, 4]), 1.0, 2.0),
            (np.array([[1.0, 0, 1, 2], [1, 3, 1, 0]]), np.array([5.0, 8]), 2.0, 3.0),
            (np.array([[1, 0], [1, 2], [1, 3]]), np.array([1, 2, 5]), 1.0, 2.0),
            (np.ones((3, 1)), np.array([1.0, 4, 7]), 2.0, 0.5),
        ],
        hints=[
            r"Solve $(X^\top X + \lambda I_0)\tilde w = X^\top y$, with $\lambda=\sigma^2/\tau^2$.",
            "For $I_0$, start from `np.eye(X.shape[1])` and set its top left entry to 0.",
        ],
        mistakes={
            lambda X, y, sd, scale: _with_penalty(X, y, (sd / scale) ** 2 * np.eye(X.shape[1])): (
                "You have shrunk the intercept too. Set the top left entry of the identity to 0."
            ),
            lambda X, y, sd, scale: _with_penalty(X, y, (sd / scale) ** 2): (
                r"Adding a number to a matrix adds it to every entry. $\lambda$ belongs on the "
                "diagonal only."
            ),
            lambda X, y, sd, scale: ridge(X, y, scale, sd): (
                r"$\lambda$ is upside down. A wide prior should give a weak penalty."
            ),
            lambda X, y, sd, scale: ridge(X, y, sd**0.5, scale**0.5): (
                r"You have used $\sigma/\tau$. $\lambda$ is the ratio of the variances."
            ),
            lambda X, y, sd, scale: ridge(X, y, 1, scale): (
                r"You have used $\lambda = 1/\tau^2$. The noise matters too: the noisier the "
                "data, the more the prior counts."
            ),
            lambda X, y, sd, scale: ridge(X, y, sd, scale * 2**0.5): (
                r"Your $\lambda$ is half of what it should be. Both terms of $J$ have a factor of "
                "$1/2$, so it cancels."
            ),
            lambda X, y, sd, scale: np.linalg.lstsq(X, y)[0]: (
                "That is least squares. The prior has not been used."
            ),
            lambda X, y, sd, scale: ridge(X[:, ::-1], y, sd, scale)[::-1]: (
                "The last weight is spared the prior, and the intercept is shrunk. The "
                "intercept comes first."
            ),
        },
    ),
    Exercise(
        solution=soft_threshold,
        forbidden=["mlmap_core.models.lasso"],
        cases=[
            (np.array([3.0, 0.5, -0.5, -3.0]), 1.0),
            (np.array([-2.0, 0.0, 2.0, 2.5]), 2.0),
            (np.array([1.5, -4.0]), 0.0),
            (np.array([0.3, -0.25, 0.05]), 0.1),
            (np.array([3, 0, -2]), 0.5),
        ],
        hints=[
            "Treat size and sign separately: `np.abs(values)` and `np.sign(values)`.",
            "Subtract the threshold from the size, and use `np.maximum(..., 0)` to stop at zero.",
        ],
        mistakes={
            lambda values, threshold: np.where(np.abs(values) > threshold, values, 0): (
                "That is hard thresholding. The values that survive must move towards zero too."
            ),
            lambda values, threshold: values - threshold * np.sign(values): (
                "Small values overshoot, and change sign. They should stop at zero."
            ),
            lambda values, threshold: np.maximum(values - threshold, 0): (
                "That is right for positive values. Large negative ones should survive too, and "
                "move up towards zero."
            ),
            lambda values, threshold: np.maximum(np.abs(values) - threshold, 0): (
                "The sizes are right, but the signs are lost."
            ),
            lambda values, threshold: np.where(np.abs(values) > threshold, values - threshold, 0): (
                "Negative values move away from zero. For them, add the threshold."
            ),
            lambda values, threshold: soft_threshold(values, threshold).astype(values.dtype): (
                "These values are integers, and so is a copy of their array, which drops the "
                "fraction of whatever you store in it. Make the result an array of floats."
            ),
            lambda values, threshold: values / (1 + threshold): (
                "That is how ridge shrinks: by a factor, which never reaches zero."
            ),
            lambda values, threshold: np.clip(values, -threshold, threshold): (
                "That is the part to take away from each value. Return what is left."
            ),
        },
    ),
]
