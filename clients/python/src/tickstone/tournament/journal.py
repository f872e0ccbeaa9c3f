"""What a tournament resumes from: an append-only file of JSON lines.

The first line has what the results depend on. Each later one is a finished duel, or tokens that were spent.
"""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from tickstone.tournament.errors import RunError, UsageError
from tickstone.tournament.identity import Identity, difference
from tickstone.tournament.records import Record

NAME = "journal.jsonl"
FORMAT = 1
OUTPUTS = ("duels.csv", "summary.json", "report.html", "thinking.csv")


class Journal:
    """Holds the folder for this process alone, until it is closed."""

    def __init__(self, folder: Path, identity: Identity) -> None:
        #: By id. A duel that was played again has its later result.
        self.records: dict[int, Record] = {}
        #: All that the models have used, including in unfinished duels.
        self.tokens = 0
        self._path = folder / NAME
        if not self._path.exists() and (taken := [name for name in OUTPUTS if (folder / name).exists()]):
            raise UsageError(f"{folder} has a {taken[0]} but no {NAME} to resume from; choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        self._file: BinaryIO = self._path.open("a+b")
        try:
            self._resume({"format": FORMAT} | identity)
        except BaseException:
            self.close()
            raise

    def add(self, record: Record) -> None:
        self._append({"duel": asdict(record)})
        self.records[record.id] = record

    def spend(self, tokens: int) -> None:
        self._append({"tokens": tokens})
        self.tokens += tokens

    def close(self) -> None:
        # Only a write that has already failed, and been reported, is left to fail here.
        with suppress(OSError):
            self._file.close()

    def _append(self, entry: dict[str, Any]) -> None:
        with _writing(self._path):
            self._file.write(json.dumps(entry, separators=(",", ":")).encode() + b"\n")
            self._file.flush()

    def _resume(self, identity: Identity) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another tournament is running in {self._path.parent}") from None
        self._file.seek(0)
        stored, whole_bytes = {}, 0
        for number, line in enumerate(self._file, 1):
            # A line without its end was being written when the process died.
            if not line.endswith(b"\n"):
                break
            try:
                entry = json.loads(line)
                if number == 1:
                    stored = dict(entry["tournament"])
                elif stored != identity:
                    raise UsageError(f"{self._path.parent} {difference(stored, identity)}")
                else:
                    self._apply(entry)
            except (ValueError, LookupError, TypeError):
                raise UsageError(
                    f"line {number} of {self._path} is damaged; delete that line to go on"
                ) from None
            whole_bytes += len(line)
        # A tournament that never got as far as a duel has nothing to keep, and may begin again on other terms.
        self._file.truncate(whole_bytes if stored == identity else 0)
        if stored != identity:
            self._append({"tournament": identity})

    def _apply(self, entry: dict[str, Any]) -> None:
        if "tokens" in entry:
            self.tokens += entry["tokens"]
        else:
            record = Record.from_json(entry["duel"])
            self.records[record.id] = record


def stored_seed(folder: Path) -> int | None:
    """None if the folder has no tournament. `Journal` explains one that cannot be read."""
    with suppress(OSError, ValueError, LookupError, TypeError), (folder / NAME).open("rb") as file:
        return int(json.loads(file.readline())["tournament"]["--seed"])
    return None


def write_whole(path: Path, data: bytes) -> None:
    """A reader finds the old file or the new one, whenever the process dies."""
    partial = path.with_name(f".{path.name}.part")
    with _writing(path):
        path.parent.mkdir(exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        except OSError:
            partial.unlink(missing_ok=True)
            raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunError(
            f"cannot write {path}: {error.strerror}. The same command resumes the tournament"
        ) from None
