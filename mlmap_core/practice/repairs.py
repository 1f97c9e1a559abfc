"""Finding the one small edit that separates a student's function from the solution.

Her code is edited until it is right. Failing that, the solution is edited until it is wrong in
the same way as hers, which also finds what she left out.
"""

import ast
import inspect
import re
import textwrap
import time
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mlmap_core.practice import values
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.outcome import Trial, run

SECONDS = 1.0  # of computing, for each of the two searches
SMALL = 500  # values in a case. An edit might square a size.
EDITS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class Edit(NamedTuple):
    slip: str
    line: str
    old: str
    new: str


def find_slip(exercise: Exercise, function: Function, trials: list[Trial]) -> str | None:
    failure = next(trial for trial in trials if not trial.passed)
    small = [trial for trial in trials if values.flatten(trial.case).size <= SMALL]
    is_unwieldy = isinstance(failure.actual.value, values.Unwieldy)
    if exercise.accept or is_unwieldy or not any(trial is failure for trial in small):
        return None
    trials = sorted(small, key=lambda trial: trial is not failure)
    if edit := _search(function, trials, "expected", exercise.tolerance):
        mend = f"With `{edit.new}` in place of `{edit.old}` on line {edit.line}"
        return f"The slip seems to be {edit.slip}. {mend}, it gets this case right."
    if failure.actual.is_finite and (
        edit := _search(exercise.solution, trials, "actual", exercise.tolerance)
    ):
        likeness = f"It acts like a solution that has `{edit.new}` where `{edit.old}` belongs."
        return f"The slip seems to be {edit.slip}. {likeness}"
    return None


def _search(function: Function, trials: list[Trial], side: str, tolerance: float) -> Edit | None:
    """The edit that best matches one side of the trials. One match alone could be luck."""
    best, most, deadline = None, 0, time.process_time() + SECONDS
    for edited, description in _edited(function):
        if time.process_time() > deadline or most == len(trials):
            break
        matches = (run(edited, t.case).agrees_with(getattr(t, side), tolerance) for t in trials)
        if next(matches):
            others = list(zip(matches, trials[1:], strict=True))
            count = 1 + sum(match for match, _ in others)
            spoils = any(trial.passed and not match for match, trial in others)
            mended = [match for match, trial in others if not trial.passed]
            is_repeated = any(mended) and sum(mended) + 1 >= min(4, len(mended) / 2)
            if count > most and (count == len(trials) or (is_repeated and not spoils)):
                best, most = description, count
    return best


def _edited(function: Function) -> Iterator[tuple[Function, Edit]]:
    try:
        lines, first_line = inspect.getsourcelines(function)
        tree = ast.parse(textwrap.dedent("".join(lines)))
        enclosing = inspect.getclosurevars(function).nonlocals
    except (OSError, TypeError, SyntaxError, AttributeError, ValueError):
        return
    definition, nodes = tree.body[0], list(ast.walk(tree))
    # An edit could make a loop endless, or let it fill the memory.
    if not isinstance(definition, ast.FunctionDef) or {ast.While, ast.For} & set(map(type, nodes)):
        return
    arguments = [argument.arg for argument in definition.args.args]
    own = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    names = list(dict.fromkeys(arguments + own))
    parts = [node for statement in definition.body for node in ast.walk(statement)]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    namespace = {"np": np, **function.__globals__, **enclosing, "_if_small": _if_small}
    for slip, node, text in _edits(parts, arguments, names):
        parent, kept = parents[node], dict(vars(parents[node]))
        is_formula = isinstance(node, ast.expr)
        try:
            new: Any = ast.parse(f"_if_small(({text}))" if is_formula else text).body[0]
            new = new.value if is_formula else new
            for name, old in kept.items():
                replaced = [new if x is node else x for x in old] if type(old) is list else old
                setattr(parent, name, new if old is node else replaced)
            exec(compile(tree, "<edited>", "exec"), namespace)
        except (SyntaxError, ValueError):  # such as -x on the left of an assignment
            continue
        finally:
            vars(parent).update(kept)
        # It stops at the first nan, on which LAPACK would print complaints or hang.
        edited = np.errstate(all="raise", under="ignore")(namespace[definition.name])
        before, after = ast.unparse(node), ast.unparse(new.args[0] if is_formula else new)
        place = f"{first_line + node.lineno - 1}"
        if isinstance(node, ast.Name | ast.Constant) and isinstance(parent, ast.expr):
            place += f", in `{ast.unparse(parent)}`"
        yield edited, Edit(slip, place, before, after)


def _edits(
    parts: list[Any], arguments: list[str], names: list[str]
) -> Iterator[tuple[str, Any, str]]:
    """Each slip, with the part in which it may lie and the code to try in its place."""
    code: dict[Any, str] = {
        part: f"({ast.unparse(part)})" for part in parts if isinstance(part, ast.expr)
    }
    kinds = (
        ast.BinOp | ast.Compare | ast.BoolOp | ast.Call | ast.Assign | ast.AugAssign | ast.Return
    )
    texts: dict[Any, str] = {part: ast.unparse(part) for part in parts if isinstance(part, kinds)}
    formulas = sorted(texts.items(), key=lambda item: len(item[1]))  # to quote as little as we can
    for slip, pairs in EDITS["swaps"].items():
        for old, new in (way for pair in pairs for way in (pair.split(), pair.split()[::-1])):
            word = rf"\b{old}\b" if old.isalnum() else rf"(?<= ){re.escape(old)}(?= )"
            for part, text in formulas:
                for found in re.finditer(word, text):
                    yield slip, part, text[: found.start()] + new + text[found.end() :]
                if len(re.findall(word, text)) > 1:
                    yield slip, part, re.sub(word, new, text)
    for part in code:
        yield from ((slip, part, text) for slip, text in _rewritten(part, code, names))
    quantities = [p for p in code if not isinstance(p, ast.Constant | ast.Tuple | ast.Slice)]
    quantities = [p for p in quantities if set(re.findall(r"\w+", code[p])) & set(names)]
    for slip, forms in EDITS["wraps"].items():
        for part, form in product(quantities, forms):
            if "{v}" not in form or isinstance(part, ast.Name):
                for name in arguments if "{a}" in form else names if "{v}" in form else [""]:
                    yield slip, part, form.format(x=code[part], a=name, v=name)


def _rewritten(part: Any, code: dict[Any, str], names: list[str]) -> Iterator[tuple[str, str]]:
    match part:
        case ast.BinOp(left, op, right):
            yield "a term or a factor", code[left]
            yield "a term or a factor", code[right]
            if isinstance(left, ast.Call) and len(left.args) == 1:
                inside = ast.BinOp(left.args[0], op, right)
                yield "the brackets", ast.unparse(ast.Call(left.func, [inside], left.keywords))
            yield "the order of two operands", ast.unparse(ast.BinOp(right, op, left))
            if isinstance(left, ast.BinOp):
                inner = ast.BinOp(left.right, op, right)
                yield "the brackets", ast.unparse(ast.BinOp(left.left, left.op, inner))
            if isinstance(right, ast.BinOp):
                inner = ast.BinOp(left, op, right.left)
                yield "the brackets", ast.unparse(ast.BinOp(inner, right.op, right.right))
        case ast.UnaryOp(ast.USub(), operand):
            yield "a sign", code[operand]
        case ast.Attribute(matrix, "T"):
            yield "a transposition", code[matrix]
        case ast.Call(function, operands, keywords):
            if operands and isinstance(first := operands[0], ast.BinOp):
                call = ast.Call(function, [first.left, *operands[1:]], keywords)
                yield "the brackets", ast.unparse(ast.BinOp(call, first.op, first.right))
            given = {word.arg: ast.unparse(word) for word in keywords}
            for option in EDITS["options"]:
                others = [text for name, text in given.items() if f"{name}=" not in option]
                listed = ", ".join([*map(code.__getitem__, operands), *others, option])
                yield f"the setting of `{option.split('=')[0]}`", f"{code[function]}({listed})"
            yield from (("a function left out or added", code[x]) for x in operands[:1])
        case ast.Constant(int() | float() as number):
            yield from (("a wrong constant", str(x)) for x in (0, 1, 2, 0.5, -1) if x != number)
            for name, form in product(names, ["{}", "len({})"]):
                yield "a fixed number in place of a variable", form.format(name)


def _if_small(value: Any) -> Any:
    """A long array made into a column would be broadcast into a huge one."""
    if getattr(value, "size", 0) > SMALL:
        raise MemoryError
    return value
