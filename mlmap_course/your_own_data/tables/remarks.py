"""What the reader tells its user: doubts, refusals, and the options that would settle them."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Cure(NamedTuple):
    """An option of `read_table`, and the values of it that are worth trying."""

    when: str  # the start of a sentence: "If the names are on line 3"
    option: str
    values: Sequence[Any]

    def __str__(self) -> str:
        arguments = " or ".join(f"{self.option}={value!r}" for value in self.values[:4])
        return f"{self.when}, give read_table {arguments}."


class Remark(NamedTuple):
    """`text` says nothing of `read_table`, so that the workbench can offer the cure as a choice."""

    text: str
    cure: Cure | None = None
    column: str | None = None

    def __str__(self) -> str:
        return f"{self.text} {self.cure}" if self.cure else self.text


class TableError(ValueError):
    """A refusal. The file's name and its sheets are filled in where they are known."""

    def __init__(self, text: str, cure: Cure | None = None, *, file: str = "") -> None:
        super().__init__(text)
        self.text, self.cure, self.file = text, cure, file
        self.sheet: str | None = None  # the one that was being read
        self.sheets: Sequence[str] = ()

    def __str__(self) -> str:
        message = str(Remark(self.text, self.cure))
        return f"{self.file}: {message}" if self.file else message
