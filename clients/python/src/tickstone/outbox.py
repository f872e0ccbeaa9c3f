"""Keeps each command until it is answered, so that it can be sent again after a lost connection."""

import asyncio
import itertools
import random
from collections.abc import Generator
from typing import Any

from tickstone.errors import RefusedError, TickstoneError
from tickstone.v1.command_pb2 import Command, CommandResult

#: The server gives these without reading the command. For a repeat, they do not show whether the original ran.
UNREAD_CODES = frozenset({"paused", "rate_limited", "shutting_down", "too_many_commands"})
#: When a gateway rate-limits a command this long, its refusal does not have the command's id.
LONG_COMMAND_BYTES = 1024


class Pending:
    """A command on its way. Awaiting it is optional, and gives the result or raises `RefusedError`."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.outcome: asyncio.Future[CommandResult | TickstoneError] = (
            asyncio.get_running_loop().create_future()
        )
        self._sends = 0

    def __await__(self) -> Generator[Any, None, CommandResult]:
        outcome = yield from asyncio.shield(self.outcome).__await__()
        if isinstance(outcome, TickstoneError):
            raise outcome
        if not outcome.ok:
            raise RefusedError(outcome.error.code, outcome.error.message)
        return outcome


class Outbox:
    def __init__(self) -> None:
        # The server remembers recent ids, so a new process must not begin where the last one did.
        self._ids = itertools.count(random.SystemRandom().randrange(1, 1 << 31))
        self._unanswered: dict[int, Pending] = {}
        self._due: asyncio.Queue[Pending] = asyncio.Queue()
        self._held_ids: set[int] = set()

    def add(self, command: Command) -> Pending:
        own = Command()
        own.CopyFrom(command)
        own.id = command.id or next(self._ids)
        if own.id not in self._unanswered:
            self._unanswered[own.id] = Pending(own)
            self._due.put_nowait(self._unanswered[own.id])
        elif self._unanswered[own.id].command != own:
            raise ValueError(f"another command with the id {own.id} still waits for its answer")
        return self._unanswered[own.id]

    async def next_due(self) -> Command:
        while (pending := await self._due.get()).outcome.done():
            pass
        pending._sends += 1
        return pending.command

    def settle(self, result: CommandResult) -> Command | None:
        """Applies a result. Returns the command that it finished, if any."""
        pending = self._unanswered.get(result.id)
        if not pending:
            return None
        if result.error.code == "unavailable" or (result.error.code in UNREAD_CODES and pending._sends > 1):
            self._held_ids.add(result.id)
            return None
        self._finish(pending, result)
        return pending.command

    def settle_unnamed(self, code: str, message: str) -> None:
        """Applies a gateway's refusal that has no command id."""
        sizes = {id_: each.command.ByteSize() for id_, each in self._unanswered.items() if each._sends}
        if code == "rate_limited":
            self._held_ids.update(id_ for id_, size in sizes.items() if size >= LONG_COMMAND_BYTES)
        elif code == "too_large" and sizes:
            # Fail the largest command, since sending it again would close the next connection too.
            self._finish(self._unanswered[max(sizes, key=sizes.__getitem__)], RefusedError(code, message))

    def resend_held(self) -> None:
        for id_, pending in self._unanswered.items():
            if id_ in self._held_ids:
                self._due.put_nowait(pending)
        self._held_ids.clear()

    def resend_all(self) -> None:
        """Call this when commands or results may have been lost. The server does not run a repeat twice."""
        while not self._due.empty():
            self._due.get_nowait()
        self._held_ids = set(self._unanswered)
        self.resend_held()

    def fail_all(self, error: TickstoneError) -> None:
        for pending in list(self._unanswered.values()):
            self._finish(pending, error)

    async def wait_for_answers(self, seconds: float) -> None:
        if self._unanswered:
            await asyncio.wait([pending.outcome for pending in self._unanswered.values()], timeout=seconds)

    def _finish(self, pending: Pending, outcome: CommandResult | TickstoneError) -> None:
        del self._unanswered[pending.command.id]
        if not pending.outcome.cancelled():
            pending.outcome.set_result(outcome)
