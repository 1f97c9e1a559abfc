"""The `mlmap` command: a working copy of the lessons, opened in JupyterLab."""
