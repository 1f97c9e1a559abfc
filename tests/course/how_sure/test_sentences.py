"""What the explorers of lesson 10 say, against SciPy, statsmodels and scikit-learn."""

import itertools
import re

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.proportion import proportion_confint

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from tools.explorer_tour import handle, panels, plotted

pytestmark = pytest.mark.filterwarnings("error")
Z = stats.norm.ppf(0.975)


def after(words, explorer, many=1):
    """The numbers that follow these words in the readout."""
    rest = explorer.readout.split(words, 1)[1].replace("−", "-")
    found = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,]*\.?\d*", rest)[:many]]
    return found if many > 1 else found[0]


def intervals(heads, n):
    def fall(mu):
        return stats.binom.logpmf(heads, n, heads / n) - stats.binom.logpmf(heads, n, mu) - Z**2 / 2

    low = optimize.brentq(fall, 1e-12, heads / n) if heads else 0
    high = optimize.brentq(fall, heads / n, 1 - 1e-12) if heads < n else 1
    reach = Z * np.std(np.arange(n) < heads) / np.sqrt(n)
    return {
        "standard error": (heads / n - reach, heads / n + reach),
        "likelihood": (low, high),
        "credible": stats.beta(heads + 1, n - heads + 1).interval(0.95),
    }


def test_curvature():
    explorer = explore.curvature()
    for n, share in itertools.product([1, 4, 10, 70, 1000], [0, 0.1, 0.6, 1]):
        explorer.set(n=n, share=share)
        heads = round(share * n)
        assert state_of(explorer).frame().values["share"] == heads / n
        expected = intervals(heads, n)
        for kind, ends in expected.items():
            assert after(f"{kind} interval", explorer, 2) == pytest.approx(ends, abs=5.1e-4)
        assert ("on the boundary" in explorer.readout) == (heads in (0, n))
        clipped = proportion_confint(heads, n)
        impossible = not np.allclose(clipped, expected["standard error"])
        assert ("impossible" in explorer.readout) == impossible
        if 0 < heads < n:
            near = stats.binom.logpmf(heads, n, heads / n + np.array([-1e-4, 0, 1e-4]))
            curvature = -np.diff(near, 2)[0] / 1e-8
            assert after("curvature is", explorer) == pytest.approx(curvature, rel=1e-3, abs=0.06)
            assert after("error is", explorer) == pytest.approx(curvature**-0.5, rel=5e-3)
            gap = np.abs(np.subtract(expected["likelihood"], expected["standard error"])).max()
            assert after("up to", explorer) == pytest.approx(gap * curvature**0.5, abs=0.006)


@pytest.mark.parametrize("n", [1, 4, 7, 10, 25])
def test_each_notch_of_the_share_gives_other_tosses(n):
    explorer = explore.curvature(n=n, share=0)
    notch = state_of(explorer).controls()["share"].step_size
    heads = []
    for share in np.linspace(0, 1, round(1 / notch) + 1):
        explorer.set(share=share)
        heads.append(after("With", explorer))
    assert len(set(heads)) == len(heads) == min(n, 10) + 1


@pytest.mark.parametrize("n", [1, 10, 37])
def test_coverage(n):
    explorer, every = explore.coverage(n=n), [intervals(heads, n) for heads in range(n + 1)]
    for kind, mu in itertools.product(every[0], [0.01, 0.1, 0.6, 0.99]):
        explorer.set(kind=kind, mu=mu)
        holds = [each[kind][0] <= mu <= each[kind][1] for each in every]
        exact = stats.binom.pmf(range(n + 1), n, mu) @ holds
        assert after("long run", explorer) == pytest.approx(100 * exact, abs=0.051)
        heads = stats.binom.ppf(np.random.default_rng(0).random(100), n, mu).astype(int)
        assert after("hold μ", explorer) == np.take(holds, heads).sum()
        points = np.isin(heads, (0, n)).sum() * (kind == "standard error")
        assert re.findall(r"(\d+) class\w* saw", explorer.readout) == [str(points)] * bool(points)


@pytest.mark.parametrize(("n", "scale", "x"), [(2, 0.1, -6), (8, 2, 4), (60, 10, 0)])
def test_lines_against_a_posterior_on_a_grid(n, scale, x):
    explorer = explore.posterior_lines(n=n, scale=scale, probe=(x, 0), moved=((1, 2, -1),))
    points = np.array([handle(explorer, f"point {i + 1}")[1:3] for i in range(n)])
    b, w = np.meshgrid(np.linspace(-3, 3, 151), np.linspace(-2, 2, 151))
    misses = points[:, 1] - b[..., None] - w[..., None] * points[:, 0]
    height = -np.sum(misses**2, axis=-1) / (2 * 0.5**2) - w**2 / (2 * scale**2)
    weights = np.exp(height - height.max())
    mean = np.average(b + w * x, weights=weights)
    sd = np.average((b + w * x - mean) ** 2, weights=weights) ** 0.5
    assert after("standard deviation", explorer) == pytest.approx(sd, abs=0.006)
    for words, spread in [("MAP alone", 0.5), ("average", np.hypot(sd, 0.5))]:
        ends = stats.norm(mean, spread).interval(0.95)
        assert after(words, explorer, 2) == pytest.approx(ends, abs=0.006)


@pytest.mark.parametrize(("n", "scale"), [(2, 10), (20, 2), (60, 0.3)])
def test_boundaries_against_draws(n, scale):
    explorer = explore.posterior_lines("boundary", n=n, scale=scale)
    X = np.array([(1, *handle(explorer, f"point {i + 1}")[1:3]) for i in range(n)])
    model = LogisticRegression(C=scale**2, tol=1e-10).fit(X[:, 1:], np.arange(n) % 2)
    peak, spread = np.r_[model.intercept_, model.coef_[0]], model.predict_proba(X[:, 1:]).prod(1)
    covariance = np.linalg.inv(X.T * spread @ X + np.diag([0, 1, 1]) / scale**2)
    draws = np.random.default_rng(0).multivariate_normal(peak, covariance, 100_000)
    for probe in [(3, 5.5), (1.5, 0), (-6, -6)]:
        explorer.set(probe=probe)
        score, scores = peak @ (1, *probe), draws @ (1, *probe)
        assert after("MAP alone", explorer) == pytest.approx(special.expit(score), abs=0.006)
        assert after("average", explorer) == pytest.approx(special.expit(scores).mean(), abs=0.01)
        disagree = 100 * np.mean(scores * score < 0)
        assert after("approximation", explorer) == pytest.approx(disagree, abs=1)
    drawn = (mark.points for _, mark in panels(explorer)[0].marks)
    (dotted,) = (points[~np.isnan(points[:, 0])] for points in drawn if len(points) == 6)
    assert model.predict_proba(dotted)[:, 1] == pytest.approx([0.9, 0.9, 0.1, 0.1], abs=0.002)
    edge = plotted(explorer, "average is 0.1 to 0.9")
    for point in edge[np.abs(edge).max(axis=1) < 5.9][::15]:
        assert abs(special.expit(draws @ (1, *point)).mean() - 0.5) == pytest.approx(0.4, abs=0.01)


def test_what_the_lesson_says_of_the_presets():
    explorer = explore.posterior_lines()
    explorer.preset("A boundary, far away")
    assert after("MAP alone", explorer) > 0.95 > 0.7 > after("average", explorer)
    explorer.preset("A boundary, near the data")
    assert after("MAP alone", explorer) - after("average", explorer) < 0.03
    explorer.reset()
    before = after("standard deviation", explorer)
    for change in ({"n": 60}, {"moved": ((0, 5, 3),)}):
        explorer.reset()
        explorer.set(**change)
        assert after("standard deviation", explorer) < before / 2


def test_a_steep_line_leaves_the_probe_within_reach():
    explorer = explore.posterior_lines(n=2, moved=((0, -1, -5), (1, 1, 5)))
    assert after("MAP alone", explorer) > 6 >= handle(explorer, "probe").y


@pytest.mark.parametrize("probe", [3, (1, 2, 3), ("a", 1), (7, 0), (np.nan, 0)])
def test_a_probe_off_the_picture_is_refused(probe):
    with pytest.raises(ValueError, match="probe must be two numbers"):
        explore.posterior_lines(probe=probe)


def test_decision_threshold():
    explorer, p = explore.decision_threshold(), np.linspace(0.0005, 0.9995, 1000)
    happens, paid = np.random.default_rng(0).random(1000) < p, {}
    for (c0, c1), at in itertools.product([(1, 4), (1, 1), (20, 1.5)], [0, 0.2, 0.5, 1]):
        explorer.set(false_alarm=c0, miss=c1, threshold=at)
        errors = np.sum((p > at) & ~happens), np.sum((p <= at) & happens)
        assert after("false alarms", explorer, 2) == list(errors)
        assert after("makes", explorer) == sum(errors)
        paid[c1, at] = after("paid per case", explorer), sum(errors)
        assert paid[c1, at][0] == pytest.approx(np.dot(errors, (c0, c1)) / 1000, abs=6e-4)
        act, wait = c0 * (1 - p), c1 * p
        expected = np.where(p > at, act, wait).mean()
        assert after("expected cost of", explorer) == pytest.approx(expected, abs=6e-4)
        assert after("cost is", explorer) == pytest.approx(np.minimum(act, wait).mean(), abs=6e-4)
        assert after("c₁) =", explorer) == pytest.approx(p[np.argmax(act < wait)], abs=0.002)
    # The lesson: more errors, and less paid.
    assert paid[4, 0.2][0] < paid[4, 0.5][0]
    assert paid[4, 0.2][1] > paid[4, 0.5][1]
