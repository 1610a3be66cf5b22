"""Exact odds and certified equilibrium strategies for liar's dice."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# A name is imported on first use, so that asking for odds never waits for Numba or Matplotlib.
_HOMES = {
    "FileError": "errors",
    "IllegalMoveError": "errors",
    "InputError": "errors",
    "LiarsolveError": "errors",
    "LiarsolveWarning": "errors",
    "LimitError": "errors",
    "NotationError": "errors",
    "RulesError": "errors",
    "WorkerError": "errors",
    "CALL": "game.bids",
    "ENS": "game.bids",
    "EXACT": "game.bids",
    "SUM": "game.bids",
    "Action": "game.bids",
    "Bid": "game.bids",
    "Hand": "game.hands",
    "ActionMap": "game.mapping",
    "Round": "game.round",
    "Showdown": "game.round",
    "Rules": "game.rules",
    "odds_batch": "probability.batch",
    "OddsTable": "probability.exact",
    "odds": "probability.exact",
    "odds_distribution": "probability.exact",
    "odds_table": "probability.exact",
    "Certificate": "solver.certify.certificate",
    "Progress": "solver.limits",
    "baseline": "policies.baselines",
    "load": "solutions.storage.reading",
    "Solution": "solutions.solution",
    "Interrupted": "solutions.run",
    "solve": "solutions.solve",
    "Figures": "matches.figures",
    "Match": "matches.match",
    "MatchProgress": "matches.progress",
    "solve_match": "matches.solve",
    "Advice": "advice.advice",
    "advise": "advice.advise",
    "Card": "cards.card",
    "card": "cards.card",
    "exploit": "evaluation.exploit",
    "exact_value": "exact.value",
    "fit": "evaluation.fitting.fit",
    "environment": "interop.environment",
    "evaluate": "evaluation.evaluate",
    "Evaluation": "evaluation.evaluation",
    "from_openspiel": "interop.openspiel",
    "openspiel_policy": "interop.openspiel",
    "to_openspiel": "interop.openspiel",
    "chart": "reports.charts.kinds",
    "chart_data": "reports.charts.kinds",
    "Summary": "reports.summary",
    "Table": "reports.table",
    "value_table": "reports.value_table",
}
__all__ = list(_HOMES)

# Type checkers and editors cannot follow that, so they get the same names as plain imports.
if TYPE_CHECKING:
    from liarsolve.advice.advice import Advice as Advice
    from liarsolve.advice.advise import advise as advise
    from liarsolve.cards.card import Card as Card
    from liarsolve.cards.card import card as card
    from liarsolve.errors import FileError as FileError
    from liarsolve.errors import IllegalMoveError as IllegalMoveError
    from liarsolve.errors import InputError as InputError
    from liarsolve.errors import LiarsolveError as LiarsolveError
    from liarsolve.errors import LiarsolveWarning as LiarsolveWarning
    from liarsolve.errors import LimitError as LimitError
    from liarsolve.errors import NotationError as NotationError
    from liarsolve.errors import RulesError as RulesError
    from liarsolve.errors import WorkerError as WorkerError
    from liarsolve.evaluation.evaluate import evaluate as evaluate
    from liarsolve.evaluation.evaluation import Evaluation as Evaluation
    from liarsolve.evaluation.exploit import exploit as exploit
    from liarsolve.evaluation.fitting.fit import fit as fit
    from liarsolve.exact.value import exact_value as exact_value
    from liarsolve.game.bids import CALL as CALL
    from liarsolve.game.bids import ENS as ENS
    from liarsolve.game.bids import EXACT as EXACT
    from liarsolve.game.bids import SUM as SUM
    from liarsolve.game.bids import Action as Action
    from liarsolve.game.bids import Bid as Bid
    from liarsolve.game.hands import Hand as Hand
    from liarsolve.game.mapping import ActionMap as ActionMap
    from liarsolve.game.round import Round as Round
    from liarsolve.game.round import Showdown as Showdown
    from liarsolve.game.rules import Rules as Rules
    from liarsolve.interop.environment import environment as environment
    from liarsolve.interop.openspiel import from_openspiel as from_openspiel
    from liarsolve.interop.openspiel import openspiel_policy as openspiel_policy
    from liarsolve.interop.openspiel import to_openspiel as to_openspiel
    from liarsolve.matches.figures import Figures as Figures
    from liarsolve.matches.match import Match as Match
    from liarsolve.matches.progress import MatchProgress as MatchProgress
    from liarsolve.matches.solve import solve_match as solve_match
    from liarsolve.policies.baselines import baseline as baseline
    from liarsolve.probability.batch import odds_batch as odds_batch
    from liarsolve.probability.exact import OddsTable as OddsTable
    from liarsolve.probability.exact import odds as odds
    from liarsolve.probability.exact import odds_distribution as odds_distribution
    from liarsolve.probability.exact import odds_table as odds_table
    from liarsolve.reports.charts.kinds import chart as chart
    from liarsolve.reports.charts.kinds import chart_data as chart_data
    from liarsolve.reports.summary import Summary as Summary
    from liarsolve.reports.table import Table as Table
    from liarsolve.reports.value_table import value_table as value_table
    from liarsolve.solutions.run import Interrupted as Interrupted
    from liarsolve.solutions.solution import Solution as Solution
    from liarsolve.solutions.solve import solve as solve
    from liarsolve.solutions.storage.reading import load as load
    from liarsolve.solver.certify.certificate import Certificate as Certificate
    from liarsolve.solver.limits import Progress as Progress
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'liarsolve' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"liarsolve.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
