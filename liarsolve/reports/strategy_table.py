"""A solved round as a table: a row for each history, hand and action."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from numbers import Integral, Real
from typing import Literal, NamedTuple

import numpy as np

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game.bids import Action, Bid
from liarsolve.game.hands import Hand
from liarsolve.game.limits import MAX_TABLE_HISTORIES, MAX_TABLE_ROWS
from liarsolve.game.notation import HistoryLike, show_dice, show_hand, show_history
from liarsolve.game.rulings import with_rulings
from liarsolve.reports.provenance import face_notes, solution_notes
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.defaults import TABLE_REACH
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.spot import Spot

_LEGEND = (
    "Columns: probability is how often the hand takes the action, and actions that it never takes "
    "have no row; value is what the action then earns that seat (0 opens), if everyone has bid and "
    "plays on as solved; reach is how often a round comes to this history with this hand.",
    "Status: an unreached hand never bids this way, so no play is shown for it; an off path hand "
    "comes here only if another player deviates, so it has no value.",
    "Outside the table: the solution still answers every legal bid. One that its tree lacks is "
    "answered like a nearby bid, or else called, and the exploitability counts those answers. "
    "Where no lone deviator can lead, it plays a best reply to models of ordinary players. "
    "Solution.strategy gives all of it, and a min_reach of 0 lists it.",
)


class StrategyRow(NamedTuple):
    history: tuple[Bid, ...]
    seat: int
    hand: Hand
    action: Action | None
    probability: float | None
    value: float | None
    reach: float
    status: Literal["on path", "off path", "unreached"]


def strategy_table(
    solution: SolvedRound,
    min_reach: float = TABLE_REACH,
    depth: int | None = None,
    history: HistoryLike = (),
) -> Table[StrategyRow]:
    """See `Solution.table`."""
    min_reach, depth = read_cut_offs(min_reach, depth)
    start = profile_of(solution).spot(history)
    spots, left_out = _choose(start, min_reach, math.inf if depth is None else depth)
    after = f" after {show_history(start.history)}" if start.history else ""
    columns = (
        Column("history", show_history, _bids, bracketed=True),
        Column("seat", plain=int, figure=True),
        Column("hand", partial(show_hand, solution.rules), list, bracketed=True),
        Column("action"),
        figures("probability", _small),
        figures("value"),
        figures("reach", _small),
        Column("status"),
    )
    title = f"Strategy for {solution.rules.title} {show_dice(solution.dice)}{after}"
    return Table(
        with_rulings(title, solution.rules, solution.dice),
        (
            *solution_notes(solution),
            _omissions(start, min_reach, depth, left_out),
            *_LEGEND,
            *face_notes(solution.rules),
        ),
        columns,
        [row for spot in spots for row in _rows(spot)],
        solution.to_dict()
        | {"checksum": solution.checksum, "history": _bids(start.history)}
        | {"min_reach": min_reach, "depth": depth, "left_out": left_out},
    )


def read_cut_offs(min_reach: float, depth: int | None) -> tuple[float, int | None]:
    """Check the options that choose histories."""
    if not isinstance(min_reach, Real) or not 0 <= min_reach <= 1:
        raise InputError(f"min_reach must be a chance from 0 to 1, not {quote(min_reach)}.")
    if depth is not None and (not isinstance(depth, Integral) or depth < 0):
        raise InputError(f"depth must be a number of bids, 0 or more, not {quote(depth)}.")
    return float(min_reach), None if depth is None else int(depth)


def _choose(start: Spot, min_reach: float, depth: float) -> tuple[list[Spot], float]:
    """The spots to list, shortest first, and how often play goes on to one that is left out."""
    longest, left_out = len(start.history) + depth, 0.0
    rows, histories = _row_count(start), 0
    listed, waiting = [start], deque([(start, _onward(start, min_reach == 0 and depth > 0))])
    while waiting:
        spot, bids = waiting.popleft()
        for then in map(spot.after, bids):
            if then.chance < min_reach or len(then.history) > longest:
                left_out += then.chance
            elif then.reach.any():
                onward = _onward(then, min_reach == 0 and len(then.history) < longest)
                waiting.append((then, onward))
                histories += len(onward)  # counted a step ahead, so that a refusal comes early
                if then.reach[then.seat].any():
                    listed.append(then)
                    rows += _row_count(then)
        if rows > MAX_TABLE_ROWS or histories > MAX_TABLE_HISTORIES:
            raise LimitError(
                f"This table would have over {MAX_TABLE_ROWS:,} rows, or need over "
                f"{MAX_TABLE_HISTORIES:,} histories. Raise min_reach, or give a smaller depth."
            )
    return listed, left_out


def _onward(spot: Spot, unplayed: bool) -> list[Bid]:
    # An unplayed bid matters only to another seat that can be here to hear it.
    heard = unplayed and np.delete(spot.reach, spot.seat, axis=0).any()
    return [action for action in (spot.legal if heard else spot.policy) if isinstance(action, Bid)]


def _row_count(spot: Spot) -> int:
    taken = np.count_nonzero(list(spot.policy.values()), axis=0)
    return int(np.where(spot.reach[spot.seat, : len(taken)], taken, 1).sum())


def _rows(spot: Spot) -> Iterator[StrategyRow]:
    own = spot.reach[spot.seat, : len(spot.hands)]
    others = float(np.delete(spot.reach.sum(axis=1), spot.seat).prod())
    status: Literal["on path", "off path"] = "on path" if others else "off path"
    plays = [
        (action, chances.tolist(), spot.value(action).tolist() if others else [None] * len(own))
        for action, chances in spot.policy.items()
        if chances @ own
    ]
    for index, (hand, held) in enumerate(zip(spot.hands, own.tolist(), strict=True)):
        place, reach = (spot.history, spot.seat, hand), held * others
        if not held:
            yield StrategyRow(*place, None, None, None, 0.0, "unreached")
            continue
        for action, chances, values in plays:
            if chances[index]:
                yield StrategyRow(*place, action, chances[index], values[index], reach, status)


def _omissions(start: Spot, min_reach: float, depth: int | None, left_out: float) -> str:
    cuts = []
    if start.history:
        cuts.append(f"that do not begin with {show_history(start.history)}")
    if min_reach:
        cuts.append(f"that occur in less than {min_reach:g} of rounds (min_reach)")
    else:
        cuts.append("that the player to act avoids with every hand")
    if depth is not None:
        cuts.append(f"whose length is over {len(start.history) + depth} (depth)")
    return (
        f"Left out: histories {', or '.join(cuts)}. Play goes on from the table into one of them "
        f"in {100 * left_out:.3g}% of rounds."
    )


def _bids(history: tuple[Bid, ...]) -> list[str]:
    return [str(bid) for bid in history]


def _small(chance: float) -> str:
    """Four decimals, or two digits where those would hide it."""
    return f"{chance:.4f}" if chance == 0 or chance >= 1e-3 else f"{chance:.1e}"
