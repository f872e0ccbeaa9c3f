"""Players as an outside agent would write them: one over plain HTTP, one over a WebSocket."""

import asyncio
import functools
import itertools
import json
import os
import threading

import websockets
from google.protobuf import json_format

from support.schema import message
from support.waiting import PATIENCE_S, wait_until
from support.web import request


def unique_name(stem="p"):
    """Tests that share a stack must not share accounts."""
    return f"{stem[:12]}{os.urandom(4).hex()}"


def quantity_of(stacks, item):
    return sum(stack["quantity"] for stack in stacks if stack["item"] == item)


def events_of(updates, kind):
    """The bodies of the events of one kind, such as "entityDamaged", each with its tick."""
    return [{"tick": e["tick"], **e[kind]} for update in updates for e in update["events"] if kind in e]


def decode_update(packed):
    """As a gateway writes it in JSON for a client that takes no deltas."""
    update = json_format.MessageToDict(
        message("Update").FromString(packed), including_default_value_fields=True
    )
    for part in [update, update.get("self", {}), *update["entities"]]:
        for name in ("cleared", "splices", "emotes"):
            if part.get(name) == []:
                del part[name]
    return update


class Refused(AssertionError):
    def __init__(self, command, error):
        super().__init__(f"{command} was refused: {error}")
        self.code = error["code"]
        self.message = error["message"]


class HttpPlayer:
    def __init__(self, url, name, token):
        self.url, self.name, self.token = url, name, token
        self.updates = []

    def get(self, path):
        return request("GET", self.url + path, token=self.token)

    def observe(self, **query):
        """The whole observation, now."""
        return self.get("/v1/me?" + "&".join(f"{name}={value}" for name, value in query.items())).ok()

    @property
    def me(self):
        return self.observe()["self"]

    def next(self):
        """The observation after the last that this gave, with the events since. `updates` keeps them all."""
        self.updates.append(self.observe(after=self.updates[-1]["tick"]) if self.updates else self.observe())
        return self.updates[-1]

    def until(self, condition, what="the observation"):
        """The first later observation for which `condition` holds."""
        self.next()
        wait_until(lambda: condition(self.updates[-1]) or not self.next(), what)
        return self.updates[-1]

    def events(self, kind):
        return events_of(self.updates, kind)

    def send(self, command):
        """The HTTP response, whatever it is."""
        return request("POST", self.url + "/v1/me/commands", command, token=self.token)

    def do(self, **command):
        """do(move={"x": 1, "z": 2}) gives the result, or raises Refused."""
        answer = self.send(command)
        if answer.status != 200:
            raise Refused(command, answer.error)
        return answer.json


@functools.cache
def _loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result(PATIENCE_S)


class SocketPlayer:
    """Reads in the background. `updates` has every message so far as JSON, in either encoding."""

    def __init__(self, url, name=None, token=None, *, encoding="json", hello=None, greet=True):
        """Without a token it spectates. With `greet` it says hello and waits for the snapshot."""
        self.name, self.token, self.encoding = name, token, encoding
        self.updates = []
        self.entities = {}
        self.is_closed = False
        self._changed = threading.Condition()
        self._seen = 0
        self._ids = itertools.count(int.from_bytes(os.urandom(3), "big") + 1)
        self.socket = _run(self._connect(url.replace("http", "ws", 1) + "/v1/ws"))
        if greet:
            self.send({"hello": ({"token": token} if token else {}) | (hello or {})})
            first = self.until(lambda update: update.get("snapshot") or "error" in update, "the snapshot")
            if "error" in first:
                self.close()
                raise Refused("hello", first["error"])

    async def _connect(self, url):
        protocol = f"tickstone.v1.{self.encoding}"
        socket = await websockets.connect(
            url,
            subprotocols=[protocol],
            max_size=None,
            ping_interval=None,
            open_timeout=PATIENCE_S,
            close_timeout=1,
        )
        self._reader = asyncio.create_task(self._read(socket))
        return socket

    def _decode(self, frame):
        if self.encoding == "json":
            return json.loads(frame)
        return decode_update(frame)

    async def _read(self, socket):
        try:
            async for frame in socket:
                self._apply(self._decode(frame))
        except websockets.ConnectionClosed:
            pass
        finally:
            with self._changed:
                self.is_closed = True
                self._changed.notify_all()

    def _apply(self, update):
        entities = {} if update.get("snapshot") else dict(self.entities)
        for gone in update.get("removed", []):
            entities.pop(gone, None)
        entities.update({entity["id"]: entity for entity in update.get("entities", [])})
        with self._changed:
            self.entities = entities
            self.updates.append(update)
            self._changed.notify_all()

    def _find(self, start, condition, what):
        """The index of the first update from `start` for which `condition` holds."""

        def look():
            nonlocal start
            while start < len(self.updates) and not condition(self.updates[start]):
                start += 1
            return start < len(self.updates) or self.is_closed

        with self._changed:
            self._changed.wait_for(look, PATIENCE_S)
            cause = f"closed with {self.socket.close_code}" if self.is_closed else "gave up"
            assert start < len(self.updates), f"{cause} waiting for {what}; last saw {self.updates[-1:]}"
        return start

    def until(self, condition, what="the update"):
        """The first update for which `condition` holds, after the last that this gave."""
        self._seen = self._find(self._seen, condition, what) + 1
        return self.updates[self._seen - 1]

    def next(self):
        """The first update that arrives from now on."""
        self._seen = len(self.updates)
        return self.until(lambda _: True)

    @property
    def me(self):
        return next(update["self"] for update in reversed(self.updates) if "self" in update)

    def events(self, kind):
        return events_of([update for update in self.updates if "events" in update], kind)

    def send_raw(self, frame):
        _run(self.socket.send(frame))

    def send(self, command):
        if self.encoding == "json":
            self.send_raw(json.dumps(command))
        else:
            self.send_raw(json_format.ParseDict(command, message("Command")()).SerializeToString())

    def do(self, **command):
        """do(move={"x": 1, "z": 2}) gives the result, or raises Refused. until() goes on from that update."""
        command.setdefault("id", next(self._ids))

        def result_in(update):
            return next(
                (result for result in update.get("results", []) if result["id"] == command["id"]), None
            )

        start = len(self.updates)
        self.send(command)
        self._seen = self._find(start, result_in, f"the result of {command}")
        result = result_in(self.updates[self._seen])
        if not result["ok"]:
            raise Refused(command, result["error"])
        return result

    def wait_closed(self):
        """The close code and reason."""
        wait_until(lambda: self.is_closed, "the socket to close")
        return self.socket.close_code, self.socket.close_reason

    def close(self):
        _run(self.socket.close())

    def drop(self):
        """Ends the connection without a goodbye."""
        _loop().call_soon_threadsafe(self.socket.transport.abort)
        self.wait_closed()
