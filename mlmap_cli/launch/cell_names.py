"""The names that a code cell makes and uses, found without running it."""

import ast
import functools
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from mlmap_cli.launch.editions import Cell, text_of


@dataclass(frozen=True)
class Names:
    made: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()  # its functions and classes, and blanks: `answer = ...`


def parse(code: str) -> ast.Module:
    """Magics become calls. Of a cell that is not yet Python, the lines that are."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(TransformerManager().transform_cell(code))
        except (SyntaxError, ValueError, RuntimeError):
            lines = code.splitlines()
    statements = [parse(line).body for line in lines if line[:1].strip()] if len(lines) > 1 else []
    return ast.Module([statement for line in statements for statement in line], [])


def names_in(cell: Cell) -> Names:
    return _names(text_of(cell)) if cell["cell_type"] == "code" else Names()


@functools.cache
def _names(code: str) -> Names:
    tree = parse(code)
    try:
        table = symtable.symtable(ast.unparse(tree), "cell", "exec")
    except SyntaxError:
        return Names()
    made = (s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported())
    return Names(frozenset(made), frozenset(_globals_used(table)), frozenset(_defined(tree)))


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for inner in table.get_children():
        yield from _globals_used(inner)


def _defined(tree: ast.Module) -> Iterator[str]:
    for statement in tree.body:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
                if value in (None, Ellipsis):
                    yield name
