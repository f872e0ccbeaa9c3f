"""Many duels in lockstep, written straight into NumPy arrays: what both versions of `Duels` share."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from tickstone.native import Folder, call, declare, library, load_content
from tickstone.roles import role_pair
from tickstone.v1.command_pb2 import Command
from tickstone.v1.replay_pb2 import Replay

declare(
    {
        "env_duels_new": (c_void_p, [c_void_p, c_void_p, c_char_p]),
        "env_duels_free": (None, [c_void_p]),
        "env_duels_seed": (None, [c_void_p, c_uint64, c_void_p]),
        "env_duels_reset": (None, [c_void_p, c_void_p]),
        "env_duels_reset_to_replay": (c_bool, [c_void_p, c_char_p, c_size_t, c_char_p]),
        "env_duels_command": (c_bool, [c_void_p, c_uint32, c_char_p, c_size_t, c_char_p]),
        "env_duels_step": (c_bool, [c_void_p, c_void_p]),
        "env_duels_sample": (None, [c_void_p, c_void_p]),
        "env_duels_refused": (c_uint64, [c_void_p]),
    }
)

DUELS_MAX = 1 << 20
THREADS_MAX = 64

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]
Info = dict[str, Any]


def check_count(what: str, count: object, most: int = DUELS_MAX) -> None:
    if not isinstance(count, int | np.integer):
        raise TypeError(f"the number of {what} must be an integer, not {count!r}")
    if not 1 <= int(count) <= most:
        raise ValueError(f"the number of {what} must be from 1 to {most}, not {count}")


class _Options(ctypes.Structure):
    """env_options in native/env.h."""

    _fields_ = (
        ("version", c_uint32),
        ("count", c_uint32),
        ("threads", c_uint32),
        ("recording", c_bool),
        ("opponents", ctypes.POINTER(c_char_p)),
        ("opponent_count", c_uint32),
        ("kit_set_and_roles", c_char_p * 3),
        ("arrays", c_void_p * 6),
    )


class Batch:
    """Row i of each array is an agent's. A duel between two agents has two rows, one after the other."""

    VERSION: ClassVar[int]
    FEATURES: ClassVar[tuple[str, ...]]
    MASK_SIZE: ClassVar[int]
    #: Of one agent's action.
    ACTION_SHAPE: ClassVar[tuple[int, ...]]

    #: The number of rows.
    agents: int
    observations: Observation
    masks: Mask
    rewards: NDArray[np.float32]
    ended: NDArray[np.bool_]
    _options: tuple[Any, ...]

    def _open(
        self,
        count: int,
        opponents: Sequence[str],
        kit_set: str,
        roles: tuple[str, str],
        content: Folder | Sequence[Folder],
        lenient: bool,
        threads: int,
        recording: bool = False,
    ) -> None:
        check_count("duels", count)
        check_count("threads", threads, THREADS_MAX)
        roles = role_pair(roles)
        # The library would read the name only up to there, and might write more rows than there are.
        if any("\0" in name for name in opponents):
            raise ValueError("an opponent's name must not have a NUL character")
        paired = np.resize([_is_agent(name) for name in opponents], count)
        self._duel_of_row = np.repeat(np.arange(count), paired + 1)
        self.agents = len(self._duel_of_row)
        # The library writes into these for as long as it lives, and so holds them too.
        self.observations = np.zeros((self.agents, len(self.FEATURES)), np.float32)
        self.masks = np.zeros((self.agents, self.MASK_SIZE), np.int8)
        self.rewards = np.zeros(self.agents, np.float32)
        self.ended = np.zeros(self.agents, np.bool_)
        self._arrays: tuple[NDArray[Any], ...] = (
            self.observations,
            self.masks,
            self.rewards,
            self.ended,
            *self._more_arrays(),
        )
        # Actions pass through here, since taking a new array's address costs as much as several duels' ticks.
        self._actions = np.zeros((self.agents, *self.ACTION_SHAPE), np.int64)
        self._actions_address = self._actions.ctypes.data

        options = _Options(
            self.VERSION,
            count,
            threads,
            recording,
            (c_char_p * len(opponents))(*(name.encode() for name in opponents)),
            len(opponents),
            tuple(word.encode() for word in (kit_set, *roles)),
            tuple(array.ctypes.data for array in self._arrays),
        )
        loaded = load_content([content] if isinstance(content, str | os.PathLike) else content, lenient)
        self._handle = call(library.env_duels_new, loaded, ctypes.byref(options))
        weakref.finalize(self, library.env_duels_free, self._handle)

    def _more_arrays(self) -> tuple[NDArray[Any], ...]:
        return ()

    def _expected_actions(self) -> str:
        raise NotImplementedError

    def _check_row(self, agent: int) -> None:
        if not 0 <= agent < self.agents:
            raise IndexError(f"there is no agent {agent}")

    def _rows(self, mask: ArrayLike) -> NDArray[np.bool_]:
        rows = np.ascontiguousarray(mask)
        if rows.dtype != np.bool_ or rows.shape != (self.agents,):
            raise ValueError(
                f"a mask of rows must be {self.agents} booleans, not {rows.shape} of {rows.dtype}"
            )
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        """The handle is an address in this process, and has one owner."""
        return type(self), self._options

    @classmethod
    def observation_space(cls) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (len(cls.FEATURES),), np.float32)

    @classmethod
    def action_space(cls) -> spaces.Space[Any]:
        raise NotImplementedError

    def info(self, agent: int) -> Info:
        """What an environment's `info` has for this agent, beside its mask."""
        self._check_row(agent)
        return {}

    @property
    def refused(self) -> int:
        """How many of the agents' actions the game has refused, wholly or in part. That part does nothing."""
        return int(library.env_duels_refused(self._handle))

    def reset(
        self, seed: int | None = None, replay: Replay | None = None, mask: ArrayLike | None = None
    ) -> None:
        """Starts every duel again, or those that have a row in `mask`.

        With a replay, the first duel has its content, fighters and random stream.
        """
        rows = None if mask is None else self._rows(mask)
        address = None if rows is None else rows.ctypes.data
        if replay is not None and rows is not None and not rows[0]:
            raise ValueError("a replay starts the first duel, which the mask leaves out")
        if seed is not None:
            library.env_duels_seed(self._handle, seed, address)
        library.env_duels_reset(self._handle, address)
        if replay is not None:
            packed = replay.SerializeToString()
            call(library.env_duels_reset_to_replay, self._handle, packed, len(packed))

    def command(self, agent: int, command: Command) -> None:
        """Gives any command of the protocol for the coming tick, ahead of the agent's action."""
        self._check_row(agent)
        packed = command.SerializeToString()
        call(library.env_duels_command, self._handle, agent, packed, len(packed))

    def step(self, actions: ArrayLike) -> None:
        """Runs one tick. A duel that had ended starts again instead, and ignores its actions."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise ValueError(f"actions must be integers, not {given.dtype}")
        if given.shape != self._actions.shape:
            raise ValueError(self._expected_actions())
        self._actions[...] = given
        if not library.env_duels_step(self._handle, self._actions_address):
            raise ValueError(self._expected_actions())

    def sample(self) -> NDArray[np.int64]:
        """A random legal action for each agent. It does not disturb the duels' random streams."""
        library.env_duels_sample(self._handle, self._actions_address)
        return self._actions.copy()


def _is_agent(opponent: str) -> bool:
    """Version 1 takes an opponent's name in any letter case, and skips `_`, `-` and spaces."""
    return opponent.lower().translate(dict.fromkeys(b"_- ")) == "agent"
