"""What a tournament tells its user while it runs, on stderr."""

import asyncio
import sys
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from tickstone.tournament.errors import printable
from tickstone.tournament.journal import Journal
from tickstone.tournament.plan import Terms
from tickstone.tournament.records import Record, log_path

#: A terminal has one line that is written over. A log gets a new one each time.
TERMINAL_SECONDS = 0.25
LOG_SECONDS = 10
CLEAR_LINE = "\r\x1b[K"


def _write(text: str) -> None:
    # A terminal that has gone must not end the duels.
    with suppress(OSError):
        print(CLEAR_LINE * sys.stderr.isatty() + text, end="", file=sys.stderr, flush=True)


def say(message: str) -> None:
    _write(printable(message) + "\n")


class Progress:
    def __init__(self, terms: Terms, journal: Journal, total: int, left: int) -> None:
        self._terms = terms
        self._journal = journal
        self._total = total
        self._at_start = self._left = left
        self._began = time.monotonic()
        self._failed_turns = 0
        self._told: set[tuple[int, str]] = set()

    def add(self, record: Record) -> None:
        """An entrant's first failure of each kind is told at once, since it may be a mistake that is worth stopping for."""
        self._left -= 1
        for number, side in enumerate(record.sides):
            self._failed_turns += sum(side.turns.failed.values())
            for cause, detail in side.turns.first_failures.items():
                if (side.entrant, cause) not in self._told:
                    self._told.add((side.entrant, cause))
                    name = self._terms.entrants[side.entrant].name
                    log = Path(self._terms.out) / log_path(record.id, number)
                    say(f"{name} lost a turn ({cause}): {detail} [{log}]")

    async def show(self) -> None:
        """Keeps the progress line up to date until it is cancelled."""
        is_terminal = sys.stderr.isatty()
        try:
            while True:
                _write(self._line() + "\n" * (not is_terminal))
                await asyncio.sleep(TERMINAL_SECONDS if is_terminal else LOG_SECONDS)
        finally:
            say(self._line())

    def _line(self) -> str:
        seconds, played = time.monotonic() - self._began, self._at_start - self._left
        parts = [
            f"{self._total - self._left:,} of {self._total:,} duels in {timedelta(seconds=round(seconds))}"
        ]
        if played and self._left:
            parts.append(f"{timedelta(seconds=round(seconds * self._left / played))} left")
        if self._journal.tokens:
            parts.append(f"{self._journal.tokens:,} tokens")
        if self._failed_turns:
            parts.append(f"{self._failed_turns:,} failed turns")
        return ", ".join(parts)
