"""A solved round as a table for people: a row for each bid faced and kind of hand."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from liarsolve.game.bids import CALL, EXACT, Action, Bid, following
from liarsolve.game.notation import show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.reports import hand_kinds
from liarsolve.reports.hand_kinds import Holding, PooledPlay
from liarsolve.reports.provenance import face_notes, solution_notes
from liarsolve.reports.strategy_table import read_cut_offs
from liarsolve.reports.table import Column, Table, figures
from liarsolve.solutions.defaults import COMPACT_REACH
from liarsolve.solutions.solved import SolvedRound, profile_of
from liarsolve.solutions.tally import tally

MOST_ROWS = 400
NOTABLE = 0.05  # a rarer bid is not named


class CompactRow(NamedTuple):
    dice: int
    facing: str
    hand: str
    matching: int
    odds: float | None
    call: float | None
    exact: float | None
    same_face: float
    other_face: float
    bids: str
    reach: float


def compact_table(solution: SolvedRound, min_reach: float = COMPACT_REACH) -> Table[CompactRow]:
    """See `Solution.compact_table`."""
    min_reach, _ = read_cut_offs(min_reach, None)
    found = [*_openings(solution), *_replies(solution)]
    likeliest = sorted(range(len(found)), key=lambda place: -found[place].reach)[:MOST_ROWS]
    kept = [found[place] for place in sorted(likeliest) if found[place].reach >= min_reach]
    left_out = 1 - sum(row.reach for row in kept) / sum(row.reach for row in found)
    share, rules = "{:.2f}".format, solution.rules
    columns = (
        Column("dice", plain=int, figure=True),
        Column("facing"),
        Column("hand"),
        Column("matching", plain=int, figure=True),
        figures("odds", "{:.3f}".format),
        figures("call", share),
        Column("exact", share, float, figure=True, printed=bool(rules.exact)),
        figures("same_face", share),
        figures("other_face", share),
        Column("bids"),
        figures("reach"),
    )
    notes = (
        "Columns: dice is the size of the cup; matching is what it adds to the bid faced, or to "
        "its best face when opening, wilds included; odds is the plain chance that the bid faced "
        "is true; call, exact, same_face and other_face are how often such a hand calls, bids on "
        f"that face, or bids on another; bids names those made {NOTABLE:.0%} of the time or more; "
        "reach is how often the row comes up in a round.",
        "Each row is an average over hands, seats and earlier bids, so it describes the solution "
        "but is not itself certified. Another equilibrium may play otherwise.",
        f"Left out: rows with a reach under {min_reach:g}, or past the likeliest {MOST_ROWS}. "
        f"They hold {left_out:.2%} of all moves.",
        *face_notes(rules),
        *solution_notes(solution),
    )
    facts = {"checksum": solution.checksum, "min_reach": min_reach, "left_out": left_out}
    title = f"Strategy by kind of hand for {rules.title} {show_dice(solution.dice)}"
    return Table(
        with_rulings(title, rules, solution.dice),
        notes,
        columns,
        [row._replace(reach=round(row.reach, 4)) for row in kept],
        solution.to_dict() | facts,
        footnotes=True,
    )


def _openings(solution: SolvedRound) -> Iterator[CompactRow]:
    ladder = profile_of(solution).ladder
    kinds: dict[tuple[Holding, int], PooledPlay] = defaultdict(PooledPlay)
    for hand, bid, chance in hand_kinds.openings(profile_of(solution)):
        kind, face = hand_kinds.holding(ladder, hand), hand_kinds.main_face(ladder, hand)
        kinds[kind, face].actions[bid] += chance
    for (kind, face), play in sorted(kinds.items()):
        name = "trappe" if kind.trappe else f"mostly {hand_kinds.face_name(ladder, face)}"
        place = ladder.dice[0], "opening", "any" if ladder.sum_round else name, kind.held
        yield CompactRow(*place, None, None, None, *_bidding(play, face, None), play.reach)


def _replies(solution: SolvedRound) -> Iterator[CompactRow]:
    ladder = profile_of(solution).ladder
    pooled = hand_kinds.replies(ladder, tally(solution).made)
    for (dice, bid, matching), play in pooled.items():
        needs = bid.count - matching
        hand = f"needs {needs}" if needs > 0 else "holds it"
        call, exact = (round(play.actions.get(c, 0) / play.reach, 2) for c in (CALL, EXACT))
        calls = call, exact if ladder.rules.exact else None
        place = dice, str(bid), hand, matching, _rounded_odds(play.odds / play.reach)
        same, other, bids = _bidding(play, bid.face, bid)
        yield CompactRow(*place, *calls, same, other, bids, play.reach)


def _rounded_odds(odds: float) -> float:
    """To three decimals, but 0 or 1 only where the dice prove it."""
    return odds if odds in (0, 1) else min(max(round(odds, 3), 0.001), 0.999)


def _bidding(play: PooledPlay, face: int, last: Bid | None) -> tuple[float, float, str]:
    """How often the hands bid on this face and on another, and their common bids."""
    shares: dict[Action, float] = {a: part / play.reach for a, part in play.actions.items()}
    bids = {following(bid, last): part for bid, part in shares.items() if isinstance(bid, Bid)}
    same = sum(part for bid, part in bids.items() if bid.face == face)
    other = sum(part for bid, part in bids.items() if bid.face != face)
    common = sorted((bid for bid in bids if bids[bid] >= NOTABLE), key=lambda bid: -bids[bid])
    return round(same, 2), round(other, 2), ", ".join(f"{b} ({bids[b]:.0%})" for b in common)
