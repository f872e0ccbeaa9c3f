"""Includes point one way, and each outside library stays with the code that owns it."""

import re

import pytest
from support import ROOT

# Each may include those before it.
RULES = ["base", "grid", "content", "game", "tactics", "protocol", "replay"]
# Modules beside that chain, and what each may include.
BESIDE = {"service": {"base"}, "replica": {"base", "grid", "content", "service"}}
# These only turn messages into bytes and back, and bring no loop or socket with them.
ENCODING_HEADERS = ["service/message.h", "service/message_json.h"]
# The rules read no clock, socket or protobuf.
PURE = ["common/grid/", "common/game/", "common/tactics/"]
IMPURE_HEADERS = re.compile(r"uv\.h|zmq\.h|(sys/)?time\.h|sys/socket\.h|pthread\.h|.*pb-c\.h")
OWNERS = {
    "libpq-fe.h": ("services/store/",),
    "curl/curl.h": ("services/duel/", "clients/cli/"),
    "openssl/ssl.h": ("clients/cli/load/",),
    "zmq.h": ("common/service/",),
}


def fault_in(path, header):
    area, part = path.split("/")[:2]
    first = header.split("/")[0]
    if not path.startswith(OWNERS.get(header, "")):
        return f"only {OWNERS[header]} may"
    if path.startswith(tuple(PURE)) and IMPURE_HEADERS.fullmatch(header):
        return "the rules are a pure library"
    if first in ("..", "common", "tests"):
        return "it goes round the include path"
    if first in ("services", "clients") and not header.startswith(f"{area}/{part}/"):
        return "it belongs to another program"
    if part in ("protocol", "replay") and header in ENCODING_HEADERS:
        return None
    if area == "common" and first != part and (ROOT / "common" / first).is_dir():
        allowed = RULES[: RULES.index(part)] if part in RULES else BESIDE.get(part, ())
        return None if first in allowed else f"{part} may include only {sorted(allowed)}"
    return None


def test_includes_point_one_way():
    includes = [
        (str(file.relative_to(ROOT)), header)
        for area in ("common", "services", "clients")
        for file in (ROOT / area).rglob("*.[ch]")
        for header in re.findall(r'^#include ["<](.+)[">]', file.read_text(), re.MULTILINE)
    ]
    assert len(includes) > 500
    assert [
        f"{path}: {header}: {fault}" for path, header in includes if (fault := fault_in(path, header))
    ] == []


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("common/grid/a.c", "content/content.h"),
        ("common/game/a.c", "service/log.h"),
        ("common/game/a.c", "time.h"),
        ("common/service/a.c", "game/game.h"),
        ("common/base/a.c", "services/tick/core.h"),
        ("services/duel/a.c", "services/tick/core.h"),
        ("services/duel/a.c", "../tick/core.h"),
        ("services/tick/a.c", "libpq-fe.h"),
        ("services/gateway/a.c", "curl/curl.h"),
    ],
)
def test_a_wrong_include_is_caught(path, header):
    assert fault_in(path, header)
