"""Fitting with diagnosis, and three scikit-learn estimators over it. Only those import it."""
