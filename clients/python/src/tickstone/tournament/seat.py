"""One entrant in one duel: what it is shown, its clock, and what a failed turn costs it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext

from tickstone.errors import RefusedError
from tickstone.tournament.errors import Cause, FailedTurnError
from tickstone.tournament.records import Turns
from tickstone.v1.command_pb2 import Command, SetAutoRetaliate, Stop
from tickstone.v1.match_pb2 import TurnRequest
from tickstone.v1.update_pb2 import Update

#: After so many failures with no good turn between them, an entrant is not asked again, and loses its other turns.
FAILURES_IN_A_ROW_MAX: dict[Cause, int] = {"timeout": 3, "flood": 3, "provider": 10, "crash": 50}
WATCH_MIN_SECONDS = 0.05
LOG_MAX_BYTES = 128 << 10
TURN_MAX_BYTES = 8 << 10
#: How a match refuses a turn that is beyond its limits.
BAD_TURN_CODES = frozenset({"bad_request", "too_large"})

Send = Callable[[list[Command], int, int], Awaitable[object]]
"""Gives a match a turn's commands, its ticks, and the milliseconds that it took."""


class Player(ABC):
    """Decides for one side of one duel."""

    def __init__(self) -> None:
        self.turns = Turns()
        #: The end of what it printed or answered, with its failures.
        self.log = bytearray()

    def note(self, text: bytes) -> None:
        self.log += text
        del self.log[:-LOG_MAX_BYTES]

    @property
    def waited_ms(self) -> float:
        """All the time that it has lost to a provider's errors and rate limits, which is not thinking."""
        return 0

    def readiness(self) -> AbstractAsyncContextManager[object]:
        """Held through each turn. The wait for it is not the entrant's time."""
        return nullcontext()

    @abstractmethod
    async def decide(self, observation: Update) -> TurnRequest:
        """Raises FailedTurnError, and is cancelled when the time is up."""

    async def finish(self, last: Update | None) -> None:  # noqa: B027
        """`last` is None if the duel was called off."""


class Seat:
    def __init__(self, player: Player, turn_ms: int, bank_ms: int) -> None:
        self.player = player
        self._turn_ms = turn_ms
        self._bank_ms = float(bank_ms)
        self._streak = Counter[Cause]()
        self._given_up: FailedTurnError | None = None
        #: Whether auto-retaliate was on when the streak of failures began.
        self._owes_retaliation = False
        #: How many of the last turn's commands were this seat's, and not the entrant's.
        self._own_commands = 0

    async def play(self, observation: Update, send: Send) -> None:
        """Sends the entrant's turn, or one in which its fighter does nothing."""
        turns = self.player.turns
        turns.count += 1
        before_ms = turns.thinking_ms
        number, retaliates = observation.match.turn, observation.self.stance.auto_retaliate
        try:
            turn = await self._decide(self._shown(observation))
            restored = [_retaliation(True)] if self._owes_retaliation else []
            await self._send(send, restored, turn, round(turns.thinking_ms - before_ms))
        except FailedTurnError as failure:
            # Left alone, a fighter would go on with its last order, or hit back by itself.
            halt = [] if self._streak else [Command(stop=Stop()), _retaliation(False)]
            self._owes_retaliation |= retaliates
            self._own_commands = len(halt)
            self._count(failure, number)
            await send(halt, 1, round(turns.thinking_ms - before_ms))
        else:
            self._streak.clear()
            self._owes_retaliation = False

    async def finish(self, last: Update | None) -> None:
        await self.player.finish(None if last is None else self._shown(last))

    async def _decide(self, observation: Update) -> TurnRequest:
        if self._given_up:
            raise self._given_up.with_traceback(None)
        allowed_ms = self._turn_ms + self._bank_ms
        async with self.player.readiness():
            began_ms, loop = self._clock_ms(), asyncio.get_running_loop()
            alarm: asyncio.TimerHandle

            def watch() -> None:
                nonlocal alarm
                if (left_ms := began_ms + allowed_ms - self._clock_ms()) > 0:
                    alarm = loop.call_later(max(left_ms / 1000, WATCH_MIN_SECONDS), watch)
                else:
                    timeout.reschedule(0)

            alarm = loop.call_later(allowed_ms / 1000, watch)
            try:
                async with asyncio.timeout(None) as timeout:
                    return await self.player.decide(observation)
            except TimeoutError:
                raise FailedTurnError("timeout", f"no answer in {allowed_ms / 1000:.3g} s") from None
            finally:
                alarm.cancel()
                self._charge(max(self._clock_ms() - began_ms, 0))

    def _clock_ms(self) -> float:
        """It stands still while the player waits for its provider."""
        return time.monotonic() * 1000 - self.player.waited_ms

    async def _send(self, send: Send, own: list[Command], turn: TurnRequest, thinking_ms: int) -> None:
        # An oversized turn would make a server close the connection, which other duels share.
        if turn.ByteSize() > TURN_MAX_BYTES:
            raise FailedTurnError("nonsense", f"the limit is {TURN_MAX_BYTES} bytes in a turn")
        self._own_commands = len(own)
        try:
            await send([*own, *turn.commands], turn.ticks, thinking_ms)
        except RefusedError as refusal:
            if refusal.code not in BAD_TURN_CODES:
                raise
            raise FailedTurnError("nonsense", refusal.message) from None

    def _charge(self, taken_ms: float) -> None:
        turns = self.player.turns
        turns.timed += 1
        turns.thinking_ms += taken_ms
        turns.slowest_ms = max(turns.slowest_ms, taken_ms)
        self._bank_ms = max(self._bank_ms - max(taken_ms - self._turn_ms, 0), 0)

    def _count(self, failure: FailedTurnError, number: int) -> None:
        turns, cause = self.player.turns, failure.cause
        turns.failed[cause] = turns.failed.get(cause, 0) + 1
        if self._given_up:
            return
        turns.first_failures.setdefault(cause, failure.detail)
        self.player.note(f"turn {number} failed: {failure}\n".encode())
        self._streak[cause] += 1
        if self._streak[cause] == FAILURES_IN_A_ROW_MAX.get(cause):
            self._given_up = failure
            self.player.note(b"it is not asked again in this duel\n")

    def _shown(self, observation: Update) -> Update:
        """Makes the observation fit for the entrant, in place.

        The round's other duel has the same seed, so nothing may reveal the seed, even at the end.
        """
        del observation.results[: self._own_commands]
        self.player.turns.refused_commands += sum(not result.ok for result in observation.results)
        if self._owes_retaliation and observation.HasField("self"):
            observation.self.stance.auto_retaliate = True
        duel, match = observation.duel, observation.match
        duel.seed, duel.secret, duel.commitment, duel.label = 0, "", "", ""
        duel.id = match.id = 1
        for fighter in duel.fighters:
            fighter.model = ""
        match.turn_ms, match.bank_ms = self._turn_ms, int(self._bank_ms)
        return observation


def _retaliation(on: bool) -> Command:
    return Command(set_auto_retaliate=SetAutoRetaliate(on=on))
