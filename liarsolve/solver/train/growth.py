"""Acting on a survey's notes: which wishes are granted, and which idle actions go."""

import numpy as np

from liarsolve.arrays import Array
from liarsolve.solver.model.game import Game
from liarsolve.solver.train.survey import WISHES
from liarsolve.solver.train.training_tree import TrainingTree
from liarsolve.solver.train.tree_edits import grow, prune
from liarsolve.solver.train.tuning import Schedule

SPROUTS = 5000  # the hands' worth of nodes that even the smallest tree may gain in a round
EASE = 0.7  # what becomes of the bars when the error has stopped falling
LEAST_EASING = 0.01


class Growth:
    """Keeps a tree of at most `most` nodes. `room` is that of `Floors`, by action."""

    def __init__(
        self,
        game: Game,
        schedule: Schedule,
        hero: int | None,
        room: Array,
        most: int,
        easing: float,
    ) -> None:
        roles = [schedule.role(seat, hero) for seat in range(len(game.widths))]
        self._bars = np.array([role.bar * (1 + role.wariness * room) for role in roles])
        self._game, self._schedule, self._most = game, schedule, most
        self._earlier_error = 1.0
        self.easing = easing
        """The share that is left of the schedule's bars."""
        self.full = False
        """Whether the limit on nodes has ever held the growth back."""

    def review(self, rounds: int, error: float) -> None:
        """Every ten rounds, lower the bars if the error has stopped falling."""
        if rounds % 10 == 0:
            if rounds > 30 and error > 0.9 * self._earlier_error:
                self.easing *= EASE
            self.easing, self._earlier_error = max(self.easing, LEAST_EASING), error

    def tend(self, training: TrainingTree, error: float, barred: int | None, keep: int) -> None:
        """Grow and prune. The seat `barred` gets nothing new, and the node `keep` stays."""
        game, notes, nodes = self._game, training.notes, training.nodes
        bars, actors = self._bars * self.easing * error, game.turns[training.outline.depth[nodes]]
        merit = notes.gains[nodes] / bars[actors[:, None], notes.wishes[nodes]]
        merit[actors == barred] = 0
        shoots = int(len(nodes) * self._schedule.rate + SPROUTS / game.priors.shape[1])
        self.full |= len(nodes) + shoots > self._most
        used = self._grant(training, merit.ravel(), min(shoots, self._most - len(nodes)))

        earned = bars[actors - 1, training.tree.action[nodes]]
        spare = notes.deters[nodes] <= self._schedule.drop * earned
        prune(training.tree, nodes[spare & (nodes != keep)], len(game.counts))
        training.tidy(used)

    def _grant(self, training: TrainingTree, merit: Array, shoots: int) -> int:
        """Add the wishes that clear their bar, the best first. Returns the first free node."""
        game, worthy = self._game, np.flatnonzero(merit > 1)
        worthy = worthy[np.argsort(-merit[worthy], kind="stable")]
        wishers = training.nodes[worthy // WISHES]
        actions = training.notes.wishes[wishers, worthy % WISHES]
        wishes = np.stack(
            [wishers, actions, game.turns[training.outline.depth[wishers] + 1]], axis=1
        )
        used, copies = np.array([training.used]), np.zeros_like(game.turns)
        grow(
            game,
            training.tree,
            training.regrets,
            training.notes,
            wishes,
            used,
            training.used + shoots,
            copies,
        )
        return int(used[0])
