"""From a typed line to a tree, and from the tree to its TeX and its values."""
