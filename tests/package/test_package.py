"""The shape of the package: what it promises, and what depends on what."""

import ast
import importlib.metadata
import importlib.util
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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
    "mlmap_cli.homework": {"builder", "launch", "publish"},
}


def test_the_public_interface_is_on_record_and_keeps_all_that_is_there():
    facts, record = list(public_interface.facts()), public_interface.RECORD.read_text("utf-8")
    promises = record.splitlines()
    assert [fact for fact in public_interface.library_facts() if fact not in promises] == []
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


def test_the_core_stays_small():
    assert sum(len(path.read_bytes().splitlines()) for path in sources_of("mlmap_core")) <= 10_000


def test_the_core_names_no_lesson():
    lessons = [path.parent.name for path in ROOT.glob("mlmap_course/*/[0-9][0-9]_*.md")]
    named = re.compile(rf"mlmap_course[./]({'|'.join(lessons)})")
    assert len(lessons) > 10
    assert [p for p in sources_of("mlmap_core") if named.search(p.read_text("utf-8"))] == []


def private_names(package):
    """Those that a package gives to something, and where it reads one from another object."""
    made, read = set(), []
    for path in sources_of(package):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    made.add(name)
                case ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                    made.add(name)
                case ast.Attribute(attr=name):
                    read.append((name, path))
                case ast.ImportFrom(names=names):
                    read += [(alias.name, path) for alias in names]
    is_private = re.compile(r"_[a-zA-Z]\w*[^_]").fullmatch  # IPython's _repr_html_ is public
    return set(filter(is_private, made)), read


@pytest.mark.parametrize("package", PACKAGES)
def test_no_package_reads_the_private_members_of_another(package):
    own, read = private_names(package)
    others = set().union(*(private_names(other)[0] for other in PACKAGES if other != package))
    assert others and read
    assert [(name, path) for name, path in read if name in others - own] == []


def test_the_dependencies_are_what_the_packages_import():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    providers = importlib.metadata.packages_distributions()

    def declared(requirements):
        return {canonicalize_name(Requirement(line).name) for line in requirements}

    def imported(paths):
        modules = {name.split(".")[0] for path in paths for name in imported_names(path)}
        foreign = modules - sys.stdlib_module_names - set(PACKAGES)
        return {canonicalize_name(providers[module][0]) for module in foreign}

    everywhere = {path for package in PACKAGES for path in sources_of(package)}
    homework = set(sources_of("mlmap_cli.homework"))
    for_all = declared(project["dependencies"])
    for_homework = declared(project["optional-dependencies"]["teach"])
    assert imported(everywhere - homework) <= for_all
    never_imported = {"jupyterlab-slideshow"}  # it is JavaScript
    assert imported(everywhere) | never_imported == for_all | for_homework


def test_read_table_is_listed_and_loads_at_first_use():
    code = """
import sys
import mlmap_core as mm
print("read_table" in dir(mm), "pandas" in sys.modules or "mlmap_course" in sys.modules)
from mlmap_core import read_table
print(read_table is mm.read_table, read_table.__name__, hasattr(mm, "read_tables"))
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert said == ["True", "False", "True", "read_table", "False"]


def test_the_first_explorer_loads_nothing_heavy():
    code = """
import sys
import tomllib
from mlmap_core import explore
explore.mle_vs_map()._repr_mimebundle_()
print(sorted({"sklearn", "pandas", "matplotlib.pyplot", "scipy.stats"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
