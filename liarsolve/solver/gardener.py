"""Acting on a survey's notes: which wishes are granted, and which idle actions go."""

import numpy as np

from liarsolve.lanes import Row
from liarsolve.solver.game import Game
from liarsolve.solver.grafting import grow, prune
from liarsolve.solver.store import Store
from liarsolve.solver.survey import WISHES

SPROUTS = 5000  # the hands' worth of nodes that even the smallest tree may gain in a round
DROP = 0.3  # an idle action goes if, without it, less than this share of the bar would leak


def tend(game: Game, store: Store, bars: Row, rate: float, most: int, keep: int) -> bool:
    """Grow and prune the tree, given each seat's bar. The node `keep` stays whatever happens.

    Returns whether the limit of `most` nodes held the growth back.
    """
    notes, nodes, depth = store.notes, store.nodes, store.outline.depth
    actors = game.turns[depth[nodes]]
    merit = (notes.gains[nodes] / bars[actors, None]).ravel()
    worthy = np.flatnonzero(merit > 1)
    worthy = worthy[np.argsort(-merit[worthy], kind="stable")]
    wishers = nodes[worthy // WISHES]
    actions, repliers = notes.wishes[wishers, worthy % WISHES], game.turns[depth[wishers] + 1]
    wishes = np.stack([wishers, actions, repliers], axis=1)

    room, used = int(len(nodes) * rate + SPROUTS / game.priors.shape[1]), np.array([store.used])
    budget = store.used + min(room, most - len(nodes))
    grow(game, store.tree, store.ledger, notes, wishes, used, budget, np.zeros_like(game.turns))
    spare = (notes.deters[nodes] <= DROP * bars[actors - 1]) & (nodes != keep)
    prune(store.tree, nodes[spare], len(game.counts))
    store.tidy(int(used[0]))
    return len(nodes) + room > most
