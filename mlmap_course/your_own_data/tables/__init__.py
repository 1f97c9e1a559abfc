"""The table reader behind `mm.read_table` and the workbench. Start in `reading.py`."""
