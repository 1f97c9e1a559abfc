"""Build notebooks/NAME.ipynb from its source in mlmap_course/."""

import argparse
import sys
from pathlib import Path

from mlmap_cli.builder.building import Builder
from tools.lessons import NOTEBOOKS, lesson_names, source_of

MAX_BYTES = 700_000


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.build_notebooks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every lesson")
    names = [Path(name).stem for name in parser.parse_args().names] or lesson_names()
    if unknown := sorted(set(names) - set(lesson_names())):
        parser.error(f"no source for {', '.join(unknown)}. There are: {', '.join(lesson_names())}")
    builder = Builder(NOTEBOOKS, most_bytes=MAX_BYTES)
    return 0 if builder.build_all([source_of(name) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
