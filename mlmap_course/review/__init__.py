"""Lesson 13: a review that mixes the drills and derivations of the other lessons."""
