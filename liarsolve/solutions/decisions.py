"""A solution's strategy for one decision at a time, as a bot or a simulation asks."""

from dataclasses import dataclass, field
from functools import lru_cache, partial

from liarsolve.errors import InputError
from liarsolve.game.bids import Action, Bid
from liarsolve.game.ladder import Ladder
from liarsolve.game.notation import HandLike, HistoryLike, read_hand, read_history, split_history
from liarsolve.solutions.batch import Batcher

_REMEMBERED = 2**14  # texts
_split_text = lru_cache(maxsize=_REMEMBERED)(split_history)


@dataclass
class _Turn:
    """A seat that faces a bid. Reading moves takes longer than the rest, so they are remembered."""

    seat: int
    number: int  # of the bid that it faces
    spoken: dict[int, Action]  # its legal actions by number
    unplayed: dict[Action, float]  # the same, each with a chance of 0
    onward: dict[object, "_Turn"] = field(default_factory=dict)  # by a bid as it was written


class Decisions:
    """Reads a hand and a history as users write them, and asks the batch's kernel."""

    def __init__(self, ladder: Ladder, batcher: Batcher) -> None:
        self._ladder, self._batcher = ladder, batcher
        self._turns: dict[tuple[int, Bid | None], _Turn] = {}
        self._read_hand = partial(read_hand, ladder.rules)
        self._read_text = lru_cache(maxsize=_REMEMBERED)(self._read_hand)
        self._opening = self._turn(0, None)

    def strategy(self, hand: HandLike, history: HistoryLike) -> dict[Action, float]:
        """Each legal action's chance, in rank order."""
        turn, played = self._played(hand, history)
        mix = turn.unplayed.copy()
        for number, chance in played:
            mix[turn.spoken[number]] = chance
        return mix

    def sample(self, hand: HandLike, history: HistoryLike, luck: float) -> Action:
        """The action that a luck from 0 to 1 picks."""
        turn, played = self._played(hand, history)
        for number, chance in played:
            if (luck := luck - chance) < 0:
                return turn.spoken[number]
        raise InputError("rng.random() must give a number from 0 up to, but not including, 1.")

    def _played(
        self, hand: HandLike, history: HistoryLike
    ) -> tuple[_Turn, list[tuple[int, float]]]:
        turn, said = self._read(history)
        cup = self._ladder.dice[turn.seat]
        faces = self._read_text(hand, cup) if isinstance(hand, str) else self._read_hand(hand, cup)
        row = self._batcher.one(faces, said)
        return turn, [(number, row.item(number)) for number in row.nonzero()[0].tolist()]

    def _read(self, history: HistoryLike) -> tuple[_Turn, list[int]]:
        """The turn that a history leads to, and its bids' numbers."""
        moves = _split_text(history) if isinstance(history, str) else history
        if not isinstance(moves, (list, tuple)):
            moves = split_history(moves)
        turn, said = self._opening, []
        try:
            for move in moves:
                turn = turn.onward[move]
                said.append(turn.number)
            return turn, said
        except (KeyError, TypeError):  # a move that is new here, or that cannot be a key
            pass
        turn, said, ladder = self._opening, [], self._ladder
        for move, bid in zip(moves, read_history(ladder.rules, ladder.dice, moves), strict=True):
            before, turn = turn, self._turn((turn.seat + 1) % len(ladder.dice), bid)
            if isinstance(move, Bid | str):
                before.onward[move] = turn
            said.append(turn.number)
        return turn, said

    def _turn(self, seat: int, last: Bid | None) -> _Turn:
        if (seat, last) not in self._turns:
            index, legal = self._ladder.index, self._ladder.legal(seat, last)
            spoken = {index[action]: action for action in legal}
            number = index[last] if last else -1
            self._turns[seat, last] = _Turn(seat, number, spoken, dict.fromkeys(legal, 0.0))
        return self._turns[seat, last]
