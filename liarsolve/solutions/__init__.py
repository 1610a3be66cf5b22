"""Solved rounds: getting one, reading it, and keeping it in a file."""
