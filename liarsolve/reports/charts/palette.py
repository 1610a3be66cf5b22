"""The colours of moves and the marks on dice, for the charts and the explorer alike.

The hues are Okabe and Ito's, which colour-blind readers can tell apart. Each is made pale enough
for black letters or dark enough for white. Labels repeat them.
"""

from collections.abc import Mapping
from typing import TypeAlias

from liarsolve.game import Rules
from liarsolve.game.bids import CALL, ENS, EXACT, Action, Bid
from liarsolve.game.notation import show_face

INK, MUTED, FAINT, PALE, WHITE = "#1a1a1a", "#5c5c5c", "#c4c4c4", "#f1f1f1", "#ffffff"
# Ens, then the faces from one to six.
HUES = ("#56b4e9", "#dd9cc0", "#f0e442", "#007f5c", "#e69f00", "#0072b2", "#b84a00")
CALLS: Mapping[Action, str] = {CALL: "#2b2b2b", EXACT: "#757575"}
RAISE = "#66c5ab"  # the green, pale enough for small black letters
BETTER, WORSE, TOO_CLOSE = HUES[5], HUES[4], "#dcdcdc"  # than a fair share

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


def face_colour(action: Action) -> str:
    """A call's colour, or that of the bid's face."""
    if not isinstance(action, Bid):
        return CALLS[action]
    return HUES[(action.face if action.face >= ENS else action.count) % len(HUES)]


def distinct_colours(frequencies: Mapping[Action, float]) -> dict[Action, str]:
    """A colour each for the calls and the commonest bids: the face's own, while that is free."""
    bids = [action for action in frequencies if action not in CALLS and frequencies[action] > 1e-3]
    bids = sorted(bids, key=frequencies.__getitem__, reverse=True)[: len(HUES)]
    owners = {face_colour(bid): bid for bid in reversed(bids)}
    free = (hue for hue in HUES if hue not in owners)
    colours = {b: face_colour(b) if b in owners.values() else next(free) for b in bids}
    colours |= CALLS
    return {action: colours[action] for action in frequencies if action in colours}


def tint(colour: str, strength: float = 0.42) -> str:
    """A paler shade, which spares a printer and lets small dark letters be read."""
    parts = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - strength * (255 - part)) for part in parts).hex()


def ink_on(colour: str) -> str:
    """Black or white, whichever has the higher contrast: never less than WCAG's 4.5."""
    parts = [part / 255 for part in bytes.fromhex(colour[1:])]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else WHITE
