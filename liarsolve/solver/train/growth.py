"""Acting on the oracle's notes: which candidates join the tree, and which idle actions go."""

import numpy as np

from liarsolve.arrays import Array
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.train.borrowers import withdraw
from liarsolve.solver.train.oracle import CANDIDATES
from liarsolve.solver.train.schedule import Schedule
from liarsolve.solver.train.training_tree import TrainingTree
from liarsolve.solver.train.tree_edits import grow, prune

LEAST_GROWTH = 5000  # the hands' worth of nodes that even the smallest tree may gain in a round
REVIEW_ROUNDS, FIRST_REVIEW = 10, 30  # how often thresholds are reviewed, and after which round
REVIEW_PROGRESS = 0.9  # unless the error has fallen to this share since the last review ...
EASE, LEAST_EASING = 0.7, 0.01  # ... thresholds shrink by the first, down to the second in all
SEED_SPREAD = 1.5  # the most by which a seed multiplies or divides an action's threshold

# In a closed game.
SPLIT_THRESHOLD, SPLIT_POWER = 5e-4, 0.25  # a borrower's, and the power of its turn's size in that
ASLEEP_ROUNDS = 3  # after which a bid gives up its node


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
        self._game, self._schedule, self._most, self._hero = game, schedule, most, hero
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
        self, training: TrainingTree, error: float, barred: int | None, passing: int
    ) -> None:
        """The seat `barred` gets nothing new. The node `passing` stays, and is never called."""
        game, nodes = self._game, training.nodes
        thresholds = self._thresholds * self.easing * error
        actors = game.turns[training.outline.depth[nodes]]
        merit = self._merit(training, thresholds, actors, error)
        merit[actors == barred] = 0
        allowance = int(len(nodes) * self._schedule.rate + LEAST_GROWTH / game.priors.shape[1])
        self.full |= len(nodes) + allowance > self._most
        used = self._grant(training, merit.ravel(), min(allowance, self._most - len(nodes)))

        tree, spare = training.tree, self._spare(training, thresholds, actors)
        if passing != NONE:
            spare |= (tree.parent[nodes] == passing) & (tree.action[nodes] >= len(game.counts))
        prune(tree, nodes[spare & (nodes != passing)], len(game.counts))
        training.tidy(used)

    def _merit(
        self, training: TrainingTree, thresholds: Array, actors: Array, error: float
    ) -> Array:
        """By [live node, candidate]: its gain, in thresholds."""
        notes, nodes = training.notes, training.nodes
        merit: Array = notes.gains[nodes] / thresholds[actors[:, None], notes.candidates[nodes]]
        return merit

    def _spare(self, training: TrainingTree, thresholds: Array, actors: Array) -> Array:
        """By live node: whether it may go."""
        earned = thresholds[actors - 1, training.tree.action[training.nodes]]
        spare: Array = training.notes.deters[training.nodes] <= self._schedule.drop * earned
        return spare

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


class ClosedGrowth(Growth):
    """For a closed game, where the exploiter's bids come by waking and most have no children."""

    def grow_and_prune(
        self, training: TrainingTree, error: float, barred: int | None, passing: int
    ) -> None:
        assert self._hero is not None
        super().grow_and_prune(training, error, barred, passing)
        turns = training.turns(1 - self._hero)
        withdraw(self._game, training.tree, training.notes.answers, turns, self._hero)

    def _merit(
        self, training: TrainingTree, thresholds: Array, actors: Array, error: float
    ) -> Array:
        """A borrower pays for the copy that it needs, and each turn gets one new answer a round.

        The other bids can then borrow that one, where each would have grown a game of its own.
        """
        tree, notes, nodes = training.tree, training.notes, training.nodes
        merit, bare = super()._merit(training, thresholds, actors, error), self._bare(training)
        splits = bare & (notes.candidates[nodes, 0] == tree.action[nodes])
        size = training.outline.size[tree.parent[nodes[splits]]]
        cost = SPLIT_THRESHOLD * self.easing * error * size**SPLIT_POWER
        merit[splits, 0] = notes.gains[nodes[splits], 0] / cost
        new = np.flatnonzero(bare & (merit[:, 0] > 1))
        new = new[np.argsort(-merit[new, 0], kind="stable")]
        best = np.unique(tree.parent[nodes[new]], return_index=True)[1]
        merit[np.delete(new, best)] = 0
        return merit

    def _spare(self, training: TrainingTree, thresholds: Array, actors: Array) -> Array:
        """Bids that have slept a while go too. The exploiter's calls stay."""
        nodes, spare = training.nodes, super()._spare(training, thresholds, actors)
        asleep = training.regrets.dormant[nodes] & (training.notes.idle[nodes] >= ASLEEP_ROUNDS)
        calls = (actors == self._hero) & (training.tree.action[nodes] == len(self._game.counts))
        spare |= self._bare(training) & asleep
        spare[calls] = False
        return spare

    def _bare(self, training: TrainingTree) -> Array:
        """By live node: whether it is an exploiter's bid with no answer of its own."""
        tree, nodes = training.tree, training.nodes
        answering = self._game.turns[training.outline.depth[nodes]] == self._hero
        bid = (tree.action[nodes] < len(self._game.counts)) & (nodes != ROOT)
        bare: Array = answering & bid & (tree.first[nodes] == NONE)
        return bare
