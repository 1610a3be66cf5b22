"""What a player can say: a bid or a call."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Final, TypeAlias

ENS: Final = 0
"""The face of a bid that names none: "five of a kind"."""
SUM: Final = -1
"""The face of a bid on the sum of the dice."""


@dataclass(frozen=True, slots=True, repr=False)
class Bid:
    """The claim that at least `count` dice count as `face`. Under `zhai`, wilds do not count.

    `fei` marks a bid that leaves zhai. It only changes the text, which must say so because a typed
    bid with no flag stays zhai.
    """

    count: int
    face: int
    zhai: bool = False
    fei: bool = field(default=False, compare=False, kw_only=True)

    def __str__(self) -> str:
        if self.face == SUM:
            return f"sum {self.count}"
        if self.face == ENS:
            return f"{self.count} ens"
        return f"{self.count}x{self.face}{bid_flag(self)}"

    def __repr__(self) -> str:
        face = "ENS" if self.face == ENS else "SUM" if self.face == SUM else repr(self.face)
        return f"Bid({self.count!r}, {face}{', zhai=True' if self.zhai else ''})"


def bid_flag(bid: Bid) -> str:
    """What follows the face in the bid's text."""
    return " zhai" if bid.zhai else " fei" if bid.fei else ""


def following(bid: Bid, last: Bid | None) -> Bid:
    """The same bid, marked fei if it leaves zhai after `last`."""
    fei = last is not None and last.zhai and not bid.zhai
    return bid if fei == bid.fei else Bid(bid.count, bid.face, bid.zhai, fei=fei)


class Call(Enum):
    """A move that ends the round: the last bid is false, or it is exactly right."""

    CALL = "call"
    EXACT = "exact"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return self.name


CALL: Final = Call.CALL
EXACT: Final = Call.EXACT

Action: TypeAlias = Bid | Call
