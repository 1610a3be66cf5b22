"""Strategies to and from OpenSpiel's `liars_dice`. It is an optional dependency."""

import heapq
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import InputError, LiarsolveError, LimitError, quote
from liarsolve.game import Rules
from liarsolve.game.bids import CALL, Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.limits import MAX_OPENSPIEL_DECISIONS
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history, show_dice
from liarsolve.game.solvable import check_size
from liarsolve.policies.answers import PolicyFunction, Turn
from liarsolve.solutions.adopt import adopt
from liarsolve.solutions.solution import Solution
from liarsolve.solver.model.snapshot import History

_ORDERS = {"reset-face": "count", "reset-quantity": "face"}


def to_openspiel(solution: Solution) -> Any:
    """The solution as an OpenSpiel policy. Its `game` is the OpenSpiel game that it is for."""
    game = _their_game(solution)
    from open_spiel.python.policy import Policy as TheirPolicy

    ours = ladder(solution.rules, solution.dice)
    dice = sum(solution.dice)

    @lru_cache(maxsize=1 << 15)  # OpenSpiel asks again for each roll of the other cup
    def play(hand: Hand, history: History) -> dict[int, float]:
        mix = solution.strategy(hand, [ours.bids[number] for number in history])
        return {ours.index[action]: chance for action, chance in mix.items()}

    class SolutionPolicy(TheirPolicy):  # type: ignore[misc]
        def action_probabilities(
            self, state: Any, player_id: int | None = None
        ) -> dict[int, float]:
            seat, moves, cup = state.current_player(), state.history(), solution.dice[0]
            hand = sorted(face + 1 for face in moves[seat * cup : (seat + 1) * cup])
            return dict(play(tuple(hand), tuple(moves[dice:])))

        def __reduce__(self) -> tuple[Any, ...]:
            return to_openspiel, (solution,)

    return SolutionPolicy(game, [0, 1])


def from_openspiel(game: Any, policy: Any) -> Solution:
    """An OpenSpiel policy as a solution, with our certificate of it.

    Probabilities are rounded to a solution's grid. `openspiel_policy` does not round, and takes
    games too large to list.
    """
    ours, ask = _our_ladder(game), openspiel_policy(game, policy)
    check_size(ours.rules, ours.dice)
    hands = len(Turn(ours, ()).hands)
    policies: dict[History, Array] = {}
    # Low bids have the most raises, so taking them first shows soonest that there are too many.
    waiting: list[tuple[int, History, Array]] = [(0, (), np.ones((2, hands), bool))]
    while waiting:
        _, history, comes = heapq.heappop(waiting)
        turn = Turn(ours, history)
        mix = policies[history] = np.zeros((len(ours.actions), hands))
        if (len(policies) + len(waiting)) * hands > MAX_OPENSPIEL_DECISIONS:
            raise LimitError(
                f"The policy has over {MAX_OPENSPIEL_DECISIONS:,} decisions, too many to list. "
                "Measure openspiel_policy(game, policy) with evaluate instead."
            )
        for index, hand in enumerate(turn.hands):
            chances = turn.read(hand, ask(hand, turn.bids) if comes[turn.seat, index] else CALL)
            mix[list(chances), index] = list(chances.values())
        for bid in turn.legal:
            if isinstance(bid, Bid):
                number, onward = ours.index[bid], comes.copy()
                onward[turn.seat] &= mix[number] > 0
                if onward.any():  # either seat may be facing a deviation
                    heapq.heappush(waiting, (number, (*history, number), onward))
    return adopt(ours.rules, ours.dice, policies)


def openspiel_policy(game: Any, policy: Any) -> PolicyFunction:
    """An OpenSpiel policy as a function of hand and history, for `evaluate`."""
    ours = _our_ladder(game)
    if not hasattr(policy, "action_probabilities"):
        raise InputError(
            f"{quote(policy)} is not an OpenSpiel policy. Give the game, then a policy."
        )
    return partial(_ask, game, policy, ours)


def _ask(
    game: Any, policy: Any, ours: Ladder, hand: HandLike, history: HistoryLike = ()
) -> Mapping[Action, float]:
    state = game.new_initial_state()
    for face in 2 * read_hand(ours.rules, hand, ours.dice[0]):  # the other cup is never seen
        state.apply_action(face - 1)
    for bid in read_history(ours.rules, ours.dice, history):
        state.apply_action(ours.index[bid])
    return {ours.actions[a]: chance for a, chance in policy.action_probabilities(state).items()}


def _our_ladder(game: Any) -> Ladder:
    """Its actions have the same numbers as OpenSpiel's."""
    if not hasattr(game, "get_type") or game.get_type().short_name != "liars_dice":
        raise InputError(f"{quote(game)} is not OpenSpiel's liars_dice. Load it with pyspiel.")
    given = game.get_parameters()
    if given["players"] != 2:
        raise InputError("OpenSpiel's liars_dice is for two players. Load it with players=2.")
    rules = _rules(given["dice_sides"], given["bidding_rule"])
    return ladder(rules, (given["numdice"],) * 2)


def _rules(sides: int, bidding: str) -> Rules:
    return Rules.preset("openspiel", sides=sides, order=_ORDERS[bidding])


def _their_game(solution: Solution) -> Any:
    if not isinstance(solution, Solution):
        raise InputError(f"{quote(solution)} is not a solution. Give what solve or load returns.")
    rules, dice = solution.rules, solution.dice
    bidding = "reset-quantity" if rules.order == "face" else "reset-face"
    theirs = _rules(rules.sides, bidding)
    # These say what happens between rounds, or how faces are printed.
    keys = "start_dice", "labels", "penalty", "lives", "opens"
    between_rounds = {key: getattr(rules, key) for key in keys}
    if rules.replace(sum_round=ladder(rules, dice).sum_round) != theirs.replace(**between_rounds):
        raise InputError(
            f"OpenSpiel has no {rules.title}. Solve the preset openspiel, with any sides and with "
            "order count or face."
        )
    if dice != (dice[0], dice[0]):
        raise InputError(f"OpenSpiel loads only two equal cups, not {show_dice(dice)}.")
    try:
        import pyspiel
    except ImportError:
        raise LiarsolveError("This needs OpenSpiel: pip install 'liarsolve[openspiel]'.") from None
    options = {"numdice": dice[0], "dice_sides": rules.sides, "bidding_rule": bidding}
    return pyspiel.load_game("liars_dice", options)
