"""The numbers that lesson 11 quotes, against statsmodels and SciPy."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

import mlmap_core as mm
from mlmap_course.your_own_likelihood import practice as content
from tools.lessons import source_of

QUARTER = np.arange(1, 15)
DEATHS = np.array([0, 1, 2, 3, 1, 4, 9, 18, 23, 31, 20, 25, 37, 45])
RELAPSED = [6, 6, 6, 7, 10, 13, 16, 22, 23]
WELL = [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35]
PLACEBO = [1, 1, 2, 2, 3, 4, 4, 5, 5, 8, 8, 8, 8, 11, 11, 12, 12, 15, 17, 22, 23]
WEEKS, ENDED = np.array(RELAPSED + WELL + PLACEBO), np.repeat([1, 0, 1], [9, 12, 21])
DRUG = np.repeat([1, 0], 21)


def poisson(counts, x, **options):
    return sm.GLM(counts, x, family=sm.families.Poisson(), **options).fit()


def lifetimes(groups, **options):
    """Censored exponential lifetimes are Poisson counts of 0 or 1, but for a constant in ℓ."""
    fit = poisson(ENDED, np.eye(4)[groups][:, np.unique(groups)], exposure=WEEKS, **options)
    return fit.llf - ENDED @ np.log(WEEKS)


def test_the_horse_kicks(page):
    counts = np.repeat(range(5), [109, 65, 22, 3, 1])
    assert f"{counts.sum()}/{len(counts)} = {counts.mean()}" in page.prose
    assert re.search(rf"mu +0.61 +{np.sqrt(0.61 / 200):.3f}", page.printed)
    for probability in stats.poisson.pmf(range(3), 0.5):
        assert f"= {probability:.2f}$" in page.prose
    assert (
        f"MAP: {optimize.fminbound(lambda mu: 5 * mu - stats.gamma.logpdf(mu, 2), 0, 1):.4f}"
        in page.printed
    )


def test_what_maximize_is_said_to_do_without_a_smooth_peak(page):
    with pytest.raises(ValueError, match="as 'w' grows"):
        mm.maximize(lambda w: 2 * special.log_expit(w), {"w": 0})
    with pytest.warns(mm.MaximumWarning, match="bound"):
        mm.maximize(lambda mu: -5 * mu, {"mu": 1}, {"mu": (0, None)})
    with pytest.warns(mm.MaximumWarning, match="equally well"):
        mm.maximize(lambda a, b: -((a + b) ** 2), {"a": 1, "b": 1})
    assert "stops with an error that names the parameter" in page.prose


def test_the_interval_under_a_prior(page):
    posterior = stats.gamma(2, scale=1 / 6)
    level = posterior.logpdf(1 / 6) - 1.92
    ends = [optimize.brentq(lambda mu: posterior.logpdf(mu) - level, 1 / 6, e) for e in (1e-6, 5)]
    assert f"it holds {np.ptp(posterior.cdf(ends)):.0%} of the posterior" in page.prose


def test_the_epidemic(page):
    growth, power = (poisson(DEATHS, sm.add_constant(x)) for x in (QUARTER, np.log(QUARTER)))
    w = growth.params[1]
    assert f"e^{{{w:.3f}}} = {np.exp(w):.2f}" in page.prose
    assert re.search(rf"w +{w:.3f} +{growth.bse[1]:.3f}", page.printed)
    assert np.sign(growth.resid_response[:11]).tolist() == [-1] * 6 + [1] * 4 + [-1]
    assert "too high in each of the first six quarters, and then too low for four" in page.prose
    for name, fit in [("exponential", growth), ("power", power)]:
        (share,) = re.findall(
            rf"{name}: misfit {fit.pearson_chi2:.0f}, reached by (\d+)", page.printed
        )
        assert int(share) == pytest.approx(100 * stats.chi2.sf(fit.pearson_chi2, 14), abs=3)


def test_the_remissions(page):
    data = stats.CensoredData(uncensored=RELAPSED, right=WELL)
    mean = stats.expon.fit(data, floc=0)[1]
    assert f"359/9 = {mean:.1f}" in page.prose
    assert f"maximum likelihood:          {mean:.1f}" in page.printed

    def fall(mu):
        ell = [
            stats.expon(0, m).logpdf(RELAPSED).sum() + stats.expon(0, m).logsf(WELL).sum()
            for m in (mean, mu)
        ]
        return ell[0] - ell[1] - 1.92

    low, high = (optimize.brentq(fall, mean, far) for far in (5, 500))
    assert f"{low:.0f} to {high:.0f} weeks" in page.printed
    assert (
        f"{mean:.0f} weeks on average ({low:.0f} to {high:.0f}), against {np.mean(PLACEBO):.0f}"
        in page.prose
    )


def test_the_picture_of_the_children(page):
    assert (max(PLACEBO), max(RELAPSED), len(WELL), sum(t > 23 for t in WELL)) == (23, 23, 12, 5)
    assert "twelve lines end in an arrow, and five of those pass week 23" in page.alt
    assert "the five longest lines all end in one" in page.prose
    assert f"still_well = {WELL}" in source_of("11_your_own_likelihood").read_text("utf-8")


def test_choosing_a_model(page):
    toss = np.random.default_rng(4).integers(2, size=42)
    ell = np.array([lifetimes(groups) for groups in (0 * DRUG, DRUG, 2 * DRUG + toss)])
    aic = 2 * np.array([1, 2, 4]) - 2 * ell
    for height, criterion in zip(ell, aic, strict=True):
        assert f": ℓ = {height:.1f}" in page.printed
        assert f"AIC = {criterion:.1f}" in page.printed
    held_out = np.array(re.findall(r"held-out ℓ = (\S+),", page.printed), dtype=float)
    assert (ell.argmax(), aic.argmin(), held_out.argmax()) == (2, 1, 1)
    assert f"The gain is {ell[1] - ell[0]:.1f}" in page.prose

    def fall(ratio):
        fit = poisson(ENDED, np.ones(42), exposure=WEEKS / ratio**DRUG)
        return ell[1] - (fit.llf - ENDED @ np.log(WEEKS)) - 1.92

    low, high = (optimize.brentq(fall, 4.6, far, xtol=1e-3) for far in (1, 30))
    assert f"an interval from {low:.1f} to {high:.1f}" in page.prose


def test_how_often_the_tosses_fool_aic(page):
    groups = 2 * DRUG + np.random.default_rng(1).integers(2, size=(20_000, 42))
    ended, time = (np.einsum("tig,i->tg", np.eye(4)[groups], v) for v in (ENDED, WEEKS))
    gain = np.sum(special.xlogy(ended, ended / time) - ended, axis=1) - lifetimes(DRUG)
    assert 1 / np.mean(gain > 2) == pytest.approx(11, abs=1)
    assert "one set of tosses in eleven" in page.prose


def test_the_coin_and_the_stretching(page):
    truth, loss = [0.6, 0.4], stats.entropy([0.6, 0.4], [0.5, 0.5])
    assert f"${-stats.entropy(truth):.3f}$ for the truth. The guess loses {loss:.3f}" in page.prose
    assert f"a length of {np.diff(special.logit([0.5, 0.51]))[0]:.2f}" in page.prose
    assert f"take up {np.diff(special.logit([0.9, 0.91]))[0]:.2f}" in page.prose
    z = np.linspace(0, 3, 300_001)
    peak = z[np.gradient(stats.beta(6, 2).cdf(special.expit(z))).argmax()]
    assert f"peak in z: μ = {special.expit(peak):.4f}" in page.printed


def test_the_small_worked_numbers(page):
    assert f"only by {(11 / 10) ** 2:.2f} from" in page.prose
    mean = optimize.brentq(lambda mu: stats.expon(0, mu).sf(1) - 0.9, 1, 100)
    lifetime = stats.expon(0, mean)
    assert f"here {lifetime.mean():.1f} weeks" in page.prose
    assert f"the difference, {lifetime.cdf(3) - lifetime.cdf(2):.3f}, end" in page.prose
    weibull = stats.weibull_min(1, scale=18)
    assert f"36/18 = {weibull.logpdf([6, 10]).sum() + weibull.logsf(20):.2f}$" in page.prose
    heads, tails = special.rel_entr([0.6, 0.4], 0.5)
    assert f"{heads:.3f} - {-tails:.3f} = {heads + tails:.3f}" in page.prose
    first, second = np.diff(special.logit([[0.5, 0.51], [0.9, 0.91]])).ravel() / 0.01
    assert f"divided by {first:.0f}, and that of the second by {second:.0f}" in page.prose


def test_the_peaks_of_the_mixture(page):
    points = [-3.4, -2.8, -0.8, -0.1, 0.4, 0.9, 3.5, 4.1, 4.6]

    def loss(bell):
        return -np.log((stats.norm.pdf(points) + stats.norm.pdf(points, *bell)) / 2).sum()

    starts = ([4, 0.5], [1, 3])
    peaks = [optimize.minimize(loss, start, method="Nelder-Mead") for start in starts]
    for peak in peaks:
        assert "mean {:.2f}, sd {:.2f}: ℓ = {:.1f}".format(*peak.x, -peak.fun) in page.printed
    assert loss([4.6, 1e-10]) < peaks[1].fun < peaks[0].fun
    third = optimize.minimize(loss, [-3, 0.5], method="Nelder-Mead")
    assert third.x == pytest.approx([-3.1, 0.3], abs=0.01)
    assert "There is a third, with the free bell on the cluster near $-3$" in page.prose


def test_the_solutions_of_the_exercises():
    regression, weibull = content.EXERCISES
    for x, counts, years in regression.cases[1:]:
        expected = poisson(counts, sm.add_constant(x), exposure=years).params
        assert regression.solution(x, counts, years) == pytest.approx(expected, abs=1e-5)
    for shape, scale, times, ended in weibull.cases:
        model = stats.weibull_min(shape, scale=scale)
        expected = np.where(ended, model.logpdf(times), model.logsf(times)).sum()
        assert weibull.solution(shape, scale, times, ended) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("useless_parameters", "highest likelihood|never lowers"),
        ("one_bell_two_humps", "both humps|wide bell"),
        ("longest_wait", "largest point|cliff"),
        ("map_in_log_odds", "map depends|two peaks|stretch"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))
