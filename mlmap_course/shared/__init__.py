"""Toy data and marks that several lessons use."""
