import dataclasses
import json
import pickle

import naive_game as naive
import pytest
from hypothesis import given
from hypothesis import strategies as st

import liarsolve as ls
from liarsolve.game import as_rules
from liarsolve.game.options import OPTIONS
from liarsolve.game.presets import PRESETS, SUMMARIES
from liarsolve.game.rules_file import to_toml

HOUSE = ls.Rules.preset("perudo", exact="bidder", palifico=False, sides=8)
FILE = '# Søren\'s table\npreset = "perudo"\nexact = "bidder"\npalifico = false\nsides = 8\n'


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("TÆNKEBOKS", "taenkeboks"),
        ("Løgn", "taenkeboks"),
        (" snyd ", "taenkeboks"),
        ("吹牛", "chuiniu"),
        ("Liar's Dice", "liarsdice"),
        ("liar’s dice", "liarsdice"),
        ("liars dice", "liarsdice"),
        ("liars_dice", "liarsdice"),
    ],
)
def test_other_names(typed, name):
    assert as_rules(typed) == ls.Rules.preset(name)
    assert as_rules(typed).name == name


def test_the_tables_of_options_and_presets_are_complete():
    assert [field.name for field in dataclasses.fields(ls.Rules)] == ["name", *OPTIONS]
    assert list(SUMMARIES) == list(PRESETS)


def test_rules_are_frozen_values():
    rules = ls.Rules.preset("chuiniu", wild=None)
    assert {rules, ls.Rules.preset("chuiniu").replace(wild="None")} == {rules}
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.wild = 1


def test_a_wild_top_face_stays_on_top():
    assert ls.Rules.preset("openspiel", sides=4).wild == 4
    pinned = ls.Rules.preset("openspiel", sides=8, wild=6)
    assert eval(repr(pinned), {"Rules": ls.Rules}).wild == 6


@given(naive.any_rules(max_sides=20), st.sampled_from(list(PRESETS)))
def test_every_form_of_the_rules_reads_back(tmp_path_factory, rules, name):
    rules = dataclasses.replace(rules, name=name)
    path = tmp_path_factory.getbasetemp() / "round-trip.toml"
    path.write_text(to_toml(rules))
    copies = [
        ls.Rules.from_dict(json.loads(json.dumps(rules.to_dict()))),
        eval(repr(rules), {"Rules": ls.Rules}),
        pickle.loads(pickle.dumps(rules)),
        as_rules(path),
    ]
    assert [(copy, copy.name) for copy in copies] == [(rules, name)] * 4


@pytest.mark.parametrize("key", OPTIONS)
def test_plain_words_tell_every_setting_apart(key):
    base = ls.Rules.preset("dahua" if key == "fei" or key.startswith("open_") else "chuiniu")
    values = [*OPTIONS[key].choices, *OPTIONS[key].numbers[:3]]
    told = {str(base.replace(**{key: value})).partition("\n")[2] for value in values}
    assert len(told) == len(values)


@pytest.mark.parametrize(
    ("name", "house", "message"),
    [
        ("chuinu", {}, "Did you mean chuiniu"),
        (None, {}, "no preset"),
        ("chuiniu", {"wilds": 1}, "Did you mean wild"),
        ("chuiniu", {"sides": 21}, "2 to 20"),
        ("chuiniu", {"sides": 6.5}, "2 to 20"),
        ("chuiniu", {"sides": 10**5000}, "2 to 20"),
        ("chuiniu", {"wild": True}, "1 to 20 or none"),
        ("chuiniu", {"wild": 7}, "not on a die"),
        ("chuiniu", {"trappe": "maybe"}, "true or false"),
        ("chuiniu", {"sides": 8, "labels": "poker"}, "six sides"),
        ("taenkeboks", {"order": "face"}, "faceless needs order=count"),
        ("taenkeboks", {"exact": True}, "exact=none"),
        ("taenkeboks", {"special_cups": True}, "Turn one of them off"),
        ("dahua", {"order": "face"}, "bids could repeat"),
        ("perudo", {"order": "face"}, "bids could repeat"),
        ("dahua", {"wild": None}, "zhai=false"),
        ("dahua", {"wilds_off": "any"}, "fei=false"),
        ("taenkeboks", {"wilds_off": "any", "wild_bids": True}, "Ens always counts wilds"),
        ("liarsdice", {"open_with_wilds": 1}, "high_opening=true"),
        ("liarsdice", {"lives": 0.5}, "1 to 100 or none"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else None,
)
def test_bad_rules(name, house, message):
    with pytest.raises(ls.RulesError, match=message):
        ls.Rules.preset(name, **house)


@pytest.mark.parametrize("data", [None, [], {}, {"name": 3}, {"name": "dudo", 3: 3}])
def test_bad_dicts(data):
    with pytest.raises(ls.RulesError):
        ls.Rules.from_dict(data)


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode(),
        FILE.encode("utf-8-sig"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r").encode(),
        FILE.replace("\n", " \n\n\t").encode(),
        FILE.upper().encode(),
        FILE.replace('"', "").encode(),
        FILE.replace('"', "”").encode(),
        FILE.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        f"[rules]\n{FILE}".encode(),
        f"```toml\n{FILE}```".encode(),
    ],
    ids=range(11),
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "ours.toml").write_bytes(data)
    assert as_rules(str(tmp_path / "ours.toml")) == HOUSE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE + "trape = true", "line 6: .*Did you mean trappe"),
        (FILE + "sides = 6", "line 6: sides is given twice"),
        (FILE + "wild = [1, 2]", "line 6: .*wild cannot be"),
        (FILE + "wild = " + "[" * 900, "line 6: Cannot read"),
        (FILE + "wild = " + "9" * 500, "line 6: .*wild cannot be"),
        (FILE + "a." * 30_000 + "a = 1", "line 6: Cannot read"),  # gigabytes, in tomllib
        ("Our rules\n" + FILE, "line 1: .*comment"),
        ('prest = "dudo"', "line 1: .*Did you mean preset"),
        ("sides = 6", "preset ="),
        ("#" * 70_000, "over 64 kB"),
    ],
    ids=range(10),
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "ours.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ls.RulesError, match=f"ours.toml: .*{message}"):
        as_rules(tmp_path / "ours.toml")


@pytest.mark.parametrize(
    "path", ["missing.toml", ".", "nul\0.toml", "x" * 5000 + ".toml"], ids=range(4)
)
def test_paths_that_are_not_files(path):
    with pytest.raises(ls.RulesError):
        as_rules(path)


@given(
    st.integers(0, len(FILE)), st.integers(0, 5), st.binary(max_size=8) | st.text().map(str.encode)
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, at, lost, noise):
    path, data = tmp_path_factory.getbasetemp() / "fuzz.toml", FILE.encode()
    path.write_bytes(data[:at] + noise + data[at + lost :])
    try:
        assert as_rules(path).name == "perudo"
    except ls.RulesError as error:
        assert "fuzz.toml" in str(error)
