"""The course's Jupyter settings: the no-delay websocket, and no news or update prompts.

They are ordinary Jupyter configuration files, so that Binder and JupyterHub use the same ones.
"""

import os
from collections.abc import Mapping
from pathlib import Path

CONFIG_FOLDER = Path(__file__).parent / "jupyter"


def config_path(environment: Mapping[str, str]) -> str:
    """The value of JUPYTER_CONFIG_PATH that adds our folder behind any that it already names."""
    folders = [environment.get("JUPYTER_CONFIG_PATH"), str(CONFIG_FOLDER)]
    return os.pathsep.join(filter(None, folders))
