"""Kernels that start side by side cannot take one another's ports, since they use none."""

import tempfile
from threading import Event

import nbformat
import pytest

from mlmap_cli.builder import running as building
from mlmap_cli.builder.sources import KERNELSPEC
from mlmap_cli.launch.course import Course
from mlmap_cli.publish import running as publishing
from mlmap_cli.publish.assets import Assets

ASK = "import ipykernel; print(ipykernel.get_connection_info(unpack=True)['transport'])"


def asking_notebook():
    cells = [nbformat.v4.new_code_cell(ASK)]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


def built(folder):
    building.execute(notebook := asking_notebook(), folder)
    return notebook


def published(folder):
    nbformat.write(asking_notebook(), path := folder / "ask.ipynb")
    course, assets = Course({path.name: path}), Assets(folder / "site", folder / "notes")
    return publishing.run(course, path.name, assets, Event(), moving=False).notebook


@pytest.mark.parametrize("run", [built, published])
def test_a_kernel_talks_through_files(run, tmp_path):
    assert run(tmp_path).cells[0].outputs[0].text == "ipc\n"


def test_a_kernel_starts_where_a_sockets_path_would_be_too_long(tmp_path, monkeypatch):
    (deep := tmp_path / ("long" * 30)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(deep))
    assert built(tmp_path).cells[0].outputs[0].text == "tcp\n"
