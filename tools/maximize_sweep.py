"""Check `mm.maximize` on seeded samples from families that have a limit at infinity.

    python -m tools.maximize_sweep [SEEDS]

Each family has a shape that, as it grows, turns it into a simpler one: the negative binomial into
the Poisson, the beta-binomial into the binomial, and Student's t into the Gaussian. `maximize`
gets the formulas that a student would write, which lose their digits on the way. The profile that
judges it shares no code with it, and is written in 1 / shape so that it keeps its digits.
"""

import re
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, stats
from scipy.special import betaln, gammaln

import mlmap_core as mm
from mlmap_core.models.checks import Array

FALL = stats.chi2.ppf(0.95, 1) / 2
TRIALS = 12


class Sample(NamedTuple):
    profile: Callable[
        [float], float
    ]  # ℓ at this 1 / shape, with the other parameters at their best
    forms: dict[str, Callable[..., Any]]  # by name: log-likelihoods whose last parameter is `shape`
    start: dict[str, float]
    bounds: dict[str, tuple[float, float | None]]


def _rising(counts: Array, base: float, step: float) -> float:
    """Σ log [base (base + step) (base + 2 step) …], with as many factors as each count."""
    logs = np.log(base + step * np.arange(counts.max()))
    return np.append(0, np.cumsum(logs))[counts.astype(int)].sum()


def negative_binomial(random: np.random.Generator, shape: float, n: int) -> Sample:
    k = random.negative_binomial(shape, shape / (shape + 4), n).astype(float)

    def profile(e: float) -> float:
        mu = k.mean()
        rest = k.sum() * np.log(mu) - (k.sum() + n / e) * np.log1p(e * mu) - gammaln(k + 1).sum()
        return _rising(k, 1, e) + rest

    def by_hand(mu: float, shape: float) -> float:
        ways = gammaln(k + shape) - gammaln(shape) - gammaln(k + 1)
        return np.sum(ways + shape * np.log(shape / (shape + mu)) + k * np.log(mu / (shape + mu)))

    def with_scipy(mu: float, shape: float) -> float:
        return stats.nbinom.logpmf(k, shape, shape / (shape + mu)).sum()

    return Sample(profile, {"by hand": by_hand, "SciPy": with_scipy}, {"mu": 1}, {"mu": (0, None)})


def beta_binomial(random: np.random.Generator, shape: float, n: int) -> Sample:
    k = random.binomial(TRIALS, random.beta(1.2 * shape, 2.8 * shape, n)).astype(float)
    ways = np.sum(gammaln(TRIALS + 1) - gammaln(k + 1) - gammaln(TRIALS - k + 1))

    def profile(e: float) -> float:
        def loss(mu: float) -> float:
            return -_rising(k, mu, e) - _rising(TRIALS - k, 1 - mu, e)

        best = optimize.minimize_scalar(loss, bounds=(0.01, 0.99), options={"xatol": 1e-8})
        return ways - best.fun - _rising(np.full(n, TRIALS), 1, e)

    def by_hand(mu: float, shape: float) -> float:
        a, b = mu * shape, (1 - mu) * shape
        return ways + np.sum(betaln(k + a, TRIALS - k + b) - betaln(a, b))

    return Sample(profile, {"by hand": by_hand}, {"mu": 0.5}, {"mu": (0, 1)})


def student_t(random: np.random.Generator, shape: float, n: int) -> Sample:
    x = 3 + 2 * random.standard_t(shape, n)

    def profile(e: float) -> float:
        mean, variance = x.mean(), x.var()
        for _ in range(60):  # the EM algorithm
            weights = (1 + e) / (1 + e * (x - mean) ** 2 / variance)
            mean = weights @ x / weights.sum()
            variance = weights @ (x - mean) ** 2 / weights.sum()
        exact = gammaln((1 / e + 1) / 2) - gammaln(1 / e / 2) + np.log(2 * e) / 2
        constant = (exact if e > 1e-3 else -e / 4 + e**3 / 24) - np.log(2 * np.pi * variance) / 2
        return n * constant - (1 / e + 1) / 2 * np.log1p(e * (x - mean) ** 2 / variance).sum()

    def by_hand(mean: float, scale: float, shape: float) -> float:
        constant = gammaln((shape + 1) / 2) - gammaln(shape / 2) - np.log(np.pi * shape) / 2
        tails = (shape + 1) / 2 * np.log(1 + ((x - mean) / scale) ** 2 / shape)
        return np.sum(constant - np.log(scale) - tails)

    def with_scipy(mean: float, scale: float, shape: float) -> float:
        return stats.t.logpdf(x, shape, mean, scale).sum()

    forms: dict[str, Callable[..., Any]] = {"by hand": by_hand, "SciPy": with_scipy}
    return Sample(profile, forms, {"mean": 0, "scale": 1}, {"scale": (0, None)})


FAMILIES = (negative_binomial, beta_binomial, student_t)


def truth(sample: Sample) -> tuple[float, float, list[float]]:
    """The highest ℓ, its limit as the shape grows, and the ends of the shape's 95% interval."""

    def height(log_shape: float) -> float:
        return sample.profile(np.exp(-log_shape))

    best = optimize.minimize_scalar(lambda t: -height(t), bounds=(-1, 14), options={"xatol": 1e-7})
    top, limit = -best.fun, height(40)
    ends = [
        np.exp(optimize.brentq(lambda t: top - height(t) - FALL, best.x, far))
        if top - height(far) > FALL
        else np.inf
        for far in (-1.5, 40)
    ]
    return max(top, limit), limit, ends


def fault(sample: Sample, form: str, in_logs: bool) -> str | None:
    """What `maximize` gets wrong, if it is given the shape itself or its logarithm."""
    top, limit, ends = truth(sample)
    undo: Callable[[Any], Any] = np.exp if in_logs else np.asarray

    def function(shape: float, **others: float) -> float:
        return sample.forms[form](**others, shape=undo(shape))

    bounds = sample.bounds | ({} if in_logs else {"shape": (0, None)})
    try:
        with warnings.catch_warnings(action="error"):
            fit = mm.maximize(function, sample.start | {"shape": 1}, bounds)
            found = undo(fit.interval("shape"))
    except Warning as warning:
        return f"false warning: {warning}"
    except ValueError as error:
        said = re.search(r"rising towards (\S+) as 'shape' grows\.", str(error))
        if top > limit + 1e-6:
            return f"missed MLE: {error}"
        return None if said and abs(float(said[1]) - limit) < 6e-4 else f"wrong limit: {error}"
    if top == limit or abs(fit.log_likelihood - top) > 1e-6:
        return f"wrong maximum: {fit}, for {top}"
    return None if np.allclose(found, ends, rtol=1e-3) else f"wrong interval: {found}, for {ends}"


def sample_for(family: Callable[..., Sample], seed: int) -> Sample:
    return family(
        np.random.default_rng(seed), (5, 25, 200)[seed % 3], (30, 100, 400)[seed // 3 % 3]
    )


def main(seeds: int) -> None:
    for family in FAMILIES:
        began, fits, faults = time.process_time(), 0, 0
        for seed in range(seeds):
            sample = sample_for(family, seed)
            for form, in_logs in [*((form, False) for form in sample.forms), ("by hand", True)]:
                fits += 1
                if found := fault(sample, form, in_logs):
                    faults += 1
                    print(f"  seed {seed}, {form}{', in logs' * in_logs}: {found}")
        seconds = time.process_time() - began
        print(f"{family.__name__}: {faults} faults in {fits} fits, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 54)
