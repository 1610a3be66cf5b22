"""Should I call? The odds of the bid in front of me, and my safest raises."""

import liarsolve as ls

RULES, HAND, OTHERS = "taenkeboks", "1 2 3 3", [4, 4]

now = ls.Round(RULES, "4v4v4", history="5 ens, 6x5")
table = ls.odds_table(RULES, hand=HAND, others=OTHERS)
bid = now.history[-1]
print(f"Holding {HAND}, {bid} is true with chance {table[bid]}, or {float(table[bid]):.1%}.")

raises = [action for action in now.legal if isinstance(action, ls.Bid)]
for safe in sorted(raises, key=lambda action: table[action], reverse=True)[:3]:
    print(f"A raise to {safe} is true {float(table[safe]):.1%} of the time.")
