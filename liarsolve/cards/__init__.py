"""A few rules to learn by heart, fitted to a solved round or match."""
