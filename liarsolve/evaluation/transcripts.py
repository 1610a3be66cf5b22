"""Writing a counter out history by history, so that a solution can hold it."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.budget import Budget
from liarsolve.evaluation.opponent_model import OpponentModel
from liarsolve.evaluation.tree_search import Node, TreeSearch
from liarsolve.policies.fallback import fallback_moves
from liarsolve.policies.policy import History, Mix, Policy
from liarsolve.solver.model.tree import NONE

MAX_HISTORIES = 20_000  # for all seats together

Rows: TypeAlias = list[Array]


class Transcript(Policy):
    """A seat's play at the likeliest histories that a search has come to.

    Elsewhere it does as the solution that holds it will: with two seats call, or else fall back.
    """

    def __init__(self, search: TreeSearch, seat: int) -> None:
        super().__init__(search.policies[seat].ladder)
        self.mixes: dict[History, Mix] = {}
        order, call = count(1), search.bids
        queue: list[tuple[float, int, Node, History, Array]]
        queue = [(-1.0, 0, search.root, (), search.prior(seat))]

        def visit(node: Node, history: History, reach: Array) -> None:
            heapq.heappush(queue, (-reach.sum(), next(order), node, history, reach))

        while queue and len(self.mixes) < MAX_HISTORIES / search.seats:
            *_, node, history, reach = heapq.heappop(queue)
            mix: Mix
            branches = node.branches.bids if node.branches else ()
            if search.turn(node) != seat:
                for chance, child in branches:
                    visit(child, (*history, child.history[-1]), chance * reach)
            elif node.choice is not None:
                choice = np.where(reach > 0, node.choice, call)
                mix = self.mixes[history] = {a: choice == a for a in np.unique(choice).tolist()}
                for bid in mix.keys() - range(call, len(self.ladder.actions)):
                    visit(search.after(node, bid), (*history, bid), reach * mix[bid])
            elif node.branches:
                mix = self.mixes[history] = node.branches.mix
                for _, child in branches:
                    visit(child, (*history, child.history[-1]), reach * mix[child.history[-1]])
        self.whole = not queue
        if seat == 0 and not self.mixes:
            self.mixes[()] = {int(search.game.legal[0, NONE].argmax()): np.ones(search.hands[0])}

    def mix(self, state: object, history: History, needed: Array) -> Mix:
        seats = len(self.ladder.dice)
        if history in self.mixes or seats == 2:
            return self.mixes.get(history) or {len(self.ladder.bids): np.ones(len(needed))}
        moves = fallback_moves(self.ladder, len(history) % seats)[history[-1]]
        return {action: moves == action for action in set(moves[needed].tolist())}


def cover(transcripts: Sequence[Transcript], model: OpponentModel, budget: Budget) -> None:
    """Write the fallback out where a solution would call instead, at ever rarer histories.

    All seats' counters share one tree, and a seat falls back only outside it, once two others have
    left it. What one seat adds may keep another in the tree, so it takes several passes.
    """
    seats, bids = len(transcripts), len(model.ladder.bids)
    priors = [prior[prior > 0] for prior in model.game.priors]
    tree = {h[:n] for seat in transcripts for h in seat.mixes for n in range(len(h) + 1)}

    def walk(seat: int, history: History, room: float, reach: Rows, planned: Rows) -> None:
        """`reach` has each cup's chances while `seat` counters, and `planned` has the tree's."""
        budget.check()
        turn, outside = len(history) % seats, sum(not hands.any() for hands in planned) >= 2
        if (outside and history not in tree) or len(tree) > MAX_HISTORIES:
            return
        written = transcripts[turn].mixes
        if turn == seat and history not in written:
            written[history] = transcripts[seat].mix_at(history)
            tree.update(history[:n] for n in range(len(history) + 1))
        for bid, row in (written[history] if turn == seat else model.mix(None, history)).items():
            if bid < bids and (chance := row @ reach[turn]) * room > 1:
                onward, kept = reach.copy(), planned.copy()
                onward[turn] = reach[turn] * row / chance
                kept[turn] = planned[turn] * written.get(history, {}).get(bid, 0)
                walk(seat, (*history, bid), room * chance, onward, kept)

    for rarity in 100, 300, 1e3, 3e3, 1e4, 3e4, 3e4:
        for seat in range(seats):
            walk(seat, (), rarity, priors, priors)


class Transcripts(Mapping[History, Array]):
    """The seats' transcripts by [action, hand]. Those are large, so each is made when asked for."""

    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        self._seats = {history: seat for seat in transcripts for history in seat.mixes}

    def __getitem__(self, history: History) -> Array:
        chances = self._seats[history].matrix(history)
        chances[len(self._seats[history].ladder.bids), ~chances.any(axis=0)] = 1  # never asked
        return chances

    def __iter__(self) -> Iterator[History]:
        return iter(self._seats)

    def __len__(self) -> int:
        return len(self._seats)
