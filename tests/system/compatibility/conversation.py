"""Holding a conversation with a stack, as a client that was built from one version's protocol.

A step has one of these, in which "$name" stands for what an earlier step found as "?name":

    "http": "POST /v1/path", with "token", "body", "status" and "expect"
    "open": a name for a new WebSocket, with "encoding"
    "on": that name, with a command to "send", if any, and a message to "expect" since the last command's answer

`expect` is a pattern, as in compare.matching(). A recorded step also has the "answer"."""

import json
import re

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from support import SocketPlayer, wait_until
from support.gateways import event_stream

from compatibility.compare import matching, shape, shortened

# What these hold depends on the moment, so only what a step expects of them is kept.
PASSING = ("events", "entities", "removed", "results", "duel", "duels", "self", "zones")


class OldSocket(SocketPlayer):
    def __init__(self, url, encoding, pool):
        factory = message_factory.MessageFactory(pool)
        self._command, self._update = (
            factory.GetPrototype(pool.FindMessageTypeByName(f"tickstone.v1.{name}"))
            for name in ("Command", "Update")
        )
        self.since = 0
        super().__init__(url, encoding=encoding, greet=False)

    def _decode(self, frame):
        if self.encoding == "json":
            return json.loads(frame)
        return json_format.MessageToDict(self._update.FromString(frame), including_default_value_fields=True)

    def send(self, command):
        self.since = len(self.updates)
        if self.encoding == "json":
            super().send(command)
        else:
            self.send_raw(json_format.ParseDict(command, self._command()).SerializeToString())


class Conversation:
    def __init__(self, stack, protocol):
        """`protocol` is the file of the client's message descriptors."""
        self._stack = stack
        self._names = {"operator": stack.operator_token}
        self._sockets = {}
        self._pool = descriptor_pool.DescriptorPool()
        for file in descriptor_pb2.FileDescriptorSet.FromString(protocol.read_bytes()).file:
            self._pool.Add(file)

    def _filled(self, step):
        text = json.dumps({key: value for key, value in step.items() if key != "answer"})
        text = re.sub(r'"\$(\w+)"', lambda found: json.dumps(self._names[found[1]]), text)
        return json.loads(re.sub(r"\$(\w+)", lambda found: str(self._names[found[1]]), text))

    def _http(self, step):
        method, path = step["http"].split()
        if path == "/v1/stream/events":
            with event_stream(self._stack.url) as events:
                return next(events)[1] | {"events": []}
        answer = self._stack.http(method, path, step.get("body"), token=step.get("token"))
        assert answer.status == step.get("status", 200), f"{step['http']}: {answer.status} {answer.text}"
        expected = step.get("expect", {})
        found = matching(expected, answer.json, self._names)
        assert found is not None, f"{step}: {answer.text}"
        return found | ({"events": []} if "events" in found and "events" not in expected else {})

    def _socket(self, step):
        socket = self._sockets[step["on"]]
        if "send" in step:
            socket.send(step["send"])

        def look():
            for index, update in enumerate(socket.updates[socket.since :], socket.since):
                if (found := matching(step["expect"], update, self._names)) is not None:
                    socket.since = index if "send" in step else socket.since
                    return {
                        key: part
                        for key, part in found.items()
                        if key in step["expect"] or key not in PASSING
                    }
                refused = [each for each in update.get("results", []) if "send" in step and not each["ok"]]
                assert not refused and "error" not in update, f"{step}: {refused or update}"
            return None

        return wait_until(look, step)

    def take(self, step):
        """The answer, in short and without tokens."""
        step = self._filled(step)
        if "open" in step:
            self._sockets[step["open"]] = OldSocket(self._stack.url, step["encoding"], self._pool)
            return {}
        answer = shortened(self._http(step) if "http" in step else self._socket(step))
        return answer | {key: hidden for key, hidden in (("token", ""), ("tokens", [""])) if key in answer}

    def repeat(self, step):
        gone = shape(step["answer"]) - shape(self.take(step))
        assert not gone, f"the answer to {step | {'answer': '...'}} has lost {sorted(gone)}"

    def close(self):
        for socket in self._sockets.values():
            socket.drop()
