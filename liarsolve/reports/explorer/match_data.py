"""A match as the page carries it: its positions, and where each call leads. It needs no solver."""

import os
from collections import defaultdict, deque
from math import comb
from pathlib import Path
from typing import Any

from liarsolve.errors import FileError, LimitError, quote
from liarsolve.files import check_target
from liarsolve.game import Rules
from liarsolve.game.ladder import ladder
from liarsolve.matches.positions import (
    Ending,
    Position,
    check_match,
    endings,
    round_decides,
    successors,
)
from liarsolve.matches.solved import SolvedMatch

# A round's size on the page, fitted to chuiniu and Tænkeboks at the default target.
_ROUND_BYTES = 50_000
_BYTES_PER_BID_AND_HAND = 170
_POSITION_BYTES = 5_000
MAX_PAGE_BYTES = 50_000_000


def check_name(path: str | os.PathLike[str]) -> None:
    """Refuse a path that cannot be written, or that no browser would open as a page."""
    check_target(path)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise FileError(f"The explorer is a web page. End {quote(os.fspath(path))} with .html.")


def page_positions(rules: Rules, start: Position) -> dict[Position, int]:
    """All that the match can come to, numbered in the order of play. Refuses too large a page."""
    check_match(rules, start)
    numbers, waiting = {start: 0}, deque([start])
    size, shared = 0, set()
    while waiting:
        position = waiting.popleft()
        if rules.lives and round_decides(rules, position):  # one solution serves these cups
            size += 0 if position.dice in shared else _round_bytes(rules, position)
            shared.add(position.dice)
        else:
            size += _round_bytes(rules, position)
        if size + len(numbers) * _POSITION_BYTES > MAX_PAGE_BYTES:
            raise LimitError(_too_large(rules, start))
        for then in sorted(successors(rules, position) - numbers.keys(), key=str):
            numbers[then] = len(numbers)
            waiting.append(then)
    return numbers


def position_data(
    match: SolvedMatch, position: Position, numbers: dict[Position, int]
) -> dict[str, Any]:
    """Seats run from the opener. An ending's `ways` are the [call, bidder, margin] of it."""
    ways: dict[Ending, list[tuple[int, int, int]]] = defaultdict(list)
    for (call, bidder, margin), ending in endings(match.rules, position).items():
        ways[ending].append((call, bidder, margin - max(position)))
    return {
        "cups": position.dice,
        "lives": position.at_stake(match.rules) if match.rules.lives else None,
        "palifico": position.palifico,
        "chances": match.chances(position),
        "endings": [
            {
                "loser": ending.loser,
                "next": None if ending.next is None else numbers[ending.next],
                "seats": ending.seats,
                "safe": ending.safe,
                "ways": ways[ending],
            }
            for ending in ways
        ],
    }


def _round_bytes(rules: Rules, position: Position) -> int:
    bids = len(ladder(position.round(rules).in_force, position.dice).bids)
    hands = sum(comb(cup + rules.sides - 1, cup) for cup in position) // len(position)
    return _ROUND_BYTES + _BYTES_PER_BID_AND_HAND * bids * hands


def _too_large(rules: Rules, start: Position) -> str:
    fewer = "players, dice or lives" if rules.lives else "players or dice"
    return (
        f"A page for the whole match from {start} would take over {MAX_PAGE_BYTES // 10**6} MB, "
        f"too much for a phone. Start it with fewer {fewer}, make a page for one round with "
        "`liarsolve solve` and `liarsolve export`, or ask `liarsolve advise` at the table."
    )
