"""Naive Bayes and Gaussian discriminant analysis, against scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn.datasets import load_digits, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB
from sklearn.utils.estimator_checks import check_estimator

import mlmap_core as mm
from mlmap_core.models import gaussian_classes, naive_bayes

pytestmark = pytest.mark.filterwarnings("error")
GREYS, DIGITS = load_digits(return_X_y=True)
PIXELS = GREYS > 7
FLOWERS, SPECIES = (part[20:] for part in load_iris(return_X_y=True))  # unequal shares


@pytest.mark.parametrize("alpha", [1, 0.1, 5])
@pytest.mark.parametrize("counts", [None, np.arange(900) % 4 / 2], ids=["plain", "weighted"])
def test_naive_bayes_agrees_with_scikit_learn(alpha, counts):
    data = PIXELS[:900], DIGITS[:900], counts
    ours = mm.NaiveBayes(mm.Beta(alpha + 1, alpha + 1)).fit(*data)
    theirs = BernoulliNB(alpha=alpha).fit(*data)
    assert_allclose(ours.predict_proba(PIXELS), theirs.predict_proba(PIXELS), rtol=1e-8)
    assert_array_equal(ours.predict(PIXELS), theirs.predict(PIXELS))
    W = naive_bayes.linear_weights(ours.class_shares_, ours.feature_probabilities_)
    assert_allclose(W[:, 0] + PIXELS @ W[:, 1:].T, theirs.predict_joint_log_proba(PIXELS))


@pytest.mark.parametrize("shapes", [(1, 1), (3, 1.5), (0.5, 0.5), (0.2, 4)])
def test_each_probability_is_the_map_of_a_coin(shapes):
    fitted = mm.NaiveBayes(mm.Beta(*shapes)).fit([[1, 0, 1], [1, 0, 0], [0, 1, 1]], list("aab"))
    tosses = [[(2, 0), (0, 2), (1, 1)], [(0, 1), (1, 0), (1, 0)]]
    expected = [[mm.bernoulli_map(*coin, *shapes) for coin in row] for row in tosses]
    assert_allclose(fitted.feature_probabilities_, expected)
    assert_allclose(fitted.class_shares_, [2 / 3, 1 / 3])


def test_one_zero_vetoes_a_class_and_a_row_with_no_class_left_is_refused():
    fitted = mm.NaiveBayes().fit([[1, 0], [1, 1], [0, 1], [0, 1]], list("aabb"))
    assert_array_equal(fitted.predict_proba([[1, 1], [0, 1]]), [[1, 0], [0, 1]])
    for ask in (fitted.predict, fitted.predict_proba):
        with pytest.raises(ValueError, match=r"position 1 .*every class \(1 of 2.*Beta\(2, 2\)"):
            ask([[1, 1], [0, 0]])


def test_a_feature_that_is_not_0_or_1_is_named():
    table = pd.DataFrame({"on": [0, 1], "grey": [1, 7]})
    fitted = mm.NaiveBayes().fit(table > 1, [0, 1])
    for ask in (lambda: fitted.fit(table, [0, 1]), lambda: fitted.predict(table)):
        with pytest.raises(ValueError, match="0 and 1.*'grey'.*contains 7.*threshold"):
            ask()


@pytest.mark.parametrize("rows", [80, 130])
def test_a_shared_covariance_agrees_with_scikit_learn(rows):
    data = FLOWERS[-rows:], SPECIES[-rows:]
    ours = mm.GaussianDiscriminant().fit(*data)
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(*data)
    assert_allclose(ours.predict_proba(FLOWERS), theirs.predict_proba(FLOWERS), atol=1e-8)
    assert_allclose(ours.covariances_[1], theirs.covariance_, rtol=1e-8)
    W = gaussian_classes.linear_weights(ours.class_shares_, ours.means_, ours.covariances_[0])
    assert_allclose(W if len(W) > 2 else W[1:] - W[0], np.c_[theirs.intercept_, theirs.coef_])


@pytest.mark.parametrize("units", [1, [1e-9, 1, 1e9, 1]])
def test_a_covariance_for_each_class_is_bayes_rule_on_the_mles(units):
    joint = [
        np.log(len(x)) + stats.multivariate_normal.logpdf(FLOWERS, x.mean(0), np.cov(x.T, ddof=0))
        for x in (FLOWERS[np.equal(SPECIES, k)] for k in range(3))
    ]
    fitted = mm.GaussianDiscriminant(shared=False).fit(FLOWERS * units, SPECIES)
    assert_allclose(fitted.predict_proba(FLOWERS * units).T, special.softmax(joint, 0), atol=1e-8)


@pytest.mark.parametrize("shared", [True, False])
def test_a_sample_weight_is_a_count_of_rows(shared):
    counts, model = np.arange(130) % 3, mm.GaussianDiscriminant(shared)
    repeated = model.fit(FLOWERS.repeat(counts, 0), SPECIES.repeat(counts)).predict_proba(FLOWERS)
    assert_allclose(model.fit(FLOWERS, SPECIES, counts).predict_proba(FLOWERS), repeated)


@pytest.mark.parametrize(
    ("shared", "extra", "rows", "cause"),
    [
        (True, SPECIES / 10 + 0.1, 130, "each class nothing varies in 'x4'. Drop"),
        (True, FLOWERS[:, 0] - FLOWERS[:, 2] / 3, 130, "'x0', 'x2', 'x4' are collinear"),
        (False, SPECIES * np.arange(130), 130, "class 0 nothing varies in 'x4'.*shared=True"),
        (False, np.arange(130) ** 2, 33, "class 1 needs at least 6 rows.*has 3"),
    ],
)
def test_a_singular_covariance_is_explained(shared, extra, rows, cause):
    with pytest.raises(ValueError, match=f"singular.*{cause}"):
        mm.GaussianDiscriminant(shared).fit(np.c_[FLOWERS, extra][:rows], SPECIES[:rows])


def test_bad_options_are_named():
    with pytest.raises(ValueError, match="must be None or a Beta"):
        mm.NaiveBayes(mm.GaussianPrior(1)).fit(PIXELS, DIGITS)
    with pytest.raises(ValueError, match="sample_weight.*U-shaped"):
        mm.NaiveBayes(mm.Beta(0.5, 0.5)).fit([[0], [1]], [0, 1], [0.1, 0.1])
    with pytest.raises(ValueError, match="shared must be True or False"):
        mm.GaussianDiscriminant("no").fit(FLOWERS, SPECIES)


class Thresholded(mm.NaiveBayes):
    """scikit-learn's checks supply measurements, which `NaiveBayes` itself refuses."""

    def _binary(self, X):
        return (X > 0).astype(float)


@pytest.mark.parametrize(
    "estimator",
    [Thresholded(mm.Beta(2, 2)), mm.GaussianDiscriminant(), mm.GaussianDiscriminant(False)],
    ids=repr,
)
def test_the_estimator_checks_pass_wherever_their_data_have_an_mle(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    failed = [result for result in results if result["status"] == "failed"]
    causes = {r["check_name"]: r["exception"].__cause__ or r["exception"] for r in failed}
    assert {name: c for name, c in causes.items() if "is singular" not in str(c)} == {}
    assert sum(result["status"] == "passed" for result in results) > 50
