"""Writing the explorer for a whole match."""

import hashlib
import os

from liarsolve.game.rulings import with_rulings
from liarsolve.matches.solved import SolvedMatch
from liarsolve.progress_bar import working
from liarsolve.reports.charts.captions import game_name
from liarsolve.reports.explorer.match_data import check_name, page_positions, position_data
from liarsolve.reports.explorer.page import script_json, write_page
from liarsolve.reports.explorer.round_data import round_data
from liarsolve.solutions.wording import show_error


def write_match_explorer(match: SolvedMatch, path: str | os.PathLike[str], progress: bool) -> None:
    """See `Match.explorer`."""
    check_name(path)
    rules, positions = match.rules, page_positions(match.rules, match.dice)
    match = match._as_played(progress)
    title = f"{game_name(rules)} match, {match.dice}"
    rounds: list[str] = []
    numbers: dict[str, int] = {}  # by checksum: with lives, one round serves many positions
    worst = 0.0
    with working(f"The page of {rules.title}", "", shown=progress) as report:
        for done, position in enumerate(positions):
            report(done / len(positions), f"{done} of {len(positions)} rounds, now {position}")
            if (checksum := match.figures(position).checksum) not in numbers:
                solution = match.round(position)
                numbers[checksum] = len(rounds)
                rounds.append(script_json(round_data(solution)))
                worst = max(worst, solution.exploitability)

    game = rules.to_dict(), str(match.dice)
    data = {
        "positions": [
            position_data(match, position, positions)
            | {"round": numbers[match.figures(position).checksum]}
            for position in positions
        ],
        "match": {
            "key": f"liarsolve {hashlib.sha256(script_json(game).encode()).hexdigest()[:20]}",
            "oneLoser": rules.drops in ("winners", None),
        },
        "start": "",
    }
    summary = (
        f"Rules: {with_rulings(rules.title, rules, match.dice, match=True)}. Each round is played "
        f"for the match, with an exploitability of at most {show_error(worst)} (a loss is -1). "
        f"This is one equilibrium, and another may have other play. liarsolve {match.version}."
    )
    write_page(path, rules, title=title, summary=summary, notes=(), data=data, rounds=rounds)
