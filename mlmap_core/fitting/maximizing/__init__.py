"""`maximize`: fit a likelihood that the user wrote. Start reading in `maximum.py`."""
