"""`mlmap-homework exam`."""

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from mlmap_cli.homework import exam
from mlmap_cli.homework.command import main
from mlmap_cli.homework.course import Settings
from mlmap_cli.publish.formulas import unreadable
from mlmap_core.practice import Derivation, Drill, Problem, catalog


def test_the_versions_have_like_problems_with_other_answers():
    papers = exam.draw_papers(range(1, 9), versions=3, drills=8, derivations=2, seed=1)
    drills = [[p for p in paper if isinstance(p, Problem)] for paper in papers]
    assert [len(paper) for paper in papers] == [10] * 3 and len(drills[0]) == 8
    assert len({frozenset(d.name for d in paper[8:]) for paper in papers}) == 1
    posed = {(p.prompt, str(p.table), str(p.given)) for each in drills for p in each}
    assert len(posed) == 24


def test_only_the_chosen_lessons_are_asked():
    (paper,) = exam.draw_papers({1, 4}, versions=1, drills=0, derivations=2, seed=1)
    lessons = {catalog.by_name(Derivation)[each.name][0] for each in paper}
    assert lessons == {"likelihood_and_mle", "linear_regression"}


def test_every_problem_typesets_and_only_the_key_has_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(exam, "find_chromium", lambda: None)
    paper = [item.pose(1) for _, item in catalog.by_name(Drill).values()]
    paper += [item for _, item in catalog.by_name(Derivation).values()]
    pages = [path.read_text("utf-8") for path in exam.write_papers([paper], "<T>", tmp_path / "e")]
    assert unreadable("".join(pages)) == []
    asked, key = (BeautifulSoup(page, "html.parser") for page in pages)
    assert asked.h1.text == "<T>, version A" and asked.select(".key, li b") == []
    for problem, question, answer in zip(
        paper, asked.select(".problem"), key.select(".problem"), strict=True
    ):
        assert question.select(".room, ol[type=A]")
        assert all(step.select(".key, b") for step in answer.select("ol > li"))
        assert len(answer.select("ol > li")) == len(problem.steps)


def test_it_prints_into_the_course_folder_and_overwrites_no_key(tmp_path):
    (earlier := tmp_path / "exams" / "1").mkdir(parents=True)
    main(["exam", "--lessons=1-2,4", "--drills=1", "--derivations=1", f"--course={tmp_path}"])
    assert list(earlier.iterdir()) == [] and (tmp_path / "nbgrader_config.py").exists()
    assert Settings.of(tmp_path).seeds["exams/2"] > 2**80
    for file, heading in (("version_A", "Exam, version A"), ("keys/key_A", "key to version A")):
        pages = PdfReader(tmp_path / "exams" / "2" / f"{file}.pdf").pages
        text = " ".join(" ".join(page.extract_text() for page in pages).split())
        assert heading in text and "Problem 2" in text and "Problem 3" not in text


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--lessons=1-40", "There is no lesson"), ("--lessons=0", "no drill or derivation")],
)
def test_lessons_with_nothing_to_print_are_refused(tmp_path, option, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["exam", option, f"--course={tmp_path}"])
