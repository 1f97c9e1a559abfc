"""`mlmap --build COURSE`, on an instructor's own folder."""

import nbformat
import pytest

from mlmap_cli.launch import command

LESSON = """+++ {"tags": ["slide"]}

# Coins

```{code-cell} ipython3
import helpers

print(helpers.HEADS)
```
"""


def failure(course, capsys):
    with pytest.raises(SystemExit) as stop:
        command.main(["--build", str(course)])
    assert stop.value.code
    return capsys.readouterr().err


def test_a_course_is_built_in_place_and_no_work_in_a_notebook_is_lost(tmp_path, capsys):
    (tmp_path / "helpers.py").write_text("HEADS = 6")
    (tmp_path / "README.md").write_text("# Not a lesson")
    source, built = tmp_path / "01_coins.md", tmp_path / "01_coins.ipynb"
    source.write_text(LESSON)
    command.main(["--build", str(tmp_path)])
    assert list(tmp_path.glob("*.ipynb")) == [built]
    notebook = nbformat.read(built, 4)
    assert notebook.metadata.kernelspec.name == "python3"
    assert [cell.metadata.slideshow.slide_type for cell in notebook.cells] == ["slide", "skip"]
    assert notebook.cells[1].outputs[0].text == "6\n"

    notebook.metadata["mlmap_record"] = votes = {"version": 1, "questions": ["votes"]}
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, built)
    source.write_text(LESSON.replace("Coins", "Dice"))
    command.main(["--build", str(tmp_path)])
    notebook = nbformat.read(built, 4)
    assert notebook.cells[0].source == "# Dice" and notebook.metadata.mlmap_record == votes

    notebook.cells[0].source += ", by hand"
    nbformat.write(notebook, built)
    assert "text that no build gave it" in failure(tmp_path, capsys)
    assert nbformat.read(built, 4) == notebook


def test_every_broken_link_is_named(tmp_path, capsys):
    (tmp_path / "a.md").write_text("# A\n\n+++\n\n[1](c.ipynb) [2](b.ipynb#Gone) [3](b.ipynb#B)")
    (tmp_path / "b.md").write_text("# B\n\n+++\n\n[4](a.md)")
    said = failure(tmp_path, capsys)
    assert all(link in said for link in ("c.ipynb:", "b.ipynb#Gone:", "a.md:"))
    assert "#B" not in said and not list(tmp_path.glob("*.ipynb"))


def test_a_folder_with_no_lesson_is_refused(tmp_path, capsys):
    assert "holds no lessons" in failure(tmp_path, capsys)
    assert "there is no folder" in failure(tmp_path / "missing", capsys)
