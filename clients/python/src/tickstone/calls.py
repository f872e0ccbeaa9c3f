"""Calls to matches over one WebSocket, which is opened again when it is lost."""

import asyncio
import itertools
import random
from contextlib import suppress

from google.protobuf.message import DecodeError
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from tickstone.connection import FINAL_CODES, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS, log, open_socket
from tickstone.errors import ConnectionLostError, RefusedError
from tickstone.v1.command_pb2 import Command, Hello
from tickstone.v1.match_call_pb2 import MatchCall, MatchReply

#: A reply can take as long as an opponent thinks, so only pings show that the gateway is still there.
PING_SECONDS = 15.0
#: Temporary errors, after which a call may or may not have run. It is sent again if that is safe.
TEMPORARY_CODES = frozenset(
    {"busy", "database_unavailable", "rate_limited", "reconnect", "timeout", "unavailable", "unreachable"}
)


class Calls:
    def __init__(self, url: str, token: str, patience_seconds: float) -> None:
        self.reconnects = -1
        self._url = "ws" + url[len("http") :] + "/v1/ws"
        self._token = token
        self._patience_seconds = patience_seconds
        self._ids = itertools.count(1)
        self._unanswered: dict[int, asyncio.Future[MatchReply]] = {}
        self._socket: ClientConnection | None = None
        self._reader: asyncio.Task[None] | None = None
        self._connecting = asyncio.Lock()
        self._is_closed = False

    async def connect(self) -> ClientConnection:
        async with self._connecting:
            if self._is_closed:
                raise ConnectionLostError("closed", "the connection was closed")
            if not self._socket:
                self._socket = await self._open_with_hello()
                self._reader = asyncio.create_task(self._read(self._socket))
                self.reconnects += 1
            return self._socket

    async def close(self) -> None:
        async with self._connecting:
            self._is_closed = True
            if self._socket:
                await self._socket.close()
            if self._reader:
                await self._reader

    async def ask(self, call: MatchCall) -> MatchReply:
        """Raises RefusedError for an error. A `create` that may have arrived is never sent again."""
        loop = asyncio.get_running_loop()
        delay, give_up_at = FIRST_RETRY_SECONDS, None
        while True:
            may_repeat = True
            try:
                socket = await self.connect()
                may_repeat = not call.HasField("create")
                return await self._ask_once(socket, call)
            except (ConnectionLostError, RefusedError) as error:
                give_up_at = give_up_at or loop.time() + self._patience_seconds
                if not may_repeat or error.code not in TEMPORARY_CODES or loop.time() >= give_up_at:
                    raise
                log.info("calling again: %s", error)
            await asyncio.sleep(delay * random.uniform(0.5, 1))
            delay = min(delay * 2, LONGEST_RETRY_SECONDS)

    async def _ask_once(self, socket: ClientConnection, call: MatchCall) -> MatchReply:
        call.id = next(self._ids)
        answered: asyncio.Future[MatchReply] = asyncio.get_running_loop().create_future()
        self._unanswered[call.id] = answered
        try:
            # If the socket is lost, the reader task fails this call.
            with suppress(WebSocketException):
                await socket.send(call.SerializeToString())
            reply = await answered
        finally:
            del self._unanswered[call.id]
        if reply.HasField("error"):
            raise RefusedError(reply.error.code, reply.error.message)
        return reply

    async def _open_with_hello(self) -> ClientConnection:
        socket = None
        try:
            socket = await open_socket(self._url, PING_SECONDS)
            await socket.send(Command(hello=Hello(token=self._token, matches=True)).SerializeToString())
            welcome = MatchReply.FromString(await socket.recv(decode=False))
        except (OSError, WebSocketException, DecodeError) as cause:
            welcome = MatchReply(
                error={"code": "unreachable", "message": f"cannot reach {self._url}: {cause}"}
            )
        if socket and not welcome.HasField("error"):
            return socket
        if socket:
            await socket.close()
        raise ConnectionLostError(welcome.error.code, welcome.error.message)

    async def _read(self, socket: ClientConnection) -> None:
        code, message = "unreachable", f"lost {self._url}"
        with suppress(OSError, WebSocketException, DecodeError):
            while True:
                reply = MatchReply.FromString(await socket.recv(decode=False))
                if (answered := self._unanswered.get(reply.id)) and not answered.done():
                    answered.set_result(reply)
                elif reply.error.code in FINAL_CODES:
                    code, message = reply.error.code, reply.error.message
        socket.transport.abort()
        self._socket = None
        for answered in self._unanswered.values():
            if not answered.done():
                answered.set_exception(ConnectionLostError(code, message))
