"""Drilling a card or a solution."""

import io

import pytest

import liarsolve as ls
from liarsolve.cards import fitting
from liarsolve.cards.drill import Drill


@pytest.fixture(scope="module")
def solution():
    return ls.solve("chuiniu", "2v1", target=0.01, threads=1)


@pytest.fixture
def drilled(cli, monkeypatch):
    monkeypatch.setattr(fitting, "SKETCHING", [fitting.Step(4000, 0.2, 0.5)])
    monkeypatch.setattr(fitting, "POLISHING", [])

    def run(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("play", "chuiniu", "1v1", "--seed", 3, "--quiet", *flags)

    return run


def test_following_the_solution_is_free_and_the_worst_move_is_not(solution):
    drill, seats = Drill(solution, None, 0), set()
    for _ in range(30):
        spot = drill.deal()
        seats.add(spot.seat)
        usual, worst = spot[0], min(spot, key=lambda choice: choice.value)
        assert drill.answer(spot, str(usual.action)).known
        answer = drill.answer(spot, worst.action)
        gap = 0 if worst in spot.advised else spot.best.value - worst.value
        assert answer.cost(answer.action) == pytest.approx(gap)
    costs = [answer.cost(answer.action) for answer in drill.answers]
    assert sum(costs[::2]) < 0.05 * sum(costs[1::2])
    assert seats == {0, 1}


def test_an_illegal_move_is_not_counted(solution):
    drill = Drill(solution, None, 0)
    with pytest.raises(ls.IllegalMoveError):
        drill.answer(drill.deal(), "9x6")
    assert drill.answers == []


@pytest.mark.parametrize("subject", ["card", "solution"])
def test_the_command_judges_each_move(drilled, subject):
    typed = "hint\nnonsense\nsum 12\nsum 12\nquit\n"
    spots = drilled(typed, "--drill", subject, "--json").json["spots"]
    out = drilled(typed, "--drill", subject).out
    assert [spot["played"] for spot in spots] == ["sum 12"] * 2
    for spot in spots:
        assert f"Your move cost {spot['cost']:.2f}" in out
        assert f"The {subject} says {spot['taught'][0]}" in out
    assert f"You followed the {subject} in 0 of 2." in out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--drill", "crad"], "Did you mean card?"),
        (["--cells", 9], "--cells is for --drill card"),
        (["--drill", "card", "--against", "timid"], "no rivals"),
    ],
)
def test_flags_that_make_no_sense(drilled, flags, cause):
    outcome = drilled("", *flags)
    assert (outcome.status, cause in outcome.err) == (2, True)
