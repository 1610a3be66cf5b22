"""`fit`: a model of each player in a log of games."""

import os

from liarsolve.errors import InputError, quote, suggest
from liarsolve.evaluation.fitting.model import Model
from liarsolve.game import Rules, RulesLike, as_rules
from liarsolve.policies.game_log import name_key, read_log


def fit(rules: RulesLike, log: str | os.PathLike[str]) -> dict[str, Model]:
    """Each player's model by name, from a CSV file with a row for each move.

    A model stands wherever a policy does, at any table. Printing it describes the player.
    """
    rules = as_rules(rules)
    return {name: Model(name, rules, parts) for name, parts in read_log(log, rules).items()}


def fit_one(rules: Rules, log: str, name: str) -> Model:
    """The model of one player, whose name may be in any case."""
    players = read_log(log, rules)
    for known, parts in players.items():
        if name_key(known) == name_key(name):
            return Model(known, rules, parts)
    raise InputError(f"{log} has no player called {quote(name)}. {suggest(name, players)}")
