"""Running the built programs, and noticing when one of them crashes."""

import contextlib
import ctypes
import json
import os
import random
import re
import signal
import socket
import subprocess
from pathlib import Path

from support.waiting import PATIENCE_S, wait_until
from support.web import NO_ANSWER, request

ROOT = Path(__file__).resolve().parents[3]
BIN = ROOT / os.environ.get("TICKSTONE_TEST_BIN", "build/bin")
DATA = Path(os.environ["TICKSTONE_TEST_DATA"]).resolve() if os.environ.get("TICKSTONE_TEST_DATA") else None

CRASH = re.compile(
    r"ERROR: \w+Sanitizer|: runtime error: |Assertion `.*' failed|ended by signal (4|6|7|8|11) "
)
PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


def environment(settings=None):
    """Ours without any Tickstone setting, plus `settings`. "tick_ms" stands for TICKSTONE_TICK_MS."""
    result = {name: value for name, value in os.environ.items() if not name.startswith("TICKSTONE_")}
    result["UBSAN_OPTIONS"] = "print_stacktrace=1"
    result["LSAN_OPTIONS"] = f"suppressions='{ROOT}/tests/system/support/leaks.supp':print_suppressions=0"
    for name, value in (settings or {}).items():
        result[name if name.isupper() else "TICKSTONE_" + name.upper().replace("-", "_")] = str(value)
    return result


def assert_no_crash(output):
    found = CRASH.search(output)
    assert not found, "a program crashed:\n" + output[max(found.start() - 1000, 0) :][:8000]


def cli(*arguments, status=0, env=None, timeout=PATIENCE_S, program="tickstone", **options):
    """Runs a program to its end. `status` is the exit status that it must have, or None for any."""
    command = [str(BIN / program), *map(str, arguments)]
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        command, env=environment(env), capture_output=True, text=True, timeout=timeout, check=False, **options
    )
    assert_no_crash(done.stderr)
    assert status in (None, done.returncode), (
        f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}"
    )
    return done


def free_port(count=1):
    """The first of `count` free ports in a row, below those that the kernel gives to outgoing connections."""
    while True:
        first = random.SystemRandom().randrange(10000, 32000)
        with contextlib.suppress(OSError), contextlib.ExitStack() as sockets:
            for port in range(first, first + count):
                sockets.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first


def _state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return None


def is_running(pid):
    return _state_of(pid) not in (None, "Z")


def read_metrics(admin_url):
    """Each sample by its name and labels, such as 'tickstone_bus_messages_total{direction="in"}'."""
    lines = request("GET", admin_url + "/metrics").text.splitlines()
    return {
        line.rpartition(" ")[0]: float(line.rpartition(" ")[2]) for line in lines if not line.startswith("#")
    }


class Program:
    """A program in the background, with its output in a file. It cannot outlive the thread that starts it."""

    # Those whose output has not been searched for crashes to its end.
    unchecked = []  # noqa: RUF012

    def __init__(self, command, log_path, env=None, **options):
        self.log_path = Path(log_path)
        self.admin_url_file = None
        with self.log_path.open("ab") as log:
            self._start = self._checked = log.tell()
            self.process = subprocess.Popen(
                [str(word) for word in command],
                env=environment(env),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=lambda: _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL),
                **options,
            )
        self.pid = self.process.pid
        Program.unchecked.append(self)

    @classmethod
    def service(cls, role, data_dir, *arguments, env=None):
        """One service by itself."""
        Path(data_dir).mkdir(parents=True, exist_ok=True)
        stem = Path(data_dir) / f"{role}-{os.urandom(4).hex()}"
        url_file = stem.with_suffix(".url")
        command = [
            BIN / f"tickstone-{role}",
            "--data-dir",
            data_dir,
            "--admin-url-file",
            url_file,
            *arguments,
        ]
        program = cls(command, stem.with_suffix(".log"), env)
        program.admin_url_file = url_file
        return program

    def _output_from(self, offset):
        with self.log_path.open("rb") as log:
            log.seek(offset)
            return log.read()

    @property
    def output(self):
        return self._output_from(self._start).decode(errors="replace")

    def logs(self, **wanted):
        """The JSON log lines so far that have the given fields, such as service="tick-1"."""
        lines = [json.loads(line) for line in self.output.split("\n")[:-1] if line.startswith('{"time"')]
        return [line for line in lines if wanted.items() <= line.items()]

    def assert_alive(self):
        assert self.process.poll() is None, f"exited with {self.process.returncode}:\n{self.output[-4000:]}"

    def wait_until(self, condition, what):
        """Gives up at once if the program ends."""
        return wait_until(lambda: self.assert_alive() or condition(), what, ignoring=NO_ANSWER)

    def wait_for_output(self, text):
        wait_until(
            lambda: self.process.poll() is not None or text in self.output, f"{text!r} in {self.log_path}"
        )
        assert text in self.output, f"exited with {self.process.returncode}:\n{self.output[-4000:]}"

    @property
    def admin_url(self):
        return self.wait_until(self.admin_url_file.read_text, "the admin port")

    def wait_ready(self):
        self.wait_until(lambda: request("GET", self.admin_url + "/readyz").status == 200, "readiness")
        return self

    def metrics(self):
        return read_metrics(self.admin_url)

    def wait(self):
        """The exit status."""
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()

    def stop(self, how=signal.SIGTERM):
        """The exit status."""
        # Only if it is frozen, since SIGCONT can undo the stop by which LeakSanitizer halts a program that exits.
        if _state_of(self.pid) == "T":
            self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(how)
        return self.wait()

    def kill(self):
        self.stop(signal.SIGKILL)

    @classmethod
    def assert_none_crashed(cls):
        news = b""
        for program in list(cls.unchecked):
            if program.process.poll() is not None:
                cls.unchecked.remove(program)
            fresh = program._output_from(program._checked)
            program._checked += len(fresh)
            news += fresh
        assert_no_crash(news.decode(errors="replace"))
