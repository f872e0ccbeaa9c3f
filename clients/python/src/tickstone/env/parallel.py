"""The PettingZoo environment: two agents in one duel."""

from typing import Any, TypeVar

from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from tickstone.env.duels import ACTIONS, Duels, observation_space

Value = TypeVar("Value")
ByAgent = dict[str, Value]
Seen = dict[str, NDArray[Any]]
Info = dict[str, Any]


class DuelParallelEnv(ParallelEnv[str, Seen, int]):
    """Each agent sees {"observation", "action_mask"}. It takes the options of `Duels`."""

    def __init__(self, **options: Any) -> None:
        self.duels = Duels(1, "agent", **options)
        self.metadata = {"name": "tickstone_duel_v0", "render_modes": []}
        self.render_mode = None
        self.possible_agents = ["fighter_0", "fighter_1"]
        self.agents = []
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(observation=observation_space(), action_mask=spaces.MultiBinary(len(ACTIONS)))
            for agent in self.possible_agents
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[ByAgent[Seen], ByAgent[Info]]:
        self.duels.reset(seed, (options or {}).get("replay"))
        self.agents = list(self.possible_agents)
        return self._seen(), {agent: {} for agent in self.agents}

    def step(
        self, actions: ByAgent[int]
    ) -> tuple[ByAgent[Seen], ByAgent[float], ByAgent[bool], ByAgent[bool], ByAgent[Info]]:
        """An agent that is given no action waits."""
        agents = self.agents
        if not agents:
            return {}, {}, {}, {}, {}
        if strangers := actions.keys() - agents:
            raise ValueError(f"the agents are {' and '.join(agents)}, not {strangers.pop()!r}")
        self.duels.step([actions.get(agent, 0) for agent in agents])
        ended = bool(self.duels.ended[0])
        if ended:
            self.agents = []
        rewards = {agent: float(self.duels.rewards[row]) for row, agent in enumerate(agents)}
        infos: ByAgent[Info] = {agent: {} for agent in agents}
        return self._seen(), rewards, dict.fromkeys(agents, ended), dict.fromkeys(agents, False), infos

    def _seen(self) -> ByAgent[Seen]:
        return {
            agent: {
                "observation": self.duels.observations[row].copy(),
                "action_mask": self.duels.masks[row].copy(),
            }
            for row, agent in enumerate(self.possible_agents)
        }
