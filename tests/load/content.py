"""What a large content folder costs: each service's memory over several publishes, and the time to check a folder
that is full of misspelt ids. `make load-content` runs this."""

import json
import tempfile
import time
from pathlib import Path

from run import resident_kib
from support import Stack, cli
from support.history import many_items
from support.stack import write_content

ITEMS = 19000
SERVICES = ["tick", "duel", "world", "store", "gateway"]
# The old content is let go of at the end of a tick, and memory a moment after.
SETTLE_S = 2


def publishes(stack):
    def show(step, seconds=0):
        time.sleep(SETTLE_S)
        sizes = "".join(f"{resident_kib(stack.pid(name)) / 1024:9.0f}" for name in SERVICES)
        print(f"{step:<24}{sizes}{seconds:9.1f}", flush=True)

    def publish(step, files):
        began = time.monotonic()
        stack.admin(
            "content", files=[{"path": path, "text": json.dumps(each)} for path, each in files.items()]
        )
        show(step, time.monotonic() - began)

    print(f"{'resident MiB after':<24}{''.join(f'{name:>9}' for name in SERVICES)}  seconds")
    show("the start")
    for number in range(1, 6):
        publish(f"{ITEMS} items, take {number}", many_items(ITEMS, f"Sword {number}"))
    publish("no extra items", {})
    print(f"late ticks: {stack.metrics('tick')['tickstone_ticks_late_total']:.0f}")


def misspellings(folder):
    stores = [
        {"id": f"shop_{n}", "name": "Shop", "items": [{"itemId": f"sword_{n}_typo", "price": 1}]}
        for n in range(900)
    ]
    began = time.monotonic()
    done = cli(
        "content",
        "check",
        write_content(folder, many_items(ITEMS) | {"stores.json": stores}),
        status=1,
        timeout=600,
    )
    print(
        f"{done.stdout.count('no item has')} unknown ids among {ITEMS} items: checked in {time.monotonic() - began:.1f} s"
    )


def main():
    with tempfile.TemporaryDirectory(prefix="tickstone-content-") as folder:
        stack = Stack(Path(folder), tick_ms=100, env={"house_duels": 0})
        try:
            publishes(stack.start())
        finally:
            stack.stop()
        misspellings(Path(folder) / "misspelt")


if __name__ == "__main__":
    main()
