"""Defaults that signatures and help texts share. Importing them loads no solver."""

DEFAULT_TARGET = 0.005
"""The exploitability that a round is solved to."""

DEFAULT_CELLS = 30
"""The most cells that a card has."""

TABLE_REACH, COMPACT_REACH = 1e-3, 1e-4
"""How rare a row the full table keeps, and the compact one."""
