"""Working advice out: from the stored play, a safe re-solve, or a look ahead against models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from liarsolve.advice.advice import SELDOM, SLACK, Advice, Belief, Choice, Source
from liarsolve.advice.judging import Judge
from liarsolve.advice.lookahead import InfoSet, Lookahead, look_ahead
from liarsolve.advice.opponents import Opponent, rough_cup_odds
from liarsolve.advice.resolving import load_search, safe_mix
from liarsolve.advice.stored_play import RARE_HAND, action_odds, action_values, follow
from liarsolve.arrays import Float64
from liarsolve.budget import Budget, Exhausted
from liarsolve.game.bids import Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.policies.fallback import fallback_moves
from liarsolve.policies.policy import Policy, last_bid
from liarsolve.solutions.defaults import DEFAULT_TARGET
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.spot import Spot
from liarsolve.solver.limits import Limits
from liarsolve.solver.model.game import round_payoffs

Seats: TypeAlias = Sequence[Policy | None]
"""Each seat's policy, opener first, or None for an unknown person."""

THINKING = 0.5  # seconds, unless told otherwise
ROUGH = 0.05  # a solution with more exploitability than this, and than asked for, is not followed
CLOSE = 0.01  # against people, an action worth this much less is chosen 1/e as often
FRAGILE = 0.2  # what another likely reading of the opponents may make the advice cost
LIKELY = 0.1
_DOUBT = 1e-15  # what rounding must leave of a chance that is not certain


def advise_from(
    solution: SolvedRound,
    hand: HandLike,
    history: HistoryLike,
    max_seconds: float | None = None,
    threads: int | None = None,
    *,
    target: float | None = None,
) -> Advice:
    """`Solution.advise`. With a `target`, it is as `advise` would be with this round cached."""
    rules, dice = solution.rules, solution.dice
    seconds = THINKING if max_seconds is None else max_seconds
    limits = read_limits(max(target or 0, DEFAULT_TARGET), seconds, threads=threads)
    bids = read_history(rules, dice, history)
    held = read_hand(rules, hand, dice[len(bids) % len(dice)])
    load_search()
    ladder, budget = profile_of(solution).ladder, Budget(0.9 * limits.seconds, math.inf)
    adviser = Adviser(ladder, held, bids, solution._payoffs, limits, budget)
    return adviser.from_best_source(solution, target or math.inf)


@dataclass
class Adviser:
    """One turn to advise on, and the time that there is for it."""

    ladder: Ladder
    hand: Hand
    bids: tuple[Bid, ...]
    payoffs: Float64 | None  # as `round_payoffs`, if the round is played for the match
    limits: Limits
    budget: Budget

    def __post_init__(self) -> None:
        self._history = tuple(self.ladder.index[bid] for bid in self.bids)
        self._last = last_bid(self._history)
        self._seat = len(self.bids) % len(self.ladder.dice)
        self._view = rough_cup_odds(self.ladder, len(self.hand))
        self._index = self._view.hands.index(self.hand)
        rules, dice = self.ladder.rules, self.ladder.dice
        self._pay = round_payoffs(rules, dice) if self.payoffs is None else self.payoffs
        self._judge = Judge(self.ladder, self.hand, self.bids, self._pay)

    def from_best_source(self, solution: SolvedRound | None, target: float) -> Advice:
        """From the solution, if there is one that is close enough, or else against people."""
        error = solution.exploitability if solution else math.inf
        if solution and error <= max(target, ROUGH):
            return self.from_solution(solution)
        return self.from_models(None, "the round could not be solved in time", error)

    def from_solution(self, solution: SolvedRound) -> Advice:
        """The stored play while the solution explains the bids, and something better after."""
        spot, reason = follow(profile_of(solution), self.hand, self.bids)
        duel, error = len(solution.dice) == 2, solution.exploitability
        if not reason:
            stored = self._stored(spot, error)
            # Two seats keep their guarantee only by keeping to the plan.
            if duel or not (stored.fragile or self._judge.is_wild(stored)):
                return stored
            if stored.fragile:
                reason = "the solution has not settled how this hand plays here"
            else:
                reason = "its move here is a long shot"
        if not duel or len(spot.history) == len(self.bids):
            return self.from_models(None, reason, error)

        whole, self.budget = self.budget, Budget(self.budget.seconds_left / 3, math.inf)
        advice, index = self.from_models(None, reason, error), self._index
        safe = safe_mix(solution, self._history, len(spot.history), self.limits, whole)
        flows = safe.flows(self._history)[:, index] if safe else np.zeros(1)
        if not safe or flows.sum() < RARE_HAND * spot.profile.game.priors[self._seat, index]:
            return advice  # whatever follows a move that the advice never makes is safe
        mixed = [replace(c, frequency=flows[self.ladder.index[c.action]]) for c in advice]
        choices = _only(mixed, self._judge.undominated)
        return replace(
            advice, choices=choices, source="resolve", resolve_error=safe.error, fragile=False
        )

    def from_models(self, against: Seats | None, reason: str, exploitability: float) -> Advice:
        """The best play against these opponents, or else against people."""
        # First what must be had, whatever the clock says.
        fallback = fallback_moves(self.ladder, self._seat)[self._last, self._index]
        infoset, misread = self._infoset(against)
        budget = Budget(0, 0) if misread is None else self.budget
        ahead = look_ahead(infoset, self.limits.target, budget)
        searched, legal = ahead.error < math.inf, self._judge.legal
        people = any(not other.policy for other in infoset.opponents.values())
        allowed = self._judge.sober if people else self._judge.undominated
        shares = np.where(ahead.actions == fallback, 1.0, 0.0)
        if searched:
            values = np.where([action in allowed for action in legal], ahead.values, -np.inf)
            if people:  # luck is no reason to stray from the fallback
                values += shares * min(ahead.error, 3 * CLOSE)
            shares = np.exp((values - values.max()) / (CLOSE if people else 1e-9))
            shares *= shares >= min(SELDOM * shares.sum(), 1)
        rows = zip(legal, shares, ahead.values, self._odds(infoset, ahead), strict=True)
        choices = _only([self._judge.choice(*row) for row in rows], allowed)
        unsure = misread or ahead.error > SLACK
        unsure = unsure or (people and abs(choices[0].odds_given_bids - choices[0].odds) > 0.3)
        source: Source = "people" if against is None else "against"
        return self._advice(
            choices,
            {seat: by_kind.sum(axis=0) for seat, by_kind in infoset.chances.items()},
            source=source if searched else "fallback",
            exploitability=exploitability,
            off_path_reason=reason,
            resolve_error=min(ahead.error, 2.0),
            fragile=bool(unsure or _risk(infoset, ahead, shares / shares.sum()) > FRAGILE),
        )

    def _stored(self, spot: Spot, exploitability: float) -> Advice:
        index, choices = self._index, []
        for action, value in action_values(spot, index).items():
            share = spot.policy[action][index] if action in spot.policy else 0
            odds = action_odds(spot, action)[index]
            choices.append(self._judge.choice(action, share, value, odds))
        mixed = _only(choices, self._judge.undominated)
        regret = max(c.value for c in mixed) - sum(c.frequency * c.value for c in mixed)
        return self._advice(
            mixed,
            {seat: reach for seat, reach in enumerate(spot.reach) if seat != self._seat},
            source="solution",
            exploitability=exploitability,
            off_path_reason=None,
            resolve_error=None,
            fragile=bool(self.bids) and regret > SLACK,
        )

    def _infoset(self, against: Seats | None) -> tuple[InfoSet, bool | None]:
        """The infoset, and whether a bid contradicts its player. None if time ran out asking."""
        ladder, misread = self.ladder, None
        policies = enumerate(against or [None] * len(ladder.dice))
        opponents = {s: Opponent(ladder, s, policy) for s, policy in policies if s != self._seat}
        try:
            chances = {seat: other.chances(self._history) for seat, other in opponents.items()}
            misread = any(other.surprised for other in opponents.values())
        except Exhausted:
            chances = {seat: other.chances(()) for seat, other in opponents.items()}
        view, own = self._view, self._pay[:, :, self._seat]
        return InfoSet(view, self.hand, self._history, own, opponents, chances), misread

    def _odds(self, infoset: InfoSet, ahead: Lookahead) -> Float64:
        """By action: the chance, given the bids, that its bid is true, or for `exact` exact."""
        deals, call = ahead.deals, len(self.ladder.bids)
        bids = np.where(ahead.actions < call, ahead.actions, self._last)
        margins = deals.margins(bids)
        true = np.where(np.c_[ahead.actions > call], margins == 0, margins >= 0)
        odds: Float64 = true @ deals.weights
        if deals.whole and all(o.policy and not o.surprised for o in infoset.opponents.values()):
            return odds
        # No hand is ruled out, so a certainty would be the sample's. One more deal goes by the
        # plain odds, and only the dice can then prove a bid.
        plain = np.array([float(self._judge.odds(action)) for action in self._judge.legal])
        if not deals.whole:
            odds += (plain - odds) / (len(deals.weights) + 1)
        return odds.clip(_DOUBT, 1 - _DOUBT)

    def _advice(
        self, choices: tuple[Choice, ...], cups: dict[int, Float64], **trust: Any
    ) -> Advice:
        rules, dice = self.ladder.rules, self.ladder.dice
        return Advice(
            rules=rules,
            dice=dice,
            hand=self.hand,
            history=self.bids,
            goal="round" if self.payoffs is None else "match",
            choices=choices,
            beliefs={seat: Belief(rules, dice[seat], cup) for seat, cup in cups.items()},
            **trust,
        )


def _risk(infoset: InfoSet, ahead: Lookahead, shares: Float64) -> float:
    """The most that the mix gives up if a neighbour is of one likely kind."""
    seats, turn, risk = len(infoset.opponents) + 1, len(infoset.history), 0.0
    for seat in {(turn - 1) % seats, (turn + 1) % seats}:
        chances = infoset.chances[seat]
        kinds = ahead.deals.secrets[seat] // chances.shape[1]
        for kind in np.flatnonzero(chances.sum(axis=1) >= LIKELY):
            weights = ahead.deals.weights * (kinds == kind)
            values = ahead.outcomes @ weights / weights.sum()
            risk = max(risk, values.max() - shares @ values)
    return risk


def _only(choices: list[Choice], allowed: set[Action]) -> tuple[Choice, ...]:
    """Share all the frequency among these actions. If they had next to none, the best takes it."""
    shares = np.array([c.frequency if c.action in allowed else 0.0 for c in choices])
    if shares.sum() < SELDOM * sum(choice.frequency for choice in choices):
        open_to = (choice for choice in choices if choice.action in allowed)
        best = max(open_to, key=lambda choice: (round(choice.value, 9), choice.odds))
        shares = np.array([choice is best for choice in choices])
    pairs = zip(choices, shares / shares.sum(), strict=True)
    mixed = (replace(choice, frequency=float(share)) for choice, share in pairs)
    return tuple(sorted(mixed, key=lambda c: (-c.frequency, -round(c.value, 9))))
