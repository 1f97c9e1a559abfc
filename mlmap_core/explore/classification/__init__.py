"""Explorers for logistic regression and its optimizers: lessons 06 and 07."""
