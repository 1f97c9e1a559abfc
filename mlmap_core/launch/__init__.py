"""What a Jupyter server needs of mlmap. Servers name these files, so they keep their places."""
