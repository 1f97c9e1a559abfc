import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.datasets import load_digits, load_iris

import mlmap_core as mm
from mlmap_core.fitting.classifier_fit import fit
from mlmap_core.models import logistic, softmax
from mlmap_core.models.objective import with_ones

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
CLASSIFIERS = [mm.LogisticRegression, mm.SoftmaxRegression]


def is_separated(X, labels):
    model = logistic if np.max(labels) <= 1 else softmax
    return fit(model.objective(X, labels)).separated


def no_positive_weights_balance(X, y):
    """Stiemke's alternative to a separating direction, as one linear program on all the rows."""
    unit = np.eye(y.max() + 1)
    pairs = [np.kron(unit[c] - rival, x) for x, c in zip(X, y, strict=True) for rival in unit]
    A = np.transpose(pairs)
    return (
        linprog(np.zeros(len(pairs)), A_eq=A, b_eq=np.zeros(len(A)), bounds=(1, None)).status == 2
    )


def test_random_tables_full_of_ties_in_any_units():
    random, verdicts = np.random.default_rng(0), []
    for _ in range(150):
        n, d, K = random.integers([6, 1, 2], [120, 5, 5])
        X = random.integers(-2, 3, size=(n, d))
        scores = random.choice([0.5, 2, 8]) * X @ random.normal(size=(d, K))
        y = np.unique((scores + random.gumbel(size=(n, K))).argmax(1), return_inverse=True)[1]
        raw = (X + random.choice([0, 2000, 1e9], d)) * 2.0 ** random.integers(-20, 20, d)
        if y.any():
            verdicts.append(no_positive_weights_balance(with_ones(X), y))
            assert is_separated(with_ones(raw), y) == verdicts[-1]
    assert 40 < sum(verdicts) < len(verdicts) - 40


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize("optimizer", [None, mm.GradientDescent(0.1, max_steps=5), mm.SGD(0.1)])
def test_setosa_has_no_mle_whatever_the_optimizer(model, optimizer):
    X, y = load_iris(return_X_y=True)
    with pytest.warns(mm.SeparationWarning, match="no finite MLE exists.*GaussianPrior"):
        fitted = model(optimizer=optimizer).fit(X, y == 0)
    assert fitted.path_.stop_reason == "separated"
    assert np.isfinite(fitted.coef_).all()


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize("scale", [1, 1e3, 1e5])
def test_a_prior_is_the_cure(model, scale):
    X, y = load_iris(return_X_y=True)
    fitted = model(mm.GaussianPrior(scale)).fit(X, y == 0)
    pull = X.T @ ((y == 0) - fitted.predict_proba(X)[:, 1])
    assert_allclose(fitted.coef_[-1] / scale**2, pull, rtol=1e-3)


def test_real_data_sets():
    penguins = mm.datasets.penguins().dropna()
    species = pd.factorize(penguins.species)[0]
    assert is_separated(with_ones(penguins.iloc[:, 2:6]), species)
    assert not is_separated(with_ones(penguins[["bill_length_mm", "bill_depth_mm"]]), species)
    X, y = load_iris(return_X_y=True)
    assert is_separated(with_ones(X), y)
    assert not is_separated(with_ones(X[y > 0]), y[y > 0] - 1)
    X, y = load_digits(return_X_y=True)
    assert is_separated(with_ones(X), y)


@pytest.mark.parametrize(("model", "classes"), [(CLASSIFIERS[0], 2), (CLASSIFIERS[1], 4)])
def test_quasi_separation_by_one_row_names_its_column(model, classes):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"age": random.normal(size=5000), "rare": np.arange(5000) == 0})
    y = random.integers(classes, size=5000)
    with pytest.warns(mm.SeparationWarning, match="by the data: 'rare'\\."):
        table = model().fit(X, y).summary()
    rest = sm.MNLogit(y[1:], with_ones(X.age[1:])).fit(disp=False)
    others = table[table.index.get_level_values("term") != "rare"]
    assert_allclose(others, np.c_[rest.params.T.ravel(), rest.bse.T.ravel()], rtol=1e-6)


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize("overlap", [1e-2, 1e-6, 1e-9])
def test_a_thin_overlap_is_no_false_alarm(model, overlap):
    y = [0, 0, 0, 1, 1, 1]
    assert model().fit(np.c_[[-2, -1, overlap, -overlap, 1, 2]], y).path_.stop_reason == "converged"
    for gap in (0, overlap):
        with pytest.warns(mm.SeparationWarning):
            model().fit(np.c_[[-2, -1, -gap, gap, 1, 2]], y)


@pytest.mark.parametrize("far", [1e3, 1e6, 1e8])
def test_a_far_correct_point_changes_nothing(far):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 2))
    y = X[:, 0] + random.logistic(size=300) > 0
    with_outlier = mm.LogisticRegression().fit(np.vstack([X, [far, 0]]), np.append(y, True))
    assert_allclose(with_outlier.coef_, mm.LogisticRegression().fit(X, y).coef_, atol=1e-5)


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize("far", [1e5, 1e7, 1e8, 1e10])
@pytest.mark.parametrize("scale", [1, 10])
def test_a_far_correct_point_under_a_prior_is_no_cause_for_a_warning(model, far, scale):
    random = np.random.default_rng(0)
    X = random.normal(size=(40, 2))
    y = X[:, 0] + random.normal(size=40) > 0
    X[0, 0], y[0] = far, True
    with_it, without = (model(mm.GaussianPrior(scale)).fit(X[k:], y[k:]) for k in (0, 1))
    assert_allclose(with_it.summary(), without.summary(), rtol=1e-5)


def test_the_prior_must_sit_on_the_parameter_that_runs_away():
    X, four_heads, prior = with_ones([-1, 0, 1, 2]), np.ones(4), mm.GaussianPrior(1)
    assert fit(logistic.objective(X, four_heads)).separated
    assert fit(logistic.objective(X, four_heads, prior)).separated
    assert not fit(logistic.objective(X, four_heads, prior, intercept=False)).separated
