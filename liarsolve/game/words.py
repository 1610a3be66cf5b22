"""The words for numbers, faces and calls in English, Danish and Chinese."""

from liarsolve.game.bids import CALL, EXACT


def _numbered(words: str, start: int = 1) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), start)}


_ENGLISH = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_DANISH = _numbered(
    "en to tre fire fem seks syv otte ni ti elleve tolv tretten fjorten femten seksten sytten "
    "atten nitten tyve"
)
_CHINESE = _numbered("一 二 三 四 五 六 七 八 九 十")
_TENS = zip(
    range(20, 100, 10),
    ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"),
    ("tyve", "tredive", "fyrre", "halvtreds", "tres", "halvfjerds", "firs", "halvfems"),
    "二三四五六七八九",
    strict=True,
)


def _numbers() -> dict[str, int]:
    numbers = _ENGLISH | _DANISH | _CHINESE | {"a": 1, "an": 1, "et": 1, "én": 1, "两": 2, "兩": 2}
    units = list(zip(range(1, 10), _ENGLISH, _DANISH, _CHINESE, strict=False))
    numbers |= {f"十{zh}": 10 + unit for unit, _, _, zh in units}
    for tens, english, danish, chinese in _TENS:
        numbers |= dict.fromkeys((english, danish, f"{chinese}十"), tens)
        for unit, en, da, zh in units:
            forms = f"{english}-{en}", f"{english} {en}", f"{da}og{danish}", f"{chinese}十{zh}"
            numbers |= dict.fromkeys(forms, tens + unit)
    return numbers


NUMBERS = _numbers()
NAMES = {number: word for word, number in _ENGLISH.items()}


def plural(word: str) -> str:
    return f"{word}es" if word == "six" else "twenties" if word == "twenty" else f"{word}s"


_DANISH_FACES = _numbered("etter toer treer firer femmer sekser") | {"ener": 1}
SYMBOLS = _numbered("⚀ ⚁ ⚂ ⚃ ⚄ ⚅") | _CHINESE | {"幺": 1, "么": 1}
FACES = (
    SYMBOLS
    | _ENGLISH
    | {plural(word): face for word, face in _ENGLISH.items()}
    | _DANISH_FACES
    | {f"{word}e": face for word, face in _DANISH_FACES.items()}
    | {"ace": 1, "aces": 1, "deuce": 2, "deuces": 2}
)

POKER_LABELS = ("A", "9", "10", "J", "Q", "K")
POKER_NAMES = ("ace", "nine", "ten", "jack", "queen", "king")
POKER = {"t": 3} | {
    word: face
    for face, (label, name) in enumerate(zip(POKER_LABELS, POKER_NAMES, strict=True), 1)
    for word in (label.lower(), f"{label.lower()}s", f"{label.lower()}'s", name, plural(name))
}

STARS = ("*", "★", "☆", "star", "stars")
FACELESS = ("ens", "of a kind", "of-a-kind", "alike")
ZHAI = ("zhai", "斋", "齋")
FEI = ("fei", "飞", "飛")
CALLS = {
    **dict.fromkeys(("call", "liar", "bluff", "dudo", "开", "開"), CALL),
    **dict.fromkeys(("det tror jeg ikke på", "løft", "løgn", "snyd"), CALL),
    **dict.fromkeys(("exact", "calza", "spot on", "spot-on"), EXACT),
}
