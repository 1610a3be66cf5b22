"""How likely some habits make a player's rounds, and the habits that make them likeliest."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from liarsolve.arrays import Array, Float64
from liarsolve.game.hands import ways
from liarsolve.policies.game_log import Part
from liarsolve.policies.habits import CHOICES, Choice, Habits, bid_cues, call_cues
from liarsolve.policies.outlook import OPENING, outlook

GUESSES = 40  # the most hands that stand in for one that was not shown
RIDGE = 0.3  # keeps weights finite where a cue foretells every move


class _Choices(NamedTuple):
    """All choices of one kind, once for each hand that may have made them."""

    cues: Array  # [option, cue], with each choice's options in a run
    starts: Array  # [choice]: where its run begins
    sizes: Array
    taken: Array  # [choice]: the option
    guesses: Array  # [choice]: which guess at a round's hand it belongs to


class Likelihood:
    """A hand that was shown has one guess. For any other, the chances of several are summed."""

    def __init__(self, parts: Sequence[Part], rng: np.random.Generator) -> None:
        found: dict[Choice, list[tuple[Array, int, int]]] = {choice: [] for choice in CHOICES}
        priors: list[float] = []
        self._starts = np.zeros(len(parts), int)
        for number, part in enumerate(parts):
            hands, chances = _guess(part, rng)
            self._starts[number] = len(priors)
            for choice, cues, option in _choices(part, hands):
                found[choice] += [(cues[:, n], option, len(priors) + n) for n in range(len(hands))]
            priors += chances.tolist()
        self._priors, self._sizes = np.log(priors), np.diff(self._starts, append=len(priors))
        self._choices = {choice: _packed(found[choice]) for choice in CHOICES}
        self._cuts = np.cumsum([choices.cues.shape[1] for choices in self._choices.values()])

    def maximise(self, counts: Float64, start: Float64 | None = None) -> Float64:
        """The likeliest weights, if each round counts as often as `counts` says."""
        from scipy.optimize import minimize  # slow to load, and most opponents need no fit

        def loss(weights: Float64) -> tuple[float, Float64]:
            logs, beliefs, chances = self._run(weights)
            beliefs *= np.repeat(counts, self._sizes)
            slopes = []
            for choices, errors in zip(self._choices.values(), chances, strict=True):
                errors[choices.taken] -= 1
                errors *= np.repeat(beliefs[choices.guesses], choices.sizes)
                slopes.append(errors.astype(np.float32) @ choices.cues)
            penalty = RIDGE * weights @ weights / 2
            return float(penalty - counts @ logs), RIDGE * weights + np.concatenate(slopes)

        start = np.zeros(self._cuts[-1]) if start is None else start
        options: Any = {"maxiter": 300, "ftol": 1e-6, "maxcor": 30}
        return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)

    def logs(self, weights: Float64) -> Float64:
        """By round: the logarithm of the chance of all the player's moves."""
        return self._run(weights)[0]

    def habits(self, weights: Float64) -> Habits:
        return Habits(dict(zip(CHOICES, np.split(weights, self._cuts[:-1]), strict=True)))

    def _run(self, weights: Float64) -> tuple[Float64, Float64, list[Float64]]:
        """The logs by round, each guess's chance given the moves, and each option's chance."""
        logs, chances = self._priors.copy(), []
        for choice, own in self.habits(weights).weights.items():
            cues, starts, sizes, taken, guesses = self._choices[choice]
            appeal = (cues @ own.astype(np.float32)).astype(np.float64)
            totals, shares = _softmax(appeal, starts, sizes)
            logs += np.bincount(guesses, appeal[taken] - totals, len(logs))
            chances.append(shares)
        return *_softmax(logs, self._starts, self._sizes), chances


def _softmax(logs: Float64, starts: Array, sizes: Array) -> tuple[Float64, Float64]:
    """The logarithm of each run's sum of exponentials, and each term's share of that sum."""
    tops = np.maximum.reduceat(logs, starts)
    terms = np.exp(logs - np.repeat(tops, sizes))
    sums = np.add.reduceat(terms, starts)
    return tops + np.log(sums), terms / np.repeat(sums, sizes)


def _guess(part: Part, rng: np.random.Generator) -> tuple[Array, Float64]:
    """The numbers of the hands that the player may have held, and their chances."""
    hands = outlook(part.ladder, part.seat).hands
    if part.hand:
        return np.array([hands.index(part.hand)]), np.ones(1)
    rolls = np.array([ways(hand) for hand in hands], float)
    if len(hands) <= GUESSES:
        return np.arange(len(hands)), rolls / rolls.sum()
    spread = (np.arange(GUESSES) + rng.random()) / GUESSES
    return (rolls.cumsum() / rolls.sum()).searchsorted(spread), np.full(GUESSES, 1 / GUESSES)


def _choices(part: Part, hands: Array) -> Iterator[tuple[Choice, Array, int]]:
    """Each choice that the player had: its kind, its cues, and the option that they took."""
    view, call = outlook(part.ladder, part.seat), len(part.ladder.bids)
    for last, action in part.moves:
        if last != OPENING and len(view.raises(last)):
            yield "call", call_cues(view, last, hands), max(action - call + 1, 0)
        if action < call:
            option = int(view.raises(last).searchsorted(action))
            yield "open" if last == OPENING else "raise", bid_cues(view, last, hands), option


def _packed(choices: Sequence[tuple[Array, int, int]]) -> _Choices:
    cues, options, guesses = zip(*choices, strict=True)
    sizes = np.array([len(run) for run in cues])
    starts = sizes.cumsum() - sizes
    return _Choices(np.concatenate(cues), starts, sizes, starts + options, np.array(guesses))
