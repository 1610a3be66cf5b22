"""Arbitrary policies for small tables, in eighths so that they sum to exactly 1."""

import random
from collections import Counter
from functools import cache


def made_up_policy(table, seed, recall=None):
    """Looks at the last `recall` bids, and favours a few actions as real players do."""

    @cache
    def mix(seat, hand, recalled):
        legal = table.legal(seat, recalled[-1] if recalled else None)
        rng = random.Random(f"{seed} {seat} {hand} {[repr(bid) for bid in recalled]}")
        said = Counter(rng.choices(rng.choices([*legal, *legal[:2], legal[-1]], k=2), k=8))
        return {action: said[action] / 8 for action in legal}

    def policy(hand, history):
        return mix(len(history) % table.seats, hand, tuple(history[-recall if recall else 0 :]))

    return policy
