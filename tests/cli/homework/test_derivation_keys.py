"""The assignments' derivations, against lines that SymPy works out from each model."""

import functools

import pytest
import sympy as sp

from mlmap_cli.homework import derivations, sources
from tools.submissions import assignment_sources

mu, s, N1, N0, alpha, beta = sp.symbols("mu s N1 N0 alpha beta", positive=True)
S, strength, m, w, sigma, tau = sp.symbols("S lambda m w sigma tau", positive=True)
b, x, y, n, k, u0, u1 = sp.symbols("b x_i y_i n_i k_i u0 u1")


@functools.cache
def keys():
    found = [cell for path in assignment_sources() for cell in sources.read_cells(path)]
    return {
        name: derivations._derivation(name, cell.source)
        for cell in found
        if (name := cell.metadata.get("derivation"))
    }


def pools():
    q = sp.Symbol("q")
    in_q = N1 * sp.log(1 - q) + N0 * sp.log(q)
    ell = in_q.subs(q, (1 - mu) ** s)
    return {1: ell, 2: ell.diff(mu), 3: 1 - sp.solve(in_q.diff(q), q)[0] ** (1 / s)}


def posteriors():
    prior, negative = mu ** (alpha - 1) * (1 - mu) ** (beta - 1), (1 - mu) ** s
    exponent = sp.simplify(-(1 - mu) * sp.log((prior * negative**N0).subs(alpha, 1)).diff(mu))
    return {0: prior * negative**N0, 1: exponent + 1, 3: prior * (1 - negative).subs(s, 2)}


def centred_prior():
    each, once = (y - b - w * x) ** 2 / (2 * sigma**2), (w - m) ** 2 / (2 * tau**2)
    return {
        0: f"sum({each}) + {once}",
        1: f"sum({each.diff(w)}) + {once.diff(w)}",
        2: once.diff(w, 2) / each.diff(w, 2) * x**2,
        4: f"mean({sp.solve(each.diff(b), b)[0].subs(w, m)})",
    }


def best_strength():
    mle = sp.Symbol("mle")
    estimate = (S * mle + strength * m) / (S + strength)
    bias, variance = estimate.subs(mle, w) - w, estimate.diff(mle) ** 2 * sigma**2 / S
    (best,) = sp.solve((bias**2 + variance).diff(strength), strength)
    return {0: estimate.diff(mle), 1: bias, 2: variance, 3: best}


def batches():
    dies = 1 / (1 + sp.exp(-b - w * x))
    loss = -k * sp.log(dies) - (n - k) * sp.log(1 - dies)
    return {order: f"sum({sp.factor(loss.diff(w, order))})" for order in range(3)}


def curvature():
    t, z, mu_i = sp.symbols("t z mu_i")
    dies = 1 / (1 + sp.exp(-z - t * (u0 + u1 * x)))
    along_u = (-k * sp.log(dies) - (n - k) * sp.log(1 - dies)).diff(t, 2).subs(t, 0)
    return {0: f"sum({sp.factor(along_u.subs(z, sp.log(mu_i / (1 - mu_i))))})"}


def commuter():
    """SymPy has no sum over the classes that the checker reads, so the slope is numerical."""
    ell = "log(exp(b_y + (w + {0}) x_y) / sum_k exp(b_k + (w + {0}) x_k))".format
    return {0: ell(0), 1: f"({ell('0.00001')} - {ell('(-0.00001)')}) / 0.00002"}


def ratio():
    def chances(*scores):
        return [sp.exp(score) / sum(map(sp.exp, scores)) for score in scores]

    car, _, bicycle = chances(*sp.symbols("z0:3"))
    return {0: car / bicycle, 1: chances(0, 0, 0, 0)[0], 2: chances(0, 0, 0)[0]}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("derive_mle", pools),
        ("derive_posterior", posteriors),
        ("derive_map", centred_prior),
        ("derive_error", best_strength),
        ("derive_loss", batches),
        ("derive_curvature", curvature),
        ("derive_gradient", commuter),
        ("derive_ratio", ratio),
    ],
)
def test_sympys_lines_are_right(name, lines):
    for position, line in lines().items():
        mark = keys()[name].mark(position, str(line))
        assert mark.status == "right", (position, line, mark.message)


def test_every_key_marks_itself_right():
    assert len(keys()) == 8
    for derivation in keys().values():
        for position, step in enumerate(derivation.steps):
            assert derivation.mark(position, step.answer).status == "right"
