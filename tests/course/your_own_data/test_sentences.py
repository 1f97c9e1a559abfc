"""Each diagnosis of the workbench, over a sweep of small tables, against an independent oracle."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

pytestmark = pytest.mark.filterwarnings("error")


def random_table(random):
    """Often separated, wholly or in part; sometimes collinear, exact or short of rows."""
    n, d = random.choice([8, 14, 30, 60]), random.choice([1, 2, 3, 7])
    table = pd.DataFrame(random.normal(size=(n, d))).add_prefix("x")
    if random.random() < 0.2:
        table["total"] = table.sum(axis=1)
    if random.random() < 0.4:
        table["group"] = random.choice(list("abc"), n, p=[0.6, 0.3, 0.1])
    score = table["x0"] + random.choice([0, 0.3, 2, 2]) * random.normal(size=n)
    classes = random.choice([0, 2, 2, 3])
    return table.assign(y=pd.qcut(score, classes, labels=False).map(str) if classes else score)


def can_run_away(X, y):
    """By linear programming: the columns with a part in a direction along which ℓ never falls."""
    unit = np.eye(y.max() + 1)[:, 1:]
    leads = [np.kron(unit[own] - other, x) for x, own in zip(X, y, strict=True) for other in unit]
    leads = np.array(leads)

    def furthest(direction):
        return -linprog(-direction, -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun

    if furthest(leads.sum(axis=0)) < 1e-6:
        return []
    axes = np.eye(leads.shape[1])
    free = [j for j, axis in enumerate(axes) if max(furthest(axis), furthest(-axis)) > 1e-6]
    return sorted({j % X.shape[1] for j in free})


def names_in(text):
    return re.findall("“(.*?)”", text)


def test_every_diagnosis_agrees_with_its_oracle(workbench):
    random, bench, seen = np.random.default_rng(0), workbench(), Counter()
    for _ in range(60):
        table = random_table(random)
        bench.set(data=table, target="y", prior_scale=10 ** random.uniform(-2, 2))
        if "no class has the three" in bench.readout:
            assert table["y"].value_counts().max() < 3
            continue
        (design, _, map_), said = bench.fitted, bench.readout
        X, y = sm.add_constant(design.train.X[:, design.is_term[1:]]), design.train.y
        terms, rank = ["intercept", *design.terms], np.linalg.matrix_rank(X, tol=1e-8)
        is_linear = design.model == "linear"
        runaways = [] if is_linear else can_run_away(X, y)
        facts = {
            "cannot settle": len(X) < X.shape[1],
            "are collinear": rank < X.shape[1] <= len(X),
            "There is no MLE": bool(runaways),
            "exactly": is_linear and np.allclose(X @ np.linalg.lstsq(X, y)[0], y),
            "stopped before": False,
        }
        assert {words: words in said for words in facts} == facts, said
        seen.update(words for words in facts if facts[words])
        assert np.isfinite([map_.weights, map_.stderr]).all()  # the prior does what is promised
        if named := re.search(r"\. ([^.]*) are collinear", said):
            needless = [
                terms[j]
                for j in range(1, len(terms))
                if np.linalg.matrix_rank(np.delete(X, j, axis=1), tol=1e-8) == rank
            ]
            assert names_in(named[1]) == needless[:6]
        if named := re.search("the weights on (.*) grow", said):
            assert names_in(named[1]) == [terms[j] for j in runaways if j][:6]
            seen["partly separated"] += 1
    assert len(seen) == 5, seen


def test_the_verdict_is_the_measured_difference(workbench, survey):
    bench, verdicts = workbench(survey[:60], "passed", ["hours", "sleep", "mark"]), set()
    for seed in range(6):
        for scale in (0.02, 0.5, 30):
            bench.set(seed=seed, prior_scale=scale)
            (X, y, _), (X_test, y_test, _) = bench.fitted[0].train, bench.fitted[0].test
            mle, map_ = (
                log_loss(y_test, model.fit(X, y).predict_proba(X_test), normalize=False)
                for model in (LogisticRegression(C=C, tol=1e-10) for C in (1e12, scale**2))
            )
            verdict = "within 1" if abs(mle - map_) < 1 else "above" if map_ < mle else "below"
            gap = "" if verdict == "within 1" else f"{abs(mle - map_):.1f} "
            assert gap + verdict in bench.readout
            verdicts.add(verdict)
    assert len(verdicts) == 3
