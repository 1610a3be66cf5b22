"""One round compiled into arrays, so that no kernel knows a game's name."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from liarsolve.arrays import LANES, Array, Bool, Float, Float64, Int64, UInt8, aligned, padded
from liarsolve.game import Rules
from liarsolve.game.bids import ENS
from liarsolve.game.hands import all_hands, share, ways
from liarsolve.game.ladder import Ladder, ladder
from liarsolve.game.solvable import check_size
from liarsolve.game.verdict import verdict
from liarsolve.solver.model.faceless import Faceless, faceless_tables

FACELESS = -1  # the claim of an ens bid


class Game(NamedTuple):
    """Actions are numbered as in the ladder: the bids, then the calls. Rows are padded with 0."""

    widths: Int64  # [seat]: its hands, rounded up to whole blocks
    turns: Int64  # [depth]: whose turn it is, which is quicker to look up than to work out
    priors: Float64  # [seat, hand]
    shares: UInt8  # [seat, claim, hand]: what the hand adds to that claim's count
    spans: Int64  # [seat, claim]: one more than the largest share
    claims: Int64  # [bid]: what it counts
    counts: Int64  # [bid]
    legal: Bool  # [seat, last bid, action]; the final row, index -1, holds the openings
    pay: Float  # [call, bidder, seat, margin], with margin 0 in the middle
    monotone: bool  # whether a called bidder never does worse for a higher true count
    ens: Faceless
    standing: int  # the bid that seat 0 faces at the root, or -1 in a whole round

    def single(self) -> "Game":
        """The same game, to be worked out in float32."""
        return self._replace(pay=self.pay.astype(np.float32))


def round_payoffs(rules: Rules, dice: tuple[int, ...]) -> Array:
    """A single round's payoffs, by [call, bidder, seat, margin]: -1 to the loser, +1 shared.

    The margin, the true count minus the bid's, runs from -max(dice) to max(dice). No rule tells
    larger margins from those.
    """
    seats, calls, widest = len(dice), ladder(rules, dice).calls, max(dice)
    payoffs = np.full((len(calls), seats, seats, 2 * widest + 1), 1 / (seats - 1))
    for call, bidder, margin in np.ndindex(len(calls), seats, 2 * widest + 1):
        loser = verdict(rules, dice, bidder, calls[call], margin - widest).loser
        payoffs[call, bidder, loser, margin] = -1
    return payoffs


def compile_game(
    rules: Rules,
    dice: tuple[int, ...],
    payoffs: Array | None = None,
    *,
    standing: int = -1,
    beliefs: Sequence[Array] | None = None,
) -> Game:
    """The round with these cups, or the rest of one from a `standing` bid and `beliefs` by seat.

    `payoffs` has the shape of `round_payoffs`, and for solving must sum to zero over the seats.
    """
    game = _compile(rules, dice)
    if payoffs is not None:
        if payoffs.shape[:-1] != game.pay.shape[:-1] or payoffs.shape[-1] % 2 == 0:
            raise ValueError("The payoffs are for another round.")
        game = game._replace(**_stakes(payoffs, int(game.counts.max())))
    if beliefs is not None:
        priors = np.zeros_like(game.priors)
        for row, belief in zip(priors, beliefs, strict=True):
            row[: len(belief)] = belief / belief.sum()
        game = game._replace(priors=priors)
    return game._replace(standing=standing)


def legal_table(round_ladder: Ladder) -> Array:
    """The rules of bidding, as `Game.legal`."""
    legal = np.zeros(
        (len(round_ladder.dice), len(round_ladder.bids) + 1, len(round_ladder.actions)), np.bool_
    )
    for seat, rows in enumerate(legal):
        for row, last in zip(rows, (*round_ladder.bids, None), strict=True):
            row[[round_ladder.index[action] for action in round_ladder.legal(seat, last)]] = True
    return legal


@functools.lru_cache(maxsize=8)
def _compile(rules: Rules, dice: tuple[int, ...]) -> Game:
    check_size(rules, dice)
    round_ladder = ladder(rules, dice)
    cups = [all_hands(rules.sides, cup) for cup in dice]
    widths = np.array([padded(len(hands)) for hands in cups])
    named = list(
        dict.fromkeys((bid.face, bid.zhai) for bid in round_ladder.bids if bid.face != ENS)
    )

    assert len(named) < 63, "kernels keep a bit for each claim"

    priors = np.zeros((len(dice), widths.max()))
    shares = aligned((len(dice), len(named), widths.max()), np.uint8)
    for seat, (cup, hands) in enumerate(zip(dice, cups, strict=True)):
        if (twin := dice.index(cup)) < seat:
            priors[seat], shares[seat] = priors[twin], shares[twin]
            continue
        priors[seat, : len(hands)] = [ways(hand) / rules.sides**cup for hand in hands]
        shares[seat, :, : len(hands)] = [
            [share(rules, h, *claim) for h in hands] for claim in named
        ]

    claims = [
        FACELESS if b.face == ENS else named.index((b.face, b.zhai)) for b in round_ladder.bids
    ]
    return Game(
        widths=widths,
        turns=np.tile(np.arange(len(dice)), len(round_ladder.bids) + 4),
        priors=priors,
        shares=shares,
        spans=shares.max(axis=2).astype(np.int64) + 1,
        claims=np.array(claims),
        counts=np.array([bid.count for bid in round_ladder.bids]),
        legal=legal_table(round_ladder),
        ens=faceless_tables(rules, dice, int(widths.max()), needed=FACELESS in claims),
        standing=-1,
        **_stakes(round_payoffs(rules, dice), round_ladder.top),
    )


def _stakes(payoffs: Array, top: int) -> dict[str, Any]:
    """Stretch the payoffs over every margin that a block of hands can ask for."""
    reach, widest = top + LANES + 1, payoffs.shape[-1] // 2
    margins = np.clip(np.arange(-reach, reach + 1), -widest, widest) + widest
    bidders = np.arange(payoffs.shape[1])
    monotone = bool((np.diff(payoffs[0, bidders, bidders]) >= 0).all())
    return {"pay": np.ascontiguousarray(payoffs[..., margins], np.float64), "monotone": monotone}
