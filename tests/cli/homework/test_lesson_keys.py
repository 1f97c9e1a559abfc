"""The keys to the problems at the end of each lesson. Select one with `-k 03`."""

import re

import pytest

from mlmap_cli.homework.sources import read_cells, run_cell
from mlmap_core import datasets, explore
from tools.lessons import lesson_names, source_of

NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?"


def problems_in(lesson):
    text = source_of(lesson).read_text("utf-8")
    section = re.search(r"^## Homework$(.*?)(^## |\Z)", text, re.MULTILINE | re.DOTALL)
    return re.findall(r"^(\d+)\. ", section[1], re.MULTILINE) if section else []


@pytest.mark.parametrize("lesson", [name for name in lesson_names() if problems_in(name)])
def test_the_key_answers_each_problem_and_prints_each_number_that_it_has_in_bold(lesson):
    cells, namespace = read_cells(source_of(lesson).with_name("key.md")), {}
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert re.findall(r"^## Problem (\d+)", prose, re.MULTILINE) == problems_in(lesson)
    printed = "".join(run_cell(c.source, namespace) for c in cells if c.cell_type == "code")
    bold = " ".join(re.findall(r"\*\*(.+?)\*\*", prose))
    quoted, computed = (
        set(re.findall(NUMBER, text.replace("−", "-").replace(",", ""))) for text in (bold, printed)
    )
    assert quoted and quoted <= computed, f"not printed: {quoted - computed}\n{printed}"


def test_the_key_to_lesson_09_fits_as_the_workbench_does():
    table, key, copied = datasets.diabetes(), {}, {}
    cells = read_cells(source_of("09_your_own_data").with_name("key.md"))
    imports, problem_1, *_ = (cell.source for cell in cells if cell.cell_type == "code")
    exec(f"{imports}\n{problem_1.partition('table = ')[0]}", key)
    code = explore.workbench(table, "progression", list(table)[:-1]).children[-1].code
    exec(code.partition("my_models, ")[0], copied)
    for rows in (table, table[:40]):
        scores = copied["fit_my_table"](rows, random_state=5)[1].loc["log-likelihood"]
        assert key["gain_of_the_map"](rows, 5) == pytest.approx(scores["MAP"] - scores["MLE"])
