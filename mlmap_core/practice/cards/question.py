"""A question card. The browser learns the answer only in reply to a commitment."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from string import ascii_uppercase
from typing import Any

import traitlets

from mlmap_core.practice import record
from mlmap_core.practice.cards.question_link import Case, ExplorerLink
from mlmap_core.practice.cards.question_text import literal_markdown, to_html, to_markdown
from mlmap_core.widgets.cell_widget import MARKER_MIMETYPE, CellWidget
from mlmap_core.widgets.web_widget import JS, WebWidget, read_module

Given = int | str | None  # the position of an option, typed text, or None after a show of hands


@dataclass(frozen=True)
class Wording:
    """A question as its author wrote it. `edition` changes with anything that alters its sense."""

    name: str
    edition: str
    prompt: str
    options: list[str]  # empty for a number
    hint: str  # at the format of a number


@dataclass(frozen=True)
class Marking:
    """How an answer fared. `explanations` has one text for each option, or one or two for a number:
    that of the right value, then that of the student's own if it is a known mistake."""

    correct: bool
    answer: int | str  # the position of the right option, or the right number as text
    explanations: Sequence[str]


class QuestionCard(WebWidget):
    """js/question/main.js says what the card expects of each trait and message."""

    _esm = read_module(JS / "question" / "main.js")
    _css = (JS / "question" / "question.css").read_text(encoding="utf-8")

    wording = traitlets.Dict().tag(sync=True)
    html = traitlets.Dict().tag(sync=True)
    result = traitlets.Dict().tag(sync=True)
    explorer = traitlets.Dict().tag(sync=True)
    entries: Any = traitlets.List().tag(sync=True)


class QuestionWidget(CellWidget):
    """Shows a prompt, takes an answer, and then explains.

    `mark` raises ValueError for text that it cannot read. `case` is for the question's explorer.
    """

    def __init__(
        self, wording: Wording, mark: Callable[[Any], Marking], case: Case | None = None
    ) -> None:
        self._wording, self._mark = wording, mark
        self._link = case and ExplorerLink(case, self, self._show_link)
        entries = [entry for entry in record.answers() if entry["name"] == wording.name]
        texts = [wording.prompt, *wording.options]
        texts += [text for entry in entries for text in (entry["prompt"], *entry["options"])]
        self._card = QuestionCard(
            wording=asdict(wording),
            html={text: to_html(text) for text in texts},
            result=self._earlier_result(entries),
            explorer={"state": "idle"} if case else {},
            entries=record.unsaved_answers.get(wording.name, []),
        )
        self._card.on_msg(self._receive)
        self._card.observe(self._remember, "entries")
        super().__init__([self._card])
        self.add_class("mlmap-question")

    def _earlier_result(self, entries: list[record.Entry]) -> dict[str, Any]:
        """Sent with the card, which during Run All would otherwise wait for the last cell."""
        for entry in entries:
            if entry["edition"] == self._wording.edition and entry.get("latest"):
                with contextlib.suppress(LookupError, TypeError, ValueError):  # a damaged file
                    return self._result(entry["latest"]["given"])
        return {}

    def _remember(self, change: dict[str, Any]) -> None:
        record.unsaved_answers[self._wording.name] = change["new"]

    def _receive(self, _card: QuestionCard, message: dict[str, Any], _buffers: Any) -> None:
        kind = message["type"]
        if kind in ("commit", "recall"):
            reply = {"request": message.get("request")}
            try:
                self._card.result = reply | self._result(message["answer"])
            except ValueError as error:
                self._card.result = reply | {"unreadable": str(error)}
                return
        if self._link and kind in ("commit", "show_case"):
            self._link.connect(message.get("cells", []))
        elif self._link and kind == "withdraw":
            self._link.disconnect()
            self._show_link({"state": "idle"})

    def _result(self, given: Given) -> dict[str, Any]:
        marking = self._mark(given)
        return {
            "given": given,
            "correct": marking.correct,
            "answer": marking.answer,
            "explanations": [to_html(text) for text in marking.explanations],
            "feedback": _feedback(given, marking),
        }

    def _show_link(self, state: dict[str, Any]) -> None:
        self._card.explorer = state

    def close(self) -> None:
        if self._link:
            self._link.disconnect()
        super().close()

    def _fallback(self) -> tuple[dict[str, Any], dict[str, Any], str]:
        wording = self._wording
        options = [
            f"- **{letter}.** {to_markdown(text)}"
            for letter, text in zip(ascii_uppercase, wording.options, strict=False)
        ]
        paragraphs = [
            f"**Question.** {to_markdown(wording.prompt)}",
            "\n".join(options),
            "*Run this cell to give your answer and see why.*",
        ]
        data = {
            "text/markdown": "\n\n".join(filter(None, paragraphs)),
            MARKER_MIMETYPE: {"question": {"name": wording.name, "edition": wording.edition}},
        }
        return data, {}, repr(self)

    def __repr__(self) -> str:
        options = zip(ascii_uppercase, self._wording.options, strict=False)
        return "\n".join([self._wording.prompt, *(f"  {x}. {text}" for x, text in options)])


def _feedback(given: Given, marking: Marking) -> str:
    """The verdict in Markdown, which the notebook keeps for a reader with no kernel."""
    texts = [to_markdown(text) for text in marking.explanations]
    if isinstance(marking.answer, str):
        right, why = marking.answer, texts[0]
        wrong = f"**Not {literal_markdown(str(given).strip())}.** {''.join(texts[1:])}"
    else:
        right, why = ascii_uppercase[marking.answer], texts[marking.answer]
        wrong = f"**Not {ascii_uppercase[given]}.** {texts[given]}" if type(given) is int else ""
    if marking.correct:
        return f"**Yes, it is {right}.** {why}"
    return f"{wrong}\n\n**It is {right}.** {why}".strip()
