"""Each script in examples/ runs, and answers its question."""

import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
ANSWERS = {
    "draw_charts": "Drew calls.png",
    "is_it_good_to_open": "In perudo, the opener wins 17/36 of rounds",
    "measure_my_bot": r"Someone who knows the bot wins \d\d\.\d% of rounds",
    "seat_us_in_your_engine": r"In seat 1, liarsolve won [0-3] of 3 matches",
    "should_i_call": r"6x5 is true with chance \d+/\d+",
    "train_an_agent": r"(?s)Before training it wins 1\d%.*After training it wins 4\d%",
    "what_did_that_bid_tell_me": "true 11% of the time against fresh dice",
    "what_is_a_die_worth": "Opening with 1 against 1, I win 50% of matches",
    "write_a_bot": r"calls below 20% won \d+ of 60 matches",
}
NAMES = sorted({path.stem for path in EXAMPLES.glob("*.py")})


@pytest.mark.parametrize("name", NAMES)
def test_example(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    assert re.search(ANSWERS[name], capsys.readouterr().out)
