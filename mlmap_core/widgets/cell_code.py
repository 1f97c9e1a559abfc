"""Reading the code of a notebook's cells, without running it."""

import ast
import contextlib
import re
import warnings
from collections.abc import Iterator


def parse(source: str) -> ast.Module:
    """A cell's syntax tree, which is empty if the cell is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            with contextlib.suppress(SyntaxError):  # A web page has plain Python, and no IPython.
                return ast.parse(source)
            from IPython.core.inputtransformer2 import TransformerManager

            python = TransformerManager().transform_cell(re.sub(r"\A\s*%%.*", "", source))
            return ast.parse(python)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that running this code reaches. Definitions are among them, their bodies not."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield from outside_functions(child)


def calls(source: str) -> Iterator[tuple[str, ast.Call]]:
    """Each call that a cell makes, with the last part of its name."""
    for node in outside_functions(parse(source)):
        if isinstance(node, ast.Call):
            yield ast.unparse(node.func).rpartition(".")[2], node
