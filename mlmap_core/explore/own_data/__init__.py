"""The workbench for a table of your own: lesson 09."""
