import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import mlmap_core as mm
from mlmap_core import practice
from mlmap_core.practice import ChoiceQuestion, NumberQuestion, Option, catalog
from mlmap_core.practice.cards.question_text import to_html, to_markdown
from mlmap_core.practice.questions import Question
from mlmap_core.typed_numbers import read_number
from tools.lessons import REPOSITORY


class Dial(mm.Scene):
    presets = {"high": {"a": 9}}
    a = mm.Slider("a", 0, 9)
    b = mm.Slider("b", 0, 9)

    def plot(self, p, figure):
        figure.panel(xlim=(0, 1), ylim=(0, 1))

    def describe(self, p):
        return "A dial."


def dial(a=1, b=1):
    return mm.Explorer(Dial(), dial, a=a, b=b)


def ask_choice(right=1, **options):
    offered = [Option(f"${i}$", f"secret {i}", correct=i == right) for i in range(3)]
    practice.add(ChoiceQuestion(name="pick", prompt="Which?", options=offered, **options))
    return practice.question("pick")


def ask_number(answer=6 / 19, **options):
    practice.add(
        NumberQuestion(name="guess", prompt="How?", answer=answer, explanation="secret", **options)
    )
    return practice.question("guess")


def sent_to_browser(widget):
    data, _ = widget._repr_mimebundle_()
    del data["application/vnd.jupyter.widget-view+json"]
    state = widget.card.get_state()
    del state["layout"], state["own_id"]
    return json.dumps([data, state]).replace(widget.question.edition, "")


def test_nothing_but_a_digest_reaches_the_browser_that_depends_on_the_answer():
    for one, other in [(ask_choice(0), ask_choice(2)), (ask_number(1), ask_number(2))]:
        assert sent_to_browser(one) == sent_to_browser(other)
        assert "secret" not in sent_to_browser(one)


def test_without_a_kernel_the_question_reads_as_text():
    data, _ = ask_choice()._repr_mimebundle_()
    assert "Which?\n\n- **A.** $0$\n- **B.** $1$\n- **C.** $2$" in data["text/markdown"]
    assert data["text/plain"] == "Which?\n  A. $0$\n  B. $1$\n  C. $2$"


def test_an_edition_changes_with_the_sense_of_an_answer_and_with_nothing_else():
    def edition(texts="ab", right="a", prompt="?", why="x", **rest):
        options = [Option(text, why, correct=text == right) for text in texts]
        return ChoiceQuestion(name="q", prompt=prompt, options=options, **rest).edition

    changed = [edition("ba"), edition("ac"), edition(right="b"), edition(prompt="!")]
    assert len({edition(), *changed}) == 5
    assert edition(why="y", explorer="dial") == edition() == "20bb62d9e158"  # as in saved files
    numbers = [ask_number(answer).question.edition for answer in (0.3, 0.1 + 0.2, 0.4)]
    assert numbers[0] == numbers[1] != numbers[2]


@pytest.mark.parametrize(
    ("values", "tolerance", "hint", "example"),
    [
        ([40, 20], 0.5, "A whole number", "12"),
        ([12], 0.5, "A whole number", "25"),
        ([1, 0.5], 0.005, "A fraction, or 2 decimals", "0.35, 7/20 or 35%"),
        ([0.6], 0.05, "A fraction, or 1 decimal", "0.35, 7/20 or 35%"),
        ([1.609], 0.001, "A fraction, or 3 decimals", "2.25 or 9/4"),
        ([-0.5], 0, "An exact number or fraction", "2.25 or 9/4"),
    ],
)
def test_the_hint_at_the_format_suits_the_answer(values, tolerance, hint, example, commit):
    answer, *mistakes = values
    widget = ask_number(answer, tolerance=tolerance, mistakes=dict.fromkeys(mistakes, "no"))
    assert widget.card.wording["hint"] == hint
    assert commit(widget, "?")["result"]["unreadable"] == f"Type one number, such as {example}."


def test_an_answer_rounded_as_the_hint_says_is_right(commit):
    random = np.random.default_rng(0)
    for answer, tolerance in zip(random.normal(size=30), np.logspace(-4, -1, 30), strict=True):
        widget = ask_number(answer, tolerance=tolerance)
        decimals = re.search(r"\d", widget.card.wording["hint"])[0]
        assert commit(widget, f"{answer:.{decimals}f}")["result"]["correct"]


@pytest.mark.parametrize(
    "typed", ["6/19", "0.316", "0,316", "31.6%", " 31,6 % ", ".32", "6 / 19", "3.16E-1", "+0.316"]
)
def test_a_number_may_be_typed_in_many_ways(typed, commit):
    result = commit(ask_number(), typed)["result"]
    assert (result["correct"], result["answer"]) == (True, "0.3158")


def test_both_roundings_of_a_half_pass_and_the_next_fails(commit):
    marks = [commit(ask_number(0.125), t)["result"]["correct"] for t in ("0.12", "0.13", "0.131")]
    assert marks == [True, True, False]


def test_an_answer_computed_with_numpy_gives_a_result_that_can_be_sent(commit):
    assert commit(ask_number(np.float64(0.5)), "0.5")["result"]["correct"] is True


def test_only_a_known_wrong_number_gets_its_own_explanation(commit):
    def explained(typed):
        return commit(ask_number(mistakes={0.6: "MLE"}), typed)["result"]["explanations"]

    assert explained("60%") == ["secret", "MLE"]
    assert explained("0.7") == ["secret"]


def test_a_wrong_number_that_is_not_listed_still_gets_the_worked_explanation(commit):
    for name, (_, asked) in catalog.by_name(Question).items():
        if isinstance(asked, NumberQuestion):
            result = commit(practice.question(name), "-987654")["result"]
            assert not result["correct"] and asked.explanation
            assert result["explanations"] == [to_html(asked.explanation)]
            assert result["feedback"].endswith(to_markdown(asked.explanation))


def test_marking_needs_only_numpy_and_pure_python():
    script = """
import sys
sys.modules.update(dict.fromkeys(
    ["IPython", "ipywidgets", "anywidget", "comm", "traitlets", "scipy", "matplotlib", "pandas"]
))
from mlmap_core.practice import ChoiceQuestion, NumberQuestion, Option
number = NumberQuestion(name="n", prompt="?", answer=0.25, explanation="!")
options = [Option("a", "No."), Option("b", "Yes.", correct=True)]
choice = ChoiceQuestion(name="c", prompt="?", options=options)
print([marking.correct for marking in (*map(number.mark, ["1/4", "1"]), *map(choice.mark, [0, 1]))])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "[True, False, False, True]", run.stderr


def test_a_typographic_minus_is_a_minus():
    assert read_number("− 1/4") == -0.25


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(typed, "Type one number") for typed in ("", "half", "1+1", "1 1/2", "nan", "abs(1)")],
        pytest.param("1" + " " * 10**6, "at most 100 characters", id="long"),
        ("1/0", "divides by zero"),
        ("1e999", "too large"),
        ("1,000", "Type 1.000 or 1000"),
    ],
)
def test_an_unreadable_number_names_the_cause_and_reveals_nothing(typed, cause, commit):
    with pytest.raises(ValueError, match=cause):
        read_number(typed)
    assert commit(ask_number(), typed)["result"].keys() == {"request", "unreadable"}


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        ({"params": {"a": 4}}, (4, 1)),
        ({"preset": "high"}, (9, 1)),
        ({"preset": "high", "params": {"b": 2}}, (9, 2)),
    ],
)
def test_the_reveal_sets_the_next_explorer_from_its_defaults(case, settings, commit):
    earlier = dial(5, 5)
    widget = ask_choice(explorer="dial", **case)
    following = dial(5, 5)
    commit(widget, 0)
    assert (following.params.a, following.params.b) == settings
    assert earlier.params.a == 5


def test_a_case_that_the_explorer_refuses_is_reported_beside_the_answer(commit):
    dial()
    state = commit(ask_choice(explorer="dial", params={"c": 4}), 1)
    assert state["result"]["correct"]
    assert "no parameter 'c'" in state["explorer"]["reason"]


def test_every_formula_of_the_course_becomes_mathml():
    formulas = []
    for _, asked in catalog.by_name(Question).values():
        texts = [asked.prompt, getattr(asked, "explanation", "")]
        texts += getattr(asked, "mistakes", {}).values()
        texts += [t for o in getattr(asked, "options", []) for t in (o.text, o.explanation)]
        formulas += ElementTree.fromstring(f"<p>{to_html(' '.join(texts))}</p>").findall(
            "*[@class]"
        )
    assert len(formulas) > 100
    for (formula,) in formulas:
        assert formula.tag == "math", formula.text
        assert not re.search(r"\\|&#", "".join(formula.itertext())), formula.get("alttext")


def test_text_stays_text():
    assert to_html("<b> `a<b`") == "&lt;b&gt; <code>a&lt;b</code>"
    page = ElementTree.fromstring(to_html(r"$x<1 \text{<b>&amp;} \href{u}{y} \style{a:b}{z}$"))
    assert "".join(page.itertext()) == "x<1<b>&amp;yz"
    assert {name for node in page.iter() for name in node.attrib} == {"class", "alttext"}
    assert "<code>&lt;x^</code>" in to_html("$<x^$")
    assert "mlmap-math" not in to_html("between $5 and $10, or $5-$10")
    assert to_markdown("*a* <b> $x_1$ `y_1`") == r"\*a\* &lt;b&gt; $x_1$ `y_1`"


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: ask_choice(right=None), "exactly one"),
        (lambda: ChoiceQuestion(name="q", prompt="?", options=[]), "two to six"),
        (lambda: ask_choice(params={"a": 1}), "no explorer"),
        (lambda: ask_number(mistakes={0.315: "near"}), "would count as right"),
        (lambda: ask_number(float("nan")), "finite"),
        (lambda: practice.add([]), "was given a list"),
        (lambda: (ask_number(), practice.question("Gues")), "Did you mean `guess`"),
    ],
)
def test_an_authors_slip_is_named(write, cause):
    with pytest.raises((ValueError, TypeError, LookupError), match=cause):
        write()


def test_the_examples_in_the_manual_work(notes, commit):
    manual = (REPOSITORY / "docs" / "writing-practice.md").read_text(encoding="utf-8")
    namespace = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), namespace)
    state = commit(practice.question("five_tails"), 1)
    assert state["result"]["correct"] and state["explorer"] == {"state": "set"}
    for typed in ("2/7", "0.286", "0,286", "28.6%", "2.86e-1"):
        assert commit(practice.question("two_in_seven"), typed)["result"]["correct"]
