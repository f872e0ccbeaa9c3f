"""Thousands of players, whose commands go straight to the tick as a gateway's would."""

from support.bus import BusPeer
from support.waiting import wait_until

ACCOUNTS_PER_CALL = 1000


class Crowd:
    """The stack needs a long --bus-timeout-ms. Returns once all have entered the first world."""

    def __init__(self, stack, count):
        self.names = [f"agent{number}" for number in range(count)]
        for first in range(0, count, ACCOUNTS_PER_CALL):
            stack.admin("accounts", names=self.names[first : first + ACCOUNTS_PER_CALL])
        self._accounts = stack.sql("SELECT id, name, token_generation FROM accounts WHERE NOT house")
        self._tick = BusPeer(stack.data_dir, "tick-1")
        self.send(lambda _: {"stop": {}})
        held = "SELECT count(*) FROM characters WHERE saved_tick IS NOT NULL"
        wait_until(lambda: stack.sql(held) == [(count,)], "all to enter")

    def send(self, command_of):
        """Returns once the tick has every player's command."""
        for account, name, generation in self._accounts:
            identity = {"account": account, "name": name, "tokenGeneration": generation}
            self._tick.send("RunCommand", {"identity": identity, "command": command_of(account)})
        self.queued()

    def queued(self):
        return self._tick.ask("RunningDuelsRequest", limit=1)["queued"]

    def close(self):
        self._tick.close()
