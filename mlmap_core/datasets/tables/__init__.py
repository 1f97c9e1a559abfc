"""The table reader, `mm.read_table`."""
