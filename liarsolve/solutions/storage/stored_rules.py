"""Rules as files hold them, and as checksums and file names cover them."""

import dataclasses
from typing import Any

from liarsolve.game import Rules

# Never add to these: that would change every checksum that anyone has quoted.
_ALWAYS = frozenset({
    "name", "start_dice", "sides", "labels", "wild", "wild_bids", "wild_opens", "wild_rank",
    "faceless", "trappe", "special_cups", "min_count", "high_opening", "order", "zhai", "fei",
    "fixed_face", "sum_round", "palifico", "exact", "penalty", "opens",
})  # fmt: skip


def stored_rules(rules: Rules) -> dict[str, Any]:
    """The keys of the first format, and any later option only where it is not at its default."""
    return {
        field.name: getattr(rules, field.name)
        for field in dataclasses.fields(rules)
        if field.name in _ALWAYS or getattr(rules, field.name) != field.default
    }
