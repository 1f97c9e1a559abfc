"""Builds NAME.ipynb from NAME.md. The same source, code and libraries give the same bytes."""

import os
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import nbformat

from mlmap_cli.builder.links import broken_links
from mlmap_cli.builder.running import execute
from mlmap_cli.builder.sources import BuildError, read_source
from mlmap_cli.launch import atomic, editions


@dataclass(frozen=True)
class Builder:
    out: Path  # the folder of the notebooks
    run_in: Path | None = None
    most_bytes: int | None = None
    keeps_work: bool = False  # that was done in a notebook itself, and so is in no source

    def build(self, source: Path) -> bool:
        """Bring one notebook up to date, and say whether it had to change."""
        target, notebook = self.out / f"{source.stem}.ipynb", read_source(source)
        if broken := list(broken_links(notebook, source, self.out)):
            raise BuildError("\n  ".join(["these links are broken:", *broken]))
        execute(notebook, self.run_in)
        if self.keeps_work and target.exists():
            notebook.metadata.update(_answers_in(target))
        content = f"{nbformat.writes(notebook)}\n".encode()
        if self.most_bytes and len(content) > self.most_bytes:
            size, limit = len(content) // 1000, self.most_bytes // 1000
            raise BuildError(f"the notebook takes {size} kB, and the limit is {limit}")
        if target.exists() and target.read_bytes() == content:
            return False
        atomic.write(target, content)
        return True

    def build_all(self, sources: Sequence[Path]) -> bool:
        """Say what became of each, and return whether all were built."""
        all_built = True
        with ProcessPoolExecutor(min(4, os.cpu_count() or 1, len(sources))) as pool:
            jobs = [pool.submit(self.build, source) for source in sources]
            for source, job in zip(sources, jobs, strict=True):
                target = self.out / f"{source.stem}.ipynb"
                try:
                    outcome = "written" if job.result() else "unchanged"
                    size = target.stat().st_size // 1000
                    print(f"{target.name}: {outcome}, {size} kB", flush=True)
                except BuildError as error:
                    print(f"{target.name}: FAILED: {error}", file=sys.stderr)
                    all_built = False
        return all_built


def _answers_in(target: Path) -> dict[str, object]:
    """The answers and votes of a notebook that may be replaced. An edited one may not."""
    try:
        old = editions.read(target)
    except editions.UnreadableError as error:
        raise BuildError(f"the file of that name {error}. Rename it.") from None
    # Shift+Enter in the last cell adds an empty one, with an id of Jupyter's making.
    cells = [cell for cell in old["cells"] if cell["source"] or len(cell.get("id", "")) == 12]
    ids = editions.cell_ids(map(editions.text_of, cells))
    if editions.edition_of(old) != editions.built_edition(ids):
        raise BuildError(
            "the notebook has text that no build gave it. Copy what you want of that into the "
            "source, and then rename or delete the notebook."
        )
    return {key: value for key, value in old["metadata"].items() if key == editions.ANSWERS}
