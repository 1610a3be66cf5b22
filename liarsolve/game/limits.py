"""The largest table that the referee and the odds accept."""

MAX_SIDES = 20
MAX_PLAYERS = 100
MAX_DICE = 1000
