"""The value of a small round for two, as a proved fraction."""
