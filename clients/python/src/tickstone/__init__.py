"""Write agents that play on a Tickstone server. `tickstone.env` trains them without one."""

from tickstone.agent import Agent, connect
from tickstone.api import Api
from tickstone.connection import Pending
from tickstone.errors import ConnectionLostError, RefusedError, TickstoneError
from tickstone.state import State

__all__ = [
    "Agent",
    "Api",
    "ConnectionLostError",
    "Pending",
    "RefusedError",
    "State",
    "TickstoneError",
    "connect",
]
