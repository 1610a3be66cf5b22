"""The options of a set of rules: what each means, and which values it takes."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple

from liarsolve.errors import RulesError, quote, suggest
from liarsolve.game.limits import MAX_DICE, MAX_LIVES, MAX_SIDES


class Option(NamedTuple):
    meaning: str
    choices: tuple[bool | str | None, ...] = (True, False)
    numbers: range = range(0)

    @property
    def allowed(self) -> str:
        """The values, as a user types them."""
        span = [f"{self.numbers[0]} to {self.numbers[-1]}"] if self.numbers else []
        *rest, last = span + [spell(choice) for choice in self.choices]
        return f"{', '.join(rest)} or {last}" if rest else last


_OVER_PLAYERS = range(-9, 21)

OPTIONS = {
    "start_dice": Option("Dice in a full cup", (), range(1, MAX_DICE + 1)),
    "sides": Option("Sides of a die", (), range(2, MAX_SIDES + 1)),
    "labels": Option("How faces are printed", ("pips", "poker", "star")),
    "wild": Option("The face that counts as every other", (None,), range(1, MAX_SIDES + 1)),
    "wild_bids": Option("The wild face may be bid"),
    "wild_opens": Option("The wild face may be the opening bid"),
    "wild_rank": Option(
        "Where a bid on the wild face ranks",
        ("natural", "highest", "before_double", "after_double", "over_half"),
    ),
    "wilds_off": Option(
        "Which bid on the wild face ends its wildness for the round", ("never", "opening", "any")
    ),
    "faceless": Option("A bid may name no face (ens)"),
    "trappe": Option("A cup of exactly 1, 2, ..., k counts k + 1 for every face"),
    "special_cups": Option(
        "A full cup counts extra if it all matches and, unless bonus, 0 if it all differs",
        (True, False, "bonus"),
    ),
    "min_count": Option("The lowest count of any bid", (), range(1, MAX_DICE + 1)),
    "high_opening": Option("The opening count is at least the number of players plus a little"),
    "open_on_wild": Option("What high_opening adds for the wild face", (), _OVER_PLAYERS),
    "open_without_wilds": Option("What it adds for a bid that counts no wilds", (), _OVER_PLAYERS),
    "open_with_wilds": Option("What it adds for a bid that counts wilds", (), _OVER_PLAYERS),
    "order": Option("What counts as a raise", ("count", "face", "both", "either")),
    "count_rises": Option("Every raise adds to the count"),
    "zhai": Option("A bid may be zhai, and then counts no wilds"),
    "fei": Option("Doubling the count leaves zhai"),
    "fixed_face": Option("Only a player with one die may change the face"),
    "sum_round": Option("With one die each, bids are on the sum"),
    "palifico": Option("A first drop to one die starts a round with a fixed face and no wilds"),
    "exact": Option("What a right exact call earns", (None, "regain", "bidder", "others")),
    "penalty": Option(
        "Who drops dice after a call", ("loser", "winners", "difference", "difference_or_one", None)
    ),
    "lives": Option(
        "Cups stay full, and so many losses put a player out", (None,), range(1, MAX_LIVES + 1)
    ),
    "opens": Option("Who opens after a call", ("loser", "winner", "after_loser")),
}

_YES = ("true", "yes", "on", "1")
_NO = ("false", "no", "off", "0", "none", "null")
_AS_SWITCH = {("exact", True): "regain", ("wilds_off", True): "any", ("wilds_off", False): "never"}


def spell(value: object) -> str:
    """An option's value as a user types it."""
    return str(value).lower()


def read_key(key: object, also: Iterable[str] = ()) -> str:
    """The option that `key` names, in any letter case. `also` are more keys to suggest."""
    name = re.sub(r"[-\s]+", "_", key.strip().lower()) if isinstance(key, str) else None
    if name is None or name not in OPTIONS:
        hint = (
            'Did you mean labels="poker"?' if name == "poker" else suggest(name, [*also, *OPTIONS])
        )
        raise RulesError(f"There is no rule called {quote(key)}. {hint}")
    return name


def read_value(key: str, value: object) -> Any:
    """The value of option `key`, given as itself or as text."""
    option = OPTIONS[key]
    if getattr(value, "shape", None) == ():  # a NumPy scalar
        value = value.item()  # type: ignore[attr-defined]
    if isinstance(value, Integral) and not isinstance(value, bool):
        word = str(value) if abs(int(value)) <= MAX_DICE else ""
    else:
        word = spell(value).strip() if isinstance(value, str | bool | None) else ""
    if re.fullmatch("[-+]?[0-9]{1,4}", word) and int(word) in option.numbers:
        return int(word)
    word = re.sub(r"[-\s]+", "_", word)
    if word in _YES + _NO:
        word = _AS_SWITCH.get((key, word in _YES), word)
    for choice in option.choices:
        if word in (_YES if choice is True else (choice,) if choice else _NO):
            return choice
    raise RulesError(f"The rule {key} cannot be {quote(value)}. Use {option.allowed}.")


def read_house(house: Iterable[tuple[object, object]]) -> dict[str, Any]:
    """Checked options from (key, value) pairs, in which no key may have two values."""
    options: dict[str, Any] = {}
    for typed_key, typed_value in house:
        key = read_key(typed_key)
        value = read_value(key, typed_value)
        if options.setdefault(key, value) != value:
            raise RulesError(f"The rule {key} is given twice, with different values. Keep one.")
    return options
