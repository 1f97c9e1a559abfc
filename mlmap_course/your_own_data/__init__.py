"""Lesson 09: Your own data."""
