"""saved/coin.json is saved/coin.md as a student left it: built, edited, run and saved in JupyterLab
with mlmap 0.1.0, and so in format 1."""

import copy
import json
import random
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlmap_cli.builder.sources import read_source
from mlmap_cli.launch import editions
from mlmap_cli.launch.editions import as_handed_out, text_of
from mlmap_cli.launch.merge import BOTH_NOTE, GONE_NOTE, merge
from tools.lessons import NOTEBOOKS

SAVED = Path(__file__).with_name("saved")
SOURCE = (SAVED / "coin.md").read_text("utf-8")
QUESTION, TYPO, NOTE, COUNTS, SOLUTION, RATE = 3, 4, 5, 6, 8, 10  # places in her copy


@pytest.fixture
def hers():
    return editions.read(SAVED / "coin.json")


@pytest.fixture
def edition(tmp_path):
    def build(*corrections, source=SOURCE):
        for old, new in corrections:
            assert old in source
            source = source.replace(old, new, 1)
        (tmp_path / "coin.md").write_text(source, "utf-8")
        return as_handed_out(read_source(tmp_path / "coin.md"), is_built=True)

    return build


def updated(mine, new):
    merged, _ = merge(copy.deepcopy(mine), new)
    stored = nbformat.reader.reads(editions.serialize(merged))
    assert len({cell.id for cell in stored.cells}) == len(stored.cells)
    nbformat.validate(stored)
    return merged


def texts(notebook):
    return [text_of(cell) for cell in notebook["cells"]]


def test_lessons_are_still_built_with_the_ids_of_format_1(hers, edition):
    assert edition()["metadata"]["mlmap"]["edition"] == hers["metadata"]["mlmap"]["edition"]


def test_the_ids_of_the_first_two_releases_are_on_file():
    editions_on_file = json.loads(editions.UNLISTED_IDS.read_text())
    assert len(editions_on_file) == 12 + 14
    for edition, ids in editions_on_file.items():
        assert editions.built_edition(ids.split()) == edition


def test_a_correction_changes_that_cell_and_nothing_else(hers, edition):
    merged = updated(hers, edition(("probabilty", "probability")))
    assert "probability" in text_of(merged["cells"].pop(TYPO))
    del hers["cells"][TYPO]
    assert merged["cells"] == hers["cells"]
    assert merged["metadata"]["language_info"] == hers["metadata"]["language_info"]


def test_where_both_changed_hers_runs_last(hers, edition):
    new = edition(("The best rate.", "The rate at the peak."))
    merged = updated(hers, new)
    old = texts(hers)
    assert texts(merged) == [*old[:RATE], texts(new)[-2], BOTH_NOTE, *old[RATE:]]
    assert merged["cells"][RATE + 2]["outputs"] == hers["cells"][RATE]["outputs"]


def test_a_cell_with_no_word_in_common_is_paired_by_its_place(hers, edition):
    new = edition(("heads, tails = 6, 4\nprint(heads / (heads + tails))", "sum([1, 0]) / 2"))
    old = texts(hers)
    assert texts(updated(hers, new)) == [*old[:COUNTS], "sum([1, 0]) / 2", BOTH_NOTE, *old[COUNTS:]]


def test_her_solution_follows_an_exercise_that_was_moved_and_reworded(hers, edition):
    exercise = SOURCE[
        SOURCE.index("```{code-cell} ipython3\ndef poisson") : SOURCE.index("That is")
    ]
    moved = exercise.replace("The best rate.", "Find it.").replace("counts", "ys")
    merged = texts(
        updated(hers, edition((exercise, "+++\n\n"), ("The likel", f"{moved}The likel")))
    )
    assert "Find it." in merged[TYPO]
    assert merged[TYPO + 1 : TYPO + 3] == [BOTH_NOTE, texts(hers)[RATE]]


def test_another_exercise_in_the_same_place_is_not_a_version_of_hers(hers, edition):
    merged = texts(updated(hers, edition(*[("poisson_mle", "geometric_mle")] * 2)))
    assert merged[RATE : RATE + 2] == [GONE_NOTE, texts(hers)[RATE]]
    assert "geometric_mle" in merged[RATE + 2]


def test_answers_outlast_the_cell_that_asks(hers, edition):
    record = {"version": 99, "questions": [{"name": "four_heads", "first": "1"}]}
    hers["metadata"]["mlmap_record"] = record
    merged = updated(hers, edition(('"four_heads")', '"four_heads", poll=True)')))
    assert merged["metadata"]["mlmap_record"] == record
    assert "poll=True" in text_of(merged["cells"][QUESTION])
    assert merged["cells"][QUESTION]["outputs"] == hers["cells"][QUESTION]["outputs"]

    merged = updated(hers, edition(("four_heads", "flat_prior")))
    assert merged["metadata"]["mlmap_record"] == record
    assert merged["cells"][QUESTION]["outputs"] == []


def test_a_second_update_repeats_no_note_and_restores_nothing_she_deleted(hers, edition):
    first = ("The best rate.", "The rate at the peak.")
    once = updated(hers, edition(first))
    del once["cells"][-1]
    twice = updated(once, edition(first, ("probabilty", "probability")))
    assert texts(twice) == [text.replace("probabilty", "probability") for text in texts(once)]


def test_a_cell_that_was_cut_and_pasted_is_not_doubled(hers, edition):
    hers["cells"][2]["id"] = "pasted"
    assert len(updated(hers, edition(("probabilty", "probability")))["cells"]) == len(hers["cells"])


def test_slides_follow_the_lesson_unless_she_changed_them(hers, edition):
    hers["cells"][0]["metadata"]["slideshow"]["slide_type"] = "notes"
    cells = updated(hers, edition(*[('["slide"]', '["fragment"]')] * 2))["cells"]
    assert [cells[i]["metadata"]["slideshow"]["slide_type"] for i in (0, 2)] == [
        "notes",
        "fragment",
    ]


def test_a_copy_that_was_never_opened_gets_the_new_pictures():
    old = editions.read(NOTEBOOKS / "00_start_here.ipynb")
    new = as_handed_out(copy.deepcopy(old), is_built=True)
    for cell in old["cells"]:
        cell.get("outputs", []).clear()
    assert updated(old, new)["cells"] == new["cells"] != old["cells"]


def revised(cells, rng, author):
    """Cells edited, deleted and added at random."""
    result = []
    for number, cell in enumerate(copy.deepcopy(cells)):
        if rng.random() < 0.2:
            cell["source"] += f" {author} edit {number}"
        if rng.random() < 0.9:
            result.append(cell)
        if rng.random() < 0.15:
            result.append(rng.choice([new_code_cell, new_markdown_cell])(f"{author} new {number}"))
    return result


@pytest.mark.parametrize("ids", ["format 1", "stable", "changing", "none"])
def test_no_writing_of_hers_is_lost_and_no_correction_is_missed(ids):
    def publish(cells):
        cells = copy.deepcopy(cells)
        for cell, digest in zip(cells, editions.cell_ids(map(text_of, cells)), strict=True):
            if ids == "none":
                del cell["id"]
            elif ids != "stable":
                cell["id"] = digest if ids == "format 1" else f"{rng.getrandbits(32):x}"
        return {**new_notebook(metadata={"mlmap": {"edition": "1"}}), "cells": cells}

    for seed in range(40):
        rng = random.Random(seed)
        makers = rng.choices([new_code_cell, new_markdown_cell], k=12)
        cells = [make(f"text {rng.randrange(20)}") for make in makers]  # some texts repeat
        mine = publish(cells)
        if ids != "format 1":
            mine = as_handed_out(mine, is_built=False)
        mine["cells"] = revised(mine["cells"], rng, "student")
        later = revised(cells, rng, "author")
        if seed % 2:
            later.insert(0, later.pop())
        new = as_handed_out(publish(later), is_built=False)

        merged = texts(updated(mine, new))
        for notebook, author in [(mine, "student"), (new, "author")]:
            written = sorted(text for text in texts(notebook) if author in text)
            assert sorted(text for text in merged if author in text) == written, seed
        remaining = iter(texts(new))
        lesson = [text for text in merged if "student" not in text and "updated" not in text]
        assert all(text in remaining for text in lesson), seed  # in the lesson's order
