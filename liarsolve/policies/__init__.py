"""Ways to play that are not solved for: rules of thumb, tables of moves, and locks."""
