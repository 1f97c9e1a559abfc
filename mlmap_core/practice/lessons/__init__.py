"""One module a lesson, named as the lesson without its number.

Each has a list QUESTIONS and a list EXERCISES, and is found without being listed anywhere. All
of them load together, so import nothing heavier than NumPy and `scipy.special` at the top.
"""
