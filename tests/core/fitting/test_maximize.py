"""`mm.maximize` against closed forms, SciPy and statsmodels, and each way in which it can fail."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

import mlmap_core as mm

pytestmark = pytest.mark.filterwarnings("error")
POSITIVE, UNIT = (0, None), (0, 1)
DROP = stats.chi2.ppf(0.95, 1) / 2
SIZES = [1e-6, 1e-3, 1, 1e3, 1e6]
random = np.random.default_rng(0)
NOISE, LIVES, FLAT = random.normal(size=50), random.weibull(1.7, 200), random.uniform(0, 7, 20)


def normal(x):
    return lambda mean, sd: np.sum(-(((x - mean) / sd) ** 2) / 2 - np.log(sd))


def weibull(x):
    return lambda shape, scale: np.sum(
        np.log(shape / scale) + (shape - 1) * np.log(x / scale) - (x / scale) ** shape
    )


def coin(heads, tails):
    return lambda mu: special.xlogy(heads, mu) + special.xlog1py(tails, -mu)


def logistic(x, y):
    return lambda b, w: -np.logaddexp(0, (1 - 2 * y) * (b + w * x)).sum()


def values(by_name):
    return list(by_name.values())


def doubtful(match, *args, **kwargs):
    with pytest.warns(mm.MaximumWarning, match=match) as caught:
        fit = mm.maximize(*args, **kwargs)
    assert [w.filename for w in caught] == [__file__]
    return fit


@pytest.mark.parametrize("centre", [-1e6, 1e-6, 1, 1e6])
@pytest.mark.parametrize("size", [1e-3, 1e-6, 1, 1e6])
@pytest.mark.parametrize("bounds", [{"sd": POSITIVE}, None])
def test_a_gaussian_of_any_size_from_a_start_of_one(centre, size, bounds):
    x = centre + max(size, 1e-9 * abs(centre)) * NOISE
    fit = mm.maximize(normal(x), {"mean": 0, "sd": 1}, bounds)
    assert_allclose(values(fit.estimate), [x.mean(), x.std()], rtol=1e-5)
    assert_allclose(values(fit.stderr), x.std() / np.sqrt([50, 100]), rtol=1e-5)
    reach = x.std() * np.sqrt(np.expm1(2 * DROP / 50))
    assert_allclose(np.array(fit.interval("mean")) - x.mean(), [-reach, reach], rtol=1e-5)


@pytest.mark.parametrize("size", SIZES)
def test_a_weibull_and_its_profile(size):
    x = size * LIVES
    fit = mm.maximize(weibull(x), {"shape": 1, "scale": 50}, {"shape": POSITIVE, "scale": POSITIVE})

    def profile(shape):
        return weibull(x)(shape, np.mean(x**shape) ** (1 / shape))

    shape, _, scale = stats.weibull_min.fit(LIVES, floc=0, optimizer=exactly)
    assert_allclose(values(fit.estimate), [shape, size * scale], rtol=1e-6)
    assert_allclose(fit.log_likelihood, profile(shape))
    assert_allclose(fit.aic, 4 - 2 * profile(shape))
    ends = [
        optimize.brentq(lambda k: profile(shape) - profile(k) - DROP, shape, far) for far in (1, 3)
    ]
    assert_allclose(fit.interval("shape", 0.95), ends, rtol=1e-6)
    assert list(fit.summary()) == ["estimate", "stderr"]
    assert_allclose(fit.summary(0.95).loc["shape", ["lower", "upper"]], ends, rtol=1e-6)


@pytest.mark.parametrize("size", SIZES)
def test_a_gamma_with_no_bounds_prints_nothing(size, capfd):
    x = size * LIVES

    def gamma(shape, rate):
        return np.sum(shape * np.log(rate * x) - np.log(x) - rate * x - special.gammaln(shape))

    fit, (shape, _, scale) = mm.maximize(gamma, {"shape": 1, "rate": 1}), stats.gamma.fit(x, floc=0)
    assert_allclose(values(fit.estimate), [shape, 1 / scale], rtol=1e-5)
    assert capfd.readouterr() == ("", "")


def exactly(function, start, args, disp):
    return optimize.fmin(function, start, args, xtol=1e-10, ftol=1e-13, disp=disp)


@pytest.mark.parametrize(("heads", "tails"), [(6, 4), (1, 10**6), (10**6, 1), (6e8, 4e8), (1, 1)])
def test_a_coin(heads, tails):
    fit, mu = mm.maximize(coin(heads, tails), {"mu": 0.5}, {"mu": UNIT}), heads / (heads + tails)
    assert_allclose([fit.estimate["mu"], 1 - fit.estimate["mu"]], [mu, 1 - mu], rtol=1e-5)
    assert_allclose(fit.stderr["mu"], np.sqrt(mu * (1 - mu) / (heads + tails)), rtol=1e-5)
    assert_allclose(fit.log_likelihood - coin(heads, tails)(fit.interval("mu")[0]), DROP, rtol=1e-4)


@pytest.mark.parametrize("bounds", [UNIT, (0, None), (None, 1), (None, None), (-1e9, 1e9)])
def test_bounds_do_not_move_the_map(bounds):
    fit = mm.maximize(coin(4, 0), {"mu": 0.5}, {"mu": bounds}, mm.Beta(2, 2).log_density)
    assert_allclose(fit.estimate["mu"], 5 / 6, rtol=1e-6)
    assert_allclose(fit.log_likelihood, 4 * np.log(5 / 6), rtol=1e-5)


def test_a_prior_on_one_of_the_parameters():
    fit = mm.maximize(normal(NOISE), {"mean": 1, "sd": 2}, log_prior=lambda sd: -10 * math.log(sd))
    assert_allclose(values(fit.estimate), [NOISE.mean(), NOISE.std() * np.sqrt(5 / 6)], rtol=1e-5)
    assert repr(fit).startswith("MAP: mean = 0.129")


@pytest.mark.parametrize("family", [sm.families.Binomial(), sm.families.Poisson()], ids=type)
@pytest.mark.parametrize("columns", [["age"], ["age", "popul", "educ", "income", "year"]])
def test_regressions_on_raw_columns_match_statsmodels(family, columns):
    data = sm.datasets.anes96.load_pandas().data.assign(year=lambda t: 2000 + t.TVnews)
    X, y = sm.add_constant(data[columns]), data.vote.to_numpy()
    theirs, design = sm.GLM(y, X, family).fit(tol=1e-13), X.to_numpy()

    def log_likelihood(**weights):
        z = design @ values(weights)
        is_poisson = isinstance(family, sm.families.Poisson)
        return np.sum(y * z - (np.exp(z) if is_poisson else np.logaddexp(0, z)))

    fit = mm.maximize(log_likelihood, dict.fromkeys(X, 0))
    assert_allclose(fit.summary(), np.c_[theirs.params, theirs.bse], rtol=1e-5)


def test_a_start_on_a_bound_or_in_a_valley_is_left():
    fit = mm.maximize(lambda a: -((a - 3) ** 2), {"a": 0}, {"a": POSITIVE})
    assert_allclose(fit.estimate["a"], 3, rtol=1e-6)
    fit = mm.maximize(lambda a: -((a**2 - 4) ** 2), {"a": 0})
    assert_allclose(abs(fit.estimate["a"]), 2, rtol=1e-6)


def test_a_peak_close_to_a_bound_is_still_a_peak():
    fit = mm.maximize(lambda a: -((a - 0.003) ** 2) / 2, {"a": 1}, {"a": POSITIVE})
    assert_allclose([fit.estimate["a"], fit.stderr["a"]], [0.003, 1], rtol=1e-4)
    assert_allclose(fit.interval("a"), [0, 0.003 + stats.norm.ppf(0.975)], rtol=1e-6)


@pytest.mark.parametrize(
    "function", [coin(4, 0), lambda mu: 4 * math.log(mu) + 0 * math.log(1 - mu)]
)
def test_four_heads_are_on_a_bound(function):
    fit = doubtful("on a bound, at mu = 1\\.", function, {"mu": 0.5}, {"mu": UNIT})
    assert fit.estimate["mu"] == pytest.approx(1, abs=1e-9)
    assert math.isnan(fit.stderr["mu"])
    assert_allclose(fit.interval("mu"), [np.exp(-DROP / 4), 1], rtol=1e-6)


def test_the_others_keep_their_errors_when_one_is_on_a_bound():
    fit = doubtful("sd = 2\\.", normal(NOISE), {"mean": 1, "sd": 3}, {"sd": (2, None)})
    assert_allclose(fit.summary(), [[NOISE.mean(), 2 / np.sqrt(50)], [2, np.nan]], rtol=1e-5)


@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
@pytest.mark.parametrize("outside", [-np.inf, np.nan, -1e10])
@pytest.mark.parametrize("bounds", [{"theta": POSITIVE}, None])
def test_the_uniform_is_at_a_cliff(size, outside, bounds):
    largest = size * FLAT.max()

    def uniform(theta):
        return -20 * np.log(theta) if theta >= largest else outside

    fit = doubtful("cliff.*theta.*means nothing", uniform, {"theta": 30 * size}, bounds)
    assert_allclose(fit.summary(), [[largest, np.nan]], rtol=1e-8)
    assert_allclose(fit.interval("theta"), largest * np.exp([0, DROP / 20]), rtol=1e-5)


def test_two_cliffs():
    fit = doubtful(
        "cliff.*low.*high",
        lambda low, high: stats.uniform.logpdf(FLAT, low, high - low).sum(),
        {"low": -5, "high": 20},
    )
    assert_allclose(values(fit.estimate), [FLAT.min(), FLAT.max()], rtol=1e-6)


def test_cliffs_that_run_across_both_parameters():
    fit = doubtful(
        "cliff.*centre.*width",
        lambda centre, width: (
            -20 * np.log(width) + np.log(float(max(abs(FLAT - centre)) <= width / 2))
        ),
        {"centre": 0, "width": 30},
    )
    assert_allclose(values(fit.estimate), [FLAT.min() + np.ptp(FLAT) / 2, np.ptp(FLAT)], rtol=1e-6)


def test_a_corner():
    x = NOISE[:21]
    fit = doubtful(
        "corner.*centre",
        lambda centre, scale: np.sum(-abs(x - centre) / scale - np.log(scale)),
        {"centre": 3, "scale": 1},
    )
    scale = np.mean(abs(x - np.median(x)))
    assert_allclose(fit.summary(), [[np.median(x), np.nan], [scale, scale / 21**0.5]], rtol=1e-5)


@pytest.mark.parametrize("bounds", [None, {"a": POSITIVE, "b": POSITIVE}])
@pytest.mark.parametrize(
    ("mean", "named"),
    [
        (lambda a, b: a + b, "'a', 'b':"),
        (lambda a, b: a * b, "'a', 'b':"),
        (lambda a, b: a, "'b':"),
    ],
)
def test_a_flat_direction_is_named(mean, named, bounds):
    x, start = NOISE + 6, {"a": 1, "b": 2, "sd": 3}
    fit = doubtful(
        f"flat.*moves {named}", lambda a, b, sd: normal(x)(mean(a, b), sd), start, bounds
    )
    assert_allclose(mean(fit.estimate["a"], fit.estimate["b"]), x.mean(), rtol=1e-6)
    assert math.isnan(fit.stderr["b"])
    assert_allclose(fit.stderr["sd"], x.std() / 10, rtol=1e-5)


@pytest.mark.parametrize(
    ("function", "start", "bounds", "message"),
    [
        (normal(np.full(5, 2.0)), {"mean": 0, "sd": 1}, {"sd": POSITIVE}, "without limit.*'sd'"),
        (normal(np.full(5, 0.3)), {"mean": 0, "sd": 1}, None, "without limit.*'sd'"),
        (lambda a: a, {"a": 0}, None, "without limit.*'a'"),
        (lambda a: np.log(a), {"a": 1}, {"a": POSITIVE}, "without limit.*'a'"),
        (coin(-0.5, 3), {"mu": 0.5}, {"mu": UNIT}, "without limit.*'mu'"),
        (coin(3, -0.5), {"mu": 0.5}, {"mu": UNIT}, "without limit.*'mu'"),
        (lambda mean: -40 / mean, {"mean": 1}, {"mean": POSITIVE}, "keeps rising.*'mean'"),
        (lambda z: 4 * np.log(mm.sigmoid(z)), {"z": 0}, None, "keeps rising.*'z'"),
        (logistic(FLAT, FLAT > 3), {"b": 0, "w": 0}, None, "keeps rising.*'w'"),
        (logistic(np.r_[0, 0, 1], np.r_[0, 1, 1]), {"b": 0, "w": 0}, None, "-1.386 as 'w' g"),
    ],
)
def test_growth_without_limit(function, start, bounds, message):
    with pytest.raises(ValueError, match=message) as caught:
        mm.maximize(function, start, bounds)
    assert "negated" not in str(caught.value)


@pytest.mark.parametrize(
    ("function", "start", "bounds"),
    [
        (normal(NOISE), {"mean": 0, "sd": 2}, {"sd": POSITIVE}),
        (normal(NOISE), {"mean": 0, "sd": 0.5}, None),
        (weibull(50 * LIVES), {"shape": 1, "scale": 50}, {"shape": POSITIVE, "scale": POSITIVE}),
        (coin(6, 4), {"mu": 0.5}, {"mu": UNIT}),
        (logistic(FLAT, FLAT + 3 * NOISE[:20] > 3), {"b": 0, "w": 0}, None),
    ],
)
def test_a_negated_function_is_recognized(function, start, bounds):
    with pytest.raises(ValueError, match="looks negated"):
        mm.maximize(lambda **p: -function(**p), start, bounds)


def test_a_prior_or_tight_bounds_do_not_hide_a_negated_function():
    doubtful("looks negated", lambda a: (a - 1) ** 2, {"a": 0}, log_prior=lambda a: -5 * a**2)
    with pytest.warns(mm.MaximumWarning) as caught:
        mm.maximize(lambda mu: -coin(6, 4)(mu), {"mu": 0.5}, {"mu": (0.01, 0.99)})
    assert "looks negated: it has a minimum at mu = 0.6." in str(caught[-1].message)


def test_an_interval_that_meets_a_higher_peak_says_so():
    fit = mm.maximize(lambda a: np.cos(a) / 2 + a / 10 - a**2 / 200, {"a": -6})
    with pytest.warns(mm.MaximumWarning, match="only a local maximum") as caught:
        fit.interval("a")
        fit.summary(interval=0.95)
    assert [w.filename for w in caught] == [__file__] * 2


@pytest.mark.parametrize(
    ("function", "start", "options", "cause"),
    [
        (normal(NOISE), {"mean": 0, "sd": -1}, {}, "NaN at the start, mean = 0, sd = -1"),
        (coin(6, 4), {"mu": 0}, {}, "-inf at the start"),
        (coin(6, 4), {"mu": 0.5}, {"log_prior": lambda mu: np.nan}, "log_prior is NaN"),
        (lambda mean: -((NOISE - mean) ** 2), {"mean": 0}, {}, "50 values.*each point.*np.sum"),
        (lambda mean: None, {"mean": 0}, {}, "return statement"),
        (lambda mean: "1", {"mean": 0}, {}, "real number"),
        (coin(6, 4), {"p": 0.5}, {}, "'p', which log_likelihood does not take. It takes 'mu'"),
        (normal(NOISE), {"mean": 0}, {}, "takes 'sd', but start has only 'mean'"),
        (coin(6, 4), {"mu": 0.5}, {"log_prior": lambda p: 0}, "log_prior takes 'p'"),
        (coin(6, 4), {"mu": 0.5}, {"log_prior": mm.Beta(2, 2)}, "must be a function of 'mu'"),
        (coin(6, 4), [0.5], {}, "by name"),
        (coin(6, 4), {"mu": [0.5, 0.5]}, {}, "single number"),
        (coin(6, 4), {"mu": 0.5}, {"bounds": {"p": UNIT}}, "bounds names 'p'"),
        (coin(6, 4), {"mu": 0.5}, {"bounds": [UNIT]}, "by name"),
        (coin(6, 4), {"mu": 0.5}, {"bounds": {"mu": 0}}, "must be a pair"),
        (coin(6, 4), {"mu": 0.5}, {"bounds": {"mu": (1, 0)}}, "low < high"),
        (coin(6, 4), {"mu": 2}, {"bounds": {"mu": UNIT}}, "outside its bounds"),
    ],
)
def test_mistakes_are_named(function, start, options, cause):
    with pytest.raises(ValueError, match=cause):
        mm.maximize(function, start, **options)


def test_a_profile():
    fit = mm.maximize(normal(NOISE), {"mean": 1, "sd": 2})
    best = [fit.profile("mean")(value).x[1] for value in (-1, 1)]
    assert_allclose(best, np.hypot(NOISE.std(), NOISE.mean() - [-1, 1]), rtol=1e-4)
    with pytest.raises(ValueError, match="no parameter 'mu'. This fit has 'mean', 'sd'"):
        fit.interval("mu")
