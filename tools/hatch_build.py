"""Put the built lessons into the wheel, and nothing else that lies in notebooks/."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LessonsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # it reads them from notebooks/
        notebooks = Path(self.root, "notebooks")
        for source in notebooks.glob("source/*.md"):
            name = f"{source.stem}.ipynb"
            build_data["force_include"][str(notebooks / name)] = f"mlmap_core/lessons/{name}"
