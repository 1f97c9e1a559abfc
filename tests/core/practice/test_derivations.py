"""Marking and diagnosing a derivation's lines, posing a drill, and what the card is told."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from mlmap_core import practice
from mlmap_core.practice import Blank, ChoiceStep, Derivation, Drill, Option, Problem, Step, record
from mlmap_core.practice.replies import reply

WAITING = Derivation(
    name="waiting",
    prompt=r"Each of $n$ waiting times has the density $\lambda e^{-\lambda y}$.",
    symbols={"lambda": (0.2, 5)},
    data={"y": (0.1, 9)},
    steps=[
        Step(
            r"\ell(\lambda)",
            "n log lambda - lambda sum y_i",
            constant_in="lambda",
            mistakes={"log lambda - lambda sum y_i": "Each wait brings its own factor."},
        ),
        Step(r"\ell'(\lambda)", "n/lambda - sum y_i", hint="The sum does not depend on λ."),
        Step(r"\hat\lambda", "n / sum y_i", explanation="Long waits mean a low rate."),
        ChoiceStep("A peak?", [Option("No", "It bends."), Option("Yes", "Concave.", correct=True)]),
    ],
)
COIN = Derivation(
    name="coin",
    prompt=r"The prior is Beta($\alpha$, $\beta$).",
    symbols={
        "mu": (0.1, 0.9),
        "N1": range(1, 9),
        "N0": range(1, 9),
        "alpha": (1, 5),
        "beta": (1, 5),
    },
    defined={"n": "N1 + N0"},
    steps=[
        Step(r"p(\mu \mid D)", "mu^(N1+alpha-1) (1-mu)^(N0+beta-1)", proportional_in="mu"),
        Step(r"\hat\mu", "(N1+alpha-1)/(n+alpha+beta-2)"),
    ],
)
SOFTMAX = Derivation(
    name="softmax",
    prompt="",
    symbols={"c": (-2, 2)},
    data={"z_k": (-2, 2), "y_k": [0, 1]},
    defined={"p_k": "e^z_k / sum_j e^z_j"},
    steps=[Step("p_k", "p_k", without="c"), Step("J", "-sum_k y_k log p_k")],
)


@pytest.mark.parametrize(
    ("derivation", "position", "typed", "status"),
    [
        (WAITING, 0, "n (log lambda - lambda ybar) + sum log y_i - 7n", "right"),
        (WAITING, 0, "3 log lambda - lambda sum y_i", "wrong"),  # right for one n only
        (WAITING, 0, "n log lambda - lambda sum y_i + lambda/100000", "wrong"),
        (WAITING, 1, "n/lambda - sum y_i + 1", "wrong"),
        (WAITING, 2, "1/median(y)", "wrong"),
        (WAITING, 3, " b", "right"),
        (WAITING, 3, "A", "wrong"),
        (WAITING, 3, "AB", "unread"),
        (COIN, 0, "p ∝ mu^N1 (1-mu)^(n-N1) mu^(alpha-1) (1-mu)^(beta-1) / B(alpha, beta)", "right"),
        (COIN, 0, "-mu^(N1+alpha-1) (1-mu)^(N0+beta-1)", "wrong"),
        (COIN, 0, "mu^(N1+alpha-1) (1-mu)^(N0+beta-1) + 1", "wrong"),
        (COIN, 0, "0", "wrong"),
        (SOFTMAX, 0, r"\frac{\exp(z_k)}{\sum_{j=1}^K \exp(z_j)}", "right"),
        (SOFTMAX, 0, "np.exp(z) / np.exp(z).sum()", "right"),
        (SOFTMAX, 0, "1 / sum e^(z_j - z_k)", "right"),
        (SOFTMAX, 0, "e^(z_k + c) / sum_j e^(z_j + c)", "unread"),
        (SOFTMAX, 0, "e^z_k / sum_j e^z_k", "wrong"),
        (SOFTMAX, 0, "1/K", "wrong"),
        (SOFTMAX, 1, "sum_k y_k (log(sum_j exp z_j) - z_k)", "right"),
    ],
)
def test_only_an_equal_line_is_right(derivation, position, typed, status):
    assert derivation.mark(position, typed).status == status


@pytest.mark.parametrize(
    ("derivation", "position", "typed", "slip", "said"),
    [
        (WAITING, 0, "ln λ - n λ ȳ + 3", "listed", "Each wait"),
        (WAITING, 0, "lambda^n e^(-lambda sum y)", "log", "Take its logarithm"),
        (WAITING, 0, "lambda sum y - n log lambda", "sign", "whole line"),
        (WAITING, 0, "n log lambda - lambda y_i", "index", "$i$"),
        (WAITING, 0, "n log lambda", "term", "missing"),
        (WAITING, 0, "n log lambda - sum y", "term", "missing"),
        (WAITING, 0, "n lambda - lambda sum y", "log", r"log of $\lambda$"),
        (WAITING, 0, "n log lambda - lambda prod y", "sum", "should be a sum"),
        (WAITING, 1, "n/lambda + sum y", "sign", r"\sum"),
        (WAITING, 1, "1/lambda - sum y", "factor", "$n$, is lost"),
        (WAITING, 1, "n lambda - sum y", "reciprocal", "its reciprocal"),
        (WAITING, 1, "n/lambda - lambda sum y", "factor", "does not belong"),
        (WAITING, 1, "n log lambda - lambda sum y", "step", r"$\ell(\lambda)$"),
        (WAITING, 1, "l' = n/lambda + n ybar = n/lambda - sum y", "chain", "does not equal"),
        (WAITING, 2, "ybar", "reciprocal", "upside down"),
        (WAITING, 2, "1/sum y", "factor", "$n$ is lost"),
        (WAITING, 2, "3/ybar", "factor", "$3$ times"),
        (WAITING, 2, "(n-1)/sum y", "term", "does not belong"),
        (WAITING, 2, "n/(lambda sum y)", "parameter", r"still holds $\lambda$"),
        (COIN, 0, "mu^N1 (1-mu)^N0", "prior", "forgotten"),
        (COIN, 0, "mu^(N0+alpha-1) (1-mu)^(N1+beta-1)", "swap", "changed places"),
        (COIN, 1, "(N1+alpha-1)/(N0+beta-1)", "odds", "odds"),
        (COIN, 1, "(N1+alpha-1)/(n+alpha+beta-1)", "one", "too small"),
        (COIN, 1, "(N1+alpha^2-1)/(n+alpha^2+beta-2)", "power", r"square of $\alpha$"),
        (COIN, 1, "N1/n", "prior", "forgotten"),
        (COIN, 1, "(N1+alpha)/(n+alpha+beta)", "term", "taken off"),
        (COIN, 1, "(N1+beta-1)/(n+alpha+beta-2)", "symbol", r"\beta"),
    ],
)
def test_a_slip_is_named(derivation, position, typed, slip, said):
    mark = derivation.mark(position, typed)
    assert (mark.status, mark.slip, said in mark.message) == ("wrong", slip, True), mark


def numbers(text):
    return [float(x) for x in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def test_any_other_wrong_line_gets_a_true_small_case():
    n, *y, hers, right = numbers(WAITING.mark(2, "sum(y^3) + 7n").message)
    assert n == len(y) == 3 and all(value == round(value) for value in y)
    assert [hers, right] == pytest.approx([sum(v**3 for v in y) + 21, 3 / sum(y)], rel=1e-4)
    _, *y, start, end, hers, right = numbers(WAITING.mark(0, "lambda^3 + sum y").message)
    change = 3 * np.log(end / start) - (end - start) * sum(y)
    assert [hers, right] == pytest.approx([end**3 - start**3, change], rel=1e-4)


def test_a_wrong_log_likelihood_is_drawn_against_the_true_one():
    curves = WAITING.mark(0, "log lambda - lambda sum y").curves
    x, total = np.array(curves["x"]), sum(numbers(curves["case"])[1:])
    assert curves["hers"] == pytest.approx(np.log(x) - x * total)
    assert curves["true"] == pytest.approx(3 * np.log(x) - x * total)
    assert WAITING.mark(2, "ybar").curves is None


def test_a_step_may_have_its_own_ranges_and_definitions():
    answer = "sign(z) max(|z| - lambda, 0)"
    steps = [Step("w", answer, symbols={"z": (2, 4)}), Step("w", answer, defined={"z": "lambda/2"})]
    symbols = {"z": (-4, 4), "lambda": (0.5, 2)}
    soft = Derivation(name="soft", prompt="", symbols=symbols, steps=[*steps, Step("w", answer)])
    statuses = [[soft.mark(k, typed).status for k in range(3)] for typed in ("z - λ", "w = 0")]
    assert statuses == [["right", "wrong", "wrong"], ["wrong", "right", "wrong"]]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (Step("f", "n/q"), "`q` is not one"),
        (Step("f", "n/lambda", mistakes={"n lambda^-1": ""}), "equals the answer"),
        (Step("f", "log(-lambda)"), "no value"),
        (Step("f", "n", constant_in="mu"), "'mu' is not one"),
        (Step("f", "n", symbols={"a+b": (0, 1)}), "cannot name a symbol"),
        (Step("f", "n", symbols={"a": (1, 0)}), "range of 'a'"),
    ],
)
def test_an_authors_error_names_its_step(step, said):
    with pytest.raises(ValueError, match=f"In step 0 of 'waiting'.*{re.escape(said)}"):
        replace(WAITING, steps=[step]).mark(0, "n")


def test_a_handout_and_its_card_hold_no_answer():
    other = [replace(step, answer="n", hint="", mistakes={}) for step in WAITING.steps[:3]]
    choice = ChoiceStep("A peak?", [Option("No", "", correct=True), Option("Yes", "")])
    assert replace(WAITING, steps=[*other, choice]).handout() == WAITING.handout()
    card = practice.derivation(json.loads(json.dumps(WAITING.handout()))).card
    assert card.sheet["homework"] and "hints" not in json.dumps(card.sheet)
    read = reply({"type": "read", "step": card.sheet["steps"][2], "typed": "1/ybar"})
    assert read["formula"]["markdown"] == r"$\frac{1}{\bar{y}}$"


def test_replies_are_json_and_her_text_stays_text():
    practice.add(WAITING)
    request = {"kind": "derivations", "name": "waiting", "position": 0}
    for typed in ("<b>n</b>", "`<img>` $", "1/0", "log(-lambda)", "lambda^2"):
        result = reply(request | {"type": "mark", "typed": typed})
        assert not re.search("<(b|img)", result["message"]["html"])
        json.dumps(result, allow_nan=False)
    shown = reply(request | {"type": "show", "position": 2})
    assert (shown["status"], shown["typed"]) == ("right", "n / sum y_i")


def share(rng):
    heads, tails = rng.integers(1, 4, size=2).tolist()
    blank = Blank(
        "The MLE is", heads / (heads + tails), mistakes={tails / (heads + tails): "Tails."}
    )
    return Problem(
        prompt=f"{heads} and {tails}", steps=[blank], solution=[], given={"heads": heads}
    )


def test_a_drill_draws_again_when_a_mistake_would_be_right():
    drill = Drill(name="share", title="A share", make=share)
    prompts = {drill.pose(seed).prompt for seed in range(100)}
    assert prompts == {f"{a} and {b}" for a in (1, 2, 3) for b in (1, 2, 3) if a != b}
    stuck = Problem(prompt="", steps=[Blank("", 1, mistakes={1.001: ""})], solution=[])
    with pytest.raises(ValueError, match="'share'"):
        replace(drill, make=lambda rng: stuck).pose(0)


def test_a_blank_names_the_slip():
    blank = Blank("", 2 / 3, mistakes={1 / 3: "Tails."})
    marks = [blank.mark(typed) for typed in ("2/3", "67%", ".33", "-0.67", "0.68", "5", "two")]
    assert [mark.slip or mark.status for mark in marks] == [
        *("right", "right", "listed", "sign", "rounding", "wrong", "unread")
    ]


def test_a_drill_has_fresh_numbers_until_work_on_it_is_kept(monkeypatch):
    monkeypatch.setattr(record, "unsaved_work", {"derivations": {}, "drills": {}})
    practice.add(Drill(name="share", title="A share", make=share))
    first, second = practice.drill("share"), practice.drill("share")
    assert first.card.sheet["seed"] != second.card.sheet["seed"]
    assert repr(first) == repr(second)  # so a saved notebook does not change at each run
    first.card.work = {"drills": {"share": {"seed": 7}}}
    assert practice.drill("share").card.sheet["seed"] == 7


def test_an_error_in_a_drill_reaches_the_card_as_a_message(monkeypatch):
    practice.add(WAITING)
    card, sent = practice.derivation("waiting").card, []
    monkeypatch.setattr(card, "send", sent.append)
    practice.add(Drill(name="broken", title="", make=lambda rng: 1 / 0))
    card._handle_custom_msg({"id": "a", "type": "pose", "kind": "drills", "name": "broken"}, [])
    assert sent == [{"id": "a", "error": "ZeroDivisionError: division by zero"}]
