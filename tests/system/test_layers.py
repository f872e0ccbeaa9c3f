"""Includes point one way, and each outside library stays with the code that owns it."""

import re

import pytest
from support import ROOT

AREAS = ("common", "services", "clients")
# Each may include those before it.
RULES = ["base", "grid", "content", "match", "game", "tactics", "protocol", "replay", "bout", "text_view"]
# Modules beside that chain, and what each may include.
BESIDE = {"service": {"base"}, "replica": {"base", "grid", "content", "service"}}
# These only turn messages into bytes and back, and bring no loop or socket with them.
ENCODING_HEADERS = ["service/message.h", "service/message_json.h"]
# The rules read no clock, socket or protobuf.
PURE = ["common/grid/", "common/match/", "common/game/", "common/tactics/"]
IMPURE_HEADERS = re.compile(r"uv\.h|zmq\.h|(sys/)?time\.h|sys/socket\.h|pthread\.h|.*pb-c\.h")
# Modules that are divided into folders, lowest first. A folder may include the public header, NAME/NAME.h, of
# those before it. The files at the top of the module may include any of those headers.
FOLDERS = {
    "game": "types rolls entity state effects items combat movement npc objects fight duels players commands",
    "services/tick": "context commit sessions inputs views",
    "services/gateway": "runtime limits upstream websocket http mcp",
    "services/store": "database commits requests accounts history matches moves storage",
}
# What code outside common/game may include of it.
GAME_HEADERS = ["game/game.h", "game/types/types.h", "game/rolls/rolls.h"]
OWNERS = {
    "libpq-fe.h": ("services/store/", "clients/cli/backup/"),
    "curl/curl.h": ("services/duel/", "clients/cli/"),
    "openssl/ssl.h": ("clients/cli/load/",),
    "zmq.h": ("common/service/",),
}


def folder_in(module, path):
    """The folder of the module that holds the file; "" at its top, and None outside it."""
    inside = path.removeprefix("common/").removeprefix(f"{module}/")
    return None if inside == path.removeprefix("common/") else inside.rpartition("/")[0]


def fault_between_folders(path, header):
    for module, names in FOLDERS.items():
        order = [*names.split(), ""]
        own, other = folder_in(module, path), folder_in(module, header)
        if other is None or own == other:
            continue
        if own is None:
            return None if header in GAME_HEADERS else "it is private to its module"
        if order.index(other) > order.index(own):
            return f"{own} lies below {other or 'the top'}"
        if header != f"{module}/{other}/{other}.h":
            return f"it is private to {other}"
    return None


def fault_in(path, header):
    if fault := fault_between_folders(path, header):
        return fault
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
    if part in ("protocol", "replay", "bout", "text_view") and header in ENCODING_HEADERS:
        return None
    if area == "common" and first != part and (ROOT / "common" / first).is_dir():
        allowed = RULES[: RULES.index(part)] if part in RULES else BESIDE.get(part, ())
        return None if first in allowed else f"{part} may include only {sorted(allowed)}"
    return None


def test_includes_point_one_way():
    includes = [
        (str(file.relative_to(ROOT)), header)
        for area in AREAS
        for file in (ROOT / area).rglob("*.[ch]")
        for header in re.findall(r'^#include ["<](.+)[">]', file.read_text(), re.MULTILINE)
    ]
    assert len(includes) > 500
    assert [
        f"{path}: {header}: {fault}" for path, header in includes if (fault := fault_in(path, header))
    ] == []


def test_each_folder_is_a_layer_with_a_public_header_that_says_what_it_is_for():
    for module, names in FOLDERS.items():
        top = ROOT / ("common/game" if module == "game" else module)
        assert {file.parent.name for file in top.glob("*/*.[ch]")} == set(names.split())
        for name in names.split():
            assert (top / name / f"{name}.h").read_text().startswith("/* ")


def test_the_architecture_page_lists_the_folders_in_their_order():
    listed = " ".join(re.findall(r"`(\w+)/`", (ROOT / "docs/architecture.md").read_text()))
    assert [names for names in FOLDERS.values() if names not in listed] == []


# A call that writes a field, with a number in the place of the field's name.
BARE_FIELD = re.compile(
    r"\b(?:wire_(?:put_)?(?:[us]int|text|bytes|open|fixed64|double)\w*|\w+_(?:put|write))"
    r"\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))+,\s*\d+\s*[,)]"
)


def test_no_wire_field_is_written_by_its_number():
    sources = [file.read_text() for area in AREAS for file in (ROOT / area).rglob("*.[ch]")]
    assert [found for text in sources if "wire_" in text for found in BARE_FIELD.findall(text)] == []
    assert BARE_FIELD.search("wire_put_sint(wire_put_sint(at, TILE_X, t.x), 2, t.z)")
    assert not BARE_FIELD.search("wire_uint(out, SELF_HP, 1)")


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("common/grid/a.c", "content/content.h"),
        ("common/game/a.c", "service/log.h"),
        ("common/game/a.c", "time.h"),
        ("common/match/a.c", "game/types/types.h"),
        ("common/game/combat/a.c", "game/npc/npc.h"),
        ("common/game/npc/a.c", "game/movement/walking.h"),
        ("common/game/duels/a.c", "game/game.h"),
        ("common/protocol/a.c", "game/state/state.h"),
        ("services/tick/sessions/a.c", "services/tick/views/views.h"),
        ("services/tick/views/a.c", "services/tick/core.h"),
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
