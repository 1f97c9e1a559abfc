"""How a typed line is read, typeset and evaluated."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlmap_core.practice import Derivation, Step
from mlmap_core.practice.cards.question_text import to_html
from mlmap_core.practice.formulas.typesetting import to_tex

SYMBOLS = {"N1": range(1, 9), "N0": range(1, 9), "mu": (0.1, 0.9), "lambda": (0.2, 4)}
SYMBOLS |= {"alpha": (1, 4), "beta": (1, 4), "sigma": (0.5, 2), "w": (-1, 1), "z": (-2, 2)}
DATA = {"y": (0.1, 9), "x": (-2, 2)}


def asking_for(answer, **options):
    steps = [Step("f", answer, **options)]
    defined = {"p_i": "g(w x_i)", "g": "g(z)"}
    return Derivation(name="t", prompt="", symbols=SYMBOLS, data=DATA, defined=defined, steps=steps)


# Each key is in the plainest spelling, and `test_values_agree_with_python` checks that spelling.
SPELLINGS = {
    "N1*log(mu)+N0*log(1-mu)": [
        "N1 log mu + N0 log(1-mu)",
        "N_1 ln(μ) + N_0 ln(1−μ)",
        "N₁logμ + N₀log(1-μ)",
        r"N_1\log\mu + N_0\log(1-\mu)",
        r"$\ell(\mu) = N_{1} \, \mathrm{log}\left(\mu\right) + N_{0} \cdot \ln{(1 - \mu)}$",
        "N1*np.log(mu)+N0*np.log1p(-mu)",
        "l(mu) = N1 log(mu) + N0 log(1 - mu)",
        "log L(mu) = log(mu^N1 (1-mu)^N0) = n1 log mu + n0 log(1-mu).",
        "log p(y=1|mu) = N1 Log mu + N0 log [1 - mu] + const",
    ],
    "N1/mu-N0/(1-mu)": [
        "N1/mu - N0/(1-mu) = 0",
        "0 = N1/mu + N0/(mu - 1)",
        r"\frac{\partial \ell}{\partial \mu} = \frac{N_1}{\mu} - \frac{N_0}{1-\mu}",
        r"N_1/\mu - N_0/(1-\mu) \overset{!}{=} 0",
        "ℓ′(μ) = N₁μ⁻¹ − N₀(1−μ)⁻¹",
    ],
    "(N1+alpha-1)/(n+alpha+beta-2)": [
        r"\hat\mu_{\text{MAP}} = \dfrac{N_1+\alpha-1}{n+\alpha+\beta-2}",
        "mu_MAP = [N1+α-1]/[n+α+β-2]",
    ],
    "n*log(lambda)-lambda*sum(y)": [
        r"n\log\lambda - \lambda\sum_{i=1}^n y_i",
        r"\sum\limits_{i=1}^{N} \left( \ln \lambda - \lambda y^{(i)} \right)",
        "n ln λ − λ Σᵢ₌₁ⁿ yᵢ",
        "n log lambda - lambda sum_i=1^n yi",
        "n log lambda - lambda * sum over i of y_i",
        "sum(log(lam) - lam*y[i] for i in range(n))",
        "sum_i log lambda - n lambda ybar + C",
        "log(prod(lambda*exp(-lambda*y_i)))",
        "log(lambda^n e^(-lambda sum y))",
        "len(y) * np.log(lambda_) - lambda_ * y.sum()",
    ],
    "n/sum(y)": [
        "λ̂ = n/∑yᵢ",
        "1/ybar",
        "1/ȳ",
        "lambda hat = 1 / y bar",
        r"$\dfrac{1}{\bar{y}}$",
        r"\boxed{\hat{\lambda} = \frac1{\overline y}}",
        "1 / y.mean()",
        "y.size / np.sum(y)",
        "n/lambda = sum y_i => lambda = n / sum y_i",
    ],
    "sum((y-mu)^2)/n": [
        "sum_i (y_i - mu)^2 / n",
        "1/n sum(y_i - mu)^2",
        "σ̂² = (1/n) Σ(yᵢ − μ̂)²",
        r"\hat{\sigma}^2 = \frac 1 n \sum_j (y_j - \hat{\mu})^2",
        "np.mean((y - mu)**2)",
        "((y - mu)**2).mean()",
        "np.var(y) + (ybar - mu)^2",
    ],
    "sum(x*y)/sum(x^2)": [
        "sum x_i y_i / sum x_i^2",
        "Σxᵢyᵢ/Σxᵢ²",
        "(x @ y) / (x.T @ x)",
        "np.dot(x, y) / x.dot(x)",
        r"\overline{xy} / \overline{x^2}",
    ],
    "sum((1/(1+exp(-w*x))-y)*x)": [
        "sum (p_i - y_i) x_i",
        "-Σ(yᵢ − g(wxᵢ))xᵢ",
        "sum(p_i - y_i)x_i",
        "np.sum((scipy.special.expit(w * x) - y) * x)",
        "dJ/dw = sum_i x_i (sigmoid(w x_i) - y_i)",
    ],
    "exp(-z)/(1+exp(-z))^2": ["g(1-g)", "g'(z) = g(z)(1 - g(z))", "g(z)g(-z)", "e^-z/(1+e^{-z})^2"],
    "-(n/2)*log(2*pi*sigma^2)": [
        "-n/2 log(2 pi sigma^2)",
        "−½ n log2πσ²",
        "-n log sqrt(2*np.pi*sigma2)",
        r"-\tfrac12 n \log 2\pi - n\log\sigma",
    ],
    "sum(abs(y-mu))": ["sum |y_i - mu|", r"\sum \left| \mu - y_i \right|", "sum ||y| - |mu||"],
    "mu^n*(1-mu)^(sum(y)-n)": ["prod (1-mu)^(y_i-1) mu", "Π mu (1-mu)^(y_i-1)"],
    "w-mu": ["w ← w - mu", r"w_{\text{new}} \gets w - \mu", "w = w - mu, if w > mu"],
    "mu^-n": ["prod 1/mu", "prod_i (1/mu)"],
    "max(y)": ["max_i y_i", "y_(n)", "y.max()", r"\max\{y_i\}"],
    "N1*log(N1)": ["N1 log(N1!/Gamma(N1))", r"\binom{N1}{1} (gammaln(N1+1) - lgamma(N1))"],
}


@pytest.mark.parametrize("answer", SPELLINGS)
def test_a_line_may_be_typed_in_any_style(answer):
    derivation = asking_for(answer)
    marks = {typed: derivation.mark(0, typed) for typed in SPELLINGS[answer]}
    assert {typed: mark for typed, mark in marks.items() if mark.status != "right"} == {}


@pytest.mark.parametrize(
    ("typed", "usual", "other"),
    [
        ("N1/2n", "N1*n/2", "N1/(2*n)"),
        ("log mu/2", "log(mu)/2", "log(mu/2)"),
        ("log 1-mu", "-mu", "log(1-mu)"),
        ("e^-lambda n", "n*exp(-lambda)", "exp(-lambda*n)"),
        ("prod y_i mu", "prod(y*mu)", "mu*prod(y)"),
        ("n^1/2", "n/2", "sqrt(n)"),
        ("log(1-mu)^N0", "(log(1-mu))^N0", "N0*log(1-mu)"),
        ("sum y_i - mu", "sum(y)-mu", "sum(y-mu)"),
        ("sum(x_i)^2", "(sum(x))^2", "sum(x^2)"),
        ("1/2n + mu/2sigma^2", "n/2+mu*sigma^2/2", "1/(2*n)+mu/(2*sigma^2)"),
    ],
)
def test_a_line_with_two_readings_gets_a_request_for_brackets(typed, usual, other):
    assert asking_for(usual).mark(0, typed).status == "right"
    mark = asking_for(other).mark(0, typed)
    assert (mark.status, "Add brackets" in mark.message) == ("unread", True)
    assert asking_for("beta").mark(0, typed).status == "wrong"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("N1 log(mu", "not closed"),
        ("sum_i sum_j sum_k y_i y_j y_k", "two indices"),
        ("N1)", "not opened"),
        ("N1/q", "`q` is not one"),
        ("N2/n", "`N2` is not one"),
        ("N1 + theta", "`θ` is not one"),
        ("N1 + * mu", "after `N1 +`"),
        ("N1 /", "after `N1 /`"),
        ("/ N1", "at the start"),
        ("", "Type a formula"),
        ("N1 # mu", "`#`"),
        ("1 1/2", "between `1` and `1`"),
        ("(0,5) n", "comma"),
        ("log(mu, 2)", "number of arguments"),
        (r"\sum_{i=1}^{n-1} y_i", "all of its index"),
        (r"\sum_{i=2}^n y_i", "all of its index"),
        ("y_i + ... + y_i", "dots"),
        ("n/lambda = sum y_i", "equation"),
        ("__import__('os')", "is not one"),
        ("n+" * 200 + "n", "400 characters"),
        ("n+" * 100 + "n", "150 symbols"),
        ("(" * 21 + "n" + ")" * 21, "20 deep"),
    ],
)
def test_what_cannot_be_read_is_not_wrong_and_is_told_why(typed, said):
    mark = asking_for("N1/n").mark(0, typed)
    assert (mark.status, said in mark.message) == ("unread", True), mark


@pytest.mark.parametrize("typed", ["9^9^9^9", "9!!!!", "1/0", "log(-n)", "√" * 140 + "n", "0/0 n"])
def test_a_line_with_no_value_or_a_huge_one_is_wrong(typed):
    assert asking_for("N1/n").mark(0, typed).status == "wrong"


LEAVES = st.sampled_from(["mu", "sigma", "N1", "n", "2", "0.5", "ybar", "sum(y*x)", "sum(y+mu)"])
FORMS = ["({}+{})", "({}-{})", "({}*{})", "({}/{})", "(abs({})**({}/9))", "(-{}*tanh({}))"]
FORMULAS = st.recursive(
    LEAVES, lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts), max_leaves=6
)
TARGET = asking_for("n").target(0)
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def value(text):
    with np.errstate(all="ignore"):
        return float(np.ravel(TARGET.read(text).value(TARGET.batches[2]))[0])


@QUICK
@given(FORMULAS)
def test_values_agree_with_python(formula):
    names = {name: TARGET.batches[2][name][0].item() for name in ("mu", "sigma", "N1")}
    x, y = (TARGET.batches[2][name][0].ravel() for name in ("x_i", "y_i"))
    names |= {"x": x, "y": y, "n": 5, "ybar": sum(y) / 5, "tanh": math.tanh}
    try:
        with np.errstate(all="raise"):
            expected = eval(formula, names)
    except ArithmeticError:
        return
    assert value(formula) == pytest.approx(expected, abs=1e-9)


@QUICK
@given(FORMULAS)
def test_the_preview_reads_back_as_the_same_formula(formula):
    tex = to_tex(TARGET.read(formula))
    assert value(tex) == pytest.approx(value(formula), abs=1e-9, nan_ok=True), tex
    assert "<code>" not in to_html(f"${tex}$")


PIECES = [*"()[]{}|+-*/^=,!._ 0123²ᵢ@Σ√$\\<", "**", "mu", "y", "y_j", "n", "e", "log", "sum", "g"]
PIECES += [r"\frac", r"\hat", r"\bar", ".sum()", "np.", "max", "prod", "N1", "x_i", "=>", "g("]


@settings(QUICK, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_gets_a_mark_and_a_message(typed):
    mark = FUZZED.mark(0, typed)
    assert mark.status in ("wrong", "unread") and mark.message


FUZZED = asking_for("N1 log mu + N0 log(1-mu) + alpha beta", constant_in="mu")


def test_marking_needs_no_ipython_widgets_or_scipy():
    code = """if True:
        import sys
        for name in ("IPython", "ipywidgets", "comm", "scipy", "matplotlib", "sympy", "pandas"):
            sys.modules[name] = None
        import threading
        threading.Thread = None
        from mlmap_core.practice import Derivation, Drill, catalog
        from mlmap_core.practice.replies import reply
        for kind, known in ("derivations", Derivation), ("drills", Drill):
            for name in catalog.by_name(known):
                print(reply({"type": "mark", "kind": kind, "name": name, "typed": "77"})["status"])
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stderr, "wrong" in done.stdout) == ("", True)


def test_a_prime_is_not_shrunk_into_a_power():
    assert "msup" not in to_html(r"$\ell'(w) + J''(w)$")
