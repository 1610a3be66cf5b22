"""One player as fitted to their games."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from liarsolve.arrays import Float64
from liarsolve.evaluation.fitting.likelihood import Likelihood, likeliest, uncertainty
from liarsolve.evaluation.fitting.logit import Logit, split
from liarsolve.evaluation.fitting.panel_prior import PanelPrior
from liarsolve.evaluation.fitting.style import FEWEST_ROUNDS, WHOLE, Range, Style, style_of
from liarsolve.game import Rules, RulesLike
from liarsolve.game.notation import DiceLike, show_dice
from liarsolve.lazy import lazy
from liarsolve.policies.baselines import Baseline
from liarsolve.policies.game_log import Part

FOLDS = 5


@dataclass(frozen=True)
class Prediction:
    """The geometric mean of the chances given to the moves of rounds kept from the fit."""

    model: float
    panel: float
    """The same for a model that has seen only the panel."""
    model_range: Range
    """Each range is Student's, at 95%."""
    panel_range: Range


class Model:
    """A player's habits, which play at any table. Get one from `fit`."""

    last_bid_only = True

    def __init__(self, name: str, rules: Rules, parts: Sequence[Part], prior: PanelPrior) -> None:
        self.name, self.rules, self._parts, self._prior = name, rules, parts, prior
        self.rounds, self.moves = len(parts), sum(len(part.moves) for part in parts)
        evidence = (self._likelihood(), np.ones(self.rounds)), prior.evidence
        self._weights = likeliest(evidence, prior.weights, uncertainty(evidence, prior.weights))
        self._axes = uncertainty(evidence, self._weights)

    def at(self, dice: DiceLike, rules: RulesLike | None = None) -> Baseline:
        """The model as a function of hand and history, for a round with these cups."""
        return Baseline(self.name, rules or self.rules, dice, Logit(split(self._weights)))

    @lazy
    def style(self) -> Style:
        """At the table where the player was most often seen."""
        [(table, _)] = Counter(part.ladder for part in self._parts).most_common(1)
        return style_of(table, self._weights, self._axes, self._parts)

    @lazy
    def prediction(self) -> Prediction:
        """Each fifth of the rounds in turn is foretold by a fit to the rest."""
        own, prior, folds = self._likelihood(), self._prior, np.arange(self.rounds) % FOLDS
        logs = np.empty(self.rounds)
        for fold in np.unique(folds):
            hidden = folds == fold
            evidence = (own, np.where(hidden, 0.0, 1.0)), prior.evidence
            logs[hidden] = own.logs(likeliest(evidence, prior.weights, self._axes))[hidden]
        model, model_range = self._typical_chance(logs)
        panel, panel_range = self._typical_chance(own.logs(prior.weights))
        return Prediction(model, panel, model_range, panel_range)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "name": self.name,
            "rules": self.rules.to_dict(),
            "rounds": self.rounds,
            "moves": self.moves,
            "style": asdict(self.style, dict_factory=_with_lists),
            "prediction": asdict(self.prediction, dict_factory=_with_lists),
        }

    def __str__(self) -> str:
        heading = f"{self.name}, from {self.rounds} {'round' if self.rounds == 1 else 'rounds'}."
        if self.rounds < FEWEST_ROUNDS:
            return f"{heading} It takes {FEWEST_ROUNDS} to describe a player."
        style, told = self.style, self.prediction
        low, high = _outwards(style.opens_range, 10)
        bluffs = f"It takes {FEWEST_ROUNDS} shown hands to tell how often they bluff."
        if style.bluff_rate_range != WHOLE:
            bluffs = f"{_percents(style.bluff_rate_range)} of their bids are against the odds."
        return (
            f"{heading} Ranges are two standard errors to either side.\n"
            f"  At {show_dice(style.dice)}, opens at a mean count of {low / 10} to {high / 10}, "
            f"and calls when a bid's odds are below {_percents(style.calls_below_range)}.\n"
            f"  {bluffs}\n"
            f"  In rounds kept from the fit, the model gave a typical move a chance of "
            f"{_percents(told.model_range)}; the panel gave {_percents(told.panel_range)}."
        )

    def __repr__(self) -> str:
        return f"<Model of {self.name!r}: {self.rounds} rounds of {self.rules.title}>"

    def _likelihood(self) -> Likelihood:
        """Made anew, since a long log's is far larger than the model."""
        return Likelihood(self._parts, np.random.default_rng(0))

    def _typical_chance(self, logs: Float64) -> tuple[float, Range]:
        """The geometric mean by move of the rounds' chances, and Student's range for it."""
        from scipy.special import stdtrit

        mean, margin = logs.sum() / self.moves, math.inf
        if self.rounds > 1:
            misses = logs - mean * np.array([len(part.moves) for part in self._parts])
            error = misses.std(ddof=1) * math.sqrt(self.rounds) / self.moves
            margin = stdtrit(self.rounds - 1, 0.975) * error
        return math.exp(mean), (math.exp(mean - margin), math.exp(min(mean + margin, 0)))


def _with_lists(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in fields}


def _outwards(ends: Range, scale: int) -> tuple[int, int]:
    return math.floor(ends[0] * scale), math.ceil(ends[1] * scale)


def _percents(ends: Range) -> str:
    low, high = _outwards(ends, 100)
    return f"{low}% to {high}%"
