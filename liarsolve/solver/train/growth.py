"""Acting on the oracle's notes: which candidates join the tree, and which idle actions go."""

import numpy as np

from liarsolve.arrays import Array
from liarsolve.solver.model.game import Game
from liarsolve.solver.train.oracle import CANDIDATES
from liarsolve.solver.train.schedule import Schedule
from liarsolve.solver.train.training_tree import TrainingTree
from liarsolve.solver.train.tree_edits import grow, prune

LEAST_GROWTH = 5000  # the hands' worth of nodes that even the smallest tree may gain in a round
REVIEW_ROUNDS, FIRST_REVIEW = 10, 30  # how often thresholds are reviewed, and after which round
REVIEW_PROGRESS = 0.9  # unless the error has fallen to this share since the last review ...
EASE, LEAST_EASING = 0.7, 0.01  # ... thresholds shrink by the first, down to the second in all
SEED_SPREAD = 1.5  # the most by which a seed multiplies or divides an action's threshold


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
        self._thresholds = np.array(
            [role.threshold * (1 + role.room_penalty * room) for role in roles]
        )
        self._game, self._schedule, self._most = game, schedule, most
        self._earlier_error = 1.0
        self.easing = easing
        """The share that is left of the schedule's thresholds."""
        self.full = False
        """Whether the limit on nodes has ever held the growth back."""

    def shuffle(self, luck: np.random.RandomState) -> None:
        """Favour some actions at random, so that the tree grows another way."""
        self._thresholds *= luck.uniform(1 / SEED_SPREAD, SEED_SPREAD, self._thresholds.shape)

    def review(self, rounds: int, error: float) -> None:
        """Now and then, lower the thresholds if the error has stopped falling."""
        if rounds % REVIEW_ROUNDS == 0:
            if rounds > FIRST_REVIEW and error > REVIEW_PROGRESS * self._earlier_error:
                self.easing *= EASE
            self.easing, self._earlier_error = max(self.easing, LEAST_EASING), error

    def grow_and_prune(
        self, training: TrainingTree, error: float, barred: int | None, keep: int
    ) -> None:
        """Grow and prune. The seat `barred` gets nothing new, and the node `keep` stays."""
        game, notes, nodes = self._game, training.notes, training.nodes
        thresholds, actors = (
            self._thresholds * self.easing * error,
            game.turns[training.outline.depth[nodes]],
        )
        merit = notes.gains[nodes] / thresholds[actors[:, None], notes.candidates[nodes]]
        merit[actors == barred] = 0
        allowance = int(len(nodes) * self._schedule.rate + LEAST_GROWTH / game.priors.shape[1])
        self.full |= len(nodes) + allowance > self._most
        used = self._grant(training, merit.ravel(), min(allowance, self._most - len(nodes)))

        earned = thresholds[actors - 1, training.tree.action[nodes]]
        spare = notes.deters[nodes] <= self._schedule.drop * earned
        prune(training.tree, nodes[spare & (nodes != keep)], len(game.counts))
        training.tidy(used)

    def _grant(self, training: TrainingTree, merit: Array, allowance: int) -> int:
        """Add the candidates above their threshold, best first. Returns the first free node."""
        game, worthy = self._game, np.flatnonzero(merit > 1)
        worthy = worthy[np.argsort(-merit[worthy], kind="stable")]
        parents = training.nodes[worthy // CANDIDATES]
        actions = training.notes.candidates[parents, worthy % CANDIDATES]
        candidates = np.stack(
            [parents, actions, game.turns[training.outline.depth[parents] + 1]], axis=1
        )
        used, copies = np.array([training.used]), np.zeros_like(game.turns)
        budget = training.used + allowance
        grow(
            game, training.tree, training.regrets, training.notes, candidates, used, budget, copies
        )
        return int(used[0])
