"""Lesson 02: Beta priors and MAP."""
