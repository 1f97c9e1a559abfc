"""A table on the workbench, with the code that would load it again."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from IPython.core.getipython import get_ipython

from mlmap_core.datasets.real import penguins
from mlmap_course.shared.wording import count

from .columns import Variable, variables
from .tables.reading import file_bytes, parse_table
from .tables.remarks import Remark, TableError
from .wording import literal, quoted

UNNAMED = "your_table"


@dataclass(frozen=True)
class TableFile:
    path: str
    options: Mapping[str, Any] = field(default_factory=dict)  # of `read_table`
    upload: bytes | None = None  # the content, until it has been saved

    @property
    def code(self) -> str:
        options = (f", {name}={literal(value)}" for name, value in self.options.items())
        return f"mm.read_table({literal(self.path)}{''.join(options)})"

    def reading(self, option: str, value: Any) -> "TableFile":
        """With one more option. Those that were chosen for one sheet do not suit another."""
        if isinstance(value, Mapping):
            before = self.options.get(option, {})
            value = {**before, **{name: [*before.get(name, []), *value[name]] for name in value}}
        # The others can rename the columns that `missing` and `keep` name.
        moves_names = option in ("header_line", "separator", "encoding")
        kept = {n: v for n, v in self.options.items() if not (moves_names and isinstance(v, dict))}
        return replace(self, options={**({} if option == "sheet" else kept), option: value})


@dataclass(eq=False, repr=False)
class Source:
    """The value of the parameter `data`. Its repr is the argument that gives this table."""

    columns: dict[str, Variable]
    expression: str = ""  # for a table that is no file
    file: TableFile | None = None
    remarks: Sequence[Remark] = ()
    header_line: int = 1
    sheet: str | None = None
    sheets: Sequence[str] = ()
    favourites: tuple[str, ...] = ()  # a target and its features, to start from
    news: str = ""  # what became of an upload

    def __repr__(self) -> str:
        if self.file:
            return self.file.code if self.file.options else literal(self.file.path)
        return self.expression

    @property
    def code(self) -> str:
        return self.file.code if self.file else self.expression

    @property
    def name(self) -> str:
        return os.path.basename(self.file.path) if self.file else self.expression.partition(".")[0]

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).raw)

    def column_named(self, name: object) -> str:
        """The column's own name, for one that may differ from it in case or padding."""
        if str(name) in self.columns:
            return str(name)
        alike = [c for c in self.columns if c.strip().casefold() == str(name).strip().casefold()]
        if len(alike) != 1:
            known = ", ".join(map(quoted, list(self.columns)[:40]))
            raise ValueError(f"The table has no column {quoted(name)}. It has {known}.")
        return alike[0]


def penguin_source() -> Source:
    favourites = ("species", "bill_length_mm", "bill_depth_mm")
    return Source(variables(penguins()), "mm.datasets.penguins()", favourites=favourites)


def source_of(data: object) -> Source | None:
    """Load a path or a DataFrame that was given in code. None stands for the penguins."""
    if data is None or isinstance(data, Source):
        return data
    if isinstance(data, pd.DataFrame):
        name = _variable_name(data)
        code = name if all(type(c) is str for c in data.columns) else f"{name}.rename(columns=str)"
        return Source(variables(data.copy()), code)
    if not isinstance(data, str | os.PathLike):
        raise ValueError(f"data must be a path or a pandas DataFrame, not {type(data).__name__}.")
    path = os.fspath(data)
    try:
        return read(TableFile(path))
    except TableError as error:
        if not error.cure:
            raise
        menu = f"Or run explore.workbench(), type {literal(path)} in its box, and choose there."
        raise ValueError(f"{error} Then pass the DataFrame. {menu}") from None


def read(file: TableFile, least_rows: int = 0) -> Source:
    """Raises a TableError, with any other way to read the file that is worth a try."""
    name = os.path.basename(file.path)
    content = file_bytes(file.path) if file.upload is None else file.upload
    parsed = parse_table(content, name, **file.options)
    try:
        columns = variables(parsed.table, parsed.missing, file.options.get("keep", {}))
        if (rows := len(parsed.table)) < least_rows:
            raise ValueError(f"The table has {count(rows, 'row')} of data, too few for a model.")
    except ValueError as reason:
        cures = (remark.cure for remark in parsed.grid.remarks if remark.cure and not remark.column)
        error = TableError(str(reason), next(cures, None), file=name)
        error.sheet, error.sheets = parsed.grid.sheet, parsed.grid.sheets
        raise error from None
    # The workbench looks for codes for missing by itself, in a DataFrame too.
    remarks = [r for r in parsed.grid.remarks if not (r.cure and r.cure.option == "missing")]
    return Source(
        columns, "", file, remarks, parsed.header_line, parsed.grid.sheet, parsed.grid.sheets
    )


def _variable_name(table: pd.DataFrame) -> str:
    """What the notebook calls this table, so that the generated code runs as it stands."""
    names = getattr(get_ipython(), "user_ns", {})
    found = (name for name, value in list(names.items()) if value is table and name[0] != "_")
    return next(found, UNNAMED)
