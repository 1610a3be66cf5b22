"""Every bid of a round in rank order, and which may follow which."""

from functools import lru_cache
from itertools import chain

from liarsolve.game.bids import CALL, ENS, EXACT, SUM, Action, Bid, Call, following
from liarsolve.game.hands import top_share
from liarsolve.game.rules import Rules, wilds_double, wilds_go_off

_REMEMBERED = 500_000  # actions in a ladder's lists of legal ones: all, if it can be solved


def is_sum_round(rules: Rules, dice: tuple[int, ...]) -> bool:
    """Whether these cups bid on the sum of their dice."""
    return rules.sum_round and len(dice) > 1 and max(dice) == 1


def must_be_zhai(rules: Rules, face: int, last: Bid | None) -> bool:
    """Whether a bid on this face after `last` counts no wilds, whatever its bidder would like."""
    if face == SUM or not wilds_go_off(rules):
        return rules.zhai and face == rules.wild
    if last is None:
        return face == rules.wild
    return last.zhai or (face == rules.wild and rules.wilds_off == "any")


class Ladder:
    """The actions of one round, for non-empty cups in turn order. Get one from `ladder`.

    Every legal raise stands later in `bids` than the bid it raises. `top` is the highest count.
    """

    def __init__(self, rules: Rules, dice: tuple[int, ...]) -> None:
        self.rules, self.dice = rules, dice
        self._face_rank = {face: rank for rank, face in enumerate((SUM, ENS, *rules.faces))}
        self.sum_round = is_sum_round(rules, dice)
        if self.sum_round:
            self.top = rules.sides * len(dice)
            self.bids = tuple(Bid(total, SUM) for total in range(len(dice), self.top + 1))
        else:
            self.top = sum(top_share(rules, cup) for cup in dice)
            self.bids = self._reachable_bids()
        self.calls: tuple[Call, ...] = (CALL, EXACT) if rules.exact else (CALL,)
        self.actions: tuple[Action, ...] = self.bids + self.calls
        self.index = {action: position for position, action in enumerate(self.actions)}
        self._legal: dict[tuple[bool, Bid | None], tuple[Action, ...]] = {}

    @property
    def openings(self) -> tuple[Bid, ...]:
        """The bids that may open, in rank order."""
        return tuple(bid for bid in self.bids if not self._opening_fault(bid))

    def legal(self, seat: int, last: Bid | None) -> tuple[Action, ...]:
        """What `seat` may say after `last`, or as the opening bid, in rank order."""
        key = self._keeps_face(seat), last
        if (found := self._legal.get(key)) is None:
            found = self._find_legal(seat, last)
            if len(self._legal) * len(self.bids) < _REMEMBERED:
                self._legal[key] = found
        return found

    def _find_legal(self, seat: int, last: Bid | None) -> tuple[Action, ...]:
        if last is None:
            return self.openings
        higher = self.bids[self.index[last] + 1 :]
        raises = (following(bid, last) for bid in higher if not self.fault(seat, last, bid))
        return (*raises, *self.calls)

    def fault(self, seat: int, last: Bid | None, bid: Bid) -> str | None:
        """Why `seat` may not say `bid` after `last`, or None if they may."""
        if self.sum_round != (bid.face == SUM):
            if self.sum_round:
                return "with one die each, bids are on the sum, as in 'sum 7'"
            return "bids are on the sum only when everyone holds one die"
        if bid.count > self.top:
            return f"the highest count at this table is {self.top}"
        if bid.count < self._lowest:
            return f"the lowest count is {self._lowest}"
        if last is None:
            return self._opening_fault(bid)
        if self._keeps_face(seat) and bid.face != last.face:
            return "only a player with one die may change the face"
        return self._raise_fault(last, bid)

    def _keeps_face(self, seat: int) -> bool:
        return self.rules.fixed_face and self.dice[seat] > 1

    @property
    def _lowest(self) -> int:
        return len(self.dice) if self.sum_round else min(self.rules.min_count, self.top)

    def _reachable_bids(self) -> tuple[Bid, ...]:
        """The openings and all that can be raised to from them."""
        rules = self.rules
        claims = [(ENS, False)] if rules.faceless else []
        claims += [(face, False) for face in rules.faces]
        if rules.has_zhai:
            claims += [(face, True) for face in rules.faces]
        counts = range(self._lowest, self.top + 1)
        bids: list[Bid] = []
        lowest: dict[tuple[int, bool], Bid] = {}
        for bid in sorted((Bid(n, *claim) for n in counts for claim in claims), key=self._rank):
            # What may follow a bid may follow the lowest on its face, or else one just before it.
            before = chain(lowest.values(), bids[-len(claims) :])
            faults = (self._raise_fault(last, bid) for last in before)
            if not self._opening_fault(bid) or not all(faults):
                bids.append(bid)
                lowest.setdefault((bid.face, bid.zhai), bid)
        return tuple(bids)

    def _rank(self, bid: Bid) -> tuple[int, int]:
        rules, face = self.rules, self._face_rank[bid.face]
        if rules.order == "face":
            return face, bid.count
        if bid.face == rules.wild and wilds_double(rules):
            return 2 * bid.count, -1 if rules.wild_rank == "before_double" else face
        return bid.count, face

    def _opening_fault(self, bid: Bid) -> str | None:
        rules = self.rules
        if bid.face == rules.wild and not rules.wild_opens:
            return "the wild face may not open"
        if rules.high_opening and bid.face != SUM:
            extra = (
                rules.open_without_wilds
                if bid.zhai or rules.wild is None
                else rules.open_with_wilds
            )
            extra = rules.open_on_wild if bid.face == rules.wild else extra
            lowest = min(len(self.dice) + extra, self.top)
            if bid.count < lowest:
                return f"such a bid opens at a count of {lowest} or more"
        return self._zhai_fault(None, bid)

    def _raise_fault(self, last: Bid, bid: Bid) -> str | None:
        rules = self.rules
        if rules.has_zhai and (fault := self._zhai_fault(last, bid)):
            return fault
        if last.zhai and not bid.zhai:
            if not rules.fei:
                return "after a zhai bid, every bid is zhai"
            return "fei needs at least twice the count" if bid.count < 2 * last.count else None
        if self._rank(bid) <= self._rank(last):
            return "a raise must be higher"
        if rules.count_rises and bid.count <= last.count:
            return "a raise must add to the count"
        if wilds_double(rules) and (bid.face == rules.wild) != (last.face == rules.wild):
            short = bid.face == rules.wild and 2 * bid.count == last.count
            if short and rules.wild_rank == "over_half":
                return "a bid on the wild face needs more than half the count"
        elif rules.order == "both" and self._face_rank[bid.face] < self._face_rank[last.face]:
            return "neither the count nor the face may fall"
        elif rules.order == "either" and bid.count != last.count and bid.face != last.face:
            return "a raise lifts the count or the face, and keeps the other"
        return None

    def _zhai_fault(self, last: Bid | None, bid: Bid) -> str | None:
        if must_be_zhai(self.rules, bid.face, last):
            return None if bid.zhai else "this bid counts no wilds, so it is zhai"
        return "wilds are still on, so no bid is zhai" if bid.zhai and not self.rules.zhai else None


@lru_cache(maxsize=256)
def ladder(rules: Rules, dice: tuple[int, ...]) -> Ladder:
    """The ladder of a round with these non-empty cups, opener first."""
    return Ladder(rules, dice)
