"""Many rounds at once, dealt between a card and the other seats' players."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.cards.view import View, moves_of, view_of
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import Ladder
from liarsolve.policies import simulation
from liarsolve.policies.baselines import Baseline, baseline
from liarsolve.policies.outlook import OPENING, outlook
from liarsolve.solutions.spot import Profile, Spot

History: TypeAlias = tuple[int, ...]
Reader: TypeAlias = Callable[[History], dict[int, Array]]
"""After bids given by number: the chance by hand of each action in use."""

UNKNOWN = -1


class Players:
    """Policies that take turns, round by round, to play all seats but the card's.

    Each is asked once about a state: a history or, if they are `forgetful`, a seat and a last bid.
    """

    def __init__(self, steps: Ladder, *readers: Reader, forgetful: bool = False) -> None:
        self.steps, self.kinds, self._forgetful = steps, len(readers), forgetful
        self._states: list[tuple[Reader, History]] = [(read, ()) for read in readers]
        self._numbers: dict[tuple[Reader, History], int] = {}
        self._next = np.full((self.kinds, len(steps.bids)), UNKNOWN, np.int32)  # [state, bid]
        self._first = np.full(self.kinds, UNKNOWN, np.int32)  # [state]: the first of its rows
        # A row is an action, and by hand the chance of it or of one before it in the state.
        # The first rows take each action for sure, and are shared.
        self._rows = len(steps.actions)
        self._actions = np.arange(self._rows, dtype=np.int16)
        widest = len(all_hands(steps.rules.sides, max(steps.dice)))
        self._sums = np.ones((self._rows, widest), np.float32)

    def after(self, states: Array, bids: Array) -> Array:
        """The states that these bids lead to. A round starts in its policy's number."""
        places = states * len(self.steps.bids) + bids
        for place in np.unique(places[self._next.take(places) == UNKNOWN]).tolist():
            state, bid = divmod(place, len(self.steps.bids))
            read, history = self._states[state][0], (*self._states[state][1], bid)
            key = (len(history) % len(self.steps.dice), bid) if self._forgetful else history
            number = self._numbers.setdefault((read, key), len(self._states))
            if number == len(self._states):
                self._states.append((read, history))
            self._next[state, bid] = number
        self._next = _grown(self._next, len(self._states), UNKNOWN)
        self._first = _grown(self._first, len(self._states), UNKNOWN)
        onward: Array = self._next.take(places)
        return onward

    def act(self, states: Array, hands: Array, luck: Array) -> Array:
        """An action for each, drawn by `luck` from 0 to 1."""
        for state in np.unique(states[self._first[states] == UNKNOWN]).tolist():
            read, history = self._states[state]
            self._first[state] = self._store(read(history))
        rows, width = self._first[states].astype(np.int64), self._sums.shape[1]
        going = np.flatnonzero(rows >= len(self.steps.actions))
        while len(going):
            going = going[self._sums.take(rows[going] * width + hands[going]) <= luck[going]]
            rows[going] += 1
        return self._actions[rows]

    def _store(self, mix: dict[int, Array]) -> int:
        actions = sorted(mix, reverse=True)  # calls first, as they are the commonest
        if len(actions) == 1:
            return actions[0]
        first, self._rows = self._rows, self._rows + len(actions)
        self._actions, self._sums = (_grown(a, self._rows, 1) for a in (self._actions, self._sums))
        sums = np.cumsum([mix[action] for action in actions], axis=0)
        self._actions[first : self._rows] = actions
        self._sums[first : self._rows, : sums.shape[1]] = sums / sums[-1]
        return first


def _grown(array: Array, rows: int, fill: int) -> Array:
    if rows <= len(array):
        return array
    return np.concatenate(
        [array, np.full((rows // 2 + rows - len(array), *array.shape[1:]), fill, array.dtype)]
    )


def solvers(profile: Profile) -> Players:
    """A solution's seats."""
    steps = profile.ladder

    @lru_cache(maxsize=512)
    def spot(history: History) -> Spot:
        return spot(history[:-1]).after(steps.bids[history[-1]]) if history else profile.spot()

    return Players(steps, lambda bids: {steps.index[a]: p for a, p in spot(bids).policy.items()})


def models(steps: Ladder, names: Iterable[str]) -> Players:
    """Baselines, such as the panel's players."""

    def read(player: Baseline, bids: History) -> dict[int, Array]:
        chances = player.chances(len(bids) % len(steps.dice), bids[-1] if bids else OPENING)
        return {action: row for action, row in enumerate(chances) if row.any()}

    players = (baseline(name, steps.rules, steps.dice) for name in names)
    return Players(steps, *(partial(read, player) for player in players), forgetful=True)


class Dealt(NamedTuple):
    """An ending is a flat index into payoffs by [call, bidder, margin]."""

    endings: Array
    """Of the rounds themselves."""
    tried: Array
    """Each move that was tried in passing, as a flat index into the view's `actions`."""
    outcomes: Array
    """The ending that each of those came to, with the card playing on."""


def deal(
    players: Players,
    seat: int,
    card: Array,
    rounds: int,
    rng: np.random.Generator,
    curiosity: float | None = None,
) -> Dealt:
    """Play `card`, which holds moves by [last bid, hand], in one seat.

    With `curiosity` every move is also tried at each of the card's turns, on the same dice and the
    same luck, and that share of the turns go on with a move at random.
    """
    steps, view = players.steps, view_of(players.steps, seat)
    seats, bids, widest = len(steps.dice), len(steps.bids), max(steps.dice)
    hands, claims = simulation.deal(steps, rounds, rng), outlook(steps, seat)
    totals = simulation.true_counts(steps, hands)

    # A line is a round, or a trial that branched off it.
    dealt, trial = np.arange(rounds), np.full(rounds, UNKNOWN)
    state, last = (dealt % players.kinds).astype(np.int32), np.full(rounds, bids)
    ended = []
    for turn in count():
        if turn % seats != seat:
            luck = rng.random(rounds, np.float32)[dealt]
            action = players.act(state, hands[turn % seats][dealt], luck)
        else:
            spots = last * len(view.hands) + hands[seat][dealt]
            moves = spots * view.actions.shape[2] + card.take(spots)
            if curiosity is not None:
                lines, trials = _branch(view, moves, last, trial == UNKNOWN, curiosity, rng)
                dealt, state, last = (np.append(a, a[lines]) for a in (dealt, state, last))
                moves, trial = np.append(moves, trials), np.append(trial, trials)
            action = view.actions.take(moves)
        over, going = np.flatnonzero(action >= bids), np.flatnonzero(action < bids)
        margins = totals[dealt[over], claims.claim_of[last[over]]] - claims.counts[last[over]]
        calls = (action[over] - bids) * seats + (turn - 1) % seats
        ended.append(
            (trial[over], calls * (2 * widest + 1) + margins.clip(-widest, widest) + widest)
        )
        if not len(going):
            break
        dealt, trial, last = dealt[going], trial[going], action[going].astype(np.int64)
        state = players.after(state[going], last)
    tried, endings = map(np.concatenate, zip(*ended, strict=True))
    return Dealt(endings[tried == UNKNOWN], tried[tried != UNKNOWN], endings[tried != UNKNOWN])


def _branch(
    view: View, moves: Array, last: Array, real: Array, curiosity: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The line and the move of each new trial. Curious lines get other `moves`, in place."""
    lines, width = np.flatnonzero(real), view.actions.shape[2]
    choices = np.array([len(moves_of(view.steps.rules, part)) for part in view.parts])[last[lines]]
    firsts = moves[lines] // width * width
    curious = rng.random(len(lines)) < curiosity
    moves[lines[curious]] = firsts[curious] + rng.integers(choices[curious])
    line, move = np.nonzero(np.arange(width) < choices[:, None])
    return lines[line], firsts[line] + move
