"""What plain odds alone say about one hand's actions."""

from collections.abc import Iterable
from fractions import Fraction

from liarsolve.advice.advice import Choice
from liarsolve.game.bids import CALL, EXACT, Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.lazy import lazy
from liarsolve.probability.exact import odds, odds_table

LONG_SHOT = 0.25  # a bluff is wild if its odds are this far below those of the likeliest raise
SURE_BID, FAIR_RAISE = 0.85, 0.6  # it is wild to call the one while the other is to be had


class Judge:
    """Judges the actions of the seat in turn. `for_round` says that only the round is at stake."""

    def __init__(self, ladder: Ladder, hand: Hand, bids: tuple[Bid, ...], for_round: bool) -> None:
        seat, self._last = len(bids) % len(ladder.dice), bids[-1] if bids else None
        self._hand, self._others = hand, ladder.dice[:seat] + ladder.dice[seat + 1 :]
        self._plain = odds_table(ladder.rules, hand, others=self._others)
        self.legal = ladder.legal(seat, self._last)
        one_die = ladder.rules.drops in (None, "loser", "winners") or max(ladder.dice) == 1
        self._win_or_lose = for_round or (len(ladder.dice) == 2 and one_die)

    def odds(self, action: Action) -> Fraction:
        """That the bid is true. For a call it is the last bid, and for `exact` exactly that."""
        bid = action if isinstance(action, Bid) else self._last
        assert bid is not None
        if action is EXACT:
            return odds(self._plain.rules, bid, self._hand, others=self._others, exactly=True)
        return self._plain[bid]

    def choice(self, action: Action, frequency: float, value: float, given_bids: float) -> Choice:
        """The action's row. What the hand proves is not blurred by rounding."""
        plain = self.odds(action)
        given = float(plain if plain in (0, 1) else min(max(given_bids, 0), 1))
        return Choice(action, float(frequency), float(value), plain, given)

    @lazy
    def not_blunders(self) -> set[Action]:
        """Only the call of a bid that the hand proves false, or else no call that it proves wrong.

        An equilibrium may blunder so where a perfect opponent would never find out. With several
        dice or a third player's fate at stake, neither need be a blunder.
        """
        actions = set(self.legal)
        if not self._last or not self._win_or_lose:
            return actions
        if self.odds(CALL) == 0:
            return {CALL}
        wrong = {CALL} if self.odds(CALL) == 1 else set()
        if EXACT in actions and self.odds(EXACT) == 0:
            wrong.add(EXACT)
        return actions - wrong or actions

    @lazy
    def sober(self) -> set[Action]:
        """The actions that are not wild: those are right only if the opponents are read right."""
        raises = {bid: float(self.odds(bid)) for bid in self.legal if isinstance(bid, Bid)}
        likeliest = max(raises.values(), default=0)
        least = min(likeliest - LONG_SHOT, 0.5)
        wild: set[Action] = {bid for bid, true in raises.items() if true < least}
        if self._last and likeliest >= FAIR_RAISE and self.odds(CALL) >= SURE_BID:
            wild.add(CALL)
        return self.not_blunders - wild

    def is_wild(self, choices: Iterable[Choice]) -> bool:
        """Whether wild actions have most of the frequency."""
        return sum(c.frequency for c in choices if c.action not in self.sober) > 0.5
