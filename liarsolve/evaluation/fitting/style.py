"""What a fitted model does at a table, in a few figures, and how sure they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from liarsolve.arrays import Array, Float64
from liarsolve.evaluation.fitting.likelihood import Likelihood
from liarsolve.evaluation.fitting.logit import Logit, split
from liarsolve.evaluation.fitting.panel_prior import dealt_parts
from liarsolve.game.ladder import Ladder
from liarsolve.policies.cup_odds import OPENING, cup_odds
from liarsolve.policies.drawing import pick
from liarsolve.policies.game_log import Part
from liarsolve.policies.simulator import Rounds

Range: TypeAlias = tuple[float, float]

FEWEST_ROUNDS = 20  # with fewer, a figure is too much the panel's
WHOLE: Range = 0.0, 1.0

# The rounds that are dealt, times the seats. A short log is too unsure to gain from many.
_FEWEST_PARTS, _PARTS_A_ROUND, _MOST_PARTS = 600, 8, 4000
_ERRORS = 2  # standard errors to either side


@dataclass(frozen=True)
class Style:
    """How a model plays at one table, among players like itself.

    A range is two standard errors to either side, or all that is possible if the log cannot tell.
    """

    dice: tuple[int, ...]
    opens: float
    """The mean count of its opening bid."""
    bluff_rate: float
    """The share of its bids whose plain odds, for its hand, are under a half."""
    calls_below: float
    """The plain odds below which it would call just as often as it does."""
    opens_range: Range
    bluff_rate_range: Range
    calls_below_range: Range


def style_of(ladder: Ladder, weights: Float64, axes: Float64, seen: Sequence[Part]) -> Style:
    """Deal rounds to the model. `axes` are the `uncertainty` of weights fitted to those `seen`."""
    logit, rng = Logit(split(weights)), np.random.default_rng(0)
    rounds = 20 + min(_FEWEST_PARTS + _PARTS_A_ROUND * len(seen), _MOST_PARTS) // len(ladder.dice)
    table = Rounds(ladder, rounds, rng)
    deals, parts = dealt_parts(table, lambda: _draw(logit, table, rng))
    opens, bids, bluffs, facing, faced = _tally(table, deals, parts)
    rate = float(bluffs.sum() / bids.sum())
    # A round has one call, so the line is where one bid a round falls below it.
    levels, times = np.unique(faced, return_counts=True)
    lines = np.append(0, (levels + np.append(levels[1:], 1)) / 2)  # each lies between two levels
    below = np.append(0, times.cumsum()) / rounds
    line = float(np.interp(1, below, lines))
    counts = [float(bid.count) for bid in ladder.openings]
    figures, any_count = (float(opens.mean()), rate, line), (min(counts), max(counts))
    if len(seen) < FEWEST_ROUNDS:
        return Style(ladder.dice, *figures, any_count, WHOLE, WHOLE)

    scores = np.zeros((rounds, len(weights)))
    np.add.at(scores, deals, Likelihood(parts, rng).scores(weights))

    def margin(by_round: Array) -> float:
        """Of a mean over rounds. Its gradient in the weights is its covariance with the score."""
        slope = (by_round - by_round.mean()) @ scores / rounds @ axes
        return _ERRORS * float(np.sqrt(slope @ slope + by_round.var() / rounds))

    opening = np.clip(opens.mean() + np.array([-1, 1]) * margin(opens), *any_count)
    bluffing = np.array(WHOLE)  # bids alone cannot tell a bluff from a good hand
    if sum(bool(part.hand) for part in seen) >= FEWEST_ROUNDS:
        bluffing = _share_range(rate, margin(bluffs - rate * bids) / bids.mean(), bids.sum())
    doubts = margin(np.bincount(facing, faced < line, rounds))
    calling = np.interp([1 / (1 + doubts), 1 + doubts], below, lines)
    ranges = [(float(low), float(high)) for low, high in (opening, bluffing, calling)]
    return Style(ladder.dice, *figures, *ranges)


def _tally(table: Rounds, deals: Sequence[int], parts: Sequence[Part]) -> tuple[Array, ...]:
    """By round: the opening count, bids and bluffs. By bid faced: its round and its plain odds."""
    opens, bids, bluffs = np.zeros((3, table.dealt.shape[1]))
    facing, faced = [], []
    for deal, part in zip(deals, parts, strict=True):
        view = cup_odds(table.ladder, part.seat)
        odds = view.odds[:, table.dealt[part.seat, deal]]
        for last, action in part.moves:
            if last == OPENING:
                opens[deal] = view.counts[action]
            else:
                facing.append(deal)
                faced.append(odds[last])
            if action < len(odds):
                bids[deal] += 1
                bluffs[deal] += odds[action] < 0.5
    return opens, bids, bluffs, np.array(facing), np.array(faced)


def _draw(logit: Logit, table: Rounds, rng: np.random.Generator) -> Array:
    """Cues are worked out for the dealt hands alone, which at a large table are few of all."""
    view, hands, lasts = cup_odds(table.ladder, table.seat), table.hands, table.lasts
    actions = np.empty(len(hands), np.int16)
    for last in np.unique(lasts).tolist():
        here = np.flatnonzero(lasts == last)
        held, places = np.unique(hands[here], return_inverse=True)
        actions[here] = pick(logit.chances(view, last, held).T[places], rng.random(len(here)))
    return actions


def _share_range(share: float, margin: float, trials: float) -> Array:
    """Wilson's interval, for as many trials as would give this margin. It stays within 0 and 1."""
    variance = share * (1 - share)
    pull = margin**2 / variance if variance else _ERRORS**2 / trials
    half = np.sqrt(pull * variance + pull**2 / 4)
    return np.asarray(np.clip((share + pull / 2 + np.array([-half, half])) / (1 + pull), 0, 1))
