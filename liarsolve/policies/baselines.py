"""The usual rules of thumb, as policies."""

from fractions import Fraction
from numbers import Real

from liarsolve.errors import InputError, quote, suggest
from liarsolve.game import RulesLike, as_rules
from liarsolve.game.bids import CALL, ENS, Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import (
    DiceLike,
    HandLike,
    HistoryLike,
    read_dice,
    read_hand,
    read_history,
)
from liarsolve.probability.exact import odds_distribution, odds_table

BASELINES = ("threshold", "expected", "honest")


class Baseline:
    """A rule of thumb. It sees the plain odds, and reads nothing into anyone's bids."""

    last_bid_only = True

    def __init__(self, name: str, rules: RulesLike, dice: DiceLike, threshold: float) -> None:
        self.name, self.rules, self.dice = name, as_rules(rules), read_dice(dice)
        self.threshold = Fraction(threshold).limit_denominator(10**9)  # so that 1 / 3 is a third
        self._ladder = ladder(self.rules, self.dice)
        self._views: dict[tuple[int, Hand], tuple[dict[Bid, Fraction], dict[Bid, Fraction]]] = {}

    def __call__(self, hand: HandLike, history: HistoryLike = ()) -> dict[Action, float]:
        bids = read_history(self.rules, self.dice, history)
        seat = len(bids) % len(self.dice)
        cup = read_hand(self.rules, hand, self.dice[seat])
        return {self._choose(seat, cup, bids[-1] if bids else None): 1.0}

    def __repr__(self) -> str:
        return f"<Baseline {self.name}>"

    def _choose(self, seat: int, hand: Hand, last: Bid | None) -> Action:
        odds, expected = self._view(seat, hand)
        raises = [bid for bid in self._ladder.legal(seat, last) if isinstance(bid, Bid)]
        likeliest = max(raises, key=odds.__getitem__, default=CALL)  # the lowest of equals
        if self.name == "threshold":
            return CALL if last and odds[last] < self.threshold else likeliest
        if self.name == "expected" and last and last.count > expected[last]:
            return CALL
        sound = [bid for bid in raises if bid.count <= expected[bid]]
        if sound:
            # Ens always expects the most, and would be the only bid ever made.
            return max(reversed(sound), key=lambda bid: (bid.face != ENS, expected[bid], bid.count))
        return CALL if last and self.name == "honest" else likeliest

    def _view(self, seat: int, hand: Hand) -> tuple[dict[Bid, Fraction], dict[Bid, Fraction]]:
        """For each bid, its odds and the count that the hand expects of its face."""
        if (seat, hand) not in self._views:
            rules, bids = self.rules, self._ladder.bids
            others = self.dice[:seat] + self.dice[seat + 1 :]
            table, means = odds_table(rules, hand, others=others), {}
            for face, zhai in {(bid.face, bid.zhai) for bid in bids}:
                counts = odds_distribution(rules, face, hand, others=others, zhai=zhai)
                means[face, zhai] = sum((n * chance for n, chance in counts.items()), Fraction())
            self._views[seat, hand] = (
                {bid: table[bid] for bid in bids},
                {bid: means[bid.face, bid.zhai] for bid in bids},
            )
        return self._views[seat, hand]


def baseline(name: str, rules: RulesLike, dice: DiceLike, *, threshold: float = 0.5) -> Baseline:
    """A rule of thumb as a policy for this round.

    "threshold" calls a bid whose plain odds are below `threshold`, and otherwise makes the raise
    most likely to be true. "expected" calls a bid above the expected count, and otherwise bids the
    expected count of its best face, or failing that the likeliest raise. "honest" bids in the same
    way, but calls when every raise is above the expected count.
    """
    key = name.strip().lower() if isinstance(name, str) else name
    if key not in BASELINES:
        raise InputError(f"There is no baseline called {quote(name)}. {suggest(key, BASELINES)}")
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise InputError(f"threshold must be a chance from 0 to 1, not {quote(threshold)}.")
    return Baseline(key, rules, dice, float(threshold))
