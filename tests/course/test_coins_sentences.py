"""Each sentence of the coin explorers, over a sweep, against SciPy and exact fractions."""

import itertools
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of

PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
NUMBER = r"(−?\d+(?:,\d{3})*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
SHAPES = (0.01, 0.5, 0.99, 1, 1.1, 2, 20, 150_000.5)
MU = np.linspace(0, 1, 2001)


def sweep(explorer, **values):
    """The parameters and the sentence at every combination, without drawing."""
    state = state_of(explorer)
    for case in itertools.product(*values.values()):
        p = state.resolve(dict(zip(values, case, strict=True)))
        yield p, state.scene.describe(p)


def quoted(pattern, sentence):
    """The numbers that stand where the pattern has a #, or None if it is not said."""
    found = re.search(re.escape(pattern).replace(r"\#", NUMBER), sentence)
    return found and [float(n.translate(PLAIN).replace("×10", "e")) for n in found.groups()]


def highest(function):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(lambda mu: -function(mu), bounds=(0, 1), options=options).x


def test_likelihood_points_to_its_peak():
    counts, said = (0, 1, 2, 39, 61, 1200, 150_000), set()
    tries = (0, 0.00001, 0.4, 0.6, 0.66, 2 / 3, 0.6667, 0.67, 1)
    for p, text in sweep(explore.likelihood(), heads=counts, tails=counts, mu=tries):
        if p.heads + p.tails == 0:
            assert "L is 1 for every μ" in text
            continue
        best = p.heads / (p.heads + p.tails)
        below, here, above, peak = stats.binom.logpmf(
            p.heads, p.heads + p.tails, [p.mu - 0.01, p.mu, p.mu + 0.01, best]
        )
        claims = {
            "calls heads impossible, yet": p.mu == 0 and p.heads > 0,
            "calls tails impossible, yet": p.mu == 1 and p.tails > 0,
            "μ = 0, which calls heads": best == 0,
            "μ = 1, which calls tails": best == 1,
            "This is the peak": here == peak,
            "less than 0.01 above": 0 < best - p.mu < 0.01,
            "less than 0.01 below": 0 < p.mu - best < 0.01,
            "slightly larger": above > here,
            "slightly smaller": below > here,
        }
        (verdict,) = [words for words in claims if words in text]
        assert claims[verdict], text
        said.add(verdict)
        underflows = p.mu**p.heads * (1 - p.mu) ** p.tails == 0 and np.isfinite(here)
        assert ("L rounds to 0" in text) == underflows, text
        assert ("L(0) " in text, "L(1) " in text) == (p.mu == 0, p.mu == 1), text
    assert said == set(claims)


def test_the_table_counts_its_outcomes_and_measures_its_row():
    explorer, tosses = explore.probability_vs_likelihood(), ("1", "00", "0110", "3 of 7", "0 of 30")
    for p, text in sweep(explorer, tosses=tosses, ordered=(True, False)):
        if share := quoted("# heads in #", text.replace("head in", "heads in")):
            heads, n = share
            outcomes, row = n + 1, stats.binom.pmf(heads, n, MU)
        else:
            sides = np.array(list(p.tosses), dtype=int)
            outcomes, row = 2 ** len(sides), stats.bernoulli.pmf(sides, MU[:, None]).prod(axis=1)
        assert quoted("the # outcomes", text) == [outcomes]
        assert 1 / quoted("area 1/#", text)[0] == pytest.approx(np.trapezoid(row, MU), rel=1e-3)


def test_the_printed_range_holds_95_percent_of_the_classes():
    explorer, sizes = explore.sampling_distribution(), (1, 3, 7, 30, 99, 1000, 5000)
    for p, text in sweep(explorer, n=sizes, mu=(0, 0.05, 0.37, 0.6, 1), seed=range(3)):
        estimates = state_of(explorer).scene.heads(p) / p.n
        low, high = quoted("from # to #", text)
        assert np.mean((low <= estimates) & (estimates <= high)) >= 0.95, text
        exact = np.divide(stats.binom.interval(0.99, p.n, p.mu), p.n)
        assert exact[0] - 0.01 <= low <= high <= exact[1] + 0.01, text
        one_sided = np.isin(estimates, [0, 1]).sum()
        assert quoted("In # of the classes", text) == ([one_sided] if one_sided else None)
        assert ("Every class saw both sides" in text) == (one_sided == 0)


def test_beta_prior_describes_its_shape():
    for p, text in sweep(explore.beta_prior(), alpha=SHAPES, beta=SHAPES):
        exact = stats.beta(p.alpha, p.beta)
        infinite = np.isinf(exact.pdf([0, 1]))
        assert ("infinite" in text) == infinite.any()
        if infinite.all():
            areas = quoted("#% of its area below μ = 0.1 and #% above 0.9", text)
            assert areas == pytest.approx([100 * exact.cdf(0.1), 100 * exact.sf(0.9)], abs=0.051)
        elif infinite.any():
            end, area = quoted("at μ = #. It has #%", text)
            assert infinite[int(end)]
            favoured = exact.sf(0.5) if "favour heads" in text else exact.cdf(0.5)
            assert 50 < area == pytest.approx(100 * favoured, abs=0.051)
        elif "uniform" in text:
            assert exact.pdf(MU) == pytest.approx(1)
        else:
            heads, tails = quoted("among # imaginary", text) + quoted("and # imaginary", text)
            mode = heads / (heads + tails)
            assert mode == pytest.approx(highest(exact.logpdf), abs=1e-6)
            assert quoted("density of #", text)[0] == pytest.approx(exact.pdf(mode), abs=0.0051)


def test_mle_vs_map_says_where_the_prior_puts_the_map():
    shapes, counts, said = (0.5, 1, 2.5), (0, 1, 6, 150_000), set()
    for p, text in sweep(
        explore.mle_vs_map(), alpha=shapes, beta=shapes, heads=counts, tails=counts
    ):
        a, b, n = p.alpha + p.heads, p.beta + p.tails, p.heads + p.tails
        assert [float(s) for s in re.findall(r"Beta\((.*?), (.*?)\)", text)[bool(n)]] == [a, b]
        infinite = np.isinf(stats.beta.pdf([0, 1], a, b))
        mode = highest(lambda mu, a=a, b=b: (a - 1) * np.log(mu) + (b - 1) * np.log1p(-mu))
        pull, (size,) = mode - p.heads / max(n, 1), quoted("pulls the MAP #", text) or [np.nan]
        claims = {
            "U-shaped": infinite.all(),
            "is flat, so its mode": a == b == 1,
            "infinite at μ = 0": infinite.tolist() == [True, False],
            "infinite at μ = 1": infinite.tolist() == [False, True],
            "MAP is the prior's mode": n == 0,
            "coincides with the MLE": abs(pull) < 1e-6,
            "differ by less than 0.0001": abs(pull) < 1e-4,
            "above the MLE": abs(pull - size) < 5.1e-5,
            "below the MLE": abs(pull + size) < 5.1e-5,
        }
        (verdict,) = [words for words in claims if words in text]
        assert claims[verdict], text
        said.add(verdict)
    assert said == set(claims)


def test_prior_risk_helps_or_hurts_as_exact_fractions_say():
    shapes, biases = (1, 1.1, 1.3, 5), (0, 0.25, 0.5, 0.95, 1)
    for p, text in sweep(explore.prior_risk(), mu=biases, n=(1, 7, 10), alpha=shapes, beta=shapes):
        mu, alpha, beta = (Fraction(str(value)) for value in (p.mu, p.alpha, p.beta))
        mle, mode = (
            sum(
                math.comb(p.n, k) * mu**k * (1 - mu) ** (p.n - k) * (estimate - mu) ** 2
                for k in range(p.n + 1)
                for estimate in [Fraction(k + a - 1, p.n + a + b - 2)]
            )
            for a, b in [(1, 1), (alpha, beta)]
        )
        assert ("helps" if mode < mle else "hurts" if mode > mle else "as it is") in text


def test_the_stream_quotes_each_belief_and_its_interval():
    explorer = explore.coin_stream(n=2000)
    for p, text in sweep(explorer, alpha=(0.1, 2, 1000), mu=(0, 0.7, 1), step=(0, 2, 17, 2000)):
        heads = int(state_of(explorer).scene.tosses(p)[: p.step].sum())
        assert quoted("After # head", text) == ([heads] if p.step else None)
        for name, (a, b) in [("A", (p.alpha, p.beta)), ("B", (p.beta, p.alpha))]:
            *shape, low, high = quoted(name + " holds Beta(#, #), with 95% of it from # to #", text)
            assert shape == pytest.approx([a + heads, b + p.step - heads])
            exact = stats.beta.interval(0.95, *shape)
            assert (low, high) == pytest.approx(exact, abs=0.05 * np.ptp(exact)), text


def test_dirichlet_compares_its_estimates():
    alphas = (0.5, 1, 2, (1, 1, 3), (2, 2, 1), (0.5, 4, 1))
    counts, said = ((0, 0, 0), (3, 2, 0), (0, 4, 0), (1, 1, 1), (500, 300, 200)), set()
    for p, text in sweep(explore.dirichlet(), alpha=alphas, counts=counts):
        shape, total = np.add(p.alpha, p.counts), sum(p.counts)
        mode, mle = np.full(3, np.nan), np.divide(p.counts, total or np.nan)
        if total and shape.min() >= 1:
            found = optimize.minimize(
                lambda mu, shape=shape: -(shape - 1) @ np.log(mu) / shape.sum(),
                np.full(3, 1 / 3),
                bounds=[(1e-9, 1)] * 3,
                constraints={"type": "eq", "fun": lambda mu: mu.sum() - 1},
                tol=1e-13,
            )
            mode = found.x
        gap, (size,) = np.abs(mode - mle).max(), quoted("MLE is #", text) or [np.nan]
        named = [name in text for name in ("rock", "paper", "scissors")]
        claims = {
            "The posterior is infinite": shape.min() < 1,
            "the posterior is the prior": total == 0,
            "coincides with the MLE": gap < 1e-5,
            "but the posterior is finite": min(p.alpha) < 1 <= shape.min(),
            "and the MAP does not": named == list(mle == 0) and mode.min() > 1e-3,
            "The largest gap": abs(size - gap) < 0.05 * gap + 1e-5,
        }
        (verdict,) = [words for words in claims if words in text]
        assert claims[verdict], text
        said.add(verdict)
    assert said == set(claims)


def test_the_gaussian_map_lies_that_share_of_the_way():
    explorer, mu = explore.gaussian_mean(prior_mean=-1), np.linspace(-1, 3, 8001)
    for p, text in sweep(explorer, n=(1, 4, 50), prior_scale=(0.1, 1, 10), noise_sd=(0.5, 4)):
        readings = state_of(explorer).scene.readings(p)[:, None]
        scores = stats.norm.logpdf(readings, mu, p.noise_sd).sum(axis=0)
        mode = mu[np.argmax(scores + stats.norm.logpdf(mu, -1, p.prior_scale))]
        share, start, end = quoted("#% of the way from the prior mean, #, to the MLE, #", text)
        assert (start, end) == (-1, pytest.approx(mu[scores.argmax()]))
        assert start + share / 100 * (end - start) == pytest.approx(mode, abs=0.003)


@pytest.mark.parametrize(
    ("name", "arguments", "written"),
    [
        ("likelihood", {"heads": 150_000, "log": True}, "= 150,000 log"),
        ("mle_vs_map", {"heads": 149_999}, "Beta(150000, 14)"),
        ("beta_prior", {"alpha": 150_000.5}, "149,999.5 imaginary heads"),
        ("dirichlet", {"counts": (1_000_000, 0, 149_998)}, "Dirichlet(1000002, 2, 150000)"),
    ],
)
def test_counts_are_written_in_full(name, arguments, written):
    sentence = state_of(getattr(explore, name)(**arguments)).frame().sentence
    assert written in sentence
    assert not re.search("×10[⁰¹²³⁴⁵⁶⁷⁸⁹]", sentence)
