"""What the bids so far say about each cup."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.game import Rules
from liarsolve.game.hands import Hand, all_hands
from liarsolve.game.notation import show_hand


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
