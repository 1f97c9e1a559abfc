from dataclasses import FrozenInstanceError
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, special, stats

import mlmap_core as mm
from mlmap_core.models.bernoulli import log_likelihood

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
shapes = st.floats(0.1, 50)


@pytest.mark.parametrize(
    ("heads", "tails", "alpha", "beta", "mode"),
    [
        (6, 4, 1, 10, Fraction(6, 19)),
        (6, 4, 10, 1, Fraction(15, 19)),
        (6, 4, 1, 1, Fraction(3, 5)),
        (4, 0, 1, 1, 1),
        (0, 3, 0.5, 0.5, 0),
        (3, 0, 0.5, 0.5, 1),
        (0, 0, 0.5, 1, 0),
        (0, 0, 1, 0.5, 1),
        (10**9, 3 * 10**9, 2, 2, Fraction(10**9 + 1, 4 * 10**9 + 2)),
    ],
)
def test_map_inside_and_on_the_boundary(heads, tails, alpha, beta, mode):
    assert mm.bernoulli_map(heads, tails, alpha, beta) == float(mode)
    assert mm.categorical_map([heads, tails], [alpha, beta])[0] == float(mode)


@quick
@given(st.integers(0, 30), st.integers(1, 30), shapes, shapes)
def test_map_is_the_top_of_likelihood_times_prior(heads, tails, alpha, beta):
    grid = np.linspace(1e-12, 1 - 1e-12, 2001)
    posterior = stats.binom.logpmf(heads, heads + tails, grid) + stats.beta.logpdf(
        grid, alpha, beta
    )
    best = grid[posterior.argmax()]
    assert mm.bernoulli_map(heads, tails, alpha, beta) == pytest.approx(best, abs=1e-3)


@quick
@given(st.lists(st.integers(0, 100), min_size=2, max_size=6).filter(any))
def test_a_flat_prior_gives_the_mle(counts):
    assert_allclose(mm.categorical_map(counts, 1), mm.categorical_mle(counts))
    heads, tails = counts[0], sum(counts[1:])
    assert mm.bernoulli_map(heads, tails, 1, 1) == mm.bernoulli_mle(heads, tails)


@quick
@given(st.lists(st.integers(0, 2), max_size=20), shapes, shapes)
def test_updating_one_at_a_time_equals_updating_at_once(draws, a, b):
    coin, die, bell = first = mm.Beta(a, b), mm.Dirichlet([a, b, 1]), mm.Gaussian(a, b)
    for draw in draws:
        coin = coin.update(draw == 0, draw != 0)
        die = die.update(np.arange(3) == draw)
        bell = bell.update(draw, 2)
    counts = np.bincount(np.array(draws, dtype=int), minlength=3)
    assert vars(coin) == pytest.approx(vars(first[0].update(counts[0], counts[1:].sum())))
    assert die.alpha == pytest.approx(first[1].update(counts).alpha)
    assert vars(bell) == pytest.approx(vars(first[2].update(draws, 2)))


@quick
@given(shapes, shapes)
def test_beta_agrees_with_scipy(alpha, beta):
    ours, theirs = mm.Beta(alpha, beta), stats.beta(alpha, beta)
    grid = [-1, 0.01, 0.3, 0.99, 2]
    assert_allclose(ours.pdf(grid), theirs.pdf(grid))
    assert_allclose(ours.interval(0.9), theirs.interval(0.9))
    assert_allclose(ours.mean, theirs.mean())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("alpha", "beta", "ends"),
    [
        (1, 1, [1, 1]),
        (1, 10, [10, 0]),
        (2, 2, [0, 0]),
        (0.5, 1, [np.inf, 0.5]),
        (1, 1e9, [1e9, 0]),
        (0.5, 1e9, [np.inf, 0]),
    ],
)
def test_densities_at_0_and_1(alpha, beta, ends):
    assert_allclose(mm.Beta(alpha, beta).pdf([0, 1]), ends)
    assert_allclose(mm.Dirichlet([alpha, beta]).pdf([[0, 1], [1, 0]]), ends)


@pytest.mark.parametrize(("alpha", "beta"), [(1e9, 1e9), (6e9, 4e8), (3, 1e9), (2000, 2e5)])
def test_huge_counts_keep_their_digits(alpha, beta):
    theirs = stats.beta(alpha, beta)
    mu = theirs.ppf([0.001, 0.4, 0.99])
    assert_allclose(mm.Beta(alpha, beta).pdf(mu), theirs.pdf(mu), rtol=1e-7)
    assert_allclose(mm.Dirichlet([alpha, beta]).pdf(np.c_[mu, 1 - mu]), theirs.pdf(mu), rtol=1e-7)
    assert_allclose(theirs.cdf(mm.Beta(alpha, beta).interval()), [0.025, 0.975], atol=1e-6)


@quick
@given(shapes, shapes)
def test_the_three_conjugate_priors_agree_with_scipy(a, b):
    grid = [-1, 0.01, 0.3, 0.99, 2, 40]
    for ours, theirs in (
        (mm.Beta(a, b), stats.beta(a, b)),
        (mm.Gamma(a, b), stats.gamma(a, scale=1 / b)),
        (mm.Gaussian(a, b), stats.norm(a, b)),
    ):
        assert_allclose(ours.log_density(grid), theirs.logpdf(grid), atol=1e-12)
        assert_allclose(ours.pdf(0.3), theirs.pdf(0.3))
        assert_allclose(ours.cdf([*grid, np.inf]), theirs.cdf([*grid, np.inf]), atol=1e-15)
        assert_allclose(ours.interval(0.9), theirs.interval(0.9))
        assert_allclose(ours.mean, theirs.mean())


@pytest.mark.parametrize("prior", [mm.Beta(2, 5), mm.Gamma(3, 7), mm.Gaussian(3, 7)], ids=repr)
def test_draws_follow_the_distribution_and_the_seed(prior):
    draws = prior.sample(5000, seed=1)
    assert stats.kstest(draws, prior.cdf).pvalue > 0.01
    assert_array_equal(draws, prior.sample(5000, seed=np.random.default_rng(1)))
    assert (prior.sample(3) != prior.sample(3)).all()
    assert (prior.pdf(prior.mode) > prior.pdf(prior.mode + np.array([-1e-3, 1e-3]))).all()


def test_gamma_is_conjugate_to_the_poisson():
    prior, counts, rates = mm.Gamma(2, 0.5), [3, 0, 7], np.array([0.5, 2, 6])
    product = prior.pdf(rates) * stats.poisson.pmf(np.c_[counts], rates).prod(axis=0)
    assert np.ptp(np.log(prior.update(counts).pdf(rates) / product)) < 1e-12
    assert prior.update(3).update([0, 7]).update([]) == prior.update(counts)
    assert mm.Gamma(0.5, 1).mode == 0


@pytest.mark.parametrize("mass", [0.1, 0.5, 0.95, 0.9999])
@pytest.mark.parametrize(
    "ends", [(0.5, 0.85), (0.001, 0.999), (1e-6, 2e-6), (0.4999, 0.5001), (0.99, 0.99999)]
)
def test_a_stated_belief_becomes_a_beta(ends, mass):
    prior = mm.Beta.from_interval(*ends, mass=mass)
    tails = stats.beta(prior.alpha, prior.beta).cdf(ends)
    assert_allclose(tails, [(1 - mass) / 2, (1 + mass) / 2], rtol=1e-6)


def test_priors_on_weights_give_their_log_density_and_gradient():
    w, scale, mean = np.array([0.5, -2]), [1, 3], [4, 0.5]
    for prior, theirs in (
        (mm.GaussianPrior(scale, mean), stats.norm(mean, scale)),
        (mm.LaplacePrior(2), stats.laplace(0, 2)),
    ):
        assert_allclose(prior.log_density(w), theirs.logpdf(w).sum())
        assert_allclose(
            prior.gradient(w), (theirs.logpdf(w - 1e-6) - theirs.logpdf(w + 1e-6)) / 2e-6
        )
    assert_allclose(mm.GaussianPrior(scale).hessian(w), np.diag([1, 1 / 9]))
    assert mm.GaussianPrior(np.array(scale)) == mm.GaussianPrior(scale)
    assert repr(mm.GaussianPrior(2)) == "GaussianPrior(scale=2)"


def test_coin_log_likelihood_is_safe_at_the_ends():
    assert_allclose(log_likelihood([0, 0.5, 1], 4, 0), [-np.inf, np.log(1 / 16), 0])
    assert log_likelihood(2 / 3, 2, 1) == pytest.approx(np.log(4 / 27))


def test_dirichlet():
    ours, theirs = mm.Dirichlet([2, 3, 0.5]), stats.dirichlet([2, 3, 0.5])
    points = theirs.rvs(5, random_state=0)
    assert_allclose(ours.pdf(points), theirs.pdf(points.T))
    assert_allclose(ours.mean, theirs.mean())
    assert_array_equal(ours.pdf([[-0.1, 0.6, 0.5], [0.5, 0.5, 0], [0, 1, 0]]), [0, np.inf, 0])
    assert_allclose(mm.categorical_map([3, 0, 1], 2), [4 / 7, 1 / 7, 2 / 7])
    assert_allclose(mm.Dirichlet([1, 2, 4]).mode, [0, 0.25, 0.75])


def test_gaussian_mle_and_posterior():
    x = np.array([1.0, 2.5, 4.0, 9.0])
    fitted = mm.gaussian_mle(x)
    assert_allclose([fitted.mean, fitted.sd], stats.norm.fit(x))
    assert mm.gaussian_mle(x + 1e9).sd == pytest.approx(fitted.sd)

    def unnormalized(mean):
        return stats.norm.pdf(mean, 1, 2) * stats.norm.pdf(x, mean, 3).prod()

    evidence = integrate.quad(unnormalized, -20, 20, epsabs=0)[0]
    assert_allclose(mm.Gaussian(1, 2).update(x, 3).pdf(2), unnormalized(2) / evidence)


@pytest.mark.filterwarnings("error")
def test_links():
    assert_array_equal(mm.sigmoid([-2000, 0, 2000]), [0, 0.5, 1])
    assert_allclose(mm.logit([0, 0.75, 1]), [-np.inf, np.log(3), np.inf])
    assert_array_equal(mm.softmax([2000, -2000, 2000]), [0.5, 0, 0.5])


@quick
@given(st.lists(st.floats(-50, 50), min_size=1, max_size=6), st.floats(-2000, 2000))
def test_softmax_ignores_a_shift(z, shift):
    assert_allclose(mm.softmax(np.add(z, shift)), special.softmax(z))


def test_distributions_are_frozen_values():
    assert mm.Dirichlet(np.ones(3)) == mm.Dirichlet([1, 1, 1])
    with pytest.raises(FrozenInstanceError):
        mm.Beta(1, 1).alpha = 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mm.bernoulli_mle(0, 0), "no data"),
        (lambda: mm.categorical_mle([0, 0]), "no data"),
        (lambda: mm.gaussian_mle([]), "no data"),
        (lambda: mm.gaussian_mle([0.1] * 3), "all values are equal"),
        (lambda: mm.Beta(1, 1).mode, "flat"),
        (lambda: mm.Beta(0.5, 0.7).mode, "U-shaped"),
        (lambda: mm.Dirichlet([1, 1, 1]).mode, "flat"),
        (lambda: mm.Dirichlet([0.5, 2, 2]).mode, "not unique"),
        (lambda: mm.bernoulli_mle(-1, 3), "heads cannot be negative"),
        (lambda: mm.bernoulli_mle([1, 0], 3), "heads must be a single number"),
        (lambda: mm.bernoulli_mle("6", "4"), "heads must be numeric"),
        (lambda: mm.bernoulli_map(1, np.nan, 1, 1), "tails .* NaN"),
        (lambda: mm.Beta(0, 1), "alpha must be positive"),
        (lambda: mm.Beta(1, 1).interval(95), "between 0 and 1"),
        (lambda: mm.categorical_map([1, 2], [1, 1, 1]), "length 2.*length 3"),
        (lambda: mm.categorical_map([1, -2], 1), "counts cannot be negative"),
        (lambda: mm.Dirichlet([1, 1]).pdf([0.5, 0.6]), "sum to 1"),
        (lambda: mm.Gaussian(0, 1).update([1], 0), "noise_sd must be positive"),
        (lambda: mm.GaussianPrior(0), "scale must be positive"),
        (lambda: mm.LaplacePrior(-1), "scale must be positive"),
        (lambda: mm.GaussianPrior([1, -1]), "scale must be positive"),
        (lambda: mm.GaussianPrior(1, mean=np.nan), "mean must be finite"),
        (lambda: mm.Gamma(1, 1).update([2, -1]), "counts cannot be negative"),
        (lambda: mm.Gamma(1, 1).sample(2.5), "size must be a whole number"),
        (lambda: mm.Beta.from_interval(50, 85), "0 < low < high < 1"),
        (lambda: mm.Beta.from_interval(0.8, 0.5), "0 < low < high < 1"),
        (lambda: mm.Beta.from_interval(0.5, 0.8, mass=1), "less than 1"),
        (lambda: mm.logit(1.5), "between 0 and 1"),
    ],
)
def test_errors_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
