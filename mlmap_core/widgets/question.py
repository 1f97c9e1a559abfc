"""A question card. The browser learns the answer only in reply to a commitment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import traitlets

from mlmap_core.widgets.cell_widget import CellWidget
from mlmap_core.widgets.question_text import to_html, to_markdown
from mlmap_core.widgets.web_widget import WebWidget, read_web


@dataclass(frozen=True)
class Marking:
    """How an answer fared. `explanations` has one text for each option, or one or two for a number:
    that of the right value, then that of the student's own if it is a known mistake."""

    correct: bool
    answer: int | str  # the position of the right option, or the right number as text
    explanations: Sequence[str]


class QuestionCard(WebWidget):
    _esm = read_web("dom.js", "slow_start.js", "kernel.js", "poll.js", "question.js")
    _css = read_web("question.css")

    prompt = traitlets.Unicode().tag(sync=True)
    options = traitlets.List(traitlets.Unicode()).tag(sync=True)  # empty for a number
    votes: Any = traitlets.List().tag(sync=True)  # hands counted, by round and then by option
    result = traitlets.Dict().tag(sync=True)  # empty until the student commits
    explorer = traitlets.Dict().tag(sync=True)  # what came of setting the explorer


class QuestionWidget(CellWidget):
    """Shows a prompt, takes one answer, and then explains.

    `mark` is given the position of an option (None after a show of hands) or the typed text, and
    raises ValueError for text that it cannot read. `show_case` sets the question's explorer, and
    returns whether there was one to set.
    """

    def __init__(
        self,
        prompt: str,
        options: Sequence[str],
        *,
        mark: Callable[[Any], Marking],
        show_case: Callable[[CellWidget], bool] | None = None,
    ) -> None:
        self._prompt, self._options = prompt, list(options)
        self._mark, self._show_case = mark, show_case
        self._card = QuestionCard(prompt=to_html(prompt), options=[to_html(o) for o in options])
        self._card.on_msg(self._receive)
        super().__init__([self._card])
        self.add_class("mlmap-question")

    def _receive(self, _card: QuestionCard, message: dict[str, Any], _buffers: Any) -> None:
        if message["type"] == "commit" and not self._card.result:
            self._commit(message["answer"])
        elif message["type"] == "show_case" and self._card.result:
            self._set_explorer()

    def _commit(self, given: int | str | None) -> None:
        try:
            marking = self._mark(given)
        except ValueError as error:
            self._card.send({"type": "unreadable", "reason": str(error)})
            return
        self._card.result = {
            "given": given,
            "correct": marking.correct,
            "answer": marking.answer,
            "explanations": [to_html(text) for text in marking.explanations],
        }
        self._set_explorer()

    def _set_explorer(self) -> None:
        if self._show_case is None:
            return
        try:
            self._card.explorer = {"state": "set" if self._show_case(self) else "absent"}
        except Exception as error:  # a callback's traceback would reach only the log console
            self._card.explorer = {"state": "failed", "reason": f"{type(error).__name__}: {error}"}

    def _fallback(self) -> tuple[dict[str, Any], dict[str, Any], str]:
        options = [
            f"- **{letter}.** {to_markdown(text)}"
            for letter, text in zip(ascii_uppercase, self._options, strict=False)
        ]
        paragraphs = [
            f"**Question.** {to_markdown(self._prompt)}",
            "\n".join(options),
            "*Run this cell to give your answer and see why.*",
        ]
        return {"text/markdown": "\n\n".join(filter(None, paragraphs))}, {}, repr(self)

    def __repr__(self) -> str:
        options = zip(ascii_uppercase, self._options, strict=False)
        return "\n".join([self._prompt, *(f"  {letter}. {text}" for letter, text in options)])
