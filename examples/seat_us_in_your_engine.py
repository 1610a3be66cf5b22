"""How do I seat liarsolve in my own engine? Two bots and ours play whole matches from fixed seats.

Only `our_move` knows of liarsolve.
"""

import random
from collections import Counter

import liarsolve as ls

Bid = tuple[int, int]  # count and face; None stands for a call
SEATS, START_DICE, MATCHES = 3, 2, 3
OUR_SEAT, SECONDS = 1, 0.25  # for a move


def our_move(dice: list[int], opener: int, bids: list[Bid], hand: list[int]) -> Bid | None:
    """`dice` go by the engine's seats, with 0 for a player who is out."""
    now = ls.Round("liarsdice", dice, opener, history=[ls.Bid(*bid) for bid in bids])
    move = ls.advise(now.rules, now, hand, goal="match", max_seconds=SECONDS).sample()
    return (move.count, move.face) if isinstance(move, ls.Bid) else None


def their_move(dice: list[int], opener: int, bids: list[Bid], hand: list[int]) -> Bid | None:
    """Say one more of the same, unless that is more than is to be expected."""
    count, face = bids[-1] if bids else (0, max(*hand, 2))
    expected = hand.count(face) + hand.count(1) + (sum(dice) - len(hand)) / 3
    return None if bids and count + 1 > expected + 0.5 else (count + 1, face)


def play_match(opener: int, rng: random.Random) -> int:
    """The engine: ones are wild, and the loser drops a die and opens. Returns the winner."""
    dice = [START_DICE] * SEATS
    players = [our_move if seat == OUR_SEAT else their_move for seat in range(SEATS)]

    def next_seat(seat: int) -> int:
        return next(s % SEATS for s in range(seat + 1, 2 * SEATS) if dice[s % SEATS])

    while dice.count(0) < SEATS - 1:
        hands = [[rng.randint(1, 6) for _ in range(cup)] for cup in dice]
        bids: list[Bid] = []
        bidder = seat = opener
        while bid := players[seat](dice, opener, bids, hands[seat]):
            bids.append(bid)
            bidder, seat = seat, next_seat(seat)
        count, face = bids[-1]
        loser = seat if sum(die in (1, face) for hand in hands for die in hand) >= count else bidder
        dice[loser] -= 1
        opener = loser if dice[loser] else next_seat(loser)
    return dice.index(max(dice))


rng = random.Random(1)
wins = Counter(play_match(number % SEATS, rng) for number in range(MATCHES))
print(f"In seat {OUR_SEAT}, liarsolve won {wins[OUR_SEAT]} of {MATCHES} matches.")
