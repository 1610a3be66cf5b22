"""`fit`: a model of each player in a log of games."""

import os
from collections.abc import Mapping, Sequence

from liarsolve.errors import InputError, quote, suggest
from liarsolve.evaluation.fitting.model import Model
from liarsolve.evaluation.fitting.panel_prior import PanelPrior
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.game.flags import read_flag
from liarsolve.policies.game_log import Part, name_key, read_log
from liarsolve.progress_bar import working


def fit(
    rules: RulesLike, log: str | os.PathLike[str], *, skip_bad: bool = False, progress: bool = False
) -> dict[str, Model]:
    """Each player's model by name, from a CSV file with a row for each move.

    A model stands wherever a policy does, at any table. Printing it describes the player. An error
    lists every bad line. With `skip_bad` a warning does, and their rounds are left out.
    """
    rules, models = as_rules(rules), {}
    players = read_log(log, rules, skip_bad=read_flag("skip_bad", skip_bad))
    with working("Fitting", "the panel", shown=read_flag("progress", progress)) as report:
        prior = _prior(rules, players)
        for done, (name, parts) in enumerate(players.items(), 1):
            report(done / (len(players) + 1), f"player {done} of {len(players)}")
            models[name] = Model(name, rules, parts, prior)
    return models


def fit_one(rules: Rules, log: str, name: str) -> Model:
    """The model of one player, whose name may be in any case."""
    players = read_log(log, rules)
    for known, parts in players.items():
        if name_key(known) == name_key(name):
            return Model(known, rules, parts, _prior(rules, players))
    raise InputError(f"{log} has no player called {quote(name)}. {suggest(name, players)}")


def _prior(rules: Rules, players: Mapping[str, Sequence[Part]]) -> PanelPrior:
    openings = (part for parts in players.values() for part in parts if part.seat == 0)
    return PanelPrior(rules, (part.ladder for part in openings))
