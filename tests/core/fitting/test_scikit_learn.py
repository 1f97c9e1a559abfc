import subprocess
import sys

import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mlmap_core as mm


@pytest.mark.filterwarnings("ignore::UserWarning")  # the checks' toy data is often separated
@pytest.mark.parametrize(
    "estimator",
    [
        mm.LinearRegression(),
        mm.LinearRegression(mm.GaussianPrior(1), noise_sd=1),
        mm.LinearRegression(mm.LaplacePrior(1), noise_sd=1),
        mm.LogisticRegression(),
        mm.LogisticRegression(mm.GaussianPrior(1), mm.IRLS()),
        mm.SoftmaxRegression(),
        mm.SoftmaxRegression(mm.GaussianPrior(1)),
    ],
    ids=repr,
)
def test_check_estimator(estimator):
    results = check_estimator(estimator)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    "model", [mm.LinearRegression, mm.LogisticRegression, mm.SoftmaxRegression]
)
def test_grid_search_over_priors_in_a_pipeline(model):
    X, y = load_iris(return_X_y=True)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), model()),
        {f"{model.__name__.lower()}__prior": [mm.GaussianPrior(1e-3), mm.GaussianPrior(3)]},
        cv=KFold(3, shuffle=True, random_state=0),
        error_score="raise",
    ).fit(X, y == 2 if model is mm.LogisticRegression else y)
    assert search.best_estimator_[-1].prior == mm.GaussianPrior(3)
    assert search.best_score_ > 0.9


def test_fitting_plain_arrays_loads_nothing_heavy():
    script = """
import importlib, pkgutil, sys
from mlmap_core import SeparationWarning, models
from mlmap_core.fitting.classifier_fit import fit
for module in pkgutil.iter_modules(models.__path__):
    importlib.import_module(f"mlmap_core.models.{module.name}")
print(fit(models.logistic.objective(models.objective.with_ones([1, 2]), [0, 1])).separated)
print({"sklearn", "pandas", "scipy.stats", "scipy.optimize", "matplotlib"} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["True", "set()"]
