"""Lesson 06: Logistic regression."""
