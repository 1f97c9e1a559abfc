"""Lesson 12: naive Bayes, and where the sigmoid comes from."""
