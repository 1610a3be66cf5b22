"""What to say with one hand, and a match against the solver."""
