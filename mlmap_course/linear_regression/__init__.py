"""Lesson 04: Linear regression."""
