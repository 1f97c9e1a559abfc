"""The numbers and the claims of lesson 12's text."""

import itertools
import re
import subprocess
import sys

import numpy as np
import pytest
import sympy
from scipy import optimize, special, stats
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from mlmap_course.generative_classifiers import experiment
from mlmap_course.generative_classifiers.practice import QUESTIONS
from tests.course.readouts import quoted, shown

LEVELS, LABELS = load_digits(return_X_y=True)
PIXELS = LEVELS > 7
ANSWERS = {q.name: next(o.explanation for o in q.options if o.correct) for q in QUESTIONS}


def test_the_parameters_and_the_strokes(page):
    assert 2**64 - 1 > 10**19 and f"{10 * 64 + 9} parameters" in page.prose
    threes = PIXELS[LABELS == 3].reshape(-1, 8, 8).astype(float)
    deviations = threes - threes.mean(axis=0)
    assert np.mean(deviations[:, 1:] * deviations[:, :-1]) > 0
    assert np.mean(deviations[..., 1:] * deviations[..., :-1]) > 0


def test_the_ten_messages(page):
    words = [[1, 0]] * 3 + [[0, 0]] + [[1, 1], [0, 1], [0, 1]] + [[0, 0]] * 3
    is_spam = [1] * 4 + [0] * 6
    mle = BernoulliNB(alpha=1e-12).fit(words, is_spam)
    assert np.exp(mle.predict_joint_log_proba([[1, 0]])[0]) == pytest.approx([0.05, 0.3])
    assert "0.3/(0.3 + 0.05) = 6/7" in page.prose
    smoothed = BernoulliNB().fit(words, is_spam).predict_proba([[1, 1]])[0, 1]
    assert f"the probability {smoothed:.2f}." in page.prose


def test_two_pixels_depend_on_each_other_through_the_class():
    on = np.array([0.9, 0.1])
    assert f"= {np.mean(on * on) / np.mean(on):.2f}" in ANSWERS["what_is_independent"]


def test_five_copies_are_surer_and_no_better(page):
    for copies in (1, 5):
        X = np.tile(PIXELS, copies)
        model = BernoulliNB().fit(X[:100], LABELS[:100])
        accuracy, chances = model.score(X[1000:], LABELS[1000:]), model.predict_proba(X[1000:])
        assert f" {chances.max(axis=1).mean():.2f}" in ANSWERS["five_copies"]
        assert f"right {accuracy:.0%}" in ANSWERS["five_copies"]
        assert chances.max(axis=1).mean() > accuracy + 0.1
        assert f"{accuracy:.1%}" in page.printed and f"{accuracy:.0%} with our" in page.prose


def test_what_to_try_with_the_digits(make, page):
    impossible = quoted(r"(\d+) of 797", make("naive_bayes", preset="The MLE").readout)
    assert f"{impossible:.0f} of the 797" in page.prose
    said = make("naive_bayes", preset="Sure, and wrong").readout
    assert "P(9 | image): above 0.999" in said and "label is 5" in said
    explorers = [make("naive_bayes", image=10, alpha=alpha) for alpha in (2, 20)]
    gentle, strong = (quoted(r"add up to (\S+),", each.readout) for each in explorers)
    assert strong < gentle / 3


def test_the_example_in_one_dimension(page):
    zero, one = stats.norm.logpdf([[0], [1], [3]], [1, 5], 2).T
    assert one - zero == pytest.approx([-3, -2, 0]) and "$w = 1$ and $b = -3$" in page.prose


def test_the_example_with_two_variances(page):
    def z(x):
        return stats.norm.logpdf(x, 2, 2) - stats.norm.logpdf(x, 0, 1)

    x = np.arange(-4, 4)
    assert z(x) == pytest.approx(3 / 8 * x**2 + x / 2 - 1 / 2 - np.log(2))
    low, high = optimize.brentq(z, -9, 0), optimize.brentq(z, 0, 9)
    assert f"zero at ${low:.2f}$ and {high:.2f}" in page.prose


def test_the_example_in_two_dimensions(page):
    x = np.random.default_rng(0).normal(size=(5, 2))
    zero, one = (stats.multivariate_normal([m, 0], [[2, 1], [1, 1]]).logpdf(x) for m in (0, 1))
    assert one - zero == pytest.approx(x @ [1, -1] - 0.5) and "$w = (1, -1)$" in page.prose


def test_the_three_words(page):
    model = MultinomialNB().fit([[5, 0, 2], [1, 1, 1]], ["a spam", "other"])
    assert f"= {np.exp(model.feature_log_prob_[0] @ [2, 0, 1]):.3f}$" in page.prose


def test_the_table_of_parameters(page):
    means, shares, covariance = 3 * 4, 2, len(np.triu_indices(4)[0])
    generative = [means + shares + extra for extra in (0, 4, covariance, 3 * covariance)]
    counts = [3 * (2**4 - 1) + shares, *generative, 2 * 5]
    assert re.findall(r"\$ \| (\d\d) \|", page.prose) == list(map(str, counts))


def test_what_to_try_with_the_gaussians(make):
    labels = "Gaussians' b, w₁, w₂", "logistic b, w₁, w₂"
    before, far, rare = (
        [shown(make("gaussian_classes", preset=preset), label) for label in labels]
        for preset in ("Round classes", "A far group", "A rare class")
    )
    turn = np.arctan2(*far[0][:0:-1]) - np.arctan2(*before[0][:0:-1])
    assert np.degrees(turn) > 15 and far[1] == pytest.approx(before[1], abs=0.011)
    assert before[0][0] == 0 and rare[0][0] < -2  # at the midpoint, the common class now wins


def test_what_to_try_with_the_curves(make, page):
    def errors(preset, step):
        explorer = make("learning_curves", preset=preset)
        explorer.set(step=step)
        names = "Bayes", "regression", "possible"
        return [quoted(rf"{name}: (\S+)%", explorer.readout) for name in names]

    right, fifty, hundred, two_hundred, thousand = "Naive Bayes is right", 2, 3, 4, 6
    for error in errors(right, fifty) + errors(right, thousand):
        assert f"{error}%" in ANSWERS["fifty_points"]
    assert errors(right, hundred)[0] < errors(right, two_hundred)[1]
    assert errors(right, 0)[0] > errors(right, 0)[1]
    X = experiment.training_sets(0)[:, :10]
    mean0, mean1 = X[:, ::2].mean(axis=1), X[:, 1::2].mean(axis=1)
    w = mean1 - mean0  # as if the variances were known
    known = experiment.error(np.column_stack([-np.sum(w * (mean0 + mean1) / 2, axis=1), w]), 0)
    assert 100 * known.mean() < errors(right, 0)[1]
    naive, logistic, best = errors("Badly wrong", thousand)
    assert f"near {naive:.0f}%" in page.prose and logistic < best + 1
    last_ten = [
        fits.weights[thousand, :, 11:].mean()
        for fits in (experiment.naive_fits(0.3), experiment.logistic_fits(0.3, 1))
    ]
    assert abs(last_ten[0]) < 0.03 and last_ten[1] < -0.3
    early, late = errors("A little wrong", fifty), errors("A little wrong", thousand)
    assert early[0] < early[1] - 1 and late[0] > late[1] + 1
    assert all(np.diff(errors("A narrow prior", step)[:2]) < 0.15 for step in range(7))


def test_the_table_of_the_digits(page):
    def accuracies(each, seed):
        random, everything = np.random.default_rng(seed), np.arange(len(LABELS))
        seen = np.ravel([random.choice(everything[k == LABELS], each, False) for k in range(10)])
        new = np.setdiff1d(everything, seen)
        models = BernoulliNB(), LogisticRegression(max_iter=500)
        return [m.fit(PIXELS[seen], LABELS[seen]).score(PIXELS[new], LABELS[new]) for m in models]

    table = [np.mean([accuracies(each, seed) for seed in range(20)], 0) for each in (2, 10, 100)]
    for start, row in zip(["| Naive Bayes,", "| Softmax"], np.transpose(table), strict=True):
        (line,) = [line for line in page.prose.splitlines() if line.startswith(start)]
        written = [float(cell.strip(" %")) for cell in line.split("|")[2:5]]
        assert written == pytest.approx(100 * row, abs=0.55)


def test_the_table_of_exponential_families():
    z, u = sympy.Symbol("z"), np.arange(2)
    families = [
        ([1, 1], sympy.log(1 + sympy.exp(z)), lambda z: stats.bernoulli(special.expit(z))),
        (np.exp(-(u**2) / 2) / np.sqrt(2 * np.pi), z**2 / 2, stats.norm),
        (1 / special.factorial(u), sympy.exp(z), lambda z: stats.poisson(np.exp(z))),
    ]
    for (h, A, family), at in itertools.product(families, [-1, 0.5]):
        member = family(at)
        assert float(A.diff(z).subs(z, at)) == pytest.approx(member.mean())
        chances = member.pdf(u) if family is stats.norm else member.pmf(u)
        assert chances == pytest.approx(h * np.exp(at * u - float(A.subs(z, at))))


@pytest.mark.parametrize(
    ("question", "telltales"),
    [
        ("five_copies", ["copies", "surer", "too sure"]),
        ("far_group", ["far group", "differ", "another likelihood"]),
        ("fifty_points", ["lead", "errs less", "less data", "more data"]),
    ],
)
def test_no_prediction_is_given_away(in_sight, question, telltales):
    assert [word for word in telltales if word in in_sight(question)] == []


def test_the_practice_needs_neither_scipy_nor_matplotlib():
    code = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "matplotlib", "pandas", "ipywidgets"]))
from mlmap_core.practice.diagnosis import diagnose
from mlmap_course.generative_classifiers import derivations, drills, practice
assert all(diagnose(each, each.solution).status == "solved" for each in practice.EXERCISES)
assert derivations.SHARE.mark(1, "N1/n").status == "right"
assert all(drill.pose(0).steps for drill in drills.DRILLS)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
