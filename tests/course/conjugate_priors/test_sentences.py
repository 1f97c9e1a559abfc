"""Each sentence of lesson 03's explorers, over a sweep, against SciPy and exact fractions."""

import numpy as np
import pytest
from scipy import optimize, stats

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from tests.course.coin_sentences import assert_written_in_full, quoted, sweep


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


def test_counts_are_written_in_full():
    assert_written_in_full(
        explore.dirichlet(counts=(1_000_000, 0, 149_998)), "Dirichlet(1000002, 2, 150000)"
    )
