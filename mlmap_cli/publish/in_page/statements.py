"""Runs only as much of a notebook as some code depends on.

Most cells draw, or fit with packages that the page lacks, so the notebook cannot be run whole.
"""

import ast
import copy
import linecache
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mlmap_core.widgets.cell_code import outside_functions


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    file: str

    @property
    def text(self) -> str:
        return ast.unparse(self.node)

    @property
    def binds(self) -> set[str]:
        names = set()
        for node in outside_functions(ast.Module([self.node], [])):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(getattr(node, "ctx", None), ast.Store):  # also X[0] = 1
                names.update(re.findall(r"^\w+", ast.unparse(node)))
        local = [n.target for n in ast.walk(self.node) if isinstance(n, ast.comprehension)]
        return names - {name for target in local for name in _names(target, ast.Store)}

    @property
    def alters(self) -> str:
        """The variable whose method it calls, as in `rows.append(1)`."""
        called = isinstance(self.node, ast.Expr) and re.match(r"(\w+)\.\w+\(", self.text)
        return called[1] if called else ""

    @property
    def reads(self) -> set[str]:
        names = _names(self.node, ast.Load)
        if not isinstance(self.node, ast.FunctionDef):
            return names
        arguments = {node.arg for node in ast.walk(self.node) if isinstance(node, ast.arg)}
        return names - arguments - _names(self.node, ast.Store)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def run(self, namespace: dict[str, Any]) -> Any:
        """Returns the value of an expression."""
        if isinstance(self.node, ast.Expr):
            return eval(compile(ast.Expression(self.node.value), self.file, "eval"), namespace)
        return exec(compile(ast.Module([self.node], []), self.file, "exec"), namespace)


def statements_of(source: str, file: str) -> list[Statement]:
    """With one name to an import, since the page may have some and lack the others."""
    # The checker reads a function's source from here, as it does in a notebook.
    linecache.cache[file] = (0, None, f"{source}\n".splitlines(keepends=True), file)
    return [Statement(one, file) for node in ast.parse(source, file).body for one in _apart(node)]


def needed_by(users: Iterable[Statement], earlier: list[Statement]) -> list[Statement]:
    """Those of `earlier` that make what the `users` read, in their order."""
    binds = {statement: statement.binds for statement in earlier}
    modules = {name for statement in earlier if statement.is_import for name in binds[statement]}
    makes = {statement: binds[statement] | {statement.alters} - modules for statement in earlier}
    wanted = {"*"}.union(*(user.reads for user in users))
    chosen: set[Statement] = set()
    while found := [each for each in earlier if each not in chosen and makes[each] & wanted]:
        chosen.update(found)
        wanted.update(*(statement.reads for statement in found))
    return [statement for statement in earlier if statement in chosen]


def _apart(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    for alias in node.names:
        one = copy.copy(node)
        one.names = [alias]
        yield one


def _names(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
