"""Learning from a round: by imitation (DAgger) at first, and then by PPO."""

import copy
from collections.abc import Iterator
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from tickstone.env.v2 import FEATURES, HEAD_SIZES
from tickstone.train.league import Chooser, Floats, Round
from tickstone.train.model import FORBIDDEN, Actor, layers, log_chance
from tickstone.train.recipe import Recipe
from tickstone.train.weights import Layer

GRADIENT_NORM_MAX = 0.5


def batches(size: int, *columns: NDArray[Any]) -> Iterator[list[Tensor]]:
    """The steps of columns with the shape (tick, duel, …), shuffled."""
    flat = [torch.from_numpy(column).flatten(0, 1) for column in columns]
    for rows in torch.split(torch.randperm(len(flat[0])), size):
        yield [column.index_select(0, rows) for column in flat]


class TorchLearner:
    def __init__(self, recipe: Recipe, threads: int) -> None:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(True)
        torch.manual_seed(recipe.seed)
        self._recipe = recipe
        self._actor = Actor(len(FEATURES), recipe.hidden, HEAD_SIZES)
        self._critic = layers([len(FEATURES), *recipe.hidden, 1], last_gain=0.1)
        self._optimiser = torch.optim.Adam(
            [*self._actor.parameters(), *self._critic.parameters()], fused=True
        )

    def version(self) -> Chooser:
        return copy.deepcopy(self._actor).choose

    def export(self) -> list[Layer]:
        return self._actor.export()

    def _judge(self, played: Round) -> tuple[Floats, Floats]:
        """Each step's advantage, and the value that the critic should have given it."""
        with torch.no_grad():
            values = self._critic(torch.from_numpy(played.features))[..., 0].numpy()
        advantages = played.advantages(values, self._recipe.discount, self._recipe.trace_decay)
        return advantages, advantages + values[:-1]

    def _descend(self, actor_loss: Tensor, features: Tensor, values: Tensor, rate: float) -> None:
        critic_loss = (self._critic(features)[:, 0] - values).square().mean()
        self._optimiser.zero_grad()
        torch.autograd.backward([actor_loss, critic_loss])
        torch.nn.utils.clip_grad_norm_(self._actor.parameters(), GRADIENT_NORM_MAX)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()

    def imitate(self, played: Round) -> None:
        recipe = self._recipe
        columns = (played.features[:-1], played.masks, played.labels, self._judge(played)[1])
        for features, masks, labels, values in batches(recipe.imitation_batch, *columns):
            log_probabilities = self._actor(features, masks)
            is_open = log_probabilities > FORBIDDEN / 2
            any_choice = (log_probabilities * is_open).sum(0) / is_open.sum(0)
            labelled = log_chance(log_probabilities, labels)
            loss = -torch.lerp(labelled, any_choice, recipe.label_smoothing).sum(0).mean()
            self._descend(loss, features, values, recipe.imitation_rate)

    def improve(self, played: Round, share_left: float) -> None:
        recipe = self._recipe
        advantages, targets = self._judge(played)
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        columns = (
            played.features[:-1],
            played.masks,
            played.actions,
            played.log_chances,
            advantages,
            targets,
        )
        for _ in range(recipe.epochs):
            for features, masks, actions, before, gains, values in batches(recipe.batch, *columns):
                log_probabilities = self._actor(features, masks)
                ratios = (log_chance(log_probabilities, actions).sum(0) - before).exp()
                gain = torch.min(
                    ratios * gains, ratios.clamp(1 - recipe.clip, 1 + recipe.clip) * gains
                ).mean()
                entropy = -(log_probabilities.exp() * log_probabilities).sum() / len(features)
                loss = -gain - recipe.entropy_reward * share_left * entropy
                self._descend(loss, features, values, recipe.learning_rate * share_left)
