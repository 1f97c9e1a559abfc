"""What `likelihood_surface` draws and says, against closed forms."""

import warnings

import numpy as np
import pytest
from scipy import special, stats

import mlmap_core as mm
from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from tools.explorer_tour import label_problems, panels, plotted

pytestmark = pytest.mark.filterwarnings("error")
FALL = stats.chi2.ppf(0.95, 1) / 2


def shown(*request, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", mm.MaximumWarning)
        fit = mm.maximize(*request)
    explorer = explore.likelihood_surface(fit, **options)
    assert label_problems(explorer) + label_problems(explorer, narrow=True) == []
    return explorer


def outline(explorer):
    """The contour around the shaded region, in the units of the axes."""
    points = panels(explorer)[0].marks[-2][1].points
    return points[np.isfinite(points[:, 0])]


@pytest.mark.parametrize(
    ("centre", "sd", "correlation", "labels", "offset", "unit"),
    [
        ((1, 2), (0.5, 1), 0.3, ("a", "b"), (0, 0), (1, 1)),
        ((1, 2), (0.5, 1), 0.99999, ("a", "b"), (0, 0), (1, 1)),
        ((3e-6, 3e6), (5e-7, 5e5), -0.8, ("a / 10⁻⁶", "b / 10⁶"), (0, 0), (1e-6, 1e6)),
        ((1e6, -1e6), (0.1, 0.1), 0, ("a − 1000000", "b + 1000000"), (1e6, -1e6), (1, 1)),
    ],
)
def test_a_bell_of_any_size_and_tilt(centre, sd, correlation, labels, offset, unit):
    def bell(a, b):
        u, v = (a - centre[0]) / sd[0], (b - centre[1]) / sd[1]
        return -(u**2 - 2 * correlation * u * v + v**2) / (2 * (1 - correlation**2))

    explorer = shown(bell, {"a": centre[0] + sd[0], "b": centre[1]})
    plane, *profiles = panels(explorer)
    assert (plane.settings["xlabel"], plane.settings["ylabel"]) == labels
    edge = outline(explorer) * unit + offset
    assert bell(*edge.T) == pytest.approx(-FALL, abs=0.06)
    assert np.ptp(edge, axis=0) / sd == pytest.approx(2 * 1.96, abs=0.03)
    for j, profile in enumerate(profiles):
        marks = {label: mark.points for label, mark in profile.labelled}
        z = {k: (v[:, 0] * unit[j] + offset[j] - centre[j]) / sd[j] for k, v in marks.items()}
        assert marks["ℓ"][:, 1] == pytest.approx(-(z["ℓ"] ** 2) / 2, abs=1e-3)
        assert z["95% interval"] == pytest.approx([-1.96, 1.96], abs=1e-3)
        assert z["MLE"] == pytest.approx(0, abs=1e-3)


def test_a_third_parameter_is_held_in_the_contours_and_fitted_in_the_profiles():
    def bell(a, b, c):
        return -(a**2 + b**2 + 100 * (c - a) ** 2) / 2

    explorer = shown(bell, {"a": 1, "b": 1, "c": 1}, across="c")
    c, a = outline(explorer).T
    assert bell(a, 0, c) == pytest.approx(-FALL, abs=0.06)
    explorer.set(up="b")
    c, b = outline(explorer).T
    assert bell(0, b, c) == pytest.approx(-FALL, abs=0.06)
    assert "held there" in explorer.readout
    assert f"to {1.96 * np.sqrt(1.01):.2f}" in explorer.readout
    explorer.set(across="b")
    assert (explorer.params.across, explorer.params.up) == ("b", "c")


def test_the_mle_and_the_map_of_counts():
    explorer = explore.likelihood_surface(example="Counts, with a prior")
    assert plotted(explorer, "MLE")[0] == pytest.approx([8 / 2, 0])
    assert plotted(explorer, "MAP")[0] == pytest.approx([9 / 3, 0])
    mu, height = plotted(explorer, "ℓ + log prior").T
    posterior = stats.gamma(10, scale=1 / 3)
    assert height == pytest.approx(posterior.logpdf(mu) - posterior.logpdf(3), abs=1e-6)


def test_a_bound():
    explorer = shown(lambda mu: special.xlogy(4, mu), {"mu": 0.5}, {"mu": (0, 1)})
    assert plotted(explorer, "ℓ")[:, 0].max() == plotted(explorer, "bound")[0, 0] == 1
    assert plotted(explorer, "95% interval")[:, 0] == pytest.approx([np.exp(-FALL / 4), 1])
    assert "on a bound" in explorer.readout


def test_two_cliffs():
    def uniform(low, high):
        return -10 * np.log(high - low) if low <= 1 and high >= 3 else -np.inf

    explorer = shown(uniform, {"low": 0, "high": 5})
    low, high = outline(explorer).T
    assert (low.max(), high.min()) == pytest.approx((1, 3), abs=1e-3)
    assert (high - low).max() == pytest.approx(2 * np.exp(FALL / 10), abs=0.01)
    assert "cliff" in explorer.readout


def test_a_flat_direction():
    explorer = explore.likelihood_surface(example="A flat direction")
    assert plotted(explorer, "ℓ")[:, 1] == pytest.approx(0, abs=1e-4)
    assert (outline(explorer).sum(axis=1) - 4) ** 2 == pytest.approx(FALL, abs=0.02)
    assert "(−∞ to ∞)" in explorer.readout


def test_a_prior_on_a_likelihood_with_no_maximum():
    explorer = shown(lambda b: 4 * special.log_expit(b), {"b": 0}, None, lambda b: -(b**2) / 2)
    assert "no MLE is marked" in explorer.readout
    assert "MLE" not in dict(panels(explorer)[0].labelled)


def test_a_higher_peak_in_view_is_named():
    def two_peaks(x):
        return np.log(stats.norm.pdf(x) + 3 * stats.norm.pdf(x, 4))

    assert "higher than the fit" in shown(two_peaks, {"x": -0.1}).readout
    assert "higher than the fit" not in shown(two_peaks, {"x": 4.1}).readout


def test_odd_names_stay_text():
    names = ["$\\oops$ <b>", "a very long name, " * 9 + "\nin two lines", "", "mass"]
    explorer = shown(lambda **x: -sum(v**2 for v in x.values()), dict.fromkeys(names, 1))
    assert panels(explorer)[0].settings["xlabel"] == names[0]
    explorer.set(across="", up="mass")
    assert panels(explorer)[0].settings["ylabel"] == "mass"


def test_refusals():
    data = [1.0]
    fit = mm.maximize(lambda a, b: -((a - data[0]) ** 2) - b**2, {"a": 0, "b": 1})
    with pytest.raises(ValueError, match="result of mm.maximize, not a dict"):
        explore.likelihood_surface(fit.estimate)
    with pytest.raises(ValueError, match="no parameter 'c'"):
        explore.likelihood_surface(fit, across="c")
    with pytest.raises(ValueError, match="must differ"):
        explore.likelihood_surface(fit, across="a", up="a")
    data[0] = 5.0
    with pytest.raises(ValueError, match="call mm.maximize again"):
        explore.likelihood_surface(fit)


def test_the_fit_agrees_that_a_flat_interval_has_no_ends():
    with pytest.warns(mm.MaximumWarning, match="flat"):
        fit = mm.maximize(lambda a, b: -((3 - a - b) ** 2) - (5 - a - b) ** 2, {"a": 1, "b": 1})
    assert fit.interval("a") == fit.interval("b") == (-np.inf, np.inf)


def test_an_open_explorer_notices_that_the_data_have_changed():
    data = [1.0]
    fit = mm.maximize(lambda a, b: -((a - data[0]) ** 2) - b**2, {"a": 0, "b": 1})
    explorer = explore.likelihood_surface(fit)
    before, data[0] = explorer.readout, 5.0
    for change in ({"mass": 0.5}, {"across": "b"}):
        with pytest.raises(ValueError, match="data have changed"):
            explorer.set(**change)
    assert explorer.readout == before


def test_the_call_names_her_variable():
    kicks_fit = mm.maximize(lambda mu: 122 * np.log(mu) - 200 * mu, {"mu": 1})
    state = state_of(explore.likelihood_surface(kicks_fit))
    assert "likelihood_surface(fit=kicks_fit" in state.call(state.params)


def test_a_negative_binomial_shows_no_noise_as_a_higher_point():
    k = np.array([0, 1, 2, 0, 3, 1, 5, 0, 2, 1, 4, 0, 1, 2, 6])
    explorer = shown(
        lambda mu, r: stats.nbinom.logpmf(k, r, r / (r + mu)).sum(),
        {"mu": 1, "r": 1},
        {"mu": (0, None), "r": (0, None)},
    )
    assert "to ∞)" in explorer.readout and "higher than the fit" not in explorer.readout
