"""What the explorers of lesson 12 say, against scikit-learn and SciPy."""

import itertools

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB

from mlmap_course.generative_classifiers import experiment, sketch
from tests.course.readouts import quoted, shown
from tools.explorer_tour import handle, plotted

LEVELS, LABELS = load_digits(return_X_y=True)
PIXELS = LEVELS > 7
A_ONE = " ".join(["...##..."] * 8)


@pytest.mark.parametrize(
    ("alpha", "n", "copies"), [(2, 100, 1), (1.1, 30, 2), (20, 1000, 5), (2, 100, 5)]
)
def test_the_digit_is_read_as_scikit_learn_reads_it(make, alpha, n, copies):
    explorer, X = make("naive_bayes", alpha=alpha, n=n, copies=copies), np.tile(PIXELS, copies)
    model = BernoulliNB(alpha=alpha - 1).fit(X[:n], LABELS[:n])
    assert f"rightly: {model.score(X[1000:], LABELS[1000:]):.1%}" in explorer.readout
    assert "every digit: 0 of 797" in explorer.readout
    rows = [({"image": i}, X[1000 + i]) for i in range(0, 797, 80)]
    for changes, row in [*rows, ({"drawn": A_ONE}, np.tile([0, 0, 0, 1, 1, 0, 0, 0], 8 * copies))]:
        explorer.set(**changes)
        said, scores = explorer.readout, model.predict_joint_log_proba([row])[0]
        first, second = np.argsort(-scores)[:2]
        shares = model.class_log_prior_[first] - model.class_log_prior_[second]
        chance = model.predict_proba([row]).max()
        assert f"P({first} | image): {'above 0.999' if chance > 0.999 else f'{chance:.3f}'}" in said
        assert f"of {first} against {second}" in said and f"read as {first}." in said
        assert quoted(r"shares give (\S+)\. ", said) == pytest.approx(shares, abs=0.0051)
        pixels = scores[first] - scores[second] - shares
        assert quoted(r"add up to (\S+),", said) == pytest.approx(pixels, abs=0.0051)
        label = f"label is {LABELS[1000 + changes.get('image', 0)]}"
        assert (label in said) == ("image" in changes)


def test_a_veto_is_a_value_that_a_digit_never_had(make):
    explorer, cases = make("naive_bayes", preset="The MLE"), set()
    seen = [PIXELS[:100][LABELS[:100] == k] for k in range(10)]
    vetoes = np.array([[(rows != new).all(axis=0).sum() for rows in seen] for new in PIXELS[1000:]])
    assert f"every digit: {np.sum(vetoes.min(axis=1) > 0)} of 797" in explorer.readout
    possible = np.sum(vetoes == 0, axis=1)
    for image in [*range(8), *np.flatnonzero(possible > 1)[:2].tolist()]:
        explorer.set(image=image)
        said, fewest = explorer.readout, vetoes[image].min()
        assert ("Every digit is ruled out" in said) == ("0/0" in said) == (fewest > 0)
        assert (f"Only {vetoes[image].argmin()} is left" in said) == (possible[image] == 1)
        if fewest:
            assert vetoes[image, int(quoted(r"nearest miss, (\d)", said))] == fewest
            assert quoted(r"has (\d+) pixel", said) == fewest
        cases.add(min(possible[image], 2))
    assert cases == {0, 1, 2}


def test_digits_that_are_equally_far_from_the_image_tie(make):
    explorer, ties = make("naive_bayes", n=10), []  # one image of each digit
    for image in range(25):
        explorer.set(image=image)
        nearest, next_nearest = np.sort(np.sum(PIXELS[:10] != PIXELS[1000 + image], axis=1))[:2]
        ties.append(nearest == next_nearest)
        assert ("The two tie." in explorer.readout) == ties[-1]
    assert any(ties)


def test_a_stroke_has_no_gaps_and_is_not_joined_to_the_one_before(make):
    explorer = make("naive_bayes", drawn="." * 64)

    def stroke(label, *places):
        for place in places:
            explorer.set(**handle(explorer, label).move(*place))
        return sketch.as_pixels(explorer.params.drawn).reshape(8, 8)

    expected = np.zeros((8, 8))
    expected[0, :] = expected[:, 7] = 1
    assert (stroke("row 1, column 1", (0, 7), (7, 7), (30, -9)) == expected).all()
    expected[5, 2:5] = 1
    assert (stroke("row 6, column 3", (4, 2)) == expected).all()
    explorer.set(tool="move")
    assert (stroke("the pen", (7, 3)) == expected).all()
    explorer.set(tool="erase")
    expected[4:, 7] = 0
    assert (stroke("the pen", (7, 0)) == expected).all()
    explorer.set(image=3)
    assert explorer.params.drawn == ""


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("naive_bayes", {"drawn": "##"}),
        ("naive_bayes", {"drawn": None}),
        ("naive_bayes", {"pen": (8, 0, 0)}),
        ("gaussian_classes", {"mean0": 3}),
        ("gaussian_classes", {"mean1": (np.nan, 0)}),
    ],
)
def test_a_bad_argument_is_named(make, name, bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        make(name, **bad)


def test_the_two_boundaries(make):
    explorer = make("gaussian_classes")
    for preset, shared in itertools.product(explorer.presets, [True, False]):
        explorer.preset(preset)
        explorer.set(shared=shared)
        clouds, said = [plotted(explorer, f"y = {k}") for k in (0, 1)], explorer.readout
        X, y = np.vstack(clouds), np.repeat([0, 1], [len(cloud) for cloud in clouds])
        rows = np.column_stack([np.ones(len(X)), X]) * (1 - 2 * y)[:, None]
        separable = optimize.linprog(np.zeros(3), rows, -np.ones(len(X)), bounds=(None, None))
        assert ("has no MLE" in said) == separable.success == (preset == "Far apart")
        assert ("are linear" in said) == shared != ("are quadratic" in said)
        if shared:
            lda = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
            weights, z = np.append(lda.intercept_, lda.coef_), lda.decision_function
            assert shown(explorer, "Gaussians' b, w₁, w₂") == pytest.approx(weights, abs=0.0051)
        else:
            bells = [stats.multivariate_normal(c.mean(0), np.cov(c.T, ddof=0)) for c in clouds]

            def z(at, bells=bells, y=y):
                return bells[1].logpdf(at) - bells[0].logpdf(at) + np.log(y.mean() / (1 - y.mean()))

        boundary = plotted(explorer, "Gaussian classes")
        assert np.abs(z(boundary[np.isfinite(boundary[:, 0])])).max() < 0.1
        if not separable.success:
            logistic = LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000).fit(X, y)
            weights = np.append(logistic.intercept_, logistic.coef_)
            assert shown(explorer, "logistic b, w₁, w₂") == pytest.approx(weights, abs=0.0051)
            assert f"about {np.sum(logistic.predict(X) != (z(X) > 0))} of the {len(X)}" in said


@pytest.mark.parametrize(("correlation", "tau"), [(0, 1), (0.05, 0.1), (0.3, 10), (0, 10)])
def test_the_curves_fits_are_scikit_learns(correlation, tau):
    for (step, n), which in itertools.product(enumerate(experiment.SIZES), [0, 19]):
        X, y = experiment.training_sets(correlation)[which, :n], experiment.LABELS[:n]
        model = LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-10).fit(X, y)
        fitted = experiment.logistic_fits(correlation, tau).weights[step, which]
        assert fitted == pytest.approx(np.append(model.intercept_, model.coef_), abs=1e-4)
        means = np.array([X[y == k].mean(axis=0) for k in (0, 1)])
        zero, one = (stats.norm(m, (X - means[y]).std(axis=0)).logpdf(X).sum(1) for m in means)
        b, *w = experiment.naive_fits(correlation).weights[step, which]
        assert b + X @ w == pytest.approx(one - zero)


@pytest.mark.parametrize("correlation", [0, 0.05, 0.3])
def test_the_errors_are_those_on_fresh_points(make, correlation):
    random, y = np.random.default_rng(1), np.arange(100_000) % 2
    own, common = random.normal(size=(len(y), 20)), random.normal(size=(len(y), 1))
    X = (1 - correlation) ** 0.5 * own + correlation**0.5 * common
    X[:, :10] += 0.7 * (y[:, None] - 0.5)
    explorer = make("learning_curves", correlation=correlation)
    assert ("are independent" in explorer.readout) == (correlation == 0)
    best = 1 - LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).score(X, y)
    assert quoted(r"possible: (\S+)%", explorer.readout) == pytest.approx(100 * best, abs=0.3)
    fits = experiment.naive_fits(correlation), experiment.logistic_fits(correlation, 1)
    for step, n in enumerate(experiment.SIZES):
        explorer.set(step=step)
        said = explorer.readout
        errors = [quoted(rf"{name}: (\S+)%", said) for name in ("Bayes", "regression")]
        weights = [each.weights[step] for each in fits]
        counted = [100 * np.mean((X @ W[:, 1:].T + W[:, 0] > 0) != y[:, None]) for W in weights]
        assert errors == pytest.approx(counted, abs=0.35) and f"With {n:,} points" in said
        if abs(lead := errors[1] - errors[0]) > 0.6:
            assert f"{'naive Bayes' if lead > 0 else 'logistic regression'} errs less" in said
        elif abs(lead) < 0.4:
            assert "within half a percentage point" in said
