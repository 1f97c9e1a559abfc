"""The lessons. Each has one folder, with its text, its explorers and its practice.

Nothing is listed here: `mlmap_core.discovery` finds what the folders hold.
"""
