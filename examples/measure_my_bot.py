"""How good is my bot? It raises on its best face, and calls what it finds unlikely."""

import liarsolve as ls

RULES, DICE = "chuiniu", (2, 2)


def my_bot(hand: ls.Hand, history: tuple[ls.Bid, ...]) -> dict[ls.Action, float]:
    odds = ls.odds_table(RULES, hand=hand, others=[2])
    if history and odds[history[-1]] < 0.4:
        return {ls.CALL: 1.0}
    raises = [bid for bid in ls.Round(RULES, DICE, history=history).legal if bid != ls.CALL]
    safest = sorted(raises, key=lambda bid: odds[bid], reverse=True)[:2]
    return {bid: 1 / len(safest) for bid in safest} or {ls.CALL: 1.0}


found = ls.evaluate(RULES, DICE, my_bot, last_bid_only=True, leaks=3)
bound = "at least " if found.is_lower_bound else ""
print(f"Someone who knows the bot wins {bound}{(1 + found.exploitability) / 2:.1%} of rounds.")
print(f"The solution, which does not, wins {(1 - found.versus) / 2:.1%}.")
for leak in found.leaks:
    bids = ", ".join(map(str, leak.history)) or "no bids"
    print(f"After {bids}, {leak.hand} plays {leak.plays}; {leak.better} is better.")
