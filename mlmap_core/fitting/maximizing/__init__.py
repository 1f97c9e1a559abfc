"""`maximize`: fit a likelihood that the user wrote. iminuit and SciPy do the searching."""
