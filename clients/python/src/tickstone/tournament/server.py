"""Duels as lockstep matches on a server.

A server's bot always has the second side, and cannot meet another bot. So two accounts play every duel, one for each
side, and the built-in bots play through them from here, as any other entrant does.
"""

import asyncio
import os
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TypeVar

from tickstone import local
from tickstone.calls import TEMPORARY_CODES
from tickstone.errors import RefusedError, TickstoneError
from tickstone.matches import Match, Matches, connect_matches
from tickstone.tournament.bots import ClientBot
from tickstone.tournament.errors import RunError, UsageError
from tickstone.tournament.plan import Fixture, Terms
from tickstone.tournament.processes import PASSWORD_VARIABLE
from tickstone.tournament.progress import say
from tickstone.tournament.seat import Player, Seat
from tickstone.tournament.venues import Fought, Venue, together
from tickstone.v1.command_pb2 import Command

#: The tournament times its entrants. The server's clock only has to be out of the way, and this is its usual limit.
SERVER_TURN_MS = 300_000
SPARE_TURN_MS = 30_000
#: Long enough for an hourly limit to reset.
LIMIT_PATIENCE_SECONDS = 3700
OUTAGE_PATIENCE_SECONDS = 120
LIMIT_CODES = frozenset({"rate_limited", "too_many_matches", "busy", "maintenance"})
#: None of these is an entrant's doing.
VOID_REASONS = frozenset({"cancelled", "disconnect", "timeout"})
LEAVING_SECONDS = 2
ACCOUNTS_VARIABLE = "TICKSTONE_TOURNAMENT_ACCOUNTS"

Answer = TypeVar("Answer")


class ServerVenue(Venue):
    def __init__(
        self, terms: Terms, content: local.Content, accounts: list[Matches], second_name: str
    ) -> None:
        super().__init__(terms, content)
        self._accounts = accounts
        self._second_name = second_name
        self._label = f"tournament-{secrets.token_hex(4)}"
        self._waits: set[str] = set()
        longest_ms = max(map(terms.turn_ms_of, terms.entrants)) + terms.bank_ms
        self._turn_ms = min(2 * longest_ms + SPARE_TURN_MS, SERVER_TURN_MS)
        if longest_ms + SPARE_TURN_MS > SERVER_TURN_MS:
            limit = SERVER_TURN_MS - SPARE_TURN_MS
            raise UsageError(f"with --url, --turn-ms and --bank-ms may add up to {limit} at most")
        say(f"On {terms.url}, these duels have the label {self._label}.")

    def bot_player(self, fixture: Fixture, side: int) -> Player:
        name = self.terms.entrants[fixture.sides[side]].words[0]
        return ClientBot(self.content, name, self.terms.kit_set, fixture.seed, side)

    async def fight(self, fixture: Fixture, seats: Mapping[int, Seat]) -> Fought | None:
        first, second = self._accounts
        labels = [self.terms.entrants[place].label for place in fixture.sides]
        made = await self._patiently(
            lambda: first.create(
                self._second_name,
                kit_set=self.terms.kit_set,
                turn_ms=self._turn_ms,
                seed=fixture.seed,
                label=self._label,
                model=labels[0],
            )
        )
        try:
            matches = [made, await self._patiently(lambda: second.accept(made.id, labels[1]))]
            await together(_play(match, seats[side]) for side, match in enumerate(matches))
        except BaseException:
            await self._leave(made.id)
            raise
        result = made.result
        if result.reason in VOID_REASONS:
            return None
        winner = [each.name for each in result.fighters].index(result.winner) if result.winner else None
        replay = await self._patiently(lambda: first.api.replay(made.id))
        analysis = await self._patiently(lambda: first.api.analysis(made.id))
        last = {side: match.state.update for side, match in enumerate(matches)}
        return Fought(replay, analysis, winner, last, made.id)

    async def _leave(self, match_id: int) -> None:
        """Ends a match that will not be finished, which would else count against the limits until its clock ran out."""

        async def forfeit(account: Matches) -> None:
            match = await account.resume(match_id)
            if match.state.update.match.invited:
                await account.decline(match_id)
            async for _ in match.turns():
                match.forfeit()

        with suppress(TickstoneError, TimeoutError):
            async with asyncio.timeout(LEAVING_SECONDS):
                await asyncio.gather(*map(forfeit, self._accounts), return_exceptions=True)

    async def _patiently(self, ask: Callable[[], Awaitable[Answer]]) -> Answer:
        began, delay = time.monotonic(), 0.05
        while True:
            try:
                return await ask()
            except TickstoneError as error:
                patience = LIMIT_PATIENCE_SECONDS if error.code in LIMIT_CODES else OUTAGE_PATIENCE_SECONDS
                if error.code not in LIMIT_CODES | TEMPORARY_CODES or time.monotonic() - began > patience:
                    raise
                if error.code not in self._waits:
                    self._waits.add(error.code)
                    say(f"Waiting for the server: {error}")
            await asyncio.sleep(delay)
            delay = min(delay * 2, 5)


async def _play(match: Match, seat: Seat) -> None:
    async def send(commands: list[Command], ticks: int, _thinking_ms: int) -> None:
        for command in commands:
            match.send(command)
        await match.end_turn(ticks)

    async for state in match.turns():
        await seat.play(state.update, send)


@asynccontextmanager
async def server_venue(terms: Terms, content: local.Content) -> AsyncIterator[ServerVenue]:
    """Plays as the user's own two accounts, or else as two new ones whose password is never kept."""
    names = [name.strip() for name in os.environ.get(ACCOUNTS_VARIABLE, "").split(",") if name.strip()]
    password = os.environ.get(PASSWORD_VARIABLE, "")
    if not names and not password:
        stem = f"tour_{secrets.token_hex(4)}"
        names, password = [f"{stem}_1", f"{stem}_2"], secrets.token_urlsafe(24)
    if len(names) != 2 or names[0].lower() == names[1].lower() or not password:
        raise UsageError(
            f"{ACCOUNTS_VARIABLE} takes two names with a comma between, and {PASSWORD_VARIABLE} their password"
        )
    async with AsyncExitStack() as stack:
        try:
            accounts = [
                await stack.enter_async_context(connect_matches(name, password, url=terms.url))
                for name in names
            ]
        except RefusedError as refusal:
            raise RunError(
                f"cannot enter as {' and '.join(names)}: {refusal}. "
                f"{ACCOUNTS_VARIABLE} and {PASSWORD_VARIABLE} can name two accounts that you have"
            ) from None
        yield ServerVenue(terms, content, accounts, names[1])
