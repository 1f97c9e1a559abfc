"""The mathematics, in NumPy and SciPy: one file a model, one formula to a function."""
