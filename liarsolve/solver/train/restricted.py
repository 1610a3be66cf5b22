"""The restricted Nash response (Johanson, Zinkevich and Bowling, 2007), for two seats.

The opponent gets each of its hands twice. One copy is free to exploit the hero, and the other plays
as a model says. The more often the second is dealt, the more the hero earns from the model, and
the more it risks. The trainer sees only a game with more hands.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from liarsolve.arrays import Array, Float64, aligned
from liarsolve.solver.certify.best_response import best_response
from liarsolve.solver.model.game import FACELESS, Game
from liarsolve.solver.model.plan import Plan
from liarsolve.solver.model.snapshot import History, Snapshot, whole_tree
from liarsolve.solver.model.tree import NONE, ROOT
from liarsolve.solver.model.workspace import PROBABILITY_ONE
from liarsolve.solver.train import tuning
from liarsolve.solver.train.floors import Floors
from liarsolve.solver.train.small_cfr import is_small
from liarsolve.solver.train.thread_pool import ThreadPool
from liarsolve.solver.train.trainer import Terms, Trainer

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
    floors, trust = Floors(game), tuning.FIRST_TRUST
    trainers = [_Counter(game, hero, floors, safe[hero], models[1 - hero], risk) for hero in (0, 1)]
    best = [
        _Candidate(start, best_response(game, start.plan, 1 - hero), -2)
        for hero, start in enumerate(safe)
    ]
    allowed, error = risk - 1e-6, 0.0  # the surveys are in float32
    for _ in range(tuning.COUNTER_ROUNDS):
        if not go_on() or sum(t.report().work for t in trainers) > tuning.COUNTER_WORK:
            break
        for trainer in trainers:
            trainer.prepare(trust, go_on)
        pace = max(trainer.report().pace for trainer in trainers)
        latest = pool.run([partial(trainer.round, pace) for trainer in trainers])
        pairs = product(*zip(best, latest, strict=True))
        within = [pair for pair in pairs if sum(c.concedes for c in pair) <= 2 * allowed]
        best = list(max(within, key=lambda pair: sum(c.earns for c in pair), default=best))
        before, error = error, sum(candidate.concedes for candidate in latest) / 2
        # The average strategy lags behind the share, so steer by where the risk is heading.
        spare = 1 - (error + tuning.TRUST_LEAD * (error - (before or error))) / risk
        trust = min(max(trust * math.exp(tuning.TRUST_STEP * max(spare, -1)), 1e-3), 0.99)
    return tuple(candidate.snapshot for candidate in best)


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


class _Counter(Trainer):
    """Trains a hero against the doubled opponent, a round at a time."""

    def __init__(
        self, game: Game, hero: int, floors: Floors, safe: Snapshot, model: Model, risk: float
    ) -> None:
        self._own, self._other, self._model, self._risk = hero, 1 - hero, model, risk
        self._whole, self._priors, self._width = is_small(game), game.priors, game.priors.shape[1]
        self._copies = slice(self._width, self._width + np.count_nonzero(game.priors[1 - hero]))
        start = whole_tree(game) if self._whole else safe
        plan = start.plan._replace(weights=np.tile(start.plan.weights, 2))
        start = replace(start, plan=plan, iterations=min(start.iterations, tuning.COUNTER_AGE))
        terms = Terms(risk, math.inf, tuning.COUNTER_ROWS // self._width)
        super().__init__(_doubled(game, 1 - hero), hero, floors, start, terms, ThreadPool(1))
        self._surveyed: list[_Candidate] = []
        self.round(0)

    def prepare(self, trust: float, go_on: Callable[[], bool]) -> None:
        """Deal the model's copies with this chance, and make them play as it does."""
        prior = np.outer([1 - trust, trust], self._priors[self._other]).ravel()
        for work in *self._workspaces, *self._sweeper.workspaces:  # type: ignore[union-attr]
            work.reach[self._other], work.tallied[:] = prior, 0
        self._impose(go_on)

    def round(self, pace: int) -> _Candidate:
        """Train until the next survey; a small tree for several, beside one of this pace."""
        self._surveyed.clear()
        rounds = min(max(pace // self._pace, 1), tuning.CATCH_UP)
        while len(self._surveyed) < rounds:
            next(self._steps)
        return self._surveyed[-1]

    @property
    def _scale(self) -> float:
        return min(max(tuning.COUNTER_SCALE * self._risk, tuning.FINEST_COUNTER), tuning.FEE_ERROR)

    def _grow(self) -> None:
        self._tested = self._rounds % tuning.COUNTER_GROWS_EVERY == 0
        if not self._whole:
            super()._grow()

    def _keep_if_best(self, responses: Float64) -> None:
        training = self._training
        plan, reach = training.plan(), np.zeros_like(self._game.priors)
        reach[self._other, self._width :] = self._priors[self._other]
        worth = self._evaluator.played([plan] * 2, [ROOT] * 2, self._own, 0, NONE, reach)
        plan = Plan(plan.tree, plan.weights[:, : self._width].copy(), plan.answers)
        scale = np.minimum(training.regret_scale[training.nodes], 1)
        snapshot = Snapshot(plan, scale, self._iterations, self._floor)
        earns = float(self._priors[self._own] @ worth[: self._width])
        self._surveyed.append(_Candidate(snapshot, float(responses[self._other]), earns))

    def _impose(self, go_on: Callable[[], bool]) -> None:
        """Follow the model down the tree: fix its play, and wish for the actions that it lacks.

        Where it seldom comes its copies stay free, which errs on the safe side.
        """
        (_, first, sibling, action, _), notes = self._training.tree, self._training.notes
        regret, call = self._training.regrets.regret, len(self._game.counts)
        rarest = 0 if self._whole else tuning.RAREST_MODEL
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
                    onward[bid] = own * np.maximum(played, tuning.COUNTER_EXPLORATION), theirs
            else:
                mix, missing = self._model(history), []
                for taken, child in children.items():
                    regret[child, self._copies] = _FIRM * mix.get(taken, 0)
                for taken, row in mix.items():
                    if taken in children and taken < call:
                        onward[taken] = own, theirs * row
                    elif taken not in children and (children or taken != call):
                        missing.append((float(theirs @ row) * own.sum(), taken))
                wanted = sorted((wish for wish in missing if wish[0] > rarest), reverse=True)
                if wanted:  # they come before the survey's own wishes
                    notes.gains[node] = 0
                for rank, (chance, taken) in enumerate(wanted[: tuning.WISHES]):
                    notes.wishes[node, rank], notes.gains[node, rank] = taken, chance
            for bid, (own, theirs) in onward.items():
                if own.sum() * theirs.sum() > rarest:
                    waiting.append((children[bid], (*history, bid), own, theirs))
