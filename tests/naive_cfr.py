"""Textbook CFR with discounted regrets, on whole trees and in a closed game."""

import numpy as np

from liarsolve import CALL
from liarsolve.arrays import aligned
from liarsolve.game.ladder import ladder
from liarsolve.solver.model.dominated import UNCHECKED
from liarsolve.solver.model.tree import linked
from liarsolve.solver.train.calls import Windfalls
from liarsolve.solver.train.cfr import PASS, Regrets


def awake(passes, bar=0):
    return np.array([(*one, True, bar) for one in passes], PASS)


class Textbook:
    """Random regrets and averages by history, over the hands of the seat that acted last."""

    def __init__(self, table, optimism=0.0):
        self.optimism = optimism
        self.table, self.children, self.regret, self.average = table, {}, {}, {}
        rng, self.histories = np.random.default_rng(0), [()]
        for history in self.histories:  # which grows as we go
            if history and history[-1] in table.calls:
                continue
            seat = len(history) % table.seats
            legal = table.legal(seat, history[-1] if history else None)
            self.children[history] = [(*history, action) for action in legal]
            self.histories += self.children[history]
            for child in self.children[history]:
                self.regret[child], self.average[child] = rng.random((2, len(table.hands[seat])))
        self.predicted_regret = dict(self.regret)

    def policy(self, history, sums):
        rows = np.array([sums[child] for child in self.children[history]]).clip(0)
        return rows / rows.sum(axis=0)

    def sweep(self, seat, decay, negative_discount, weight, history, reach):
        table, actor = self.table, len(history) % self.table.seats
        if history not in self.children:
            pay = table.pay(seat, history[-2], (actor - 1) % table.seats, history[-1])
            return table.by_hand(seat, pay, reach)
        children, policy, values = (
            self.children[history],
            self.policy(history, self.predicted_regret),
            [],
        )
        for child, row in zip(children, policy, strict=True):
            after = {**reach, actor: reach[actor] * row}
            if not after[actor].any() and actor != seat:
                continue  # the usual pruning, so nothing below is discounted either
            values.append(self.sweep(seat, decay, negative_discount, weight, child, after))
            if actor != seat:
                self.average[child] += weight * after[actor]
        if actor != seat:
            return sum(values)
        value = (policy * values).sum(axis=0)
        for child, worth in zip(children, values, strict=True):
            regret = self.regret[child] + worth - value
            self.regret[child] = self.predicted_regret[child] = regret * np.where(
                regret > 0, decay, negative_discount
            )
            if self.optimism:
                self.predicted_regret[child] = (
                    self.regret[child] + self.optimism * (worth - value)
                ).clip(0)
        return value

    def as_arrays(self, game, spare=0):
        index = ladder(self.table.rules, self.table.dice).index
        parents = [-1] + [self.histories.index(history[:-1]) for history in self.histories[1:]]
        actions = [-1] + [index[history[-1]] for history in self.histories[1:]]
        parents, actions = parents + [-1] * spare, actions + [-1] * spare
        tree = linked(np.array(parents), np.array(actions), np.zeros(len(parents), np.int8))
        rows = [aligned((len(parents), game.priors.shape[1]), np.float32) for _ in range(3)]
        for array, sums in zip(rows, (self.regret, self.average), strict=False):
            for node, history in enumerate(self.histories[1:], 1):
                array[node, : len(sums[history])] = sums[history]
        spent = np.zeros((self.table.seats, 1), np.int64)
        predicted_regret = rows[0].copy() if self.optimism else rows[0]
        dormant = np.zeros(len(parents), np.bool_)
        fees = np.zeros((*game.legal[:, 0].shape, game.priors.shape[1]), np.float32)
        branch = np.full(len(parents), -1)
        return tree, Regrets(
            rows[0],
            predicted_regret,
            self.optimism,
            rows[1],
            dormant,
            fees,
            Windfalls.of(game, UNCHECKED),
            branch,
            rows[2],
            spent,
        )

    def assert_equals(self, array, sums, tolerance):
        for node, history in enumerate(self.histories[1:], 1):
            expected = sums[history]
            np.testing.assert_allclose(array[node, : len(expected)], expected, atol=tolerance)


class ClosedTextbook(Textbook):
    """Some of the exploiter's bids are called or borrow an answer. Half of those are missing."""

    def __init__(self, table, hero, rng):
        super().__init__(table)
        self.hero, self.answers, self.gains = hero, {}, {}
        rank = ladder(table.rules, table.dice).index
        whole, self.children, self.histories = self.children, {}, [()]
        for history in self.histories:
            if history not in whole or history in self.answers:
                continue
            moves = sorted(whole[history], key=lambda move: (move[-1] != CALL, rank[move[-1]]))
            if len(history) % 2 != hero:
                bids = [move for move in moves if move in whole]
                owners = [bid for bid in bids if rng.random() < 0.4]
                for bid in set(bids) - set(owners):
                    legal = set(table.legal(hero, bid[-1]))
                    fit = [one for one in owners if {move[-1] for move in whole[one]} <= legal]
                    self.answers[bid] = fit[0] if fit and bid[-1].count % 3 else None
                asleep = [move for move in moves[1:] if move in self.answers and rng.random() < 0.5]
                moves = [move for move in moves if move not in asleep]
            self.children[history] = moves
            self.histories += moves

    def ending(self, seat, bid, call, reach):
        """What the seat gets when the last bid of the history `bid` meets this call."""
        pay = self.table.pay(seat, bid[-1], len(bid) % 2, call)
        return self.table.by_hand(seat, pay, {1 - seat: reach})

    def play(self, history, reach):
        """The other seat's reach after each of its moves, which joins its average."""
        moves = self.children[history]
        after = dict(zip(moves, reach * self.policy(history, self.regret), strict=True))
        for move, row in after.items():
            self.average[move] += self.weight * row
        return after

    def learn(self, history, values):
        moves = self.children[history]
        value = (self.policy(history, self.regret) * [values[move] for move in moves]).sum(axis=0)
        for move, worth in values.items():
            if move in moves:
                regret = self.regret[move] + worth - value
                self.regret[move] = regret * np.where(regret > 0, self.decay, self.discount)
            else:
                self.gains[move] = worth - value
        return value

    def closed_sweep(self, seat, decay, negative_discount, weight):
        self.decay, self.discount, self.weight = decay, negative_discount, weight
        reach = self.table.priors[1 - seat]
        if seat == self.hero:
            return self.answer((), {(): reach}) if seat == 0 else self.face((), reach)
        return self.turn((), reach) if seat == 0 else self.meet((), reach)

    def face(self, turn, reach):
        """The hero's value at the exploiter's turn."""
        value, served = 0, {}
        for move, after in self.play(turn, reach).items():
            if move[-1] in self.table.calls:
                value += self.ending(self.hero, turn, move[-1], after)
            elif owner := self.answers.get(move, move):
                served.setdefault(owner, {})[move] = after
            else:
                value += self.ending(self.hero, move, CALL, after)
        return value + sum(self.answer(owner, bids) for owner, bids in served.items())

    def answer(self, owner, bids):
        """The hero's value at an answer, given the reach of each bid that it serves."""
        values = {}
        for move in self.children[owner]:
            if move[-1] in self.table.calls:
                endings = (self.ending(self.hero, bid, move[-1], row) for bid, row in bids.items())
                values[move] = sum(endings)
            else:
                values[move] = self.face(move, sum(bids.values()))
        return self.learn(owner, values)

    def meet(self, owner, reach):
        """What the hero's raises at an answer bring the exploiter, and the reach of each call."""
        after = self.play(owner, reach)
        calls = {move[-1]: row for move, row in after.items() if move[-1] in self.table.calls}
        raises = (self.turn(move, row) for move, row in after.items() if move[-1] not in calls)
        return sum(raises), calls

    def turn(self, turn, reach):
        """The exploiter's value at its turn. It weighs every legal move."""
        seat, values = 1 - self.hero, {}
        met = {bid: self.meet(bid, reach) for bid in self.children[turn] if bid in self.children}
        for action in self.table.legal(seat, turn[-1] if turn else None):
            move = (*turn, action)
            if action in self.table.calls:
                values[move] = self.ending(seat, turn, action, reach)
                continue
            raised, calls = met.get(self.answers.get(move, move), (0, {CALL: reach}))
            values[move] = raised + sum(self.ending(seat, move, *call) for call in calls.items())
        return self.learn(turn, values)
