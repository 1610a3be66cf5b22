"""Should I call? The odds of the bid in front of me, and my safest raises."""

import liarsolve as ls

RULES, HAND, OTHERS, BID = "taenkeboks", "1 2 3 3", [4, 4], "6x5"

chance = ls.odds(RULES, BID, hand=HAND, others=OTHERS)
print(f"Holding {HAND}, {BID} is true with chance {chance}, or {float(chance):.1%}.")

raises = ls.odds_table(RULES, hand=HAND, others=OTHERS, after=BID, sort="chance")
for safe in list(raises)[:3]:
    print(f"A raise to {safe} is true {float(raises[safe]):.1%} of the time.")
