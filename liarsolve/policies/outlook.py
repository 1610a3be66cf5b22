"""The old names of `cup_odds`, until nothing imports them."""

from liarsolve.policies.cup_odds import OPENING, Claim, plain_odds
from liarsolve.policies.cup_odds import CupOdds as Outlook
from liarsolve.policies.cup_odds import cup_odds as outlook

__all__ = ["OPENING", "Claim", "Outlook", "outlook", "plain_odds"]
