"""Learning how people play from a log of their games."""
