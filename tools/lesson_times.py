"""Print the minutes of each part of a lesson, and what they are made of."""

import argparse

from mlmap_cli.builder.course import parse
from mlmap_cli.builder.timing import parts_of
from tools.lessons import lesson_names, source_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.lesson_times", description=__doc__)
    parser.add_argument("starts", nargs="*", metavar="NAME", help="or its start, such as 04")
    starts = tuple(parser.parse_args().starts or "0123456789")
    for name in lesson_names():
        if name.startswith(starts):
            print(name)
            for part in parts_of(parse(source_of(name)).cells):
                contents = ", ".join(f"{count} {kind}s" for kind, count in part.contents.items())
                print(f"  {part.exact_minutes:5.1f}  {part.title} {part.sections}: {contents}")


if __name__ == "__main__":
    main()
