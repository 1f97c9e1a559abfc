"""Where a build puts its frames and pictures, and remembers which it has made already."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlmap_cli.launch import atomic


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@dataclass(frozen=True)
class Assets:
    """Several processes share it. `site` is published, and `notes` is thrown away."""

    site: Path
    notes: Path

    def put(self, folder: str, content: bytes, suffix: str) -> str:
        """The file's address in the site. It follows the content, so no cache holds a stale one."""
        name = f"{folder}/{digest(content)}.{suffix}"
        (self.site / folder).mkdir(parents=True, exist_ok=True)
        (self.site / name).write_bytes(content)
        return name

    def once(self, key: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """What `make` returned when this key was first used."""
        note = self.notes / f"{digest(key.encode())}.json"
        if not note.exists():
            atomic.write(note, json.dumps(make()).encode())
        return json.loads(note.read_bytes())
