"""Holding a program's monotonic clock, so that a time-out is met to the millisecond and without a wait."""

import contextlib
import ctypes
import mmap
import time

from support.programs import ROOT
from support.waiting import wait_until
from support.web import request

NS_PER_MS = 1_000_000
PROGRAMS = ["tickstone"] + [f"tickstone-{role}" for role in ("store", "world", "tick", "duel", "gateway")]


class Clocks:
    """One clock for each kind of program that is started with `env`. They run until they are held."""

    def __init__(self, folder):
        self._folder = folder
        for program in PROGRAMS:
            (folder / program).write_bytes(bytes(8))
        self.env = {
            "LD_PRELOAD": ROOT / "build/tests/clock.so",
            "TEST_CLOCKS": folder,
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            # A service whose clock is held sends no heartbeats.
            "bus_timeout_ms": 600000,
        }

    @contextlib.contextmanager
    def held(self, program, admin_url=None):
        """held("tickstone-world", world.admin_url) gives a HeldClock. It runs on after the block."""
        with (self._folder / program).open("r+b") as file:
            setting = ctypes.c_int64.from_buffer(mmap.mmap(file.fileno(), 8))
        # A second ahead, so that it does not go back however late this write is.
        setting.value = ((time.monotonic_ns() - setting.value) // NS_PER_MS + 1000) * NS_PER_MS
        try:
            clock = HeldClock(setting, admin_url)
            clock.advance(0)
            yield clock
        finally:
            setting.value = min(time.monotonic_ns() - setting.value, 0)


class HeldClock:
    def __init__(self, setting, admin_url):
        self._setting, self._admin_url = setting, admin_url

    @property
    def now_ms(self):
        return self._setting.value // NS_PER_MS

    def skip(self, ms):
        self._setting.value += ms * NS_PER_MS

    def advance(self, ms):
        """Returns once the service has read what was sent to it, and has run the timers that are due."""
        self.skip(ms)
        for _ in range(2 if self._admin_url else 0):
            request("GET", self._admin_url + "/healthz")

    def creep_until(self, condition, what):
        """For work that needs a timer to begin. Gives the milliseconds that it took."""
        start_ms = self.now_ms
        wait_until(lambda: condition() or self.advance(1), what)
        return self.now_ms - start_ms

    def assert_ends_after(self, ms, has_ended, late_ms=0):
        """Not a millisecond before, and at most `late_ms` after."""
        self.advance(0)
        self.advance(ms - 1)
        assert not has_ended(), f"it ended before {ms} ms"
        self.skip(1 + late_ms)
        wait_until(has_ended, f"it to end at {ms} ms")
