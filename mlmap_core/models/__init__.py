"""The mathematics: one file a model, one formula to a function. Begin with `bernoulli.py`.

Importing these needs NumPy alone. Only a `cdf` or an interval loads SciPy, when it is called.
"""
