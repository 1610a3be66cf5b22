"""The named games, each as its differences from the defaults of `Rules`, which are chuiniu's."""

from typing import Any

_PERUDO = {"sum_round": False, "wild_opens": False, "wild_rank": "after_double", "palifico": True}
_DUDO = {
    "sum_round": False,
    "wild_rank": "before_double",
    "penalty": "difference",
    "opens": "winner",
}

# What changes, in any game that has it, for the length of a palifico round.
PALIFICO = {"wild": None, "zhai": False, "fixed_face": True, "exact": None, "palifico": False}

PRESETS: dict[str, dict[str, Any]] = {
    "liarsdice": {"sum_round": False},
    "taenkeboks": {
        "start_dice": 4,
        "wild_bids": False,
        "faceless": True,
        "trappe": True,
        "min_count": 2,
        "sum_round": False,
        "penalty": "winners",
    },
    "chuiniu": {},
    "perudo": _PERUDO,
    "palifico": _PERUDO | PALIFICO,
    "dudo": _DUDO,
    "bluff": _DUDO | {"wild": 6, "labels": "star"},
    "dahua": {
        "wild_rank": "highest",
        "zhai": True,
        "high_opening": True,
        "sum_round": False,
        "penalty": None,
    },
    "openspiel": {"start_dice": 1, "wild": 6, "sum_round": False, "penalty": None},
}

ALIASES = {
    "tænkeboks": "taenkeboks",
    "løgn": "taenkeboks",
    "snyd": "taenkeboks",
    "吹牛": "chuiniu",
    "大话骰": "dahua",
    "大話骰": "dahua",
}

SUMMARIES = {
    "liarsdice": "Liar's dice as most tables play it: wild ones, and the loser drops a die",
    "taenkeboks": "Tænkeboks, Denmark: staircases, faceless bids, and winners drop a die",
    "chuiniu": "Chuiniu, China: wild ones, and a sum round for the last dice",
    "perudo": "Perudo: bids on ones count double, and palifico",
    "palifico": "One palifico round of Perudo: no wilds and a fixed face",
    "dudo": "Neller and Hnath's Dudo, where a loss can cost several dice. For Chile's, see perudo",
    "bluff": "Bluff: Dudo with a wild star in place of the six",
    "dahua": "Dahua, chuiniu as bars play it: zhai and fei, and no dice lost",
    "openspiel": "OpenSpiel's liars_dice: one round, with the top face wild",
}
