"""Playing many rounds of one table at once."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Float64, Int16, Int64
from liarsolve.game.bids import ENS
from liarsolve.game.hands import all_hands, ens_faces, ways
from liarsolve.game.ladder import Ladder
from liarsolve.policies.outlook import OPENING, outlook

Player: TypeAlias = Callable[[Int64, Int64], Float64]
"""From hand numbers [round] and action numbers [round, turn] to chances [round, action].

All the rounds are at the same turn, so the histories are not padded and one seat is to act.
"""


def by_last_bid(ladder: Ladder, chances: Callable[[int, int], Float64]) -> Player:
    """The player whose `chances(seat, last)` are by [action, hand], as a baseline's are."""
    answer = cache(lambda seat, last: chances(seat, last).T)

    def player(hands: Int64, histories: Int64) -> Float64:
        turn = histories.shape[1]
        lasts = histories[:, -1] if turn else np.full(len(hands), OPENING)
        rows = np.empty((len(hands), len(ladder.actions)))
        for last in np.unique(lasts).tolist():
            facing = lasts == last
            rows[facing] = answer(turn % len(ladder.dice), last)[hands[facing]]
        return rows

    return player


def by_table(ladder: Ladder, moves: Callable[[Ladder, int], Int16]) -> Player:
    """The player whose `moves(ladder, seat)` are by [last bid, hand], as the fallback's are."""
    actions = np.arange(len(ladder.actions))[:, None]
    return by_last_bid(ladder, lambda seat, last: 1.0 * (actions == moves(ladder, seat)[last]))


def play_rounds(
    ladder: Ladder, players: Sequence[Player], rounds: int, rng: np.random.Generator
) -> Int64:
    """The seat that loses each round, with a player for each seat."""
    seats, call = len(ladder.dice), len(ladder.bids)
    hands = deal(ladder, rounds, rng)
    view, counts = outlook(ladder, 0), true_counts(ladder, hands)
    losers, going = np.empty(rounds, np.int64), np.arange(rounds)
    histories = np.empty((rounds, 0), np.int64)
    while len(going):
        seat = histories.shape[1] % seats
        moves = draw(players[seat](hands[seat, going], histories), rng.random(rounds)[going])
        if (ends := moves >= call).any():
            bids = histories[ends, -1]
            margin = counts[going[ends], view.claim_of[bids]] - view.counts[bids]
            right = np.where(moves[ends] == call, margin < 0, margin == 0)
            losers[going[ends]] = (seat - right) % seats
        going, histories = going[~ends], np.column_stack([histories, moves])[~ends]
    return losers


def deal(ladder: Ladder, rounds: int, rng: np.random.Generator) -> Int64:
    """By [seat, round]: the number of a rolled hand."""
    rolls = [np.cumsum([*map(ways, all_hands(ladder.rules.sides, cup))]) for cup in ladder.dice]
    return np.array([(r / r[-1]).searchsorted(rng.random(rounds), side="right") for r in rolls])


def draw(chances: Float64, luck: Float64) -> Int64:
    """An action for each row of chances, by a luck from 0 to 1. Never one whose chance is 0."""
    below = chances.cumsum(axis=1)
    moves: Int64 = (below > luck[:, None] * below[:, -1:]).argmax(axis=1)
    return moves


def true_counts(ladder: Ladder, hands: Int64) -> Int64:
    """By [round, claim]: what the lifted cups show."""
    claims, faces = outlook(ladder, 0).claims, ens_faces(ladder.rules)
    counts: Int64 = np.sum([outlook(ladder, s).held[:, held] for s, held in enumerate(hands)], 0).T
    if (ENS, False) in claims:
        named = [claims.index((face, False)) for face in faces]
        counts[:, claims.index((ENS, False))] = counts[:, named].max(axis=1)
    return counts
