"""A table's rules as one value. Every variant is a setting of the same options."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal, TypeAlias

from liarsolve.errors import RulesError, quote, suggest
from liarsolve.game.options import OPTIONS, read_house, read_value
from liarsolve.game.presets import ALIASES, PALIFICO, PRESETS
from liarsolve.lazy import lazy

Penalty: TypeAlias = Literal["loser", "winners", "difference", "difference_or_one"] | None


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """The rules of a game. Start from `Rules.preset`; `print` gives them in plain words.

    `name` is the preset they started from. It is a label, and plays no part in equality.
    """

    name: str = dataclasses.field(default="chuiniu", compare=False)
    start_dice: int = 5
    sides: int = 6
    labels: Literal["pips", "poker", "star"] = "pips"
    wild: int | None = 1
    wild_bids: bool = True
    wild_opens: bool = True
    wild_rank: Literal["natural", "highest", "before_double", "after_double", "over_half"] = (
        "natural"
    )
    wilds_off: Literal["never", "opening", "any"] = "never"
    faceless: bool = False
    trappe: bool = False
    special_cups: bool | Literal["bonus"] = False
    min_count: int = 1
    high_opening: bool = False
    open_on_wild: int = 0
    open_without_wilds: int = 1
    open_with_wilds: int = 2
    order: Literal["count", "face", "both", "either"] = "count"
    count_rises: bool = False
    zhai: bool = False
    fei: bool = True
    fixed_face: bool = False
    sum_round: bool = True
    palifico: bool = False
    exact: Literal["regain", "bidder", "others"] | None = None
    penalty: Penalty = "loser"
    lives: int | None = None
    opens: Literal["loser", "winner", "after_loser"] = "loser"

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", _preset_name(self.name))
        for key in OPTIONS:
            object.__setattr__(self, key, read_value(key, getattr(self, key)))
        for contradiction in _contradictions(self):
            raise RulesError(contradiction)

    @staticmethod
    def preset(name: str, /, **house: object) -> "Rules":
        """A named game, with any house rules: `Rules.preset("chuiniu", wild=None)`."""
        return named_rules(name).replace(**house)

    def replace(self, /, **house: object) -> "Rules":
        """These rules with options changed. A wild top face stays on top if `sides` changes."""
        changes = read_house(house.items())
        if self.wild == self.sides and "sides" in changes:
            changes.setdefault("wild", changes["sides"])
        return dataclasses.replace(self, **changes) if changes else self

    def to_dict(self) -> dict[str, Any]:
        """The name and every option, ready for JSON."""
        return dataclasses.asdict(self)

    @staticmethod
    def from_dict(data: Mapping[str, object]) -> "Rules":
        """The inverse of `to_dict`. An option that is left out is the named preset's."""
        if not isinstance(data, Mapping) or "name" not in data:
            raise RulesError(f"Rules need a name and options by key, not {quote(data)}.")
        house = read_house(item for item in data.items() if item[0] != "name")
        return Rules.preset(_preset_name(data["name"]), **house)

    @property
    def house(self) -> dict[str, Any]:
        """The options that differ from the preset's."""
        base = _preset(self.name)
        changed = {key for key in OPTIONS if getattr(self, key) != getattr(base, key)}
        if base.wild == base.sides != self.sides:
            changed.add("wild")  # or else it would follow the sides
        return {key: getattr(self, key) for key in OPTIONS if key in changed}

    @property
    def title(self) -> str:
        """One line that identifies these rules: `chuiniu (wild=none)`."""
        house = ", ".join(f"{key}={value}".lower() for key, value in self.house.items())
        return f"{self.name} ({house})" if house else self.name

    @lazy
    def faces(self) -> tuple[int, ...]:
        """The faces that a bid may name, lowest rank first."""
        faces = [face for face in range(1, self.sides + 1) if self.wild_bids or face != self.wild]
        if self.wild_rank != "natural":
            faces.sort(key=lambda face: face == self.wild)
        return tuple(faces)

    @lazy
    def has_zhai(self) -> bool:
        """Whether some bids count no wilds: by choice, or because `wilds_off` has struck."""
        return self.zhai or wilds_go_off(self)

    @property
    def drops(self) -> Penalty:
        """The penalty in force. With lives it is always the loser who pays, with one of them."""
        return "loser" if self.lives else self.penalty

    @lazy
    def in_palifico(self) -> "Rules":
        """The rules of a palifico round of this game."""
        return self.replace(**PALIFICO)

    def __str__(self) -> str:
        from liarsolve.game.plain_words import describe

        return describe(self)

    def __repr__(self) -> str:
        house = "".join(f", {key}={value!r}" for key, value in self.house.items())
        return f"Rules.preset({self.name!r}{house})"


def named_rules(name: str) -> Rules:
    """The preset that goes by this name, however it is typed."""
    return _preset(_preset_name(name))


def is_palifico(rules: Rules) -> bool:
    """Whether these are the rules in force in a palifico round."""
    return rules.fixed_face and rules.wild is None


def wilds_double(rules: Rules) -> bool:
    """Whether a bid on the wild face ranks with twice as many of another."""
    return rules.wild in rules.faces and rules.wild_rank not in ("natural", "highest")


def wilds_go_off(rules: Rules) -> bool:
    """Whether the bid that `wilds_off` names can be made at all."""
    sayable = rules.wilds_off == "any" or (rules.wilds_off == "opening" and rules.wild_opens)
    return sayable and rules.wild in rules.faces


def _preset_name(name: object) -> str:
    key = unicodedata.normalize("NFKC", name).strip().casefold() if isinstance(name, str) else ""
    if key not in PRESETS:
        key = re.sub(r"[\s'’‘ʼ`\u0301_-]", "", key)  # as in "liar's dice"
    key = ALIASES.get(key, key)
    if key not in PRESETS:
        raise RulesError(f"There is no preset called {quote(name)}. {suggest(key, PRESETS)}")
    return key


@cache
def _preset(name: str) -> Rules:
    return Rules(name=name, **PRESETS[name])


def _contradictions(rules: Rules) -> Iterator[str]:
    if rules.wild is not None and rules.wild > rules.sides:
        yield f"wild={rules.wild} is not on a die with {rules.sides} sides. Lower it, or use none."
    if rules.labels == "poker" and rules.sides != 6:
        yield "Poker dice have six sides. Set sides=6 or labels=pips."
    if rules.order != "count":
        repeats = "bids could repeat" if rules.order == "face" else "a raise has two meanings"
        if rules.faceless:
            yield "faceless needs order=count, as ens has no face to rank. Change one of them."
        if rules.zhai:
            yield f"With zhai and order={rules.order}, {repeats}. Set order=count or zhai=false."
    if rules.order == "face" and wilds_double(rules):
        yield (
            f"With wild_rank={rules.wild_rank} and order=face, bids could repeat. "
            "Set order=both, so that the face may not fall, or wild_rank=natural."
        )
    if wilds_go_off(rules) and rules.zhai:
        yield "zhai and wilds_off both turn wilds off. Keep zhai and set fei=false, or drop zhai."
    if wilds_go_off(rules) and rules.faceless:
        yield "Ens always counts wilds, so they cannot go off. Change faceless or wilds_off."
    for key in "open_on_wild", "open_without_wilds", "open_with_wilds":
        if not rules.high_opening and getattr(rules, key) != getattr(Rules, key):
            yield f"{key} is a part of high_opening. Set high_opening=true too."
    if rules.zhai and rules.wild is None:
        yield "zhai turns wilds off, so it needs a wild face. Set zhai=false too."
    if rules.zhai and wilds_double(rules):
        yield f"zhai and wild_rank={rules.wild_rank} both price a bid on wilds. Change one of them."
    for one, other in (
        ("faceless", "zhai"),
        ("faceless", "special_cups"),
        ("trappe", "special_cups"),
    ):
        if getattr(rules, one) and getattr(rules, other):
            yield f"{one} and {other} count a cup in different ways. Turn one of them off."
    if rules.special_cups and rules.start_dice < 2:
        yield "special_cups needs a full cup of two dice or more. Raise start_dice."
    if rules.exact and rules.drops == "winners":
        yield "An exact call risks a die, but with penalty=winners that is a prize. Set exact=none."
