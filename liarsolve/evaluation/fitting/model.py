"""One player as fitted to their games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np

from liarsolve.arrays import Bool, Float64
from liarsolve.evaluation.fitting.likelihood import Likelihood
from liarsolve.game import Rules, RulesLike
from liarsolve.game.hands import ways
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.notation import DiceLike, show_dice
from liarsolve.lazy import lazy
from liarsolve.policies.baselines import Baseline
from liarsolve.policies.game_log import Part
from liarsolve.policies.outlook import OPENING, outlook
from liarsolve.policies.panel import PANEL, Manner
from liarsolve.policies.simulation import deal, draw

PANEL_ROUNDS = 240  # dealt to the panel, at the player's own tables
PANEL_WEIGHT = 6  # how many of the player's rounds all those count for
STYLE_ROUNDS = 1000
FOLDS = 5


@dataclass(frozen=True)
class Style:
    """How a model plays at one table, among players like itself."""

    dice: tuple[int, ...]
    opens: float
    """The mean count of its opening bid."""
    bluff_rate: float
    """The share of its bids whose plain odds, for its hand, are under a half."""
    calls_below: float
    """The plain odds below which it would call just as often as it does."""


@dataclass(frozen=True)
class Prediction:
    """The geometric mean of the chances given to the moves of rounds kept from the fit."""

    model: float
    panel: float
    """The same for a model that has seen only the panel."""


class Model:
    """A player's habits, which play at any table. Get one from `fit`."""

    last_bid_only = True

    def __init__(self, name: str, rules: Rules, parts: Sequence[Part]) -> None:
        self.name, self.rules, self._parts = name, rules, parts
        self.rounds, self.moves = len(parts), sum(len(part.moves) for part in parts)
        likelihood, counts = self._evidence()
        self._weights = likelihood.maximise(counts)
        self._habits = likelihood.habits(self._weights)

    def at(self, dice: DiceLike, rules: RulesLike | None = None) -> Baseline:
        """The model as a function of hand and history, for a round with these cups."""
        return Baseline(self.name, rules or self.rules, dice, traits=self._habits)

    @lazy
    def style(self) -> Style:
        """At the table where the player was most often seen."""
        [(steps, _)] = Counter(part.ladder for part in self._parts).most_common(1)
        rng, first = np.random.default_rng(0), outlook(steps, 0)
        odds: dict[str, list[float]] = {"bid": [], "faced": []}
        calls = 0
        for part in _play(steps, [self._habits], STYLE_ROUNDS, rng):
            view = outlook(steps, part.seat)
            own = view.odds[:, view.hands.index(part.hand or ())]
            odds["bid"] += [own[action] for _, action in part.moves if action < len(own)]
            odds["faced"] += [own[last] for last, _ in part.moves if last != OPENING]
            calls += part.moves[-1][1] >= len(own)
        openings = first.counts @ self._habits.chances(first, OPENING)[: len(steps.bids)]
        faced, times = np.unique(odds["faced"], return_counts=True)
        lines = (faced + np.append(faced[1:], 1)) / 2  # odds come in steps, and a line lies between
        return Style(
            dice=steps.dice,
            opens=float(np.average(openings, weights=[ways(hand) for hand in first.hands])),
            bluff_rate=float(np.mean(np.array(odds["bid"]) < 0.5)),
            calls_below=float(np.interp(calls, times.cumsum(), lines)),
        )

    @lazy
    def prediction(self) -> Prediction:
        """Each fifth of the rounds in turn is foretold by a fit to the rest."""
        likelihood, counts = self._evidence()
        own, folds = np.arange(len(counts)) < self.rounds, np.arange(len(counts)) % FOLDS

        def foretold(hidden: Bool, start: Float64 | None) -> float:
            return float(likelihood.logs(likelihood.maximise(counts * ~hidden, start)) @ hidden)

        panel = likelihood.maximise(counts * ~own)
        model = sum(foretold(own & (folds == fold), panel) for fold in range(FOLDS))
        logs = model, likelihood.logs(panel) @ own
        return Prediction(*(float(np.exp(log / self.moves)) for log in logs))

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "name": self.name,
            "rules": self.rules.to_dict(),
            "rounds": self.rounds,
            "moves": self.moves,
            "style": asdict(self.style) | {"dice": list(self.style.dice)},
            "prediction": asdict(self.prediction),
        }

    def __str__(self) -> str:
        style, told = self.style, self.prediction
        few = " So few say little, and the panel fills in." * (self.rounds < 4 * PANEL_WEIGHT)
        return (
            f"{self.name}, from {self.rounds} round{'s' * (self.rounds != 1)}.{few}\n"
            f"  At {show_dice(style.dice)}, opens at a count of about {style.opens:.1f}, bluffs in "
            f"{style.bluff_rate:.0%} of bids, and calls when a bid's odds are below about "
            f"{style.calls_below:.0%}.\n"
            f"  In rounds kept from the fit, the model gave a typical move a chance of "
            f"{told.model:.0%}; the panel gave {told.panel:.0%}."
        )

    def __repr__(self) -> str:
        return f"<Model of {self.name!r}: {self.rounds} rounds of {self.rules.title}>"

    def _evidence(self) -> tuple[Likelihood, Float64]:
        """The player's rounds and then the panel's, and how much each counts."""
        rng, panel = np.random.default_rng(0), list(PANEL.values())
        tables = Counter(part.ladder for part in self._parts)
        # A full table has every kind of choice, even if the player's own had not.
        tables[ladder(self.rules, (3, 3))] += 1
        made_up = [
            part
            for steps, seen in tables.items()
            for part in _play(steps, panel, 1 + PANEL_ROUNDS * seen // tables.total(), rng)
        ]
        counts = np.repeat([1, PANEL_WEIGHT / len(made_up)], [self.rounds, len(made_up)])
        return Likelihood([*self._parts, *made_up], rng), counts


def _play(
    steps: Ladder, players: Sequence[Manner], rounds: int, rng: np.random.Generator
) -> list[Part]:
    """Rounds among players who are drawn for each seat."""
    views = [outlook(steps, seat) for seat in range(len(steps.dice))]
    chances, parts = cache(lambda who, view, last: players[who].chances(view, last).T), []
    for hands in deal(steps, rounds, rng).T.tolist():
        seated = rng.integers(len(players), size=len(views))
        table = [Part(steps, seat, views[seat].hands[hand], []) for seat, hand in enumerate(hands)]
        last = OPENING
        for seat in cycle(range(len(views))):
            row = chances(seated[seat], views[seat], last)[hands[seat]]
            action = int(draw(row[None], rng.random(1))[0])
            table[seat].moves.append((last, action))
            if (last := action) >= len(steps.bids):
                break
        parts += [part for part in table if part.moves]
    return parts
