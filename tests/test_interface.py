"""What is promised: it does not change unnoticed, and the manual has all of it."""

import ast
import inspect
import re
from pathlib import Path

import interface
import pytest

import liarsolve as ls
from liarsolve.game.options import OPTIONS

REFERENCE = (Path(__file__).parent.parent / "docs" / "reference.md").read_text(encoding="utf-8")
COMMANDS = interface.commands()
# The other classes are errors, warnings, the calls, a policy, and rows that formats.md describes.
DESCRIBED = [
    name
    for name, kind in interface.classes().items()
    if not re.search("Error$|Warning$|Row$|^Call$|^Baseline$", name)
]


def section(page, heading):
    found = re.search(rf"(?ms)^##+ {re.escape(heading)}\n(.*?)(?=^#|\Z)", page.split("\n", 1)[1])
    assert found, f"there is no heading {heading}"
    return found[1]


def test_the_interface_is_as_listed():
    """If you have added to it, run `python tests/interface.py`. Nothing may be taken away."""
    listed = interface.LISTING.read_text(encoding="utf-8")
    assert "\n".join(interface.listing()).splitlines() == listed.splitlines()


def test_type_checkers_see_the_same_names():
    tree = ast.parse(inspect.getsource(ls))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    seen = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert seen == {name: f"liarsolve.{home}" for name, home in ls._HOMES.items()}


def test_the_reference_has_every_name_with_its_signature():
    for name in set(ls.__all__) - set(DESCRIBED):
        assert f"`{name}{interface.parameters(getattr(ls, name))}`" in REFERENCE
    usages = {f"`{interface.usage(name, command)}`" for name, command in COMMANDS.items()}
    assert set(re.findall(r"(?m)^### (.*)", REFERENCE)) == set(DESCRIBED) | usages


@pytest.mark.parametrize("name", DESCRIBED)
def test_the_reference_has_every_member_and_no_other(name):
    kind, text = (
        interface.classes()[name],
        REFERENCE.partition(f"\n### {name}\n")[2].partition("\n#")[0],
    )
    members = {member + signature for member, signature in interface.members(kind).items()}
    on_another_page = set(OPTIONS) if kind is ls.Rules else set()
    assert members - on_another_page <= set(re.findall("`(.*?)`", text))
    assert set(re.findall("`(.*?)`", " ".join(re.findall("(?m)^- (.*?`):", text)))) <= members


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_flag_and_no_other(name):
    command = COMMANDS[name]
    text = section(REFERENCE, f"`{interface.usage(name, command)}`")
    takes_rules = any(each.metavar in ("RULES", "SOURCE") for each in command.params)
    documented = {*re.findall("`(--[a-z-]+)", text), "--json", *["--rule"] * takes_rules}
    assert documented == interface.flags(command)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("solve", "solve"),
        ("advise", "advise"),
        ("match", "solve_match"),
        ("evaluate", "evaluate"),
        ("exact", "exact_value"),
        ("card", "card"),
    ],
)
def test_a_command_has_the_defaults_of_its_function(name, function):
    parameters = inspect.signature(getattr(ls, function)).parameters
    shared = [
        (option.name, option.default or None, parameters[option.name].default or None)
        for option in interface.options(COMMANDS[name])
        if option.name in parameters and not option.required
    ]
    # The library writes nothing unless it is asked to.
    assert shared and {name for name, ours, its in shared if ours != its} <= {"cache"}
