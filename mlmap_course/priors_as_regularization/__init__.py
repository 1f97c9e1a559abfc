"""Lesson 05: Priors as regularization."""
