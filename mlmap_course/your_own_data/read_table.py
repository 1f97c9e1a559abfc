"""`mm.read_table`. The folder `tables` does the reading, for this and for the workbench."""

import os
import warnings
from pathlib import Path

import pandas as pd

from .tables.missing import ValuesByColumn
from .tables.reading import file_bytes, parse_table


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    missing: ValuesByColumn = None,
    keep: ValuesByColumn = None,
) -> pd.DataFrame:
    """Read a text file or a workbook of up to 50 MB into a DataFrame of numbers and labels.

    The separator, the decimal mark, titles, notes, totals, empty rows and columns and the usual
    marks for a missing value are worked out from the file. A broken or ambiguous file raises a
    ValueError that names the line, and a doubt, such as a word in a column of numbers, gives a
    warning. The options are for when a message asks for one:

    sheet: the name of the sheet in a workbook. By default, the largest that is not hidden.
    header_line: the line that holds the column names, counting from 1, or 0 if none does.
    decimal: "." or ",", for numbers such as 1,234 that can be read both ways.
    encoding: for text that is not UTF-8, UTF-16 or Windows-1252, such as "cp1251".
    separator: the character between the cells. " " stands for any run of spaces and tabs.
    missing: more values that mean missing: [-999], or {"age": [-999]} for one column.
    keep: labels that do not mean missing: ["NA"], or {"market": ["NA"]} for one column.
    """
    options = {name: value for name, value in locals().items() if name != "path"}
    parsed = parse_table(file_bytes(path), Path(path).name, **options)
    for remark in parsed.grid.remarks:
        warnings.warn(str(remark), stacklevel=2)
    return parsed.table
