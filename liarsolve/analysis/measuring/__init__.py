"""How good someone else's strategy is."""
