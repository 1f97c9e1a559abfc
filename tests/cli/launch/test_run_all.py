"""After an update and Run All, her definition is in force, whatever she did to the cells."""

import copy
import json
import random
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlmap_cli.launch import editions
from mlmap_cli.launch.editions import as_handed_out, text_of
from mlmap_cli.launch.merge import BOTH_NOTE, MOVED_NOTE, merge

FORMATS = ["first releases", "format 1", "format 2", "numbered"]
CHECK = "\n\n\npractice.check({})"


def starter(name, docstring="Return it."):
    return f'def {name}():\n    """{docstring}"""\n    return "blank"{CHECK.format(name)}'


def solved(name, result='"hers"'):
    return starter(name).replace('"blank"', result)


LESSON = [
    "# The title",
    "data = 1",
    "# Write first, by hand",
    starter("first"),
    "# Between them stands this",
    "shown = data + 1",
    "# Now comes second",
    starter("second"),
    "# A summary",
]


def cell(text):
    return (new_markdown_cell if text.startswith("# ") else new_code_cell)(text)


@pytest.fixture(params=FORMATS)
def hand_out(request, tmp_path, monkeypatch):
    monkeypatch.setattr(editions, "UNLISTED_IDS", tmp_path / "ids.json")

    def hand_out(texts, *, as_update=False):
        notebook = json.loads(json.dumps(new_notebook(cells=list(map(cell, texts)))))
        ids = editions.cell_ids(texts)
        for number, each in enumerate(notebook["cells"]):
            each["id"] = str(number) if request.param == "numbered" else ids[number]
        mark = notebook["metadata"]["mlmap"] = editions.built_mark(ids)
        if as_update or request.param in ("format 2", "numbered"):
            return as_handed_out(notebook, is_built=False)
        if request.param == "first releases":
            editions.UNLISTED_IDS.write_text(json.dumps({mark["edition"]: mark.pop("ids")}))
        return notebook

    return hand_out


@pytest.fixture
def update(hand_out):
    def update(mine, texts):
        merged, _ = merge(copy.deepcopy(mine), hand_out(texts, as_update=True))
        assert len({each["id"] for each in merged["cells"]}) == len(merged["cells"])
        nbformat.validate(nbformat.reader.reads(editions.serialize(merged)))
        return merged

    return update


def texts(notebook):
    return [text_of(each) for each in notebook["cells"]]


def run_all(notebook):
    names = {"practice": SimpleNamespace(check=lambda function: function())}
    for each in notebook["cells"]:
        if each["cell_type"] == "code":
            exec(text_of(each), names)
    return names


def changed(**new_texts):
    return [new_texts.get(f"at{place}", text) for place, text in enumerate(LESSON)]


def renumber(notebook, rng=None):
    for number, each in enumerate(notebook["cells"]):
        each["id"] = f"{rng.getrandbits(32):08x}" if rng else str(number)


def test_a_solved_duplicate_takes_the_place_of_the_starter(hand_out, update):
    mine = hand_out(LESSON)
    mine["cells"][3] = cell(solved("first"))
    assert texts(update(mine, changed(at0="# A title"))) == ["# A title", *texts(mine)[1:]]
    reworded = starter("first", "Work it out.")
    merged = texts(update(mine, changed(at3=reworded)))
    assert merged == [*LESSON[:3], reworded, BOTH_NOTE, solved("first"), *LESSON[4:]]


def test_a_solution_above_the_starter_goes_below_it(hand_out, update):
    mine = hand_out(LESSON)
    mine["cells"].insert(1, cell(solved("second")))
    assert texts(update(mine, LESSON)) == [*LESSON[:8], MOVED_NOTE, solved("second"), LESSON[8]]


def test_renumbered_cells_are_known_again(hand_out, update):
    mine = hand_out(LESSON)
    mine["cells"][3]["source"] = solved("first")
    mine["cells"].insert(0, cell("# Her name"))
    renumber(mine)
    later = changed(at0="# A new heading", at3=starter("first", "Work it out."))
    merged = texts(update(mine, later))
    assert merged == ["# Her name", *later[:4], BOTH_NOTE, solved("first"), *later[4:]]


def test_a_deleted_cell_comes_back_only_if_the_lesson_changed_it(hand_out, update):
    mine = hand_out(LESSON)
    del mine["cells"][8], mine["cells"][4]
    later = changed(at8="# A better summary")
    assert texts(update(mine, later)) == later[:4] + later[5:]


def test_a_cell_stays_below_one_of_hers_that_it_needs(hand_out, update):
    mine = hand_out(LESSON)
    moved = mine["cells"].pop(3) | {"source": solved("first", "helper")}
    mine["cells"] += [cell('helper = "hers"'), moved]
    assert texts(update(mine, changed(at0="# A title"))) == ["# A title", *texts(mine)[1:]]


def test_a_blank_that_she_filled_in_another_cell_stays_filled(hand_out, update):
    mine = hand_out(["# Guess", "answer = ...", "said = answer"])
    mine["cells"][1] = cell("answer = 42")
    merged = update(mine, ["# Guess", "answer = ...  # a whole number", "said = answer"])
    assert run_all(merged)["said"] == 42


def solve_somehow(cells, name, rng):
    [place] = [n for n, each in enumerate(cells) if text_of(each) == starter(name)]
    way = rng.choice(["in place", "duplicate", "for the starter", "split", "moved", "backup"])
    if way in ("duplicate", "for the starter"):
        if way == "for the starter":
            del cells[place]
        cells.insert(rng.randrange(len(cells) + 1), cell(solved(name)))
    elif way == "split":
        halves = solved(name).split("\n\n\n")
        kept = rng.randrange(2)
        cells[place : place + 1] = [
            cells[place] | {"source": half} if number == kept else cell(half)
            for number, half in enumerate(halves)
        ]
    elif way == "moved":
        moved = cells.pop(place) | {"source": solved(name, f"for_{name}")}
        cells.insert(helper := rng.randrange(len(cells) + 1), cell(f'for_{name} = "hers"'))
        cells.insert(rng.randint(helper + 1, len(cells)), moved)
    else:
        cells[place]["source"] = solved(name)
        if way == "backup":
            cells.insert(place + rng.randrange(2), cell(starter(name)))


def rewritten(lesson, rng, edition):
    later = []
    for number, text in enumerate(lesson):
        if rng.random() < 0.4:
            text = text.replace("Return it", "Find it") if "def" in text else f"{text}  # {edition}"
        later.append(text)
        if rng.random() < 0.2:
            later.append(rng.choice(["# New {}", "new_{} = 0"]).format(f"{edition}{number}"))
    if rng.random() < 0.3:
        [place] = [n for n, text in enumerate(later) if "def first" in text]
        later.append(later.pop(place))
    return later


def test_whatever_she_did_to_the_cells(hand_out, update):
    for seed in range(60):
        rng = random.Random(seed)
        mine = hand_out(LESSON)
        deleted = rng.sample([text for text in LESSON if text.startswith("# ")], 2)
        mine["cells"] = [each for each in mine["cells"] if text_of(each) not in deleted]
        for name in ("first", "second"):
            solve_somehow(mine["cells"], name, rng)
        if seed % 3:
            renumber(mine, rng if seed % 3 == 1 else None)
        hers = [text for text in texts(mine) if text not in LESSON]

        lesson = LESSON
        for edition in (2, 3):
            lesson = rewritten(lesson, rng, edition)
            mine = update(mine, lesson)
            names, merged = run_all(mine), texts(mine)
            assert names["first"]() == names["second"]() == "hers", seed
            assert all(merged.count(text) == 1 for text in hers), seed
            assert not set(deleted) & set(merged), seed
            prose = [text for text in lesson if text.startswith("# ") and text not in deleted]
            assert [text for text in merged if text.startswith("# ")] == prose, seed
