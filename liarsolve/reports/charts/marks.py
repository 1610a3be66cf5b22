"""What is marked on each face of a die."""

from typing import TypeAlias

from liarsolve.game import Rules
from liarsolve.game.notation import show_face

Mark: TypeAlias = int | str
"""A number of pips, or letters."""

_LOW, _MID, _HIGH = 0.26, 0.5, 0.74
_CENTRE, _PAIR = [(_MID, _MID)], [(_LOW, _HIGH), (_HIGH, _LOW)]
_CORNERS = [*_PAIR, (_LOW, _LOW), (_HIGH, _HIGH)]
PIPS = {
    1: _CENTRE,
    2: _PAIR,
    3: _PAIR + _CENTRE,
    4: _CORNERS,
    5: _CORNERS + _CENTRE,
    6: [*_CORNERS, (_LOW, _MID), (_HIGH, _MID)],
}


def mark(rules: Rules, face: int) -> Mark:
    label = show_face(rules, face)
    if label == "*":
        return "★"
    return face if rules.labels != "poker" and rules.sides in PIPS else label
