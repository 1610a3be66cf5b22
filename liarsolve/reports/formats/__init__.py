"""A table in each format that it can be written in."""
