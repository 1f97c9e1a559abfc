"""`mm.maximize` believes no rise, cliff or crossing smaller than its function's rounding."""

import tomllib
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import betaln, gammaln

import mlmap_core as mm
from tools import maximize_sweep as sweep

pytestmark = pytest.mark.filterwarnings("error")
POSITIVE = (0, None)
KICKS = np.repeat(np.arange(5), [109, 65, 22, 3, 1])  # Bortkiewicz, 1898
NIST = tomllib.loads(Path(__file__).with_name("nist_problems.toml").read_text())
CURVES = {
    "Lanczos3": lambda x, b: sum(b[j] * np.exp(-b[j + 1] * x) for j in (0, 2, 4)),
    "Bennett5": lambda x, b: b[0] * (b[1] + x) ** (-1 / b[2]),
}


def with_scipy(k, mu, r):
    return stats.nbinom.logpmf(k, r, r / (r + mu)).sum()


def by_hand(k, mu, r):
    ways = gammaln(k + r) - gammaln(r) - gammaln(k + 1)
    return np.sum(ways + r * np.log(r / (r + mu)) + k * np.log(mu / (r + mu)))


def negative_binomial(form, k, bounds=POSITIVE):
    return mm.maximize(lambda mu, r: form(k, mu, r), {"mu": 1, "r": 1}, {"mu": bounds, "r": bounds})


@pytest.mark.parametrize(
    ("form", "bounds"), [(with_scipy, POSITIVE), (by_hand, POSITIVE), (by_hand, (None, None))]
)
def test_the_horse_kicks_rise_towards_the_poisson(form, bounds):
    limit = stats.poisson.logpmf(KICKS, KICKS.mean()).sum()
    with pytest.raises(ValueError, match=f"No finite maximum.*towards {limit:.3f} as 'r' grows\\."):
        negative_binomial(form, KICKS, bounds)


@pytest.mark.parametrize("form", [with_scipy, by_hand])
@pytest.mark.parametrize("seed", [21, 5])
def test_a_faint_peak_is_found_and_its_interval_has_no_upper_end(form, seed):
    k = np.random.default_rng(seed).negative_binomial(25, 25 / 29, 100)
    fit, grid = negative_binomial(form, k), np.geomspace(5, 1e4, 2000)
    best = grid[np.argmax([by_hand(k, k.mean(), r) for r in grid])]
    assert_allclose(list(fit.estimate.values()), [k.mean(), best], rtol=0.005)
    assert fit.interval("r")[1] == np.inf


@pytest.mark.parametrize("form", [with_scipy, by_hand])
def test_fifteen_counts(form):
    k = np.array([0, 1, 2, 0, 3, 1, 5, 0, 2, 1, 4, 0, 1, 2, 6])
    table = negative_binomial(form, k).summary(interval=0.95)
    assert_allclose(table.estimate, [1.867, 2.06], atol=0.005)
    assert_allclose(table.loc["r", ["lower", "upper"]], [0.51, np.inf], atol=0.005)


def test_a_dispersion_that_falls_to_zero_is_on_its_bound():
    with pytest.warns(mm.MaximumWarning, match="on a bound, at a = "):
        fit = mm.maximize(
            lambda mu, a: by_hand(KICKS, mu, 1 / a), {"mu": 1, "a": 1}, {"a": POSITIVE}
        )
    assert_allclose(fit.log_likelihood, stats.poisson.logpmf(KICKS, 0.61).sum(), atol=1e-4)
    assert_allclose(fit.stderr["mu"], np.sqrt(0.61 / 200), rtol=0.01)


def test_two_shapes_that_grow_together_are_both_named():
    k = np.repeat([2, 3, 4, 5], 10)
    limit = np.sum(k * np.log(0.35) + (10 - k) * np.log(0.65))
    with pytest.raises(ValueError, match=f"towards {limit:.3f} as 'a' grows and 'b' grows"):
        mm.maximize(
            lambda a, b: np.sum(betaln(k + a, 10 - k + b) - betaln(a, b)),
            {"a": 1, "b": 1},
            {"a": POSITIVE, "b": POSITIVE},
        )


@pytest.mark.parametrize("family", sweep.FAMILIES)
@pytest.mark.parametrize("seed", range(6))
def test_a_part_of_the_sweep(family, seed):
    assert sweep.fault(sweep.sample_for(family, seed), "by hand", in_logs=seed % 2) is None


@pytest.mark.parametrize("seed", [29, 35, 47])
def test_the_search_does_not_leap_past_the_noise_to_where_a_formula_cancels_exactly(seed):
    assert sweep.fault(sweep.sample_for(sweep.beta_binomial, seed), "by hand", in_logs=True) is None


def test_data_that_change_after_the_fit_are_noticed():
    x = np.array([1.0, 2, 4])
    fit = mm.maximize(lambda mean: -np.sum((x - mean) ** 2) / 2, {"mean": 0})
    fitted, ends = x, fit.interval("mean")
    for x in (fitted + 5, fitted[:2], fitted * np.nan):  # noqa: B007
        for ask in (lambda: fit.interval("mean"), lambda: fit.summary(interval=0.95)):
            with pytest.raises(ValueError, match="data have changed"):
                ask()
    x = fitted[::-1]
    assert_allclose(fit.interval("mean"), ends)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_scale_that_enters_as_its_square_keeps_the_sign_of_its_start(sign):
    for seed in range(15):
        x = np.random.default_rng(seed).normal(5, 0.3 * (1 + seed % 5), 30)
        fit = mm.maximize(
            lambda mean, sd, x=x: -np.sum((x - mean) ** 2 / sd**2 + np.log(sd**2)) / 2,
            {"mean": 0, "sd": sign},
        )
        assert_allclose(list(fit.estimate.values()), [x.mean(), sign * x.std()], rtol=1e-5)


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize("form", ["sd fitted", "sd profiled out", "squares alone"])
def test_nist_problems_give_the_certified_fit_or_say_that_they_did_not_converge(name, form):
    problem = NIST[name]
    x, y = (np.array(problem[axis].split(), float) for axis in "xy")

    def log_likelihood(sd=1.0, **b):
        rss = np.sum((y - CURVES[name](x, list(b.values()))) ** 2)
        if form == "sd profiled out":
            sd = np.sqrt(rss / len(x))
        return -len(x) * np.log(sd) - rss / sd**2 / 2

    start = {f"b{j}": b for j, b in enumerate(problem["start"])}
    with warnings.catch_warnings(record=True, action="always") as caught:
        fit = mm.maximize(log_likelihood, start | ({"sd": 1} if form == "sd fitted" else {}))
    if caught:
        assert ["did not converge" in str(w.message) for w in caught] == [True]
    else:
        ours = [fit.estimate[b] for b in start]
        if name == "Lanczos3":  # Rounding decides the order of its three terms. NIST's is by rate.
            ours = np.ravel(sorted(np.reshape(ours, (3, 2)), key=lambda term: term[1]))
        assert_allclose(ours, problem["certified"], rtol=1e-3)


@pytest.mark.parametrize(
    ("function", "start", "bounds"),
    [
        (lambda p: p**6 * (1 - p) ** 4, {"p": 0.5}, {"p": (0, 1)}),
        (lambda p: p**6 * (1 - p) ** 4, {"p": 0.5}, None),
        (lambda p: p**3 * (1 - p), {"p": 0.5}, None),
        (lambda p: stats.binom.pmf(60, 100, p), {"p": 0.5}, {"p": (0, 1)}),
        (lambda mu: np.prod(stats.poisson.pmf(KICKS, mu)), {"mu": 1}, {"mu": POSITIVE}),
        (lambda m, s: np.prod(stats.norm.pdf([1, 1.1, 1.2], m, s)), {"m": 1, "s": 1}, None),
    ],
)
def test_a_likelihood_without_its_log_is_recognized(function, start, bounds):
    with pytest.warns(mm.MaximumWarning, match="a likelihood, and not its log"):
        mm.maximize(function, start, bounds)


@pytest.mark.parametrize("n", [30, 1000, 30_000])
@pytest.mark.parametrize(
    "function",
    [
        lambda x, mean, sd: np.sum(-(((x - mean) / sd) ** 2) / 2 - np.log(sd)),
        lambda x, mean, sd: -len(x) * np.log(sd) - ((x - mean) ** 2).sum() / (2 * sd**2),
    ],
)
def test_single_precision_data_give_the_fit(n, function):
    x = np.random.default_rng(n).normal(170, 10, n).astype(np.float32)
    # Plain floats keep the arithmetic in single precision, as a pandas column does.
    column = pd.Series(x) if n == 30 else x
    fit = mm.maximize(
        lambda mean, sd: function(column, float(mean), float(sd)),
        {"mean": 150, "sd": 5},
        {"sd": POSITIVE},
    )
    table, errors = fit.summary(interval=0.95), x.std() / np.sqrt([n, 2 * n])
    assert_allclose((table.estimate - [x.mean(), x.std()]) / errors, 0, atol=0.05)
    assert_allclose(table.stderr, errors, rtol=0.1)
    assert_allclose(table.upper - table.lower, 2 * 1.96 * errors, rtol=0.05)
