"""A round as arrays, a strategy as a tree, and what a showdown pays."""
