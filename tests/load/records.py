"""A rush on the queue at the real pace, and searches among many stored duels. `make load-records` runs this."""

import argparse
import contextlib
import statistics
import tempfile
import time

from support import Stack, wait_until
from support.crowd import Crowd
from support.matches import MatchPlayer, attack

MOST_TICKS = 10

# One duel in each 36 ms, which is 100,000 an hour, all against one bot. The first account has half of them, and a
# hundred others share the rest. Each label is a run of 1,000, and one duel in 10,000 has a rare kit set.
COPY_DUELS = """
    INSERT INTO duels (id, world, finished_at, first_account, second_account, winner, reason, record, kit_set, label)
    SELECT 1000000 + n, 0, timestamptz '2020-01-01Z' + n * interval '36 ms',
        account_named('agent' || CASE WHEN n %% 2 = 0 THEN 0 ELSE 1 + n / 2 %% 100 END), second_account, winner,
        reason, record, CASE WHEN n %% 10000 = 0 THEN 'rare' ELSE 'novice' END, 'run-' || n / 1000
    FROM duels, generate_series(1, %s) n WHERE id = %s"""
SEARCHES = [
    "",
    "player=agent7",
    "opponent=bot:house",
    "player=agent7&opponent=bot:house",
    "label=run-3",
    "player=agent0&label=run-3",
    "opponent=bot:house&label=run-3",
    "kitSet=rare",
    "opponent=bot:house&kitSet=rare",
    "until=2020-01-01T00:10:00Z",
    "player=agent0&since=2020-01-01T00:10:00Z&until=2020-01-01T00:10:01Z",
    "label=none",
    "format=csv",
]


def rush(stack: Stack, agents: int) -> None:
    with contextlib.closing(Crowd(stack, agents)) as crowd:
        late = stack.metrics("tick")["tickstone_ticks_late_total"]
        stack.wait_ticks(1)
        first = stack.inspect("tick")["tick"]
        crowd.send(lambda _: {"joinQueue": {}})
        wait_until(crowd.queued, "the queue to fill")
        wait_until(lambda: crowd.queued() == 0, "the queue to empty")
        ticks = stack.inspect("tick")["tick"] - first
        late = stack.metrics("tick")["tickstone_ticks_late_total"] - late
    print(f"{agents} agents are in a duel {ticks} ticks after they began to join, with {late:.0f} late ticks")
    assert ticks <= MOST_TICKS or agents > 2000


def search(stack: Stack, duels: int) -> None:
    ada = MatchPlayer(stack)
    match = ada.start()
    ada.turn(match, 0, attack(ada.observe(match).ok()), ticks=1000).ok()
    stack.sql(COPY_DUELS, [duels, match])
    stack.sql("ANALYZE duels")
    for query in SEARCHES:
        times = []
        for _ in range(5):
            began = time.perf_counter()
            assert stack.http("GET", f"/v1/duels?{query}").status == 200
            times.append(time.perf_counter() - began)
        print(f"{statistics.median(times) * 1000:7.1f} ms  /v1/duels?{query}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=2000)
    parser.add_argument("--duels", type=int, default=500_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(folder, tick_ms=600, env={"bus_timeout_ms": 600000})
        try:
            stack.start()
            rush(stack, options.agents)
            stack.restart()
            search(stack, options.duels)
        finally:
            stack.stop()


if __name__ == "__main__":
    main()
