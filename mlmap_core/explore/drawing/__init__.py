"""The course's colours, and the pieces that several figures share."""
