"""Which character separates the cells of a text file.

`csv.Sniffer` is misled by titles and by decimal commas, so we count how alike each candidate
cuts the first lines.
"""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from .columns import is_number, is_word
from .remarks import Cure, Remark

QUOTED = re.compile(r'(?<![^,;|\s])"(?:[^"]|"")*+"(?![^,;|\s])')
COMMENT = re.compile(r"#[#\s]")
GAP = re.compile(r"\S\s{2,}\S")


class Shape(NamedTuple):
    rows: int  # how many lines are cut into the most common number of cells
    width: int


def find_separator(lines: list[str], remarks: list[Remark]) -> str:
    """A comma, semicolon, tab or bar, or " " for runs of spaces and tabs."""
    first = islice((line for line in lines if line.strip() and not COMMENT.match(line)), 200)
    text = "\n".join(line.rstrip("\n")[:100_000] for line in first)
    sample = QUOTED.sub("text", text).split("\n")
    mark = _punctuation(sample)
    if "," not in sample[0] and is_word(sample[0]) and "," in text and _are_numbers(sample[1:]):
        return "\t"  # one column, of numbers such as 1,5
    if _cuts_the_table(mark, sample):
        return mark
    spaced = _shape(sample, None)
    if '" "' in text or sum(bool(GAP.search(line)) for line in sample) > len(sample) / 2:
        return " "
    if spaced.rows <= len(sample) / 2:
        return mark

    # Single spaces also occur within one column: of names, addresses, or numbers with a unit.
    _, *rest = (cells for cells in map(str.split, sample) if len(cells) == spaced.width)
    columns = [set(column) for column in zip(*rest, strict=True)]
    numeric = [any(map(is_number, c)) and not any(map(is_word, c)) for c in columns]
    has_unit = numeric == [True, False] and len(columns[1]) == 1 and len(rest) > 1
    is_grouped = _are_numbers(sample[1:])
    all_alike = spaced.rows == len(sample)
    has_one_name = len(sample[0].split()) == 1 and not all(map(is_word, sample[1].split()))
    if any(numeric) and not (has_unit or is_grouped or (has_one_name and not all(numeric))):
        return " "
    if all_alike and spaced.width > 2:
        return " "
    if all_alike or (any(numeric) and not (has_unit or is_grouped)):
        cure = Cure("If spaces separate its cells", "separator", [" "])
        remarks.append(Remark("The file was read as a single column.", cure))
    return mark


def _are_numbers(lines: list[str]) -> bool:
    return all(map(is_number, lines))


def _shape(sample: list[str], separator: str | None) -> Shape:
    widths = Counter(len(line.split(separator)) for line in sample)
    shapes = (Shape(rows, width) for width, rows in widths.items() if width > 1)
    return max(shapes, default=Shape(0, 1))


def _punctuation(sample: list[str]) -> str:
    """The mark that cuts most lines alike. Commas yield, being common in numbers and titles."""
    mark = max("\t;|", key=lambda mark: _shape(sample, mark))
    other, comma = _shape(sample, mark), _shape(sample, ",")
    if other.rows >= max(comma.rows, 1):
        return mark
    if comma.rows == len(sample) and comma.width > 2:  # The others are inside the answers.
        return ","
    return mark if other.width > comma.width and other.rows > comma.rows / 2 else ","


def _cuts_the_table(mark: str, sample: list[str]) -> bool:
    """Or is the mark only in a title, in numbers such as 1,5, or tabs that align like spaces?"""
    shape, spaced = _shape(sample, mark), _shape(sample, None)
    cut = [line for line in sample if line.count(mark) + 1 == shape.width > 1]
    if not cut:
        return False
    if mark == "\t" and spaced.rows == len(sample) > shape.rows:
        # A title or a note may have as many words as the table has columns.
        are_even = shape.rows == sum("\t" in line for line in sample)
        return are_even and not any(map(is_number, cut[0].split()))
    if mark == "," and not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in cut):
        return spaced.rows < shape.rows or not all(" " in line.strip() for line in cut)
    return shape.rows >= len(sample) / 2 or (shape.rows > 1 and sample[-1] in cut)
