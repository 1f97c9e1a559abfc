"""Lesson 03: Conjugate priors."""
