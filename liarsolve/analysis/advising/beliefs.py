"""What the bids so far say about each cup."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.bids import Bid
from liarsolve.game.hands import Hand, all_hands, true_count, ways
from liarsolve.game.notation import show_hand
from liarsolve.solutions.spot import Profile, Spot

TILT = 0.4  # about half as likely again for each matching die in a cup of five
BLUFF = 0.25  # the weight of a hand for which the bid is hopeless, where a sure one has 1.25
DOUBT = 0.15  # the chance that a player was never following the solution


class Belief(Mapping[Hand, float]):
    """The chance of each hand in one cup, likeliest first."""

    def __init__(self, rules: Rules, dice: int, weights: Array) -> None:
        self._rules, self._hands = rules, all_hands(rules.sides, dice)
        chances = weights[: len(self._hands)] / weights.sum()
        order = np.argsort(-chances, kind="stable")
        self._chances = {self._hands[index]: float(chances[index]) for index in order}

    def __getitem__(self, hand: Hand) -> float:
        return self._chances[hand]

    def __iter__(self) -> Iterator[Hand]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __repr__(self) -> str:
        dice = ", ".join(f"{face}: {mean:.2f}" for face, mean in self.expected.items())
        return f"<Belief, expecting of each face {{{dice}}}>"

    @property
    def expected(self) -> dict[int, float]:
        """How many dice of each face the cup should hold. A wild counts only as itself."""
        return {
            face: sum(chance * hand.count(face) for hand, chance in self.items())
            for face in range(1, self._rules.sides + 1)
        }

    def to_dict(self) -> dict[str, Any]:
        """The expected dice and every hand's chance, ready for JSON."""
        return {
            "expected": {str(face): mean for face, mean in self.expected.items()},
            "hands": {show_hand(self._rules, hand): chance for hand, chance in self.items()},
        }


def plausible_beliefs(trusted: Spot, later: Sequence[Bid]) -> Array:
    """Chances by [seat, hand], where the solution explains the bids up to `trusted` but no `later`.

    No hand is ruled out: whoever has left the solution may never have followed it.
    """
    profile, seats = trusted.profile, len(trusted.nodes)
    followed, strayed = trusted.reach.copy(), profile.game.priors.copy()
    for turn, bid in enumerate((*trusted.history, *later)):
        evidence = _evidence(profile, turn % seats, bid)
        strayed[turn % seats, : len(evidence)] *= evidence
        if turn >= len(trusted.history):
            followed[turn % seats, : len(evidence)] *= evidence
    beliefs: Array = (1 - DOUBT) * _normalised(followed) + DOUBT * _normalised(strayed)
    return beliefs


def _evidence(profile: Profile, seat: int, bid: Bid) -> Array:
    """How readily each hand makes a bid: people bid what they hold, and what they think is true."""
    rules, dice = profile.ladder.rules, profile.ladder.dice
    hands = all_hands(rules.sides, dice[seat])
    held, rolls = np.array([(true_count(rules, [hand], bid), ways(hand)) for hand in hands]).T
    above = held - np.average(held, weights=rolls)
    spread = np.sqrt(np.average(above**2, weights=rolls)) or 1
    odds = profile.evaluator.chance(seat, profile.ladder.index[bid], profile.game.priors)
    evidence: Array = np.exp(TILT * above / spread) * (BLUFF + odds[: len(hands)])
    evidence /= evidence.max()
    return evidence


def _normalised(weights: Array) -> Array:
    chances: Array = weights / weights.sum(axis=1, keepdims=True)
    return chances
