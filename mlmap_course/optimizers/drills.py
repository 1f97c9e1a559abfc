"""Pencil problems: one step of descent, of SGD and of Newton's method."""

import math

import numpy as np

from mlmap_core.practice import Blank, Drill, Problem
from mlmap_course.logistic_regression.drills import sigmoid

UPHILL = "That step goes uphill. Subtract from the old value."
WRONG_WAY = r"That is the slope of $\ell$. The loss has $\mu - y$."


def descent_by_hand(rng: np.random.Generator) -> Problem:
    w, eta = float(rng.choice([-1, -0.5, 0.5, 1])), float(rng.choice([0.6, 1.5, 3]))
    x = sorted(rng.choice([-2, -1, 1, 2], 3, replace=False).tolist())
    y = rng.permutation([0, 1, int(rng.integers(2))]).tolist()
    mu = [round(sigmoid(w * each), 2) for each in x]
    errors = np.subtract(mu, y)
    slope = float(errors @ x)
    rows = [[f"${value}$" for value in row] for row in zip(x, y, mu, strict=True)]
    terms = " + ".join(f"({error:.2f})({each})" for error, each in zip(errors, x, strict=True))
    return Problem(
        prompt=f"A logistic regression has one weight, now $w = {w:g}$, with no intercept and no "
        rf"prior. Take one step of gradient descent, $w - \eta J'/n$, with $\eta = {eta:g}$.",
        table=[["$x$", "$y$", r"$\mu = g(wx)$"], *rows],
        steps=[
            Blank(
                "The slope $J'(w)$",
                slope,
                tolerance=0.01,
                mistakes={
                    -slope: WRONG_WAY,
                    float(errors.sum()): r"Multiply each $\mu - y$ by its own $x$ before you add.",
                    slope / 3: "That is the slope for each point. $J'$ is the sum.",
                },
            ),
            Blank(
                "The new weight",
                w - eta * slope / 3,
                tolerance=0.01,
                mistakes={
                    w + eta * slope / 3: UPHILL,
                    w - eta * slope: "Divide the slope by the number of points, $n = 3$.",
                },
            ),
        ],
        solution=[
            rf"$J' = \sum_i (\mu_i - y_i)\,x_i = {terms} = {slope:.2f}$.",
            rf"The new weight is ${w:g} - {eta:g} \cdot ({slope:.2f})/3 = "
            f"{w - eta * slope / 3:z.3f}$.",
        ],
        given={"w": w, "eta": eta, "x": x, "y": y},
    )


def sgd_by_hand(rng: np.random.Generator) -> Problem:
    b, w = int(rng.integers(-1, 2)), float(rng.choice([-0.5, 0.5]))
    x, y, eta = int(rng.choice([-2, 2, 3, 4])), int(rng.integers(2)), float(rng.choice([0.2, 0.5]))
    mu = sigmoid(b + w * x)
    move = eta * (mu - y)
    return Problem(
        prompt=f"A logistic regression has $b = {b}$ and $w = {w:g}$, and no prior. SGD draws a "
        rf"batch of one point, with $x = {x}$ and $y = {y}$. Take a step with $\eta = {eta:g}$.",
        steps=[
            Blank(r"The point's probability $\mu$", mu),
            Blank("The new intercept", b - move, tolerance=0.01, mistakes={b + move: UPHILL}),
            Blank(
                "The new weight",
                w - move * x,
                tolerance=0.015,
                mistakes={
                    w + move * x: UPHILL,
                    w - move: r"The weight's entry of the gradient is $\mu - y$ times $x$.",
                },
            ),
        ],
        solution=[
            rf"The score is $b + wx = {b + w * x:zg}$, so $\mu = {mu:.3f}$ and "
            rf"$\mu - y = {mu - y:.3f}$.",
            rf"The new intercept is ${b} - {eta:g} \cdot ({mu - y:.3f}) = {b - move:z.3f}$.",
            rf"The new weight is ${w:g} - {eta:g} \cdot ({mu - y:.3f}) \cdot ({x}) = "
            f"{w - move * x:z.3f}$.",
        ],
        given={"b": b, "w": w, "x": x, "y": y, "eta": eta},
    )


def newton_by_hand(rng: np.random.Generator) -> Problem:
    n, mu = int(rng.choice([10, 20])), float(rng.choice([0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8]))
    heads, b = int(rng.integers(2, n - 1)), round(math.log(mu / (1 - mu)), 3)
    slope, curvature = n * mu - heads, n * mu * (1 - mu)
    return Problem(
        prompt=rf"A coin with the bias $\mu = g(b)$ lands heads {heads} times in {n} tosses. Take "
        rf"one Newton step on $J$ from $b = {b:g}$, where $\mu = {mu}$.",
        steps=[
            Blank("The slope $J'(b)$", slope, tolerance=0.01, mistakes={-slope: WRONG_WAY}),
            Blank(
                "The curvature $J''(b)$",
                curvature,
                tolerance=0.01,
                mistakes={curvature / n: f"That is for one toss, and there are {n}."},
            ),
            Blank(
                "The new $b$",
                b - slope / curvature,
                tolerance=0.01,
                mistakes={
                    b + slope / curvature: UPHILL,
                    b - slope * curvature: "Divide the slope by the curvature.",
                    b - slope / curvature / n: "Newton's step has no $1/n$.",
                },
            ),
        ],
        solution=[
            rf"Each toss adds $\mu - y$ to the slope: $J' = {n} \cdot {mu} - {heads} = {slope:g}$.",
            rf"Each adds $\mu(1 - \mu)$ to the curvature: $J'' = {n} \cdot {mu} \cdot {1 - mu:g} = "
            f"{curvature:g}$.",
            f"The new $b$ is ${b:g} - ({slope:g})/{curvature:g} = {b - slope / curvature:z.3f}$.",
        ],
        given={"n": n, "heads": heads, "b": b},
    )


DRILLS = [
    Drill(name="descent_by_hand", title="One step of gradient descent", make=descent_by_hand),
    Drill(name="sgd_by_hand", title="One step of SGD", make=sgd_by_hand),
    Drill(name="newton_by_hand", title="One step of Newton's method", make=newton_by_hand),
]
