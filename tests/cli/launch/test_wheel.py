import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from mlmap_cli.launch.course import shipped_lessons
from tools.lessons import NOTEBOOKS, REPOSITORY, lesson_names, source_of

LESSONS = [f"{name}.ipynb" for name in lesson_names()]
PACKAGES = ("mlmap_core", "mlmap_course", "mlmap_cli")
STRAYS = [
    "notebooks/my_scratch.ipynb",
    "notebooks/grades.csv",
    "notebooks/.ipynb_checkpoints/00_start_here-checkpoint.ipynb",
    "mlmap-lessons/00_start_here.ipynb",
    "mlmap_core/__pycache__/stale.pyc",
]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The wheel of a checkout that somebody has worked in, built by way of its sdist."""
    checkout = tmp_path_factory.mktemp("checkout")
    for folder in (*PACKAGES, "notebooks", "labextension", "tools"):
        shutil.copytree(REPOSITORY / folder, checkout / folder)
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / file, checkout)
    for stray in STRAYS:
        (checkout / stray).parent.mkdir(exist_ok=True)
        (checkout / stray).write_text("stray")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", checkout], check=True)
    target = tmp_path_factory.mktemp("unpacked")
    with zipfile.ZipFile(next(checkout.glob("dist/*.whl"))) as wheel:
        wheel.extractall(target)
    return target


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_the_package_and_the_lessons_alone(unpacked):
    built = {f"{source_of(n).parent.name}/{n}.ipynb" for n in lesson_names()}
    for package in PACKAGES:
        code = {name for name in files(REPOSITORY / package) if "__pycache__" not in name}
        keys = {name for name in code if name.endswith("/key.md")}
        assert files(unpacked / package) == (code - keys) | (built if keys else set())
    assert sorted(p.suffix for p in unpacked.iterdir()) == ["", "", "", ".data", ".dist-info"]


def test_the_wheel_holds_the_jupyterlab_extension(unpacked):
    [extension] = unpacked.glob("*.data/data/share/jupyter/labextensions/mlmap")
    assert files(extension) == files(REPOSITORY / "labextension")


def test_the_command_works_from_the_wheel(unpacked, tmp_path):
    (unpacked / "mlmap_course/start_here" / LESSONS[0]).write_text("the wheel's own")
    subprocess.run(
        [sys.executable, "-B", "-m", "mlmap_core", "--copy-only"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(unpacked)},
        check=True,
    )
    assert files(tmp_path / "mlmap-lessons") == set(LESSONS)
    assert (tmp_path / "mlmap-lessons" / LESSONS[0]).read_text() == "the wheel's own"


def test_an_editable_install_finds_the_lessons_in_the_checkout():
    assert shipped_lessons() == [NOTEBOOKS / name for name in LESSONS]
    assert LESSONS[0] == "00_start_here.ipynb"
