"""The Python that runs in a page's worker, where NumPy is the only compiled package."""
