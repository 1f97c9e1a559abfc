"""What Binder builds from. postBuild is run with a `python` that installs nothing."""

import os
import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from mlmap_cli.launch.settings import CONFIG_FOLDER, ONE_BLAS_THREAD
from tools.lessons import REPOSITORY

pytestmark = pytest.mark.skipif(os.name == "nt", reason="postBuild is a bash script")


def post_build(prefix, *, pip_status):
    python = prefix / "bin" / "python"
    python.parent.mkdir()
    python.write_text(f'#!/bin/sh\n[ "$2" != pip ] || exit {pip_status}\n')
    python.chmod(0o755)
    environment = {"PATH": os.defpath, "NB_PYTHON_PREFIX": str(prefix)}
    return subprocess.run(["./binder/postBuild"], cwd=REPOSITORY, env=environment).returncode


def settings_in(folder):
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.json")}


def test_binder_gets_the_settings_of_the_command(tmp_path):
    assert post_build(tmp_path, pip_status=0) == 0
    assert settings_in(tmp_path / "etc" / "jupyter") == settings_in(CONFIG_FOLDER) != {}


def test_a_failed_install_fails_the_image(tmp_path):
    assert post_build(tmp_path, pip_status=3) == 3


def test_the_image_holds_no_key():
    """repo2docker leaves out what binder/.dockerignore names."""
    lines = (REPOSITORY / "binder/.dockerignore").read_text().splitlines()
    left_out = {path for line in lines if line[0] != "#" for path in REPOSITORY.glob(line)}
    keys = [*REPOSITORY.glob("homework/*"), *REPOSITORY.glob("mlmap_course/**/key.md")]
    assert len(keys) > 10 and ".git" in lines
    assert [key for key in keys if not left_out & {key, *key.parents}] == []


def requirements_in(name):
    lines = (REPOSITORY / "binder" / name).read_text().splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def test_the_pins_cover_what_the_course_needs():
    pins = {}
    for pin in requirements_in("requirements.txt"):
        [specifier] = pin.specifier
        assert specifier.operator == "=="
        pins[canonicalize_name(pin.name)] = specifier.version
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))
    declared = project["project"]["dependencies"] + project["build-system"]["requires"]
    for needed in [*map(Requirement, declared), *requirements_in("requirements.in")]:
        version = pins.get(canonicalize_name(needed.name))
        assert version and version in needed.specifier, f"{needed} is not pinned: run `make pins`"


def test_the_server_starts_with_one_blas_thread():
    environment = {"PATH": os.defpath}
    output = subprocess.check_output(["binder/start", "env"], cwd=REPOSITORY, env=environment)
    assert {f"{name}=1" for name in ONE_BLAS_THREAD} <= set(output.decode().split())
