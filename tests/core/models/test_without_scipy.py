"""The site checks exercises with NumPy alone, and the exercises use these formulas."""

import subprocess
import sys

import numpy as np
from numpy.testing import assert_allclose
from scipy import special

import mlmap_core as mm
from mlmap_core.numerics.special import log_gamma, xlogy


def test_the_formulas_work_where_scipy_cannot_be_imported():
    script = """
import importlib, pkgutil, sys
sys.modules["scipy"] = None
import mlmap_core as mm
from mlmap_core import models
for module in pkgutil.iter_modules(models.__path__):
    importlib.import_module(f"mlmap_core.models.{module.name}")
objective = models.logistic.objective(models.objective.with_ones([0, 0, 1, 1]), [0, 1, 0, 1])
print(
    mm.sigmoid(0), mm.logit(0.5), mm.softmax([1, 1])[0], models.bernoulli.log_likelihood(1, 4, 0),
    mm.Beta(2, 2).pdf(0.5), mm.Gamma(3, 1).pdf(1), mm.Dirichlet([1, 1, 1]).pdf([0, 0, 1]),
    mm.Gaussian(0, 1).pdf(0), models.optimizers.minimize(objective, mm.Newton()).losses[-1],
)
"""
    output = subprocess.check_output([sys.executable, "-W", "error", "-c", script], text=True)
    expected = [0.5, 0, 0.5, 0, 1.5, 0.5 / np.e, 2, (2 * np.pi) ** -0.5, 4 * np.log(2)]
    assert_allclose([float(word) for word in output.split()], expected)


def test_the_special_functions_agree_with_scipys():
    z, p = np.linspace(-700, 700, 141), np.array([0, 1e-300, 1e-9, 0.3, 1 - 1e-9, 1])
    assert_allclose(mm.sigmoid(z), special.expit(z), rtol=1e-14)
    assert_allclose(mm.logit(p), special.logit(p), rtol=1e-14)
    assert_allclose(log_gamma(np.exp(z)), special.gammaln(np.exp(z)), rtol=1e-13)
    for x in (0, 2.5, -1):
        assert_allclose(xlogy(x, p), special.xlogy(x, p), rtol=1e-14)
        assert_allclose(xlogy(x, -p, np.log1p), special.xlog1py(x, -p), rtol=1e-14)
