"""Trains a small policy with PPO, in NumPy alone, and lets it fight.

python train.py train [--rounds N]     writes policy.npz and reports its win rates
python train.py live NAME [PASSWORD]   fights one duel on a server with it
"""

import argparse
import asyncio
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tickstone
from tickstone.env import ACTIONS, FEATURES, DuelVectorEnv, play_live
from tickstone.env.duels import Opponent

Array = NDArray[Any]

HIDDEN, AGENTS, STEPS, EPOCHS, BATCH = 64, 256, 64, 2, 2048
DISCOUNT, SMOOTHING, CLIP, ENTROPY, LEARNING_RATE = 0.99, 0.9, 0.2, 0.005, 3e-3
OWN_HEALTH, OPPONENT_HEALTH, MEALS, MEAL_HEAL = map(
    FEATURES.index, ("health", "opponent_health", "meals", "meal_heal")
)


class Network:
    """One hidden layer. Its outputs are a score for each action, then the state's value."""

    def __init__(self, weights: list[Array]) -> None:
        self.weights = weights
        self._moments = [(np.zeros_like(w), np.zeros_like(w)) for w in weights]
        self._updates = 0

    def forward(self, observations: Array, masks: Array) -> tuple[Array, Array, Array]:
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(observations @ first + first_bias, 0)
        outputs = hidden @ second + second_bias
        scores = np.where(masks, outputs[..., :-1], np.float32(-1e9))
        odds = np.exp(scores - scores.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True), outputs[..., -1], hidden

    def best(self, observations: Array, masks: Array) -> Any:
        return self.forward(observations, masks)[0].argmax(-1)

    def learn(self, rate: float, *batch: Array) -> None:
        observations, masks, actions, old_chances, advantages, returns = batch
        chances, values, hidden = self.forward(observations, masks)
        rows = np.arange(len(actions))
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
        ratio = chances[rows, actions] / old_chances
        push = advantages * ratio * np.where(advantages > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
        logs = np.log(chances + 1e-12)
        by_score = chances * (push[:, None] + ENTROPY * (logs - (chances * logs).sum(1, keepdims=True)))
        by_score[rows, actions] -= push
        by_output = np.column_stack([by_score, values - returns]) / len(actions)
        by_hidden = by_output @ self.weights[2].T * (hidden > 0)
        self._adam(
            rate, [observations.T @ by_hidden, by_hidden.sum(0), hidden.T @ by_output, by_output.sum(0)]
        )

    def _adam(self, rate: float, gradients: list[Array]) -> None:
        self._updates += 1
        step = rate * (1 - 0.999**self._updates) ** 0.5 / (1 - 0.9**self._updates)
        for weight, gradient, (mean, square) in zip(self.weights, gradients, self._moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            weight -= step * mean / (np.sqrt(square) + 1e-8)


def lead(observations: Array) -> Array:
    """Health, with uneaten food, less the opponent's. Its changes are a hint long before the result."""
    food = observations[:, MEALS] * 12 * observations[:, MEAL_HEAL]
    return np.asarray(observations[:, OWN_HEALTH] + 0.5 * food - observations[:, OPPONENT_HEALTH])


def play(network: Network, env: DuelVectorEnv, random: np.random.Generator) -> list[Array]:
    """Plays on from where the duels stand, and gives the steps to learn from."""
    steps = []
    observations, masks, was_over = env.duels.observations.copy(), env.action_masks(), env.duels.ended.copy()
    for _ in range(STEPS):
        chances, values, _ = network.forward(observations, masks)
        actions = (chances / random.standard_exponential(chances.shape, np.float32).clip(1e-9)).argmax(1)
        after, rewards, over, _, info = env.step(actions)
        rewards += lead(after) - lead(observations)
        steps.append(
            (
                observations,
                masks,
                actions,
                chances[np.arange(AGENTS), actions],
                values,
                rewards,
                over,
                ~was_over,
            )
        )
        observations, masks, was_over = after, info["action_mask"], over
    *experience, values, rewards, over, real = (np.stack(column) for column in zip(*steps, strict=True))

    advantages = np.zeros_like(values)
    next_values, running = network.forward(observations, masks)[1], np.zeros(AGENTS, np.float32)
    for t in reversed(range(STEPS)):
        running = rewards[t] + DISCOUNT * ~over[t] * (next_values + SMOOTHING * running) - values[t]
        advantages[t], next_values = running, values[t]
    return [column[real] for column in (*experience, advantages, advantages + values)]


def train(rounds: int) -> Network:
    random = np.random.default_rng(1)
    shapes = [(len(FEATURES), HIDDEN), (HIDDEN,), (HIDDEN, len(ACTIONS) + 1), (len(ACTIONS) + 1,)]
    scales = [0.3, 0, 0.01, 0]
    network = Network(
        [
            random.standard_normal(shape, np.float32) * scale
            for shape, scale in zip(shapes, scales, strict=True)
        ]
    )
    env = DuelVectorEnv(AGENTS, opponent="house")
    env.reset(seed=1)
    for round_ in range(rounds):
        experience = play(network, env, random)
        for _ in range(EPOCHS):
            order = random.permutation(len(experience[0]))
            for rows in np.array_split(order, len(order) // BATCH):
                network.learn(LEARNING_RATE * (1 - round_ / rounds), *(column[rows] for column in experience))
    return network


def win_rate(network: Network, opponent: Opponent, duels: int = 4000) -> float:
    """Only each agent's first duel counts, so that short ones are not counted more often."""
    env = DuelVectorEnv(duels, opponent)
    observations, info = env.reset(seed=2)
    won, finished = np.zeros(duels, np.bool_), np.zeros(duels, np.bool_)
    while not finished.all():
        observations, rewards, over, _, info = env.step(network.best(observations, info["action_mask"]))
        won |= (rewards > 0) & ~finished
        finished |= over
    return float(won.mean())


async def live(network: Network, name: str, password: str) -> None:
    async with tickstone.connect(name, password or await tickstone.ask_password(name)) as agent:
        result = await play_live(agent, network.best, model="example-ppo")
        print(f"duel {result.id}: {result.winner or 'nobody'} won by {result.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["train", "live"])
    parser.add_argument("name", nargs="?")
    parser.add_argument("password", nargs="?")
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--policy", type=Path, default="policy.npz")
    options = parser.parse_args()
    if options.action == "live":
        if not options.name or not options.policy.is_file():
            parser.error(f"live needs a NAME, and the {options.policy} that train writes")
        with np.load(options.policy) as saved:
            asyncio.run(live(Network(list(saved.values())), options.name, options.password))
        return
    started = time.monotonic()
    network = train(options.rounds)
    with options.policy.open("wb") as file:
        np.savez(file, *network.weights)
    print(f"trained on {options.rounds * AGENTS * STEPS:,} steps in {time.monotonic() - started:.0f} s")
    print(f"wins against a random legal player: {win_rate(network, 'random'):.1%}")
    print(f"wins against the house tactics: {win_rate(network, 'house'):.1%}")


if __name__ == "__main__":
    main()
