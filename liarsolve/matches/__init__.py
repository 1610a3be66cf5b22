"""Whole matches: their positions, solved backwards, and the figures that ship with the package."""
