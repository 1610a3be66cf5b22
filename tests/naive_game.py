"""A slow, obvious twin of the game and its odds. It reads a Rules' options and shares no code."""

from collections import Counter
from fractions import Fraction
from itertools import product

from hypothesis import reject
from hypothesis import strategies as st

import liarsolve as ls


@st.composite
def any_rules(draw, max_sides=4):
    """Any consistent setting of the options, on small dice."""
    sides = draw(st.integers(2, max_sides))
    options = {
        "sides": sides,
        "start_dice": draw(st.integers(2, 3)),
        "wild": draw(st.sampled_from([1, None, *range(1, sides + 1)])),
        "min_count": draw(st.sampled_from([1, 1, 2, 9])),
    }
    for flag in "wild_bids", "wild_opens", "high_opening", "fei", "fixed_face", "sum_round":
        options[flag] = draw(st.booleans())
    options["count_rises"] = draw(st.sampled_from([False, False, True]))
    if options["high_opening"] and draw(st.booleans()):
        for key in "open_on_wild", "open_without_wilds", "open_with_wilds":
            options[key] = draw(st.integers(-2, 3))
    cups = [{}, {}, {"trappe": True}, {"special_cups": True}, {"special_cups": "bonus"}]
    options |= draw(st.sampled_from(cups))
    style = draw(st.sampled_from(["faceless", "zhai", "count", "face", "both", "either"]))
    if style in ("faceless", "zhai"):
        options[style] = True
    else:
        options |= {"order": style, "wilds_off": draw(st.sampled_from(["never", "opening", "any"]))}
    ranks = ["natural", "highest"]
    if style not in ("zhai", "face"):
        ranks += ["before_double", "after_double", "over_half"]
    try:
        return ls.Rules.preset("chuiniu", wild_rank=draw(st.sampled_from(ranks)), **options)
    except ls.RulesError:
        reject()


def named_faces(rules):
    return [face for face in range(1, rules.sides + 1) if face != rules.wild or rules.wild_bids]


def wilds_may_go_off(rules):
    if rules.wild not in named_faces(rules):
        return False
    return {"never": False, "opening": rules.wild_opens, "any": True}[rules.wilds_off]


def wilds_are_off(rules, faces):
    """After bids on these faces, told from the whole history and not from any bid's flag."""
    return rules.wild in {"never": [], "opening": faces[:1], "any": faces}[rules.wilds_off]


def claims(rules):
    """Every (face, zhai) that has odds."""
    found = [(face, False) for face in named_faces(rules)]
    found += [(face, True) for face in named_faces(rules) if rules.zhai or wilds_may_go_off(rules)]
    return found + [(ls.ENS, False)] * rules.faceless + [(ls.SUM, False)] * rules.sum_round


def cup_count(rules, cup, face, zhai):
    if rules.trappe and cup and sorted(cup) == list(range(1, len(cup) + 1)):
        return len(cup) + 1
    matches = [die == face or (die == rules.wild and not zhai) for die in cup]
    if rules.special_cups and len(cup) == rules.start_dice:
        if rules.special_cups is True and all(cup.count(die) == 1 for die in cup):
            return 0
        if all(matches):
            return len(cup) + (2 if min(cup) == max(cup) else 1)
    return sum(matches)


def table_count(rules, cups, face, zhai=False):
    if face == ls.SUM:
        return sum(die for cup in cups for die in cup)
    if face == ls.ENS:
        return max(table_count(rules, cups, named) for named in named_faces(rules))
    return sum(cup_count(rules, cup, face, zhai) for cup in cups)


def distribution(rules, face, zhai, hand, others):
    """The chance of each count, from every roll of the other cups."""
    rolls = [list(product(range(1, rules.sides + 1), repeat=cup)) for cup in others]
    seen = Counter(table_count(rules, (hand or (), *cups), face, zhai) for cups in product(*rolls))
    return {count: Fraction(seen[count], seen.total()) for count in sorted(seen)}


def may_open(rules, dice, bid):
    if bid.face == rules.wild and not rules.wild_opens:
        return False
    if not rules.high_opening:
        return True
    if bid.face == rules.wild:
        lowest = len(dice) + rules.open_on_wild
    elif bid.zhai or rules.wild is None:
        lowest = len(dice) + rules.open_without_wilds
    else:
        lowest = len(dice) + rules.open_with_wilds
    return bid.count >= min(lowest, top_count(rules, dice))


def may_raise(rules, cup, last, bid):
    def height(face):
        return 99 if face == rules.wild and rules.wild_rank == "highest" else face

    if rules.fixed_face and cup > 1 and bid.face != last.face:
        return False
    if last.zhai and not bid.zhai:
        return rules.fei and bid.count >= 2 * last.count
    if rules.count_rises and bid.count <= last.count:
        return False
    to_wild, from_wild = bid.face == rules.wild, last.face == rules.wild
    if rules.wild_rank == "after_double" and to_wild != from_wild:
        return bid.count >= (-(-last.count // 2) if to_wild else 2 * last.count + 1)
    if rules.wild_rank == "before_double" and to_wild != from_wild:
        return bid.count >= (last.count // 2 + 1 if to_wild else 2 * last.count)
    if rules.wild_rank == "over_half" and to_wild != from_wild:
        return bid.count >= (last.count // 2 + 1 if to_wild else 2 * last.count + 1)
    more, higher = bid.count - last.count, height(bid.face) - height(last.face)
    if rules.order == "count":
        return more > 0 or (more == 0 and higher > 0)
    if rules.order == "face":
        return higher > 0 or (higher == 0 and more > 0)
    if rules.order == "either":
        return (more > 0 and higher == 0) or (more == 0 and higher > 0)
    return more >= 0 and higher >= 0 and more + higher > 0


def top_count(rules, dice):
    staircases = sum(cup <= rules.sides for cup in dice) if rules.trappe else 0
    return sum(dice) + staircases + (2 * dice.count(rules.start_dice) if rules.special_cups else 0)


def legal_bids(rules, dice, seat, last):
    if rules.sum_round and set(dice) == {1}:
        start = last.count + 1 if last else len(dice)
        return {ls.Bid(total, ls.SUM) for total in range(start, rules.sides * len(dice) + 1)}
    top = top_count(rules, dice)
    bids = {
        ls.Bid(count, face, zhai or (rules.zhai and face == rules.wild))
        for count in range(min(rules.min_count, top), top + 1)
        for face, zhai in claims(rules)
        if face != ls.SUM
    }
    if not rules.zhai:
        # Only what the earlier bids did to the wilds matters, and the last bid's flag tells that.
        before = [] if last is None else [rules.wild if last.zhai else "another face"]
        bids = {bid for bid in bids if bid.zhai == wilds_are_off(rules, [*before, bid.face])}
    if last is None:
        return {bid for bid in bids if may_open(rules, dice, bid)}
    return {bid for bid in bids if may_raise(rules, dice[seat], last, bid)}
