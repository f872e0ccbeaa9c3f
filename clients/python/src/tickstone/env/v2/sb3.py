"""Version 2's duels as a Stable-Baselines3 `VecEnv`. Importing this needs stable-baselines3."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Wrapper
from numpy.typing import NDArray

from tickstone.env.batch import Info, Observation
from tickstone.env.v2.gym import duels_for_rows
from tickstone.env.v2.pictures import RENDERING, check_mode, render

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"{missing}: install tickstone with its `train` extra") from missing


class DuelVecEnv(VecEnv):
    """Takes the arguments of `DuelVectorEnv`. A duel that ends starts again in the same step.

    Its last `info` has `result`, `terminal_observation`, `is_success` for a win, `episode` as a `Monitor` would
    give it, and with `record` the `replay`. `damage_reward` is added to a reward for each point of damage dealt,
    and taken off for each point taken; `episode` leaves it out.
    """

    def __init__(
        self,
        num_envs: int = 1,
        opponent: str | Sequence[str] = "house",
        *,
        damage_reward: float = 0.0,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.duels = duels_for_rows(num_envs, opponent, **options)
        self.render_mode = check_mode(render_mode)
        self.damage_reward = damage_reward
        self._records = bool(options.get("record"))
        self._actions: NDArray[Any] = np.zeros(0)
        super().__init__(num_envs, self.duels.observation_space(), self.duels.action_space())
        self.metadata = dict(RENDERING)

    def action_masks(self) -> NDArray[np.bool_]:
        return self.duels.masks.astype(np.bool_)

    def reset(self) -> Observation:
        """The first row's seed serves all, since each duel has a stream of its own."""
        self.duels.reset(self._seeds[0], self._options[0].get("replay"))
        self._reset_seeds()
        self._reset_options()
        return self.duels.observations.copy()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        duels = self.duels
        lead = self._damage_lead()
        duels.step(self._actions)
        rewards, ended = duels.rewards.copy(), duels.ended.copy()
        rewards += self.damage_reward * (self._damage_lead() - lead)
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        if ended.any():
            for row in np.flatnonzero(ended).tolist():
                infos[row] = self._last_info(row)
            duels.reset(mask=ended)
        return duels.observations.copy(), rewards, ended, infos

    def _damage_lead(self) -> NDArray[np.int32]:
        lead: NDArray[np.int32] = self.duels.scores["damage_dealt"] - self.duels.scores["damage_taken"]
        return lead

    def _last_info(self, row: int) -> Info:
        result = self.duels.result(row)
        return {
            "result": result,
            "terminal_observation": self.duels.observations[row].copy(),
            "TimeLimit.truncated": False,
            "is_success": result["outcome"] == "win",
            "episode": {"r": float(self.duels.rewards[row]), "l": result["ticks"]},
            **({"replay": self.duels.replay(row)} if self._records else {}),
        }

    def render(self, mode: str | None = None) -> Any:
        return render(self.duels) if (mode or self.render_mode) == "ansi" else super().render(mode)

    def get_images(self) -> Sequence[Any]:
        return [render(self.duels, row, "rgb_array") for row in range(self.num_envs)]

    def close(self) -> None:
        """The duels are freed with this object."""

    # There is no environment for each row, so these ask the one object.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("the rows share their attributes, so none can be set for some rows alone")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        """`action_masks`, or a method of `Duels` that takes a row first, such as `set_opponent`."""
        rows = self._get_indices(indices)
        if method_name == "action_masks":
            return list(self.action_masks()[list(rows)])
        if method_name not in ("set_opponent", "command", "result", "info", "save"):
            raise AttributeError(f"a row has no method {method_name!r}")
        return [getattr(self.duels, method_name)(row, *method_args, **method_kwargs) for row in rows]

    def env_is_wrapped(
        self, wrapper_class: type[Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """It gives `episode` itself, so `evaluate_policy` may treat it as monitored."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]
