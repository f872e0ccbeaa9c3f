"""Version 2's duels, with several heads a tick. Its environments are thin wrappers of this."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.json_format import MessageToJson
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from tickstone.env.batch import Batch, Info, check_count
from tickstone.env.v2.heads import FEATURES, HEAD_SIZES, HEADS
from tickstone.native import Folder, call, declare, library, names
from tickstone.v1.replay_pb2 import Replay

declare(
    {
        "env_duels_set_opponent": (c_bool, [c_void_p, c_uint32, c_char_p, c_char_p]),
        "env_duels_set_teacher": (c_bool, [c_void_p, c_char_p, c_char_p]),
        "env_duels_save": (c_void_p, [c_void_p, c_uint32, c_void_p]),
        "env_duels_restore": (c_bool, [c_void_p, c_void_p, c_void_p, c_void_p, c_char_p]),
        "env_snapshot_free": (None, [c_void_p]),
        "env_duels_replay": (c_void_p, [c_void_p, c_uint32, c_void_p, c_char_p]),
        "env_reason_name": (c_char_p, [c_uint32]),
    }
)

#: env_score in native/env.h.
SCORE_NAMES = ("ticks", "reason", "hitpoints", "opponent_hitpoints", "damage_dealt", "damage_taken")
SCORE = np.dtype([(name, np.int32) for name in SCORE_NAMES])
#: What the numbers in `scores["reason"]` stand for.
REASONS = np.array(["", *names(lambda index: library.env_reason_name(index + 1))], object)
OUTCOMES = np.array(["", "loss", "draw", "win"], object)


class Snapshot:
    """One duel as it stood, from `Duels.save()`. It lives in this process only."""

    def __init__(self, handle: int, source: "Duels") -> None:
        self._handle = handle
        self._source = source
        self._rows: list[NDArray[Any]] = []
        # Its fight uses the source's content, so the source is kept until then.
        weakref.finalize(self, _free_snapshot, handle, source)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a snapshot cannot be copied or pickled: restore it, and save the duel again")


def _free_snapshot(handle: int, _source: "Duels") -> None:
    library.env_snapshot_free(handle)


class Duels(Batch):
    """`count` duels. Row i of each array is an agent's.

    `opponent` is a built-in bot's name or "agent", or a list of these that the duels take in turn. A duel
    against "agent" has two rows, one after the other. With a `teacher`, `labels` has the action that this bot
    would take in each agent's place. `record` keeps what `replay()` needs. The rest is as in version 1.
    """

    VERSION = 2
    FEATURES = FEATURES
    MASK_SIZE = sum(HEAD_SIZES)
    ACTION_SHAPE = (len(HEADS),)

    def __init__(
        self,
        count: int,
        opponent: str | Sequence[str] = "house",
        kit_set: str = "pvp",
        roles: tuple[str, str] = ("", ""),
        content: Folder | Sequence[Folder] = (),
        lenient: bool = False,
        threads: int = 1,
        teacher: str = "",
        record: bool = False,
    ) -> None:
        check_count("duels", count)
        opponents = [opponent] if isinstance(opponent, str) else list(opponent)
        if not 1 <= len(opponents) <= count:
            raise ValueError(f"{count} duels take from 1 to {count} opponents, not {len(opponents)}")
        content = content if isinstance(content, str | os.PathLike) else list(content)
        self._options = (count, opponents, kit_set, roles, content, lenient, threads, teacher, record)
        self._open(count, opponents, kit_set, roles, content, lenient, threads, record)
        self.set_teacher(teacher)
        self.reset(int.from_bytes(os.urandom(8)))

    def _more_arrays(self) -> tuple[NDArray[Any], ...]:
        #: How each duel stands. The damage is all since its start.
        self.scores = np.zeros(self.agents, SCORE)
        self.labels = np.zeros((self.agents, len(HEADS)), np.int64)
        return self.scores, self.labels

    @classmethod
    def action_space(cls) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(list(HEAD_SIZES))

    def _expected_actions(self) -> str:
        heads = ", ".join(f"{head} 0-{len(choices) - 1}" for head, choices in HEADS.items())
        return f"expected one action for each of {self.agents} row(s), each of {len(HEADS)} choices: {heads}"

    def set_opponent(self, agent: int, opponent: str) -> None:
        """Gives the second side of the agent's duel to a bot, or back to "agent", from the duel's next start.

        While a bot has the second row of a pair, that row's observation is zeros and its action is ignored.
        """
        self._check_row(agent)
        call(library.env_duels_set_opponent, self._handle, agent, opponent.encode())

    def set_teacher(self, teacher: str) -> None:
        """Chooses the bot that fills `labels` from the next step or reset on. With "", they stay as they are."""
        call(library.env_duels_set_teacher, self._handle, teacher.encode())
        self.teacher = teacher

    def results(self, rows: slice = slice(None)) -> dict[str, NDArray[Any]]:
        """How each row's duel ended, or else how it stands, with "" for `outcome` and `reason`."""
        scores = self.scores[rows].copy()
        return {
            "outcome": OUTCOMES[self.rewards[rows].astype(np.int8) + 2 * self.ended[rows]],
            **{name: scores[name] for name in SCORE_NAMES},
            "reason": REASONS[scores["reason"]],
        }

    def result(self, agent: int = 0) -> Info:
        """One row of `results()`, as plain values."""
        self._check_row(agent)
        return {key: column.item() for key, column in self.results(slice(agent, agent + 1)).items()}

    def info(self, agent: int) -> Info:
        self._check_row(agent)
        info = {"teacher_action": self.labels[agent].copy()} if self.teacher else {}
        return {**info, "result": self.result(agent)} if self.ended[agent] else info

    def save(self, agent: int = 0, into: Snapshot | None = None) -> Snapshot:
        """The agent's duel as it stands, with its bot. Saving `into` an earlier snapshot is many times faster."""
        self._check_row(agent)
        if into is not None and into._source is not self:
            raise ValueError("a snapshot can be saved into again only by the duels that made it")
        handle = library.env_duels_save(self._handle, agent, into._handle if into else None)
        snapshot = into or Snapshot(handle, self)
        rows = self._duel_of_row == self._duel_of_row[agent]
        snapshot._rows = [array[rows] for array in self._arrays]
        return snapshot

    def restore(self, snapshot: Snapshot, mask: ArrayLike | None = None, seed: int | None = None) -> None:
        """Puts a copy of the saved duel in every duel's place, or in those that have a row in `mask`.

        Without a `seed`, the same actions give the same fight again. With one, each copy has its own dice from
        now on, and so has its bot: a search then learns nothing of what the saved duel will roll.
        """
        rows = None if mask is None else self._rows(mask)
        address = None if rows is None else rows.ctypes.data
        dice = None if seed is None else ctypes.byref(c_uint64(seed))
        call(library.env_duels_restore, self._handle, snapshot._handle, address, dice)
        places = np.arange(self.agents)
        if rows is not None:
            places = places[np.isin(self._duel_of_row, self._duel_of_row[rows])]
        for array, saved in zip(self._arrays, snapshot._rows, strict=True):
            array[places.reshape(-1, len(saved))] = saved

    def replay(self, agent: int = 0) -> Replay:
        """The replay of the agent's duel, once it has ended and until it starts again. It needs `record`."""
        self._check_row(agent)
        size = c_size_t()
        packed = call(library.env_duels_replay, self._handle, agent, ctypes.byref(size))
        return Replay.FromString(ctypes.string_at(packed, size.value))

    def write_replay(self, path: Folder, agent: int = 0) -> None:
        """Writes `replay()` as JSON if the name ends in .json, and else as protobuf."""
        replay, file = self.replay(agent), Path(path)
        file.write_bytes(
            MessageToJson(replay).encode() if file.suffix == ".json" else replay.SerializeToString()
        )
