"""The words for numbers, faces and calls, gathered from vocabulary.toml."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import Any

from liarsolve.game.bids import CALL, EXACT

_RAISED_DIGIT = re.compile("[⁰¹²³⁴-⁹₀-₉]")
_SAME_MARKS = str.maketrans("’‘ʼ`´–—−", "'''''---", "\ufeff\u200b\ufe0e\ufe0f")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))

with open(os.path.join(os.path.dirname(__file__), "vocabulary.toml"), "rb") as _file:
    _LANGUAGES: dict[str, dict[str, Any]] = tomllib.load(_file)


def tidy(text: str) -> str:
    """One spelling for letter case, spaces, apostrophes, dashes and full-width forms."""
    text = _RAISED_DIGIT.sub("?", text.translate(_SAME_MARKS))  # 2³ is not 23
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def plural(word: str) -> str:
    return f"{word}es" if word == "six" else "twenties" if word == "twenty" else f"{word}s"


def _spellings(entry: str) -> list[str]:
    if not entry.isascii():
        entry += "/" + unicodedata.normalize("NFD", entry).translate(_ACCENTS)
    return list(dict.fromkeys(entry.split("/"))) if entry else []


def _numbered(entries: Iterable[str], start: int) -> dict[str, int]:
    return {word: n for n, entry in enumerate(entries, start) for word in _spellings(entry)}


def _numbers(language: dict[str, Any]) -> Iterator[tuple[str, int]]:
    counts = _numbered(language.get("counts", ()), 0)
    yield from counts.items()
    tens, forms = language.get("tens", {}), _spellings(language.get("compounds", ""))
    for ten, above in pairwise([*map(int, tens), 100]):
        units = [unit for unit in counts if 0 < counts[unit] < above - ten]
        for word in _spellings(tens[str(ten)]):
            yield word, ten
            for form, unit in product(forms, units):
                yield form.format(ten=word, unit=unit), ten + counts[unit]


def _gathered(key: str) -> tuple[str, ...]:
    """Every language's words for one thing."""
    return tuple(word for words in _LANGUAGES.values() for word in _spellings(words.get(key, "")))


def _meanings() -> dict[str, dict[str, int]]:
    meanings: dict[str, dict[str, int]] = {}
    for name, language in _LANGUAGES.items():
        for word, number in _numbers(language):
            meanings.setdefault(word.replace("-", " "), {})[name] = number
    return meanings


def languages_of(word: str) -> set[str]:
    """The languages in which the word is a face, or a part of a bid around the count."""
    keys = "endings", "stars", "faceless", "preambles", "joins", "sum"
    return {
        name
        for name, language in _LANGUAGES.items()
        for entry in (*language["faces"], *(language.get(key, "") for key in keys))
        if word in _spellings(entry)
    }


NUMBERS = _meanings()
"""What a word means in each language that has it: tres is 3 in Spanish, and 60 in Danish."""
NAMES = {n: entry.split("/")[0] for n, entry in enumerate(_LANGUAGES["english"]["counts"]) if n}
FACES = {w: n for words in _LANGUAGES.values() for w, n in _numbered(words["faces"], 1).items()}
CALLS = dict.fromkeys(_gathered("call"), CALL) | dict.fromkeys(_gathered("exact"), EXACT)
ENDINGS, STARS, FACELESS, SUMS = map(_gathered, ("endings", "stars", "faceless", "sum"))
PREAMBLES, JOINS, TAILS, ZHAI, FEI = map(_gathered, ("preambles", "joins", "tails", "zhai", "fei"))

POKER_LABELS = ("A", "9", "10", "J", "Q", "K")
POKER_NAMES = ("ace", "nine", "ten", "jack", "queen", "king")
POKER = {"t": 3} | {
    word: face
    for face, (label, name) in enumerate(zip(POKER_LABELS, POKER_NAMES, strict=True), 1)
    for word in (label.lower(), f"{label.lower()}s", f"{label.lower()}'s", name, plural(name))
}
