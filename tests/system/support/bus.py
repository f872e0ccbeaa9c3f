"""Peers on a bus, for saying to one service exactly what another might."""

import base64
import contextlib
import itertools
import os

import zmq
from google.protobuf import json_format

from support.players import Refused
from support.schema import message
from support.waiting import PATIENCE_S

BUS = "tickstone.bus.v1."


def _class(name):
    with contextlib.suppress(KeyError):
        return message(BUS + name)
    return message(name)


def _frames(kind, fields, **head):
    body = json_format.ParseDict(fields or {}, _class(kind)())
    envelope = _class("Envelope")(type=body.DESCRIPTOR.full_name, **head)
    return [envelope.SerializeToString(), body.SerializeToString()]


def as_dict(decoded):
    return json_format.MessageToDict(decoded, including_default_value_fields=True)


class BusPeer:
    """It sends no heartbeats, so the service needs a long --bus-timeout-ms."""

    def __init__(self, data_dir, service):
        # A socket's path is limited to about 100 bytes.
        self._folder = os.open(next(data_dir.glob(f"*/{service}.socket")).parent, os.O_RDONLY)
        self._socket = zmq.Context.instance().socket(zmq.DEALER)
        self._socket.rcvtimeo = PATIENCE_S * 1000
        self._socket.connect(f"ipc:///proc/self/fd/{self._folder}/{service}.socket")
        self._ids = itertools.count(1)
        assert self.join()

    def join(self):
        """Becomes one more peer of the service, and says whether that was allowed."""
        self._session = int.from_bytes(os.urandom(7), "big") + 1
        self.send("Heartbeat", {"opening": True, "info": {"role": "test", "name": f"test-{self._session}"}})
        while True:
            envelope = _class("Envelope").FromString(self._socket.recv_multipart()[0])
            if envelope.session == self._session:
                return envelope.type == BUS + "Heartbeat"

    def send(self, kind, fields=None, request_id=0):
        self._socket.send_multipart(_frames(kind, fields, session=self._session, request_id=request_id))

    def ask(self, kind, /, **fields):
        """The answer in its JSON mapping. Raises Refused."""
        request_id = next(self._ids)
        self.send(kind, fields, request_id)
        while True:
            head, body = self._socket.recv_multipart()
            envelope = _class("Envelope").FromString(head)
            if envelope.reply_to == request_id and envelope.error_code:
                raise Refused(kind, {"code": envelope.error_code, "message": envelope.error_message})
            if envelope.reply_to == request_id:
                return as_dict(message(envelope.type).FromString(body))

    def refusal(self, kind, /, **fields):
        """The code with which it is refused, or None."""
        try:
            self.ask(kind, **fields)
        except Refused as refused:
            return refused.code
        return None

    def refusals(self, kind, requests):
        """Sends all the requests at once. Gives the code of each answer, or None, in the order they come."""
        asked, codes = {next(self._ids): fields for fields in requests}, []
        for request_id, fields in asked.items():
            self.send(kind, fields, request_id)
        while len(codes) < len(asked):
            envelope = _class("Envelope").FromString(self._socket.recv_multipart()[0])
            if envelope.reply_to in asked:
                codes.append(envelope.error_code or None)
        return codes

    def close(self):
        self._socket.close(linger=0)
        os.close(self._folder)


class StandInWorld:
    """Store and tick to one gateway, which needs a long --bus-timeout-ms. The test writes the updates."""

    def __init__(self, data_dir):
        (data_dir / "bus").mkdir(parents=True)
        self._folder = os.open(data_dir / "bus", os.O_RDONLY)
        self._socket = zmq.Context.instance().socket(zmq.ROUTER)
        self._socket.rcvtimeo = PATIENCE_S * 1000
        self._socket.bind(f"ipc:///proc/self/fd/{self._folder}/store.socket")
        self._gateway = None

    def serve_until_watched(self):
        """Until the gateway has opened the session from which it makes its event streams."""
        worlds = {"worlds": [{"world": 1, "address": "ipc:store", "alive": True}]}
        answers = {
            BUS + "Heartbeat": ("Heartbeat", {"info": {"name": "stand-in", "ready": True}}),
            BUS + "ListWorlds": ("WorldList", worlds),
        }
        while not self._gateway:
            route, head, _ = self._socket.recv_multipart()
            asked = _class("Envelope").FromString(head)
            if asked.type in answers:
                answer = _frames(*answers[asked.type], session=asked.session, reply_to=asked.request_id)
                self._socket.send_multipart([route, *answer])
            elif asked.type == BUS + "OpenSession":
                self._gateway = route, asked.session

    def next_opened(self):
        """The gateway's next OpenSession."""
        while True:
            _, head, body = self._socket.recv_multipart()
            if _class("Envelope").FromString(head).type == BUS + "OpenSession":
                return _class("OpenSession").FromString(body)

    def show(self, tick, session=1, **update):
        own = json_format.ParseDict({"epoch": 1, "tick": tick, **update}, message("Update")())
        delivery = {"session": session, "own": base64.b64encode(own.SerializeToString()).decode()}
        frame = {"sequence": tick, "sessions": 1, "sessionMessages": 1, "deliveries": [delivery]}
        route, session = self._gateway
        self._socket.send_multipart([route, *_frames("Frame", frame, session=session)])

    def close(self):
        self._socket.close(linger=0)
        os.close(self._folder)
