"""A model behind a chat API: asking it, trying again, and keeping to its rate."""

import asyncio
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from tickstone.text.dialects import DIALECTS, QUIRKS, Reply, error_in, is_out_of_credit
from tickstone.text.settings import Settings, read_settings
from tickstone.text.view import Prompt

if TYPE_CHECKING:
    from tickstone.text.transport import Response, Transport

ATTEMPTS = 6
RATE_LIMITED_ATTEMPTS = 20
FIRST_PAUSE_SECONDS = 0.5
PAUSE_MAX_SECONDS = 30
RETRY_AFTER_MAX_SECONDS = 3600
ERROR_MAX_CHARACTERS = 300
#: For the tokens of a server that does not count them.
CHARACTERS_PER_TOKEN = 3
REFUSED_REQUEST = (400, 422)
REFUSED_CALLER = (401, 402, 403, 404, 405, 407)


class ProviderError(Exception):
    """The model's server gave no answer. The message has no secret."""

    def __init__(self, message: str, permanent: bool) -> None:
        super().__init__(message)
        #: Nothing will work until someone changes the settings, the key or the server.
        self.permanent = permanent


class Usage:
    """Running totals of calls that are made one after another."""

    def __init__(self) -> None:
        self.input_tokens = self.output_tokens = 0
        self._waited_seconds = 0.0
        self._waiting_since: float | None = None

    @property
    def waited_ms(self) -> float:
        """Spent on rate limits, failed calls and the pauses after them, with any wait that is under way."""
        under_way = 0 if self._waiting_since is None else time.monotonic() - self._waiting_since
        return (self._waited_seconds + under_way) * 1000

    @contextmanager
    def waiting(self, since: float) -> Iterator[None]:
        self._waiting_since = since
        try:
            yield
        finally:
            self._waited_seconds, self._waiting_since = self.waited_ms / 1000, None


class Model:
    """All its calls share connections and pauses, so use one in one event loop, and `close()` it."""

    def __init__(self, settings: Settings, name: str = "") -> None:
        self.name = settings.model or name
        self._settings = settings
        self._dialect = DIALECTS[settings.api]
        self._transport: Transport | None = None
        self._quirks: frozenset[str] = frozenset()
        self._has_answered = False
        #: After a rate limit, no call begins before this `time.monotonic()`.
        self._resting_until = 0.0
        #: The earliest time at which `calls_per_minute` allows another call.
        self._next_call = 0.0
        self._queue = asyncio.Lock()

    @classmethod
    def from_environment(cls, alias: str) -> Self:
        """The model of TICKSTONE_LLM_ALIAS_URL and the rest. Raises ValueError, and opens nothing yet."""
        return cls(read_settings(alias), alias)

    async def close(self) -> None:
        if self._transport:
            await self._transport.close()
            self._transport = None

    async def ask(self, prompt: Prompt, seed: int, usage: Usage) -> Reply:
        """Adds to `usage`, even if it is cancelled. Raises `ProviderError` when it has tried enough."""
        failures, pause, began = 0, 0.0, time.monotonic()
        while True:
            with usage.waiting(since=began):
                await self._wait_for_slot(pause)
            quirks, began = self._quirks, time.monotonic()
            response = await self._post(prompt, seed)
            error = error_in(response.body)
            if response.status == 200 and error is None and (reply := self._dialect.read(response.body)):
                return self._accept(prompt, reply, usage)
            if response.status in REFUSED_REQUEST:
                self._quirks |= {word for word in QUIRKS if word in (error or "")}
                if self._quirks != quirks:
                    continue
            failures += 1
            if failures >= _attempts_for(response):
                raise self._error(response, error)
            pause = min(FIRST_PAUSE_SECONDS * 2 ** (failures - 1), PAUSE_MAX_SECONDS) * random.uniform(0.5, 1)
            if response.status == 429 or response.retry_after:
                rest = _seconds_in(response.retry_after) or pause
                self._resting_until = max(self._resting_until, time.monotonic() + rest)

    async def _wait_for_slot(self, pause: float) -> None:
        await asyncio.sleep(pause)
        async with self._queue:
            if rate := self._settings.calls_per_minute:
                await asyncio.sleep(self._next_call - time.monotonic())
            while (left := self._resting_until - time.monotonic()) > 0:
                await asyncio.sleep(left)
            self._next_call = time.monotonic() + (60 / rate if rate else 0)

    async def _post(self, prompt: Prompt, seed: int) -> "Response":
        settings, dialect = self._settings, self._dialect
        if not self._transport:
            # aiohttp is slow to import, and most of a tournament's processes ask no model.
            from tickstone.text.transport import Transport

            self._transport = Transport(
                _endpoint(settings.url, dialect.path), dialect.headers(settings.api_key)
            )
        request: dict[str, Any] = {"model": settings.model or None, "temperature": settings.temperature}
        request |= dialect.request(settings, prompt, seed, self._quirks)
        return await self._transport.post({key: value for key, value in request.items() if value is not None})

    def _accept(self, prompt: Prompt, reply: Reply, usage: Usage) -> Reply:
        self._has_answered = True
        usage.input_tokens += reply.input_tokens or len(prompt.rules + prompt.turn) // CHARACTERS_PER_TOKEN
        usage.output_tokens += reply.output_tokens or len(reply.text) // CHARACTERS_PER_TOKEN
        return replace(reply, text=self._settings.hide_secrets(reply.text))

    def _error(self, response: "Response", error: str | None) -> ProviderError:
        """A model that has never answered is set up wrongly, unless its server is only busy or failing."""
        reason = error or ("the reply is not of a chat API" if response.status == 200 else "no reason given")
        message = self._settings.hide_secrets(response.trouble or f"HTTP {response.status}: {reason}")
        is_refused = response.status in REFUSED_CALLER or is_out_of_credit(response.body)
        is_wrong = not self._has_answered and response.status < 500 and response.status != 429
        return ProviderError(ascii(message[:ERROR_MAX_CHARACTERS])[1:-1], is_refused or is_wrong)


def _endpoint(url: str, path: str) -> str:
    """People paste the whole endpoint, or the bare host, as often as the base."""
    parts = urlsplit(url)
    base = parts.path.rstrip("/") or "/v1"
    return parts._replace(path=base if base.endswith(path) else base + path).geturl()


def _attempts_for(response: "Response") -> int:
    if response.status == 429:
        return 1 if is_out_of_credit(response.body) else RATE_LIMITED_ATTEMPTS
    return 1 if 300 <= response.status < 500 and response.status not in (408, 409) else ATTEMPTS


def _seconds_in(retry_after: str) -> float:
    """It is a number of seconds or a date. Anything else gives 0."""
    seconds = 0.0
    try:
        seconds = float(retry_after)
    except ValueError:
        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    return min(seconds, RETRY_AFTER_MAX_SECONDS) if seconds > 0 else 0
