"""What the system tests share. conftest.py has the fixtures."""

from support.players import HttpPlayer, Refused, SocketPlayer, events_of, quantity_of, unique_name
from support.programs import BIN, DATA, ROOT, Program, cli, free_port, is_running
from support.schema import message
from support.stack import Stack
from support.waiting import wait_until
from support.web import Response, request

__all__ = [
    "BIN",
    "DATA",
    "ROOT",
    "HttpPlayer",
    "Program",
    "Refused",
    "Response",
    "SocketPlayer",
    "Stack",
    "cli",
    "events_of",
    "free_port",
    "is_running",
    "message",
    "quantity_of",
    "request",
    "unique_name",
    "wait_until",
]
