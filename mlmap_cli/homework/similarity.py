"""Work that matches the key or a classmate's. It is for a person to judge, and costs no points.

Two texts are compared by the runs of consecutive words that they share. Runs that are in the
handout are left out, and so are answers too short to tell a copy from a coincidence.
"""

import builtins
import keyword
import re
from dataclasses import dataclass

from nbformat import NotebookNode

from mlmap_cli.homework import cells
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.grading import Result

RUN = 8  # words, or tokens of code
_TOKEN = re.compile(r"\.?[^\W\d]\w*|\d+|\S")
_PYTHON = {*keyword.kwlist, *vars(builtins)}


@dataclass(frozen=True)
class _Passage:
    what: str
    runs: frozenset[int]
    fewest_shared: int
    least_share: float  # of the runs of the shorter of the two


def flag_matches(assignment: Assignment, results: list[Result]) -> None:
    """Students graded from an earlier export count too, under their folders' names."""
    handout = assignment.read("release")
    by_folder = {result.key: result for result in results if result.parts}
    key = _passages(assignment.read("source"), handout)
    work = {s: _passages(assignment.read("submitted", s), handout) for s in assignment.students()}
    # Two who match the key match each other, and that is no news.
    from_the_key = {folder: _matching(passages, key) for folder, passages in work.items()}
    for folder, result in by_folder.items():
        if from_the_key[folder]:
            result.look_at.append(_sentence("the key", key, from_the_key[folder]))
        for other in sorted(work.keys() - {folder}):
            classmate = by_folder.get(other)
            if classmate and classmate.uploads[0].label == result.uploads[0].label:
                continue  # they handed in as a group
            if shared := _matching(work[folder], work[other]) - from_the_key[folder]:
                name = classmate.student.name if classmate else other
                result.look_at.append(_sentence(name, key, shared))


def _sentence(whose: str, key: dict[str, _Passage], names: set[str]) -> str:
    return f"Matches {whose} in {', '.join(key[name].what for name in key if name in names)}."


def _matching(one: dict[str, _Passage], other: dict[str, _Passage]) -> set[str]:
    def matches(a: _Passage, b: _Passage) -> bool:
        shorter = min(len(a.runs), len(b.runs))
        return len(a.runs & b.runs) >= max(a.fewest_shared, a.least_share * shorter)

    return {name for name in one if name in other and matches(one[name], other[name])}


def _passages(notebook: NotebookNode, handout: NotebookNode) -> dict[str, _Passage]:
    """Each written answer with the text that she added after it, and all her code as one."""
    given_code = _code_tokens(handout.cells)
    known = _PYTHON | set(given_code)

    def shape(tokens: list[str]) -> frozenset[int]:
        """Renaming a variable of her own changes nothing."""
        return _runs(["_" if t.isidentifier() and t not in known else t for t in tokens])

    hers = [cell for cell in notebook.cells if cells.is_hers(cell)]
    code = shape(_code_tokens(hers)) - shape(given_code)
    passages = {"": _Passage("the code", code, fewest_shared=80, least_share=0.7)}
    texts: list[tuple[NotebookNode, list[str]]] = []
    for cell in hers:
        if cells.is_written_answer(cell):
            texts.append((cell, []))
        if texts and cell.cell_type == "markdown":
            texts[-1][1].extend(_words(cell.source.partition("**Rubric.**")[0]))
    given_text = _runs(_words(" ".join(cell.source for cell in handout.cells)))
    for cell, words in texts:
        what = f"“{cell.metadata.title}”"
        passages[cell.id] = _Passage(what, _runs(words) - given_text, 10, 0.4)
    return passages


def _code_tokens(content: list[NotebookNode]) -> list[str]:
    code = "\n".join(cell.source for cell in content if cell.cell_type == "code")
    return _TOKEN.findall(re.sub(r'(?s:""".*?""")|#.*', "", code))


def _words(text: str) -> list[str]:
    """Without the formulas, which right answers have in common."""
    return re.findall(r"[^\W\d]+", re.sub(r"\$\$?[^$]*\$\$?|\(data:\S*", " ", text).casefold())


def _runs(words: list[str]) -> frozenset[int]:
    return frozenset(hash(tuple(words[i : i + RUN])) for i in range(len(words) - RUN + 1))
