"""Lesson 11: Your own likelihood."""
