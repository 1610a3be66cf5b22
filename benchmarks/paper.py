"""Write the figures and pictures of docs/results.md: `python benchmarks/paper.py`.

Solved rounds are kept in --directory, so an interrupted run goes on and a second one is quick.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from pages import DOCS, publish

import liarsolve as ls
from liarsolve.matches.shipped import tables
from liarsolve.reports.charts.captions import game_name, round_name
from liarsolve.reports.summary import STEADY, STEADY_SEAT, losing_bounds
from liarsolve.solutions.wording import show_bounds, show_error

SEEDS = 0, 1, 2
CHUINIU, TAENKEBOKS = ls.Rules.preset("chuiniu"), ls.Rules.preset("taenkeboks")
VARIANTS = {
    "the whole game": TAENKEBOKS,
    "no trappe": TAENKEBOKS.replace(trappe=False),
    "no ens": TAENKEBOKS.replace(faceless=False),
    "neither": TAENKEBOKS.replace(trappe=False, faceless=False),
}
ROUNDS = [(rules, (rules.start_dice,) * n) for rules in (CHUINIU, TAENKEBOKS) for n in (2, 3, 4)]
PICTURES = {"openings": ROUNDS[0], "calls": ROUNDS[0], "seats": ROUNDS[-1]}
COMMON = 0.15  # an opening that no seed makes this often is not listed

Row = Sequence[str]
Summaries = Callable[[ls.Rules, tuple[int, ...]], ls.Summary]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--directory", type=Path, default=DOCS.parent / "build" / "paper")
    parser.add_argument("--threads", type=int, help="default: every core")
    args = parser.parse_args()
    args.directory.mkdir(parents=True, exist_ok=True)
    told = cache(partial(summary, args.directory, args.threads))
    for section in rounds, openings, bluffing, calling, variants:
        publish(f"paper-{section.__name__}", *section(told))
    publish("paper-matches", *matches())
    publish("paper-die", *worth_of_a_die())
    for kind, (rules, dice) in PICTURES.items():
        figure = ls.chart(told(rules, dice), kind)
        figure.savefig(DOCS / "images" / f"{kind}.png", dpi=800 / figure.get_figwidth())


def summary(
    folder: Path, threads: int | None, rules: ls.Rules, dice: tuple[int, ...]
) -> ls.Summary:
    """The round's summary over all seeds. The two headline duels are solved more closely."""
    target = 0.002 if len(dice) == 2 and not rules.house else 0.005
    found = []
    for seed in SEEDS:
        path = folder / f"{'-'.join(map(str, (rules.name, *rules.house, *dice)))}-seed{seed}.liar"
        kept = ls.load(path) if path.exists() else None
        if kept is None or not (kept.converged or kept.stop_reason == "stalled"):
            options = {"resume": kept, "checkpoint": path, "threads": threads, "progress": True}
            kept = ls.solve(rules, dice, target=target, seed=seed, **options)
        found.append(kept)
    return found[0].summary(seeds=found[1:])


def interval(low: float, high: float, places: int = 1) -> str:
    """Chances as percentages, rounded outwards."""
    return show_bounds((100 * low, 100 * high), places).replace(" to ", "–") + "%"


def over_seeds(shares: Sequence[float], steady: float = STEADY, places: int = 0) -> str:
    return interval(min(shares), max(shares), places) + " †" * (max(shares) - min(shares) > steady)


def loses(told: ls.Summary, seat: int) -> str:
    """Every seed's bounds are true, so the chance lies where they all meet."""
    bounds = [losing_bounds(one.solution)[seat] for one in told.seeds]
    if all(bounds):
        lows, highs = zip(*bounds, strict=True)
        return f"**{interval(max(lows), min(highs), 2)}**"
    return over_seeds([one.loses[seat] for one in told.seeds], STEADY_SEAT, 1)


def rate(told: ls.Summary, name: str) -> str:
    return over_seeds([getattr(one, name) for one in told.seeds])


def length(told: ls.Summary) -> str:
    bids = [one.bids_per_round for one in told.seeds]
    changes = max(bids) - min(bids) > STEADY * bids[0]
    return show_bounds((min(bids), max(bids)), 1).replace(" to ", "–") + " †" * changes


def error(told: ls.Summary) -> str:
    return show_error(max(one.solution.exploitability for one in told.seeds))


def rounds(summaries: Summaries) -> Iterator[Row]:
    yield "round", "fair share", "opener loses", "second", "third", "fourth", "exploitability"
    for told in (summaries(*game) for game in ROUNDS):
        seats = len(told.loses)
        chances = [loses(told, seat) if seat < seats else "" for seat in range(4)]
        yield round_name(told.solution), f"{1 / seats:.1%}", *chances, error(told)


def openings(summaries: Summaries) -> Iterator[Row]:
    yield "round", "hand", "opens"
    for told in (summaries(rules, dice) for rules, dice in ROUNDS if len(dice) < 4):
        name = round_name(told.solution)
        for kind in told.openings:
            by_seed = [one.openings[kind] for one in told.seeds]
            shares = {said: [one.get(said, 0) for one in by_seed] for s in by_seed for said in s}
            common = sorted(shares.items(), key=lambda item: -sum(item[1]))
            listed = (f"{said}, {over_seeds(xs)}" for said, xs in common if max(xs) >= COMMON)
            yield name, kind, "; ".join(listed)
            name = ""


def bluffing(summaries: Summaries) -> Iterator[Row]:
    yield "round", "bids in a round", "bids that are bluffs", "openings that are", "false bids"
    for told in (summaries(*game) for game in ROUNDS):
        rates = (rate(told, name) for name in ("bluff_rate", "opening_bluff_rate", "false_rate"))
        yield round_name(told.solution), length(told), *rates


def calling(summaries: Summaries) -> Iterator[Row]:
    every = [summaries(*game) for game in ROUNDS]
    bands = list(max((told.call_rates for told in every), key=len))
    yield "round", *(f"calls at odds of {band}" for band in bands), "calls that are right"
    for told in every:
        found = ([t.call_rates[b] for t in told.seeds if b in t.call_rates] for b in bands)
        cells = [over_seeds(rates) if rates else "" for rates in found]
        yield round_name(told.solution), *cells, rate(told, "call_accuracy")


def variants(summaries: Summaries) -> Iterator[Row]:
    yield "4v4", "opener loses", "opens ens", "bids in a round", "bluffs", "exploitability"
    for name, rules in VARIANTS.items():
        told = summaries(rules, (rules.start_dice,) * 2)
        ens = over_seeds([one.opening_faces.get("ens", 0) for one in told.seeds]) * rules.faceless
        yield name, loses(told, 0), ens, length(told), rate(told, "bluff_rate"), error(told)


def outcome(match: ls.Match, position: Sequence[int], seat: int) -> str:
    """A seat's chance to be the one left: the winner, or in Tænkeboks the loser."""
    figures, drinks = match.figures(position), match.rules.penalty == "winners"
    if figures.bounds:
        low, high = figures.bounds
        return f"**{interval(1 - high, 1 - low) if bool(seat) != drinks else interval(low, high)}**"
    return f"{1 - figures.chances[seat] if drinks else figures.chances[seat]:.1%}"


def shipped() -> Iterator[tuple[str, str, ls.Match]]:
    for table in tables():
        verb = "loses" if table.rules.penalty == "winners" else "wins"
        match = ls.solve_match(table.rules, table.start, target=table.target)
        yield f"{game_name(table.rules)} {table.start}", verb, match


def matches() -> Iterator[Row]:
    yield "match", "chance that it", "opener", "second", "third", "fourth", "largest gain"
    for name, verb, match in shipped():
        seats = len(match.dice)
        chances = [outcome(match, match.dice, seat) if seat < seats else "" for seat in range(4)]
        yield name, verb, *chances, f"{show_error(100 * max(match.gains))} points"


def worth_of_a_die() -> Iterator[Row]:
    behind = "one die behind", "two behind", "three behind"
    yield "match", "chance that the opener", "level", *behind
    for name, verb, match in shipped():
        own, *others = match.dice
        cells = [outcome(match, match.dice, 0)]
        for gap in range(1, 4):
            cups = [own - gap, *others] if verb == "wins" else [own, *(n - gap for n in others)]
            cells.append(outcome(match, cups, 0))
        yield name, verb, *cells


if __name__ == "__main__":
    main()
