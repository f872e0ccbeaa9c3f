"""Write agents that play on a Tickstone server. `tickstone.env` trains them without one."""

from tickstone.accounts import ask_new_password, ask_password
from tickstone.agent import Agent, connect
from tickstone.api import Api
from tickstone.errors import ConnectionLostError, RefusedError, TickstoneError
from tickstone.matches import Match, Matches, connect_matches
from tickstone.outbox import Pending
from tickstone.state import State

__all__ = [
    "Agent",
    "Api",
    "ConnectionLostError",
    "Match",
    "Matches",
    "Pending",
    "RefusedError",
    "State",
    "TickstoneError",
    "ask_new_password",
    "ask_password",
    "connect",
    "connect_matches",
]
