"""Lesson 01: Likelihood and the MLE."""
