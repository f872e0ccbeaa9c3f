"""Reads updates with deltas as JSON, and prints each as the Python package makes it whole, packed in hexadecimal."""

import json
import sys

from google.protobuf.json_format import ParseDict

from tickstone.state import State
from tickstone.v1.update_pb2 import Update

state = State()
for update in json.load(sys.stdin)["updates"]:
    state.apply(ParseDict(update, Update()))
    print(state.update.SerializeToString().hex())
