"""A WebSocket session that outlives its sockets: it reconnects, resumes, and resends what was not answered."""

import asyncio
import itertools
import logging
import random
from collections.abc import Callable, Generator
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol

from tickstone.errors import ConnectionLostError, RefusedError, TickstoneError
from tickstone.v1.command_pb2 import Command, CommandResult, Hello
from tickstone.v1.update_pb2 import Update

#: After these, connecting again would not help, or would take the session from its new owner.
FINAL_CODES = frozenset({"bad_token", "banned", "kicked", "logged_out", "replaced"})
UPDATE_MAX_BYTES = 16 << 20
SILENCE_SECONDS = 15
FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 2.0

log = logging.getLogger("tickstone")


class Pending:
    """A command on its way. Awaiting it is optional, and gives the result or raises `RefusedError`."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.outcome: asyncio.Future[CommandResult | TickstoneError] = (
            asyncio.get_running_loop().create_future()
        )

    def __await__(self) -> Generator[Any, None, CommandResult]:
        outcome = yield from asyncio.shield(self.outcome).__await__()
        if isinstance(outcome, TickstoneError):
            raise outcome
        if not outcome.ok:
            raise RefusedError(outcome.error.code, outcome.error.message)
        return outcome


class Connection:
    def __init__(
        self, url: str, hello: Hello, on_update: Callable[[Update], None], patience_seconds: float
    ) -> None:
        self.reconnects = 0
        self._url = "ws" + url.removeprefix("http") + "/v1/ws"
        self._hello = hello
        self._on_update = on_update
        self._patience_seconds = patience_seconds
        # The server remembers recent ids, so a new process must not begin where the last one did.
        self._ids = itertools.count(random.SystemRandom().randrange(1, 1 << 31))
        self._unanswered: dict[int, Pending] = {}
        self._outbox: asyncio.Queue[Pending] = asyncio.Queue()
        self._epoch = 0
        self._updates = 0
        self._end: ConnectionLostError | None = None

    def send(self, command: Command) -> Pending:
        if self._end:
            raise self._end
        pending = Pending(Command())
        pending.command.CopyFrom(command)
        pending.command.id = command.id or next(self._ids)
        self._outbox.put_nowait(pending)
        return self._unanswered.setdefault(pending.command.id, pending)

    async def run(self) -> ConnectionLostError:
        """Runs until cancelled, or returns why the session is over."""
        try:
            self._end = await self._keep_connected()
            return self._end
        finally:
            self._end = self._end or ConnectionLostError("closed", "the connection was closed")
            self._fail_unanswered(self._end)

    async def _keep_connected(self) -> ConnectionLostError:
        clock = asyncio.get_running_loop().time
        give_up_at, delay = clock() + self._patience_seconds, FIRST_RETRY_SECONDS
        while True:
            updates_before = self._updates
            lost = await self._session()
            if self._updates > updates_before:
                give_up_at, delay = clock() + self._patience_seconds, FIRST_RETRY_SECONDS
            if lost.code in FINAL_CODES or self._updates == 0 or clock() >= give_up_at:
                return lost
            log.info("reconnecting: %s", lost)
            self.reconnects += 1
            await asyncio.sleep(delay * random.uniform(0.5, 1))
            delay = min(delay * 2, LONGEST_RETRY_SECONDS)

    async def _session(self) -> ConnectionLostError:
        lost = None
        writer = None
        try:
            protocol = Subprotocol("tickstone.v1.proto")
            async with connect(self._url, subprotocols=[protocol], max_size=UPDATE_MAX_BYTES) as socket:
                await socket.send(Command(hello=self._hello).SerializeToString())
                while True:
                    update = Update.FromString(
                        await asyncio.wait_for(socket.recv(decode=False), SILENCE_SECONDS)
                    )
                    lost = None
                    if update.HasField("error"):
                        log.info("the server says: %s", update.error.message)
                        lost = ConnectionLostError(update.error.code, update.error.message)
                    if update.epoch:
                        self._take(update)
                    if update.snapshot:
                        self._queue_unanswered()
                        writer = writer or asyncio.create_task(self._write(socket))
        except (OSError, WebSocketException) as cause:
            return lost or ConnectionLostError(
                "unreachable", f"lost {self._url}: {str(cause) or 'it fell silent'}"
            )
        finally:
            if writer:
                writer.cancel()

    def _take(self, update: Update) -> None:
        if self._epoch not in (0, update.epoch):
            # Entity ids now mean something else, so an old command could hit the wrong target.
            self._fail_unanswered(RefusedError("world_restarted", "the world restarted before it answered"))
        self._epoch = update.epoch
        self._updates += 1
        self._on_update(update)
        for result in update.results:
            if pending := self._unanswered.pop(result.id, None):
                pending.outcome.set_result(result)

    def _queue_unanswered(self) -> None:
        """A snapshot follows a gap, in which a command or its result may have been lost. Repeats are harmless."""
        while not self._outbox.empty():
            self._outbox.get_nowait()
        for pending in self._unanswered.values():
            self._outbox.put_nowait(pending)

    async def _write(self, socket: ClientConnection) -> None:
        try:
            while True:
                await socket.send((await self._outbox.get()).command.SerializeToString())
        except WebSocketException:
            return  # the reader sees the same close

    def _fail_unanswered(self, error: TickstoneError) -> None:
        for pending in self._unanswered.values():
            pending.outcome.set_result(error)
        self._unanswered.clear()
