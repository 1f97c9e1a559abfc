"""A question card. The browser learns the answer only in reply to a commitment."""

import contextlib
from string import ascii_uppercase
from typing import Any

import traitlets

from mlmap_core.practice import catalog, record
from mlmap_core.practice.cards.question_link import ExplorerLink
from mlmap_core.practice.cards.question_text import literal_markdown, to_html, to_markdown
from mlmap_core.practice.questions import ChoiceQuestion, Marking, NumberQuestion, Question
from mlmap_core.widgets.cell_widget import MARKER_MIMETYPE, CellWidget
from mlmap_core.widgets.web_widget import JS, WebWidget, read_module


def question(name: str) -> "QuestionWidget":
    """The question of this name. Make it the last line of a cell to show it."""
    asked = catalog.find(Question, name)
    assert isinstance(asked, ChoiceQuestion | NumberQuestion)
    return QuestionWidget(asked)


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
    """Shows a prompt, takes an answer, and then explains."""

    def __init__(self, asked: ChoiceQuestion | NumberQuestion) -> None:
        self.question = asked
        options = [option.text for option in getattr(asked, "options", [])]
        self._lettered = list(zip(ascii_uppercase, options, strict=False))
        hint = asked.format[0] if isinstance(asked, NumberQuestion) else ""
        self._identity = {"name": asked.name, "edition": asked.edition}
        entries = [entry for entry in record.answers() if entry["name"] == asked.name]
        texts = [asked.prompt, *options]
        texts += [text for entry in entries for text in (entry["prompt"], *entry["options"])]
        self.card = card = QuestionCard(
            wording={**self._identity, "prompt": asked.prompt, "options": options, "hint": hint},
            html={text: to_html(text) for text in texts},
            result=self._earlier_result(entries),
            explorer={"state": "idle"} if asked.explorer else {},
            entries=record.unsaved_answers.get(asked.name, []),
        )
        self._link = ExplorerLink(asked, self, lambda state: card.set_trait("explorer", state))
        card.on_msg(self._receive)
        card.observe(lambda _: record.unsaved_answers.update({asked.name: card.entries}), "entries")
        super().__init__([card])
        self.add_class("mlmap-question")

    def _earlier_result(self, entries: list[record.Entry]) -> dict[str, Any]:
        """Sent with the card, which during Run All would otherwise wait for the last cell."""
        for entry in entries:
            if entry["edition"] == self.question.edition and entry.get("latest"):
                with contextlib.suppress(LookupError, TypeError, ValueError):  # a damaged file
                    return self.result(entry["latest"]["given"])
        return {}

    def _receive(self, _card: QuestionCard, message: dict[str, Any], _buffers: Any) -> None:
        kind = message["type"]
        if kind in ("commit", "recall"):
            reply = {"request": message.get("request")}
            try:
                self.card.result = reply | self.result(message["answer"])
            except ValueError as error:
                self.card.result = reply | {"unreadable": str(error)}
                return
        if self.question.explorer and kind in ("commit", "show_case"):
            self._link.connect(message.get("cells", []))
        elif self.question.explorer and kind == "withdraw":
            self._link.disconnect(state="idle")

    def result(self, given: Any) -> dict[str, Any]:
        """The card's reply to an option's position, to typed text, or to None after a vote."""
        marking = self.question.mark(given)
        return marking._asdict() | {
            "given": given,
            "explanations": [to_html(text) for text in marking.explanations],
            "feedback": _feedback(given, marking),
        }

    def close(self) -> None:
        self._link.disconnect()
        super().close()

    def _fallback(self) -> tuple[dict[str, Any], dict[str, Any], str]:
        paragraphs = [
            f"**Question.** {to_markdown(self.question.prompt)}",
            "\n".join(f"- **{letter}.** {to_markdown(text)}" for letter, text in self._lettered),
            "*Run this cell to give your answer and see why.*",
        ]
        data = {"text/markdown": "\n\n".join(filter(None, paragraphs))}
        return {**data, MARKER_MIMETYPE: {"question": self._identity}}, {}, repr(self)

    def __repr__(self) -> str:
        return "\n".join([self.question.prompt, *(f"  {x}. {text}" for x, text in self._lettered)])


def _feedback(given: int | str | None, marking: Marking) -> str:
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
