"""Tools for those who work on the course: building lessons, and driving JupyterLab."""
