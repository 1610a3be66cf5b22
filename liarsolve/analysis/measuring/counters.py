"""Writing the best responses that the search found out as policies."""

import heapq
from collections.abc import Sequence
from itertools import count

import numpy as np

from liarsolve.analysis.measuring.bracket import Bracket, Node
from liarsolve.arrays import Array
from liarsolve.solver.model.snapshot import History

MAX_HISTORIES = 20_000


def counter_policies(searches: Sequence[Bracket]) -> tuple[dict[History, Array], bool]:
    """Each free seat's play wherever it raises, and whether all of that fitted.

    If not, it is the rarest histories that are left to a call.
    """
    policies: dict[History, Array] = {}
    queue: list[tuple[float, int, Bracket, Node, History, Array]] = []
    order = count()

    def visit(search: Bracket, node: Node, history: History, reach: Array) -> None:
        heapq.heappush(queue, (-reach.sum(), next(order), search, node, history, reach))

    for search in searches:
        assert search.free is not None
        visit(search, search.root, (), search.prior(search.free))
    while queue and len(policies) < MAX_HISTORIES:
        *_, search, node, history, reach = heapq.heappop(queue)
        if node.choice is None:
            for chance, child in node.branches.bids if node.branches else ():
                visit(search, child, (*history, child.history[-1]), chance * reach)
            continue
        choice = np.where(reach > 0, node.choice, search.bids)
        if (choice != search.bids).any():
            policies[history] = choice == np.arange(search.game.legal.shape[2])[:, None]
        for bid in np.unique(choice[choice < search.bids]).tolist():
            visit(search, search.after(node, bid), (*history, bid), reach * (choice == bid))
    return policies, not queue
