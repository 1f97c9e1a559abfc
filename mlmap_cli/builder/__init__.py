"""`mlmap --build`: from MyST sources to notebooks that have been run."""
