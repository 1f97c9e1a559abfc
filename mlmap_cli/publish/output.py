"""The folder that is published to. It changes only once a whole build has succeeded."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mlmap_cli.launch import atomic

from .assets import Assets
from .running import PublishError


@contextlib.contextmanager
def replacing(out: Path, kind: str, expected: set[str]) -> Iterator[Assets]:
    """A place to build in. Its files then replace those of the last build of this kind.

    Other files in `out`, such as .git or CNAME, are neither removed nor overwritten.
    """
    manifest = out / f".mlmap-{kind}.json"
    if out.exists() and not out.is_dir():
        raise PublishError(f"{out} is a file. Give a folder.")
    earlier = _listed(manifest)
    _refuse_to_overwrite(out, expected - earlier)  # now, and not after minutes of work
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".mlmap-", dir=out if out.exists() else out.parent
    ) as d:
        assets = Assets(Path(d, "site"), Path(d, "notes"))
        assets.site.mkdir()
        yield assets
        built = [path for path in assets.site.rglob("*") if path.is_file()]
        names = {path.relative_to(assets.site).as_posix() for path in built}
        _refuse_to_overwrite(out, names - earlier)
        # At every moment the list covers all that is ours, and no page lacks its frames.
        atomic.write(manifest, json.dumps(sorted(names | earlier)).encode())
        for name in sorted(names, key=lambda name: name.endswith(".html")):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(assets.site / name, out / name)
    for name in earlier - names:
        (out / name).unlink(missing_ok=True)
    atomic.write(manifest, json.dumps(sorted(names)).encode())


def _listed(manifest: Path) -> set[str]:
    if not manifest.exists():
        return set()
    out = manifest.parent.resolve()
    try:
        names = json.loads(manifest.read_bytes())
        return {name for name in names if (out / name).resolve().is_relative_to(out)}
    except (TypeError, ValueError):
        raise PublishError(f"{manifest} is damaged. Give a new folder.") from None


def _refuse_to_overwrite(out: Path, names: set[str]) -> None:
    if taken := sorted(name for name in names if (out / name).exists()):
        raise PublishError(
            f"{out / taken[0]} is there already, and mlmap did not write it. "
            "Move it, or give another folder."
        )
