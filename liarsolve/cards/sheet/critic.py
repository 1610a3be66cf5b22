"""An opponent who knows a cheat sheet, and how the sheet should change to lose less to them.

They play a best response among strategies that bid at most three times, which finds nearly all
leaks, as the sheet calls before long. With two bids it is ten times quicker, but a sheet tuned
against that gives its hand away on the last. The critic guides tuning, and certifies nothing.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from liarsolve.arrays import Array
from liarsolve.policies.cup_odds import OPENING, cup_odds
from liarsolve.policies.simulator import true_counts
from liarsolve.solutions.spot import Profile

BIDS = 3
EXPLORATION = 0.1  # the share of the raises that it tries at random
HABIT = 1e-3  # a raise made this often of late is always tried
JUMP = 3  # it looks at the lowest raises: one for each face, and this many more
NEGLIGIBLE = 2e-3  # in a rarer line it only calls


class Lines(NamedTuple):
    """Lines of play in which it is the critic's turn."""

    said: Array  # [line]: the sheet's last bid
    reach: Array  # [line, sheet's hand]
    left: int  # how many more bids the critic may make


class Critic:
    """The opponent of `seat`, of two. A policy is by [last bid or OPENING, action, hand]."""

    def __init__(self, profile: Profile, seat: int) -> None:
        ladder, game, own = profile.ladder, profile.game, 1 - seat
        rules, self.seat, self.bids = ladder.rules, seat, len(ladder.bids)
        odds = [cup_odds(ladder, each) for each in (seat, own)]
        sizes = [len(each.hands) for each in odds]
        self.priors = [game.priors[seat, : sizes[0]], game.priors[own, : sizes[1]]]
        hands = np.indices(sizes)  # the sheet's, and the critic's
        totals = true_counts(ladder, [hands[seat], hands[own]]).astype(np.int16)
        offsets = (game.pay.shape[-1] // 2 - odds[0].counts).astype(np.int16)
        margins = totals[odds[0].claim_of] + offsets[:, None, None]
        # What the critic is paid, by [call, bid, the sheet's hand, the critic's hand].
        self.calling, self.called = (
            game.pay[:, bidder, own].astype(np.float32)[:, margins] for bidder in (seat, own)
        )
        raises = game.legal[own, :, : self.bids]
        self.raises = raises & (raises.cumsum(axis=1) <= max(len(totals), rules.sides) + JUMP)
        self.raises[OPENING] = raises[OPENING]
        for bid, chances in profile.spot().policy.items():  # it may also jump to a usual opening
            if chances.mean() > 0.01:
                self.raises[:, ladder.index[bid]] = raises[:, ladder.index[bid]]
        self.habits = np.zeros((BIDS + 1, *raises.shape))
        self.rng = np.random.default_rng(seat)

    def judge(self, policy: Array, *, thorough: bool = False) -> tuple[float, Array]:
        """What the critic wins, and how that grows with each entry of the policy."""
        self.policy, self.slope = policy, np.zeros_like(policy)
        self.played = [np.flatnonzero(row.any(axis=1)) for row in policy]
        # Searching every raise is slow, so it tries those that paid lately and a few others.
        explored = self.rng.random(self.habits.shape) < EXPLORATION
        self.tried = self.raises & (explored | (self.habits > HABIT) | thorough)
        self.tried[1] = self.raises
        self.habits *= 0.6
        self.endings: dict[tuple[int, bool], Array] = {}
        prior, own = (prior.astype(np.float32) for prior in self.priors)
        said = np.array([OPENING]) if self.seat else self.played[OPENING]
        reach = prior[None] if self.seat else prior * policy[OPENING, said]
        wins = self._blame(Lines(said, reach, BIDS), np.tile(own, (len(said), 1)))
        if self.seat == 0:
            self.slope[OPENING, said] = prior * wins
        return float((reach * wins).sum()), self.slope

    def _options(self, lines: Lines) -> Iterator[tuple[int, Array, Array]]:
        """Each action, the lines in which it is tried, and its value by [line, critic's hand]."""
        said, reach, left = lines
        for bid in np.unique(said[said != OPENING]).tolist():
            facing = np.flatnonzero(said == bid)
            for call, pay in enumerate(self.calling):
                yield self.bids + call, facing, reach[facing] @ pay[bid]
        allowed = self.tried[left, said] & (reach.sum(axis=1) > NEGLIGIBLE)[:, None]
        bids: list[int] = np.flatnonzero(allowed.any(axis=0)).tolist()
        raising = {bid: np.flatnonzero(allowed[:, bid]) for bid in bids}
        later = self._onward(lines, raising, self._best)
        for bid, rows in raising.items():
            values = reach[rows] @ self._ending(bid, left)
            yield bid, rows, values + later[bid].sum(axis=1) if later else values

    def _best(self, lines: Lines) -> Array:
        best = np.full((len(lines.said), len(self.priors[1])), -np.inf, np.float32)
        for _, rows, values in self._options(lines):
            best[rows] = np.maximum(values, best[rows], out=values)
        return best

    def _blame(self, lines: Lines, present: Array) -> Array:
        """What the critic wins by [line, sheet's hand], given its own hands' chances to be there.

        Adds each of the sheet's replies to the slope on the way.
        """
        said, reach, left = lines
        best, choice = np.full_like(present, -np.inf), np.zeros(present.shape, np.int16)
        for action, rows, values in self._options(lines):
            choice[rows] = np.where(values > best[rows], action, choice[rows])
            best[rows] = np.maximum(values, best[rows])

        wins, raising, taking = np.zeros_like(reach), {}, {}
        for action in np.unique(choice[present > 0]):
            weights = present * (choice == action)
            rows = np.flatnonzero(weights.any(axis=1))
            if action < self.bids:
                raising[action], taking[action] = rows, weights[rows]
                made = weights[rows].sum(axis=1) * reach[rows].sum(axis=1)
                np.add.at(self.habits[left, :, action], said[rows], made)
                continue
            for bid in np.unique(said[rows]):
                facing = rows[said[rows] == bid]
                wins[facing] += weights[facing] @ self.calling[action - self.bids, bid].T

        def blame_later(onward: Lines) -> Array:
            parts = [np.repeat(taking[b], len(self._replies(b, left)), axis=0) for b in raising]
            return self._blame(onward, np.concatenate(parts))

        later = self._onward(lines, raising, blame_later)
        for bid, rows in raising.items():
            costs = {
                reply: taking[bid] @ self._pay(bid, reply).T for reply in self._ends(bid, left)
            }
            costs |= {r: later[bid][:, i] for i, r in enumerate(self._replies(bid, left))}
            for reply, cost in costs.items():
                self.slope[bid, reply] += (reach[rows] * cost).sum(axis=0)
                wins[rows] += self.policy[bid, reply] * cost
        return wins

    def _onward(
        self, lines: Lines, raising: Mapping[int, Array], work: Callable[[Lines], Array]
    ) -> dict[int, Array]:
        """Work on all lines after the critic's raises at once. By raise: [line, reply, hand]."""
        replies = {bid: self._replies(bid, lines.left) for bid in raising}
        said = [np.tile(replies[bid], len(rows)) for bid, rows in raising.items()]
        if not sum(map(len, said)):
            return {}
        parts = (
            lines.reach[rows, None] * self.policy[b, replies[b]] for b, rows in raising.items()
        )
        reach = np.concatenate([part.reshape(-1, lines.reach.shape[1]) for part in parts])
        found = work(Lines(np.concatenate(said), reach, lines.left - 1))
        pieces = np.split(found, np.cumsum([len(part) for part in said[:-1]], dtype=int))
        return {
            bid: piece.reshape(len(rows), -1, found.shape[1])
            for (bid, rows), piece in zip(raising.items(), pieces, strict=True)
        }

    def _replies(self, bid: int, left: int) -> Array:
        """The sheet's raises, unless the critic has used its last bid and must call them."""
        played = self.played[bid]
        return played[played < self.bids] if left > 1 else played[:0]

    def _ends(self, bid: int, left: int) -> Array:
        """The sheet's other replies, which end the round."""
        played = self.played[bid]
        return played[played >= self.bids] if left > 1 else played

    def _pay(self, bid: int, reply: int) -> Array:
        if reply < self.bids:
            return np.asarray(self.calling[0, reply])
        return np.asarray(self.called[reply - self.bids, bid])

    def _ending(self, bid: int, left: int) -> Array:
        if (key := (bid, left > 1)) not in self.endings:
            total = self.endings[key] = np.zeros_like(self.called[0, bid])
            for reply in self._ends(bid, left):
                total += self.policy[bid, reply, :, None] * self._pay(bid, reply)
        return self.endings[key]
