"""The players behind `exec:` and `py:`. Each duel has a new process, so no duel depends on an earlier one."""

import asyncio
import codecs
import errno
from abc import abstractmethod
from base64 import b64decode, b64encode

from google.protobuf.message import DecodeError

from tickstone.tournament.errors import FailedTurnError
from tickstone.tournament.messages import turn_from_json, update_to_json
from tickstone.tournament.processes import Launch, Process
from tickstone.tournament.seat import Player
from tickstone.v1.match_pb2 import TurnRequest
from tickstone.v1.update_pb2 import Update

#: How many lines that answer nothing may come before a turn's answer.
SKIPPED_LINES_MAX = 100
#: A program that cannot be started for one of these is at fault itself. Any other error is the machine's.
UNRUNNABLE = frozenset({errno.ENOENT, errno.ENOEXEC, errno.EACCES})


class Program(Player):
    def __init__(self, launch: Launch, seed: int, cores: asyncio.Semaphore) -> None:
        super().__init__()
        self._launch = launch
        self._seed = seed
        self._cores = cores
        self._process: Process | None = None

    @abstractmethod
    def _encode(self, observation: Update) -> bytes: ...

    @abstractmethod
    async def _answer(self, process: Process, number: int) -> TurnRequest: ...

    def readiness(self) -> asyncio.Semaphore:
        return self._cores

    async def decide(self, observation: Update) -> TurnRequest:
        try:
            process = self._process or await self._start()
            process.write(self._encode(observation))
            return await self._answer(process, observation.match.turn)
        except BaseException as error:
            # A program that gave a bad answer keeps running. After any other failure it is restarted.
            if not isinstance(error, _AnsweredError):
                self._close()
            raise

    async def finish(self, last: Update | None) -> None:
        try:
            if self._process and last is not None:
                self._process.write(self._encode(last))
                await self._process.end_input()
        finally:
            self._close()

    async def _start(self) -> Process:
        self._process = Process(self.note)
        try:
            await self._process.start(self._launch, self._seed)
        except OSError as error:
            if error.errno in UNRUNNABLE:
                raise FailedTurnError("crash", f"it cannot be started: {error.strerror}") from None
            raise
        return self._process

    def _close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None


class _AnsweredError(FailedTurnError):
    """The turn is lost, but the program is ready for the next."""


class JsonProgram(Program):
    def _encode(self, observation: Update) -> bytes:
        return update_to_json(observation)

    async def _answer(self, process: Process, number: int) -> TurnRequest:
        for _ in range(SKIPPED_LINES_MAX + 1):
            line = (await process.read()).removeprefix(codecs.BOM_UTF8).strip()
            if not line:
                continue
            try:
                turn = turn_from_json(line, number)
            except ValueError as error:
                why = error if line.startswith(b"{") else "stdout is only for turns; print the rest to stderr"
                raise _AnsweredError(
                    "nonsense", f"{why}, in: {line[:120].decode(errors='replace')}"
                ) from None
            if turn.turn > number:
                raise _AnsweredError("nonsense", f"it answered turn {turn.turn} at turn {number}")
            # An earlier turn's answer is left over when a stray line was taken in its place.
            if turn.turn == number:
                return turn
        raise FailedTurnError("flood", f"over {SKIPPED_LINES_MAX} lines that are empty or for earlier turns")


class PythonProgram(Program):
    """Talks with host.py: each line is a packed message in base64, or a failure's cause and detail."""

    def _encode(self, observation: Update) -> bytes:
        return b64encode(observation.SerializeToString())

    async def _answer(self, process: Process, number: int) -> TurnRequest:
        word, _, rest = (await process.read()).rstrip().partition(b" ")
        if word != b"turn":
            raise _AnsweredError("crash" if word == b"crash" else "nonsense", rest.decode(errors="replace"))
        try:
            return TurnRequest.FromString(b64decode(rest))
        except (ValueError, DecodeError):
            raise FailedTurnError("nonsense", "it wrote to the tournament's own pipe") from None
