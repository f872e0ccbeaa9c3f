"""Plain HTTP calls, whose errors are answers to assert on."""

import http.client
import json as json_module
from dataclasses import dataclass
from urllib.parse import urlsplit

from support.waiting import PATIENCE_S

NO_ANSWER = (OSError, http.client.HTTPException)


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json_module.loads(self.body)

    @property
    def error(self):
        """The answer's {"code", "message"}."""
        return self.json["error"]

    def ok(self):
        """The JSON of an answer that must be a success."""
        assert 200 <= self.status < 300, f"HTTP {self.status}: {self.body[:1000]!r}"
        return self.json


def request(method, url, json=None, *, token=None, body=None, headers=None, timeout=PATIENCE_S):
    parts = urlsplit(url)
    sent = {"Authorization": f"Bearer {token}"} if token else {}
    if json is not None:
        body = json_module.dumps(json)
        sent["Content-Type"] = "application/json"
    connection = http.client.HTTPConnection(parts.netloc, timeout=timeout)
    try:
        target = parts.path + (f"?{parts.query}" if parts.query else "")
        connection.request(method, target, body, sent | (headers or {}))
        answer = connection.getresponse()
        return Response(answer.status, answer.headers, answer.read())
    finally:
        connection.close()
