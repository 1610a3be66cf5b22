"""The game in plain Python: rules, bids, hands, their notation, and the referee."""

from liarsolve.game.rules import Rules
from liarsolve.game.rules_file import RulesLike, as_rules

__all__ = ["Rules", "RulesLike", "as_rules"]
