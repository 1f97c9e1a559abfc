"""The files that a notebook, a module or a page links to, imports, or names in its code."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from mlmap_cli.launch import editions
from mlmap_cli.launch.cell_names import parse

TAKE_A_FOLDER = {"Path", "listdir", "scandir", "walk"}
TAKE_A_MODULE = {"import_module", "load_ext", "reload_ext", "aimport"}
MAGICS = {"run_line_magic", "run_cell_magic", "system", "getoutput"}
UNKNOWN = "*"  # a part of a path that only running the code would tell


@dataclass
class Mentions:
    """Paths as they are written. One that ends in a slash means a whole folder."""

    links: set[str] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)  # in code; these may hold wildcards
    modules: set[str] = field(default_factory=set)  # such as "tools/plots"
    module_folders: set[str] = field(default_factory=set)  # put on sys.path
    _values: dict[str, str] = field(default_factory=dict)  # of variables that hold a path

    def read_page(self, markdown: str) -> None:
        page = BeautifulSoup(f"<p>{MarkdownIt().render(markdown)}", "html.parser")
        for attribute in ("href", "src", "data", "poster"):
            for tag in page.select(f"[{attribute}]"):
                address = str(tag[attribute])
                if not re.match(r"\w+:|//", address):
                    self.links.add(unquote(urlsplit(address).path))

    def read_code(self, code: str) -> None:
        self._visit(parse(code))

    def _visit(self, node: ast.AST, *, is_part: bool = False) -> None:
        """A part of a longer path, as the folder in Path("data") / "x.csv", names nothing."""
        match node:
            case ast.Expr(value=ast.Constant()):
                return  # a docstring
            case ast.Import(names=names):
                self._import(*(alias.name for alias in names))
            case ast.ImportFrom(module=module, names=names, level=level):
                package = "../" * (level - 1) + (module or ".").replace(".", "/").rstrip("/")
                self.modules |= {package, *(f"{package or '.'}/{alias.name}" for alias in names)}
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self._values[name] = self._spell(value)
            case ast.Call(func=ast.Attribute(attr=called), args=args) if called in MAGICS:
                return self._read_magic([self._spell(argument) for argument in args])
            case ast.Call(func=function, args=[*_, last]) if "sys.path." in ast.unparse(function):
                return self.module_folders.add(self._spell(last))
            case ast.Call(func=function, args=[first, *_]) if _name(function) in TAKE_A_MODULE:
                self._import(self._spell(first))
            case ast.Call(func=function, args=[only]) if _name(function) in TAKE_A_FOLDER:
                if not is_part:
                    self.paths.add(f"{self._spell(only)}/")
        path = self._spell(node)
        if not is_part:
            self.paths.add(path)
        for child in ast.iter_child_nodes(node):
            self._visit(child, is_part=path != UNKNOWN and self._spell(child) != UNKNOWN)

    def _import(self, *modules: str) -> None:
        self.modules |= {module.replace(".", "/") for module in modules}

    def _read_magic(self, texts: list[str]) -> None:
        if texts[:1] and texts[0] in TAKE_A_MODULE:
            self._import(*texts[1:])
        for text in texts:
            words = re.findall(r"""'[^']+'|"[^"]+"|\S+""", text)
            self.paths |= {word.strip("'\"") for word in words}
            if text != UNKNOWN and not text.startswith(("%", "!")):
                self.read_code(text)  # as under %%time

    def _spell(self, node: ast.AST) -> str:
        """The path that an expression gives, as far as its text tells."""
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name):
                return self._values.get(name, UNKNOWN)
            case ast.FormattedValue(value=value):
                return self._spell(value)
            case ast.JoinedStr(values=parts):
                return "".join(map(self._spell, parts))
            case ast.BinOp(left=left, op=ast.Add() | ast.Div() as operator, right=right):
                between = "/" * isinstance(operator, ast.Div)
                return (self._spell(left) + between + self._spell(right))[:1000]
            case ast.Call(func=function, args=[_, *_] as parts) if _name(function) in (
                "Path",
                "join",
            ):
                return "/".join(map(self._spell, parts))
            case ast.Call(func=ast.Attribute(value=folder, attr="glob"), args=[pattern]):
                return f"{self._spell(folder)}/{self._spell(pattern)}"
        return UNKNOWN


def _name(function: ast.expr) -> str:
    return getattr(function, "attr", None) or getattr(function, "id", "")


def mentions_in(path: Path) -> Mentions:
    mentions = Mentions()
    for kind, text in _parts(path):
        (mentions.read_code if kind == "code" else mentions.read_page)(text)
    return mentions


def _parts(path: Path) -> Iterator[tuple[str, str]]:
    kind = {".py": "code", ".md": "markdown", ".html": "markdown"}.get(path.suffix.lower())
    try:
        if kind:
            yield kind, editions.stored(path).decode("utf-8-sig", "replace")
        elif path.suffix == ".ipynb":
            cells = editions.read(path)["cells"]
            yield from (
                (c["cell_type"], editions.text_of(c)) for c in cells if c["cell_type"] != "raw"
            )
    except editions.UnreadableError:
        return  # it is named when it is copied
