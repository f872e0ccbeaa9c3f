"""A peer on a stack's bus, for saying to one service exactly what another might."""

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


def as_dict(decoded):
    return json_format.MessageToDict(decoded, including_default_value_fields=True)


class BusPeer:
    """Asks one thing at a time. It sends no heartbeats, so the service needs a long --bus-timeout-ms."""

    def __init__(self, data_dir, service):
        # A socket's path is limited to about 100 bytes.
        self._folder = os.open(next(data_dir.glob(f"*/{service}.socket")).parent, os.O_RDONLY)
        self._socket = zmq.Context.instance().socket(zmq.DEALER)
        self._socket.rcvtimeo = PATIENCE_S * 1000
        self._socket.connect(f"ipc:///proc/self/fd/{self._folder}/{service}.socket")
        self._session = int.from_bytes(os.urandom(7), "big") + 1
        self._ids = itertools.count(1)
        self.send("Heartbeat", {"opening": True, "info": {"role": "test", "name": f"test-{self._session}"}})
        self._socket.recv_multipart()

    def send(self, kind, fields=None, request_id=0):
        body = json_format.ParseDict(fields or {}, _class(kind)())
        envelope = _class("Envelope")(
            type=body.DESCRIPTOR.full_name, session=self._session, request_id=request_id
        )
        self._socket.send_multipart([envelope.SerializeToString(), body.SerializeToString()])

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

    def close(self):
        self._socket.close(linger=0)
        os.close(self._folder)
