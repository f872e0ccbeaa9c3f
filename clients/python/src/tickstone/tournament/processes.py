"""The process of a program that plays one duel: starting it, its pipes, and ending it with all that it started."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from tickstone.tournament.entrants import Entrant
from tickstone.tournament.errors import FailedTurnError, RunError, UsageError

LINE_MAX_BYTES = 64 << 10
STDERR_MAX_BYTES = 16 << 20
STDERR_DESCRIPTOR = 2
LOAD_SECONDS = 60
#: How long a program may take to exit, once its input has ended.
EXIT_SECONDS = 1.0
PASSWORD_VARIABLE = "TICKSTONE_TOURNAMENT_PASSWORD"
DEFAULT_VARIABLES = {
    # Every core has a duel of its own.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A set's order must not differ from run to run.
    "PYTHONHASHSEED": "0",
    # `print` must reach the pipe at once.
    "PYTHONUNBUFFERED": "1",
}

Kill = Callable[[], None]
Launch = Callable[[list[int], int], Kill]
"""Starts a process with these three descriptors as its standard streams, and with this seed for its own choices."""


def _environment() -> dict[str, str]:
    return DEFAULT_VARIABLES | {
        name: value for name, value in os.environ.items() if name != PASSWORD_VARIABLE
    }


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    # Until it has been waited for, no other process can have its id.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class _Guard:
    """A shell in a process's group that kills the group if this process dies first, even by SIGKILL."""

    def __init__(self, leader: "subprocess.Popen[bytes]") -> None:
        try:
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", "read -r _; kill -KILL 0"], stdin=subprocess.PIPE, process_group=leader.pid
            )
        except OSError:
            _kill_group(leader)
            raise

    def dismiss(self) -> None:
        with self._shell:
            self._shell.kill()


def launch_command(words: list[str], streams: list[int], seed: int) -> Kill:
    stdin, stdout, stderr = streams
    environment = _environment() | {"TICKSTONE_AGENT_SEED": str(seed)}
    process = subprocess.Popen(
        words, stdin=stdin, stdout=stdout, stderr=stderr, env=environment, process_group=0
    )
    guard = _Guard(process)

    def kill() -> None:
        _kill_group(process)
        guard.dismiss()

    return kill


class PythonHost:
    """The process that loads a Python agent once, and forks for each duel. host.py is its side."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant
        self._launches = 0
        self._is_loaded = False
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "tickstone.tournament.host", *entrant.words],
                stdin=theirs.fileno(),
                stdout=STDERR_DESCRIPTOR,
                env=_environment(),
                process_group=0,
            )

    async def loaded(self) -> None:
        self._control.setblocking(False)
        # Until it has loaded, it does not watch the socket.
        guard = _Guard(self._process)
        try:
            async with asyncio.timeout(LOAD_SECONDS):
                answer = await asyncio.get_running_loop().sock_recv(self._control, LINE_MAX_BYTES)
        except TimeoutError:
            answer = f"it did not load in {LOAD_SECONDS} s".encode()
        finally:
            guard.dismiss()
        if answer != b"ready":
            raise UsageError(
                f"{self._entrant.name}: {answer.decode(errors='replace') or 'it died as it loaded'}"
            )
        self._control.settimeout(LOAD_SECONDS)
        self._is_loaded = True

    def launch(self, streams: list[int], seed: int) -> Kill:
        self._launches += 1
        number = self._launches
        try:
            socket.send_fds(self._control, [b"start %d %d" % (number, seed)], streams)
        except ConnectionError:
            raise RunError(f"the process that loaded {self._entrant.name} has died") from None

        def kill() -> None:
            with suppress(OSError):
                self._control.send(b"kill %d 0" % number)

        return kill

    def close(self) -> None:
        """A host that has loaded kills its children when the socket closes."""
        self._control.close()
        try:
            self._process.wait(EXIT_SECONDS if self._is_loaded else 0)
        except subprocess.TimeoutExpired:
            _kill_group(self._process)


class Process(asyncio.Protocol):
    """Lines in and lines out. As a protocol, it takes what the program prints to stderr."""

    def __init__(self, note: Callable[[bytes], None]) -> None:
        self._note = note
        self._lines = asyncio.StreamReader(LINE_MAX_BYTES)
        self._stderr_bytes = 0
        self._last_words = b""
        self._gone = asyncio.Event()
        self._kill: Kill | None = None
        self._input: asyncio.WriteTransport | None = None
        self._outputs: list[asyncio.ReadTransport] = []

    async def start(self, launch: Launch, seed: int) -> None:
        loop = asyncio.get_running_loop()
        theirs: list[int] = []
        try:
            reading, writing = os.pipe()
            theirs.append(reading)
            self._input, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(writing, "wb", 0))
            for protocol in (lambda: asyncio.StreamReaderProtocol(self._lines), lambda: self):
                reading, writing = os.pipe()
                theirs.append(writing)
                self._outputs.append((await loop.connect_read_pipe(protocol, os.fdopen(reading, "rb", 0)))[0])
            self._kill = launch(theirs, seed)
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def data_received(self, data: bytes) -> None:
        self._note(data)
        self._last_words = (self._last_words + data)[-1024:]
        self._stderr_bytes += len(data)
        if self._stderr_bytes > STDERR_MAX_BYTES:
            self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._gone.set()

    def write(self, line: bytes) -> None:
        """Never waits. A duel has few enough turns to keep all that a program does not read."""
        if self._input and not self._input.is_closing():
            self._input.write(line + b"\n")

    async def read(self) -> bytes:
        try:
            line = await self._lines.readline()
        except ValueError:
            raise FailedTurnError("flood", f"a line of over {LINE_MAX_BYTES >> 10} KiB") from None
        if self._stderr_bytes > STDERR_MAX_BYTES:
            raise FailedTurnError("flood", f"over {STDERR_MAX_BYTES >> 20} MiB on stderr")
        if not line:
            await self.end_input()
            said = self._last_words.decode(errors="replace").strip().rpartition("\n")[2]
            raise FailedTurnError("crash", f"it ended, after printing: {said}" if said else "it ended")
        return line

    async def end_input(self) -> None:
        """Gives it a moment to exit by itself."""
        if self._input:
            self._input.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(EXIT_SECONDS):
                await self._gone.wait()

    def close(self) -> None:
        if kill := self._kill:
            self._kill = None
            kill()
        if self._input and (not self._input.is_closing() or self._input.get_write_buffer_size()):
            self._input.abort()
        for output in self._outputs:
            output.close()
