"""How likely a logit's weights make some rounds, and the weights that make them likeliest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from liarsolve.arrays import Array, Float64
from liarsolve.evaluation.fitting.logit import CUES, Choice, bid_cues, call_cues, split
from liarsolve.game.hands import Hand, all_hands, ways
from liarsolve.policies.cup_odds import OPENING, CupOdds, cup_odds
from liarsolve.policies.game_log import Part

GUESSES = 40  # the most hands that stand in for one that was not shown
RIDGE = 0.3  # keeps weights finite where a cue foretells every move
_MOST_APPEAL = 300  # far beyond any fit, and its exponential is still a float


class _Made(NamedTuple):
    """A choice, once for each guess at the hand that made it."""

    option: int
    hands: Array
    first_guess: int


class _Choices:
    """All choices of one kind. A spot is a hand facing a bid at a table.

    Rounds share spots and hands share cues, so each spot and each distinct option is kept once.
    """

    def __init__(
        self, choice: Choice, made: dict[tuple[CupOdds, int], list[_Made]], guesses: int
    ) -> None:
        cues = [np.zeros((0, CUES[choice]), np.float32)]
        offers, widths, spots, taken, guessed = (list[Array]([np.zeros(0, int)]) for _ in range(5))
        options_so_far = spots_so_far = 0
        for (view, last), moves in made.items():
            hands, places = np.unique(np.concatenate([m.hands for m in moves]), return_inverse=True)
            rows, offered = _distinct(
                (call_cues if choice == "call" else bid_cues)(view, last, hands)
            )
            offered += options_so_far
            chosen = np.repeat([m.option for m in moves], [len(m.hands) for m in moves])
            cues.append(rows)
            offers.append(offered.T.ravel())
            widths.append(np.full(len(hands), len(offered)))
            spots.append(spots_so_far + places)
            taken.append(offered[chosen, places])
            guessed += [m.first_guess + np.arange(len(m.hands)) for m in moves]
            options_so_far, spots_so_far = options_so_far + len(rows), spots_so_far + len(hands)
        self.cues = np.concatenate(cues)  # [option, cue]
        offering = np.repeat(np.arange(spots_so_far), np.concatenate(widths))
        guess = np.concatenate(guessed)
        self.offers = _tally(offering, np.concatenate(offers), spots_so_far, options_so_far)
        self.faced = _tally(guess, np.concatenate(spots), guesses, spots_so_far)
        self.taken = _tally(guess, np.concatenate(taken), guesses, options_so_far)
        # SciPy would make these anew for each product, at more cost than the product's.
        self.offered_at, self.faced_by, self.taken_by = self.offers.T, self.faced.T, self.taken.T

    def weigh(self, weights: Float64) -> tuple[Float64, Float64, Float64]:
        """By guess, the log chance of its choices; by option, its odds; by spot, their sum."""
        appeal = (self.cues @ weights.astype(np.float32)).astype(np.float64)
        odds = np.exp(appeal.clip(-_MOST_APPEAL, _MOST_APPEAL, out=appeal))
        totals = self.offers @ odds
        return self.taken @ appeal - self.faced @ np.log(totals), odds, totals

    def expected(self, odds: Float64, totals: Float64, beliefs: Float64) -> Float64:
        """By option: how often it should have been taken, if each guess counts as `beliefs`."""
        return np.asarray(odds * (self.offered_at @ (self.faced_by @ beliefs / totals)))

    def mean_cues(self, odds: Float64, totals: Float64) -> Float64:
        """By [spot, cue]: the mean over its options, by their chances."""
        return np.asarray(self.offers @ (odds[:, None] * self.cues) / totals[:, None])


class Likelihood:
    """A hand that was shown has one guess. For any other, the chances of several are summed.

    Each part, which is one player's moves in one round, counts as often as `counts` says.
    """

    def __init__(self, parts: Sequence[Part], rng: np.random.Generator) -> None:
        made: dict[Choice, dict[tuple[CupOdds, int], list[_Made]]] = {
            choice: defaultdict(list) for choice in CUES
        }
        priors, guesses = [], 0
        for part in parts:
            view = cup_odds(part.ladder, part.seat)
            hands, chances = _guess(part, rng)
            for choice, last, option in _choices(view, part):
                made[choice][view, last].append(_Made(option, hands, guesses))
            priors.append(chances)
            guesses += len(hands)
        self._priors, self._sizes = np.log(np.concatenate(priors)), np.array([*map(len, priors)])
        self._starts = self._sizes.cumsum() - self._sizes
        self._kinds = [_Choices(choice, made[choice], guesses) for choice in CUES]

    def logs(self, weights: Float64) -> Float64:
        """By part: the logarithm of the chance of all its moves."""
        return self._weigh(weights)[0]

    def log_and_slope(self, weights: Float64, counts: Float64) -> tuple[float, Float64]:
        """The sum of `logs`, and its gradient."""
        logs, beliefs, weighed = self._weigh(weights)
        beliefs *= np.repeat(counts, self._sizes)
        slopes = [
            (kind.taken_by @ beliefs - kind.expected(*sums, beliefs)).astype(np.float32) @ kind.cues
            for kind, sums in zip(self._kinds, weighed, strict=True)
        ]
        return float(counts @ logs), np.concatenate(slopes)

    def scores(self, weights: Float64) -> Float64:
        """By [part, weight]: the gradient of each of `logs`."""
        _, beliefs, weighed = self._weigh(weights)
        return np.add.reduceat(beliefs[:, None] * self._guess_scores(weighed)[0], self._starts)

    def information(self, weights: Float64, counts: Float64) -> Float64:
        """Minus the Hessian: what shown hands would tell, less what is missing (Louis, 1982)."""
        _, beliefs, weighed = self._weigh(weights)
        scores, means = self._guess_scores(weighed)
        by_part = np.add.reduceat(beliefs[:, None] * scores, self._starts)
        beliefs *= np.repeat(counts, self._sizes)
        information = _second_moment(by_part, counts) - _second_moment(scores, beliefs)
        places = split(np.arange(len(weights))).values()
        for kind, sums, mean, own in zip(self._kinds, weighed, means, places, strict=True):
            spread = _second_moment(kind.cues, kind.expected(*sums, beliefs))
            information[np.ix_(own, own)] += spread - _second_moment(mean, kind.faced_by @ beliefs)
        return information

    def _weigh(self, weights: Float64) -> tuple[Float64, Float64, list[tuple[Float64, Float64]]]:
        """The logs by part, each guess's chance given the moves, and each kind's odds and sums."""
        logs, weighed = self._priors.copy(), []
        for kind, own in zip(self._kinds, split(weights).values(), strict=True):
            more, odds, totals = kind.weigh(own)
            logs += more
            weighed.append((odds, totals))
        tops = np.maximum.reduceat(logs, self._starts)
        terms = np.exp(logs - np.repeat(tops, self._sizes))
        sums = np.add.reduceat(terms, self._starts)
        return tops + np.log(sums), terms / np.repeat(sums, self._sizes), weighed

    def _guess_scores(
        self, weighed: Sequence[tuple[Float64, Float64]]
    ) -> tuple[Float64, list[Float64]]:
        """By [guess, weight], the gradient were that the hand; and each kind's `mean_cues`."""
        means = [kind.mean_cues(*sums) for kind, sums in zip(self._kinds, weighed, strict=True)]
        pairs = zip(self._kinds, means, strict=True)
        return np.hstack(
            [kind.taken @ kind.cues - kind.faced @ mean for kind, mean in pairs]
        ), means


Evidence = Sequence[tuple[Likelihood, Float64]]
"""Sets of parts, each with its `counts`."""


def uncertainty(evidence: Evidence, weights: Float64) -> Float64:
    """A matrix R such that R @ R.T is the weights' covariance, by Laplace's approximation."""
    information = sum(likelihood.information(weights, counts) for likelihood, counts in evidence)
    # Hidden hands can bend the likelihood the wrong way, and then it tells nothing that way.
    sizes, axes = np.linalg.eigh(information)
    return np.asarray(axes / np.sqrt(sizes.clip(0) + RIDGE))


def likeliest(evidence: Evidence, start: Float64, axes: Float64) -> Float64:
    """The likeliest weights. Along `axes` from `uncertainty`, L-BFGS needs few steps."""
    from scipy.optimize import minimize  # slow to load, and most opponents need no fit

    def loss(steps: Float64) -> tuple[float, Float64]:
        weights = start + axes @ steps
        total, slope = RIDGE * weights @ weights / 2, RIDGE * weights
        for likelihood, counts in evidence:
            log, rise = likelihood.log_and_slope(weights, counts)
            total, slope = total - log, slope - rise
        return float(total), slope @ axes

    # The steps are in standard errors, so this slope means that a small part of one is left.
    options: Any = {"maxiter": 300, "gtol": 0.05, "ftol": 1e-7, "maxcor": 30}
    found = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(start + axes @ found.x)


def _guess(part: Part, rng: np.random.Generator) -> tuple[Array, Float64]:
    """The numbers of the hands that the player may have held, and their chances."""
    numbers, chances = _cup(part.ladder.rules.sides, part.ladder.dice[part.seat])
    if part.hand:
        return np.array([numbers[part.hand]]), np.ones(1)
    if len(chances) <= GUESSES:
        return np.arange(len(chances)), chances
    spread = (np.arange(GUESSES) + rng.random()) / GUESSES
    return chances.cumsum()[:-1].searchsorted(spread), np.full(GUESSES, 1 / GUESSES)


@lru_cache(maxsize=32)
def _cup(sides: int, dice: int) -> tuple[dict[Hand, int], Float64]:
    hands = all_hands(sides, dice)
    chances = np.array([ways(hand) / sides**dice for hand in hands])
    return {hand: number for number, hand in enumerate(hands)}, chances


def _choices(view: CupOdds, part: Part) -> Iterator[tuple[Choice, int, int]]:
    """Each choice that the player had: its kind, the last bid, and the option that they took."""
    call = len(part.ladder.bids)
    for last, action in part.moves:
        raises = view.raises(last)
        if last != OPENING and len(raises):
            yield "call", last, max(action - call + 1, 0)
        if action < call:
            yield "open" if last == OPENING else "raise", last, int(raises.searchsorted(action))


def _distinct(cues: Array) -> tuple[Array, Array]:
    """The distinct options by [option, cue], and by [option, hand] which of them each is."""
    flat = cues.reshape(len(cues), -1)
    # Sorting one mixture of the cues is far quicker than sorting rows, and as good in float64.
    mixtures = np.einsum("c,co->o", np.sin(1.0 + np.arange(len(cues)) ** 2), flat)
    _, firsts, which = np.unique(mixtures, return_index=True, return_inverse=True)
    return flat.T[firsts], which.reshape(cues.shape[1:]).astype(np.int32)


def _tally(rows: Array, columns: Array, *shape: int) -> Any:
    """A sparse matrix of how often each pair occurs."""
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(shape[0], shape[1]))


def _second_moment(rows: Array, weights: Float64) -> Float64:
    return np.asarray((rows.T * weights) @ rows)
