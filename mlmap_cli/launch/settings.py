"""The course's Jupyter settings: the no-delay websocket, and no news or update prompts.

They are ordinary Jupyter configuration files, so that Binder and JupyterHub use the same ones.
"""

import os
from collections.abc import Mapping
from pathlib import Path

import mlmap_core.launch

CONFIG_FOLDER = Path(mlmap_core.launch.__file__).with_name("jupyter")
ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def config_path(environment: Mapping[str, str]) -> str:
    """The value of JUPYTER_CONFIG_PATH that adds our folder behind any that it already names."""
    folders = [environment.get("JUPYTER_CONFIG_PATH"), str(CONFIG_FOLDER)]
    return os.pathsep.join(filter(None, folders))


def private_environment(folder: Path) -> dict[str, str]:
    """An environment in which Jupyter and IPython keep settings and state in `folder` alone."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    inherited = {name: value for name, value in os.environ.items() if "JUPYTER" not in name}
    return inherited | ONE_BLAS_THREAD | {name: str(folder / name.lower()) for name in names}
