"""What is a die worth? The opener's chance to win a two-player chuiniu match, by cups."""

import liarsolve as ls

match = ls.solve_match("chuiniu", (2, 2))
for mine, theirs in reversed(match.positions):
    chance, _ = match.chances((mine, theirs))
    print(f"Opening with {mine} against {theirs}, I win {chance:.0%} of matches.")
