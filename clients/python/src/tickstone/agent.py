"""A player or spectator on a server."""

import asyncio
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from tickstone.api import Api
from tickstone.commands import Commands
from tickstone.connection import Connection, Pending
from tickstone.errors import RefusedError
from tickstone.state import State
from tickstone.v1.command_pb2 import Command, Hello
from tickstone.v1.duel_pb2 import DUEL_PHASE_ANNOUNCEMENT, DUEL_PHASE_COUNTDOWN, Duel
from tickstone.v1.event_pb2 import Event
from tickstone.v1.update_pb2 import Update

#: How many events wait for a slow reader of `ticks()` before the oldest are dropped.
EVENTS_KEPT = 10_000


class Agent(Commands):
    """Made by `connect()`."""

    def __init__(self, api: Api, hello: Hello, patience_seconds: float) -> None:
        self.api = api
        self.state = State()
        #: The last of its duels that ended, with the winner and the reason.
        self.result = Duel()
        self._events: deque[Event] = deque(maxlen=EVENTS_KEPT)
        self._changed = asyncio.Event()
        self._connection = Connection(api.url, hello, self._on_update, patience_seconds)
        self._task = asyncio.create_task(self._connection.run())
        self._task.add_done_callback(lambda _: self._changed.set())

    @property
    def reconnects(self) -> int:
        return self._connection.reconnects

    def send(self, command: Command) -> Pending:
        return self._connection.send(command)

    async def ticks(self) -> AsyncIterator[State]:
        """The state now, and after each tick. A slow reader gets the latest, with all the events since."""
        while True:
            seen = self.state.update
            self.state.events = list(self._events)
            self._events.clear()
            yield self.state
            await self._next_after(seen)

    async def until(self, condition: Callable[[State], object], ticks: int | None = None) -> bool:
        """Waits for a condition on the state. False if it has not held within `ticks`."""
        first_tick = self.state.tick
        while not condition(self.state):
            if ticks is not None and self.state.tick - first_tick >= ticks:
                return False
            await self._next_after(self.state.update)
        return True

    async def duel(self, role: str = "", kit_set: str = "", model: str = "") -> AsyncIterator[State]:
        """Joins the queue, and gives the state on each tick of the fight. Afterwards `result` has the outcome.

        A duel that is already under way is resumed. One that a server restart undid is queued for again.
        """
        await self.until(lambda state: not (state.duel and state.duel.reason))
        last_id = self.result.id
        nonce_duel_id = 0
        async for state in self.ticks():
            duel = state.duel
            if self.result.id != last_id:
                return
            if state.fighting:
                yield state
            elif not duel and not state.me.queued:
                await self._join(role, kit_set, model)
            elif (
                duel
                and duel.phase in (DUEL_PHASE_ANNOUNCEMENT, DUEL_PHASE_COUNTDOWN)
                and duel.id != nonce_duel_id
            ):
                # With a nonce of its own, the agent need not trust the server's dice.
                nonce_duel_id = duel.id
                self.set_nonce(secrets.token_hex(16))

    async def close(self) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task

    async def _join(self, role: str, kit_set: str, model: str) -> None:
        try:
            await self.join_queue(role, kit_set, model)
        except RefusedError as refusal:
            if refusal.code != "world_restarted":
                raise

    async def _next_after(self, seen: Update) -> None:
        while self.state.update is seen:
            if self._task.done():
                raise self._task.result()
            self._changed.clear()
            await self._changed.wait()

    def _on_update(self, update: Update) -> None:
        self.state.apply(update)
        self._events.extend(update.events)
        if update.duel.reason:
            self.result = update.duel
        self._changed.set()


@asynccontextmanager
async def connect(
    name: str = "",
    password: str = "",
    *,
    token: str = "",
    url: str | None = None,
    world: int = 0,
    patience_seconds: float = 120,
) -> AsyncIterator[Agent]:
    """Enters the world with a token, or with a name and password, registering them if they are new.

    With neither, it spectates. A connection that is lost is resumed, for up to `patience_seconds`.
    """
    api = Api(url)
    if name and not token:
        token = await api.register_or_log_in(name, password)
    agent = Agent(api, Hello(token=token, world=world, compact=True), patience_seconds)
    try:
        await agent.until(lambda state: state.update.epoch)
        yield agent
    finally:
        await agent.close()
