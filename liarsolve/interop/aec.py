"""The referee behind PettingZoo's turn-by-turn interface."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from liarsolve.arrays import Array
from liarsolve.errors import IllegalMoveError, quote
from liarsolve.game.ladder import ladder
from liarsolve.game.notation import show_hand, show_history
from liarsolve.game.round import Round


class RoundEnv(AECEnv):  # type: ignore[misc]
    """An observation is the cup's count of each face, then a flag for each seat, then for each bid
    a flag for each seat that may have made it. An agent's info has its `hand` and the `history`.
    """

    def __init__(self, start: Round, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {"name": "liarsolve_v0", "render_modes": ["ansi", "human"]}
        self.render_mode, self._start, self._rng = render_mode, start, np.random.default_rng()
        self._ladder = ladder(start.rules, start.dice)
        self.actions = self._ladder.actions
        seats, sides, actions = len(start.dice), start.rules.sides, len(self.actions)
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        most = np.repeat([max(start.dice), 1], [sides, seats * (1 + len(self._ladder.bids))])
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, most.astype(np.float32)),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.round, self._hands = self._start, self._start.roll(self._rng)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._pass_turn()

    def observe(self, agent: str) -> dict[str, Array]:
        seat, seats, index = self.possible_agents.index(agent), len(self._hands), self._ladder.index
        faces = np.bincount(self._hands[seat], minlength=self.round.rules.sides + 1)[1:]
        flags = np.zeros((1 + len(self._ladder.bids), seats))
        flags[0, seat] = 1
        for turn, bid in enumerate(self.round.history):
            flags[1 + index[bid], turn % seats] = 1
        mask = np.zeros(len(self.actions), np.int8)
        if seat == self.round.turn:
            mask[[index[action] for action in self.round.legal]] = 1
        return {"observation": np.append(faces, flags).astype(np.float32), "action_mask": mask}

    def step(self, action: Any) -> None:
        """Make the move with this number. An illegal one raises, and changes nothing."""
        if not self.agents:
            raise IllegalMoveError("The round is over. Begin another with reset().")
        if self.round.call:
            self._was_dead_step(action)
            return
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < len(self.actions):
            raise IllegalMoveError(
                f"An action is a number from 0 to {len(self.actions) - 1}, not {quote(action)}."
            )
        self.round = self.round.play(self.actions[number])
        if self.round.call:
            self.rewards = dict.fromkeys(self.agents, 1 / (len(self.agents) - 1))
            self.rewards[self.agents[self.round.showdown(self._hands).loser]] = -1.0
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self._pass_turn()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = show_history(self.round.history) or "No bids yet"
        if self.round.call:
            cups = " | ".join(show_hand(self.round.rules, hand) for hand in self._hands)
            text += f", {self.round.call}: {cups}"
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _pass_turn(self) -> None:
        self.agent_selection = self.agents[self.round.turn]
        pairs = zip(self.agents, self._hands, strict=True)
        self.infos = {agent: {"hand": hand, "history": self.round.history} for agent, hand in pairs}
