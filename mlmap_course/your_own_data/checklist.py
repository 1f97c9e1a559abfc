"""The control with which the features are chosen."""

from dataclasses import dataclass
from typing import Any

from mlmap_core import Choice


@dataclass(frozen=True)
class Checklist(Choice):
    """A checkbox for each option. The value is a tuple of those that are ticked."""

    def first_value(self) -> tuple[()]:
        return ()

    def spec(self) -> dict[str, Any]:
        return super().spec() | {"kind": "checklist"}

    def checked(self, name: str, value: Any) -> Any:
        return (
            value if callable(self.options) else tuple(Choice.checked(self, name, v) for v in value)
        )

    def to_page(self, value: Any) -> list[str]:
        return [label for label, option in self.by_label.items() if option in value]

    def from_page(self, sent: Any) -> tuple[Any, ...]:
        return tuple(Choice.from_page(self, label) for label in sent)
