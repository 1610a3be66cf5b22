"""Is it better to be trusting? Three bots on the plain odds play whole matches of Perudo."""

import random
from collections import Counter

import liarsolve as ls

TRUST = 0.2, 0.35, 0.5  # by seat: the odds below which each bot calls
MATCHES = 60


def choose(now: ls.Round, hand: ls.Hand) -> ls.Action:
    """Call an unlikely bid, or else make the likeliest raise."""
    odds = ls.odds_table(now.in_force, hand, others=now.others)  # palifico has rules of its own
    raises = [action for action in now.legal if isinstance(action, ls.Bid)]
    if not raises or (now.last and odds[now.last] < TRUST[now.turn]):
        return ls.CALL
    return max(raises, key=lambda bid: odds[bid])


def play_match(now: ls.Round, rng: random.Random) -> tuple[int, ...]:
    """The seats that win. The referee knows whose turn it is, what is legal and who drops dice."""
    while True:
        hands = now.roll(rng)
        while not now.call:
            now = now.play(choose(now, hands[now.turn]))
        end = now.showdown(hands)
        if end.next is None:
            return end.winners
        now = end.next


rng, wins = random.Random(1), Counter[int]()
for number in range(MATCHES):
    wins.update(play_match(ls.Round("perudo", "3v3v3", opener=number % 3), rng))
for seat, trust in enumerate(TRUST):
    print(f"The bot that calls below {trust:.0%} won {wins[seat]} of {MATCHES} matches.")
