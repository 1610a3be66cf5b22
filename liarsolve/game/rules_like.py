"""The three ways to give rules: as themselves, by a preset's name, or by a file's path."""

import os
from typing import TypeAlias

from liarsolve.game.rules import Rules, named_rules

RulesLike: TypeAlias = Rules | str | os.PathLike[str]


def as_rules(rules: RulesLike) -> Rules:
    """Rules from themselves, a preset's name, or the path of a TOML file."""
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, os.PathLike) or (isinstance(rules, str) and _is_path(rules)):
        from liarsolve.game.rules_file import read_rules_file  # most runs need no TOML

        return read_rules_file(rules)
    return named_rules(rules)


def _is_path(text: str) -> bool:
    return "." in text or "/" in text or os.sep in text
