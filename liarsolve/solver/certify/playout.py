"""What the stored strategies earn against each other, exactly, in float64."""

from collections.abc import Sequence

import numpy as np

from liarsolve.arrays import Array, Int64
from liarsolve.jit import kernel
from liarsolve.jit.simd import blocks
from liarsolve.jit.struct_pointer import by_reference
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.moves import next_action, take
from liarsolve.solver.model.plan import Plan, next_node
from liarsolve.solver.model.showdown import showdown
from liarsolve.solver.model.tree import NONE, ROOT, empty_tree
from liarsolve.solver.model.workspace import Workspace, clear, new_workspace


class Evaluator:
    """Counterfactual values by hand, given the other seats' reach by [seat, hand].

    It has one workspace, so each thread needs an evaluator of its own.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._workspace = game, new_workspace(game)
        self._stack = np.zeros((len(self._workspace.reach), 4), np.int64)
        weights, answers = np.zeros((1, 1), np.uint16), np.zeros((1, len(game.counts)), np.int16)
        self._callers = [Plan(empty_tree(1), weights, answers)] * len(game.widths)
        true = np.arange(game.pay.shape[-1]) >= game.pay.shape[-1] // 2
        self._truth = game._replace(pay=np.ones_like(game.pay) * true)

    def chance(self, seat: int, bid: int, reach: Array) -> Array:
        """The chance that the bid is true, times the others' total reach."""
        return self._run(self._truth, self._callers, [NONE] * len(reach), seat, 0, bid, reach)

    def called(self, seat: int, caller: int, bid: int, call: int, reach: Array) -> Array:
        """The value when `caller` ends the round with that call, 0 for the plain one."""
        game = self._game._replace(pay=self._game.pay[call : call + 1])
        return self._run(game, self._callers, [NONE] * len(reach), seat, caller, bid, reach)

    def played(
        self,
        plans: Sequence[Plan],
        nodes: Sequence[int],
        seat: int,
        turn: int,
        bid: int,
        reach: Array,
    ) -> Array:
        """The value when `turn` faces the bid, and each seat plays on from its node in its plan.

        More than two seats must share one plan.
        """
        return self._run(self._game, plans, nodes, seat, turn, bid, reach)

    def values(self, plans: Sequence[Plan]) -> tuple[float, ...]:
        """Each seat's value for the whole round."""
        game, roots = self._game, [ROOT] * len(plans)
        earned = [
            float(prior @ self.played(plans, roots, seat, 0, game.standing, game.priors))
            for seat, prior in enumerate(game.priors[:-1])
        ]
        return (*earned, -sum(earned))

    def _run(
        self,
        game: Game,
        plans: Sequence[Plan],
        nodes: Sequence[int],
        seat: int,
        turn: int,
        bid: int,
        reach: Array,
    ) -> Array:
        work, seats = self._workspace, len(plans)
        other = (seat + 1) % seats
        for row in range(turn, turn + seats):
            work.reach[row] = 1 if row % seats == seat else reach[row % seats]
        work.tallied[:], work.meter[:], work.values[0] = 0, -1, 0
        self._stack[turn] = nodes[seat], nodes[other], bid, bid
        _play_out(game, plans[seat], plans[other], work, seat, turn, self._stack)
        values: Array = work.values[0].copy()
        return values


@kernel
def _play_out(
    game: Game, own: Plan, theirs: Plan, work: Workspace, seat: int, top: int, stack: Int64
) -> None:
    """`stack` holds, by depth: the node in each plan, the last bid and the action in hand."""
    game, work = by_reference(game), by_reference(work)
    own, theirs = by_reference(own), by_reference(theirs)
    seats, bids, width = len(game.widths), len(game.counts), game.widths[seat]
    out, value, depth = work.values[0], work.values[1], top
    while depth >= top:
        actor, bid = game.turns[depth], stack[depth, 2]
        plan, node = (own, stack[depth, 0]) if actor == seat else (theirs, stack[depth, 1])
        action = stack[depth, 3] = next_action(game, plan, node, actor, bid, stack[depth, 3])
        if action == NONE:
            depth -= 1
        elif take(game, plan, work, node, depth, bid, action) == 0:
            continue
        elif action < bids:
            stack[depth + 1, 0] = next_node(own, stack[depth, 0], action)
            stack[depth + 1, 1] = next_node(theirs, stack[depth, 1], action)
            stack[depth + 1, 2] = stack[depth + 1, 3] = action
            depth += 1
        else:
            clear(value, width)
            showdown(game, work, seat, depth + 1, bid, (actor - 1) % seats, action - bids, value)
            reach = work.reach[depth + 1 + (seat - depth - 1) % seats]
            for hands in blocks(width):
                out[hands] += reach[hands] * value[hands]
