"""Which bids a strategy may use. Only the strategy: its exploiter may always bid anything.

Bids that are nearly sure to be true work as passes, and every sequence of passes would grow its own
copy of the game. So a strategy starts with no bid that leaves much room for safe raises, and that
floor is lowered a step at a time. Below the floor one opening, the pass, stands for all.
"""

import numpy as np

from liarsolve.arrays import Array
from liarsolve.lazy import lazy
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Snapshot, planted
from liarsolve.solver.model.tree import NONE

SMALL_BIDS = 12  # a ladder up to this long needs no floor; its tree doubles with each bid
SETTLE_ROUNDS = 8  # for a tree to take in a new floor

# The first floor. A higher one makes a smaller tree, and may have to be lowered at a cost.
SAFE = 0.5  # the prior chance of a safe bid, with two seats
FIRST_ROOM = 1.4  # their first floor has the safest bid that leaves no more room
SAFE_IN_COMPANY = 0.7, 0.58  # with more seats, the first of these whose floor leaves ...
COMPANY_ROOM = 1.45  # ... no more room than this
SURE = 0.75  # the prior chance from which an opening serves as a real pass

# At a table this large, the opener may flee to a higher opening while its replies are still crude,
# and stay. That is an equilibrium too, but loses far more to people who call freely.
CROWD = 5
LIKELY = 0.5  # so at the first floor, a new opening needs this prior chance


class Floors:
    """Floors are numbered from 0, the highest."""

    def __init__(self, game: Game) -> None:
        self._game, bids, evaluator = game, len(game.counts), Evaluator(game)
        chances = [game.priors[0] @ evaluator.chance(0, bid, game.priors) for bid in range(bids)]
        self._chances = np.array(chances)
        raises = game.legal[:, :bids, :bids].any(axis=0).astype(int)
        room = raises @ self._chances**3
        for safe in [SAFE] if len(game.widths) == 2 else SAFE_IN_COMPANY:
            safe_raises = raises @ ((self._chances >= safe) & (bids > SMALL_BIDS))
            floors = np.unique(safe_raises, return_inverse=True)[1]
            if room[floors == 0].max() <= COMPANY_ROOM:
                break
        first = 0
        if len(game.widths) == 2:
            affordable = self._chances * (room <= FIRST_ROOM)
            safest = affordable > affordable.max() - 0.02
            # Where wilds can go off there are two ladders, and one's floor is far down the other.
            too_roomy = room[floors <= floors[safest].min()].max() > FIRST_ROOM
            if too_roomy and bids > SMALL_BIDS:
                floors = np.unique(room.round(6), return_inverse=True)[1]
            first = floors[safest].min()
        self._allowed_from: Array = np.maximum(floors - first, 0)
        # In company every face gets a start, or the first would serve all hands alike.
        self._starts = game.shares.shape[1] if len(game.widths) > 2 else 1
        self.lowest = int(self._allowed_from.max())
        """The floor that allows every bid."""
        self.room: Array = np.pad(np.minimum(room, 2), (0, len(game.pay)))
        """By action: how much safe bidding it leaves room for, and so how large a tree it needs."""

    @lazy
    def falsity(self) -> Array:
        """By [seat, bid, hand]: the plain odds that the bid is false."""
        game, evaluator = self._game, Evaluator(self._game)
        cups = [row.tobytes() for row in game.priors]
        odds = {
            cup: [
                evaluator.chance(cups.index(cup), bid, game.priors)
                for bid in range(len(game.counts))
            ]
            for cup in set(cups)
        }
        false: Array = 1 - np.array([odds[cup] for cup in cups])
        return false

    def menus(self, floor: int, hero: int | None) -> Array:
        """What each seat may add to the tree, as `Game.legal`. The floor binds the hero or all."""
        menus, allowed = self._game.legal.copy(), self._allowed_from <= floor
        for seat in range(len(menus)) if hero is None else [hero]:
            menus[seat, :, : len(allowed)] &= allowed
        sure = np.flatnonzero(self._game.legal[0, NONE, : len(allowed)] & (self._chances >= SURE))
        if hero == 0 and floor > 0:  # an opener who needs a lower floor mostly needs to pass
            menus[0, NONE, sure[-1:]] = True
        if len(menus) >= CROWD and floor == 0 < self.lowest:
            modest = self._chances >= LIKELY
            modest[self._first_openings()] = True
            menus[0, NONE, : len(modest)] &= modest
        if (opening := self.passing_bid(floor, hero)) != NONE:
            menus[0, NONE, opening] = True
            menus[1, opening, len(allowed) :] = False
        return menus

    def passing_bid(self, floor: int, hero: int | None) -> int:
        """The opening that stands for those below the floor and is never called, or NONE."""
        openings = self._game.legal[0, NONE, : len(self._chances)]
        low = np.flatnonzero(openings & (self._allowed_from > floor))
        if hero == 0 or self._game.standing != NONE or not len(low):
            return NONE
        # Where all share one plan the pass is really bid, and must leave no room for a second.
        return int(low[-1] if hero is None else low[0])

    def first_tree(self, hero: int | None) -> Snapshot:
        """The tree to start a round from: an opening at the floor, and the pass with a reply."""
        game, passing = self._game, self.passing_bid(0, hero)
        plays: dict[tuple[int, ...], list[int]] = {(): [*self._first_openings()]}
        if passing != NONE and (replies := np.flatnonzero(self.menus(0, None)[1, passing])).size:
            plays = {(): [passing, *plays[()]], (passing,): [*replies[: self._starts]]}
        policies = {line: np.zeros((game.legal.shape[2], game.widths.max())) for line in plays}
        for line, actions in plays.items():
            np.add.at(policies[line], actions, 1 / len(actions))
        return planted(game, policies, locked=False)

    def _first_openings(self) -> Array:
        openings = np.flatnonzero(self._game.legal[0, NONE])
        lowest = self._allowed_from[openings].argmin()
        return openings[lowest:][: self._starts]
