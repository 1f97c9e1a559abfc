"""The browser's side of our widgets: plain JavaScript and CSS in web/, with no build step."""

from pathlib import Path


def read_web(*names: str) -> str:
    """The named files, joined. A widget gets its code as one module, so they import nothing."""
    folder = Path(__file__).with_name("web")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
