"""Protobuf classes straight from proto/, as an outside client would make them."""

import functools
import subprocess

from google.protobuf import descriptor_pb2, message_factory

from support.programs import ROOT


@functools.cache
def _classes():
    files = sorted(str(path.relative_to(ROOT / "proto")) for path in (ROOT / "proto").rglob("*.proto"))
    command = ["protoc", "-I.", "--descriptor_set_out=/dev/stdout", *files]
    packed = subprocess.run(command, cwd=ROOT / "proto", check=True, stdout=subprocess.PIPE).stdout
    return message_factory.GetMessages(descriptor_pb2.FileDescriptorSet.FromString(packed).file)


def message(name):
    """The class of "Update", or of a full name such as "tickstone.bus.v1.Envelope"."""
    return _classes()[name if "." in name else f"tickstone.v1.{name}"]
