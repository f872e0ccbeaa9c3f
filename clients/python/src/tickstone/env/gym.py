"""Gymnasium environments. The legal actions are in `info["action_mask"]` and `action_masks()`."""

from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium import Env
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tickstone.env.batch import DUELS_MAX, Batch, Info, Mask, Observation, check_count
from tickstone.env.duels import Duels, Opponent

AnyDuels = TypeVar("AnyDuels", bound=Batch)
Action = TypeVar("Action")


class OneDuel(Env[Observation, Action], Generic[AnyDuels, Action]):
    """What the single environments of both versions share."""

    def __init__(self, duels: AnyDuels) -> None:
        if duels.agents > 1:
            raise ValueError("two agents need DuelParallelEnv or DuelVectorEnv")
        self.duels = duels
        self.observation_space = duels.observation_space()
        self.action_space = duels.action_space()

    def action_masks(self) -> Mask:
        return np.array(self.duels.masks[0])

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.duels.reset(seed, (options or {}).get("replay"))
        return self.duels.observations[0].copy(), self._info()

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        duels = self.duels
        duels.step(np.asarray(action)[np.newaxis])
        return (
            duels.observations[0].copy(),
            float(duels.rewards[0]),
            bool(duels.ended[0]),
            False,
            self._info(),
        )

    def _info(self) -> Info:
        return {"action_mask": self.action_masks(), **self.duels.info(0)}


class ManyDuels(VectorEnv[Observation, NDArray[np.int64], NDArray[Any]], Generic[AnyDuels]):
    """What the vector environments of both versions share."""

    def __init__(self, duels: AnyDuels, copy: bool) -> None:
        self.duels = duels
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = duels.agents
        self.single_observation_space = duels.observation_space()
        self.single_action_space = duels.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._copy = copy
        self._every_row = np.ones(self.num_envs, np.bool_)

    def action_masks(self) -> Mask:
        return self._out(self.duels.masks)

    def sample_legal_actions(self) -> NDArray[np.int64]:
        return self.duels.sample()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """With `options["reset_mask"]`, only the duels that have one of its rows start again."""
        super().reset(seed=seed)
        options = options or {}
        self.duels.reset(seed, options.get("replay"), options.get("reset_mask"))
        return self._out(self.duels.observations), self._info()

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        duels = self.duels
        duels.step(actions)
        # The time limit is a rule that has a winner, so no duel is ever truncated.
        truncated = np.zeros(self.num_envs, np.bool_)
        return (
            self._out(duels.observations),
            self._out(duels.rewards),
            self._out(duels.ended),
            truncated,
            self._info(),
        )

    def _out(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.copy() if self._copy else array

    def _info(self) -> Info:
        return {"action_mask": self.action_masks(), "_action_mask": self._every_row.copy()}


class DuelEnv(OneDuel[Duels, np.int64]):
    """One duel against the house tactics or a random player. It takes the options of `Duels`."""

    def __init__(self, opponent: Opponent = "house", *, render_mode: None = None, **options: Any) -> None:
        if render_mode is not None:
            raise TypeError("a duel has no render_mode")
        super().__init__(Duels(1, opponent, **options))


class DuelVectorEnv(ManyDuels[Duels]):
    """`num_envs` agents, stepped in one call. With `opponent="agent"`, agents 2i and 2i+1 fight each other.

    With `copy=False` the arrays returned are the same ones each time, overwritten by every step.
    """

    def __init__(
        self, num_envs: int = 1, opponent: Opponent = "house", *, copy: bool = True, **options: Any
    ) -> None:
        check_count("environments", num_envs, 2 * DUELS_MAX)
        if opponent == "agent" and num_envs % 2:
            raise ValueError("agents that fight each other must be an even number")
        super().__init__(Duels(num_envs // 2 if opponent == "agent" else num_envs, opponent, **options), copy)
