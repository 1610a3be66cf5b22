"""A model of the opponents that costs nothing to ask."""

from collections.abc import Sequence

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.ceilings import turns
from liarsolve.policies.policy import History, Mix, Policy, last_bid
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import NONE


class OpponentModel(Policy):
    """Plays as the players do where they were asked, and elsewhere as after the same last bid."""

    def __init__(self, game: Game, players: Sequence[Policy], budget: Budget) -> None:
        super().__init__(players[0].ladder)
        self.game, self._policies, self._budget = game, players, budget
        self._kinds = list(zip(players, self.ladder.dice, strict=True))
        self._usual: dict[tuple[int, int], Mix] = {}
        self._asked: dict[History, Mix] = {}

    def ask_each_bid(self) -> None:
        """Ask once about each last bid: lowest first, and in one seat of each kind before all."""
        found, kinds = turns(self.game), self._kinds
        first = {(last, kinds[seat]): seat for last, seat in found}
        for twins, part in (False, 0.6), (True, 0.15):
            with self._budget.share(part):
                for (last, seat), history in sorted(found.items()):
                    if (first[last, kinds[seat]] != seat) == twins:
                        self._usual[last, seat] = self.ask(history)

    def ask(self, history: History) -> Mix:
        """How the seat in turn really plays."""
        self._budget.check()
        self._asked[history] = self._policies[len(history) % len(self._policies)].mix_at(history)
        return self._asked[history]

    def mix(self, state: object, history: History, needed: Array | None = None) -> Mix:
        seat, last = len(history) % len(self._policies), last_bid(history)
        return self._asked.get(history) or self._after(last, seat)

    def table(self, seat: int) -> Array:
        """By [hand, last bid, action]: how the seat usually plays."""
        hands, bids = np.count_nonzero(self.game.priors[seat]), len(self.ladder.bids)
        table = np.zeros((hands, bids, len(self.ladder.actions)), np.float32)
        for last in range(bids):
            for action, row in self._after(last, seat).items():
                table[:, last, action] = row
        return table

    def _after(self, last: int, seat: int) -> Mix:
        """Where time ran out before any such seat was asked, it is taken to call."""
        for twin in seat, *range(len(self._kinds)):
            if (last, twin) in self._usual and self._kinds[twin] == self._kinds[seat]:
                return self._usual[last, twin]
        action = (
            len(self.ladder.bids) if last != NONE else int(self.game.legal[seat, last].argmax())
        )
        return {action: np.ones(np.count_nonzero(self.game.priors[seat]))}
