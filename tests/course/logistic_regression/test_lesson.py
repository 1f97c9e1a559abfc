"""The numbers and claims in the lesson on logistic regression."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, log_expit

from mlmap_core import datasets, explore
from mlmap_core.practice import Exercise, catalog
from mlmap_core.practice.diagnosis import diagnose
from mlmap_course.logistic_regression import practice as lesson
from mlmap_course.shared import two_classes

PENGUINS = datasets.penguins().dropna()
KG, MALE = PENGUINS["body_mass_g"].to_numpy() / 1000, (PENGUINS["sex"] == "male").to_numpy()


def fitted(x, y):
    return sm.Logit(y, sm.add_constant(x)).fit(disp=0).params


def test_the_penguin_fit(page):
    b, w = fitted(KG, MALE)
    assert (len(KG), f"{b:.6f}", f"{w:.6f}") == (333, "-5.162542", "1.239819")
    assert f"b = {b:.6f}, w = {w:.6f}" in page.printed
    assert f"${b:.6f}$ and ${w:.6f}$" in page.prose
    assert f"probability {expit(b + 5 * w):.2f}" in page.prose
    assert f"boundary at {-b / w:.2f} kg" in page.prose
    best = max(np.sum((cut < KG) == MALE) for cut in KG)
    assert f"gets {best} birds right, against {np.sum((b + w * KG > 0) == MALE)}" in page.prose


def test_the_share_of_males_dips_because_the_species_are_mixed(page):
    groups = np.array(np.split(np.argsort(KG, kind="stable"), 9))
    shares, masses = MALE[groups].mean(axis=1), KG[groups].mean(axis=1)
    falls = np.flatnonzero(np.diff(shares) < 0)
    assert f"between {masses[falls[0]]:.1f} kg and {masses[falls[-1] + 1]:.1f} kg" in page.prose
    gentoo, adelie = ((PENGUINS["species"] == name).to_numpy() for name in ("Gentoo", "Adelie"))
    assert np.mean(KG[~gentoo & MALE] < np.median(KG[gentoo & ~MALE])) > 0.9
    for species in (adelie, gentoo):
        assert fitted(KG[species], MALE[species])[1] > 4 * fitted(KG, MALE)[1]


def test_the_first_answer_fails_against_the_birds_and_the_second_holds(page):
    near, gentoo = (KG >= 4.8) & (KG <= 5.2), (PENGUINS["species"] == "Gentoo").to_numpy()
    males, birds = MALE[near].sum(), near.sum()
    assert f"Only {males} of the {birds} are male" in page.prose
    assert f"Of our {birds} birds near 5 kg, {gentoo[near].sum()} are Gentoos" in page.prose
    for features, holds in [(KG, False), (np.column_stack([KG, gentoo]), True)]:
        weights = fitted(features, MALE)
        mu = expit(sm.add_constant(features) @ weights)[near]
        assert f"expects {mu.sum():.0f} males" in page.printed
        assert (abs(mu.sum() - males) < 2 * np.sqrt(mu @ (1 - mu))) == holds
    answer = expit(weights @ [1, 5, 1])
    assert f"a Gentoo of 5 kg: P(male) = {answer:.2f}" in page.printed
    assert f"with a probability of about {answer:.1f}." in page.prose
    assert (
        f"expects {mu.sum():.0f} males among the {birds} birds, where there are {males}"
        in page.prose
    )
    assert f"lies {-weights[2] / weights[1]:.1f} kg further" in page.alt


def test_the_loss_for_the_labels_minus_one_and_one(page):
    (term,) = sm.Logit([0], [[0.5]]).loglikeobs([1])
    assert rf"\log(1 + e^{{0.5}}) = {-term:.2f}$" in page.prose


def signed_gradient(w, X, y):
    return sum(-s * x / (1 + np.exp(s * x @ w)) for x, s in zip(X, y, strict=True))


@pytest.mark.parametrize(
    ("name", "for_signs"),
    [
        ("logistic_loss", lambda z, y: np.sum(np.log(1 + np.exp(-y * z)))),
        ("logistic_loss", lambda z, y: -log_expit(y * z).sum()),
        ("logistic_gradient", signed_gradient),
        ("my_gradient", signed_gradient),
    ],
)
def test_an_answer_for_the_labels_minus_one_and_one_is_recognized(name, for_signs):
    assert diagnose(catalog.find(Exercise, name), for_signs).message == lesson.SIGNS_EXPECTED


def test_the_conversion_of_labels_that_the_checker_advises_passes():
    for name, converted in [
        ("logistic_loss", lambda z, y: -log_expit((2 * y - 1) * z).sum()),
        ("logistic_gradient", lambda w, X, y: signed_gradient(w, X, 2 * y - 1)),
    ]:
        assert diagnose(catalog.find(Exercise, name), converted).status == "solved"


def test_the_diligent_student_raises_the_pass_mark_of_the_line_alone(page):
    exam = two_classes.exam()
    slope, intercept = np.polyfit(exam.X[:, 0], exam.y, 1)
    assert f"pass mark: {(0.5 - intercept) / slope:.1f} hours" in page.printed
    explorer = explore.threshold_vs_sigmoid()
    assert "line's mistakes: 2; sigmoid cuts at: 4.75" in explorer.readout
    explorer.preset("Far and right")
    assert "line's mistakes: 5; sigmoid cuts at: 4.75" in explorer.readout
    assert round(exam.X.mean() + explorer.params.distance * exam.X.std()) == 28


def test_the_guess_for_three_students(page):
    hours, passed = np.array([2, 5, 6]), np.array([0, 0, 1])
    model, guess = sm.Logit(passed, sm.add_constant(hours)), [-2, 0.5]
    own = np.exp(model.loglikeobs(guess))
    for mu, label, chance in zip(model.predict(guess), passed, own, strict=True):
        assert f"| {mu:.2f} | {['failed', 'passed'][label]} | {chance:.2f} |" in page.prose
    assert f"last column, about {own.prod():.2f}" in page.prose
    assert "= ({:.2f}, {:.1f})$".format(*model.score_obs(guess)[1]) in page.prose


def test_the_cost_of_being_very_right(page):
    exam = two_classes.exam()
    prediction = np.polyval(np.polyfit(exam.X[:, 0], exam.y, 1), 28)
    assert f"the old line predicts about {prediction:.0f}," in page.prose
    assert f"squared error is about {(prediction - 1) ** 2:.0f}." in page.prose


def test_a_weight_is_not_a_change_in_probability(page):
    before = np.array([0.05, 0.5, 0.95])
    after = before * np.exp(0.7) / (1 - before + before * np.exp(0.7))
    assert "by {:.2f}, by {:.2f} and by {:.2f},".format(*after - before) in page.prose
    assert page.printed.count(f"odds × {np.exp(0.7):.2f}") == 3
    question = next(q for q in lesson.QUESTIONS if q.name == "weight_and_probability")
    right = next(option for option in question.options if option.correct)
    assert f"0.5 to {after[1]:.2f}, but 0.95 only to {after[2]:.2f}" in right.explanation


def test_another_line_is_more_accurate_than_the_mle():
    sample, explorer = two_classes.two_features(24, 0), explore.logistic_boundary()
    X = sm.add_constant(sample.X)

    def right_at(preset):
        explorer.preset(preset)
        p = explorer.params
        return np.sum((X @ [p.b, p.w1, p.w2] > 0) == sample.y)

    assert np.sum((X @ fitted(sample.X, sample.y) > 0) == sample.y) == 20
    assert right_at("Timid") == right_at("Overconfident")
    assert right_at("More accurate") == 22
    assert "although you get more points right" in explorer.readout


def test_the_mle_lies_between_timid_and_overconfident(page):
    sample, explorer = two_classes.two_features(24, 0), explore.logistic_boundary()
    X = (sample.X - sample.X.mean(axis=0)) / sample.X.std(axis=0)
    lengths = []
    for preset in ("Timid", "Overconfident"):
        explorer.preset(preset)
        lengths.append(np.hypot(explorer.params.w1, explorer.params.w2))
    assert lengths[0] < np.hypot(*fitted(X, sample.y)[1:]) < lengths[1]
    assert f"explorer has {len(X)} such points" in page.prose


def test_the_boundary_in_numbers(page):
    example = re.search(r"Here is a boundary in numbers.*?Its dot product", page.prose)[0]
    w, *points, step = np.array(re.findall(r"\((-?\d), (-?\d)\)", example), dtype=int)
    b = int(re.search(r"b = (-?\d)", example)[1])
    assert (np.array(points) @ w + b).tolist() == [0, 0, 0]
    assert (np.diff(points, axis=0) == step).all()


@pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning:statsmodels")
def test_the_reference_solutions():
    z, y = np.array([-1000.0, -30, 0, 2, 1000]), np.array([1.0, 0, 1, 0, 0])
    assert lesson.stable_sigmoid(z) == pytest.approx(expit(z), rel=1e-12, abs=0)
    assert lesson.logistic_loss(z, y) == pytest.approx(-log_expit((2 * y - 1) * z).sum())
    for w, X, y in lesson.GRADIENT_CASES:
        assert lesson.logistic_gradient(w, X, y) == pytest.approx(-sm.Logit(y, X).score(w))


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("diligent_student", "poor classifier|pass mark rises|flatten"),
        ("weight_and_probability", "change in the .*log-odds|not a change in|where it started"),
        ("boundary_and_weights", "right angles|does not bend|points across"),
        ("beat_the_mle", "not maximize accuracy|more accurate"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))
