"""Lesson 10: How sure."""
