"""Taking blunders out of a trained plan."""
