"""A WebSocket session that outlives its sockets: it reconnects, resumes, and resends what was not answered."""

import asyncio
import inspect
import logging
import random
from collections.abc import Callable
from typing import Any

from google.protobuf.message import DecodeError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol

from tickstone.errors import ConnectionLostError, RefusedError
from tickstone.outbox import Outbox, Pending
from tickstone.proxies import is_loopback
from tickstone.v1.command_pb2 import Command, Hello
from tickstone.v1.update_pb2 import Update

#: After these, connecting again would not help, or would take the session from its new owner.
FINAL_CODES = frozenset({"bad_token", "banned", "damaged_character", "kicked", "logged_out", "replaced"})
UPDATE_MAX_BYTES = 16 << 20
#: A socket is given up once it has been silent for both of these.
SILENCE_SECONDS = 15.0
SILENCE_TICKS = 5
CLOSING_SECONDS = 2.0
FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 2.0

log = logging.getLogger("tickstone")


def open_socket(url: str, ping_seconds: float | None = None) -> connect:
    """Await the result, or use it in `async with`."""
    # The websockets package has used proxies, and had this parameter, since its version 15.
    is_direct = is_loopback(url) and "proxy" in inspect.signature(connect).parameters
    options: dict[str, Any] = {"proxy": None} if is_direct else {}
    return connect(
        url,
        subprotocols=[Subprotocol("tickstone.v1.proto")],
        max_size=UPDATE_MAX_BYTES,
        ping_interval=ping_seconds,
        close_timeout=CLOSING_SECONDS,
        **options,
    )


class Connection:
    def __init__(
        self, url: str, hello: Hello, on_update: Callable[[Update], None], patience_seconds: float
    ) -> None:
        self.reconnects = 0
        #: Why the session is over, once it is.
        self.end: ConnectionLostError | None = None
        self._url = "ws" + url[len("http") :] + "/v1/ws"
        self._hello = hello
        self._on_update = on_update
        self._patience_seconds = patience_seconds
        self._patience = asyncio.timeout(None)  # runs from a loss to the next update
        self._outbox = Outbox()
        self._watch: Command | None = None
        self._last = Update()

    def send(self, command: Command) -> Pending:
        if self.end:
            raise self.end.with_traceback(None)
        return self._outbox.add(command)

    async def flush(self) -> None:
        await self._outbox.wait_for_answers(CLOSING_SECONDS)

    async def run(self) -> None:
        """Runs until it is cancelled or the session is over."""
        try:
            self.end = await self._keep_connected()
        finally:
            self.end = self.end or ConnectionLostError("closed", "the connection was closed")
            self._outbox.fail_all(self.end)

    async def _keep_connected(self) -> ConnectionLostError:
        delay = FIRST_RETRY_SECONDS
        try:
            async with self._patience:
                while (lost := await self._use_socket()).code not in FINAL_CODES and self._last.epoch:
                    if self._patience.when() is None:
                        self._patience.reschedule(asyncio.get_running_loop().time() + self._patience_seconds)
                        delay = FIRST_RETRY_SECONDS
                    log.info("reconnecting: %s", lost)
                    await asyncio.sleep(delay * random.uniform(0.5, 1))
                    delay = min(delay * 2, LONGEST_RETRY_SECONDS)
        except TimeoutError:
            pass
        return lost

    async def _use_socket(self) -> ConnectionLostError:
        last_words = None
        writer = None
        try:
            async with open_socket(self._url) as socket:
                await socket.send(Command(hello=self._hello).SerializeToString())
                if self._watch:
                    await socket.send(self._watch.SerializeToString())
                while True:
                    message = await self._receive(socket)
                    last_words = message.error if message.HasField("error") else None
                    self._take(message)
                    if message.snapshot:
                        writer = writer or asyncio.create_task(self._write(socket))
        except (OSError, WebSocketException, DecodeError) as cause:
            if last_words:
                return ConnectionLostError(last_words.code, last_words.message)
            return ConnectionLostError("unreachable", f"lost {self._url}: {str(cause) or 'it fell silent'}")
        finally:
            if writer:
                writer.cancel()

    async def _receive(self, socket: ClientConnection) -> Update:
        try:
            async with asyncio.timeout(max(SILENCE_SECONDS, SILENCE_TICKS * self._last.tick_ms / 1000)):
                return Update.FromString(await socket.recv(decode=False))
        except TimeoutError:
            # A goodbye would tell the world that the player has left.
            socket.transport.abort()
            raise

    def _take(self, message: Update) -> None:
        if message.epoch:
            self._take_update(message)
        for result in message.results:
            command = self._outbox.settle(result)
            if command and command.HasField("watch") and result.ok:
                self._watch = Command(watch=command.watch)
                self._hello.world = self._last.world
        if message.HasField("error"):
            log.info("the server says: %s", message.error.message)
            if not message.results:
                self._outbox.settle_unnamed(message.error.code, message.error.message)
        if message.snapshot:
            self._outbox.resend_all()
        elif message.epoch:
            self._outbox.resend_held()

    def _take_update(self, update: Update) -> None:
        if self._last.epoch and (update.world, update.epoch) != (self._last.world, self._last.epoch):
            # Entity ids now mean something else, so an old command could hit the wrong target.
            self._outbox.fail_all(RefusedError("world_restarted", "the world restarted before it answered"))
        if self._patience.when() is not None:
            self._patience.reschedule(None)
            self.reconnects += 1
        self._last = update
        self._on_update(update)

    async def _write(self, socket: ClientConnection) -> None:
        try:
            while True:
                await socket.send((await self._outbox.next_due()).SerializeToString())
        except WebSocketException:
            return  # the reader sees the same close
