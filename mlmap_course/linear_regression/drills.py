"""Drills of the lesson on linear regression."""

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.shared.worked_numbers import result, term


def residual_likelihood(rng: np.random.Generator) -> Problem:
    x, residuals = np.sort(rng.choice(6, size=3, replace=False)), rng.integers(-3, 4, size=3)
    w, b = int(rng.integers(2, 4)), int(rng.integers(1, 5))
    sd = float(rng.choice([0.5, 2, 3]))
    y, rss = w * x + b + residuals, int(residuals @ residuals)
    log_term, misfit = float(np.log(2 * np.pi * sd**2)), rss / (2 * sd**2)
    ell = -1.5 * log_term - misfit
    return Problem(
        prompt=rf"Score the line $y = {w}x + {b}$ on these points, with Gaussian noise of "
        rf"$\sigma = {sd:g}$. You will need $\log(2\pi\sigma^2) \approx {log_term:.3f}$.",
        table=[["$x$", *x.tolist()], ["$y$", *y.tolist()]],
        given={"x": x.tolist(), "y": y.tolist(), "w": w, "b": b, "sd": sd},
        steps=[
            Blank(
                "RSS",
                rss,
                mistakes={
                    int(np.abs(residuals).sum()): "Square each residual before you add.",
                    int(residuals.sum() ** 2): "Square each residual first, and then add.",
                    rss / 3: "That is the mean of the squares. RSS is their sum.",
                },
            ),
            Blank(
                r"The log-likelihood $\ell$",
                ell,
                tolerance=0.01,
                mistakes={
                    -misfit: r"The term $-\frac{n}{2}\log(2\pi\sigma^2)$ is missing.",
                    -log_term / 2 - misfit: "Each of the three points has its own logarithm.",
                    ell - misfit: r"RSS is divided by $2\sigma^2$. The 2 is missing.",
                    -1.5 * log_term
                    - misfit * sd: r"RSS is divided by $2\sigma^2$. Square $\sigma$.",
                },
            ),
        ],
        solution=[
            "The line predicts {}, {} and {}. ".format(*(w * x + b))
            + "The residuals are ${}$, ${}$ and ${}$.".format(*residuals),
            rf"$\mathrm{{RSS}} = {' + '.join(f'{term(r)}^2' for r in residuals)} = {rss}$.",
            rf"$\ell = -\frac32 \cdot {log_term:.3f} - {rss}/(2 \cdot {sd**2:g}) "
            f"{result(ell, 2)}$.",
        ],
    )


def line_through_three(rng: np.random.Generator) -> Problem:
    x, y = np.sort(rng.choice(5, size=3, replace=False)), rng.integers(0, 8, size=3)
    sum_x, sum_y, sum_xx, sum_xy = (int(values.sum()) for values in (x, y, x * x, x * y))
    top, bottom = 3 * sum_xy - sum_x * sum_y, 3 * sum_xx - sum_x**2
    if 4 * top % bottom:  # keep to slopes in quarters
        return line_through_three(rng)
    w = top / bottom
    b = (sum_y - w * sum_x) / 3
    return Problem(
        prompt="Find the least-squares line $y = wx + b$ for these three points.",
        table=[["$x$", *x.tolist()], ["$y$", *y.tolist()]],
        given={"x": x.tolist(), "y": y.tolist()},
        steps=[
            Blank(
                "The slope $w$",
                w,
                mistakes={
                    sum_xy / sum_xx: "That is the best line through the origin. Here $b$ is free.",
                    sum_y / sum_x: r"That joins the origin to the mean point. Here $b$ is free.",
                },
            ),
            Blank(
                "The intercept $b$",
                b,
                mistakes={
                    sum_y / 3: "That is the mean of $y$. Take off $w$ times the mean of $x$.",
                    3 * b: "That is $3b$: each of the three residuals holds a $b$.",
                    (sum_y + w * sum_x) / 3: "The term in $w$ changes its sign as it crosses over.",
                },
            ),
        ],
        solution=[
            rf"The sums are $\sum x_i = {sum_x}$, $\sum y_i = {sum_y}$, $\sum x_i^2 = {sum_xx}$ "
            rf"and $\sum x_iy_i = {sum_xy}$.",
            f"The normal equations are $3b + {sum_x}w = {sum_y}$ and "
            f"${sum_x}b + {sum_xx}w = {sum_xy}$.",
            f"Take {sum_x} times the first from 3 times the second. That leaves "
            f"${bottom}w = {top}$, so $w {result(w)}$.",
            rf"The first then gives $b = ({sum_y} - {sum_x} \cdot {term(w)})/3 {result(b)}$.",
        ],
    )


DRILLS = [
    Drill(name="residual_likelihood", title="The likelihood of a line", make=residual_likelihood),
    Drill(
        name="line_through_three", title="The best line for three points", make=line_through_three
    ),
]
