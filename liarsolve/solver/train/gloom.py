"""What a hero's new raise would be worth once the exploiter has learnt what it means.

Taken as always called, every low bid looks like a sure win. Here the exploiter sees which hands
would make the raise, and calls or raises in a few steps of fictitious play.
"""

from liarsolve.arrays import LANES, Float
from liarsolve.jit import routine, step
from liarsolve.jit.simd import blocks, larger, total, where, zero_like
from liarsolve.solver.model.game import Game
from liarsolve.solver.model.showdown import PLAIN, showdown
from liarsolve.solver.model.workspace import WORK, Workspace, clear, forget

PLAYS = 3  # more steps are gloomier, and dearer
REPLIES, REPLY_SPAN = 7, 14  # the call and the lowest count of each claim, within so many bids

# The rows of `Workspace.rows`, by hand. First the oracle's: the best value so far, the action that
# has it, the hand's weight, and a sibling's value without its showdowns. Then the exploiter's best
# reply, which one that is, and a reply on trial.
BEST, PICK, WEIGHT, REST, THEIR_BEST, THEIR_PICK, THEIR_TRIAL = range(7)


@step
def leak(work: Workspace, best: Float, value: Float, width: int) -> float:
    """What the hands gain that prefer `value` to `best`, each counted by its weight."""
    weight, gains = work.rows[WEIGHT], zero_like(value)
    for hands in blocks(width):
        gains += weight[hands] * larger(value[hands] - best[hands], 0)
    work.meter[WORK] += 2 * width // LANES
    return total(gains)


@step
def offer(best: Float, pick: Float, value: Float, action: int, width: int) -> None:
    """Let each hand pick this action if it is the best so far."""
    for hands in blocks(width):
        pick[hands] = where(value[hands] > best[hands], action, pick[hands])
        best[hands] = larger(best[hands], value[hands])


@routine
def darken(game: Game, work: Workspace, depth: int, bid: int, best: Float, value: Float) -> float:
    """Turn the `value` of a raise that is always called into a gloomy one. Returns its leak."""
    hero, weight = game.turns[depth], work.rows[WEIGHT]
    width, theirs, pick = game.widths[hero], game.widths[1 - hero], work.rows[THEIR_PICK]
    reach, makers, replying = work.reach[depth + 1], work.reach[depth + 2], work.reach[depth + 3]
    replies = _list_replies(game, work, 1 - hero, bid)
    clear(makers, width)
    for play in range(PLAYS):
        forget(work, depth + 2)
        for hands in blocks(width):
            makers[hands] += where(value[hands] > best[hands], weight[hands], 0)
            value[hands] = value[hands] * (play / (play + 1))
        for hands in blocks(theirs):
            work.rows[THEIR_BEST][hands] = -1e30
        for i in range(replies):
            trial, bidder = work.rows[THEIR_TRIAL], 1 - hero if i else hero
            clear(trial, theirs)
            showdown(game, work, 1 - hero, depth + 1, work.children[i], bidder, PLAIN, trial)
            offer(work.rows[THEIR_BEST], pick, trial, i, theirs)
        for i in range(replies):
            forget(work, depth + 3)
            mass, bidder = zero_like(value), 1 - hero if i else hero
            for hands in blocks(theirs):
                replying[hands] = where(pick[hands] == i, reach[hands] * (1 / (play + 1)), 0)
                mass += replying[hands]
            if total(mass) > 0:
                showdown(game, work, hero, depth + 2, work.children[i], bidder, PLAIN, value)
    return leak(work, best, value, width)


@step
def _list_replies(game: Game, work: Workspace, seat: int, bid: int) -> int:
    """List the bids that the round may end on, this one first. Returns how many."""
    work.children[0], count, seen = bid, 1, 0
    for reply in range(bid + 1, min(len(game.counts), bid + REPLY_SPAN)):
        claim = 1 << (game.claims[reply] + 1)
        if count < REPLIES and game.legal[seat, bid, reply] and not seen & claim:
            work.children[count], count, seen = reply, count + 1, seen | claim
    return count
