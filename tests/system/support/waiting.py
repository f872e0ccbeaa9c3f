"""Tests wait for conditions, never for a length of time."""

import os
import time

# Catches a test that hangs. It is no measure of speed.
PATIENCE_S = int(os.environ.get("TICKSTONE_TEST_PATIENCE_S", "60"))


def wait_until(condition, what="the condition", timeout=PATIENCE_S, ignoring=()):
    """Calls `condition` until it gives something true, and returns that."""
    deadline = time.monotonic() + timeout
    pause = 0.01
    while True:
        try:
            if last := condition():
                return last
        except ignoring as error:
            last = error
        assert time.monotonic() < deadline, f"gave up waiting for {what}; last saw {last!r}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
