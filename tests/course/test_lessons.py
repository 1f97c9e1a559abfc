"""What holds for every built lesson and deck. nbval checks that they still run."""

import ast
import importlib
import itertools
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html_mistune

from mlmap_cli.builder.course import parse, prose_of
from mlmap_cli.builder.running import MARKER
from mlmap_cli.builder.sources import read_source
from mlmap_cli.builder.timing import PART_HEADING, parts_of
from mlmap_cli.launch.kernels import WIDGET_VIEW
from mlmap_core import explore
from tools.build_notebooks import MAX_BYTES
from tools.lessons import NOTEBOOKS, lesson_names, source_of

PUBLIC_MODULES = ["mlmap_core", "mlmap_core.datasets", "mlmap_core.explore", "mlmap_core.practice"]
every_lesson = pytest.mark.parametrize("name", lesson_names())
every_numbered_lesson = pytest.mark.parametrize(
    "name", [name for name in lesson_names() if name[0].isdigit()]
)


def built(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)


def code_cells(name):
    return [cell for cell in built(name).cells if cell.cell_type == "code"]


def syntax(source):
    return ast.parse(TransformerManager().transform_cell(source))


def pictures(cell):
    return [output for output in cell.outputs if "image/png" in output.get("data", {})]


def prose(name):
    cells = [cell.source for cell in built(name).cells if cell.cell_type == "markdown"]
    return BeautifulSoup("".join(map(markdown2html_mistune, cells)), "html.parser")


def private_names(tree):
    """The dotted names by which some code reaches past the package's public interface."""
    meanings, used = {}, []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
                meanings[alias.asname or alias.name] = dotted
                used.append(dotted)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            owner, _, rest = ast.unparse(node).partition(".")
            used.append(f"{meanings.get(owner)}.{rest}")
    return sorted(
        {
            dotted
            for dotted in used
            for module, _, attribute in [dotted.rpartition(".")]
            if module.startswith("mlmap_core")
            and dotted not in PUBLIC_MODULES
            and not is_public(module, attribute)
        }
    )


def is_public(owner, attribute):
    if owner in PUBLIC_MODULES:
        return attribute in importlib.import_module(owner).__all__
    module, _, name = re.sub(r"\(.*", "", owner).rpartition(".")
    return bool(module) and is_public(module, name) and not attribute.startswith("_")


def test_every_notebook_has_a_source_and_every_source_a_notebook():
    assert sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")) == lesson_names() != []


@every_lesson
def test_source_and_notebook_agree(name):
    notebook = built(name)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    source = read_source(source_of(name))
    assert notebook.cells == source.cells, "run `make notebooks`"
    assert notebook.metadata == source.metadata, "run `make notebooks`"


@every_numbered_lesson
def test_no_part_takes_more_than_50_minutes(name):
    minutes = [part.minutes for part in parts_of(parse(source_of(name)).cells)]
    assert max(minutes) <= 50, f"see `python -m tools.lesson_times {name}`"


@every_numbered_lesson
def test_times_and_neighbours_are_left_to_the_build(name):
    source = parse(source_of(name))
    text = prose_of(source)
    assert source.metadata.get("question"), "the map of the course needs a `question:`"
    assert text.rstrip().endswith("{{ neighbours }}")
    assert not re.search(r"(?m)^Next:|\| Minutes \||(takes?|about) (about )?\d+ minutes", text)
    if headings := PART_HEADING.findall(text):
        assert "{{ parts }}" in text
        numbers = re.findall(r"## Part (\d+) · .+\n\n\{\{ part \}\}", text)
        assert numbers == [str(number + 1) for number in range(len(headings))]


def test_each_lesson_leads_to_the_next_and_back():
    lessons = [name for name in lesson_names() if name[0].isdigit()]
    for earlier, later in itertools.pairwise(lessons):
        assert re.search(rf"Next: \[.+\]\({later}\.ipynb\)", built(earlier).cells[-1].source)
        assert re.search(rf"Previous: \[.+\]\({earlier}\.ipynb\)", built(later).cells[-1].source)


@every_lesson
def test_it_is_small_and_needs_no_kernel_to_be_read(name):
    assert (NOTEBOOKS / f"{name}.ipynb").stat().st_size <= MAX_BYTES
    for number, cell in enumerate(code_cells(name), start=1):
        assert cell.execution_count == number
        for output in cell.outputs:
            assert not {WIDGET_VIEW, MARKER} & set(output.get("data", {}))


@every_lesson
def test_each_explorer_left_a_still(name):
    explorers = {f"explore.{explorer}" for explorer in explore.__all__}
    holders = set()  # variables that were given an explorer
    for cell in code_cells(name):
        statements = syntax(cell.source).body
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(variable)], ast.Call(function)):
                    if ast.unparse(function) in explorers:
                        holders.add(variable)
        match statements:
            case [*_, ast.Expr(ast.Call(shown) | (ast.Name() as shown))]:
                if ast.unparse(shown) in explorers | holders:
                    assert pictures(cell), cell.source


@every_lesson
def test_each_picture_has_alternative_text(name):
    for cell in code_cells(name):
        for output in pictures(cell):
            alt = output.metadata.get("image/png", {}).get("alt")
            assert alt, f"give this cell an `:alt:` line:\n{cell.source}"


@every_lesson
def test_links_lead_to_a_shipped_lesson_and_heading(name):
    for anchor in prose(name).select("a[href]:not(.anchor-link)"):
        link = urlsplit(anchor["href"])
        if link.scheme:
            continue
        # A working copy holds the notebooks alone.
        target = link.path.removeprefix("./") or f"{name}.ipynb"
        assert target in [f"{lesson}.ipynb" for lesson in lesson_names()]
        if link.fragment:
            ids = [unquote(tag["id"]) for tag in prose(target.removesuffix(".ipynb"))(id=True)]
            assert unquote(link.fragment) in ids


@every_lesson
def test_it_uses_public_names_alone(name):
    assert private_names(syntax("\n".join(cell.source for cell in code_cells(name)))) == []


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("import mlmap_core as mm; mm.Beta(2, 2).update(1, 0).mean", True),
        ("from mlmap_core import explore, sigmoid; explore.beta_prior(alpha=0.5).params", True),
        ("import mlmap_core as mm; mm.models.bernoulli", False),
        ("import mlmap_core.explore.drawing", False),
        ("from mlmap_core.models.bernoulli import Beta", False),
        ("from mlmap_core import explore; explore.coins", False),
        ("from mlmap_core import explore; explore.beta_prior()._scene", False),
    ],
)
def test_the_check_of_public_names(code, allowed):
    assert (private_names(syntax(code)) == []) == allowed


@pytest.fixture(scope="module")
def exporters():
    return {template: HTMLExporter(template_name=template) for template in ("lab", "classic")}


@every_lesson
@pytest.mark.parametrize("template", ["lab", "classic"])
def test_a_preview_by_nbconvert_has_every_figure(name, template, exporters):
    html, _ = exporters[template].from_notebook_node(built(name))
    images = BeautifulSoup(html, "html.parser").select('img[src^="data:image/png"]')
    outputs = [output for cell in code_cells(name) for output in pictures(cell)]
    assert [image["src"].partition(",")[2].strip() for image in images] == [
        output.data["image/png"].strip() for output in outputs
    ]
    if template == "classic":  # nbconvert's default template drops alternative text
        alts = [output.metadata.get("image/png", {}).get("alt") for output in outputs]
        assert [image["alt"] for image in images] == alts
