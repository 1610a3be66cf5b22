"""Rules as users give them: a preset's name, or a small TOML file that starts from one."""

import json
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import TypeAlias

from liarsolve.errors import InputError, RulesError, quote, suggest
from liarsolve.files import decode, read_at_most
from liarsolve.game.limits import MAX_RULES_BYTES
from liarsolve.game.options import OPTIONS, read_key, read_value
from liarsolve.game.presets import PRESETS
from liarsolve.game.rules import Rules, named_rules

RulesLike: TypeAlias = Rules | str | os.PathLike[str]

_LONGEST_LINE = 1000  # tomllib needs the square of a dotted key's length in memory
_SAME_QUOTES = str.maketrans("“”„‘’", '"""\'\'', "\ufeff\u200b")


def as_rules(rules: RulesLike) -> Rules:
    """Rules from themselves, a preset's name, or the path of a TOML file."""
    if isinstance(rules, Rules):
        return rules
    path = rules_path(rules)
    return named_rules(rules) if path is None else read_rules_file(path)  # type: ignore[arg-type]


def rules_path(rules: object) -> str | os.PathLike[str] | None:
    """The file that these rules would be read from, if any."""
    if isinstance(rules, str):
        return rules if "." in rules or "/" in rules or os.sep in rules else None
    return rules if isinstance(rules, os.PathLike) else None


def to_toml(rules: Rules) -> str:
    """A rules file with the house rules set, and every other option ready to uncomment."""
    lines = [
        "# Rules for liarsolve. Give this file's path wherever a preset's name goes.",
        "# To change an option, remove the # before its last line and edit the value.",
        "",
        f'preset = "{rules.name}"',
    ]
    house = rules.house
    for key, option in OPTIONS.items():
        value = getattr(rules, key)
        setting = f"{key} = {json.dumps('none' if value is None else value)}"
        lines += ["", f"# {option.meaning}: {option.allowed}."]
        lines.append(setting if key in house else f"# {setting}")
    return "\n".join(lines)


def read_rules_file(path: str | os.PathLike[str]) -> Rules:
    """The rules in a file. An error names the file and, where it can, the line."""
    try:
        return _parse(decode(_read(Path(os.path.expanduser(path)))))
    except InputError as error:
        raise RulesError(f"{os.fspath(path)}: {error}") from None


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise RulesError("There is no such file. Write one with: liarsolve rules NAME --toml")
        data = read_at_most(path, MAX_RULES_BYTES)
    except OSError as error:
        raise RulesError(f"It cannot be read: {error.strerror}.") from None
    if data is None:
        raise RulesError(f"It is over {MAX_RULES_BYTES // 1024} kB, which no rules file is.")
    return data


def _parse(text: str) -> Rules:
    """Every setting fits on a line, and reading line by line lets each error name its own."""
    settings: dict[str, object] = {}
    text = unicodedata.normalize("NFKC", text.translate(_SAME_QUOTES))
    for number, line in enumerate(re.split("\r\n|\r|\n", text), 1):
        try:
            for key, value in _parse_line(line.strip()):
                if settings.setdefault(key, value) != value:
                    raise RulesError(f"{key} is given twice, with different values. Keep one.")
        except RulesError as error:
            raise RulesError(f"line {number}: {error}") from None
    if "preset" not in settings:
        raise RulesError(f'It needs a line such as preset = "chuiniu". {suggest("", PRESETS)}')
    return Rules.preset(str(settings.pop("preset")), **settings)


def _parse_line(line: str) -> list[tuple[str, object]]:
    if (
        not line
        or line.startswith(("#", "```"))
        or re.fullmatch(r"(?i)\[ *rules *\] *(#.*)?", line)
    ):
        return []
    if len(line) > _LONGEST_LINE:
        raise RulesError(f"Cannot read {quote(line)}. Write one short setting a line.")
    try:
        pairs = tomllib.loads(line)
    except (ValueError, RecursionError):
        # People leave out quotes and write True. One bare word has only one reading.
        bare = re.fullmatch(r"(\w[\w -]*)=\s*([\w-]+)\s*(#.*)?", line)
        if not bare:
            raise RulesError(
                f"Cannot read {quote(line)}. Write key = value, or start a comment with #."
            ) from None
        pairs = {bare[1]: bare[2]}
    return [_read_setting(key, value) for key, value in pairs.items()]


def _read_setting(key: str, value: object) -> tuple[str, object]:
    if key.strip().lower() == "preset":
        return "preset", Rules.preset(value if isinstance(value, str) else quote(value)).name
    key = read_key(key, also=("preset",))
    return key, read_value(key, value)
