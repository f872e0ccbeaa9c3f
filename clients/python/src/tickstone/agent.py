"""A player or spectator on a server."""

import asyncio
import copy
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from tickstone.api import Api
from tickstone.commands import Commands
from tickstone.connection import Connection
from tickstone.errors import RefusedError, TickstoneError
from tickstone.outbox import Pending
from tickstone.state import State
from tickstone.v1.command_pb2 import Command, Hello
from tickstone.v1.duel_pb2 import DUEL_PHASE_ANNOUNCEMENT, DUEL_PHASE_COUNTDOWN, Duel
from tickstone.v1.event_pb2 import Event
from tickstone.v1.update_pb2 import Update

#: How many events wait for a slow reader of `ticks()` before the oldest are dropped.
EVENTS_KEPT = 10_000
#: `duel()` tries again when joining the queue is refused with one of these.
REJOIN_CODES = frozenset({"paused", "shutting_down", "world_restarted"})


class Agent(Commands):
    """A connection to a world, with its state and its commands. Made by `connect()`."""

    def __init__(self, api: Api, hello: Hello, patience_seconds: float) -> None:
        self.api = api
        self.state = State()
        #: Its last finished duel, with the winner and the reason.
        self.result = Duel()
        self._events: deque[Event] = deque(maxlen=EVENTS_KEPT)
        self._changed = asyncio.Event()
        self._connection = Connection(api.url, hello, self._on_update, patience_seconds)
        self._task = asyncio.create_task(self._connection.run())
        self._task.add_done_callback(lambda _: self._changed.set())

    @property
    def reconnects(self) -> int:
        """How many times a lost connection has been resumed."""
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
            await self._wait_for_update_after(seen)

    async def until(self, condition: Callable[[State], object], ticks: int | None = None) -> bool:
        """Waits for a condition on the state. False if it has not held within `ticks`."""
        first_tick = self.state.tick
        while not condition(self.state):
            if ticks is not None and self.state.tick - first_tick >= ticks:
                return False
            await self._wait_for_update_after(self.state.update)
        return True

    async def duel(self, role: str = "", kit_set: str = "", model: str = "") -> AsyncIterator[State]:
        """Joins the queue, and gives the state on each tick of the fight. Afterwards `result` has the outcome.

        A duel that is already under way is resumed. If a server restart undoes the duel, it queues again.
        """
        await self.until(lambda state: not (state.duel and state.duel.reason))
        last_id = self.result.id
        duel_id = nonce_duel_id = 0
        async for state in self.ticks():
            duel = state.duel
            if not duel and duel_id and self.result.id == last_id and await self._look_up_result(duel_id):
                duel_id = 0
            if self.result.id != last_id:
                return
            if not duel:
                if not duel_id and not state.me.queued:
                    await self._join(role, kit_set, model)
                continue
            duel_id = duel.id
            if state.fighting:
                yield state
            elif duel.phase in (DUEL_PHASE_ANNOUNCEMENT, DUEL_PHASE_COUNTDOWN) and duel_id != nonce_duel_id:
                # A random nonce stops the server from choosing the dice.
                nonce_duel_id = duel_id
                self.set_nonce(secrets.token_hex(16))

    async def close(self) -> None:
        """Waits briefly for the last commands' results, and disconnects."""
        try:
            await self._connection.flush()
        finally:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _look_up_result(self, duel_id: int) -> bool:
        """Looks up a duel that ended or was undone while the connection was lost. False if the lookup failed."""
        try:
            record = await self.api.duel(duel_id)
        except TickstoneError as error:
            return error.code == "not_found"
        if record.reason != "cancelled":
            self.result = record
        return True

    async def _join(self, role: str, kit_set: str, model: str) -> None:
        try:
            await self.join_queue(role, kit_set, model)
        except RefusedError as refusal:
            if refusal.code not in REJOIN_CODES:
                raise

    async def _wait_for_update_after(self, seen: Update) -> None:
        while self.state.update is seen:
            if end := self._connection.end:
                fault = self._task.exception() if self._task.done() and not self._task.cancelled() else None
                raise fault or end.with_traceback(None)
            self._changed.clear()
            await self._changed.wait()

    def _on_update(self, update: Update) -> None:
        self.state.apply(update)
        # Copies, since a part of a message would keep the whole update in memory.
        self._events.extend(map(copy.deepcopy, update.events))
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
    crowd: int = 0,
    brief_events: bool = False,
    patience_seconds: float = 120,
) -> AsyncIterator[Agent]:
    """Enters the world with a token, or with a name and password, registering them if they are new.

    With neither, it spectates. A connection that is lost is resumed, for up to `patience_seconds`.
    With `crowd`, it sees up to that many players, the nearest first: at most 250.
    With `brief_events`, it gets only chat and the events that concern it.
    """
    if password and not name:
        raise ValueError("a password needs a name")
    api = Api(url)
    if name and not token:
        token = await api.register_or_log_in(name, password)
    # An older server ignores `deltas`, and uses `compact`.
    hello = Hello(token=token, world=world, compact=True, deltas=True, crowd=crowd, brief_events=brief_events)
    agent = Agent(api, hello, patience_seconds)
    try:
        await agent.until(lambda state: state.update.epoch)
        yield agent
    finally:
        await agent.close()
