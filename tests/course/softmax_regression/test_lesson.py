"""The numbers and claims in the lesson on softmax regression."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from scipy.special import expit, log_softmax, softmax
from sklearn.linear_model import LogisticRegression

import mlmap_core as mm
from mlmap_core import datasets, explore
from mlmap_course.softmax_regression import practice as lesson
from tools.explorer_tour import panels
from tools.replay import replay

QUESTIONS = {question.name: question for question in lesson.QUESTIONS}
PENGUINS = datasets.penguins().dropna(subset="bill_length_mm")
BILLS = PENGUINS[["bill_length_mm", "bill_depth_mm"]].to_numpy()
SPECIES, Y = np.unique(PENGUINS["species"], return_inverse=True)
PIXELS, DIGIT = datasets.digits()
END = 10**6  # a step past the end means the last


def fitted(X, y, tau):
    return LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-10).fit(X, y)


def bills_map(start, pinned=None):
    X = sm.add_constant(stats.zscore(BILLS))
    free = (np.arange(3) != pinned)[:, None]

    def loss(w):
        W = w.reshape(3, 3) * free
        return np.sum(W[:, 1:] ** 2) / 2 - log_softmax(X @ W.T, axis=1)[np.arange(len(Y)), Y].sum()

    return optimize.minimize(loss, start).x.reshape(3, 3) * free


def shown(explorer, label):
    return float(re.search(rf"{label}: ([\d.,]+)", explorer.readout)[1].replace(",", ""))


def test_the_three_scores(page):
    assert f"sum to {expit([2, 1, -1]).sum():.2f}" in page.prose
    assert f"e^{{{int(np.log(np.finfo(float).max))}}}" in page.prose
    before, after = softmax([2, 1, -1])[0], softmax([2, 3, -1])[0]
    right = next(option for option in QUESTIONS["raise_one_score"].options if option.correct)
    assert f"from {before:.3f} to {after:.3f}" in right.explanation


def test_the_examples_by_hand(page):
    z = np.array([2.0, 1, -1])
    powers = np.exp(z)
    assert "gives {:.2f}, {:.2f} and {:.2f}".format(*powers) in page.prose
    assert f"their total, {powers.sum():.2f}" in page.prose
    assert rf"\log {powers.sum():.2f} - 1 = {-log_softmax(z)[1]:.2f}$" in page.prose
    assert f"= {softmax(z[:2])[0]:.2f}$, which is $g(1)$" in page.prose
    slopes = optimize.approx_fprime(z, lambda z: -log_softmax(z)[1])
    assert "$({:.3f}, {:.3f}, {:.3f})$".format(*slopes) in page.prose
    assert f"slopes of the loss: {slopes.round(3)}" in page.printed
    loss = [-log_softmax(s * np.array([1, 0, -1]))[0] for s in (-1e-3, 0, 1e-3)]
    assert rf"- 0 = \tfrac{3 * np.diff(loss, 2)[0] / 1e-6:.0f}3$" in page.prose


def test_the_mle_of_the_penguins(page):
    fit = sm.MNLogit(Y, sm.add_constant(BILLS)).fit(disp=0)
    assert f"{len(Y)} penguins" in page.prose
    assert f"step    0: J = {len(Y) * np.log(3):.2f}" in page.printed
    assert f"step 2000: J =  {-fit.llf:.2f}" in page.printed
    assert f"It ends at {-fit.llf:.2f}" in page.prose
    per_mm = fit.params[1, 0]
    assert f"adds {per_mm:.2f} to the log-odds" in page.prose
    assert f"odds by about {np.exp(per_mm):.0f}" in page.prose
    P = fit.predict([[1, 42, 17]])[0]
    for name, chance in zip(SPECIES, P, strict=True):
        assert f"{name:9} {chance:.2f}" in page.printed
    assert (SPECIES[P.argmax()], round(1 / P[0])) == ("Chinstrap", 3)


def test_what_to_try_in_the_descent(page):
    for panel in panels(explore.softmax_descent()):
        assert f"**{panel.settings['title']}**" in page.prose
    shots = start, _, end = replay("softmax_regression", "first steps")
    first, early, last = (shown(shot, "accuracy") for shot in shots)
    assert early - first > 0.8 * (last - first)
    rate = start.params.learning_rate
    assert rf"With $\eta = {rate}$, {end.params.step} steps are not enough" in page.prose
    assert "still falling" in end.readout
    runs = replay("softmax_regression", "new starts")[2:-1]
    assert rf"raise $\eta$ to about {runs[0].params.learning_rate:g}:" in page.prose
    assert [shown(run, "loss J") for run in runs] == pytest.approx([23.95] * 6, abs=0.05)
    assert len({shown(run, "‖W‖") for run in runs[:4]}) == 4


def test_the_presets_with_a_prior(page):
    assert "too large: settling on the MAP" in replay("softmax_regression", "too large")[0].readout
    _, free, _, held = replay("softmax_regression", "separable")
    assert f"down to {shown(free, 'loss J')} and still falling" in page.prose
    assert rf"\rVert$ is {shown(free, '‖W‖')}. Then" in page.prose
    assert shown(held, "loss J") == shown(held, "J at MAP")
    assert rf"settles and $\lVert W \rVert$ is {shown(held, '‖W‖')}." in page.prose


def test_four_measurements_separate_the_penguins(page):
    four = stats.zscore(
        PENGUINS[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
    )
    for tau in (1, 10, 100):
        model = fitted(four, Y, tau)
        assert f"τ = {tau:3}: size of W {np.linalg.norm(model.coef_):4.1f}" in page.printed
    assert model.score(four, Y) == 1


def test_one_iris_apart_from_the_rest(page):
    iris = datasets.iris()
    petal, species = iris[["petal_length_cm"]].to_numpy(), iris["species"].to_numpy()
    cut = float(re.search(r"That adds \$([\d.]+) - x\$", page.prose)[1])
    assert np.array_equal(petal[:, 0] < cut, species == "setosa")
    for tau in (1, 10, 100):
        setosa, versicolor, virginica = fitted(petal, species, tau).coef_[:, 0]
        line = f"setosa {setosa - versicolor:5.1f}   virginica {virginica - versicolor:3.1f}"
        assert line in page.printed
    others = species != "setosa"
    limit = sm.Logit(species[others] == "virginica", sm.add_constant(petal[others])).fit(disp=0)
    assert f"settles at {limit.params[1]:.1f}," in page.prose


def test_the_rows_of_the_map_sum_to_zero_and_the_intercepts_need_not():
    W = bills_map(start=np.ones(9))
    model = mm.SoftmaxRegression(prior=mm.GaussianPrior(1)).fit(stats.zscore(BILLS), Y)
    assert W.sum(axis=0) == pytest.approx([3, 0, 0], abs=0.01)
    assert model.coef_ == pytest.approx(W[:, 1:], abs=1e-4)
    assert model.intercept_ == pytest.approx(W[:, 0] - W[:, 0].mean(), abs=1e-4)


@pytest.mark.parametrize(
    ("pinned", "line"),
    [
        (None, "no row pinned"),
        (None, "afterwards"),
        (0, "Adelie pinned first"),
        (2, "Gentoo pinned first"),
    ],
)
def test_pinning_before_and_after_the_fit(pinned, line, page):
    W = bills_map(start=np.zeros(9), pinned=pinned)
    P = softmax(W @ [1, *([42, 17] - BILLS.mean(axis=0)) / BILLS.std(axis=0)])
    assert re.search(f"{line}: +{re.escape(str(P.round(2)))}", page.printed)
    assert SPECIES[P.argmax()] == "Adelie"


def test_the_digits(page):
    X = PIXELS / 16
    assert f"{len(X):,} images" in page.prose
    assert fitted(X, DIGIT, 100).score(X, DIGIT) == 1
    accuracy, rash = {}, {}
    for tau in (0.1, 1, 10, 100):
        P = fitted(X[:1000], DIGIT[:1000], tau).predict_proba(X[1000:])
        wrong = P.argmax(axis=1) != DIGIT[1000:]
        accuracy[tau], rash[tau] = 1 - wrong.mean(), np.sum(wrong & (P.max(axis=1) > 0.99))
        assert f"held out {accuracy[tau]:.1%}, wrong though 99% sure: {rash[tau]:2}" in page.printed
    best = max(accuracy, key=accuracy.get)
    assert rf"$\tau = {best}$ does best on new images, with {accuracy[best]:.1%}" in page.prose
    assert f"sure of {rash[100]} wrong answers" in page.prose
    assert rash[1] == 0
    zero = fitted(X[:500], DIGIT[:500], 1).coef_[0].reshape(8, 8)
    assert zero[3:5, 3:5].max() < -0.5
    assert zero[3:5, 3:5].min() == zero.min()


def test_what_to_try_on_the_digits(page):
    explorer = explore.digit_weights(step=END)
    assert f"a run on {explorer.params.n} images" in page.prose
    usual = shown(explorer, "held out")
    few = replay("softmax_regression", "few images")[-1]
    assert f"gets all {few.params.n} right" in page.prose
    assert shown(few, "training") == 100
    assert shown(few, "held out") < usual - 10
    _, early, end = replay("softmax_regression", "no prior")
    assert shown(end, "held out") == pytest.approx(shown(early, "held out"), abs=1)
    assert shown(end, "‖W‖") > 1.25 * shown(early, "‖W‖")


def test_the_gradient_solution_and_the_first_homework():
    for W, X, y in lesson.EXERCISES[1].cases[:4]:

        def loss(w, X=X, y=y, shape=W.shape):
            return -log_softmax(X @ w.reshape(shape).T, axis=1)[np.arange(len(y)), y].sum()

        gradient = lesson.cross_entropy_gradient(W, X, y)
        assert gradient.ravel() == pytest.approx(optimize.approx_fprime(W.ravel(), loss), abs=1e-5)
        assert gradient.sum(axis=0) == pytest.approx(0)


def test_the_second_homework():
    X, y = BILLS[Y < 2], Y[Y < 2]
    both_rows = mm.SoftmaxRegression(prior=mm.GaussianPrior(0.5)).fit(X, y)
    one_row = fitted(X, y, np.sqrt(2) * 0.5)
    assert both_rows.predict_proba(X) == pytest.approx(one_row.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("add_to_every_score", "differences|invarian|unchanged"),
        ("add_to_every_row", "not unique|only differences|different weights"),
        ("two_starts", "not unique|different weights"),
        ("middle_of_a_zero", "negative|blue"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))
