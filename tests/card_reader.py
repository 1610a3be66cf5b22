"""A reader who has a card's printed sentences and the referee, and none of the card's code.

It fails where the sentences leave it without a move.
"""

import re
from fractions import Fraction

import liarsolve as ls
from liarsolve.game.hands import true_count

AMOUNT = r"(par(?: [+-] \d+)?|-?\d+)"
SHARES = {"half": "1/2", "a third": "1/3", "a sixth": "1/6"}
LEADS = {
    "To open,": (False, False),
    "Facing a bid,": (False, True),
    "To open the sum round,": (True, False),
    "Facing a sum,": (True, True),
}


class Reader:
    def __init__(self, text):
        self.text, self.lines, part = text, {}, None
        for line in text.splitlines():
            lead = next((lead for lead in (*LEADS, "Otherwise") if line.startswith(lead)), None)
            if lead:
                part = LEADS.get(lead, part)
                move, _, when = line[len(lead) + 1 : -1].partition(" if ")
                self.lines.setdefault(part, []).append((move, when.split(" and ") if when else []))

    def move(self, now, hand):
        self.rules, self.hand, self.last, self.others = now.in_force, hand, now.last, now.others
        self.bids = [bid for bid in now.legal if isinstance(bid, ls.Bid)]
        self.on_sum = (self.last or self.bids[0]).face == ls.SUM
        self.zhai = bool(self.last and self.last.zhai) and "Facing zhai, count no" in self.text
        odds = self.last and ls.odds(self.rules, self.last, hand, others=now.others)
        if self.last and odds == 0 and "call a bid that cannot be true" in self.text:
            return ls.CALL
        for move, conditions in self.lines[self.on_sum, bool(self.last)]:
            if move == "call" and odds == 1 and "Skip any line that would call" in self.text:
                continue
            if all(map(self.holds, conditions)):
                break
        if not self.last:
            return self.opening(move)
        action = self.reply(move)
        if action not in now.legal:
            assert "If your move is not allowed, make the lowest raise" in self.text
            return self.bids[0] if self.bids else ls.CALL
        return action

    def held(self, bid):
        return true_count(self.rules, [self.hand], bid)

    def held_of(self, face):
        return self.held(ls.Bid(1, face, self.zhai))

    def best(self, among=None):
        assert re.search(
            "Your best face is the face that you hold most of.*the highest in a tie", self.text
        )
        faces = [face for face in self.rules.faces if face != self.rules.wild]
        faces = [face for face in faces if among is None or face in among]
        return max(faces, key=lambda face: (self.held_of(face), face), default=None)

    def raises(self, face):
        bids = [bid for bid in self.bids if bid.face == face]
        return [bid for bid in bids if bid.zhai == self.zhai] or bids

    def lowest(self, face, above=0):
        return [*self.raises(face), None, None][above]

    def switch(self):
        assert "To switch, make the lowest raise" in self.text
        return self.lowest(self.best({bid.face for bid in self.bids} - {self.last.face}))

    def number(self, amount, bid=None):
        if not amount.startswith("par"):
            return int(amount)
        if self.on_sum:
            share = re.search(r"Par for a sum is (\S+) for each", self.text)[1]
        else:
            share, fewer, cases = re.search(
                r"Par is (.+?) of the dice that you cannot see(?: \((a \w+|\S+) (.*?)\))?",
                self.text,
            ).groups("")
            if (
                ("for a bid on" in cases and bid and bid.face == self.rules.wild)
                or ("in zhai" in cases and bid and bid.zhai)
                or ("in palifico" in cases and self.rules.wild is None)
            ):
                share = fewer
        par = int(Fraction(SHARES.get(share, share)) * sum(self.others) + Fraction(1, 2))
        return par + int(amount[3:].replace(" ", "") or 0)

    def holds(self, condition):
        last = self.last
        if condition in ("the bid is ens", "the bid names a face"):
            return (last.face == ls.ENS) == condition.endswith("ens")
        if condition.startswith("the bid is on wild"):
            return last.face == self.rules.wild or (last.zhai and "or zhai" in condition)
        condition = condition.replace("hold none", "hold 0 or fewer")
        found = re.search(rf"{AMOUNT} or (more|less|fewer)", condition)
        question, bid = condition.replace(found[0], "N").removesuffix(" (or there is none)"), last
        if question.startswith(("the lowest raise on your best face", "that raise", "the switch")):
            bid = self.switch() if "switch" in question else self.lowest(self.best())
            if bid is None:
                return "or there is none" in condition
            question = "the bid needs N"
        value = {
            "the bid needs N": lambda: bid.count - self.held(bid),
            "the sum needs N": lambda: bid.count - self.hand[0],
            "the bid's count is N": lambda: bid.count,
            "you hold N of the bid's face": lambda: self.held(bid),
            "you hold N of your best face": lambda: self.held_of(self.best()),
            "your die is N": lambda: self.hand[0],
            "the dice in other cups number N": lambda: sum(self.others),
        }[question]()
        limit = self.number(found[1], bid)
        return value >= limit if found[2] == "more" else value <= limit

    def opening(self, move):
        face = ls.SUM if self.on_sum else ls.ENS if " ens" in move else self.best()
        count = 0
        if "half the dice on the table" in move:
            count = (len(self.hand) + sum(self.others) + ("rounded up" in move)) // 2
        elif "as many" in move or "your die" in move:
            count = self.hand[0] if self.on_sum else self.held_of(self.best())
        if amount := re.search(AMOUNT, move):
            count += self.number(amount[1]) * (-1 if " minus " in move else 1)
        bid = min(self.raises(face), key=lambda bid: abs(bid.count - count))
        assert bid.count == count or "take the nearest that you may" in self.text
        return bid

    def reply(self, move):
        if found := re.match(r"(?:bid|add) (one|two) (?:more of the same|to the sum)", move):
            more = 1 if found[1] == "one" else 2
            wanted = self.last.count + more
            return next((bid for bid in self.raises(self.last.face) if bid.count == wanted), None)
        if move.endswith("the lowest raise on your best face"):
            return self.lowest(self.best(), above=move.startswith("bid one above"))
        if found := re.fullmatch(r"make the lowest raise on (ens|ones|stars)", move):
            return self.lowest({"ens": ls.ENS, "ones": 1, "stars": self.rules.sides}[found[1]])
        return self.switch() if move == "switch" else {"call": ls.CALL, "say exact": ls.EXACT}[move]
