"""How the other seats are taken to play, and what their bids then say about their cups."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from liarsolve.arrays import Bool, Float, Float64, Int64
from liarsolve.game.hands import all_hands, ways
from liarsolve.game.ladder import Ladder
from liarsolve.policies.cup_odds import CupOdds, cup_odds
from liarsolve.policies.panel import HELD_OUT, PANEL, Traits
from liarsolve.policies.policy import History, Policy, last_bid
from liarsolve.policies.rough_odds import rough_tails

CLIMBER = Traits(doubt=0.1, waver=0.2, follow=0.9, bluff=0.1)  # says one more, whatever it holds
PEOPLE = (*(traits for name, traits in PANEL.items() if name not in HELD_OUT), CLIMBER)
SLIP = 0.02  # the weight of a bid that no model foresaw, beside the chance that a model gives it
BLUFF = 0.25  # in a slip, a hand for which the bid is hopeless weighs this, and a sure one 1 more


@dataclass
class Opponent:
    """A seat that plays as `policy` does, or else as an unknown one of PEOPLE.

    Rows run over its secrets: each kind of player that it may be, with each hand.
    """

    ladder: Ladder
    seat: int
    policy: Policy | None = None
    surprised: bool = field(default=False, init=False)
    """Whether `chances` has met a bid that the policy never makes."""

    @property
    def view(self) -> CupOdds:
        return rough_cup_odds(self.ladder, self.ladder.dice[self.seat])

    @property
    def kinds(self) -> int:
        return 1 if self.policy else len(PEOPLE)

    def mix(self, history: History, needed: Bool) -> tuple[Int64, Float]:
        """The actions in use, and their chances by [action, secret] for the `needed` secrets."""
        if not self.policy:
            return _people(self.view, last_bid(history))
        mix = self.policy.mix_at(history, needed)
        return np.array(sorted(mix)), np.array([mix[action] for action in sorted(mix)])

    def chances(self, history: History) -> Float64:
        """By [kind, hand]: how likely each secret is after these bids.

        People slip, and so does a policy that has once made a bid which it never makes: then no
        hand is ruled out, not even by its earlier bids.
        """
        rolls = self.ladder.rules.sides ** self.ladder.dice[self.seat]
        chances = np.tile([ways(hand) / rolls / self.kinds for hand in self.view.hands], self.kinds)
        slips = self.surprised or not self.policy
        for turn in range(self.seat, len(history), len(self.ladder.dice)):
            actions, mix = self.mix(history[:turn], chances > 0)
            said = chances * mix[actions == history[turn]].sum(axis=0)
            if slips:
                said += chances * SLIP * np.tile(BLUFF + self.view.odds[history[turn]], self.kinds)
            elif not said.any():
                self.surprised = True
                return self.chances(history)
            chances = said / said.sum()
        return chances.reshape(self.kinds, -1)


@lru_cache(maxsize=32)
def rough_cup_odds(ladder: Ladder, cup: int) -> CupOdds:
    """A cup's odds, rough for ens, since exact ones take seconds at a full table."""
    view = CupOdds(ladder, ladder.dice.index(cup), all_hands(ladder.rules.sides, cup))
    vars(view)["held"] = cup_odds(ladder, view.seat).held
    vars(view)["odds"] = rough_tails(view)[view.claim_of, view.counts]
    return view


@lru_cache(maxsize=512)
def _people(view: CupOdds, last: int) -> tuple[Int64, Float]:
    chances = np.hstack([traits.chances(view, last) for traits in PEOPLE], dtype=np.float32)
    actions = np.flatnonzero(chances.any(axis=1))
    return actions, chances[actions]
