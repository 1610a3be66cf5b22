"""Where a policy gives its value away.

A seat's gain is the sum, over the decisions that its own play comes to, of how much worse each is
than the best one if the seat plays its best from then on. So the leaks add up to the gains.
"""

import heapq
from bisect import insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.tree_search import EXACT, FULL_EFFORT, Node, TreeSearch
from liarsolve.game.bids import Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder
from liarsolve.game.mapping import ActionMap
from liarsolve.policies.answers import Turn
from liarsolve.policies.policy import History, Mix


@dataclass(frozen=True)
class Leak:
    """A history at which the policy plays worse than it could, with the hand that costs most."""

    seat: int
    history: tuple[Bid, ...]
    loss: float
    """The part of the seat's gain that is given away here, by all hands together."""
    hand: Hand
    plays: ActionMap[float]
    better: Action

    def to_dict(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "history": [str(bid) for bid in self.history],
            "loss": self.loss,
            "hand": list(self.hand),
            "plays": self.plays.to_dict(),
            "better": str(self.better),
        }


def find_leaks(
    ladder: Ladder, play: TreeSearch, searches: Mapping[int, TreeSearch], most: int, budget: Budget
) -> list[Leak]:
    """The largest leaks of the searched seats. Those of an unfinished search are lower bounds."""
    leaks: list[Leak] = []
    with budget.share(1):
        for chance, history, here, nodes in _likeliest_first(play, searches):
            if len(leaks) == most and (not most or leaks[-1].loss >= 2 * chance):
                break
            if (seat := play.turn(here)) in searches:
                reach = chance * here.beliefs.chances[seat, : play.hands[seat]]
                turn = Turn(ladder, history)
                leak = _leak(turn, searches[seat], nodes[seat], play.mix(here), reach, budget)
                if leak.loss > EXACT:
                    insort(leaks, leak, key=lambda leak: -leak.loss)
                    del leaks[most:]
            budget.check()
    return leaks


def _likeliest_first(
    play: TreeSearch, searches: Mapping[int, TreeSearch]
) -> Iterator[tuple[float, History, Node, dict[int, Node]]]:
    """The histories of play, each with its chance and its node in `play` and in every search."""
    queue: list[tuple[float, History, Node, dict[int, Node]]]
    queue = [(-1.0, (), play.root, {seat: search.root for seat, search in searches.items()})]
    while queue:
        rarity, history, here, nodes = heapq.heappop(queue)
        yield -rarity, history, here, nodes
        for bid, row in play.mix(here).items():
            if bid < play.bids and (chance := play.chance(here, row)):
                onward = {
                    seat: search.after(nodes[seat], bid, None if seat == play.turn(here) else row)
                    for seat, search in searches.items()
                }
                then = rarity * chance, (*history, bid), play.after(here, bid, row), onward
                heapq.heappush(queue, then)


def _leak(
    turn: Turn, search: TreeSearch, node: Node, mix: Mix, reach: Array, budget: Budget
) -> Leak:
    def settled(node: Node, reach: Array) -> Node:
        # A best response needs no exact value for what it would not do, so some are still open.
        with budget.share(0.5 if search.exact else 0):
            search.refine(node, reach * FULL_EFFORT)
        return node

    loss = reach * settled(node, reach).low
    for action, row in mix.items():
        if (weight := reach * row).any():
            if action < search.bids:
                loss -= weight * settled(search.after(node, action), weight).high
            else:
                loss -= weight * search.called(node, action)
    assert node.choice is not None
    worst, actions = int(loss.argmax()), turn.ladder.actions
    spoken = dict(zip(turn.legal, turn.legal, strict=True))  # with fei where it is due
    plays = {spoken[actions[a]]: float(mix[a][worst]) for a in sorted(mix) if mix[a][worst]}
    return Leak(
        seat=turn.seat,
        history=turn.bids,
        loss=float(np.maximum(loss, 0).sum()),
        hand=turn.hands[worst],
        plays=ActionMap(turn.ladder.rules, plays),
        better=spoken[actions[node.choice[worst]]],
    )
