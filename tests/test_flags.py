"""An argument that is true or false means what it says, however it is typed."""

import numpy as np
import pytest

import liarsolve as ls
from liarsolve.game.flags import read_flag

TINY = ls.Rules.preset("liarsdice", sides=2)
CALLS = [
    ("palifico", lambda **flag: ls.Round("perudo", "1v2v2", **flag)),
    ("cache", lambda **flag: ls.solve_match(TINY, "1v1", **flag)),
    ("progress", lambda **flag: ls.solve_match(TINY, "1v1", **flag)),
    ("recompute", lambda **flag: ls.solve_match(TINY, "1v1", **flag)),
    ("cache", lambda **flag: ls.solve(TINY, "1v1", **flag)),
    ("progress", lambda **flag: ls.advise(TINY, "1v1", "1", **flag)),
    ("check", lambda **flag: ls.solve(TINY, "1v1").cite(**flag)),
    ("last_bid_only", lambda **flag: ls.evaluate(TINY, "1v1", "honest", **flag)),
]


def test_what_is_true_and_what_is_false():
    assert {read_flag("it", value) for value in (True, 1, "True", " yes", np.True_)} == {True}
    assert {read_flag("it", value) for value in (False, 0, "false", None, np.False_)} == {False}
    assert not ls.Round("perudo", "1v2v2", palifico="false").palifico


@pytest.mark.parametrize("value", ["nope", [False], np.nan, np.ma.masked, np.zeros(2)], ids=str)
def test_anything_else_is_refused(value):
    with pytest.raises(ls.InputError, match="it must be True or False"):
        read_flag("it", value)


@pytest.mark.parametrize(("name", "call"), CALLS, ids=[name for name, _ in CALLS])
def test_every_function_reads_its_flags(name, call):
    with pytest.raises(ls.InputError, match=f"{name} must be True or False"):
        call(**{name: "perhaps"})
