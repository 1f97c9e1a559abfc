"""Put each built lesson into the wheel, beside its source, and nothing else of notebooks/."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LessonsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # it reads them from notebooks/
        for source in Path(self.root).glob("mlmap_course/*/*.md"):
            place = source.relative_to(self.root).with_suffix(".ipynb")
            built = Path(self.root, "notebooks", place.name)
            if source.stem.endswith(source.parent.name):
                build_data["force_include"][str(built)] = place.as_posix()
