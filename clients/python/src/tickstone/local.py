"""Matches with no server. They run the server's code, so the same seed and turns give the same fight."""

import ctypes
import os
import weakref
from collections.abc import Iterable, Sequence
from ctypes import c_bool, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from functools import cache, partial
from typing import Any, NoReturn

from tickstone.errors import RefusedError
from tickstone.native import PROBLEM_BYTES, Folder, call, declare, library, load_content, names
from tickstone.roles import role_pair
from tickstone.v1.analysis_pb2 import Analysis
from tickstone.v1.command_pb2 import Command
from tickstone.v1.duel_pb2 import Duel
from tickstone.v1.match_pb2 import CreateMatchRequest, TurnRequest
from tickstone.v1.update_pb2 import Update

declare(
    {
        "env_match_bot": (c_char_p, [c_uint32]),
        "env_match_kit_set": (c_char_p, [c_void_p, c_uint32]),
        "env_match_role": (c_char_p, [c_void_p, c_uint32, c_uint32]),
        "env_match_new": (c_void_p, [c_void_p, c_uint32, c_char_p, c_size_t, c_char_p, c_char_p, c_char_p]),
        "env_match_free": (None, [c_void_p]),
        "env_match_play": (c_char_p, [c_void_p, c_int32, c_char_p, c_size_t, c_bool, c_uint32, c_char_p]),
        "env_match_asked": (c_uint32, [c_void_p]),
        "env_match_turn": (c_uint32, [c_void_p]),
        "env_match_winner": (c_int32, [c_void_p]),
        "env_match_observe": (c_void_p, [c_void_p, c_int32, c_bool, c_void_p]),
        "env_match_result": (c_void_p, [c_void_p, c_void_p]),
        "env_match_replay": (c_void_p, [c_void_p, c_void_p]),
        "env_match_analysis": (c_void_p, [c_void_p, c_void_p, c_char_p]),
    }
)

_UINT32_MAX = 2**32 - 1
_SIDES_OF_MASK: tuple[tuple[int, ...], ...] = ((), (0,), (1,), (0, 1))


def _name_pair(what: str, given: Sequence[str]) -> Sequence[str]:
    if isinstance(given, str) or len(given) != 2 or "\0" in "".join(given):
        raise ValueError(f"{what} must be a pair of names, one for each side, not {given!r}")
    return given


@cache
def bots() -> tuple[str, ...]:
    """The built-in bots, such as "bot:house"."""
    return tuple(f"bot:{name}" for name in names(library.env_match_bot))


class Content:
    """The shipped content, with `folders` laid over it. Load it once: any number of matches can share it.

    `lenient` skips unknown keys and unusable entries, with a warning. A copy or a pickle loads the folders again.
    """

    def __init__(self, folders: Folder | Sequence[Folder] = (), lenient: bool = False) -> None:
        self.folders = (folders,) if isinstance(folders, str | os.PathLike) else tuple(folders)
        self.lenient = lenient
        self._take_handle(load_content(self.folders, lenient), (type(self), (self.folders, lenient)))

    @classmethod
    def from_bundle(cls, bundle: bytes) -> "Content":
        """A server's content, from the body of `GET /v1/content`, which leaves out the terrain."""
        made = cls.__new__(cls)
        made.folders, made.lenient = (), False
        made._take_handle(
            call(library.env_content_from_bundle, bundle, len(bundle)), (cls.from_bundle, (bundle,))
        )
        return made

    def _take_handle(self, handle: int, pickled_as: tuple[Any, ...]) -> None:
        #: The library's `env_content *`.
        self.handle = handle
        self._pickled_as = pickled_as
        weakref.finalize(self, library.env_content_free, handle).atexit = False

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled_as

    @property
    def kit_sets(self) -> dict[str, tuple[str, ...]]:
        """The roles of each kit set."""
        return {
            kit_set: names(partial(library.env_match_role, self.handle, index))
            for index, kit_set in enumerate(names(partial(library.env_match_kit_set, self.handle)))
        }


def _free(handle: int, _content: Content) -> None:
    """Takes the content only so that the finalizer keeps it alive for as long as the match."""
    library.env_match_free(handle)


class LocalMatch:
    """A lockstep match. Each of `sides` is a bot, such as "bot:house", or a name for a side that the caller plays.

    A match between two bots is over when the constructor returns. The seed assigns kits and dice by side, not name.
    No clock runs: `turn_ms` and `bank_ms` are only shown in the observations. Use a match in one thread at a time.
    """

    def __init__(
        self,
        content: Content,
        sides: Sequence[str],
        *,
        kit_set: str = "",
        roles: Sequence[str] = (),
        seed: int | None = None,
        label: str = "",
        models: Sequence[str] = ("", ""),
        turn_ms: int | None = None,
        bank_ms: int | None = None,
        match_id: int = 1,
    ) -> None:
        if not 1 <= match_id <= _UINT32_MAX:
            raise ValueError(f"match_id must be from 1 to {_UINT32_MAX}, not {match_id}")
        first, second = _name_pair("sides", sides)
        first_model, second_model = _name_pair("models", models)
        terms = CreateMatchRequest(
            opponent=second,
            kit_set=kit_set,
            roles=role_pair(roles),
            seed=seed,
            label=label,
            model=first_model,
            turn_ms=turn_ms,
            bank_ms=bank_ms,
        ).SerializeToString()
        self.content = content
        self._handle = call(
            library.env_match_new,
            content.handle,
            match_id,
            terms,
            len(terms),
            first.encode(),
            second_model.encode(),
        )
        weakref.finalize(self, _free, self._handle, content).atexit = False
        self._size = c_size_t()
        self._problem = ctypes.create_string_buffer(PROBLEM_BYTES)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a LocalMatch cannot be copied; make another with the same seed")

    @property
    def asked(self) -> tuple[int, ...]:
        """The sides that have a turn to send."""
        mask: int = library.env_match_asked(self._handle)
        return _SIDES_OF_MASK[mask]

    @property
    def over(self) -> bool:
        return not self.asked

    @property
    def turn(self) -> int:
        """The ticks that have been fought."""
        return int(library.env_match_turn(self._handle))

    def observe(self, side: int) -> Update:
        """What the side sees, with the events and results since it last sent a turn."""
        return Update.FromString(self.observe_bytes(side))

    def observe_bytes(self, side: int) -> bytes:
        return self._read(library.env_match_observe, self._checked_side(side), False)

    def observe_json(self, side: int) -> str:
        """The observation as one line of JSON, as a gateway writes it."""
        return self._read(library.env_match_observe, self._checked_side(side), True).decode()

    def play(self, side: int, commands: Iterable[Command] = (), ticks: int = 1, thinking_ms: int = 0) -> None:
        """Sends the side's turn, and runs ticks until a side is asked again. This side is next asked after `ticks`.

        A command that the game refuses appears in `results`. An invalid turn raises `RefusedError`,
        and the side is still asked.
        """
        self._send(side, TurnRequest(commands=commands, ticks=ticks).SerializeToString(), False, thinking_ms)

    def play_json(self, side: int, text: str | bytes, thinking_ms: int = 0) -> None:
        """`play()` with the body of `POST /v1/matches/ID/turn`, whose `turn` may be left out."""
        self._send(side, text.encode(errors="replace") if isinstance(text, str) else text, True, thinking_ms)

    @property
    def winner(self) -> int | None:
        """The side that won, or None for a draw."""
        self._require_over()
        side: int = library.env_match_winner(self._handle)
        return None if side < 0 else side

    @property
    def result(self) -> Duel:
        self._require_over()
        return Duel.FromString(self._read(library.env_match_result))

    def replay(self) -> bytes:
        """A packed `Replay`, for `tickstone replay` and the replay page."""
        self._require_over()
        return self._read(library.env_match_replay)

    def analysis(self) -> Analysis:
        """Runs the replay again, and splits the lead in damage into luck and skill."""
        self._require_over()
        packed = call(library.env_match_analysis, self._handle, ctypes.byref(self._size))
        return Analysis.FromString(ctypes.string_at(packed, self._size.value))

    def _require_over(self) -> None:
        if not self.over:
            raise RuntimeError(f"the match is not over; it is at turn {self.turn}")

    @staticmethod
    def _checked_side(side: int) -> int:
        if side not in (0, 1):
            raise ValueError(f"a side is 0 or 1, not {side!r}")
        return side

    def _read(self, function: Any, *arguments: object) -> bytes:
        address = function(self._handle, *arguments, ctypes.byref(self._size))
        return ctypes.string_at(address, self._size.value)

    def _send(self, side: int, turn: bytes, is_json: bool, thinking_ms: int) -> None:
        thinking_ms = min(max(thinking_ms, 0), _UINT32_MAX)
        code = library.env_match_play(
            self._handle, self._checked_side(side), turn, len(turn), is_json, thinking_ms, self._problem
        )
        if code:
            raise RefusedError(code.decode(), self._problem.value.decode(errors="replace"))
