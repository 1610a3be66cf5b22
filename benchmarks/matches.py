"""The full matches, played out, and Lanctot's Bluff values: `python benchmarks/matches.py`.

It shares build/matches with scripts/ship_matches.py. What is there is not solved again, and its
recorded times are the ones reported. Delete the folder to time everything afresh.
"""

import random
from functools import cache, lru_cache
from pathlib import Path

import liarsolve as ls
from liarsolve.solutions.spot import Spot
from liarsolve.solutions.wording import show_bounds, show_error

DIRECTORY = Path(__file__).parent.parent / "build" / "matches"
FULL = [("chuiniu", "5v5"), ("taenkeboks", "4v4v4"), ("taenkeboks", "4v4v4v4")]
GAMES = 10_000
COLUMNS = "match", "positions", "time", "solved chances", f"won in {GAMES:,} plays", "errors apart"
# From https://github.com/lanctot/iioos: the opener's value, and the gap between his bounds.
LANCTOT = [("1v1", -7 / 258, 0.0), ("2v1", 0.61891, 0.00022), ("2v2", 0.01265, 0.0027)]
BLUFF_TARGETS = {"1v1": 5e-5, "2v1": 5e-5, "2v2": 5e-4}

Row = tuple[str, ...]


def full_matches() -> list[Row]:
    return [full_match(*match) for match in FULL]


def bluff_values() -> list[Row]:
    return [bluff(*published) for published in LANCTOT]


def full_match(name: str, dice: str) -> Row:
    match = ls.solve_match(name, dice, directory=DIRECTORY / name)
    title, played = f"{name} {dice}", play_out(match, GAMES)
    errors = max(
        abs(share - chance) / max(chance * (1 - chance) / GAMES, 1e-12) ** 0.5
        for share, chance in zip(played, match.chances(), strict=True)
    )
    if errors > 4:
        raise AssertionError(f"{title}: play gave {played}, not {match.chances()}")
    short = "" if match.converged else f", worst round {show_error(match.exploitability)}"
    work = str(len(match.positions)), f"{match.seconds:.0f} s{short}"
    return title, *work, show(match.chances()), show(played), f"{errors:.1f}"


def play_out(match: ls.Match, games: int) -> tuple[float, ...]:
    """How often each seat wins with real rolls, the stored strategies and the referee."""
    rng, wins, solution = random.Random(0), [0] * len(match.dice), cache(match.round)

    @lru_cache(maxsize=20_000)
    def spot(start: ls.Round, history: tuple[ls.Bid, ...]) -> Spot:
        if history:
            return spot(start, history[:-1]).after(history[-1])
        return solution(start)._profile.spot()

    for _ in range(games):
        start: ls.Round | None = ls.Round(match.rules, match.dice)
        while start:
            # Seats are renumbered from the opener, so that a solution is loaded only once.
            key, now, hands = ls.Round(match.rules, start.cups), start, start.roll(rng)
            while not now.call:
                here = spot(key, now.history)
                hand = here.hands.index(hands[now.turn])
                weights = [row[hand] for row in here.policy.values()]
                now = now.play(rng.choices(list(here.policy), weights)[0])
            end = now.showdown(hands)
            start = end.next
        for seat in end.winners:
            wins[seat] += 1
    return tuple(won / games for won in wins)


def bluff(dice: str, value: float, gap: float) -> Row:
    target, directory = BLUFF_TARGETS[dice], DIRECTORY / "bluff"
    match = ls.solve_match("bluff", dice, target=target, directory=directory, max_round_seconds=300)
    bounds = match.bounds()
    assert bounds
    low, high = (2 * chance - 1 for chance in bounds)
    if not low - gap - 1e-9 <= value <= high + gap + 1e-9:
        raise AssertionError(f"Bluff {dice}: {low} to {high} does not meet Lanctot's {value}")
    theirs = f"Lanctot {value:.5f}" + (f", gap {gap:g}" if gap else ", exact")
    ours = f"{show_bounds((low, high))}, gap {show_error(high - low)}"
    return f"Bluff {dice} match value", ours, theirs


def show(chances: tuple[float, ...]) -> str:
    return ", ".join(f"{chance:.4f}" for chance in chances)


if __name__ == "__main__":
    for row in full_matches() + bluff_values():
        print(*row, sep=" | ")
