import tomllib
from collections import defaultdict
from pathlib import Path

import naive_game as naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import liarsolve as ls
from liarsolve import ENS, SUM, Bid
from liarsolve.game import words
from liarsolve.game.hands import all_hands
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import (
    in_words,
    read_action,
    read_dice,
    read_hand,
    read_history,
    show_hand,
    show_history,
)

ANY = ls.Rules.preset("chuiniu", faceless=True, exact=True)
DAHUA = ls.Rules.preset("dahua")
D12 = ls.Rules.preset("chuiniu", sides=12)

FORMS = {
    Bid(5, 3): "5x3|5X3|5×3|5*3|5-3|5 3|5⚂| 5 x  3 |５ｘ３|five 3s|Five Threes|5 threes|5 3's|5 3’s"
    "|fem treere|5个3|5 個 3|5个3点|五个三",
    Bid(5, ENS): "5 ens|5ens|fem ens|five of a kind",
    Bid(5, 1): "fem enere|fem ettere|five aces|five ones|5个幺|5xA",
    Bid(2, 6): "two kings|2xK|两个六|to seksere|two sixes",
    Bid(2, 3): "two tens|two 10s|to treere|dos trenes",
    Bid(1, 2): "en toer|a two|one two|one nine",
    Bid(3, 4): "tre 4'ere|tre firere|至少3个4点|至少有三个四",
    Bid(4, 5): "Der er fire femmere!",
    Bid(2, ENS): "to ens",
    Bid(8, 3): "八个三",
    Bid(12, 3): "十二个三|tolv treere|12x3",
    Bid(20, 1): "twenty ones",
    Bid(21, 6): "twenty one sixes|twenty-one 6s|enogtyve seksere|二十一个六",
    Bid(7, SUM): "sum 7|SUM7|sum seven",
    Bid(3, 1): "3 pacos|tres ases|trois as|trois pacos|3 balas",
    Bid(6, 2): "6 of 2|six of 2s|6 dice showing 2|seis tontos|six dés de deux|6 de 2",
    Bid(5, 4): "cinq quatre|5, 4s|5,4|(5, 4)|Il y a au moins cinq 4.|cinco cuadras|Bid(5, 4)",
    Bid(2, 5): "[Bid] 2 5|[Bid: 2, 5]|bid 2x5|dos quinas|¡Hay al menos dos cincos!|deux cinq",
    Bid(3, 3): "tres trenes|tres tres|hay tres 3|trois trois",
    Bid(60, 6): "tres seksere|tres 6'ere|mindst tres 6|sesenta sextas|soixante six",
    Bid(16, 6): "dieciséis senas|dieciseis seises|seize six",
    Bid(31, 2): "treinta y un patos|trente et un deux|trente-et-un 2",
    Bid(71, 3): "soixante et onze trois|setenta y un trenes",
    Bid(97, 5): "quatre-vingt-dix-sept cinq|quatre vingt dix sept 5|noventa y siete quinas",
    Bid(4, ENS): "cuatro iguales|quatre identiques|4 x of a kind",
    Bid(8, SUM): "suma de ocho|une somme de huit|a sum of 8",
    ls.CALL: "call|Liar!|bluff|det tror jeg ikke på|LØFT|开|challenge|doubt|bullshit|[Call]"
    "|¡Dudo!|lo dudo|Menteur !|j’en doute",
    ls.EXACT: "exact|calza|spot on|exactly|calzo|tout pile",
}


@pytest.mark.parametrize(("action", "forms"), FORMS.items(), ids=map(str, FORMS))
def test_bids_as_people_write_them(action, forms):
    assert {form: read_action(ANY, form) for form in forms.split("|")} == dict.fromkeys(
        forms.split("|"), action
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3x7", "no face 7"),
        ("3x9", "no face 9.*nines"),
        ("3x0", "no face 0"),
        ("0x3", "'At least 0 threes' is always true.*count of 1 or more"),
        ("at least zero threes", "'At least 0 threes' is always true"),
        (Bid(-1, 3), "No count is below 0"),
        ("tres 4", "60x4 in Danish or 3x4 in Spanish"),
        ("tres as", "60x1 in Danish or 3x1 in Spanish"),
        ("mindst tres trenes", "60x3 in Danish or 3x3 in Spanish"),
        ("exactly 3 fours", "the bid '3 fours'.*or the exact call"),
        ("14 1-2", "starts with dice"),
        ("chalenge", "Cannot read the call.*'challenge'.*say 'call', or 'exact'"),
        ("lair", "Cannot read the call.*'liar'"),
        ("I call you", "Cannot read the call.*'call'"),
        ("call 3x4", "Cannot read the call"),
        ("five thres", "Cannot read the bid.*count and then the face"),
        ("nonsense", "count and then the face.*say 'call'"),
        ("112", "1x12 or 11x2"),
        ("3x4 zhai", "no zhai"),
        *[
            (bad, "Cannot read")
            for bad in ("", "5", "-5x3", "5x-1", "2.5x3", "5x3x2", "2³x3", None)
        ],
        (Bid(2.5, 3), "whole count"),
        (Bid(10**5000, 3), "beyond any table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_bids(text, message):
    with pytest.raises(ls.NotationError, match=message):
        read_action(ANY, text)


def test_a_flag_in_text_means_what_it_says():
    assert read_action(DAHUA, Bid(3, 3, "false")) == Bid(3, 3)
    assert read_action(DAHUA, Bid(3, 3, np.True_)) == read_action(DAHUA, "3x3 no wilds")
    with pytest.raises(ls.InputError, match="zhai must be True or False"):
        read_action(DAHUA, Bid(3, 3, "maybe"))


def test_a_call_that_the_rules_lack_is_not_suggested():
    with pytest.raises(ls.NotationError, match=r"'exat'\. To doubt the last bid, say 'call'\."):
        read_action(DAHUA, "exat")


@pytest.mark.parametrize("language", ["english", "danish", "chinese", "spanish", "french"])
def test_each_language_counts_to_99(language):
    assert {means.get(language) for means in words.NUMBERS.values()} >= set(range(100))


def test_no_word_has_two_meanings_but_tres():
    languages = tomllib.loads(Path(words.__file__).with_name("vocabulary.toml").read_text("utf-8"))
    meanings = defaultdict(set)
    for language in languages.values():
        entries = [*enumerate(language["faces"], 1)]
        entries += [(key, language.get(key, "")) for key in ("stars", "faceless", "call", "exact")]
        for meaning, entry in entries:
            for word in filter(None, entry.split("/")):
                assert word == words.tidy(word)
                meanings[word].add(meaning)
    meanings |= {f"count {word}": set(means.values()) for word, means in words.NUMBERS.items()}
    assert [word for word, means in meanings.items() if len(means) > 1] == ["count tres"]


@pytest.mark.parametrize(
    "hand",
    [
        *("1 3 3 5", "1,3,3,5", "1;3;3;5", "1335", "1-3-3-5", "[1, 3, 3, 5]", "5，３，3， 1"),
        *("⚀ · ⚂ · ⚂ · ⚄", "⚀⚂⚂⚄", "A 10 10 Q", "q1010a", "幺三三五"),
        *(1335, [5, 3, 1, 3], np.array([1, 3, 3, 5], np.uint8), ["A", 10, 10, "Q"]),
    ],
)
def test_hands_as_people_write_them(hand):
    assert read_hand(ANY, hand) == read_hand(ANY, hand, 4) == (1, 3, 3, 5)


@pytest.mark.parametrize(
    "hand",
    [
        "",
        "1 7",
        "0 1",
        "1 2 9",
        "A 2",
        "-1 3",
        "1, -3",
        "1,,3",
        "13 35",
        "1.5",
        [9, 9],
        [True],
        {1, 2},
    ],
    ids=str,
)
def test_bad_hands(hand):
    with pytest.raises(ls.NotationError):
        read_hand(ANY, hand)


def test_hands_of_large_dice():
    assert read_hand(D12, "1 12") == (1, 12)
    assert read_hand(D12, "112", 3) == (1, 1, 2)
    assert read_hand(D12, "12", 1) == (12,)
    assert read_hand(D12, "345") == (3, 4, 5)
    with pytest.raises(ls.NotationError, match="'1 1 2' or '11 2'"):
        read_hand(D12, "112")


def test_cups():
    assert {read_dice(dice) for dice in ("4v4v3", "4 VS 4 vs 3", "4,4,3", [4, 4, 3])} == {(4, 4, 3)}
    for bad in "4", "4v", "4v0", "4v-1", "", 4, (4, 2.0), np.array(4), range(1, 10**15), "999v999":
        with pytest.raises(ls.InputError):
            read_dice(bad)


def test_histories():
    for history in "1x6, 2x3", "1x6 2x3", "1x6；two threes,", "1x6 -> 2x3", ["1x6", Bid(2, 3)]:
        assert read_history(ANY, (2, 2), history) == (Bid(1, 6), Bid(2, 3))
    with pytest.raises(
        ls.IllegalMoveError, match=r"2x2 cannot follow 2x3.*lowest legal bid is 2x4"
    ):
        read_history(ANY, (2, 2), "2x3, 2x2")
    with pytest.raises(ls.IllegalMoveError, match="ends the round"):
        read_history(ANY, (2, 2), "2x3, call")


@pytest.mark.parametrize(
    "history",
    [
        "1-2 1-5 2-3",
        "[Bid] 1 2, [Bid] 1 5, [Bid] 2 3",
        "[Bid: 1, 2] [Bid: 1, 5]\n[Bid: 2, 3]",
        "[Bid] 1x2 [Bid] one five [Bid] 2 3s",
        "1, 2s, one, 5s, 2, threes",
        "un tonto, una quina, dos trenes",
    ],
)
def test_histories_from_other_programs_and_tables(history):
    assert read_history(ANY, (2, 2), history) == (Bid(1, 2), Bid(1, 5), Bid(2, 3))


def test_openspiel_histories_with_a_call_or_large_dice():
    assert read_history(D12, (2, 2), "1-10 1-12 2-3") == (Bid(1, 10), Bid(1, 12), Bid(2, 3))
    for history in "1-2 1-5 Liar", "[Bid] 1 2 [Call]":
        with pytest.raises(ls.IllegalMoveError, match="ends the round"):
            read_history(ANY, (2, 2), history)


def test_typed_bids_inherit_zhai_and_bid_objects_do_not():
    expected = Bid(3, 4, True), Bid(3, 5, True), Bid(6, 2), Bid(6, 3), Bid(6, 1, True)
    history = read_history(DAHUA, (5, 5), "3个4斋, 3x5, 6x2 fei, 6x3, 6x1")
    assert history == expected == read_history(DAHUA, (5, 5), expected)
    assert read_history(DAHUA, (5, 5), [str(bid) for bid in history]) == expected
    assert show_history(expected) == "3x4 zhai, 3x5 zhai, 6x2 fei, 6x3, 6x1 zhai"
    with pytest.raises(ls.NotationError, match="always zhai"):
        read_action(DAHUA, "6x1 fei")


PRINTED = [ls.Rules.preset("chuiniu", labels="poker"), ls.Rules.preset("bluff"), DAHUA]


@settings(max_examples=40)
@given(naive.any_rules(max_sides=20) | st.sampled_from(PRINTED), st.sampled_from([(1, 1), (20, 2)]))
def test_whatever_is_printed_reads_back(rules, dice):
    for action in ladder(rules, dice).actions:
        assert (
            read_action(rules, str(action)) == read_action(rules, in_words(rules, action)) == action
        )
    for hand in all_hands(rules.sides, 1) + all_hands(rules.sides, 2):
        assert read_hand(rules, show_hand(rules, hand), len(hand)) == hand


PIECES = [*"0123456789 ,;-x*'[]个斋十⚂²٣\0", "ens", "sum", "fei", "five", "s", "k", "v", "9" * 5000]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_text_is_read_or_refused_in_a_short_message(text):
    for rules in ANY, DAHUA, D12:
        for read, show in (
            (read_action, lambda _, action: str(action)),
            (read_hand, lambda _, hand: list(hand)),
            (lambda rules, text: read_history(rules, (5, 5), text), lambda _, h: show_history(h)),
            (lambda _, text: read_dice(text), lambda _, dice: dice),
        ):
            try:
                value = read(rules, text)
            except ls.InputError as error:
                assert len(str(error)) < 300 and str(error).isprintable()
            else:
                assert read(rules, show(rules, value)) == value
