"""The figures that people quote about a round, and which of them another seed would change."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from liarsolve.errors import InputError, LimitError, quote
from liarsolve.game.bids import CALL, Bid
from liarsolve.game.notation import show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.policies.outlook import plain_odds
from liarsolve.reports import habits
from liarsolve.reports.charts.captions import seat_name
from liarsolve.reports.provenance import solution_notes
from liarsolve.reports.table import Column, Table, bound_columns, figures
from liarsolve.solutions.limits import read_limits
from liarsolve.solutions.run import solve_round
from liarsolve.solutions.solution import Solution, profile_of
from liarsolve.solutions.tally import tally

MAX_SEEDS = 20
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

    solution: Solution
    loses: tuple[float, ...]
    """Each seat's chance to lose the round, opener first."""
    loses_calling: tuple[float, ...]
    """The part of that chance in which the seat's own call is wrong."""
    bids_per_round: float
    bluff_rate: float
    """The share of bids whose plain odds, for the bidder's hand, are under a half."""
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
            row = self._row(name, [told.loses[seat] for told in self.seeds], STEADY_SEAT)
            yield row._replace(low=bounds[0], high=bounds[1], seeds="proved") if bounds else row
        lengths = [told.bids_per_round for told in self.seeds]
        yield self._row("bids in a round", lengths, STEADY * self.bids_per_round)
        for name, field in _RATES.items():
            yield self._row(name, [getattr(told, field) for told in self.seeds])
        for band, rate in self.call_rates.items():
            rates = [told.call_rates.get(band, rate) for told in self.seeds]
            yield self._row(f"calls at plain odds of {band}", rates)
        for kind in self.openings:
            yield from self._notable(f"{kind}: opens", [t.openings[kind] for t in self.seeds])
        yield from self._notable("openings on", [told.opening_faces for told in self.seeds])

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
            "the bids, and a bluff is a bid whose plain odds are under a half for its maker. A "
            "hand holds so many of its best face, wilds included. Openings rarer than "
            f"{NOTABLE:.0%} have no row."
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
    "openings that are bluffs": "opening_bluff_rate",
    "bids that are false": "false_rate",
    "calls that are right": "call_accuracy",
}


def losing_bounds(solution: Solution) -> Sequence[tuple[float, float] | None]:
    """By seat: what holds its chance to lose in every equilibrium, if that is known."""
    if not solution.bounds or solution.goal != "round" or solution.locked:
        return [None] * len(solution.dice)
    low, high = solution.bounds
    return ((1 - high) / 2, (1 - low) / 2), ((1 + low) / 2, (1 + high) / 2)


def summarise(solution: Solution, seeds: int | Iterable[Solution], progress: bool) -> Summary:
    """See `Solution.summary`."""
    others = _other_seeds(solution, seeds, progress)
    return replace(_summary(solution), others=tuple(map(_summary, others)))


def _other_seeds(s: Solution, seeds: int | Iterable[Solution], progress: bool) -> list[Solution]:
    if isinstance(seeds, Integral) and not isinstance(seeds, bool) and int(seeds) >= 0:
        if int(seeds) > MAX_SEEDS:
            raise LimitError(f"A summary compares at most {MAX_SEEDS} seeds. Ask for fewer.")
        return _solve_again(s, int(seeds), progress)
    given = list(seeds) if isinstance(seeds, Iterable) else [seeds]
    for other in given:
        if not isinstance(other, Solution):
            raise InputError(f"seeds must be a number or a list of solutions, not {quote(seeds)}.")
        if (other.rules, other.dice, other.goal) != (s.rules, s.dice, s.goal):
            raise InputError(f"{other!r} is not the round of {s!r}. Give solutions of one round.")
    return [other for other in given if isinstance(other, Solution) and other is not s]


def _solve_again(solution: Solution, seeds: int, progress: bool) -> list[Solution]:
    """The same round from the lowest other seeds, solved as closely as this one was."""
    s = solution
    if seeds and s.locked:
        raise InputError(
            "A round with locked play cannot be solved again here. Give other seeds' "
            "solutions as a list."
        )
    limits = read_limits(max(s.target, s.exploitability), None)
    others = [seed for seed in range(seeds + 1) if seed != s.seed][:seeds]
    return [
        solve_round(s.rules, s.dice, limits, payoffs=s._payoffs, progress=progress, seed=seed)
        for seed in others
    ]


def _summary(solution: Solution) -> Summary:
    steps, counted, seats = profile_of(solution).ladder, tally(solution), len(solution.dice)
    calling, called = np.zeros((2, seats))
    bids = bluffs = opening_bluffs = 0.0
    faced, calls = np.zeros((2, len(BANDS) - 1))
    for move, made in counted.made.items():
        odds = plain_odds(steps, move.seat)
        if isinstance(move.action, Bid):
            bluffing = float(made @ (odds[steps.index[move.action]] < 0.5))
            bids, bluffs = bids + float(made.sum()), bluffs + bluffing
            opening_bluffs += 0 if move.facing else bluffing
        else:
            calling[move.seat] += counted.lost[move].sum()
            called[move.seat - 1] += (made - counted.lost[move]).sum()
        if move.facing:
            band = np.digitize(odds[steps.index[move.facing]], BANDS[1:-1])
            by_band = np.bincount(band, made, len(faced))
            faced, calls = faced + by_band, calls + by_band * (move.action is CALL)

    by_kind: dict[habits.Holding, dict[habits.Opening, float]] = {}
    by_face: dict[int, float] = defaultdict(float)
    for hand, bid, chance in habits.openings(solution):
        kind = by_kind.setdefault(habits.holding(steps, hand), defaultdict(float))
        kind[habits.opening(steps, hand, bid)] += chance
        by_face[bid.face] += chance
    bands = [f"{100 * low:.0f} to {high:.0%}" for low, high in pairwise(BANDS)]
    return Summary(
        solution=solution,
        loses=tuple((calling + called).tolist()),
        loses_calling=tuple(calling.tolist()),
        bids_per_round=bids,
        bluff_rate=bluffs / bids,
        opening_bluff_rate=opening_bluffs,
        false_rate=counted.false_bids / bids,
        call_accuracy=float(called.sum()),
        call_rates={bands[i]: float(calls[i] / faced[i]) for i in np.flatnonzero(faced)},
        openings={
            str(kind): {str(said): made[said] / sum(made.values()) for said in sorted(made)}
            for kind, made in sorted(by_kind.items())
        },
        opening_faces={habits.face_name(steps, face): by_face[face] for face in sorted(by_face)},
    )
