"""Gymnasium environments. The legal actions are in `info["action_mask"]` and `action_masks()`."""

from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tickstone.env.duels import ACTIONS, Duels, Mask, Observation, Opponent, observation_space

Info = dict[str, Any]


class DuelEnv(Env[Observation, np.int64]):
    """One duel against the house tactics or a random player. It takes the options of `Duels`."""

    def __init__(self, opponent: Opponent = "house", *, render_mode: None = None, **options: Any) -> None:
        if render_mode is not None:
            raise TypeError("a duel has no render_mode")
        if opponent == "agent":
            raise ValueError("two agents need DuelParallelEnv or DuelVectorEnv")
        self.duels = Duels(1, opponent, **options)
        self.observation_space = observation_space()
        self.action_space = spaces.Discrete(len(ACTIONS))

    def action_masks(self) -> Mask:
        return np.array(self.duels.masks[0])

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.duels.reset(seed, (options or {}).get("replay"))
        return self.duels.observations[0].copy(), {"action_mask": self.action_masks()}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        duels = self.duels
        duels.step([action])
        info = {"action_mask": self.action_masks()}
        return duels.observations[0].copy(), float(duels.rewards[0]), bool(duels.ended[0]), False, info


class DuelVectorEnv(VectorEnv[Observation, NDArray[np.int64], NDArray[Any]]):
    """`num_envs` agents, stepped in one call. With `opponent="agent"`, agents 2i and 2i+1 fight each other.

    With `copy=False` the arrays returned are the same ones each time, overwritten by every step.
    """

    def __init__(
        self, num_envs: int = 1, opponent: Opponent = "house", *, copy: bool = True, **options: Any
    ) -> None:
        if opponent == "agent" and num_envs % 2:
            raise ValueError("agents that fight each other must be an even number")
        self.duels = Duels(num_envs // 2 if opponent == "agent" else num_envs, opponent, **options)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.single_observation_space = observation_space()
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._copy = copy

    def action_masks(self) -> Mask:
        return self._out(self.duels.masks)

    def sample_legal_actions(self) -> NDArray[np.int64]:
        return self.duels.sample()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.duels.reset(seed, (options or {}).get("replay"))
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
        return {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, np.bool_)}
