"""Lesson 08: Softmax regression."""
