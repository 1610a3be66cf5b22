"""Working advice out: the stored play where that means something, and a re-solve elsewhere."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from liarsolve.analysis.advising.advice import SELDOM, Advice, Choice
from liarsolve.analysis.advising.beliefs import Belief, plausible_beliefs
from liarsolve.analysis.advising.lookahead import action_values, load_kernels, resolve
from liarsolve.game.bids import CALL, EXACT, Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history
from liarsolve.probability.exact import odds
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.spot import Spot
from liarsolve.solver.train.search import Limits

RESOLVE_SECONDS = 0.5
RESOLVE_TARGET = 0.005
# Training leaves dust on bids that it has given up, and hardly corrects the play on rare lines.
RARE_BID = 1e-3
RARE_LINE = 1e-5
SLACK = 0.05  # play that falls this far short of the best is noise, not a mix


def advise_from(
    solution: Solution,
    hand: HandLike,
    history: HistoryLike,
    max_seconds: float | None = None,
    threads: int | None = None,
) -> Advice:
    """`Solution.advise`."""
    rules, dice = solution.rules, solution.dice
    seconds = RESOLVE_SECONDS if max_seconds is None else max_seconds
    limits = read_limits(RESOLVE_TARGET, seconds, threads=threads)
    bids = read_history(rules, dice, history)
    seat = len(bids) % len(dice)
    held = read_hand(rules, hand, dice[seat])

    spot, reason = _follow(solution, bids)
    reason = reason or _stranger(spot, held)
    error = None
    if not reason:
        choices = _choices(spot, held)
        if bids and _regret(choices) > SLACK:
            reason = "the solution has not settled how this hand plays here"
    if reason:
        spot, error = _resolved(solution, bids, limits)
        choices = _without_noise(_choices(spot, held))
    choices = _only(choices, _not_blunders(solution, spot, held))

    turned = seat - spot.seat
    return Advice(
        rules=rules,
        dice=dice,
        hand=held,
        history=bids,
        goal=solution.goal,
        choices=tuple(sorted(choices, key=lambda c: (-c.frequency, -round(c.value, 9)))),
        beliefs={
            other: Belief(rules, cup, spot.reach[other - turned])
            for other, cup in enumerate(dice)
            if other != seat
        },
        exploitability=solution.exploitability,
        off_path_reason=reason,
        resolve_error=error,
    )


def safe_mix(solution: Solution, hand: Hand, bids: tuple[Bid, ...]) -> dict[Action, float]:
    """Weights for the certified strategy's actions, less the blunders that the hand itself shows.

    Unlike advice it guesses no beliefs, so odd bids cannot mislead it.
    """
    allowed = _not_blunders(solution, profile_of(solution).spot(bids), hand)
    mix = {a: p for a, p in solution.strategy(hand, bids).items() if p and a in allowed}
    return mix or {c.action: c.frequency for c in advise_from(solution, hand, bids)}


def _follow(solution: Solution, bids: tuple[Bid, ...]) -> tuple[Spot, str | None]:
    """The last spot of this line that the solution explains and, if it ends early, the reason."""
    spot = profile_of(solution).spot()
    for bid in bids:
        then = spot.after(bid)
        if then.chance < RARE_BID * spot.chance:
            where = f"bids {bid} after {spot.last}" if spot.last else f"opens {bid}"
            return spot, f"the solution hardly ever {where} here"
        if then.chance < RARE_LINE:
            return spot, "the solution hardly ever comes this way"
        spot = then
    return spot, None


def _stranger(spot: Spot, hand: Hand) -> str | None:
    """The reason, if other hands come to this spot but not this one."""
    at = spot.seat, spot.hands.index(hand)
    rare = spot.reach[at] < RARE_BID * spot.profile.game.priors[at]
    return "the solution hardly ever bids as you did with this hand" if rare else None


@lru_cache(maxsize=2)  # so that every hand at one history is advised from the same re-solve
def _resolved(solution: Solution, bids: tuple[Bid, ...], limits: Limits) -> tuple[Spot, float]:
    load_kernels()
    trusted, _ = _follow(solution, bids)
    beliefs = plausible_beliefs(trusted, bids[len(trusted.history) :])
    return resolve(trusted.profile, len(bids) % len(solution.dice), bids[-1], beliefs, limits)


def _choices(spot: Spot, hand: Hand) -> list[Choice]:
    """The spot's play as it stands, in rank order."""
    index = spot.hands.index(hand)
    choices = []
    for action, value in action_values(spot, index).items():
        bid = action if isinstance(action, Bid) else spot.last
        assert bid is not None
        frequency = float(spot.policy[action][index]) if action in spot.policy else 0.0
        plain = _plain_odds(spot, hand, bid)
        # What the hand proves should not be blurred by rounding.
        given = float(plain if plain in (0, 1) else min(spot.odds(bid)[index], 1))
        choices.append(Choice(action, frequency, value, plain, given))
    return choices


def _plain_odds(spot: Spot, hand: Hand, bid: Bid, *, exactly: bool = False) -> Fraction:
    rules, dice = spot.profile.ladder.rules, spot.profile.ladder.dice
    others = sorted(dice[: spot.seat] + dice[spot.seat + 1 :])
    return odds(rules, bid, hand, others=others, exactly=exactly)


def _regret(choices: list[Choice]) -> float:
    return max(c.value for c in choices) - sum(c.frequency * c.value for c in choices)


def _without_noise(choices: list[Choice]) -> list[Choice]:
    """A short re-solve neglects unlikely hands, and leaves dust on poor actions."""
    good = max(choice.value for choice in choices) - SLACK
    choices = _only(choices, {c.action for c in choices if c.value >= good})
    dust = min(SELDOM, max(choice.frequency for choice in choices))
    return _only(choices, {c.action for c in choices if c.frequency >= dust})


def _not_blunders(solution: Solution, spot: Spot, hand: Hand) -> set[Action]:
    """Only the call of a bid that the hand proves false; otherwise no call that it proves wrong.

    An equilibrium may blunder so where a perfect opponent would never find out. With several dice
    or a third player's fate at stake, neither need be a blunder.
    """
    actions = set(spot.legal)
    one_die = solution.rules.drops in (None, "loser", "winners") or max(solution.dice) == 1
    if not spot.last or not (solution.goal == "round" or (len(solution.dice) == 2 and one_die)):
        return actions
    true = _plain_odds(spot, hand, spot.last)
    if true == 0:
        return {CALL}
    wrong = {CALL} if true == 1 else set()
    if EXACT in actions and _plain_odds(spot, hand, spot.last, exactly=True) == 0:
        wrong.add(EXACT)
    return actions - wrong or actions


def _only(choices: list[Choice], allowed: set[Action]) -> list[Choice]:
    """Share all the frequency among these actions. If they had next to none, the best takes it."""
    shares = np.array([choice.frequency * (choice.action in allowed) for choice in choices])
    if shares.sum() < SELDOM:
        open_to = (choice for choice in choices if choice.action in allowed)
        best = max(open_to, key=lambda choice: (round(choice.value, 9), choice.odds))
        shares = np.array([choice is best for choice in choices])
    pairs = zip(choices, shares / shares.sum(), strict=True)
    return [replace(choice, frequency=float(share)) for choice, share in pairs]
