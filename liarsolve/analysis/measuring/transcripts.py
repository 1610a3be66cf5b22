"""Writing a counter out history by history, so that a solution can hold it."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from liarsolve.analysis.measuring.bracket import Bracket, Node
from liarsolve.analysis.measuring.players import Mix, Player
from liarsolve.arrays import Array
from liarsolve.policies.fallback import fallback_moves
from liarsolve.solver.model.snapshot import History
from liarsolve.solver.model.tree import NONE

MAX_HISTORIES = 20_000  # for all seats together


class Transcript(Player):
    """A seat's play at the likeliest histories that a bracket has come to.

    Elsewhere it does as the solution that holds it will: with two seats call, or else fall back.
    """

    def __init__(self, bracket: Bracket, seat: int) -> None:
        self.ladder = bracket.players[seat].ladder
        self.mixes: dict[History, Mix] = {}
        order, call = count(1), bracket.bids
        queue: list[tuple[float, int, Node, History, Array]]
        queue = [(-1.0, 0, bracket.root, (), bracket.prior(seat))]

        def visit(node: Node, history: History, reach: Array) -> None:
            heapq.heappush(queue, (-reach.sum(), next(order), node, history, reach))

        while queue and len(self.mixes) < MAX_HISTORIES / bracket.seats:
            *_, node, history, reach = heapq.heappop(queue)
            branches = node.branches.bids if node.branches else ()
            if bracket.turn(node) != seat:
                for chance, child in branches:
                    visit(child, (*history, child.history[-1]), chance * reach)
            elif node.choice is not None:
                choice = np.where(reach > 0, node.choice, call)
                mix = self.mixes[history] = {a: choice == a for a in np.unique(choice).tolist()}
                for bid in mix.keys() - range(call, len(self.ladder.actions)):
                    visit(bracket.after(node, bid), (*history, bid), reach * mix[bid])
            elif node.branches:
                mix = self.mixes[history] = node.branches.mix
                for _, child in branches:
                    visit(child, (*history, child.history[-1]), reach * mix[child.history[-1]])
        self.whole = not queue
        if seat == 0 and not self.mixes:
            self.mixes[()] = {int(bracket.game.legal[0, NONE].argmax()): np.ones(bracket.hands[0])}

    def mix(self, state: object, history: History, needed: Array) -> Mix:
        seats = len(self.ladder.dice)
        if history in self.mixes or seats == 2:
            return self.mixes.get(history) or {len(self.ladder.bids): np.ones(len(needed))}
        moves = fallback_moves(self.ladder, len(history) % seats)[history[-1]]
        return {action: moves == action for action in set(moves[needed].tolist())}


class Policies(Mapping[History, Array]):
    """The seats' transcripts by [action, hand]. Those are large, so each is made when asked for."""

    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        lines = {h[:n] for seat in transcripts for h in seat.mixes for n in range(len(h) + 1)}
        self._seats = {history: transcripts[len(history) % len(transcripts)] for history in lines}

    def __getitem__(self, history: History) -> Array:
        chances = self._seats[history].chances(history)
        chances[len(self._seats[history].ladder.bids), ~chances.any(axis=0)] = 1  # never asked
        return chances

    def __iter__(self) -> Iterator[History]:
        return iter(self._seats)

    def __len__(self) -> int:
        return len(self._seats)
