"""`mlmap-homework exam`: the lessons' drills and derivations as paper exams, with worked keys."""

import itertools
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path
from string import ascii_uppercase
from typing import TypeVar

import numpy as np

from mlmap_cli.homework import HomeworkError, markup
from mlmap_cli.publish.chromium import find_chromium, print_to_pdf
from mlmap_core.discovery import course_folder
from mlmap_core.practice import Derivation, Drill, Problem, catalog

Kind = TypeVar("Kind", Drill, Derivation)
Paper = list[Problem | Derivation]


def draw_papers(
    lessons: Collection[int], versions: int, drills: int, derivations: int, seed: int
) -> list[Paper]:
    """Each version has the same kinds of problem, in its own order and with its own numbers."""
    if versions > len(ascii_uppercase):
        raise HomeworkError("There can be at most 26 versions, which are called A to Z.")
    folders = {
        int(source.name[:2]): source.parent.name
        for source in sorted(course_folder().glob("*/[0-9][0-9]_*.md"))
    }
    if unknown := set(lessons) - set(folders):
        raise HomeworkError(f"There is no lesson {min(unknown)}. The last is {max(folders)}.")
    rng, wanted = np.random.default_rng(seed), [folders[number] for number in sorted(lessons)]
    kinds, long = _spread(Drill, wanted, drills, rng), _spread(Derivation, wanted, derivations, rng)
    if not kinds and not long:
        raise HomeworkError("That leaves no drill or derivation to print. Choose other lessons.")
    posed = [_different_problems(drill, versions, rng) for drill in kinds]
    return [
        [
            *(posed[index][version] for index in rng.permutation(len(posed))),
            *(long[index] for index in rng.permutation(len(long))),
        ]
        for version in range(versions)
    ]


def _spread(
    kind: type[Kind], lessons: list[str], count: int, rng: np.random.Generator
) -> list[Kind]:
    """No lesson gives a second problem before each has given one."""
    everything = list(catalog.by_name(kind).values())
    shuffled = [everything[index] for index in rng.permutation(len(everything))]
    piles = [[item for of, item in shuffled if of == lesson] for lesson in rng.permutation(lessons)]
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*piles))
    return [item for item in in_turn if item][:count]


def _different_problems(drill: Drill, count: int, rng: np.random.Generator) -> list[Problem]:
    """With different answers, as far as the drill has enough of them."""
    by_answers = {}
    for _ in range(20 * count):
        problem = drill.pose(int(rng.integers(2**31)))
        by_answers[tuple(step.answer for step in problem.steps)] = problem
        if len(by_answers) == count:
            break
    return list(itertools.islice(itertools.cycle(by_answers.values()), count))


def write_papers(papers: list[Paper], title: str, folder: Path) -> list[Path]:
    """As PDFs, or with no Chromium as web pages to print. The keys have a folder of their own."""
    pages = {}
    for letter, paper in zip(ascii_uppercase, papers, strict=False):
        for name, is_key in ((f"version_{letter}", False), (f"keys/key_{letter}", True)):
            values = {"version": letter, "is_key": is_key, "letters": ascii_uppercase}
            pages[name] = markup.render("exam.html", title=title, problems=paper, **values)
    chromium = find_chromium()
    names = [f"{name}.{'pdf' if chromium else 'html'}" for name in pages]
    with tempfile.TemporaryDirectory() as scratch:
        printed = Path(scratch, "printed")
        (printed / "keys").mkdir(parents=True)
        for name, page in zip(names, markup.with_font(list(pages.values())), strict=True):
            source = Path(scratch, "page.html") if chromium else printed / name
            source.write_text(page, "utf-8")
            if chromium:
                print_to_pdf(chromium, source, printed / name)
        shutil.copytree(printed, folder)
    return [folder / name for name in sorted(names, key=lambda name: ("/" in name, name))]
