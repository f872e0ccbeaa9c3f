"""Has an earlier release fill FOLDER/data, and stops it. It runs on that release's own test support.

PYTHONPATH=RELEASE/tests/system python3 fill_data_folder.py FOLDER
"""

import json
import sys
import time
from pathlib import Path

from compatibility import database
from support import ROOT, Stack


def fill(folder: Path) -> None:
    settings = {"house_agents": 2, "house_duels": 0, "lease_ms": 500, "password_memory_kib": 64}
    stack = Stack(folder, tick_ms=20, env=settings).start()
    try:
        version = (ROOT / "VERSION").read_text().strip()
        stored = database.play(stack, ROOT / "tests/compatibility" / version / "content")
        (fought,) = (duel for duel in stored["history"]["duels"] if duel["scheduled"])
        (folder / "replay.json").write_bytes(stack.http("GET", f"/v1/duels/{fought['id']}/replay").body)
        stored |= {"tokenExpiresAt": time.time() + 86400, "operatorToken": stack.operator_token}
        (folder / "database.json").write_text(json.dumps(stored))
    finally:
        stack.stop()


if __name__ == "__main__":
    fill(Path(sys.argv[1]))
