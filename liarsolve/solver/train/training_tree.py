"""The arrays of a tree in training. New nodes are appended; now and then all are packed again."""

import numpy as np

from liarsolve.arrays import Array, aligned
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.snapshot import Snapshot
from liarsolve.solver.model.tree import LOCKED, NONE, Outline, Tree, empty_tree, outline, packed
from liarsolve.solver.model.workspace import PROBABILITY_ONE
from liarsolve.solver.train.calls import Windfalls
from liarsolve.solver.train.cfr import Regrets
from liarsolve.solver.train.oracle import CANDIDATES, Notes

BRANCHES = 128  # the most subtrees that are swept apart: a more even load, or less overhead
CAPACITY = 1.75  # the rows that are allocated for each live node: less packing, or less memory
SEED_REGRET = 0.1  # the most that a seed gives an action of the first tree


def bytes_per_node(game: Game) -> int:
    """What a node may cost at the worst moment: while packing, and with two snapshots alive."""
    width, bids = int(game.priors.shape[1]), len(game.counts)
    stored = (12 if len(game.widths) == 2 else 16) * width + 4 * bids + 250
    snapshot = 2 * width + 2 * bids + 40
    return int(2 * (CAPACITY * stored + snapshot))


class TrainingTree:
    """A tree with its rows. Nodes from `used` on are blank."""

    tree: Tree
    outline: Outline
    regrets: Regrets
    notes: Notes
    used: int

    def __init__(
        self, game: Game, start: Snapshot, averaged: float, optimism: float, windfalls: Windfalls
    ) -> None:
        """Play as in `start`, whose average counts for a total weight of `averaged`."""
        self._game, self._optimism, self._windfalls = game, optimism, windfalls
        self._allocate(start.plan.tree)
        self.notes.answers[: self.used] = start.plan.answers
        tree, seats = start.plan.tree, len(game.widths)
        regret_scale = (
            np.where(tree.lock == LOCKED, np.float32(1), start.node_state) / PROBABILITY_ONE
        )
        depths = self.outline.depth[: self.used]
        # A file keeps nothing in the lanes past a seat's hands, and must resume the same.
        weights = start.plan.weights * (game.priors > 0)[(depths - 1) % seats]
        self.regrets.regret[1 : self.used] = weights[1:] * regret_scale[tree.parent[1:], None]
        self.regrets.predicted_regret[: self.used] = self.regrets.regret[: self.used]
        for depth in range(1, depths.max() + 1 if averaged else 0):
            nodes = earlier = np.flatnonzero(depths == depth)
            reach = averaged * game.priors[(depth - 1) % seats]
            if depth > seats:
                for _ in range(seats):
                    earlier = tree.parent[earlier]
                reach = self.regrets.average[earlier]
            self.regrets.average[nodes] = reach * (weights[nodes] / np.float32(PROBABILITY_ONE))

    @property
    def nodes(self) -> Array:
        """The live nodes, depth first."""
        return self.outline.nodes

    def shuffle(self, luck: np.random.RandomState) -> None:
        """Start from random play, wherever it is not locked."""
        nodes = self.nodes[1:][self.tree.lock[self.tree.parent[self.nodes[1:]]] != LOCKED]
        regret = SEED_REGRET * luck.random_sample(self.regrets.regret[nodes].shape)
        self.regrets.regret[nodes] = self.regrets.predicted_regret[nodes] = regret

    def turns(self, seat: int) -> Array:
        """The live nodes at which this seat acts."""
        nodes: Array = self.nodes[self._game.turns[self.outline.depth[self.nodes]] == seat]
        return nodes

    def spare(self, wanted: int) -> Array:
        """Set aside blank nodes that a sweep may link: this many, as far as there is room."""
        blank = 1 + np.flatnonzero(self.tree.parent[1:] == NONE)[:wanted]
        self.used = max(self.used, int(blank.max(initial=0)) + 1)
        return blank

    def tidy(self, used: int) -> None:
        """Take stock after the tree was edited, and make room for the next growth."""
        self.used, self.outline = used, outline(self.tree)
        if used + len(self.nodes) // 2 + 200 > len(self.tree.parent):
            nodes, kept = self.nodes, self._kept()
            self._allocate(packed(self.tree, nodes))
            for new in self._kept():
                np.take(kept.pop(0), nodes, axis=0, out=new[: len(nodes)], mode="clip")

    def _kept(self) -> list[Array]:
        regrets, notes = self.regrets, self.notes
        kept: list[Array] = [regrets.regret, regrets.average, notes.pick, notes.idle]
        kept += notes.answers, regrets.dormant
        return [*kept, regrets.predicted_regret] if self._optimism else kept

    def _allocate(self, tree: Tree) -> None:
        (seats, width), bids = self._game.priors.shape, len(self._game.counts)
        self.used = len(tree.parent)
        room = int(self.used * CAPACITY) + 1000
        self.tree = empty_tree(room)
        columns: tuple[Array, ...] = self.tree
        for new, old in zip(columns, tree, strict=True):
            new[: self.used] = old
        self.outline = outline(self.tree)
        self.regret_scale = np.zeros(room, np.float32)
        regret = aligned((room, width), np.float32)
        self.regrets = Regrets(
            regret=regret,
            predicted_regret=aligned((room, width), np.float32) if self._optimism else regret,
            optimism=self._optimism,
            average=aligned((room, width), np.float32),
            dormant=np.zeros(room, np.bool_),
            fees=aligned((seats, self._game.legal.shape[2], width), np.float32),
            windfalls=self._windfalls,
            branch=np.full(room, NONE),
            branch_values=aligned((BRANCHES, width), np.float32),
            branch_work=np.zeros((seats, BRANCHES), np.int64),
        )
        self.notes = Notes(
            weights=aligned((room, width), np.uint16),
            answers=np.full((room, bids), NONE, np.int16),
            pick=aligned((room, width), np.int16),
            candidates=np.zeros((room, CANDIDATES), np.int64),
            gains=np.zeros((room, CANDIDATES), np.float32),
            idle=np.zeros(room, np.int64),
            deters=np.zeros(room, np.float32),
        )
