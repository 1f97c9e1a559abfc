"""The shape of the package: what it promises, and what depends on what."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

import mlmap_core
from tools import public_interface

ROOT = Path(mlmap_core.__file__).parent.parent
PACKAGES = ["mlmap_core", "mlmap_course", "mlmap_cli"]
MAY_IMPORT = {
    "mlmap_core.numerics": set(),
    "mlmap_core.models": {"numerics"},
    "mlmap_core.fitting": {"models", "numerics"},
    "mlmap_core.datasets": {"models"},
    "mlmap_core.widgets": set(),
    "mlmap_core.explore": {"models", "widgets"},
    "mlmap_core.practice": {"models", "widgets", "explore"},
    "mlmap_core.launch": set(),
    "mlmap_cli.builder": {"launch"},
    "mlmap_cli.launch": {"builder", "publish"},  # only once --build, --site or --pdf is given
    "mlmap_cli.publish": {"launch"},
    "mlmap_cli.homework": {"builder", "publish"},
}


def test_the_public_interface_is_on_record_and_keeps_all_that_is_there():
    facts, record = list(public_interface.facts()), public_interface.RECORD.read_text("utf-8")
    promises = record.splitlines()
    assert [fact for fact in facts if fact not in promises] == []
    assert [p for p in promises if not any(public_interface.keeps(f, p) for f in facts)] == []


def test_a_signature_may_gain_only_optional_parameters_at_its_end():
    keeps = public_interface.keeps
    assert keeps("f(a, b=1, *, c=(), d=None)", "f(a, b=1)") and keeps("f(a=1)", "f()")
    for changed in ["f(a)", "f(a, b=10)", "f(a, c=0, b=1)", "f(a, b=1, *, c)", "g(a, b=1)", "f"]:
        assert not keeps(changed, "f(a, b=1)")


def sources_of(package):
    return sorted(ROOT.joinpath(*package.split(".")).rglob("*.py"))


def imported_names(path):
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way_within_a_package(part):
    package, own = part.split(".")
    names = {name for path in sources_of(part) for name in imported_names(path)}
    assert names
    siblings = {name.split(".")[1] for name in MAY_IMPORT if name.startswith(package)}
    used = {name.split(".")[1] for name in names if name.startswith(f"{package}.")}
    assert used & siblings - {own} <= MAY_IMPORT[part]


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        ("mlmap_core", "mlmap_course"),
        ("mlmap_core", "mlmap_cli"),
        ("mlmap_course", "mlmap_cli"),
        ("mlmap_cli", "mlmap_course"),
    ],
)
def test_imports_run_one_way_between_packages(package, barred):
    sources = [path for path in sources_of(package) if path.name != "__main__.py"]
    assert sources
    assert [p for p in sources if any(n.startswith(barred) for n in imported_names(p))] == []


def test_the_first_explorer_loads_nothing_heavy():
    code = """
import sys
from mlmap_core import explore
explore.mle_vs_map()._repr_mimebundle_()
print(sorted({"sklearn", "pandas", "matplotlib.pyplot", "scipy.stats"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
