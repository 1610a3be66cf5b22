"""What a fit assumes of a player before it has seen them: that they play like the panel."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from liarsolve.arrays import Array
from liarsolve.evaluation.fitting.likelihood import Likelihood, likeliest, uncertainty
from liarsolve.evaluation.fitting.logit import CUES
from liarsolve.game import Rules
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.policies.baselines import baseline
from liarsolve.policies.game_log import Part
from liarsolve.policies.panel import PANEL
from liarsolve.policies.simulator import Rounds

PANEL_WEIGHT = 6  # how many of a player's rounds all of the panel's count for
_PARTS = 480  # the rounds that are dealt to it, times the seats


class PanelPrior:
    """Rounds of the panel at a log's tables, and the `weights` that fit them alone."""

    def __init__(self, rules: Rules, seen: Iterable[Ladder]) -> None:
        rng, tables = np.random.default_rng(0), Counter(seen)
        # A full table has every kind of choice, even if the log's own had not.
        tables[ladder(rules, (3, 3))] += 1
        parts: list[Part] = []
        for table, times in tables.items():
            rounds = 1 + _PARTS * times // (tables.total() * len(table.dice))
            parts += _panel_parts(table, rounds, rng)
        self.evidence = Likelihood(parts, rng), np.full(len(parts), PANEL_WEIGHT / len(parts))
        start = np.zeros(sum(CUES.values()))
        self.weights = likeliest([self.evidence], start, uncertainty([self.evidence], start))


def dealt_parts(table: Rounds, draw: Callable[[], Array]) -> tuple[list[int], list[Part]]:
    """Play the rounds out by the actions that `draw` gives. Returns each part's deal, and it."""
    parts: dict[tuple[int, int], Part] = {}
    while table.going:
        seat, actions = table.seat, draw()
        cup = all_hands(table.ladder.rules.sides, table.ladder.dice[seat])
        turns = np.transpose([table.deals, table.hands, table.lasts, actions])
        for deal, hand, last, action in turns.tolist():
            part = parts.setdefault((deal, seat), Part(table.ladder, seat, cup[hand], []))
            part.moves.append((last, action))
        table.say(actions)
    return [deal for deal, _ in parts], list(parts.values())


def _panel_parts(ladder: Ladder, rounds: int, rng: np.random.Generator) -> list[Part]:
    table = Rounds(ladder, rounds, rng)
    panel = [baseline(name, ladder.rules, ladder.dice) for name in PANEL]
    seated = rng.integers(len(panel), size=(len(ladder.dice), rounds))
    return dealt_parts(table, lambda: table.draw_among(panel, seated[table.seat]))[1]
