"""Check a solution file's certificate with nothing of the solver's.

    python benchmarks/check.py round.liar

Each file gets a best response in plain NumPy and a play-out with real rolls. Both read it with
`np.load` and `json`, and use this script's own rules for taenkeboks and chuiniu. The best response
tries every legal bid at every turn, and settles each call from a table of all deals.

A file's fallback plays only once the hand itself, or two other seats, have left the plan. No lone
deviator brings that about, so it is checked only to be legal. --strategy tests that reasoning:
fresh solves get a best response that sees only `Solution.strategy`, fallback and all. That is the
one place where liarsolve is imported. The exit status is 1 if any check disagrees.
"""

import argparse
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bid = tuple[int, int]  # count and face
ENS, SUM = 0, -1
CERTAIN = 2**15
VERSIONS = 1, 2, 3
ROUNDING = 1e-9
ROLLS = 1_000_000
MOST_DEALS = 20_000_000
STRATEGY_GAMES = [("chuiniu", (2, 1)), ("chuiniu", (2, 2))]

# The house rules that this script does not know must be at these settings.
PLAIN = {
    "wild_opens": True,
    "wild_rank": "natural",
    "special_cups": False,
    "high_opening": False,
    "order": "count",
    "zhai": False,
    "fixed_face": False,
    "exact": None,
}
# Files leave these out where they are at their defaults.
LATER = {"count_rises": False, "wilds_off": "never"}
# These it follows, or they do not bear on such a round. A rule that is in no list is refused.
READ = {
    *("name", "start_dice", "sides", "labels", "wild", "wild_bids", "faceless", "trappe"),
    *("min_count", "open_on_wild", "open_without_wilds", "open_with_wilds", "fei", "sum_round"),
    *("palifico", "penalty", "lives", "opens"),
}


class Finding(NamedTuple):
    check: str
    claimed: str
    found: str
    agrees: bool


class Round:
    """The rules. Bids are numbered upwards, and the call comes after them."""

    def __init__(self, rules: dict[str, Any], dice: Iterable[int]) -> None:
        others = {key: value for key, value in (LATER | rules).items() if key not in READ}
        if others != PLAIN | LATER:
            raise ValueError("only the rules of taenkeboks and chuiniu are known here")
        self.rules, self.dice = rules, tuple(dice)
        self.seats, sides = len(self.dice), rules["sides"]
        self.title = f"{rules['name']} {'v'.join(map(str, self.dice))}"
        self.faces = [f for f in range(1, sides + 1) if rules["wild_bids"] or f != rules["wild"]]
        if rules["sum_round"] and max(self.dice) == 1:
            self.bids = [(count, SUM) for count in range(self.seats, self.seats * sides + 1)]
        else:
            top = sum(cup + (rules["trappe"] and cup <= sides) for cup in self.dice)
            counts = range(min(rules["min_count"], top), top + 1)
            self.bids = list(product(counts, [ENS] * rules["faceless"] + self.faces))
        self.call = len(self.bids)
        self.names = [
            {ENS: f"{count} ens", SUM: f"sum {count}"}.get(face, f"{count}x{face}")
            for count, face in self.bids
        ] + ["call"]
        self.hands, self.priors = [], []
        for cup in self.dice:
            rolls = Counter(tuple(sorted(r)) for r in product(range(1, sides + 1), repeat=cup))
            self.hands.append(np.array(sorted(rolls)))
            self.priors.append(np.array([rolls[hand] / sides**cup for hand in sorted(rolls)]))
        self._deals, self._stakes = cache(self._list_deals), cache(self._list_stakes)

    def count(self, cups: list[Array], face: int) -> Any:
        """What the lifted cups show. Each array's last axis runs over a cup's sorted dice."""
        if face == SUM:
            return sum(cup.sum(axis=-1) for cup in cups)
        if face == ENS:
            return reduce(np.maximum, [self.count(cups, named) for named in self.faces])
        total = 0
        for cup in cups:
            size = cup.shape[-1]
            staircase = self.rules["trappe"] & (cup == np.arange(1, size + 1)).all(axis=-1)
            matches = ((cup == face) | (cup == self.rules["wild"])).sum(axis=-1)
            total = total + np.where(staircase, size + 1, matches).astype(np.int8)
        return total

    def pay(self, seat: int, caller: int, true: Array) -> Array:
        """The loser scores -1, and the others share +1."""
        loser = np.where(true, caller, (caller - 1) % self.seats)
        return np.where(loser == seat, -1, 1 / (self.seats - 1))

    def showdown(self, seat: int, caller: int, bid: int, chances: Array) -> Any:
        """What the call is worth to each of the seat's hands, given the others' `joint` reach."""
        stakes = self._stakes(seat, caller, bid)
        if self.seats > 2:
            chances = np.bincount(self._deals(seat, self.bids[bid][1])[1], chances)
        return chances @ stakes

    def _list_deals(self, seat: int, face: int) -> tuple[Array, Array]:
        """The count by [the others' deal, own hand].

        Past two seats, equal rows are listed once, with the row that each deal has.
        """
        grid = np.ix_(*(range(len(hands)) for hands in self.hands))
        counts = self.count([hands[at] for hands, at in zip(self.hands, grid, strict=True)], face)
        counts = np.moveaxis(counts, seat, -1).reshape(-1, len(self.hands[seat]))
        if self.seats == 2:
            return counts, np.arange(len(counts))
        rows, row_of_deal = np.unique(counts, axis=0, return_inverse=True)
        return rows, row_of_deal.ravel()

    def _list_stakes(self, seat: int, caller: int, bid: int) -> Array:
        count, face = self.bids[bid]
        return self.pay(seat, caller, self._deals(seat, face)[0] >= count)


def joint(reach: list[Array], seat: int) -> Array:
    """The chance of each deal to the other seats."""
    return reduce(np.multiply.outer, reach[:seat] + reach[seat + 1 :]).ravel()


class Plan:
    """A stored strategy. Node None is outside its tree, where it calls."""

    def __init__(self, archive: Any, name: str, call: int) -> None:
        self.weights, self.answers = archive[f"{name}/weights"], archive[f"{name}/answers"]
        self.children: list[dict[int, int]] = [{} for _ in self.weights]
        self.call = call
        self.barred, self.instead = (archive.get(f"dominated/{n}") for n in ("barred", "instead"))
        links = zip(archive[f"{name}/parent"], archive[f"{name}/action"], strict=True)
        for node, (parent, action) in enumerate(links):
            if node:
                self.children[parent][int(action)] = node

    def policy(self, node: int | None, hands: int, seat: int, last: int) -> dict[int, Array]:
        policy = {self.call: np.ones(hands)}
        if node is not None and (children := self.children[node].items()):
            policy = {action: self.weights[child, :hands] / CERTAIN for action, child in children}
        if (np.sum(list(policy.values()), axis=0) != 1).any():
            raise ValueError("some probabilities do not sum to 1")
        if self.barred is None or last < 0 or not self.barred[seat, last].any():
            return policy
        instead, played = self.instead[seat, last, :hands], defaultdict(lambda: np.zeros(hands))
        for action, row in policy.items():
            moved = row * self.barred[seat, last, 0 if action == self.call else 2, :hands]
            played[action] += row - moved
            for other in set(instead[moved > 0].tolist()):
                played[other] += moved * (instead == other)
        return played

    def simply_calls(self, seat: int, bid: int) -> bool:
        """Whether every hand calls this bid outside the tree."""
        return self.barred is None or not self.barred[seat, bid, 0].any()

    def after(self, node: int | None, bid: int) -> int | None:
        if node is None:
            return None
        children = self.children[node]
        return children.get(bid) or children.get(self.answers[node, bid])


def read(path: Path) -> tuple[dict[str, Any], Round, list[Plan]]:
    """A file's header, its round, and each seat's plan."""
    with np.load(path) as archive:
        header = json.loads(archive["header.json"])
        if header["format_version"] not in VERSIONS:
            raise ValueError("its format is of a later version")
        game = Round(header["rules"], header["dice"])
        if header["goal"] != "round" or header["locked"] or header["actions"] != game.names:
            raise ValueError("it is not a plain round, with the usual bids and no locks")
        plans = [Plan(archive, f"plan{n}", game.call) for n in range(len(header["plans"]))]
        if header["format_version"] > 1 and header["fallback"]:
            check_fallback(game, archive["fallback"])
    return header, game, [plans[seat % len(plans)] for seat in range(game.seats)]


def check_fallback(game: Round, moves: Array) -> None:
    """`moves` are by [seat, last bid, hand], and the final row of each seat is its opening."""
    replies, openings = moves[:, :-1], moves[0, -1]
    higher = (replies > np.arange(game.call)[:, None]) & (replies <= game.call)
    if not higher.all() or not ((openings >= 0) & (openings < game.call)).all():
        raise ValueError("the fallback makes an illegal move")


def best_response(game: Round, plan: Any, seat: int, root: Any = 0) -> float:
    """The most that the seat can earn against the plan, by trying everything."""

    def worth(node: Any, turn: int, last: int, reach: list[Array], seen: dict[Any, Array]) -> Any:
        actor = turn % game.seats
        if actor == seat:
            chances, seen = joint(reach, seat), {}
            options = [game.showdown(seat, seat, last, chances)] if turn else []
            for bid in range(last + 1, game.call):
                then = plan.after(node, bid)
                if then is None and plan.simply_calls((seat + 1) % game.seats, bid):
                    options.append(game.showdown(seat, (seat + 1) % game.seats, bid, chances))
                else:
                    options.append(worth(then, turn + 1, bid, reach, seen))
            return np.max(options, axis=0)
        total = np.zeros(len(reach[seat]))
        for action, row in plan.policy(node, len(reach[actor]), actor, last).items():
            if action <= last or (action == game.call and not turn):
                raise ValueError("the strategy makes an illegal move")
            after = [*reach[:actor], reach[actor] * row, *reach[actor + 1 :]]
            if action == game.call:
                total += game.showdown(seat, actor, last, joint(after, seat))
            elif after[actor].any():
                # Two of our bids may draw one raise from the same hands: the game is one again.
                then = plan.after(node, action)
                if (key := (then, turn, action, *map(np.ndarray.tobytes, after))) not in seen:
                    seen[key] = worth(then, turn + 1, action, after, seen)
                total += seen[key]
        return total

    return float(game.priors[seat] @ worth(root, 0, -1, game.priors, {}))


def play_out(game: Round, plans: list[Plan], rolls: int, seed: int = 0) -> Array:
    """What each seat scores in this many rounds with real dice, by [seat, round]."""
    rng, sides = np.random.default_rng(seed), game.rules["sides"]
    cups = [np.sort(rng.integers(1, sides + 1, (rolls, cup), np.int8)) for cup in game.dice]
    held = []
    for cup, hands in zip(cups, game.hands, strict=True):
        digits = (sides + 1) ** np.arange(cup.shape[1])[::-1]
        held.append(np.searchsorted(hands @ digits, cup @ digits))
    scores = np.full((game.seats, rolls), np.nan)

    def play(rounds: Array, nodes: list[int | None], turn: int, last: int) -> None:
        actor = turn % game.seats
        policy = plans[actor].policy(nodes[actor], len(game.hands[actor]), actor, last)
        steps = np.cumsum(list(policy.values()), axis=0)[:, held[actor][rounds]]
        choices = (steps <= rng.random(len(rounds))).sum(axis=0)
        for choice in np.unique(choices):
            action, those = list(policy)[choice], rounds[choices == choice]
            if action == game.call:
                count, face = game.bids[last]
                true = game.count([cup[those] for cup in cups], face) >= count
                scores[:, those] = [game.pay(seat, actor, true) for seat in range(game.seats)]
            else:
                then = [plan.after(node, action) for plan, node in zip(plans, nodes, strict=True)]
                play(those, then, turn + 1, action)

    play(np.arange(rolls), [0] * game.seats, 0, -1)
    return scores


class Questioner:
    """A plan that knows a solution only by asking `strategy`. Its nodes are whole histories."""

    def __init__(self, solution: Any, game: Round, actions: list[Any]) -> None:
        self.solution, self.game, self.actions, self.asked = solution, game, actions, 0

    def policy(self, history: tuple[Any, ...], *_: int) -> dict[int, Array]:
        self.asked += 1
        cups = self.game.hands[len(history) % self.game.seats].tolist()
        answers = [self.solution.strategy(hand, history) for hand in cups]
        rows = {move: np.array([answer[move] for answer in answers]) for move in answers[0]}
        return {self.actions.index(move): row for move, row in rows.items() if row.any()}

    def after(self, history: tuple[Any, ...], bid: int) -> tuple[Any, ...]:
        return (*history, self.actions[bid])


def compare(check: str, values: list[float], gains: list[float], best: list[float]) -> Finding:
    """The best responses' values against what a certificate says that they are."""
    claimed = np.add(values, gains)
    gap = abs(claimed - best).max()
    found = f"{_figures(best, 9)} (off by at most {gap:.0e})"
    return Finding(check, _figures(claimed, 9), found, bool(gap <= ROUNDING))


def check_file(path: Path, rolls: int = ROLLS) -> Iterator[Finding]:
    """The best responses, if the deals can be listed, and the play-out."""
    header, game, plans = read(path)
    if math.prod(map(len, game.hands)) <= MOST_DEALS:
        best = [best_response(game, plans[seat - 1], seat) for seat in range(game.seats)]
        check = f"{game.title}: each seat's best response, in plain NumPy"
        yield compare(check, header["values"], header["gains"], best)
    scores = play_out(game, plans, rolls)
    means, errors = scores.mean(axis=1), scores.std(axis=1, ddof=1) / math.sqrt(rolls)
    yield Finding(
        f"{game.title}: each seat's value, over {rolls:,} rolls",
        _figures(header["values"], 4),
        f"{_figures(means, 4)} (standard error up to {errors.max():.4f})",
        bool((abs(means - header["values"]) <= 4 * errors + ROUNDING).all()),
    )


def check_strategy(rules: str, dice: tuple[int, ...], target: float = 0.005) -> Finding:
    """Solve a round, and respond to it through `strategy` alone."""
    import liarsolve as ls

    solution = ls.solve(rules, dice, target=target)
    game = Round(solution.rules.to_dict(), dice)
    plan = Questioner(solution, game, [*(ls.Bid(*bid) for bid in game.bids), ls.CALL])
    best = [best_response(game, plan, seat, root=()) for seat in range(game.seats)]
    check = (
        f"{game.title}: each seat's best response, asking strategy() at {plan.asked:,} histories"
    )
    return compare(check, list(solution.values), list(solution.gains), best)


def findings(files: Iterable[str | Path], games: Iterable[Any], rolls: int) -> Iterator[Finding]:
    for file in files:
        yield from check_file(Path(file), rolls)
    for rules, dice in games:
        yield check_strategy(rules, dice)


def measure(
    files: Iterable[str | Path], games: Iterable[Any] = STRATEGY_GAMES, rolls: int = ROLLS
) -> list[tuple[str, str, str]]:
    """Rows of what was checked, what the solver claims and what was found."""
    return [_row(finding) for finding in findings(files, games, rolls)]


def _row(finding: Finding) -> tuple[str, str, str]:
    return finding.check, finding.claimed, finding.found + ("" if finding.agrees else ": DISAGREES")


def _figures(numbers: Iterable[float], places: int) -> str:
    return ", ".join(f"{number:.{places}f}" for number in numbers)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--strategy", action="store_true", help="also check strategy() itself")
    parser.add_argument("--rolls", type=int, default=ROLLS, help="rounds to play out")
    args = parser.parse_args()
    if not (args.files or args.strategy) or args.rolls < 100:
        parser.error("give a file or --strategy, and 100 rolls or more")
    agreed = True
    try:
        for finding in findings(args.files, STRATEGY_GAMES * args.strategy, args.rolls):
            print("{}\n  claimed {}\n  found   {}".format(*_row(finding)), flush=True)
            agreed &= finding.agrees
    except (OSError, ValueError, KeyError) as error:
        parser.exit(2, f"Cannot check this file: {error}.\n")
    sys.exit(0 if agreed else 1)


if __name__ == "__main__":
    main()
