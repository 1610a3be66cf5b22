"""What plain odds alone say about one hand's actions."""

from collections.abc import Iterable
from fractions import Fraction

from liarsolve.advice.advice import Choice
from liarsolve.arrays import Bool, Float64
from liarsolve.game.bids import EXACT, Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.lazy import lazy
from liarsolve.policies.blunders import blunders, dominated
from liarsolve.policies.cup_odds import hand_odds
from liarsolve.solver.model.dominated import RAISE

LONG_SHOT = 0.25  # a bluff is wild if its odds are this far below those of the likeliest raise


class Judge:
    """Judges the actions of the seat in turn, for `payoffs` as `round_payoffs`."""

    def __init__(self, ladder: Ladder, hand: Hand, bids: tuple[Bid, ...], payoffs: Float64) -> None:
        self._seat, self._last = len(bids) % len(ladder.dice), bids[-1] if bids else None
        self._ladder, self._payoffs = ladder, payoffs
        self._view = hand_odds(ladder, self._seat, hand)
        self.legal = ladder.legal(self._seat, self._last)

    def odds(self, action: Action) -> Fraction:
        """That the bid is true. For a call it is the last bid, and for `exact` exactly that."""
        bid, view = action if isinstance(action, Bid) else self._last, self._view
        assert bid is not None
        rolls = view.true_rolls[self._ladder.index[bid], 0]
        if action is EXACT and bid.count < self._ladder.top:
            rolls -= view.reaching((bid.face, bid.zhai))[bid.count + 1, 0]
        return Fraction(rolls, view.all_rolls)

    def choice(self, action: Action, frequency: float, value: float, given_bids: float) -> Choice:
        """The action's row. What the hand proves is not blurred by rounding."""
        plain = self.odds(action)
        given = float(plain if plain in (0, 1) else min(max(given_bids, 0), 1))
        return Choice(action, float(frequency), float(value), plain, given)

    @lazy
    def undominated(self) -> set[Action]:
        """The actions that advice from any source may take."""
        return self._all_but(dominated(self._view, self._payoffs, self._seat))

    @lazy
    def sober(self) -> set[Action]:
        """No blunder and no long shot: those are right only if the opponents are read right."""
        raises = {bid: float(self.odds(bid)) for bid in self.legal if isinstance(bid, Bid)}
        least = min(max(raises.values(), default=0) - LONG_SHOT, 0.5)
        long_shots = {bid for bid, true in raises.items() if true < least}
        return self._all_but(blunders(self._view, self._payoffs, self._seat)) - long_shots

    def is_wild(self, choices: Iterable[Choice]) -> bool:
        """Whether actions that are not sober have most of the frequency."""
        return sum(c.frequency for c in choices if c.action not in self.sober) > 0.5

    def _all_but(self, mask: Bool) -> set[Action]:
        """The legal actions that a mask by [last bid, kind, hand] does not bar."""
        if not self._last:
            return set(self.legal)
        barred, calls = mask[self._ladder.index[self._last], :, 0], self._ladder.calls
        kinds = (RAISE if isinstance(move, Bid) else calls.index(move) for move in self.legal)
        return {move for move, kind in zip(self.legal, kinds, strict=True) if not barred[kind]}
