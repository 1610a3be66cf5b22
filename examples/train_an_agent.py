"""Can an agent learn the game by playing the solution? It needs the extra `pettingzoo`."""

import numpy as np
from numpy.typing import NDArray

import liarsolve as ls

RULES, DICE = "liarsdice", (1, 1)
ROUNDS, STEP = 6000, 0.3

solution, env = ls.solve(RULES, DICE), ls.environment(RULES, DICE)
number = {action: place for place, action in enumerate(solution.actions)}
liking = np.zeros((7, len(number), len(number)))  # by [own die, last bid or -1, action]


def agent(hands: NDArray[np.int_], history: tuple[ls.Bid, ...]) -> NDArray[np.float64]:
    """A matrix of hands by actions: a softmax over the legal ones."""
    legal = [number[action] for action in ls.Round(RULES, DICE, history=history).legal]
    chances = np.zeros((len(hands), len(number)))
    chances[:, legal] = np.exp(
        liking[hands[:, 0], number[history[-1]] if history else -1][:, legal]
    )
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def report(when: str) -> None:
    found = ls.evaluate(RULES, DICE, agent, batched="array", last_bid_only=True, against=solution)
    print(
        f"{when} training it wins {(1 + found.versus) / 2:.0%} of rounds against the solution, "
        f"and {(1 - found.estimate.value) / 2:.0%} against someone who knows it."
    )


report("Before")
rng = np.random.default_rng(0)
env.reset(seed=0)
for game in range(ROUNDS):
    learner, slopes = env.possible_agents[game % 2], np.zeros_like(liking)
    for seat in env.agent_iter():
        _, reward, over, _, info = env.last()
        hand, history = info["hand"], info["history"]
        if over:
            liking += STEP * reward * slopes * (seat == learner)  # REINFORCE
            env.step(None)
        elif seat == learner:
            [chances] = agent(np.array([hand]), history)
            move = rng.choice(len(chances), p=chances)
            slope = slopes[hand[0], number[history[-1]] if history else -1]
            slope += (np.arange(len(chances)) == move) - chances
            env.step(move)
        else:
            env.step(number[solution.sample(hand, history, rng)])
    env.reset()
report("After")
