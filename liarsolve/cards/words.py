"""A card in words: its terms, a label for each cell, and its sentences."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from liarsolve.cards.layout import Cell, Part
from liarsolve.cards.view import CLUES, Move, moves_of, par
from liarsolve.game import Rules
from liarsolve.game.bids import ENS, SUM, Bid
from liarsolve.game.ladder import is_sum_round, ladder
from liarsolve.game.notation import face_in_words, show_face

HEADINGS = {
    "opening": "To open",
    "reply": "Facing a bid",
    "ens": "Facing ens",
    "sum opening": "To open the sum round",
    "sum reply": "Facing a sum",
}
# Each clue in a sentence, and as the head of a column. A part may have its own words for one.
QUESTIONS: dict[str | tuple[str, str], tuple[str, str]] = {
    "need": ("it needs {}", "it needs"),
    "switch": ("a switch needs {}", "switch needs"),
    "count": ("its count is {}", "its count"),
    "held": ("you hold {}", "you hold"),
    "best": ("you hold {} for a switch", "held to switch"),
    "face": ("its face is {}", "its face"),
    "wilds": ("your wilds are {}", "your wilds"),
    "unseen": ("the unseen dice are {}", "unseen dice"),
    ("opening", "best"): ("you hold {} of your best", "held of best"),
    ("opening", "face"): ("your best face is {}", "best face"),
    ("sum opening", "held"): ("your die is {}", "your die"),
    ("sum reply", "held"): ("your die is {}", "your die"),
}
REPLIES = {
    Move("call"): "call",
    Move("exact"): "exact",
    Move("same"): "one more",
    Move("same", 1): "two more",
    Move("best"): "switch",
    Move("best", 1): "jump",
    Move("bluff"): "bluff",
    Move("lowest"): "step",
    Move("wild"): "wilds",
    Move("ens"): "ens",
}
MEANINGS = {
    "jump": "a jump is a switch plus one",
    "bluff": "a bluff is a switch to the face that you hold least",
    "step": "a step is the lowest raise",
    "wilds": "wilds is the lowest raise on the wild face",
    "ens": "ens is the lowest raise on ens",
}
ABOVE_PAR = ("need", "switch", "count")


class CellRow(NamedTuple):
    """One cell: the part of the card, what must hold there, and the move."""

    part: str
    when: str
    move: str


class Wording:
    """Where par is the same at all the card's `tables` it is added in, and never spoken of."""

    def __init__(
        self,
        rules: Rules,
        tables: Sequence[tuple[Rules, tuple[int, ...]]],
        parts: Mapping[str, Part],
    ) -> None:
        self.rules, self.parts = rules, parts
        self._unwild = rules.wild is not None and (rules.wild in rules.faces or rules.has_zhai)
        self._fixed_face = any(in_force.fixed_face for in_force, _ in tables)
        seen = {(r, sum(dice) - cup, is_sum_round(r, dice)) for r, dice in tables for cup in dice}
        named = {(par(r, n, ENS), par(r, n, ENS, True)) for r, n, on_sum in seen if not on_sum}
        sums = {par(r, n, SUM) for r, n, on_sum in seen if on_sum}
        pars: tuple[int | None, int | None] = min(named) if len(named) == 1 else (None, None)
        self._par, self._zhai_par = pars
        self._sum_par = min(sums) if len(sums) == 1 else None
        self._named = bool(named)
        self._openings = [
            b for t in tables for b in ladder(*t).legal(0, None) if isinstance(b, Bid)
        ]

    def question(self, part: str, clue: str) -> str:
        """A clue, with {} for its answer."""
        return QUESTIONS.get((part, clue), QUESTIONS[clue])[0]

    def topic(self, part: str, clue: str) -> str:
        """A clue, as the head of a column."""
        return QUESTIONS.get((part, clue), QUESTIONS[clue])[1]

    def value(self, part: str, clue: str, place: int) -> str:
        """One place in a clue's range."""
        value = CLUES[clue][place]
        if clue == "face" and value <= self.rules.sides:
            return show_face(self.rules, value)
        return self._from_par(part, value) if clue in ABOVE_PAR else str(value)

    def answer(self, part: str, clue: str, run: range, *, short: bool = False) -> str:
        """A run of places, which is empty if it is them all."""
        low, high = (self.value(part, clue, place) for place in (run[0], run[-1]))
        floor = run[0] == 0 and (clue in ABOVE_PAR or len(run) > 1)
        if run[-1] == len(CLUES[clue]) - 1:
            only = clue == "face" and len(run) == 1 and self.rules.sides <= CLUES[clue][-1]
            return "" if run[0] == 0 else low if only else f"≥ {low}" if short else f"{low} or more"
        if floor:
            return f"≤ {high}" if short else f"{high} or less"
        return low if len(run) == 1 else f"{low} {'or' if len(run) == 2 else 'to'} {high}"

    def move(self, part: str, cell: Cell) -> str:
        """What the cell says."""
        move = moves_of(self.rules, part)[cell.move]
        if not part.endswith("opening"):
            return REPLIES[move]
        extra = move.extra
        if part == "opening" and self._par is not None:  # as `View` does, never below the lowest
            counts = (b.count for b in self._openings if (b.face == ENS) == (move.kind == "ens"))
            extra = max(extra, min(counts, default=1) - self._par)
        count = self._from_par(part, extra)
        faces = {"best": "{} of your best", "bluff": "{} of your worst", "ens": "{} ens"}
        return faces.get(move.kind, "your die + {}").format(count)

    def cells(self) -> Iterator[CellRow]:
        """Every cell, each with all its conditions."""
        for name, part in self.parts.items():
            for cell in part.cells:
                when = (self._condition(name, level, cell) for level in range(len(part.clues)))
                yield CellRow(HEADINGS[name], ", ".join(filter(None, when)), self.move(name, cell))

    def sentences(self) -> Iterator[list[str]]:
        """For each part, its heading and a sentence for each answer to its first clue."""
        for name, part in self.parts.items():
            if len(part.clues) == 1:
                yield [f"{HEADINGS[name]}: {self._row(name, part.cells)}."]
                continue
            lines = [f"{HEADINGS[name]}:"]
            for _, group in groupby(part.cells, lambda cell: cell.runs[0]):
                rows = [[*row] for _, row in groupby(group, lambda cell: cell.runs[:-1])]
                first = f"- If {self._condition(name, 0, rows[0][0]) or 'anything'}"
                if len(rows) == 1:
                    lines.append(f"{first}: {self._row(name, rows[0])}.")
                    continue
                lines.append(f"{first}, and")
                for row in rows:
                    lines.append(f"  {self._condition(name, 1, row[0])}: {self._row(name, row)}.")
            yield lines

    def terms(self) -> list[str]:
        """What a reader must know first."""
        rules, terms = self.rules, list[str]()
        if self._named:
            extras = ["wilds"] * (rules.wild is not None) + ["trappe"] * rules.trappe
            extras += ["special cups"] * bool(rules.special_cups)
            terms.append(
                "A bid needs its count less what you hold of its face"
                + f", with {' and '.join(extras)}" * bool(extras)
                + "; for ens, of your best face" * rules.faceless
                + ". Your best face is the one that you hold most, the highest of equals"
                + ", never the wild face" * (rules.wild is not None)
                + ". A switch is the lowest raise on the best of the other faces"
                + ", keeping zhai as it is" * rules.zhai
                + "."
            )
            said = {row.move for row in self.cells()}
            if used := [meaning for move, meaning in MEANINGS.items() if move in said]:
                terms.append(f"{'; '.join(used).capitalize()}.")
            terms += self._par_terms()
        if "sum reply" in self.parts:
            terms.append("A sum needs its number less your die.")
            if self._sum_par is None:
                terms.append(
                    f"Its par is {(rules.sides + 1) / 2:g} for each other die, rounded up."
                )
        return terms

    def guards(self) -> list[str]:
        """The rules that come before any cell."""
        text = "Call a bid that cannot be true. Never call one that you hold: say one more."
        if self._fixed_face or self.rules.order != "count":
            text += (
                " For a raise that the rules forbid, make the lowest. If no switch is allowed, "
                "take it as needing the most, on a face that you do not hold."
            )
        return [text]

    def _par_terms(self) -> list[str]:
        rules = self.rules
        wild = face_in_words(rules, rules.wild or 1)
        unwild = f"on {wild}{' or in zhai' * rules.has_zhai}"
        if self._par is None or self._zhai_par is None:
            share = Fraction(1 + (rules.wild is not None), rules.sides)
            fewer = self._unwild or (self._fixed_face and rules.wild is not None)
            where = f"{unwild}{' or in palifico' * self._fixed_face}"
            return [
                f"Par is {share} of the dice that you cannot see"
                + f" ({share / 2} for a bid {where})" * fewer
                + ", to the nearest whole and halves up. Never open below the lowest bid."
            ]
        more = self._par - self._zhai_par
        added = f"For a bid {unwild}, add {more} to its count before you look it up."
        return [added] * (self._unwild and more > 0)

    def _from_par(self, part: str, above: int) -> str:
        known = self._sum_par if part.startswith("sum") else self._par
        return str(known + above) if known is not None else f"par{above:+}" if above else "par"

    def _condition(self, part: str, level: int, cell: Cell) -> str:
        clue = self.parts[part].clues[level]
        answer = self.answer(part, clue, cell.runs[level])
        return answer and self.question(part, clue).format(answer)

    def _row(self, part: str, cells: Sequence[Cell]) -> str:
        """Cells that differ only in the last clue."""
        *rest, final = cells
        if not rest:
            return self.move(part, final)
        clue = self.parts[part].clues[-1]
        answers = [self.answer(part, clue, cell.runs[-1]) for cell in rest]
        answers[0] = self.question(part, clue).format(answers[0])
        ifs = (f"{self.move(part, c)} if {answer}" for c, answer in zip(rest, answers, strict=True))
        return f"{', '.join(ifs)}, else {self.move(part, final)}"
