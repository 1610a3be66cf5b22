"""The public interface, found by inspection. Run this file to write interface.txt again."""

import dataclasses
import enum
import inspect
import pkgutil
import re
from pathlib import Path

import typer

import liarsolve as ls
from liarsolve.cli import app
from liarsolve.evaluation.as_policy import ManyRounds
from liarsolve.policies.policy import Policy, PurePolicy

LISTING = Path(__file__).with_suffix(".txt")

# Public calls return these. Their members are promised, but not their names or constructors.
RETURNED = [
    "game.bids:Call",
    "game.verdict:Verdict",
    "policies.baselines:Baseline",
    "matches.positions:Position",
    "advice.advice:Choice",
    "advice.advice:Belief",
    "evaluation.leaks:Leak",
    "evaluation.versus:Result",
    "evaluation.fitting.model:Model",
    "policies.losses:Losses",
    "reports.odds_table:OddsRow",
    "reports.strategy_table:StrategyRow",
    "reports.value_table:ValueRow",
]
CONSTRUCTED = ls.Bid, ls.Round, ls.Rules


def classes():
    """The public and the returned classes, by name."""
    found = [getattr(ls, name) for name in sorted(ls.__all__)]
    found += [pkgutil.resolve_name(f"liarsolve.{home}") for home in RETURNED]
    return {kind.__name__: kind for kind in found if is_class(kind)}


def is_class(value):
    return inspect.isclass(value) and value.__module__.startswith("liarsolve")


def is_public(base):
    return base.__name__ in ls.__all__ if is_class(base) else base is not object


def members(kind):
    """A class's public attributes and methods: each name, and its parameters if it has any."""
    names = attributes(kind)
    if issubclass(kind, Policy):  # how our searches ask a policy is private
        names -= (attributes(PurePolicy) | attributes(ManyRounds)) - {
            "rules",
            "dice",
            "last_bid_only",
        }
    return {name: parameters(getattr(kind, name, None)) for name in sorted(names)}


def attributes(kind):
    names = set()
    for ours in filter(is_class, kind.__mro__):
        names |= {*vars(ours), *inspect.get_annotations(ours)}
        if not (dataclasses.is_dataclass(ours) or issubclass(ours, enum.Enum)):
            names |= set(re.findall(r"self\.(\w+)", inspect.getsource(ours)))
    inherited = {name for base in kind.__mro__ if not is_class(base) for name in vars(base)}
    return {name for name in names if name[0] != "_"} - (inherited - set(vars(kind)))


def parameters(function):
    """A signature without its annotations, whose text varies with Python and NumPy."""
    if not (inspect.isfunction(function) or inspect.ismethod(function) or function in CONSTRUCTED):
        return ""
    listed = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in listed if each.name != "self"]
    return str(inspect.Signature(bare))


def commands(group=None, prefix=""):
    """Each subcommand, by the words that call it."""
    found = {}
    for name, command in (group or typer.main.get_command(app)).commands.items():
        grouped = hasattr(command, "commands")
        found |= commands(command, f"{name} ") if grouped else {prefix + name: command}
    return found


def usage(name, command):
    """A command with its arguments, as in `liarsolve odds RULES [BID]`."""
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    words = [each.metavar if each.required else f"[{each.metavar}]" for each in arguments]
    return " ".join(["liarsolve", name, *words])


def options(command):
    return [each for each in command.params if each.param_type_name == "option"]


def flags(command):
    return {flag for each in options(command) for flag in each.opts + each.secondary_opts}


def listing():
    """Everything that is promised, a line each."""
    kinds = classes()
    for name in sorted(set(ls.__all__) - set(kinds)):
        value = getattr(ls, name)
        yield name + parameters(value) + f" = {value!r}" * name.isupper()
    for name, kind in kinds.items():
        bases = ", ".join(base.__name__ for base in kind.__bases__ if is_public(base))
        heading = f"{name}({bases})" if bases else name
        yield f"\n{'class' if name in ls.__all__ else 'returned'} {heading}"
        if kind in CONSTRUCTED:
            yield f"    {name}{parameters(kind)}"
        if fields := getattr(kind, "_fields", None):
            yield f"    in order: {', '.join(fields)}"
        yield from (f"    .{member}{signature}" for member, signature in members(kind).items())
    for name, command in commands().items():
        yield f"\n{usage(name, command)}"
        for option in sorted(options(command), key=lambda option: option.opts):
            default = option.default is not None and option.default is not False
            yield (
                f"    {' / '.join(option.opts + option.secondary_opts)}"
                + " VALUE" * (not option.is_flag)
                + " ..." * option.multiple
                + f" = {option.default!r}" * default
                + " (required)" * option.required
            )


if __name__ == "__main__":
    LISTING.write_text("\n".join(listing()) + "\n", encoding="utf-8")
