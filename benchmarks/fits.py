"""Time the fits beside statsmodels, scikit-learn and SciPy, and print a Markdown table.

    python benchmarks/fits.py [--cpu-time] [--shrink FACTOR]

A rival's time counts only if it reaches the same optimum. Each time is the best of several runs.
"""

import argparse
import time
import timeit
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import scipy.stats
import sklearn.linear_model
import statsmodels.api as sm

import mlmap_core as mm
from mlmap_core.fitting.classifier_fit import fit
from mlmap_core.models import logistic, softmax
from mlmap_core.models.objective import with_ones
from mlmap_core.models.optimizers import minimize

Timer = Callable[..., float]
Row = tuple[str, str, str, str]
SAME_OPTIMUM = 1e-6  # the largest difference allowed in any predicted probability


def sample(n: int, d: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    weights = random.normal(size=(d, classes)) / np.sqrt(d)
    X = random.normal(size=(n, d))
    return X, (X @ weights + random.gumbel(size=(n, classes))).argmax(axis=1)


def ours(X: np.ndarray, y: np.ndarray) -> mm.LogisticRegression | mm.SoftmaxRegression:
    return (mm.LogisticRegression() if y.max() == 1 else mm.SoftmaxRegression()).fit(X, y)


def statsmodels_newton(X: np.ndarray, y: np.ndarray) -> object:
    model = sm.Logit if y.max() == 1 else sm.MNLogit
    return model(y, with_ones(X)).fit(method="newton", disp=False)


def fastest_solver(X: np.ndarray, y: np.ndarray, best: np.ndarray, clock: Timer) -> tuple:
    """Each of scikit-learn's solvers gets the loosest tolerance that reaches the optimum."""
    times = []
    for solver in ("lbfgs", "newton-cg", "newton-cholesky"):
        for tol in (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10):
            model = sklearn.linear_model.LogisticRegression(C=np.inf, solver=solver, tol=tol)
            if np.abs(model.fit(X, y).predict_proba(X) - best).max() < SAME_OPTIMUM:
                times.append((clock(partial(model.fit, X, y)), solver))
                break
    return min(times)


def peak_memory(run: Callable[[], object]) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def large_fit(name: str, n: int, d: int, classes: int, clock: Timer) -> Iterator[Row]:
    X, y = sample(n, d, classes)
    best = ours(X, y).predict_proba(X)
    theirs = statsmodels_newton(X, y).predict().reshape(n, -1)
    if np.abs(theirs[:, -1] - best[:, -1]).max() >= SAME_OPTIMUM:
        raise SystemExit(f"{name}: mlmap and statsmodels reached different optima.")

    title = f"{name}, {n:,} × {d}"
    own, newton = clock(partial(ours, X, y)), clock(partial(statsmodels_newton, X, y))
    yield f"{title}, against statsmodels' Newton", *times(own, newton), "at most 1"
    rival, solver = fastest_solver(X, y, best, clock)
    yield f"{title}, against scikit-learn's {solver}", *times(own, rival), ""

    tenth = partial(ours, X[: n // 10], y[: n // 10])
    yield f"{title}, against a tenth of the rows: time", *times(own, clock(tenth)), "about 12"
    large, small = peak_memory(partial(ours, X, y)) / 1e6, peak_memory(tenth) / 1e6
    memory = f"{large:.1f} MB / {small:.1f} MB"
    yield (
        f"{title}, against a tenth of the rows: memory",
        memory,
        f"{large / small:.2f}",
        "about 12",
    )


def small_fits(clock: Timer) -> Iterator[Row]:
    X, y = sample(300, 2, 2)
    runs = {
        "Logistic, 300 × 2, estimator": partial(ours, X, y),
        "Logistic, 300 × 2, plain arrays": lambda: fit(logistic.objective(with_ones(X), y)),
        "Logistic, 300 × 2, separated": partial(ours, X, (X[:, 0] > 0).astype(int)),
        "Softmax, 300 × 2, 3 classes": partial(ours, *sample(300, 2, 3)),
    }
    for name, run in runs.items():
        yield name, f"{1000 * clock(run, number=20):.1f} ms", "", "about 3 ms"


def separated_fits(n: int, clock: Timer) -> Iterator[Row]:
    for name, classes, d in (("Logistic", 2, 20), ("Softmax, 5 classes", 5, 10)):
        X, y = sample(n, d, classes)
        overlapping = clock(partial(ours, X, y), repeat=1)
        X[:, 0] = (y == 1) & (X[:, 0] > 2)  # a rare category, seen in one class only
        separated = clock(partial(ours, X, y), repeat=1)
        title = f"{name}, {n:,} × {d}, quasi-separated against overlapping"
        yield title, *times(separated, overlapping), ""


def weibull_fit(clock: Timer) -> Iterator[Row]:
    x = 50 * np.random.default_rng(0).weibull(1.7, 200)

    def log_likelihood(shape: float, scale: float) -> float:
        z = x / scale
        return np.sum(np.log(shape / scale) + (shape - 1) * np.log(z) - z**shape)

    def with_intervals() -> tuple:
        positive = {"shape": (0, None), "scale": (0, None)}
        result = mm.maximize(log_likelihood, {"shape": 1, "scale": 50}, positive)
        return result.estimate, result.interval("shape"), result.interval("scale")

    theirs = partial(scipy.stats.weibull_min.fit, x, floc=0)
    if not np.allclose(list(with_intervals()[0].values()), theirs()[::2], rtol=1e-4):
        raise SystemExit("Weibull: mlmap and SciPy reached different optima.")
    title = "`maximize`, Weibull, 200 points, with both intervals, against `weibull_min.fit`"
    yield title, *times(clock(with_intervals, number=5), clock(theirs, number=5)), "at most 2"


def descents(clock: Timer) -> Iterator[Row]:
    X, y = sample(300, 2, 3)
    objective = softmax.objective(np.asfortranarray(with_ones(X)), y, mm.GaussianPrior(1))
    run = partial(minimize, objective, mm.GradientDescent(0.01, max_steps=300))
    yield "Softmax, 300 × 2, 300 steps of descent", f"{1000 * clock(run, number=5):.1f} ms", "", ""


def times(own: float, other: float) -> tuple[str, str]:
    return f"{1000 * own:.0f} ms / {1000 * other:.0f} ms", f"{own / other:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    parser.add_argument("--shrink", type=int, default=1, help="divide the large row counts by this")
    options = parser.parse_args()
    timer = time.process_time if options.cpu_time else time.perf_counter
    warnings.simplefilter("ignore")

    def clock(run: Callable[[], object], number: int = 1, repeat: int = 5) -> float:
        return min(timeit.repeat(run, timer=timer, number=number, repeat=repeat)) / number

    print("| Fit | Measured | Ratio | Target |\n|---|---|---|---|")
    for rows in (
        large_fit("Logistic", 100_000 // options.shrink, 20, 2, clock),
        large_fit("Softmax, 5 classes", 20_000 // options.shrink, 10, 5, clock),
        small_fits(clock),
        descents(clock),
        weibull_fit(clock),
        separated_fits(100_000 // options.shrink, clock),
    ):
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
