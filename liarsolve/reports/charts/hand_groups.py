"""Hands as a player thinks of them: "I have three fives"."""

from collections import defaultdict
from typing import NamedTuple

from liarsolve.cards.sheet.cheat_sheet import best_face
from liarsolve.game import Rules
from liarsolve.game.hands import Hand, is_staircase, share


class Band(NamedTuple):
    """The hands of one strength."""

    label: str
    blocks: dict[int, list[Hand]]
    """By best face."""


def bands(rules: Rules, hands: tuple[Hand, ...]) -> list[Band]:
    """Strongest first. A cup of one die needs no grouping, so its hands share a band."""
    if len(hands[0]) == 1:
        return [Band("", {hand[0]: [hand] for hand in hands})]

    def shape(hand: Hand) -> tuple[int, list[int], Hand]:
        plain = sorted((hand.count(face) for face in set(hand) - {rules.wild}), reverse=True)
        return -hand.count(rules.wild), [-count for count in plain], hand

    groups: dict[int, dict[int, list[Hand]]] = defaultdict(lambda: defaultdict(list))
    for hand in sorted(hands, key=shape):
        face = best_face(rules, hand)
        groups[share(rules, hand, face)][face].append(hand)
    return [
        Band(
            "trappe" if is_staircase(rules, next(iter(blocks.values()))[0]) else f"holds {held}",
            dict(sorted(blocks.items())),
        )
        for held, blocks in sorted(groups.items(), reverse=True)
    ]
