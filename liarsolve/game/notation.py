"""Reading cups, hands, bids and histories as people write them, and printing them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import islice
from numbers import Integral
from typing import Any, TypeAlias

from liarsolve.errors import IllegalMoveError, LimitError, NotationError, quote
from liarsolve.game import words
from liarsolve.game.bids import ENS, EXACT, SUM, Action, Bid, Call, bid_flag, following
from liarsolve.game.hands import Hand
from liarsolve.game.ladder import ladder, must_be_zhai
from liarsolve.game.limits import MAX_DICE, MAX_PLAYERS
from liarsolve.game.rules import Rules

DiceLike: TypeAlias = str | Iterable[int]
HandLike: TypeAlias = str | int | Iterable[int | str]
ActionLike: TypeAlias = str | Action
HistoryLike: TypeAlias = str | Iterable[ActionLike]

_DIGITS = re.compile("[0-9]{1,18}")
_RUN_OF_DIGITS = re.compile("[0-9]{2,}")
_RAISED_DIGIT = re.compile("[⁰¹²³⁴-⁹₀-₉]")
_FLAG = "|".join(words.ZHAI + words.FEI)
_FLAGGED = re.compile(rf"({_FLAG}) ?(.+)|(.+?) ?\(?({_FLAG})\)?")
_PREAMBLE = re.compile("^(?:(?:der er|there are|there is|i bid|at least|mindst) )+")
_SUM = re.compile("(?:a )?sum ?(?:of )?(.+)")
_MID_WORD = re.compile("[0-9]{2}|[a-z]{2}")
_AROUND_FACE = re.compile("^[-x×*个個] ?(?=.)| ?[点點]$")
_NUMBERED_FACE = re.compile(rf"({_DIGITS.pattern})(?:'?s|['-]?ere?)?")
_ONE_DIE = re.compile("10|.")
_BETWEEN_DICE = re.compile(r" ?[,;·•、/] ?| - |(?<=\w)-(?=\w)|(?<=[⚀-⚅*★])-| ")
_BETWEEN_CUPS = re.compile(r" ?(?:vs\.?|[v,;]) ?| ")
_BETWEEN_BIDS = re.compile("[,;、→]|-?>|(?<=[0-9][x×*个][0-9]) (?=[0-9]+[x×*个])")  # or "1x6 2x3"
_SAME_MARKS = str.maketrans("’‘ʼ`´–—−", "'''''---", "\ufeff\u200b\ufe0e\ufe0f")


def read_dice(dice: DiceLike, *, empty: bool = False, players: int = 2) -> tuple[int, ...]:
    """The sizes of the cups, from "4v4v3", "4,4,3" or a sequence.

    At least `players` cups must hold dice, and only with `empty` may any hold none.
    """
    cups: list[object]
    if isinstance(dice, str):
        text = _unbracket(_tidy(dice))
        parts = _BETWEEN_CUPS.split(text) if text else []
        cups = [int(part) if _DIGITS.fullmatch(part) else part for part in parts]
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
    if isinstance(hand, str) or _whole(hand) is not None:
        given: list[object] = [hand]
        tokens = _split_hand(rules, _unbracket(_token(hand)), dice)
    else:
        given = _items(hand, "hand", "'1 3 3 5' or (1, 3, 3, 5)")
        tokens = [_token(die) for die in given]
    check_dice(len(tokens))
    # A 9 or a 10 is a poker face only in text with no pips, so a slip in "1 2 9" is caught.
    typed = any(isinstance(part, str) for part in given)
    poker = typed and rules.sides == 6 and all(token in words.POKER for token in tokens)
    faces = [words.POKER[token] if poker else _read_face(rules, token) for token in tokens]
    for token, face in zip(tokens, faces, strict=True):
        if face is None or not 1 <= face <= rules.sides:
            raise NotationError(
                f"The hand {quote(hand)} holds {quote(token)}, which is not a face. "
                f"Write faces from 1 to {rules.sides}, as in '1 2 2'."
            )
    if dice is not None and len(faces) != dice:
        raise NotationError(f"The hand {quote(hand)} has {len(faces)} dice; this cup holds {dice}.")
    if dice is None and not faces:
        raise NotationError("The hand is empty. Write its faces, as in '1 2 2'.")
    return tuple(sorted(face for face in faces if face))


def read_action(
    rules: Rules, action: ActionLike, last: Bid | None = None, *, lowest: int = 1
) -> Action:
    """An action that exists under these rules. Text with no flag stays zhai if `last` was."""
    if isinstance(action, str):
        action = _parse_action(rules, action, last)
    if isinstance(action, Call):
        if action is EXACT and not rules.exact:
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
    text = _unbracket(_tidy(history.replace("\n", ",")))
    return [move for part in _BETWEEN_BIDS.split(text) if (move := part.strip(" '\""))]


def check_bid(rules: Rules, dice: tuple[int, ...], seat: int, last: Bid | None, bid: Bid) -> None:
    """Refuse a bid that `seat` may not make after `last`, and say what they could do."""
    steps = ladder(rules, dice)
    if fault := steps.fault(seat, last, bid):
        where = f"follow {last}" if last else "open"
        first = steps.legal(seat, last)[0]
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


def _tidy(text: str) -> str:
    """One spelling for letter case, spaces, apostrophes, dashes and full-width forms."""
    text = _RAISED_DIGIT.sub("?", text.translate(_SAME_MARKS))  # 2³ is not 23
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _unbracket(text: str) -> str:
    return text[1:-1].strip(" ,") if text[:1] + text[-1:] in ("[]", "()") else text.strip(" ,")


def _whole(value: object) -> int | None:
    if type(value) is int:  # the usual case, and far quicker to test
        return value
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def _token(value: object) -> str:
    number = _whole(value)
    return _tidy(value) if isinstance(value, str) else quote(value if number is None else number)


def _items(values: object, what: str, example: str) -> list[Any]:
    """A sequence's items, or enough of an endless one to break any limit."""
    if isinstance(values, Iterable) and not isinstance(values, bytes | Mapping | Set):
        with suppress(TypeError):  # a NumPy array with no axes
            return list(islice(values, 100 * MAX_DICE))
    raise NotationError(f"Cannot read the {what} {quote(values)}. Write {example}.")


def _split_hand(rules: Rules, text: str, dice: int | None) -> list[str]:
    tokens = _BETWEEN_DICE.split(text)
    if len(tokens) > 1 or text in words.FACES:
        return tokens
    if rules.sides < 10 or not _RUN_OF_DIGITS.fullmatch(text):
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


def _read_face(rules: Rules, word: str) -> int | None:
    if match := _NUMBERED_FACE.fullmatch(word):
        return int(match[1])
    if word in words.STARS:
        return rules.sides if rules.labels == "star" else rules.wild
    return words.FACES.get(word)


def _read_number(word: str) -> int | None:
    return int(word) if _DIGITS.fullmatch(word) else words.NUMBERS.get(word)


def _parse_action(rules: Rules, typed: str, last: Bid | None) -> Action:
    text = _PREAMBLE.sub("", _tidy(typed).rstrip(" !.?。")) if len(typed) < 200 else ""
    if text in words.CALLS:
        return words.CALLS[text]
    flag = None
    if match := _FLAGGED.fullmatch(text):
        flag, text = match[1] or match[4], match[2] or match[3]
    if flag and not (rules.zhai or (rules.has_zhai and flag in words.ZHAI)):
        raise NotationError(f"{quote(typed)}: these rules have no zhai or fei. Set zhai=true.")
    if len(text) < 5 and _RUN_OF_DIGITS.fullmatch(text):
        readings = [f"{text[:i]}x{text[i:]}" for i in range(1, len(text)) if text[i] != "0"]
        readings += [f"sum {text}"] * rules.sum_round
        if readings:
            raise NotationError(f"The bid {text} could be {' or '.join(readings)}. Write it so.")
    claim = _parse_claim(rules, text)
    if claim is None:
        raise NotationError(
            f"Cannot read the bid {quote(typed)}. Write the count and then the face, "
            "as in '5x3' or 'five threes'."
        )
    count, face = claim
    if flag in words.FEI and face == rules.wild:
        raise NotationError(f"{quote(typed)}: a bid on the wild face is always zhai. Drop the fei.")
    return Bid(count, face, flag in words.ZHAI if flag else bool(last and last.zhai))


def _parse_claim(rules: Rules, text: str) -> tuple[int, int] | None:
    """The count and face of a bid's tidied text."""
    if match := _SUM.fullmatch(text):
        total = _read_number(match[1])
        return None if total is None else (total, SUM)
    for cut in range(len(text) - 1, 0, -1):  # the longest count wins: "twenty one sixes"
        count = _read_number(text[:cut])
        if count is None or _MID_WORD.match(text, cut - 1):
            continue
        word = _AROUND_FACE.sub("", text[cut:].strip())
        if word in words.FACELESS:
            return count, ENS
        # "3x9" is more often nine threes back to front than three poker nines.
        if (
            rules.sides == 6
            and word in words.POKER
            and (rules.labels == "poker" or not word.isdigit())
        ):
            return count, words.POKER[word]
        face = _read_face(rules, word)
        if face == 0:  # which must not pass for ENS
            raise _no_such_face(rules, face)
        if face is not None:
            return count, face
    return None


def _no_such_face(rules: Rules, face: int) -> NotationError:
    poker = rules.sides == 6 and face in (9, 10)
    hint = f" For poker dice, write '{words.NAMES[face]}s' or set labels=poker." if poker else ""
    return NotationError(
        f"There is no face {quote(face)} on dice with {rules.sides} sides. "
        f"A bid gives the count first, then the face.{hint}"
    )


def _checked(rules: Rules, bid: Bid, last: Bid | None, lowest: int) -> Bid:
    """The bid with plain integers and its proper flag, if these rules have such a bid."""
    count, face = _whole(bid.count), _whole(bid.face)
    if count is None or face is None or count < lowest:
        raise NotationError(f"{quote(bid)} needs a whole count of {lowest} or more, and a face.")
    if count >= 2**63:
        raise NotationError(f"The count {quote(count)} is beyond any table. Use a smaller one.")
    if not SUM <= face <= rules.sides:
        raise _no_such_face(rules, face)
    if face == ENS and not rules.faceless:
        raise NotationError(f"'{bid}' names no face. Name one, or set faceless=true.")
    if face == SUM and not rules.sum_round:
        raise NotationError(f"'{bid}' needs the sum round. Name a face, or set sum_round=true.")
    if face == rules.wild and not rules.wild_bids:
        wilds = face_in_words(rules, face)
        raise NotationError(
            f"Nobody bids on {wilds} here. Name another face, or set wild_bids=true."
        )
    if bid.zhai and (not rules.has_zhai or face == SUM):
        raise NotationError(f"'{bid}' cannot be zhai under these rules. Drop the flag.")
    return Bid(count, face, bool(bid.zhai) or must_be_zhai(rules, face, last))
