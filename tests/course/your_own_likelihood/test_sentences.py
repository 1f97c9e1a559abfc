"""What the explorers of lesson 11 say, against SciPy."""

import itertools
import re

import numpy as np
import pytest
from scipy import optimize, special, stats

from mlmap_core import explore
from tools.explorer_tour import panels, plotted

pytestmark = pytest.mark.filterwarnings("error")


def after(words, explorer, many=1):
    """The numbers that follow these words in the readout."""
    rest = explorer.readout.split(words, 1)[1].replace("−", "-")
    found = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,]*\.?\d*", rest)[:many]]
    return found if many > 1 else found[0]


@pytest.mark.parametrize(
    ("parameter", "to_mu", "values"),
    [
        ("log-odds", special.expit, np.linspace(-6, 6, 24_001)),
        ("odds", lambda odds: odds / (1 + odds), np.linspace(1e-9, 12, 48_001)),
        ("μ squared", np.sqrt, np.linspace(1e-4, 1, 20_001) ** 2),
    ],
)
def test_reparameterize_against_the_slope_of_the_cdf(parameter, to_mu, values):
    explorer = explore.reparameterize(parameter=parameter)
    for heads, tails, prior in [(4, 0, 2), (6, 4, 1), (0, 3, 1.5), (0, 0, 1), (1, 0, 1), (9, 9, 3)]:
        explorer.set(heads=heads, tails=tails, alpha=prior, beta=prior)
        posterior = stats.beta(heads + prior, tails + prior)
        density = np.gradient(posterior.cdf(to_mu(values)), values)
        is_flat = np.ptp(density) < 1e-6
        assert (f"flat in {parameter} alone" in explorer.readout) == is_flat
        assert ("flat in μ alone" in explorer.readout) == (posterior.args == (1, 1))
        if is_flat or posterior.args == (1, 1):
            continue
        mu = np.linspace(0, 1, 10_001)
        first, second = mu[posterior.pdf(mu).argmax()], to_mu(values[density.argmax()])
        assert after("MAP in μ:", explorer) == pytest.approx(first, abs=1e-3)
        assert after(f"MAP in {parameter}:", explorer) == pytest.approx(second, abs=1e-3)
        assert ("different coins" in explorer.readout) == (abs(first - second) > 1e-3)
        x, y = plotted(explorer, "a tenth of the area").T
        stripe = slice(*np.flatnonzero(np.isnan(x))[:2] + (1, -2))
        assert np.trapezoid(y[stripe], x[stripe]) == pytest.approx(0.1, abs=0.003)


TRUTHS = {
    "two humps": lambda y: 0.65 * stats.norm.pdf(y, -1.2, 0.6) + 0.35 * stats.norm.pdf(y, 2, 0.6),
    "skewed": stats.gamma(2, loc=-2).pdf,
    "Gaussian": stats.norm.pdf,
    "Laplace": stats.laplace.pdf,
}


@pytest.mark.parametrize("truth", TRUTHS)
@pytest.mark.parametrize(("name", "family"), [("Gaussian", stats.norm), ("Laplace", stats.laplace)])
def test_wrong_family_against_a_search(truth, name, family):
    y = np.linspace(-18, 18, 5001)
    density = TRUTHS[truth](y)

    def divergence(member):
        return np.trapezoid(
            special.xlogy(density, density) - density * family.logpdf(y, *member), y
        )

    best = optimize.minimize(divergence, [0.1, 1], method="Nelder-Mead")
    explorer = explore.wrong_family(truth, name, step=5000)
    assert after("nearest", explorer, 2) == pytest.approx(best.x, abs=0.011)
    assert after("MLE", explorer, 2) == pytest.approx(best.x, abs=0.07)
    least = after("possible is" if truth == name else "gets below", explorer)
    assert least == pytest.approx(best.fun, abs=1e-4)
    explorer.set(step=30)
    expected = divergence(after("MLE", explorer, 2))
    assert after("the MLE is", explorer) == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize("parameter", ["log-odds", "odds", "μ squared"])
def test_each_peak_that_is_named_is_on_the_axis_or_said_to_be_infinite(parameter):
    explorer = explore.reparameterize(parameter=parameter)
    to_axis = {"log-odds": special.logit, "odds": lambda m: m / (1 - m), "μ squared": np.square}
    for (heads, tails), prior in itertools.product([(60, 0), (0, 60), (60, 1)], [1, 1.01, 2, 10]):
        explorer.set(heads=heads, tails=tails, alpha=prior, beta=prior)
        low, high = panels(explorer)[1].xlim
        other = after(f"MAP in {parameter}:", explorer)
        in_mu = (heads + prior - 1) / (heads + tails + 2 * prior - 2)
        unseen = explorer.readout.partition(" infinite")[0].rpartition(". ")[2]
        for name, mu in [("MLE", heads / (heads + tails)), ("MAP in μ", in_mu), ("other", other)]:
            with np.errstate(divide="ignore"):
                place = to_axis[parameter](np.float64(mu))
            if np.isinf(place):
                assert "infinite" in explorer.readout and name in unseen
            else:
                assert low <= place <= high, explorer.params
