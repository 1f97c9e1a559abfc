"""binder/postBuild, run with a `python` that installs nothing."""

import os
import subprocess

import pytest

from mlmap_core.launch.settings import CONFIG_FOLDER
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
