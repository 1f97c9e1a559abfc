"""What holds for every drill of the course. Each lesson tests that its own answers are true."""

import json
import re

import pytest

from mlmap_core.practice import Blank, Drill, catalog
from mlmap_core.practice.replies import reply

ALL = [item for lesson in catalog.course("drills") for item in lesson.items]
every = pytest.mark.parametrize("drill", ALL, ids=lambda drill: drill.name)


def test_names_and_titles_tell_drills_apart():
    assert len(catalog.by_name(Drill)) == len({drill.title for drill in ALL}) == len(ALL)


@every
def test_answers_are_right_and_listed_mistakes_are_wrong(drill):
    problems = [drill.pose(seed) for seed in range(300)]
    assert len({(problem.prompt, str(problem.table)) for problem in problems}) >= 8
    assert drill.pose(7) == problems[7]
    for problem in problems:
        assert problem.solution
        for position, step in enumerate(problem.steps):
            assert problem.mark(position, str(step.answer)).status == "right"
            for mistake in step.mistakes if isinstance(step, Blank) else []:
                assert problem.mark(position, str(mistake)).slip == "listed", (problem, mistake)
        text = " ".join([problem.prompt, *problem.solution])
        assert not re.search(r"\d\.\d{7}|np\.|\bnan\b|\+ -\d|- -\d", text), text


@every
def test_every_text_is_typeset(drill):
    for seed in range(3):
        request = {"kind": "drills", "name": drill.name, "seed": seed}
        shown = [reply(request | {"type": action}) for action in ("pose", "solution")]
        for position, step in enumerate(drill.pose(seed).steps):
            for typed in getattr(step, "mistakes", "AB"):
                shown += [
                    reply(request | {"type": "mark", "position": position, "typed": str(typed)})
                ]
        text = json.dumps(shown, ensure_ascii=False, allow_nan=False)
        for html in re.findall(r'"html": "(.*?)", "markdown"', text):
            assert not re.search(r"\\\\|\$", re.sub(r'alttext=\\".*?\\"', "", html)), html
