"""What holds for every derivation of the course. Each lesson tests that its own keys are true."""

import json
import re
from collections import Counter

import pytest

from mlmap_core.practice import Derivation, Step, catalog
from mlmap_core.practice.derivations import listed
from mlmap_core.practice.formulas.typesetting import to_tex
from mlmap_core.practice.replies import reply, rich

ALL = [item for lesson in catalog.course("derivations") for item in lesson.items]
every = pytest.mark.parametrize("derivation", ALL, ids=lambda derivation: derivation.name)


def formulas(derivation):
    return [(k, step) for k, step in enumerate(derivation.steps) if isinstance(step, Step)]


def test_names_and_titles_tell_derivations_apart():
    assert len(catalog.by_name(Derivation)) == len(ALL)
    assert max(Counter(derivation.title for derivation in ALL).values()) == 1
    assert all(derivation.title for derivation in ALL)


@every
def test_each_key_is_right_as_typed_and_as_typeset(derivation):
    for position, step in enumerate(derivation.steps):
        assert derivation.mark(position, step.answer).status == "right"
    for position, step in formulas(derivation):
        line = f"{step.left} = {to_tex(derivation.target(position).answer)}"
        assert derivation.mark(position, line).status == "right", line


@every
def test_each_listed_mistake_gets_its_own_message(derivation):
    for position, step in formulas(derivation):
        for mistake, message in step.mistakes.items():
            mark = derivation.mark(position, mistake)
            assert (mark.status, mark.message) == ("wrong", message), mistake


@every
def test_a_doubled_or_negated_key_is_wrong_and_named(derivation):
    for position, step in formulas(derivation):
        for form in ["-({})"] if step.proportional_in else ["-({})", "2*({})"]:
            mark = derivation.mark(position, form.format(step.answer))
            assert step.answer == "0" or (mark.status == "wrong" and mark.slip), (form, step.answer)


@every
def test_each_button_inserts_its_symbol(derivation):
    sheet = reply({"type": "pose", "kind": "derivations", "name": derivation.name})
    for step in sheet["steps"]:
        for button in step["buttons"]:
            read = reply({"type": "read", "step": step, "typed": button["insert"]})
            assert read == {"formula": button["label"]}


@every
def test_every_text_is_typeset(derivation):
    texts = [derivation.worked(position) for position in range(len(derivation.steps))]
    for step in derivation.steps:
        texts += [*listed(step.hint), *(o.explanation for o in getattr(step, "options", []))]
        texts += [step.explanation, *step.mistakes.values()] if isinstance(step, Step) else []
    shown = rich({"lines": texts, **derivation.handout()})
    for html in re.findall(r'"html": "(.*?)", "markdown"', json.dumps(shown, ensure_ascii=False)):
        assert not re.search(r"\\\\|\$", re.sub(r'alttext=\\".*?\\"', "", html)), html
