"""Explorers for softmax regression: lesson 08."""
