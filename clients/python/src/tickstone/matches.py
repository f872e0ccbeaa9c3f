"""Matches: duels with loaned kits against a chosen bot or account, any number at once."""

import secrets
from collections.abc import AsyncIterator, Generator, Sequence
from contextlib import asynccontextmanager
from typing import Any, Literal, Protocol

from tickstone.api import Api
from tickstone.calls import Calls
from tickstone.commands import Commands
from tickstone.errors import RefusedError
from tickstone.outbox import Pending
from tickstone.roles import role_pair
from tickstone.state import State
from tickstone.v1 import match_pb2 as pb
from tickstone.v1.command_pb2 import Command, CommandResult
from tickstone.v1.duel_pb2 import Duel
from tickstone.v1.match_call_pb2 import MatchCall, MatchReply
from tickstone.v1.update_pb2 import Update


class CallHandler(Protocol):
    """Answers the calls of a `Match`. It is a connection to a server, or a tournament."""

    async def ask(self, call: MatchCall) -> MatchReply: ...


class _TurnCommand(Pending):
    """A command in a turn. Awaiting it sends the turn, since the tick would otherwise never run."""

    def __init__(self, command: Command, match: "Match") -> None:
        super().__init__(command)
        self._match = match

    def __await__(self) -> Generator[Any, None, CommandResult]:
        if self in self._match._commands:
            yield from self._match.end_turn().__await__()
        return (yield from super().__await__())


class Match(Commands):
    """One side of a match. Each command method adds a command to the next turn."""

    def __init__(self, calls: CallHandler, match_id: int) -> None:
        self.id = match_id
        self.state = State()
        self._calls = calls
        self._commands: list[Pending] = []

    @property
    def turn(self) -> int:
        return self.state.update.match.turn

    @property
    def over(self) -> bool:
        return self.state.update.match.over

    @property
    def result(self) -> Duel:
        """Once it is over, this has the `winner` and the `reason`."""
        return self.state.update.duel

    def send(self, command: Command) -> Pending:
        self._commands.append(_TurnCommand(command, self))
        return self._commands[-1]

    async def end_turn(self, ticks: int = 1) -> State:
        """Sends the commands that have been given, and waits until this side is asked again or the match is over."""
        sent, self._commands = self._commands, []
        # A random nonce stops the server from choosing the dice.
        nonce = secrets.token_hex(16) if self.turn == 0 else ""
        commands = [pending.command for pending in sent]
        request = pb.TurnRequest(id=self.id, turn=self.turn, commands=commands, ticks=ticks, nonce=nonce)
        results: Sequence[CommandResult] = ()
        try:
            results = (await self._ask(MatchCall(turn=request))).results
        finally:
            for index, pending in enumerate(sent):
                missed = RefusedError("not_fighting", "the command's turn did not run")
                pending.outcome.set_result(results[index] if index < len(results) else missed)
        return self.state

    async def turns(self) -> AsyncIterator[State]:
        """Yields the state at each of this side's turns, after waiting for an invitation to be accepted.

        The turn is sent at the end of the loop's body, unless the body sent it. Afterwards `result` has the outcome.
        """
        while not self.over:
            turn = self.turn
            if not self.state.update.match.asked:
                await self._ask(MatchCall(observe=pb.ObserveMatchRequest(id=self.id, after=turn)))
                continue
            yield self.state
            if self.turn == turn and not self.over:
                await self.end_turn()

    async def _ask(self, call: MatchCall) -> Update:
        update = (await self._calls.ask(call)).update
        self.state.apply(update)
        self.state.events = list(update.events)
        return update


class Matches:
    """One account's matches. Made by `connect_matches()`."""

    def __init__(self, api: Api, calls: Calls) -> None:
        self.api = api
        self._calls = calls

    @property
    def reconnects(self) -> int:
        """How many times a lost connection has been opened again."""
        return self._calls.reconnects

    async def create(
        self,
        opponent: str,
        *,
        kit_set: str = "",
        roles: Sequence[str] = (),
        clock: Literal["lockstep", "realtime"] = "lockstep",
        turn_ms: int | None = None,
        bank_ms: int | None = None,
        seed: int | None = None,
        label: str = "",
        model: str = "",
    ) -> Match:
        """Starts a match against a bot, such as "bot:house", or invites an account to one."""
        terms = pb.CreateMatchRequest(
            opponent=opponent,
            kit_set=kit_set,
            roles=role_pair(roles),
            clock=clock,
            turn_ms=turn_ms,
            bank_ms=bank_ms,
            seed=seed,
            label=label,
            model=model,
        )
        return await self.resume((await self._calls.ask(MatchCall(create=terms))).created.id)

    async def resume(self, match_id: int) -> Match:
        """Continues a match of this account from its current turn."""
        return await self._open(match_id, MatchCall(observe=pb.ObserveMatchRequest(id=match_id)))

    async def accept(self, match_id: int, model: str = "") -> Match:
        return await self._open(match_id, MatchCall(accept=pb.AcceptMatchRequest(id=match_id, model=model)))

    async def decline(self, match_id: int) -> None:
        """Declines an invitation, or withdraws one that this account sent."""
        await self._calls.ask(MatchCall(decline=pb.DeclineMatchRequest(id=match_id)))

    async def list(self) -> Sequence[pb.MatchSummary]:
        """The account's running matches and invitations. It can accept those that have `invitation` set."""
        return (await self._calls.ask(MatchCall(list=pb.ListMatchesRequest()))).list.matches

    async def _open(self, match_id: int, call: MatchCall) -> Match:
        match = Match(self._calls, match_id)
        await match._ask(call)
        return match


@asynccontextmanager
async def connect_matches(
    name: str = "",
    password: str = "",
    *,
    token: str = "",
    url: str | None = None,
    patience_seconds: float = 120,
) -> AsyncIterator[Matches]:
    """Logs in as `connect()` does, but enters no world. A lost call is sent again for up to `patience_seconds`."""
    if not (name or token):
        raise ValueError("matches need a name and password, or a token")
    api = Api(url)
    calls = Calls(api.url, token or await api.register_or_log_in(name, password), patience_seconds)
    try:
        await calls.connect()
        yield Matches(api, calls)
    finally:
        await calls.close()
