"""The estimators and `maximize`. docs/reference.md follows one fit through these files."""
