"""Explorers for linear regression and its priors: lessons 04 and 05."""
