"""What a phrase says: "5x3", "dos trenes", "[Call]". Whether it may be said is not asked here."""

import re
from collections.abc import Iterable

from liarsolve.errors import NotationError, quote
from liarsolve.game import words
from liarsolve.game.bids import CALL, ENS, EXACT, SUM, Action, Bid
from liarsolve.game.rules import Rules, is_palifico


def _any_of(choices: Iterable[str], *, whole: bool = False) -> str:
    """A pattern that tries the longest first. With `whole`, a word must end there."""
    ends = {choice: "(?![a-z])" if whole and len(choice) > 1 else "" for choice in choices}
    return "|".join(re.escape(word) + ends[word] for word in sorted(ends, key=len, reverse=True))


DIGITS = re.compile("[0-9]{1,18}")
RUN_OF_DIGITS = re.compile("[0-9]{2,}")
_FLAG = _any_of(words.ZHAI + words.FEI)
_FLAGGED = re.compile(rf"({_FLAG}) ?(.+)|(.+?) ?\(?({_FLAG})\)?")
_PREAMBLE = re.compile(f"({_any_of(words.PREAMBLES, whole=True)}):? ?")
_SUM = re.compile(f"({_any_of(words.SUMS)}) ?(.+)")
_MID_WORD = re.compile("[0-9]{2}|[a-z]{2}")
_DICE_JOIN = "d(?= ?[0-9])"  # 2d6 is two sixes, but "un deux" is not "un d eux"
_FACE_PART = re.compile(
    f"(?:(?!{_any_of(words.FACELESS)})({_any_of(words.JOINS, whole=True)}|{_DICE_JOIN}) ?)?"
    f"(.+?)(?: ?(?:{_any_of(words.TAILS)}))?"
)
_NUMBERED_FACE = re.compile(f"({DIGITS.pattern})({_any_of(words.ENDINGS)})?")
_NO_BRACKETS = str.maketrans("[]¡¿", "    ")
_TAGGED_BID = re.compile(r"\[bid\]?:? ?([0-9]+)[, ]+([0-9]+)(?![0-9]| ?[a-z'])\]?")
_SHORT_BID = re.compile("([0-9][-x×*个個][0-9]+) (?=[0-9]+[-x×*个個]|liar$)")
_BETWEEN_BIDS = re.compile(r"[,;、→]|-?>| (?=\[(?:bid|call))")
_DICE_THEN_BIDS = re.compile("(?:[0-9]+ )+[0-9]+-[0-9]+")
_HOW_TO_BID = "Write the count and then the face, as in '5x3' or 'five threes'"


def parse_action(rules: Rules, typed: str, last: Bid | None) -> Action:
    """The bid or call in a text. A bid with no flag is zhai if `last` was."""
    text, said = _bare(typed) if len(typed) < 200 else ("", [])
    if text in words.CALLS:
        return words.CALLS[text]
    flag = None
    if match := _FLAGGED.fullmatch(text):
        flag, text = match[1] or match[4], match[2] or match[3]
    if flag and not (rules.zhai or (rules.has_zhai and flag in words.ZHAI)):
        if is_palifico(rules):
            raise NotationError(f"{quote(typed)}: a palifico round has no zhai or fei. Drop it.")
        raise NotationError(f"{quote(typed)}: these rules have no zhai or fei. Set zhai=true.")
    if len(text) < 5 and RUN_OF_DIGITS.fullmatch(text):
        readings = [f"{text[:i]}x{text[i:]}" for i in range(1, len(text)) if text[i] != "0"]
        if rules.sum_round:
            readings.append(f"sum {text}")
        if readings:
            raise NotationError(f"The bid {text} could be {' or '.join(readings)}. Write it so.")
    claim = _parse_claim(rules, text, said)
    if claim is None:
        raise NotationError(_what_to_write(rules, typed, text))
    count, face = claim
    if flag in words.FEI and face == rules.wild:
        raise NotationError(f"{quote(typed)}: a bid on the wild face is always zhai. Drop the fei.")
    return Bid(count, face, flag in words.ZHAI if flag else bool(last and last.zhai))


def is_call(typed: str) -> bool:
    """Whether the text is a call of either kind, under any rules."""
    return len(typed) < 200 and _bare(typed)[0] in words.CALLS


def split_moves(history: str) -> list[str]:
    """The text of each move, from "1x6, 2x3", OpenSpiel's "1-6 2-3" or "[Bid] 1 6 [Bid] 2 3"."""
    text = _TAGGED_BID.sub(r",\1x\2,", words.tidy(history.replace("\n", ",")))
    moves: list[str] = []
    for part in _BETWEEN_BIDS.split(_SHORT_BID.sub(r"\1,", unbracket(text))):
        move = part.strip(" '\"")
        # "5, 4s" is one bid, but "5, 4" might as well be two.
        if moves and _is_count(_bare(moves[-1])[0]) and _is_only_a_face(move):
            moves[-1] += f", {move}"
        elif move:
            moves.append(move)
    return moves


def read_face(rules: Rules, word: str) -> int | None:
    """The face that a tidy word names, whether or not these dice have it."""
    if match := _NUMBERED_FACE.fullmatch(word):
        return int(match[1])
    if word in words.STARS:
        return rules.sides if rules.labels == "star" else rules.wild
    return words.FACES.get(word)


def no_such_face(rules: Rules, face: int) -> NotationError:
    """The refusal of a bid on a face that these dice lack."""
    poker = rules.sides == 6 and face in (9, 10)
    hint = f" For poker dice, write '{words.NAMES[face]}s' or set labels=poker." if poker else ""
    return NotationError(
        f"There is no face {quote(face)} on dice with {rules.sides} sides. "
        f"A bid gives the count first, then the face.{hint}"
    )


def unbracket(text: str) -> str:
    """A list's text without its brackets, or commas at its ends."""
    return text[1:-1].strip(" ,") if text[:1] + text[-1:] in ("[]", "()") else text.strip(" ,")


def _bare(typed: str) -> tuple[str, list[str]]:
    """The tidy text without brackets, stops and preambles, and those preambles."""
    text, said = " ".join(words.tidy(typed).translate(_NO_BRACKETS).split()).rstrip(" !.?。"), []
    while match := _PREAMBLE.match(text):
        text = text[match.end() :].lstrip(": ")
        said.append(match[1])
    return unbracket(text) if text.startswith("(") else text, said


def _is_count(word: str) -> bool:
    return bool(DIGITS.fullmatch(word)) or word in words.NAMES.values()


def _is_only_a_face(word: str) -> bool:
    match = _NUMBERED_FACE.fullmatch(word)
    return bool(match[2]) if match else word in words.FACES and word not in words.NUMBERS


def _parse_claim(rules: Rules, text: str, said: list[str]) -> tuple[int, int] | None:
    """The count and face of a bid's bare text."""
    if match := _SUM.fullmatch(text):
        totals = _numbers(match[2])
        return (_settle(text, totals, SUM, [*said, match[1]]), SUM) if totals else None
    for cut in range(len(text) - 1, 0, -1):  # the longest count wins: "twenty one sixes"
        counts = _numbers(text[:cut])
        if not counts or _MID_WORD.match(text, cut - 1):
            continue
        parts = _FACE_PART.fullmatch(text[cut:].strip())
        join, word = parts.groups("") if parts else ("", "")
        if (face := _named_face(rules, word)) is not None:
            clues = [*said, join, word.lstrip("0123456789")]
            return _settle(text, counts, face, clues), face
    return None


def _named_face(rules: Rules, word: str) -> int | None:
    if word in words.FACELESS:
        return ENS
    # "3x9" is more often nine threes back to front than three poker nines.
    if rules.sides == 6 and word in words.POKER and (rules.labels == "poker" or not word.isdigit()):
        return words.POKER[word]
    face = read_face(rules, word)
    if face == 0:  # which must not pass for ENS
        raise no_such_face(rules, face)
    return face


def _numbers(word: str) -> dict[str, int]:
    """The number in each language that has the word."""
    if DIGITS.fullmatch(word):
        return {"digits": int(word)}
    return words.NUMBERS.get(word.replace("-", " "), {})


def _settle(text: str, counts: dict[str, int], face: int, clues: list[str]) -> int:
    """The count. Where languages differ over it, a word that only one of them has decides."""
    if len(readings := set(counts.values())) > 1:
        spoken = [languages for clue in clues if len(languages := words.languages_of(clue)) == 1]
        readings = {count for name, count in counts.items() if {name} in spoken}
    if len(readings) != 1:
        both = " or ".join(f"{Bid(n, face)} in {name.title()}" for name, n in counts.items())
        raise NotationError(f"The bid {quote(text)} could be {both}. Write the count in digits.")
    return readings.pop()


def _what_to_write(rules: Rules, typed: str, text: str) -> str:
    """Help with a text that cannot be read, for the kind of move that it comes closest to."""
    from difflib import get_close_matches

    how_to_call = "say 'call'"
    if rules.exact:
        how_to_call += ", or 'exact' to claim it is exactly right"
    first, _, rest = text.partition(" ")
    if words.CALLS.get(first) is EXACT and any(map(_numbers, re.split("[-x ]", rest))):
        return (
            f"{quote(typed)} could be the bid {quote(rest)}, which means at least so many, or the "
            "exact call. Write one alone. For the odds of exactly a count, set exactly."
        )
    if _DICE_THEN_BIDS.fullmatch(text):
        return f"{quote(typed)} starts with dice, as OpenSpiel's states do. Give the bids alone."
    if any(map(str.isdigit, text)) and first not in words.CALLS:
        return f"Cannot read the bid {quote(typed)}. {_HOW_TO_BID}."
    named = [word for word in re.findall(r"\w+", text) if word in words.CALLS]
    if near := named or get_close_matches(text, words.CALLS, 1, 0.7):
        allowed = rules.exact or words.CALLS[near[0]] is CALL
        guess = f" Did you mean '{near[0]}'?" if allowed else ""
        return f"Cannot read the call {quote(typed)}.{guess} To doubt the last bid, {how_to_call}."
    return f"Cannot read the bid {quote(typed)}. {_HOW_TO_BID}. To doubt a bid, say 'call'."
