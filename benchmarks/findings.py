"""The tables of who is favoured and how equilibria play, each as a header and its rows."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import liarsolve as ls
from liarsolve.matches.shipped import tables
from liarsolve.reports.charts.captions import game_name, round_name
from liarsolve.reports.summary import STEADY, STEADY_SEAT, kind_names, losing_bounds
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
COMMON = 0.15  # an opening that no seed makes this often is not listed
KEPT = Path(__file__).parent.parent / "build" / "results"

Row = Sequence[str]


def kept_at(rules: ls.Rules, dice: tuple[int, ...], seed: int = 0) -> Path:
    return KEPT / f"{'-'.join(map(str, (rules.name, *rules.house, *dice)))}-seed{seed}.liar"


def solved(rules: ls.Rules, dice: tuple[int, ...], seed: int = 0) -> ls.Solution:
    """A round that is kept, even half solved. The presets' duels are solved more closely."""
    KEPT.mkdir(parents=True, exist_ok=True)
    path = kept_at(rules, dice, seed)
    kept = ls.load(path) if path.exists() else None
    if kept and (kept.converged or kept.stop_reason == "stalled"):
        return kept
    target = 0.002 if len(dice) == 2 and not rules.house else 0.005
    found = ls.solve(
        rules, dice, target=target, seed=seed, resume=kept, checkpoint=path, progress=True
    )
    if found.stop_reason == "interrupted":
        raise KeyboardInterrupt
    return found


@cache
def summary(rules: ls.Rules, dice: tuple[int, ...]) -> ls.Summary:
    first, *others = (solved(rules, dice, seed) for seed in SEEDS)
    return first.summary(seeds=others)


def interval(low: float, high: float, places: int = 1) -> str:
    """Chances as percentages, rounded outwards."""
    return show_bounds((100 * low, 100 * high), places).replace(" to ", "–") + "%"


def over_seeds(shares: Sequence[float], steady: float = STEADY, places: int = 0) -> str:
    return marked(interval(min(shares), max(shares), places), max(shares) - min(shares) > steady)


def marked(figure: str, changes: bool) -> str:
    return f"{figure}†" if changes else figure


def loses(played: ls.Summary, seat: int) -> str:
    """Every seed's bounds are true, so the chance lies where they all meet."""
    bounds = [losing_bounds(one.solution)[seat] for one in played.seeds]
    if all(bounds):
        lows, highs = zip(*bounds, strict=True)
        return f"**{interval(max(lows), min(highs), 2)}**"
    return over_seeds([one.loses[seat] for one in played.seeds], STEADY_SEAT, 1)


def rate(played: ls.Summary, name: str) -> str:
    return over_seeds([getattr(one, name) for one in played.seeds])


def length(played: ls.Summary) -> str:
    bids = [one.bids_per_round for one in played.seeds]
    changes = max(bids) - min(bids) > STEADY * bids[0]
    return marked(show_bounds((min(bids), max(bids)), 1).replace(" to ", "–"), changes)


def error(played: ls.Summary) -> str:
    return show_error(max(one.solution.exploitability for one in played.seeds))


def rounds() -> Iterator[Row]:
    yield "round", "fair share", "opener loses", "second", "third", "fourth", "exploitability"
    for played in (summary(*game) for game in ROUNDS):
        seats = len(played.loses)
        chances = [loses(played, seat) if seat < seats else "" for seat in range(4)]
        yield round_name(played.solution), f"{1 / seats:.1%}", *chances, error(played)


def openings() -> Iterator[Row]:
    yield "round", "hand", "opens"
    for played in (summary(rules, dice) for rules, dice in ROUNDS if len(dice) == 2):
        names = kind_names(played.solution)
        opens = {names[kind]: common_openings(played, kind) for kind in played.openings}
        if len(alike := set(opens.values())) == 1:
            opens = {"any": alike.pop()}
        for place, cells in enumerate(opens.items()):
            yield "" if place else round_name(played.solution), *cells


def common_openings(played: ls.Summary, kind: str) -> str:
    by_seed = [one.openings[kind] for one in played.seeds]
    shares = {said: [one.get(said, 0) for one in by_seed] for seed in by_seed for said in seed}
    common = [said for said in shares if max(shares[said]) >= COMMON]
    common.sort(key=lambda said: -sum(shares[said]))
    return "; ".join(f"{said}, {over_seeds(shares[said])}" for said in common)


def bluffing() -> Iterator[Row]:
    rates = {
        "bluffs": "bluff_rate",
        "chosen": "chosen_bluff_rate",
        "forced": "forced_bluff_rate",
        "opening bluffs": "opening_bluff_rate",
        "false bids": "false_rate",
    }
    yield "round", "bids a round", *rates
    for played in (summary(*game) for game in ROUNDS):
        yield (
            round_name(played.solution),
            length(played),
            *(rate(played, r) for r in rates.values()),
        )


def calling() -> Iterator[Row]:
    every = [summary(*game) for game in ROUNDS]
    bands = list(max((played.call_rates for played in every), key=len))
    yield "round", *(band.replace(" to ", "–") for band in bands), "right calls"
    for played in every:
        found = ([t.call_rates[b] for t in played.seeds if b in t.call_rates] for b in bands)
        cells = [over_seeds(rates) if rates else "" for rates in found]
        yield round_name(played.solution), *cells, rate(played, "call_accuracy")


def variants() -> Iterator[Row]:
    yield "4v4", "opener loses", "opens ens", "bids a round", "bluffs", "exploitability"
    for name, rules in VARIANTS.items():
        played = summary(rules, (rules.start_dice,) * 2)
        on_ens = [one.opening_faces.get("ens", 0) for one in played.seeds]
        ens = over_seeds(on_ens) if rules.faceless else ""
        yield name, loses(played, 0), ens, length(played), rate(played, "bluff_rate"), error(played)


def outcome(match: ls.Match, position: Sequence[int], seat: int) -> str:
    """A seat's chance to be the one left: the winner, or in Tænkeboks the loser."""
    figures, drinks = match.figures(position), match.rules.penalty == "winners"
    if figures.bounds:
        low, high = figures.bounds
        return f"**{interval(1 - high, 1 - low) if bool(seat) != drinks else interval(low, high)}**"
    return f"{1 - figures.chances[seat] if drinks else figures.chances[seat]:.1%}"


def shipped() -> Iterator[tuple[str, str, ls.Match]]:
    for table in tables():
        verb = "lose" if table.rules.penalty == "winners" else "win"
        match = ls.solve_match(table.rules, table.start, target=table.target)
        yield f"{game_name(table.rules)} {table.start}", verb, match


def matches() -> Iterator[Row]:
    behind = "opener one die behind", "two", "three"
    yield "match", "chance to", "each seat", *behind, "largest gain"
    for name, verb, match in shipped():
        own, *others = match.dice
        seats = range(1 if len(others) == 1 else len(match.dice))
        cells = [", ".join(outcome(match, match.dice, seat) for seat in seats)]
        for gap in range(1, 4):
            cups = [own - gap, *others] if verb == "win" else [own, *(n - gap for n in others)]
            cells.append(outcome(match, cups, 0))
        yield name, verb, *cells, show_error(100 * max(match.gains))
