"""How the page draws the dice, and the words with which it reads a typed bid."""

from typing import Any

from liarsolve.game import Rules, words
from liarsolve.game.bids import ENS
from liarsolve.game.notation import show_face
from liarsolve.game.phrases import read_face
from liarsolve.reports.charts.palette import PIPS, mark


def dice_data(rules: Rules) -> dict[str, Any]:
    """The faces' marks, and the keyboard that a phone should offer for a hand."""
    if rules.labels == "poker":
        keypad = "text"
    elif rules.sides < 10:
        keypad = "numeric"
    else:
        keypad = "decimal"  # which has something to put between faces of two digits
    faces = [_face(rules, face) for face in range(1, rules.sides + 1)]
    return {"faces": faces, "keypad": keypad}


def vocabulary(rules: Rules, most: int) -> dict[str, Any]:
    """The library's words, with counts up to `most`. A count may differ between languages."""
    faces = {word: read_face(rules, word) for word in (*words.FACES, *words.STARS)}
    faces |= dict.fromkeys(words.FACELESS, ENS)
    if rules.labels == "poker":
        faces |= words.POKER
    counts = {
        word: sorted(count for count in set(meanings.values()) if count <= most)
        for word, meanings in words.NUMBERS.items()
    }
    return {
        "counts": {word: meanings for word, meanings in counts.items() if meanings},
        "faces": {word: face for word, face in faces.items() if face is not None},
        "calls": {word: str(call) for word, call in words.CALLS.items()},
        "preambles": words.PREAMBLES,
        "joins": words.JOINS,
        "endings": words.ENDINGS + words.TAILS,
        "sums": words.SUMS,
        "zhai": words.ZHAI,
        "fei": words.FEI,
    }


def _face(rules: Rules, face: int) -> dict[str, Any]:
    marked = mark(rules, face)
    drawn = {"pips": PIPS[marked]} if isinstance(marked, int) else {"letters": marked}
    return {"label": show_face(rules, face), **drawn}
