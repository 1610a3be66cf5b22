"""The figures that people quote about a round, and which of them another seed would change."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from liarsolve.arrays import Bool
from liarsolve.game.bids import CALL, Bid
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import show_dice, show_hand
from liarsolve.game.rulings import with_rulings
from liarsolve.policies.cup_odds import plain_odds
from liarsolve.reports import hand_kinds
from liarsolve.reports.charts.captions import seat_name
from liarsolve.reports.provenance import solution_notes
from liarsolve.reports.table import Column, Table, bound_columns, figures
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.spot import Profile
from liarsolve.solutions.tally import Tally, tally

STEADY, STEADY_SEAT = 0.05, 0.01  # how far a share, and a chance to lose, may move unmarked
NOTABLE = 0.1  # the table leaves out rarer openings
BANDS = 0, 0.1, 0.25, 0.5, 1  # of plain odds


class SummaryRow(NamedTuple):
    figure: str
    value: float
    low: float | None
    high: float | None
    least: float | None
    most: float | None
    seeds: str


@dataclass(frozen=True, repr=False, kw_only=True)
class Summary:
    """What happens when every seat follows a solution: exact, over all histories and deals."""

    solution: SolvedRound
    loses: tuple[float, ...]
    """Each seat's chance to lose the round, opener first."""
    loses_calling: tuple[float, ...]
    """The part of that chance in which the seat's own call is wrong."""
    bids_per_round: float
    bluff_rate: float
    """The share of bids whose plain odds, for the bidder's hand, are under a half."""
    chosen_bluff_rate: float
    """The part of `bluff_rate` in which some legal bid had plain odds of a half or more."""
    forced_bluff_rate: float
    """The rest of it: the hand could only bluff or call."""
    opening_bluff_rate: float
    false_rate: float
    """The share of bids that are false."""
    call_accuracy: float
    """The share of calls that are right."""
    call_rates: dict[str, float]
    """How often a bid is called, by its plain odds for the hand that faces it."""
    openings: dict[str, dict[str, float]]
    """By kind of hand, weakest first: how often it makes each kind of opening."""
    opening_faces: dict[str, float]
    others: tuple["Summary", ...] = ()
    """Those of the same round from other seeds."""

    @property
    def seeds(self) -> tuple["Summary", ...]:
        """This summary, and then the others."""
        return self, *self.others

    def table(self) -> Table[SummaryRow]:
        """A row for each figure."""
        s, three = self.solution, "{:.3f}".format
        rows = list(self._rows())
        columns = [Column("figure"), figures("value", "{:.4f}".format), *bound_columns()]
        columns += figures("least", three), figures("most", three), Column("seeds")
        filled = [any(row[place] is not None for row in rows) for place in range(len(columns))]
        return Table(
            with_rulings(f"Summary of {s.rules.title} {show_dice(s.dice)}", s.rules, s.dice),
            (*self._legend(), *solution_notes(s)),
            tuple(replace(c, printed=shown) for c, shown in zip(columns, filled, strict=True)),
            rows,
            s.to_dict() | {"checksum": s.checksum} | self._facts(),
        )

    def to_dict(self) -> dict[str, Any]:
        """The figures by name, the solution's own, and the table's rows, ready for JSON."""
        return self.table().to_dict()

    def to_pandas(self) -> Any:
        """`table` as a DataFrame."""
        return self.table().to_pandas()

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the table, by extension: .csv, .json, .md, .tex or .html."""
        self.table().export(path)

    def __str__(self) -> str:
        return str(self.table())

    def __repr__(self) -> str:
        s, loses = self.solution, ", ".join(f"{chance:.4f}" for chance in self.loses)
        return f"<Summary {s.rules.title} {show_dice(s.dice)}: loses {loses}>"

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def _facts(self) -> dict[str, Any]:
        own = {name: v for name, v in vars(self).items() if name not in ("solution", "others")}
        listed = {name: list(v) if isinstance(v, tuple) else v for name, v in own.items()}
        return listed | {"other_seeds": [other._facts() for other in self.others]}

    def _rows(self) -> Iterator[SummaryRow]:
        for seat, bounds in enumerate(losing_bounds(self.solution)):
            name = f"chance that {seat_name(seat)} loses"
            row = self._row(name, [one.loses[seat] for one in self.seeds], STEADY_SEAT)
            yield row._replace(low=bounds[0], high=bounds[1], seeds="proved") if bounds else row
        lengths = [one.bids_per_round for one in self.seeds]
        yield self._row("bids in a round", lengths, STEADY * self.bids_per_round)
        for name, field in _RATES.items():
            yield self._row(name, [getattr(one, field) for one in self.seeds])
        for band, rate in self.call_rates.items():
            rates = [one.call_rates.get(band, rate) for one in self.seeds]
            yield self._row(f"calls at plain odds of {band}", rates)
        names = kind_names(self.solution)
        for kind in self.openings:
            by_seed = [one.openings[kind] for one in self.seeds]
            yield from self._notable(f"{names[kind]}: opens", by_seed)
        yield from self._notable("openings on", [one.opening_faces for one in self.seeds])

    def _notable(self, label: str, by_seed: list[dict[str, float]]) -> Iterator[SummaryRow]:
        for name in dict.fromkeys(name for shares in by_seed for name in shares):
            if max(shares := [one.get(name, 0.0) for one in by_seed]) >= NOTABLE:
                yield self._row(f"{label} {name}", shares)

    def _row(self, name: str, by_seed: list[float], steady: float = STEADY) -> SummaryRow:
        if not self.others:
            return SummaryRow(name, by_seed[0], None, None, None, None, "may change")
        least, most = min(by_seed), max(by_seed)
        mark = "CHANGES" if most - least > steady else "steady"
        return SummaryRow(name, by_seed[0], None, None, least, most, mark)

    def _legend(self) -> Iterator[str]:
        yield (
            "Figures: exact for these strategies, over all rounds. Plain odds read nothing into "
            "the bids, and a bluff is a bid whose plain odds are under a half for its maker. It "
            "is forced if every legal bid would be one, and otherwise chosen. A hand holds so many "
            "of its best face, wilds included, and faces that tie are all best. Openings rarer "
            f"than {NOTABLE:.0%} have no row."
        )
        if any(losing_bounds(self.solution)):
            yield "Proved: in every equilibrium the chance lies between low and high."
        if self.others:
            yield (
                f"Seeds: least and most are over {len(self.seeds)} solutions. A figure CHANGES, "
                f"and is no finding, if they are over {STEADY:g} apart: {STEADY_SEAT:g} for a "
                f"chance to lose, and {STEADY:.0%} for the bids in a round. Steady is no proof."
            )
        else:
            yield (
                "May change: another equilibrium may play otherwise. Before you quote such a "
                "figure, compare seeds, as with summary(seeds=2) or --seeds 2."
            )


_RATES = {
    "bids that are bluffs": "bluff_rate",
    "bids that are chosen bluffs": "chosen_bluff_rate",
    "bids that are forced bluffs": "forced_bluff_rate",
    "openings that are bluffs": "opening_bluff_rate",
    "bids that are false": "false_rate",
    "calls that are right": "call_accuracy",
}


def losing_bounds(solution: SolvedRound) -> Sequence[tuple[float, float] | None]:
    """By seat: what holds its chance to lose in every equilibrium, if that is known."""
    if not solution.bounds or solution.goal != "round" or solution.locked:
        return [None] * len(solution.dice)
    low, high = solution.bounds
    return ((1 - high) / 2, (1 - low) / 2), ((1 + low) / 2, (1 + high) / 2)


def summarise(solution: SolvedRound, others: Iterable[SolvedRound], progress: bool) -> Summary:
    """See `Solution.summary`."""
    first, *rest = (_summary(one, tally(one, progress)) for one in (solution, *others))
    return replace(first, others=tuple(rest))


def _summary(solution: SolvedRound, counted: Tally) -> Summary:
    ladder = profile_of(solution).ladder
    wrong_call, caught = np.zeros((2, len(solution.dice)))
    for taken, lost in counted.lost.items():
        wrong_call[taken.seat] += lost.sum()
        caught[taken.seat - 1] += (counted.made[taken] - lost).sum()
    bids, bluffs, forced, opening_bluffs = _bids_and_bluffs(ladder, counted)
    by_kind, by_face = _openings(profile_of(solution))
    return Summary(
        solution=solution,
        loses=tuple((wrong_call + caught).tolist()),
        loses_calling=tuple(wrong_call.tolist()),
        bids_per_round=bids,
        bluff_rate=bluffs / bids,
        chosen_bluff_rate=(bluffs - forced) / bids,
        forced_bluff_rate=forced / bids,
        opening_bluff_rate=opening_bluffs,
        false_rate=counted.false_bids / bids,
        call_accuracy=float(caught.sum()),
        call_rates=_call_rates(ladder, counted),
        openings=by_kind,
        opening_faces=by_face,
    )


def _bids_and_bluffs(ladder: Ladder, counted: Tally) -> tuple[float, float, float, float]:
    """How many a round has of bids, bluffs, forced bluffs and opening bluffs."""

    @cache
    def cornered(seat: int, facing: Bid | None) -> Bool:
        """By hand: whether no legal bid has plain odds of a half."""
        legal = [ladder.index[bid] for bid in ladder.legal(seat, facing) if isinstance(bid, Bid)]
        return np.asarray(plain_odds(ladder, seat)[legal].max(axis=0) < 0.5)

    bids = bluffs = forced = opening_bluffs = 0.0
    for (seat, facing, bid), made in counted.made.items():
        if isinstance(bid, Bid):
            bluffing = float(made @ (plain_odds(ladder, seat)[ladder.index[bid]] < 0.5))
            bids += float(made.sum())
            bluffs += bluffing
            forced += float(made @ cornered(seat, facing))
            if facing is None:
                opening_bluffs += bluffing
    return bids, bluffs, forced, opening_bluffs


def _call_rates(ladder: Ladder, counted: Tally) -> dict[str, float]:
    faced, called = np.zeros((2, len(BANDS) - 1))
    for (seat, facing, action), made in counted.made.items():
        if facing:
            band = np.digitize(plain_odds(ladder, seat)[ladder.index[facing]], BANDS[1:-1])
            by_band = np.bincount(band, made, len(faced))
            faced += by_band
            if action is CALL:
                called += by_band
    bands = [f"{100 * low:.0f} to {high:.0%}" for low, high in pairwise(BANDS)]
    return {bands[i]: float(called[i] / faced[i]) for i in np.flatnonzero(faced)}


def _openings(profile: Profile) -> tuple[dict[str, dict[str, float]], dict[str, float]]:
    """`Summary.openings` and `Summary.opening_faces`."""
    ladder = profile.ladder
    by_kind: dict[hand_kinds.Holding, dict[hand_kinds.Opening, float]] = {}
    by_face: dict[int, float] = defaultdict(float)
    for hand, bid, chance in hand_kinds.openings(profile):
        kind = by_kind.setdefault(hand_kinds.holding(ladder, hand), defaultdict(float))
        kind[hand_kinds.opening(ladder, hand, bid)] += chance
        by_face[bid.face] += chance
    shares = {
        str(kind): {str(said): made[said] / sum(made.values()) for said in sorted(made)}
        for kind, made in sorted(by_kind.items())
    }
    return shares, {hand_kinds.face_name(ladder, face): by_face[face] for face in sorted(by_face)}


def kind_names(solution: SolvedRound) -> dict[str, str]:
    """What a table calls each key of `Summary.openings`. A kind of one hand names that hand."""
    ladder, names = profile_of(solution).ladder, {}
    for kind, hands in hand_kinds.opening_hands(ladder).items():
        alone = len(hands) == 1 and not ladder.sum_round
        only = f" (only {show_hand(ladder.rules, hands[0])})" if alone else ""
        names[str(kind)] = f"{kind}{only}"
    return names
