"""Words that several charts and the explorer share."""

from typing import TYPE_CHECKING

from liarsolve import __version__
from liarsolve.game import Rules
from liarsolve.game.ladder import is_sum_round
from liarsolve.game.notation import face_in_words, show_dice
from liarsolve.game.rulings import with_rulings
from liarsolve.game.words import NAMES
from liarsolve.reports.provenance import losing_note
from liarsolve.solutions.wording import show_error

if TYPE_CHECKING:
    from liarsolve.solutions.solved import SolvedRound

ONE_EQUILIBRIUM = "Other strategies may be just as good, and look different."


def rules_note(rules: Rules, dice: tuple[int, ...] = (), *, match: bool = False) -> str:
    wild = "nothing wild" if rules.wild is None else f"{face_in_words(rules, rules.wild)} wild"
    said = is_sum_round(rules, dice) or (rules.fixed_face and rules.wild is None)
    game = rules.title if said else f"{rules.title}, {wild}"
    return f"Rules: {with_rulings(game, rules, dice, match=match)}."


def version_note(version: str = __version__) -> str:
    return f"liarsolve {version}."


def solution_note(solution: "SolvedRound") -> str:
    """The rules and the error, in one line."""
    s = solution
    locked = ", with some play fixed" if s.locked else ""
    gain = show_error(in_hundred(s, s.exploitability))
    return (
        f"{rules_note(s.rules, s.dice)} Dice: {show_dice(s.dice)}, played to win the {s.goal}"
        f"{locked}. An opponent who knows this strategy gains at most {gain} {hundredths(s)}, "
        f"averaged over the seats (exploitability {show_error(s.exploitability)}). "
        f"{version_note(s.version)}"
    )


def in_hundred(solution: "SolvedRound", gain: float) -> float:
    """A gain in value as `hundredths` of the gap between losing the round and not losing it."""
    seats = len(solution.dice)
    return 100 * gain * (seats - 1) / seats


def hundredths(solution: "SolvedRound") -> str:
    """The unit of `in_hundred`. In a match, some losses cost more than others."""
    return "rounds in 100" if solution.goal == "round" else "percent of the round's stakes"


def seed_note(solution: "SolvedRound") -> str:
    """A warning for whoever would quote a single solution's play."""
    losing = "" if solution.bounds else f"{losing_note(solution)} "
    return losing + ONE_EQUILIBRIUM


def game_name(rules: Rules) -> str:
    spelt = {"liarsdice": "Liar's dice", "taenkeboks": "Tænkeboks", "openspiel": "OpenSpiel"}
    return spelt.get(rules.name, rules.name.capitalize())


def round_name(solution: "SolvedRound") -> str:
    on_sum = " (sum round)" if is_sum_round(solution.rules, solution.dice) else ""
    return f"{game_name(solution.rules)} {show_dice(solution.dice)}{on_sum}"


def seat_name(seat: int) -> str:
    places = "second", "third", "fourth", "fifth", "sixth"
    return f"the {places[seat - 1]} player" if seat else "the opener"


def table_in_words(dice: tuple[int, ...]) -> str:
    """What "5v5" stands for."""
    players = f"{NAMES[len(dice)].capitalize()} players"
    if len(set(dice)) == 1:
        return f"{players} with {dice_count(dice[0])} each"
    return f"{players} with {cups_in_words(dice)}, opener first"


def cups_in_words(dice: tuple[int, ...]) -> str:
    return f"{', '.join(map(str, dice[:-1]))} and {dice[-1]} dice"


def dice_count(dice: int) -> str:
    return f"{dice} {'die' if dice == 1 else 'dice'}"
