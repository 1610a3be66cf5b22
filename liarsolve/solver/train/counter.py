"""The restricted Nash response (Johanson, Zinkevich and Bowling, 2007), for two seats.

The opponent gets each of its hands twice. One copy is free to exploit the hero, and the other plays
as a model says. The more often the second is dealt, the more the hero earns from the model, and
the more it risks. The trainer sees only a game with more hands.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from typing import NamedTuple, TypeAlias

import numpy as np

from liarsolve.arrays import Array, Float64, aligned
from liarsolve.jit.thread_pool import ThreadPool
from liarsolve.solver.certify.best_response import best_response
from liarsolve.solver.certify.playout import Evaluator
from liarsolve.solver.model.game import FACELESS, Game
from liarsolve.solver.model.snapshot import History, Snapshot, whole_tree
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE
from liarsolve.solver.train.duel import OPEN, responding
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.learner import FEE_ERROR, WORK_SLICE, Learner, Terms
from liarsolve.solver.train.oracle import CANDIDATES
from liarsolve.solver.train.trainer import Keep, in_steps
from liarsolve.solver.train.whole_tree import is_small

# More of each earns more from the model, and takes longer.
ROUNDS, MOST_WORK = 200, 12_000 * WORK_SLICE  # it stops at either
ROWS = 12_000_000  # the most nodes of a tree, times its hands
AGE = 100  # the iterations that the safe start counts for: steadier, or quicker to change
SCALE, FINEST = 0.5, 0.005  # it grows as for this share of the risk, down to this
GROWS_EVERY = 2  # rounds in which the hero gets new bids once
RAREST = 1e-4  # the chance of a history down to which the tree follows the model
EXPLORATION = 0.02  # the least that one of the hero's bids counts for in that chance
CATCH_UP = 3  # the most rounds that the smaller tree takes to one of the larger
FIRST_TRUST = 0.2  # the model's share of the opponent's hands at the start
TRUST_STEP = 0.1  # how fast that follows the risk left over: sooner there, or less overshoot
TRUST_LEAD = 3  # the rounds that it looks ahead

Model: TypeAlias = Callable[[History], Mapping[int, Array]]
"""How the seat in turn plays: each action's probability by hand."""

_FIRM = 1e6  # a regret so large that no iteration moves the policy


class _Candidate(NamedTuple):
    snapshot: Snapshot
    concedes: float  # to a best response
    earns: float  # from the model, as far as the tree follows it


def restricted_response(
    game: Game,
    safe: Sequence[Snapshot],
    models: Sequence[Model],
    risk: float,
    pool: ThreadPool,
    go_on: Callable[[], bool],
) -> tuple[Snapshot, ...]:
    """Each seat's plan that earns most from the other's model, with an exploitability of `risk`.

    It starts from `safe` plans, and steers the model's share so that the risk is just used up.
    """
    floors, trust = Floors(game), FIRST_TRUST
    trainers = [
        CounterTrainer(game, hero, floors, safe[hero], models[1 - hero], risk) for hero in (0, 1)
    ]
    candidates = [_candidates(trainer) for trainer in trainers]
    for rounds in candidates:
        next(rounds)
    best = [
        _Candidate(start, best_response(game, start.plan, 1 - hero), -2)
        for hero, start in enumerate(safe)
    ]
    allowed, error = risk - 1e-6, 0.0  # the oracle works in float32
    for _ in range(ROUNDS):
        if not go_on() or sum(trainer.learner.work for trainer in trainers) > MOST_WORK:
            break
        for trainer in trainers:
            trainer.prepare(trust, go_on)
        paces = [trainer.learner.pace for trainer in trainers]
        counts = [min(max(paces) // pace, CATCH_UP) for pace in paces]
        latest = pool.run([partial(_after, *job) for job in zip(counts, candidates, strict=True)])
        pairs = product(*zip(best, latest, strict=True))
        within = [pair for pair in pairs if sum(c.concedes for c in pair) <= 2 * allowed]
        best = list(max(within, key=lambda pair: sum(c.earns for c in pair), default=best))
        before, error = error, sum(candidate.concedes for candidate in latest) / 2
        # The average strategy lags behind the share, so steer by where the risk is heading.
        spare = 1 - (error + TRUST_LEAD * (error - (before or error))) / risk
        trust = min(max(trust * math.exp(TRUST_STEP * max(spare, -1)), 1e-3), 0.99)
    return tuple(candidate.snapshot for candidate in best)


def _candidates(trainer: "CounterTrainer") -> Iterator[_Candidate]:
    """One for each round of training."""
    found: list[_Candidate] = []
    for _ in in_steps(trainer, lambda values: found.append(trainer.candidate(values)), math.inf):
        if found:
            yield found.pop()


def _after(rounds: int, candidates: Iterator[_Candidate]) -> _Candidate:
    return next(islice(candidates, rounds - 1, None))


def _doubled(game: Game, seat: int) -> Game:
    """The game in which this seat has each hand twice. The copies start at the old full width."""

    def twice(rows: Array) -> Array:
        shape = *rows.shape[:-1], 2 * rows.shape[-1]
        return np.concatenate([rows, rows], axis=-1, out=aligned(shape, rows.dtype))

    width, ens, priors = game.priors.shape[1], game.ens, twice(game.priors) / 2
    priors[1 - seat] = np.pad(game.priors[1 - seat], (0, width))
    if FACELESS in game.claims:
        joins = twice(np.take(ens.joins, ens.first_join[:, 1:] + np.arange(width), mode="clip"))
        firsts = np.array([[0, 0], [0, 2 * width]])
        ens = ens._replace(joins=joins.ravel(), first_join=firsts, counts=twice(ens.counts))
    widths = game.widths + width * (np.arange(2) == seat)
    return game._replace(widths=widths, priors=priors, shares=twice(game.shares), ens=ens)


class CounterTrainer:
    """Trains a hero against the doubled opponent."""

    def __init__(
        self, game: Game, hero: int, floors: Floors, safe: Snapshot, model: Model, risk: float
    ) -> None:
        self._own, self._other, self._model = hero, 1 - hero, model
        self._whole, self._priors, self._width = is_small(game), game.priors, game.priors.shape[1]
        self._copies = slice(self._width, self._width + np.count_nonzero(game.priors[1 - hero]))
        self._scale = min(max(SCALE * risk, FINEST), FEE_ERROR)
        start = whole_tree(game) if self._whole else safe
        plan = start.plan._replace(weights=np.tile(start.plan.weights, 2))
        state = {**start.state, "iterations": min(start.state.get("iterations", 0), AGE)}
        terms = Terms(_doubled(game, 1 - hero), floors, risk, ROWS // self._width, ThreadPool(1))
        self.learner = Learner(terms, OPEN, hero, Snapshot(plan, start.node_state, state))
        self.exploiters, self._evaluator = [self._other], Evaluator(terms.game)
        self._menus, self._responses = floors.menus(self.learner.floor, hero), np.zeros(2)

    def measure(self, keep: Keep) -> None:
        seats = responding(self._own, self.learner.rounds)
        self._responses[seats] = self.learner.respond(seats, self._menus, self._scale)
        keep(self._responses.copy())

    def grow(self) -> None:
        if not self._whole:
            self.learner.grow(self._scale, self._own if self.learner.rounds % GROWS_EVERY else None)

    def review(self, error: float, bound: float) -> None:
        """Its floor stays where the safe plan had it."""

    def prepare(self, trust: float, go_on: Callable[[], bool]) -> None:
        """Deal the model's copies with this chance, and make them play as it does."""
        prior = np.outer([1 - trust, trust], self._priors[self._other]).ravel()
        self.learner.deal(self._other, prior)
        self._impose(go_on)

    def candidate(self, responses: Float64) -> _Candidate:
        """The hero's published strategy, for the game with each hand once."""
        latest, reach = self.learner.snapshot(), np.zeros_like(self.learner.game.priors)
        reach[self._other, self._width :] = self._priors[self._other]
        values = self._evaluator.played([latest.plan] * 2, [ROOT] * 2, self._own, 0, NONE, reach)
        plan = latest.plan._replace(weights=latest.plan.weights[:, : self._width].copy())
        snapshot = Snapshot(plan, np.minimum(latest.node_state, 1), {**latest.state, "bar": 1.0})
        earns = float(self._priors[self._own] @ values[: self._width])
        return _Candidate(snapshot, float(responses[self._other]), earns)

    def _impose(self, go_on: Callable[[], bool]) -> None:
        """Follow the model down the tree: fix its play, and put forward the actions that it lacks.

        Where it seldom comes its copies stay free, which errs on the safe side.
        """
        training = self.learner.training
        (_, first, sibling, action, _), notes = training.tree, training.notes
        regret, call = training.regrets.regret, len(self.learner.game.counts)
        rarest = 0 if self._whole else RAREST
        theirs = self._priors[self._other, : self._copies.stop - self._width]
        waiting: list[tuple[int, History, Array, Array]]
        waiting = [(ROOT, (), self._priors[self._own], theirs)]
        while waiting and go_on():
            node, history, own, theirs = waiting.pop()
            children, child = {}, first[node]
            while child != NONE:
                children[int(action[child])], child = child, sibling[child]
            onward = {}
            if len(history) % 2 == self._own:
                for bid in children.keys() - range(call, call + 2):
                    played = notes.weights[children[bid], : self._width] / PROBABILITY_ONE
                    onward[bid] = own * np.maximum(played, EXPLORATION), theirs
            else:
                mix, missing = self._model(history), []
                for taken, child in children.items():
                    regret[child, self._copies] = _FIRM * mix.get(taken, 0)
                for taken, row in mix.items():
                    if taken in children and taken < call:
                        onward[taken] = own, theirs * row
                    elif taken not in children and (children or taken != call):
                        missing.append((float(theirs @ row) * own.sum(), taken))
                wanted = sorted((one for one in missing if one[0] > rarest), reverse=True)
                if wanted:  # they come before the oracle's own candidates
                    notes.gains[node] = 0
                for rank, (chance, taken) in enumerate(wanted[:CANDIDATES]):
                    notes.candidates[node, rank], notes.gains[node, rank] = taken, chance
            for bid, (own, theirs) in onward.items():
                if own.sum() * theirs.sum() > rarest:
                    waiting.append((children[bid], (*history, bid), own, theirs))
