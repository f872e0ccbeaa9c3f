"""Store and PostgreSQL alone, with a test in the place of the worlds."""

import contextlib
import itertools

from support.bus import BusPeer
from support.waiting import wait_until

ALONE = {
    "without": ["world", "tick", "duel", "gateway"],
    "env": {"bus_timeout_ms": 600000, "password_memory_kib": 64, "login_attempts": 3, "house_replay_days": 7},
}
_world_numbers = itertools.count(1)


def connect(stack):
    wait_until(lambda: stack.is_ready("store"), "store")
    return contextlib.closing(BusPeer(stack.data_dir, "store"))


class World:
    def __init__(self, store, number=None, *, incarnation=1, lease_ms=600000):
        self.store, self.number = store, number or next(_world_numbers)
        self.opened = store.ask("OpenWorld", world=self.number, incarnation=incarnation, leaseMs=lease_ms)
        self.epoch, self.tick = self.opened["epoch"], self.opened["tick"]

    def load(self, account):
        return self.store.ask("LoadCharacter", world=self.number, epoch=self.epoch, account=account)

    def load_refusal(self, account):
        return self.store.refusal("LoadCharacter", world=self.number, epoch=self.epoch, account=account)

    def offer(self, **changes):
        return self.store.ask(
            "Batch", **{"world": self.number, "epoch": self.epoch, "tick": self.tick + 1} | changes
        )

    def commit(self, **changes):
        answer = self.offer(**changes)
        self.tick += 1
        assert (answer["fault"], answer["durableTick"]) == ("COMMIT_FAULT_UNSPECIFIED", self.tick), answer
        return answer
