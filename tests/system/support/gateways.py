"""Gateways with settings of their own, and clients that are more awkward than a library allows."""

import contextlib
import http.client
import json
import socket
from urllib.parse import urlsplit

from support.programs import free_port
from support.waiting import PATIENCE_S


def extra_gateway(stack, **settings):
    """One more gateway on the stack, ready, with its address as `url`."""
    port = free_port()
    gateway = stack.spawn("gateway", "--port", port, env=settings).wait_ready()
    gateway.url = f"http://127.0.0.1:{port}"
    return gateway


def connect(url, receive_bytes=None):
    connection = socket.socket()
    connection.settimeout(PATIENCE_S)
    if receive_bytes:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_bytes)
    connection.connect(("127.0.0.1", urlsplit(url).port))
    return connection


def deaf_socket(url, hello):
    """A WebSocket that says hello, and then neither reads nor answers pings."""
    connection = connect(url, receive_bytes=2048)
    connection.sendall(
        b"GET /v1/ws HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    assert connection.recv(12) == b"HTTP/1.1 101"
    payload = json.dumps({"hello": hello}).encode().ljust(126)
    connection.sendall(b"\x81\xfe" + len(payload).to_bytes(2, "big") + bytes(4) + payload)
    return connection


@contextlib.contextmanager
def open_request(url, path, headers=None):
    """A GET that has been sent, and whose answer has not been read."""
    with contextlib.closing(
        http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_S)
    ) as connection:
        connection.request("GET", path, headers=headers or {})
        yield connection


@contextlib.contextmanager
def event_stream(url, query="", last_id=None):
    """Gives an iterator of (id, data)."""

    def events(answer):
        for line in answer:
            if line.startswith(b"id: "):
                yield line[4:].strip().decode(), json.loads(next(answer).removeprefix(b"data: "))

    with (
        open_request(
            url, "/v1/stream/events" + query, {"Last-Event-ID": last_id} if last_id else {}
        ) as connection,
        connection.getresponse() as answer,
    ):
        assert (answer.status, answer.headers["Content-Type"]) == (200, "text/event-stream")
        yield events(answer)
