import nbformat
import pytest

from mlmap_cli.builder.building import Builder
from mlmap_cli.builder.sources import BuildError, read_source

LESSON = """\
+++ {"tags": ["slide"]}

# The mean μ

+++

For reading.

```{code-cell} ipython3
:tags: [same-slide]

from IPython.display import display

bundle = {
    "image/png": "AAAA",
    "application/vnd.jupyter.widget-view+json": {"model_id": str(id(display))},
    "application/vnd.mlmap+json": {"alt": "A hump"},
}
display(bundle, raw=True, metadata={"image/png": {"width": 800}})
```

```{code-cell} ipython3
:tags: [fragment]
:alt: A line

display({"image/png": "BBBB"}, raw=True)
print(hash("coin"))
```
"""


def write(folder, text):
    (folder / "lesson.md").write_text(text, "utf-8")
    return folder / "lesson.md"


def test_a_build_keeps_the_stills_and_a_second_one_writes_nothing(tmp_path):
    source, target = write(tmp_path, LESSON), tmp_path / "lesson.ipynb"
    assert Builder(tmp_path).build(source)
    cells = nbformat.read(target, as_version=4).cells
    assert [c.metadata.slideshow.slide_type for c in cells] == ["slide", "skip", "-", "fragment"]
    assert cells[2].outputs[0].data == {"image/png": "AAAA"}
    assert cells[2].outputs[0].metadata == {"image/png": {"alt": "A hump", "width": 800}}
    assert cells[3].outputs[0].metadata == {"image/png": {"alt": "A line"}}

    written = target.stat().st_mtime_ns
    assert not Builder(tmp_path).build(source)
    assert target.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('careful')", "(?s)wrote to stderr.*UserWarning"),
        ("display({'image/png': 'A' * 700_000}, raw=True)", "the limit is 700"),
        (":tags: [slide, fragment]\n\n1", "more than one slide tag"),
        (":alt: Two curves: a and b\n\n1", "Invalid YAML"),
    ],
)
def test_a_bad_lesson_fails_and_leaves_the_old_notebook(code, cause, tmp_path):
    target = tmp_path / "lesson.ipynb"
    target.write_text("old")
    with pytest.raises(BuildError, match=cause):
        Builder(tmp_path, most_bytes=700_000).build(
            write(tmp_path, f"```{{code-cell}} ipython3\n{code}\n```\n")
        )
    assert target.read_text() == "old"


def test_cell_ids_are_unique_and_survive_an_insertion(tmp_path):
    before = read_source(write(tmp_path, "Same\n\n+++\n\nSame\n"))
    after = read_source(write(tmp_path, "New\n\n+++\n\nSame\n\n+++\n\nSame\n"))
    assert [cell.id for cell in after.cells[1:]] == [cell.id for cell in before.cells]
    assert len({cell.id for cell in after.cells}) == 3
