"""The gateway's plain HTTP routes."""

import asyncio
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request

from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message

from tickstone.errors import ConnectionLostError, RefusedError
from tickstone.proxies import open_url
from tickstone.v1.account_pb2 import EraseResponse
from tickstone.v1.analysis_pb2 import Analysis
from tickstone.v1.duel_pb2 import Duel
from tickstone.v1.http_pb2 import (
    DuelsResponse,
    LeaderboardResponse,
    RouteResponse,
    SightResponse,
    TokenResponse,
)
from tickstone.v1.records_pb2 import RunningDuelsResponse
from tickstone.v1.replay_pb2 import Replay

DEFAULT_URL = "http://127.0.0.1:7380"
TIMEOUT_SECONDS = 30

Answer = TypeVar("Answer", bound=Message)


class Api:
    """Calls the server at `url`, which defaults to TICKSTONE_URL, or else to a local stack."""

    def __init__(self, url: str | None = None) -> None:
        self.url = (url or os.environ.get("TICKSTONE_URL") or DEFAULT_URL).rstrip("/")
        if urlsplit(self.url).scheme not in ("http", "https"):
            raise ValueError(f"the server's URL must be such as {DEFAULT_URL}, not {self.url!r}")

    async def register(self, name: str, password: str) -> str:
        """Creates an account and returns its token."""
        return (await self._call("/v1/accounts", TokenResponse(), {"name": name, "password": password})).token

    async def log_in(self, name: str, password: str) -> str:
        """Returns a new token."""
        return (await self.log_in_fully(name, password)).token

    async def log_in_fully(self, name: str, password: str) -> TokenResponse:
        """The whole answer, which has `change_password_by` after a one-time password."""
        return await self._call("/v1/tokens", TokenResponse(), {"name": name, "password": password})

    async def register_or_log_in(self, name: str, password: str) -> str:
        try:
            return await self.log_in(name, password)
        except RefusedError as login:
            if login.code != "bad_credentials":
                raise
            try:
                return await self.register(name, password)
            except RefusedError as registration:
                if registration.code != "name_taken":
                    raise registration from None
                message = f"cannot log in: {login.message}; cannot register: {registration.message}"
                raise RefusedError(login.code, message) from None

    async def change_password(self, token: str, password: str, new_password: str) -> str:
        """Returns a new token. All earlier tokens are revoked, and their connections closed."""
        body = {"password": password, "newPassword": new_password}
        return (await self._call("/v1/account/password", TokenResponse(), body, token)).token

    async def export_account(self, token: str) -> dict[str, Any]:
        """All that the server stores about the account: its rows of each table, under "tables"."""
        whole = page = await asyncio.to_thread(self._fetch, "/v1/account/export", None, token)
        while number := page.pop("nextPage", 0):
            page = await asyncio.to_thread(self._fetch, f"/v1/account/export?page={number:d}", None, token)
            for table, rows in page["tables"].items():
                whole["tables"][table] += rows
        return whole

    async def erase_account(self, token: str, password: str) -> bool:
        """Erases the account for good. False means that the erasure will finish later, such as after a fight."""
        body = {"password": password}
        return (await self._call("/v1/account/erase", EraseResponse(), body, token)).finished

    async def duels(
        self,
        player: str = "",
        cursor: str = "",
        *,
        opponent: str = "",
        label: str = "",
        kit_set: str = "",
        since: str = "",
        until: str = "",
        limit: int = 0,
    ) -> DuelsResponse:
        """A page of finished duels, newest first. Its `next` is the next page's cursor.

        `since` and `until` are RFC 3339 times, or dates in UTC.
        """
        who = {"player": player, "opponent": opponent, "label": label, "kitSet": kit_set}
        path = _with_query(
            "/v1/duels", who | {"since": since, "until": until, "limit": limit, "cursor": cursor}
        )
        return await self._call(path, DuelsResponse())

    async def running_duels(
        self, player: str = "", cursor: str = "", *, world: int = 0
    ) -> RunningDuelsResponse:
        """A page of a world's running duels, newest first."""
        path = _with_query("/v1/duels/running", {"player": player, "cursor": cursor, "world": world})
        return await self._call(path, RunningDuelsResponse())

    async def duel(self, duel_id: int) -> Duel:
        return await self._call(f"/v1/duels/{duel_id:d}", Duel())

    async def replay(self, duel_id: int) -> Replay:
        return await self._call(f"/v1/duels/{duel_id:d}/replay", Replay())

    async def analysis(self, duel_id: int) -> Analysis:
        return await self._call(f"/v1/duels/{duel_id:d}/analysis", Analysis())

    async def leaderboard(self, *, kit_set: str = "", clock: str = "", limit: int = 0) -> LeaderboardResponse:
        """Without `kit_set` or `clock`, the board of all of them together."""
        path = _with_query("/v1/leaderboard", {"kitSet": kit_set, "clock": clock, "limit": limit})
        return await self._call(path, LeaderboardResponse())

    async def route(self, start: tuple[int, int], goal: tuple[int, int]) -> RouteResponse:
        return await self._call("/v1/route?" + _between(start, goal), RouteResponse())

    async def in_sight(self, start: tuple[int, int], goal: tuple[int, int]) -> bool:
        return (await self._call("/v1/sight?" + _between(start, goal), SightResponse())).in_sight

    async def content(self) -> dict[str, Any]:
        """The rules, items, NPCs, spells, prayers and places."""
        return await asyncio.to_thread(self._fetch, "/v1/content", None)

    async def _call(
        self, path: str, answer: Answer, body: dict[str, str] | None = None, token: str = ""
    ) -> Answer:
        fields = await asyncio.to_thread(self._fetch, path, body, token)
        try:
            return ParseDict(fields, answer, ignore_unknown_fields=True)
        except ParseError:
            raise self._not_a_gateway() from None

    def _not_a_gateway(self) -> ConnectionLostError:
        return ConnectionLostError("unreachable", f"{self.url} does not answer as a Tickstone gateway does")

    def _fetch(self, path: str, body: dict[str, str] | None, token: str = "") -> dict[str, Any]:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url + path, data, {"Content-Type": "application/json"})
        if token:
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        try:
            with open_url(request, timeout=TIMEOUT_SECONDS) as response:
                text = response.read()
        except HTTPError as answer:
            with answer:
                raise _error_in(answer) from None
        except (OSError, HTTPException) as cause:
            reason = getattr(cause, "reason", cause)
            raise ConnectionLostError("unreachable", f"cannot reach {self.url}: {reason}") from None
        with suppress(ValueError):
            if isinstance(fields := json.loads(text), dict):
                return fields
        raise self._not_a_gateway()


def _with_query(path: str, fields: Mapping[str, object]) -> str:
    """Leaves out empty fields, since an older server refuses those that it does not know."""
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"{path}?{query}" if query else path


def _between(start: tuple[int, int], goal: tuple[int, int]) -> str:
    return urlencode({"fromX": start[0], "fromZ": start[1], "toX": goal[0], "toZ": goal[1]})


def _error_in(response: HTTPError) -> RefusedError:
    try:
        error = json.load(response)["error"]
        return RefusedError(error["code"], error["message"])
    except (ValueError, KeyError, TypeError, OSError, HTTPException):
        return RefusedError(
            f"http_{response.code}", f"{response.url} answered {response.code} {response.reason}"
        )
