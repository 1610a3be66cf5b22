"""A small round for two, in whole numbers, and best responses over all of it.

Nothing here rounds unless it is given floats: `proved_guarantee` is the whole proof of a value.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from liarsolve.game import Rules
from liarsolve.game.hands import all_hands, true_count, ways
from liarsolve.game.ladder import ladder
from liarsolve.game.verdict import verdict

History: TypeAlias = tuple[int, ...]
"""Actions, numbered as in the ladder."""
Vector: TypeAlias = NDArray[Any]


class Duel:
    """The moves and payoffs of a round."""

    def __init__(self, rules: Rules, dice: tuple[int, ...]) -> None:
        round_ladder, cups = ladder(rules, dice), [all_hands(rules.sides, cup) for cup in dice]
        bids, calls, index = round_ladder.bids, round_ladder.calls, round_ladder.index
        self.hands = [len(cup) for cup in cups]
        self.rolls: int = rules.sides ** sum(dice)
        self.call = len(bids)
        """The plain call. Bids are below it, and any other call is above."""
        self._legal = [
            [[index[a] for a in round_ladder.legal(seat, last)] for last in (*bids, None)]
            for seat in (0, 1)
        ]
        won = np.zeros((len(calls), len(bids), *self.hands), np.int64)
        for call, bid, i, j in np.ndindex(won.shape):
            deal, claim = (cups[0][i], cups[1][j]), bids[bid]
            margin = true_count(rules, deal, claim) - claim.count
            loser = verdict(rules, dice, 0, calls[call], margin).loser
            won[call, bid, i, j] = ways(deal[0]) * ways(deal[1]) * (1 if loser else -1)
        self.stakes = won, won.swapaxes(2, 3)
        """By [bidder][call, bid, own hand, other]: the deal's rolls, negative if the bid loses."""

    def legal(self, history: History) -> list[int]:
        return self._legal[len(history) % 2][history[-1] if history else -1]


class Strategy(NamedTuple):
    """One seat's play. Wherever nothing is listed, it calls."""

    seat: int
    reach: Mapping[History, Vector]
    """For the start and each history that ends in its own action: how often each hand plays so."""
    answers: Mapping[History, History]
    """Histories that it plays as if they had ended in another bid."""

    def actions(self) -> dict[History, list[int]]:
        """What it may do at each of its listed turns."""
        return actions_at(self.reach)


def actions_at(histories: Mapping[History, object]) -> dict[History, list[int]]:
    """The last action of each history, grouped by what went before."""
    actions: dict[History, list[int]] = {}
    for history in filter(None, histories):
        actions.setdefault(history[:-1], []).append(history[-1])
    return actions


class BestResponse:
    """The other seat's best play against a strategy, with every legal action open to it."""

    def __init__(self, duel: Duel, strategy: Strategy) -> None:
        self._duel, self._strategy, self._actions = duel, strategy, strategy.actions()
        self._stakes = duel.stakes[1 - strategy.seat].astype(strategy.reach[()].dtype)
        self._values: dict[History, Vector] = {}
        self._choices: dict[History, list[int]] = {}
        self.earned = (self._choose(()) if strategy.seat else self._listen((), ())).sum()
        """Summed over all rolls."""

    def moves(self) -> Iterator[tuple[History, int]]:
        """Each history that it brings about, with a hand that does, if no bid has an answer."""
        made: set[tuple[History, int]] = set()
        for history in sorted(self._choices, key=len):
            for hand, action in enumerate(self._choices[history]):
                if len(history) < 2 or (history[:-1], hand) in made:
                    made.add(move := ((*history, action), hand))
                    yield move

    def _choose(self, history: History) -> Vector:
        """The responder's value by hand at its own turn."""
        if history not in self._values:
            duel, (_, reach, answers) = self._duel, self._strategy
            actions, values = duel.legal(history)[::-1], []
            for action in actions:
                then = (*history, action)
                if action < duel.call:
                    values.append(self._listen(then, answers.get(then, then)))
                else:
                    values.append(-self._stakes[action - duel.call, history[-1]] @ reach[history])
            self._choices[history] = [actions[best] for best in np.argmax(values, axis=0)]
            self._values[history] = np.max(values, axis=0)
        return self._values[history]

    def _listen(self, history: History, played_as: History) -> Vector:
        """The same at the strategy's turn."""
        duel, stakes, reach = self._duel, self._stakes, self._strategy.reach
        value: Vector
        if played_as in self._actions:
            value = sum(  # type: ignore[assignment]
                self._choose((*played_as, action))
                if action < duel.call
                else stakes[action - duel.call, history[-1]] @ reach[*played_as, action]
                for action in self._actions[played_as]
            )
        else:
            value = stakes[0, history[-1]] @ reach[history[:-1]]
        return value


def proved_guarantee(duel: Duel, strategy: Strategy) -> Fraction | None:
    """The least that a strategy of Fractions earns its seat. None if it is not a legal strategy."""
    if not _is_legal(duel, strategy):
        return None
    scale = lcm(*(part.denominator for reach in strategy.reach.values() for part in reach))
    whole = {
        history: np.array([int(part * scale) for part in reach], object)
        for history, reach in strategy.reach.items()
    }
    return -Fraction(BestResponse(duel, strategy._replace(reach=whole)).earned, scale * duel.rolls)


def _is_legal(duel: Duel, strategy: Strategy) -> bool:
    seat, reach, answers = strategy
    actions = strategy.actions()
    turns = [(history, history) for history in actions] + list(answers.items())
    return (
        (seat == 1 or () in actions)
        and all(reach[()] == 1)
        and all(all(parts >= 0) for parts in reach.values())
        and all(
            history[:-1] in reach
            and np.all(sum(reach[*history, a] for a in listed) == reach[history[:-1]])
            for history, listed in actions.items()
        )
        and all(
            history[:-1] == like[:-1] and set(actions.get(like, ())) <= set(duel.legal(history))
            for history, like in turns
        )
    )
