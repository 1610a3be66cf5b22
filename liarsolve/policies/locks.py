"""Reading `lock`: the play that a solve must take as given."""

import os
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from liarsolve.arrays import Array
from liarsolve.errors import InputError, quote
from liarsolve.game import Rules
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import read_hand, read_history
from liarsolve.game.solvable import check_size
from liarsolve.policies.answers import Turn
from liarsolve.policies.baselines import BASELINES, baseline
from liarsolve.policies.table_file import read_table
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.plan import Plan, locked_play
from liarsolve.solver.model.snapshot import History, Policies, planted

Lock: TypeAlias = Mapping[Any, Any] | str | os.PathLike[str]
LockLike: TypeAlias = Lock | Sequence[Lock]

OPENING, OTHERS = "opening", "others"


def read_locks(rules: Rules, dice: tuple[int, ...], lock: LockLike) -> Policies:
    """The probabilities at each locked history."""
    check_size(rules, dice)
    round_ladder, locks = ladder(rules, dice), dict[History, Array]()
    parts = lock if isinstance(lock, list | tuple) else [lock]
    plays = [play for part in parts for play in _plays(round_ladder, part)]
    for turn, play in sorted(plays, key=lambda pair: pair[0].history):
        if turn.history in locks:
            raise InputError(f"The play {turn.where()} is locked twice. Keep one of the locks.")
        locks[turn.history] = _probabilities(turn, play, _arrivals(turn, locks))
    return locks


def check_same_locks(game: Game, earlier: Plan, locks: Policies) -> None:
    """A solve can only be resumed with the locks that it had."""
    wanted = locked_play(planted(game, locks, locked=True).plan, game.priors) if locks else set()
    if wanted != locked_play(earlier, game.priors):
        raise InputError("Cannot resume a solve with other locks than it had. Start afresh.")


def _plays(ladder: Ladder, lock: object) -> Iterator[tuple[Turn, Any]]:
    if isinstance(lock, str | os.PathLike):
        for history, rows in read_table(lock, ladder).items():
            named = {h: {ladder.actions[a]: p for a, p in row.items()} for h, row in rows.items()}
            yield Turn(ladder, history), named
    elif isinstance(lock, Mapping):
        for key, play in lock.items():
            bids = () if _word(key) == OPENING else read_history(ladder.rules, ladder.dice, key)
            yield Turn(ladder, tuple(ladder.index[bid] for bid in bids)), play
    else:
        raise InputError(
            f"lock must be {{history: play}}, as in {{'opening': 'honest'}}, or the path of a "
            f"table, not {quote(lock)}."
        )


def _arrivals(turn: Turn, locks: Policies) -> Array:
    """By hand: False where the seat's earlier locks keep it from getting here."""
    history, comes = turn.history, np.ones(len(turn.hands), bool)
    for depth in range(turn.seat, len(history), len(turn.ladder.dice)):
        if history[:depth] in locks:
            comes &= locks[history[:depth]][history[depth]] > 0
    return comes


def _probabilities(turn: Turn, play: Any, comes: Array) -> Array:
    ladder = turn.ladder
    by_hand = isinstance(play, Mapping) and not any(isinstance(p, Real) for p in play.values())
    plays: dict[Hand | str, Any] = _by_hand(turn, play) if by_hand else {OTHERS: play}
    policy = np.zeros((len(ladder.actions), len(turn.hands)))
    for index, hand in enumerate(turn.hands):
        answer = plays.get(hand, plays.get(OTHERS, ... if comes[index] else "call"))
        if answer is ...:
            raise InputError(
                f"The lock leaves out {turn.where(hand)}. A lock fixes every hand: add this one "
                f"or, in Python, a play for {OTHERS!r}."
            )
        if get_close_matches(_word(answer) or "", BASELINES, cutoff=0.8):  # or a slip for one
            answer = baseline(answer, ladder.rules, ladder.dice)
        mix = turn.read(hand, answer(hand, turn.bids) if callable(answer) else answer)
        policy[list(mix), index] = list(mix.values())
    return policy


def _by_hand(turn: Turn, play: Mapping[Any, Any]) -> dict[Hand | str, Any]:
    rules, cup = turn.ladder.rules, turn.ladder.dice[turn.seat]
    plays = {OTHERS if _word(h) == OTHERS else read_hand(rules, h, cup): p for h, p in play.items()}
    if len(plays) < len(play):
        raise InputError(f"The lock {turn.where()} names a hand twice. Keep one of them.")
    return plays


def _word(value: object) -> str | None:
    return value.strip().lower() if isinstance(value, str) else None
