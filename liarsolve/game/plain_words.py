"""A set of rules told in plain words."""

from collections.abc import Iterator

from liarsolve.game.notation import face_in_words, show_face
from liarsolve.game.rules import Rules, wilds_double, wilds_go_off

_RAISES = {
    "count": "A raise is a higher count of any face, or the same count of a higher face.",
    "face": "A raise is a higher face at any count, or a higher count of the same face.",
    "both": "A raise increases the count, the face or both; neither may fall.",
    "either": "A raise is a higher count of the same face, or the same count of a higher face.",
}
_PENALTIES = {
    "loser": "The loser drops a die.",
    "winners": "Everyone but the loser drops a die.",
    "difference": "The loser drops as many dice as the bid was off. "
    "If it was exactly right, everyone but the bidder drops one.",
    "difference_or_one": "The loser drops as many dice as the bid was off. "
    "If it was exactly right, the caller drops one.",
}
_OPENERS = {
    "loser": "The loser opens the next round or, if out, the next player in turn.",
    "winner": "The winner of the challenge opens the next round.",
    "after_loser": "The player after the loser opens the next round.",
}
_EXACT_PRIZES = {
    "regain": "they regain a {}, up to {}",
    "bidder": "the bidder drops a {}",
    "others": "everyone else drops a {}",
}


def describe(rules: Rules) -> str:
    """The title, then one line for each rule in force."""
    lines = [*_counting(rules), *_bidding(rules), *_ending(rules)]
    return "\n".join([rules.title, *(f"- {line}" for line in lines)])


def _counting(rules: Rules) -> Iterator[str]:
    dice = "die" if rules.start_dice == 1 else "dice"
    marks = " ".join(show_face(rules, face) for face in range(1, rules.sides + 1))
    marked = "" if rules.labels == "pips" else f", marked {marks}"
    yield f"Each player starts with {rules.start_dice} {dice} of {rules.sides} sides{marked}."
    yield "A bid such as 3x2 claims that at least 3 dice on the table count as face 2."
    if rules.wild is None:
        yield "No face is wild."
    else:
        yield f"{face_in_words(rules, rules.wild).capitalize()} are wild: they count as every face."
    if rules.trappe:
        yield "Trappe: a cup that shows exactly 1, 2, ..., k counts k + 1 for every face."
    if rules.special_cups:
        full = rules.start_dice
        helped = f", {full + 1} if wilds help them all to match" if rules.wild else ""
        spoilt = "" if rules.special_cups == "bonus" else ", and 0 if they all differ"
        extra = f"{full + 2} if they match and are identical{helped}"
        yield f"A cup of {full} dice counts {extra}{spoilt}."
    if rules.faceless:
        yield "Ens: a bid may name no face, and counts the best one. It is lowest at its count."


def _bidding(rules: Rules) -> Iterator[str]:
    yield _RAISES[rules.order]
    if rules.count_rises:
        yield "Only those raises that add to the count are allowed."
    if rules.wild is not None:
        wilds = face_in_words(rules, rules.wild)
        yield _wild_bids(rules, wilds)
        if wilds_double(rules) and rules.order != "count":
            yield f"A raise to or from {wilds} goes by that rank alone."
        if wilds_go_off(rules):
            which = "Any bid" if rules.wilds_off == "any" else "An opening bid"
            yield (
                f"{which} on {wilds} ends their wildness for the round. From then on bids are "
                "shown as zhai, meaning no wilds; you need not type it."
            )
    if rules.min_count > 1:
        yield f"No bid has a count below {rules.min_count}."
    if rules.zhai:
        yield "A zhai bid counts no wilds, and a bid on the wild face is always zhai."
        leave = " until someone says fei, which needs at least twice the count" if rules.fei else ""
        yield f"After a zhai bid, bids stay zhai{leave}."
    if rules.high_opening:
        on_wild, without, with_wilds = map(
            _over_players, (rules.open_on_wild, rules.open_without_wilds, rules.open_with_wilds)
        )
        counts = []
        if rules.wild in rules.faces and rules.wild_opens:
            counts.append(f"{on_wild} on the wild face")
        if rules.zhai:
            counts.append(f"{without} for a zhai bid")
        counts.append(f"{with_wilds} for a bid that counts wilds" if rules.wild else without)
        yield f"With N players, the lowest opening count is {', '.join(counts)}."
    if rules.fixed_face:
        yield "The face of the last bid binds. Only a player with one die may change it."
    if rules.sum_round:
        yield "When everyone holds one die, bids are on the sum: sum 7 means at least 7."


def _over_players(extra: int) -> str:
    return f"N {'+' if extra > 0 else '-'} {abs(extra)}" if extra else "N"


def _wild_bids(rules: Rules, wilds: str) -> str:
    if not rules.wild_bids:
        return f"Nobody bids on {wilds}."
    natural = {1: "ranks lowest at its count", rules.sides: "ranks highest at its count"}
    rank = {
        "natural": natural.get(rules.wild or 0, "ranks by its number"),
        "highest": natural[rules.sides],
        "before_double": "ranks just below twice as many of the lowest face",
        "after_double": "ranks just above twice as many of the highest face",
        "over_half": "needs more than half the count; leaving it takes more than twice the count",
    }[rules.wild_rank]
    opening = "" if rules.wild_opens else " It may not open."
    return f"A bid on {wilds} counts only {wilds}, and {rank}.{opening}"


def _ending(rules: Rules) -> Iterator[str]:
    yield "A call ends the round. The caller loses it if the bid is true, the bidder if not."
    if rules.exact:
        yield "An exact call claims that the count is exactly the bid, and wins only if it is."
    if rules.drops is None:
        yield "No dice are lost, so each round stands alone."
        return
    stake, most = ("life", rules.lives) if rules.lives else ("die", "a full cup")
    if rules.lives:
        lives = "1 life" if rules.lives == 1 else f"{rules.lives} lives"
        yield f"Cups stay full. Each player has {lives}, and the loser drops one."
    else:
        yield _PENALTIES[rules.drops]
    yield _OPENERS[rules.opens]
    if rules.exact:
        prize = _EXACT_PRIZES[rules.exact].format(stake, most)
        yield f"An exact caller opens instead. If wrong, they drop a {stake}; if right, {prize}."
    if rules.palifico and not rules.lives:
        yield (
            "Palifico: when a player first drops to one die and three or more are left, the next "
            "round has no wilds and no exact call, and only a player with one die may change face."
        )
    fate = "loses the match, and the others win" if rules.drops == "winners" else "wins the match"
    yield f"The last player with {'a life' if rules.lives else 'dice'} {fate}."
