"""An opponent who knows a cheat sheet, and how the sheet should change to lose less to them.

They play a best response among strategies that bid at most three times, which finds nearly all
leaks, as the sheet calls before long. With two bids it is ten times quicker, but a sheet tuned
against that gives its hand away on the last. The critic guides tuning, and certifies nothing.
"""

from collections.abc import Callable

import numpy as np

from liarsolve.game.bids import ENS
from liarsolve.game.hands import all_hands, ens_faces, share
from liarsolve.lanes import Row
from liarsolve.solutions.spot import Profile

BIDS = 3
CURIOSITY = 0.1  # the share of the raises that it tries at random
HABIT = 2e-3  # a raise made this often of late is always tried
JUMP = 12  # how many legal raises the critic looks at, lowest first
NEGLIGIBLE = 2e-3  # in a rarer line it only calls
OPENING = -1


class Critic:
    """The opponent of `seat`, of two. A policy is by [last bid or OPENING, action, hand]."""

    def __init__(self, profile: Profile, seat: int) -> None:
        steps, game, own = profile.ladder, profile.game, 1 - seat
        rules, self.seat, self.bids = steps.rules, seat, len(steps.bids)
        cups = [all_hands(rules.sides, steps.dice[each]) for each in (seat, own)]
        self.priors = [game.priors[s, : len(cup)] for s, cup in zip((seat, own), cups, strict=True)]

        def total(face: int, zhai: bool) -> Row:
            if face == ENS:
                return np.asarray(np.max([total(f, zhai) for f in ens_faces(rules)], axis=0))
            return np.add.outer(*([share(rules, h, face, zhai) for h in cup] for cup in cups))

        totals = {claim: total(*claim) for claim in {(b.face, b.zhai) for b in steps.bids}}
        level = game.pay.shape[-1] // 2
        margins = np.array([level + totals[b.face, b.zhai] - b.count for b in steps.bids], np.int16)
        # What the critic is paid, by [call, bid, the sheet's hand, the critic's hand].
        self.calling, self.called = (
            game.pay[:, bidder, own].astype(np.float32)[:, margins] for bidder in (seat, own)
        )
        raises = game.legal[own, :, : self.bids]
        self.raises = raises & (raises.cumsum(axis=1) <= JUMP)
        self.raises[OPENING] = raises[OPENING]
        self.habits = np.zeros((BIDS + 1, *raises.shape))
        self.rng = np.random.default_rng(seat)

    def judge(self, policy: Row, *, thorough: bool = False) -> tuple[float, Row]:
        """What the critic wins, and how that grows with each entry of the policy."""
        self.policy, self.slope = policy, np.zeros_like(policy)
        self.played = [np.flatnonzero(row.any(axis=1)) for row in policy]
        # Searching every raise is slow, so it tries those that paid lately and a few others.
        curious = self.rng.random(self.habits.shape) < CURIOSITY
        self.tried = self.raises & (curious | (self.habits > HABIT) | thorough)
        self.tried[1] = self.raises
        self.habits *= 0.6
        self.endings: dict[tuple[int, bool], Row] = {}
        prior, own = (prior.astype(np.float32) for prior in self.priors)
        if self.seat == 0:
            said = self.played[OPENING]
            worth, blame = self._respond(said, prior * policy[OPENING, said], BIDS)
            self.slope[OPENING, said] = prior * blame(np.tile(own, (len(said), 1)))
        else:
            worth, blame = self._respond(np.array([OPENING]), prior[None], BIDS)
            blame(own[None])
        return float(worth.sum(axis=0) @ own), self.slope

    def _respond(self, said: Row, reach: Row, left: int) -> tuple[Row, Callable[[Row], Row]]:
        """The best value by [line, critic's hand], in lines where the sheet has just `said` a bid.

        The function takes how often the critic's hands are in each line. It adds to the slope, and
        returns what the critic wins from each of the sheet's hands.
        """
        best = np.full((len(said), len(self.priors[1])), -np.inf, np.float32)
        choice = np.zeros(best.shape, np.int16)

        def offer(lines: Row, action: int, worth: Row) -> None:
            choice[lines] = np.where(worth > best[lines], action, choice[lines])
            best[lines] = np.maximum(worth, best[lines])

        faced = {bid: np.flatnonzero(said == bid) for bid in np.unique(said[said != OPENING])}
        for bid, lines in faced.items():
            for call, pay in enumerate(self.calling):
                offer(lines, self.bids + call, reach[lines] @ pay[bid])

        mass = reach.sum(axis=1)
        allowed = self.tried[left, said] & (mass > NEGLIGIBLE)[:, None]
        raising = {b: np.flatnonzero(allowed[:, b]) for b in np.flatnonzero(allowed.any(axis=0))}
        last = left == 1
        replies = {b: self.played[b][self.played[b] < (0 if last else self.bids)] for b in raising}
        onward = [reach[lines, None] * self.policy[b, replies[b]] for b, lines in raising.items()]
        cuts = np.cumsum([part.shape[0] * part.shape[1] for part in onward], dtype=int)[:-1]
        if deeper := any(part.size for part in onward):
            later, blame_later = self._respond(
                np.concatenate([np.tile(replies[b], len(lines)) for b, lines in raising.items()]),
                np.concatenate([part.reshape(-1, reach.shape[1]) for part in onward]),
                left - 1,
            )
            laters = dict(zip(raising, np.split(later, cuts), strict=True))
        for bid, lines in raising.items():
            worth = reach[lines] @ self._ending(bid, last)
            if deeper:
                worth += laters[bid].reshape(len(lines), -1, best.shape[1]).sum(axis=1)
            offer(lines, bid, worth)

        def blame(present: Row) -> Row:
            wins = np.zeros_like(reach)
            for bid, lines in faced.items():
                for call, pay in enumerate(self.calling):
                    wins[lines] += (present[lines] * (choice[lines] == self.bids + call)) @ pay[
                        bid
                    ].T
            taking = {b: present[lines] * (choice[lines] == b) for b, lines in raising.items()}
            if deeper:
                weights = [np.repeat(taking[b], len(replies[b]), axis=0) for b in raising]
                blames = dict(
                    zip(raising, np.split(blame_later(np.concatenate(weights)), cuts), strict=True)
                )
            for bid, lines in raising.items():
                if not (used := taking[bid].any(axis=1)).any():
                    continue
                np.add.at(
                    self.habits[left, :, bid], said[lines], taking[bid].sum(axis=1) * mass[lines]
                )
                weight, ending = taking[bid][used], self._ends(bid, last)
                costs = [weight @ self._pay(bid, action).T for action in ending]
                if deeper:
                    costs += list(
                        blames[bid].reshape(len(lines), -1, reach.shape[1])[used].swapaxes(0, 1)
                    )
                for action, cost in zip([*ending, *replies[bid]], costs, strict=True):
                    self.slope[bid, action] += (reach[lines[used]] * cost).sum(axis=0)
                    wins[lines[used]] += self.policy[bid, action] * cost
            return wins

        return best, blame

    def _ends(self, bid: int, last: bool) -> Row:
        """The sheet's replies that end the round: its calls, and raises once the critic is done."""
        return self.played[bid][self.played[bid] >= (0 if last else self.bids)]

    def _pay(self, bid: int, reply: int) -> Row:
        pay: Row = (
            self.calling[0, reply] if reply < self.bids else self.called[reply - self.bids, bid]
        )
        return pay

    def _ending(self, bid: int, last: bool) -> Row:
        if (bid, last) not in self.endings:
            total = self.endings[bid, last] = np.zeros_like(self.called[0, bid])
            for reply in self._ends(bid, last):
                total += self.policy[bid, reply, :, None] * self._pay(bid, reply)
        return self.endings[bid, last]
