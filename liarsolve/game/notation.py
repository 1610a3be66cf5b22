"""Reading cups, hands, bids and histories as people write them, and printing them."""

import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import islice
from numbers import Integral
from typing import Any, TypeAlias

from liarsolve.errors import IllegalMoveError, LimitError, NotationError, quote
from liarsolve.game import words
from liarsolve.game.bids import ENS, EXACT, SUM, Action, Bid, Call, bid_flag, following
from liarsolve.game.flags import read_flag
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder, must_be_zhai
from liarsolve.game.limits import MAX_DICE, MAX_PLAYERS
from liarsolve.game.phrases import (
    DIGITS,
    RUN_OF_DIGITS,
    no_such_face,
    parse_action,
    read_face,
    split_moves,
    unbracket,
)
from liarsolve.game.rules import Rules, is_palifico
from liarsolve.game.words import tidy

DiceLike: TypeAlias = str | Iterable[int]
HandLike: TypeAlias = str | int | Iterable[int | str]
ActionLike: TypeAlias = str | Action
HistoryLike: TypeAlias = str | Iterable[ActionLike]

_PIPS = {str(face): face for face in range(1, 10)}
_ONLY_INT = frozenset({int})
_ONE_DIE = re.compile("10|.")
_BETWEEN_DICE = re.compile(r" ?[,;·•、/] ?| - |(?<=\w)-(?=\w)|(?<=[⚀-⚅*★])-| ")
_BETWEEN_CUPS = re.compile(r" ?(?:vs\.?|[v,;]) ?| ")


def read_dice(dice: DiceLike, *, empty: bool = False, players: int = 2) -> tuple[int, ...]:
    """The sizes of the cups, from "4v4v3", "4,4,3" or a sequence.

    At least `players` cups must hold dice, and only with `empty` may any hold none.
    """
    cups: list[object]
    if isinstance(dice, str):
        text = unbracket(tidy(dice))
        parts = _BETWEEN_CUPS.split(text) if text else []
        cups = [int(part) if DIGITS.fullmatch(part) else part for part in parts]
    else:
        cups = _items(dice, "cups", "4v4v3 or (4, 4, 3)")
    sizes = tuple(size for cup in cups if (size := _whole(cup)) is not None and size >= 0)
    if len(sizes) < len(cups):
        raise NotationError(f"Cannot read the cups {quote(dice)}. Write 4v4v3 or (4, 4, 3).")
    if 0 in sizes and not empty:
        raise NotationError(f"{quote(dice)} has an empty cup. Leave out players with no dice.")
    if len(sizes) - sizes.count(0) < players:
        raise NotationError(f"{quote(dice)} needs at least {players} cups with dice, as in 4v4.")
    if len(sizes) > MAX_PLAYERS:
        raise LimitError(f"A table holds at most {MAX_PLAYERS} cups. Use fewer.")
    check_dice(sum(sizes))
    return sizes


def check_dice(total: int) -> None:
    """Refuse more dice than a table holds."""
    if total > MAX_DICE:
        raise LimitError(f"A table holds at most {MAX_DICE} dice. Use fewer.")


def read_hand(rules: Rules, hand: HandLike, dice: int | None = None) -> Hand:
    """A sorted hand from text or integers, which must have `dice` dice if that is given."""
    faces = read_faces(rules, hand, dice)
    if dice is not None and len(faces) != dice:
        raise NotationError(f"The hand {quote(hand)} has {len(faces)} dice; this cup holds {dice}.")
    if dice is None and not faces:
        raise NotationError("The hand is empty. Write its faces, as in '1 2 2'.")
    return faces


def read_faces(rules: Rules, hand: HandLike, dice: int | None = None) -> Hand:
    """A sorted hand of any size, even none. `dice` only settles how to split "112"."""
    if faces_in_digits := _plain_hand(rules, hand):
        return faces_in_digits
    if isinstance(hand, str) or _whole(hand) is not None:
        given: list[object] = [hand]
        tokens = _split_hand(rules, unbracket(_token(hand)), dice)
    else:
        given = _items(hand, "hand", "'1 3 3 5' or (1, 3, 3, 5)")
        tokens = [_token(die) for die in given]
    check_dice(len(tokens))
    # A 9 or a 10 is a poker face only in text with no pips, so a slip in "1 2 9" is caught.
    typed = any(isinstance(part, str) for part in given)
    poker = typed and rules.sides == 6 and all(token in words.POKER for token in tokens)
    faces = [words.POKER[token] if poker else read_face(rules, token) for token in tokens]
    for token, face in zip(tokens, faces, strict=True):
        if face is None or not 1 <= face <= rules.sides:
            raise NotationError(
                f"The hand {quote(hand)} holds {quote(token)}, which is not a face. "
                f"Write faces from 1 to {rules.sides}, as in '1 2 2'."
            )
    return tuple(sorted(face for face in faces if face))


def read_action(
    rules: Rules, action: ActionLike, last: Bid | None = None, *, lowest: int = 1
) -> Action:
    """An action that exists under these rules. Text with no flag stays zhai if `last` was."""
    if isinstance(action, str):
        action = parse_action(rules, action, last)
    if isinstance(action, Call):
        if action is EXACT and not rules.exact:
            if is_palifico(rules):  # which sets aside whatever the game's own rule is
                raise IllegalMoveError("A palifico round has no exact call. Raise, or say 'call'.")
            raise IllegalMoveError("There is no exact call in this round. See the rule exact.")
        return action
    if not isinstance(action, Bid):
        raise NotationError(f"Cannot read the bid {quote(action)}. Write '5x3' or Bid(5, 3).")
    return following(_checked(rules, action, last, lowest), last)


def read_history(rules: Rules, dice: tuple[int, ...], history: HistoryLike) -> tuple[Bid, ...]:
    """The bids so far, from a list or from "5 ens, 5x4". Each must be legal in its turn."""
    bids: list[Bid] = []
    for action in split_history(history):
        last = bids[-1] if bids else None
        bid = read_action(rules, action, last)
        if not isinstance(bid, Bid):
            raise IllegalMoveError(f"A history lists bids only: '{bid}' ends the round. Remove it.")
        check_bid(rules, dice, len(bids) % len(dice), last, bid)
        bids.append(bid)
    return tuple(bids)


def split_history(history: HistoryLike | None) -> list[ActionLike]:
    """A history's moves one by one, not yet read."""
    if history is None:
        return []
    if not isinstance(history, str):
        return _items(history, "history", "'1x6, 2x3' or a list of bids")
    return list(split_moves(history))


def check_bid(rules: Rules, dice: tuple[int, ...], seat: int, last: Bid | None, bid: Bid) -> None:
    """Refuse a bid that `seat` may not make after `last`, and say what they could do."""
    round_ladder = ladder(rules, dice)
    if fault := round_ladder.fault(seat, last, bid):
        where = f"follow {last}" if last else "open"
        first = round_ladder.legal(seat, last)[0]
        fix = (
            f"The lowest legal bid is {first}" if isinstance(first, Bid) else "Only a call is left"
        )
        raise IllegalMoveError(f"{bid} cannot {where}: {fault}. {fix}.")


def show_dice(dice: Iterable[int]) -> str:
    """Cups as "4v4v3"."""
    return "v".join(map(str, dice))


def show_face(rules: Rules, face: int) -> str:
    """A face as it is marked on the dice: "6", "K" or "*"."""
    if rules.labels == "poker":
        return words.POKER_LABELS[face - 1]
    return "*" if rules.labels == "star" and face == rules.sides else str(face)


def show_hand(rules: Rules, hand: Hand) -> str:
    """A hand as "1 3 3 5" or "A 9 K K", which `read_hand` reads back."""
    return " ".join(show_face(rules, face) for face in hand)


def show_history(history: Iterable[Bid]) -> str:
    """Bids as "5 ens, 5x4", which `read_history` reads back: a bid that leaves zhai says fei."""
    bids = list(history)
    return ", ".join(str(following(b, last)) for last, b in zip([None, *bids], bids, strict=False))


def face_in_words(rules: Rules, face: int, count: int = 2) -> str:
    """What `count` dice of a face are called: "threes", "king", "stars"."""
    if rules.labels == "poker":
        word = words.POKER_NAMES[face - 1]
    else:
        word = "star" if show_face(rules, face) == "*" else words.NAMES[face]
    return word if count == 1 else words.plural(word)


def in_words(rules: Rules, action: Action) -> str:
    """An action in English: "five threes", "two kings", "five of a kind". It reads back."""
    if not isinstance(action, Bid):
        return str(action)
    if action.face == SUM:
        return f"a sum of {action.count}"
    count = words.NAMES.get(action.count, action.count)
    if action.face == ENS:
        return f"{count} of a kind"
    return f"{count} {face_in_words(rules, action.face, action.count)}{bid_flag(action)}"


def _whole(value: object) -> int | None:
    if type(value) is int:  # the usual case, and far quicker to test
        return value
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def _token(value: object) -> str:
    number = _whole(value)
    return tidy(value) if isinstance(value, str) else quote(value if number is None else number)


def _items(values: object, what: str, example: str) -> list[Any]:
    """A sequence's items, or enough of an endless one to break any limit."""
    if isinstance(values, Iterable) and not isinstance(values, bytes | Mapping | Set):
        with suppress(TypeError):  # a NumPy array with no axes
            return list(islice(values, 100 * MAX_DICE))
    raise NotationError(f"Cannot read the {what} {quote(values)}. Write {example}.")


def _plain_hand(rules: Rules, hand: object) -> Hand:
    """The usual hands, (1, 3, 5) and "1 3 5", read quickly. Any other gives ()."""
    faces: list[int] = []
    if type(hand) is str:
        faces = [_PIPS.get(word, 0) for word in hand.split(" ")]
    elif (type(hand) is tuple or type(hand) is list) and _ONLY_INT.issuperset(map(type, hand)):
        faces = list(hand)
    faces.sort()
    fits = 0 < len(faces) <= MAX_DICE and faces[0] >= 1 and faces[-1] <= rules.sides
    return tuple(faces) if fits else ()


def _split_hand(rules: Rules, text: str, dice: int | None) -> list[str]:
    tokens = _BETWEEN_DICE.split(text)
    if len(tokens) > 1 or text in words.FACES:
        return tokens
    if rules.sides < 10 or not RUN_OF_DIGITS.fullmatch(text):
        return _ONE_DIE.findall(text)
    # On large dice "112" is three dice or two, unless the size of the cup settles it.
    short, long = list(text), re.findall("|".join(map(str, range(rules.sides, 9, -1))) + "|.", text)
    if short == long or dice == len(short):
        return short
    if len(long) == 1 and (dice == 1 or "0" in short):
        return long
    raise NotationError(
        f"The hand {quote(text)} could be {quote(' '.join(short))} or {quote(' '.join(long))}. "
        "Put spaces between the dice, or give a list."
    )


def _checked(rules: Rules, bid: Bid, last: Bid | None, lowest: int) -> Bid:
    """The bid with plain integers and its proper flag, if these rules have such a bid."""
    count, face = _whole(bid.count), _whole(bid.face)
    if count is None or face is None:
        raise NotationError(f"{quote(bid)} needs a whole count of {lowest} or more, and a face.")
    if count >= 2**63:
        raise NotationError(f"The count {quote(count)} is beyond any table. Use a smaller one.")
    if not SUM <= face <= rules.sides:
        raise no_such_face(rules, face)
    if count < lowest:
        said = in_words(rules, Bid(0, face))
        fault = f"'At least {said}' is always true" if count == 0 else "No count is below 0"
        raise NotationError(f"{fault}, so that is no bid. Give a count of {lowest} or more.")
    if face == ENS and not rules.faceless:
        raise NotationError(f"'{bid}' names no face. Name one, or set faceless=true.")
    if face == SUM and not rules.sum_round:
        raise NotationError(f"'{bid}' needs the sum round. Name a face, or set sum_round=true.")
    if face == rules.wild and not rules.wild_bids:
        wilds = face_in_words(rules, face)
        raise NotationError(
            f"Nobody bids on {wilds} here. Name another face, or set wild_bids=true."
        )
    zhai = bid.zhai is not False and read_flag("zhai", bid.zhai)
    if zhai and (not rules.has_zhai or face == SUM):
        raise NotationError(f"'{bid}' cannot be zhai under these rules. Drop the flag.")
    return Bid(count, face, zhai or must_be_zhai(rules, face, last))
