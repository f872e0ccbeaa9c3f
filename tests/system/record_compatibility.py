"""Records this version's fixtures. `make record-compatibility` runs it; it is no part of the tests."""

import contextlib
import json
import shutil
import subprocess
import time

from compatibility import SETS, database, recorded_sets, script
from compatibility.conversation import Conversation
from compatibility.surface import surface
from support import ROOT, cli, message


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def own_entries(content):
    """What the folder's own entries mean, with defaults filled in."""
    shipped, merged = (json.loads(cli("content", "bundle", *folders).stdout) for folders in ([], [content]))
    return {
        section: [entry for entry in entries if entry not in shipped[section]]
        for section, entries in merged.items()
        if isinstance(entries, list)
    }


def test_record(new_stack, tmp_path):
    sent = {key for step in script.steps() for key in step.get("send", {})}
    assert sent == {field.json_name for field in message("Command").DESCRIPTOR.fields}, (
        "the script lacks a command"
    )

    version = (ROOT / "VERSION").read_text().strip()
    # A folder that lies elsewhere leaves no path of this checkout in the database, and no half of a set.
    draft = tmp_path / version
    earlier = SETS / version if (SETS / version).exists() else recorded_sets()[-1]
    shutil.copytree(earlier / "content", draft / "content")
    write_json(draft / "content.json", own_entries(draft / "content"))
    protos = sorted(str(path.relative_to(ROOT / "proto")) for path in (ROOT / "proto/tickstone/v1").iterdir())
    command = ["protoc", "-I.", "--include_imports", f"--descriptor_set_out={draft}/protocol.binpb", *protos]
    subprocess.run(command, cwd=ROOT / "proto", check=True)

    stack = database.start(new_stack, house_agents=2, password_memory_kib=64)
    expiry = int(time.time()) + (database.TOKEN_DAYS - 1) * 86400
    stored = database.play(stack, draft / "content") | {"tokenExpiresAt": expiry}
    (draft / "database.sql.gz").write_bytes(database.dump_of(stack))
    write_json(draft / "database.json", stored)
    (fought,) = (duel for duel in stored["history"]["duels"] if duel["scheduled"])
    (draft / "replay.json").write_bytes(stack.http("GET", f"/v1/duels/{fought['id']}/replay").body)
    stack.stop()

    stack = database.start(new_stack, dump=draft / "database.sql.gz")
    (draft / "names.txt").write_text("".join(f"{line}\n" for line in surface(stack)))
    with contextlib.closing(Conversation(stack, draft / "protocol.binpb")) as conversation:
        lines = [
            json.dumps(step | {"answer": conversation.take(step)}, ensure_ascii=False, separators=(",", ":"))
            for step in script.steps()
        ]
    # Notes on content name its files, and the checkout's place is no part of a release.
    (draft / "conversation.jsonl").write_text("".join(f"{line}\n" for line in lines).replace(f"{ROOT}/", ""))
    shutil.copytree(draft, SETS / version, dirs_exist_ok=True)
