"""`mlmap-homework report`, on records as the notebooks keep them."""

import json

from bs4 import BeautifulSoup

from mlmap_cli.homework.command import main
from mlmap_core.practice import ChoiceQuestion, Derivation, Drill, Option, add, catalog

DERIVATION, DRILL = (next(iter(catalog.by_name(kind).values()))[1] for kind in (Derivation, Drill))
HOSTILE = "<script>a()</script> $x$"


def record(option, number, exercise, line, history):
    def question(name, options, given, correct):
        first = {"given": given, "correct": correct}
        return {"name": name, "prompt": f"{name}?", "options": options, "first": first}

    questions = [
        question("Which", ["this", "that", "neither"], option, option == 1),
        question("How many", [], number, number == "3"),
    ]
    kept = {
        "version": 1,
        "questions": questions,
        "exercises": [{"name": "mle", "status": exercise, "code": {}}],
        "derivations": {DERIVATION.name: {"steps": [line]}},
        "drills": {DRILL.name: {"history": [{"clean": clean} for clean in history]}},
    }
    return json.dumps({"cells": [], "metadata": {"mlmap_record": kept}})


def test_it_counts_each_student_once_and_keeps_her_text_as_text(tmp_path, capsys):
    right, late, wrong = (
        {"typed": typed, "status": status, "wrong": tries}
        for typed, status, tries in [("a", "right", 0), ("a", "right", 2), (HOSTILE, "wrong", 1)]
    )
    files = {
        "ann/01.ipynb": record(2, "9", "not yet", wrong, []),
        "ann/01 (1).ipynb": record(1, "3", "solved", right, [True, True]),
        "bo.ipynb": record(0, "3", "solved", late, [False]),
        "cy.ipynb": record(0, HOSTILE, "not yet", wrong, []),
        "di.ipynb": '{"metadata": {"mlmap_record": {"version": 1, "questions": [3]}}}',
        "ed.ipynb": '{"metadata": {}}',
    }
    for name, text in files.items():
        (tmp_path / "week" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "week" / name).write_text(text)
    main(["report", str(tmp_path / "week")])
    said = capsys.readouterr().out
    assert "di.ipynb: it is damaged." in said and "ed.ipynb: it holds no answers." in said
    page = BeautifulSoup((tmp_path / "week_report.html").read_text("utf-8"), "html.parser")
    assert page.select("script") == []
    rows = [" ".join(row.get_text(" ").split()) for row in page.select("tr") if row.td]
    assert rows[:6] == [
        "this 2 of 3 67%",
        "✓ right that 1 of 3 33%",
        "neither 0 of 3 0%",
        "✓ right 3 2 of 3 67%",
        f"{HOSTILE} 1 of 3 33%",
        "mle 2 of 3 67%",
    ]
    assert rows[6].endswith(f"Left wrong by 1: {HOSTILE} 1 of 3 33% 1 0")
    assert rows[7].endswith(" 2 2 of 3 67%")


def test_the_right_option_is_named_even_if_nobody_chose_it(tmp_path):
    options = [Option(text, "", correct=text == "that") for text in ("this", "that", "neither")]
    add(ChoiceQuestion(name="Which", prompt="Which?", options=options))
    line = {"typed": "", "status": "open", "wrong": 0}
    (tmp_path / "ann.ipynb").write_text(record(0, "3", "solved", line, []))
    main(["report", str(tmp_path), f"--out={tmp_path / 'out.html'}"])
    page = BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser")
    assert "✓ right that 0 of 1" in " ".join(page.get_text(" ").split())
