"""Models and icons: checked, published with a version, stored once, and served by every gateway."""

import base64
import contextlib
import gzip
import hashlib
import json
import os
import random
import struct
from urllib.parse import quote

import pytest
from models import block, edited, figure, pack, png
from support import cli, request, wait_until
from support.gateways import connect, extra_gateway
from support.stack import write_content

KIB, MIB = 1 << 10, 1 << 20
PIECE = 256 * KIB
RED, GREEN = png(255, 0, 0), png(0, 255, 0)
BLOCK = block((0, 255, 0))
GLTF = {"asset": {"version": "2.0"}}
GEM = {"items.json": [{"id": "gem", "name": "Gem"}]}
FETCHES = "tickstone_gateway_cache_fetches_total"


def sha(data):
    return hashlib.sha256(data).hexdigest()


def model(size, seed=0):
    """A sound model of exactly `size` bytes, a multiple of 4, which do not compress."""
    return pack(GLTF, random.Random(seed).randbytes(size - len(pack(GLTF))))


def changed(**members):
    return edited(BLOCK, lambda document: document.update(members))


def in_models(assets):
    return {f"models/{path}": data for path, data in assets.items()}


def hashes(assets):
    return {path: sha(data) for path, data in assets.items()}


def check(*folders):
    result = json.loads(cli("content", "check", "--json", *folders).stdout)
    assert result["ok"]
    return result


def notes_by_file(folder):
    return {
        note["file"].removeprefix(f"{folder}/models/"): note["message"] for note in check(folder)["notes"]
    }


def publish(stack, assets, *arguments, files=None, **options):
    folder = stack.folder / f"mod-{os.urandom(4).hex()}"
    write_content(folder, in_models(assets) | (files or {}))
    return stack.cli("content", "publish", folder, *arguments, **options)


def fetch(stack, path, data=None, **options):
    return stack.http("GET", f"/v1/assets/{quote(path)}" + (f"?v={sha(data)}" if data else ""), **options)


def assert_serves(stack, assets):
    """Just these, at every gateway."""
    for gateway, url in enumerate(stack.urls):
        wait_until(
            lambda url=url: request("GET", url + "/v1/content").json.get("assets") == hashes(assets),
            "the list",
        )
        for path, data in assets.items():
            assert sha(fetch(stack, path, gateway=gateway).body) == sha(data), path
            assert sha(fetch(stack, path, data, gateway=gateway).body) == sha(data), path


def stored(stack):
    return dict(stack.sql("SELECT hash, sum(length(data)) FROM asset_pieces GROUP BY hash"))


def post(stack, route, **fields):
    return stack.http("POST", f"/v1/admin/{route}", fields, token=stack.operator_token)


def upload(stack, whole, start=0, end=None, **fields):
    piece = {"hash": sha(whole), "size": len(whole), "start": start}
    return post(stack, "assets", **piece | {"data": base64.b64encode(whole[start:end]).decode()} | fields)


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(gateways=2, env={"house_agents": 0})


UNUSABLE = {
    "empty.glb": (b"", "empty"),
    "cut.glb": (BLOCK[:-8], "truncated"),
    "text.vrm": (b"<script>alert(1)</script>", "not a GLB file"),
    "pointer.glb": (b"version https://git-lfs\noid sha256:00\n", "Git LFS pointer"),
    "buffer.glb": (changed(buffers=[{"uri": "other.bin"}]), 'another file, "other.bin"'),
    "image.glb": (changed(images=[{"uri": "//example.invalid/a.png"}]), "another file"),
    "image.gltf": (json.dumps(GLTF | {"images": [{"uri": "a.png"}]}).encode(), "another file"),
    "second.glb": (BLOCK + changed(images=[{"uri": "a.png"}])[12:], "two JSON chunks"),
    "chunk.glb": (BLOCK + struct.pack("<I", 99) + b"BIN\0", "inside a chunk"),
    "view.glb": (changed(bufferViews=[{"buffer": 0, "byteLength": MIB}]), "outside its data"),
    "texture.glb": (changed(images=[{"bufferView": 1, "mimeType": "image/png"}]), "image 0 cannot be used"),
    "loop.glb": (changed(nodes=[{"children": [0]}]), "twice"),
    "draco.glb": (changed(extensionsRequired=["KHR_draco_mesh_compression"]), "needs the extension"),
    "nodes.glb": (changed(nodes=[{"mesh": 0}] + [{}] * 2048), "over 2048 nodes"),
    "vertices.glb": (
        edited(BLOCK, lambda d: d["accessors"][0].update(count=500_001)),
        "over 500000 vertices",
    ),
    "other.gltf": (b"[]", "not a glTF 2 model"),
    "page.png": (b"<html>", "not a PNG"),
    "wide.png": (RED[:16] + (8193).to_bytes(4, "big") + RED[20:], "8193 pixels"),
    "tall.jpg": (bytes.fromhex("ffd8 ffe0 0004 0000 ffc2 000b 08 2001 0001 01011100 ffd9"), "8193 pixels"),
    "wide.webp": (
        b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0" + bytes.fromhex("00000000 002000 000000"),
        "8193 pixels",
    ),
    "cut.png": (RED[:40], "truncated"),
    "cut.jpg": (b"\xff\xd8\xff\xe0", "truncated"),
    "cut.webp": (b"RIFF\xff\0\0\0WEBP", "truncated"),
    "back\\slash.png": (RED, "backslash"),
    f"{'a' * 200}/{'b' * 51}.png": (RED, "over 255 bytes"),
}
USABLE = {
    "block.GLB": BLOCK,
    "one.vrm": figure((0, 255, 0), vrm=1),
    "clip.glb": pack(GLTF),
    "notepad.gltf": json.dumps(GLTF).encode("utf-8-sig"),
    "inline.gltf": json.dumps(GLTF | {"buffers": [{"uri": "data:;base64,AAAA"}]}).encode(),
    "nodes2048.glb": changed(nodes=[{"mesh": 0}] + [{}] * 2047),
    "vertices500000.glb": edited(BLOCK, lambda d: d["accessors"][0].update(count=500_000)),
    "icons/é #1 + 100%?.png": RED,
    f"{'a' * 200}/{'b' * 50}.png": RED,
    "1/2/3/4/5/6/7/8/deep.png": RED,
}


def test_a_file_that_cannot_be_used_gets_a_note_and_is_left_out(stack, tmp_path):
    unusable = {path: data for path, (data, _) in UNUSABLE.items()}
    passed_over = {
        "source.blend": b"x",
        "page.html": b"x",
        "a.svg": b"<svg/>",
        "npcs.json": b"{",
        "_old/a.png": RED,
    }
    folder = write_content(
        tmp_path, in_models(USABLE | unusable | passed_over | {"1/2/3/4/5/6/7/8/9/deep.png": RED})
    )
    os.mkfifo(folder / "models/pipe.glb")
    (folder / "models/nowhere.glb").symlink_to("absent")
    (folder / "models" / os.fsdecode(b"\xff.png")).write_bytes(RED)
    causes = {path: cause for path, (_, cause) in UNUSABLE.items()} | {
        "1/2/3/4/5/6/7/8/9": "folders deep",
        "pipe.glb": "not a regular file",
        "nowhere.glb": "cannot read",
        "?.png": "not UTF-8",
    }
    notes = notes_by_file(folder)
    assert notes.keys() == causes.keys()
    assert [path for path, cause in causes.items() if cause not in notes[path]] == []

    answer = json.loads(stack.cli("content", "publish", folder, "--json").stdout)
    assert (len(answer["notes"]), answer["hash"]) == (len(notes), check(folder)["hash"])
    assert_serves(stack, USABLE)
    for path in [*unusable, *passed_over]:
        assert fetch(stack, path).status == 404, path


def test_real_models_are_taken(data, tmp_path):
    (tmp_path / "models").mkdir()
    for name in ("figures", "models"):
        (tmp_path / "models" / name).symlink_to(data / name)
    assert list(notes_by_file(tmp_path)) == ["models/basic-tree.glb"]
    count = len([*(data / "figures").iterdir(), *(data / "models").glob("*.glb")]) - 1
    assert f" {count} assets;" in cli("content", "check", tmp_path).stdout


def test_a_folder_that_links_to_itself_is_read_to_an_end(tmp_path):
    (tmp_path / "models").mkdir()
    for name in "abcdefgh":
        (tmp_path / "models" / name).symlink_to(".")
    assert check(tmp_path)["notes"]


def test_check_names_each_file_that_content_lacks(tmp_path):
    def npc(name, **appearance):
        return {"id": name, "name": name, "appearance": appearance}

    files = {
        "npcs.json": [
            npc("a", modelPath="asset://a/b.glb", heldWeaponModel="asset://models/a/b.glb", iconPath="i.png"),
            npc("b", modelPath="gone.glb", clips={"walk": "Walking", "run": "run.glb"}),
            npc("c", modelPath="gone.glb", heldWeaponModel="cut.glb", iconPath="a/b.glb"),
            npc("d", modelPath="https://example.invalid/a.glb", heldWeaponModel="A/B.glb", iconPath="i.svg"),
        ],
        "items.json": [{"id": "gem", "name": "Gem", "equippedModelPath": "../../secret.glb"}],
        "stations.json": [{"id": "stone", "name": "Stone", "model": "stone.glb"}],
    }
    assert check()["notes"] == []
    write_content(tmp_path, files | in_models({"a/b.glb": BLOCK, "i.png": RED, "cut.glb": BLOCK[:30]}))
    notes = {(each["entry"], each["field"]): each["message"] for each in check(tmp_path)["notes"]}
    causes = {
        ("", ""): "truncated",
        ("item gem", "equippedModelPath"): "no usable file",
        ("NPC b", "appearance.modelPath"): "no usable file models/gone.glb; the built-in look is used",
        ("NPC b", "appearance.clips.run"): "models/run.glb",
        ("NPC c", "appearance.heldWeaponModel"): "models/cut.glb",
        ("NPC c", "appearance.iconPath"): "is no image",
        ("NPC d", "appearance.modelPath"): "another host",
        ("NPC d", "appearance.heldWeaponModel"): 'is spelt "a/b.glb"',
        ("NPC d", "appearance.iconPath"): "is not a .glb",
        ("station stone", "modelPath"): "models/stone.glb",
    }
    assert notes.keys() == causes.keys()
    assert [place for place, cause in causes.items() if cause not in notes[place]] == []


def test_the_limits_of_a_file_and_of_a_version(tmp_path):
    full = write_content(tmp_path / "full", in_models({"0.glb": model(32 * MIB), "8.png": RED}))
    for n in range(1, 8):
        (full / f"models/{n}.glb").symlink_to("0.glb")
    with (full / "models/9.glb").open("wb") as sparse:
        sparse.truncate(32 * MIB + 1)
    notes = notes_by_file(full)
    assert notes.keys() == {"8.png", "9.glb"}
    assert "256 MiB in all" in notes["8.png"]
    assert "the limit is 32 MiB" in notes["9.glb"]

    many = write_content(tmp_path / "many", in_models({f"{n:04}.png": RED for n in range(5001)}))
    over = write_content(tmp_path / "over", in_models({"0000.png": GREEN}))
    (note,) = check(many, over)["notes"]
    assert (note["file"], "5000 assets" in note["message"]) == (f"{many}/models/5000.png", True)
    assert check(many, over)["hash"] != check(many)["hash"]


def test_assets_follow_publishes_restarts_and_rollbacks(new_stack):
    stack = new_stack(gateways=2, env={"house_agents": 0})
    big = model(5 * PIECE + 4)
    first = {"a/big.glb": big, "again.glb": big, "whole.glb": model(PIECE), "icon.png": RED}
    assert_serves(stack, {})
    assert "assets: 4 added" in publish(stack, first, "--dry-run").stdout
    assert stored(stack) == {}
    assert publish(stack, first).stdout == "published version 2\n  assets: 4 added\n"
    assert_serves(stack, first)
    assert "already has" in publish(stack, first).stdout
    assert stack.inspect("tick")["contentVersion"] == 2
    wait_until(lambda: stack.logs(service="duel-1", message="using content version 2"), "duel to take it")

    # As the editor publishes.
    stack.admin("content", overCurrent=True, files=[{"path": "items.yaml", "text": "- {id: gem, name: Gem}"}])
    assert_serves(stack, first)
    assert (
        "assets: 1 added, 1 changed"
        in publish(stack, {"icon.png": GREEN, "b.glb": BLOCK}, "--over-current").stdout
    )
    second = first | {"icon.png": GREEN, "b.glb": BLOCK}
    assert_serves(stack, second)
    assert "assets: 5 removed" in publish(stack, {}, files=GEM).stdout
    assert_serves(stack, {})
    assert fetch(stack, "icon.png").status == 404

    stack.restart()
    stack.cli("content", "rollback")
    assert_serves(stack, second)
    stack.restart()
    assert_serves(stack, second)
    assert fetch(stack, "icon.png", RED).status == 404
    assert stack.inspect("world")["version"] == 6
    assert stored(stack) == {sha(data): len(data) for data in [*second.values(), RED]}

    stack.sql("DELETE FROM content_versions WHERE version < 6")
    publish(stack, {}, files=GEM)
    assert stored(stack).keys() == set(hashes(second).values())


def test_the_assets_of_content_folders(new_stack):
    layers = [in_models({"a.png": RED, "b.png": RED}), in_models({"b.png": GREEN, "bad.glb": b"x"})]
    stack = new_stack(content=layers, without=("duel",))
    assets = {"a.png": RED, "b.png": GREEN}
    wait_until(lambda: stack.is_ready("world"), "the content")
    assert_serves(stack, assets)
    assert any("bad.glb: skipped" in line["message"] for line in stack.logs(service="world"))

    def restart_world():
        stack.kill("world")
        wait_until(lambda: stack.is_ready("world") and fetch(stack, "a.png").status == 200, "the content")
        return stack.get("/v1/admin/content/versions")["versions"][0]

    publish(stack, {"c.glb": BLOCK}, "--over-current")
    assert restart_world()["version"] == 2
    assert_serves(stack, assets | {"c.glb": BLOCK})
    (stack.folder / "content-0/models/a.png").write_bytes(GREEN)
    assert restart_world()["note"] == "The content folders changed"
    assert_serves(stack, {"a.png": GREEN, "b.png": GREEN})


def test_a_version_does_without_an_asset_that_is_damaged_in_the_database(stack):
    flipped, cut = model(2 * PIECE, 1), model(2 * PIECE, 2)
    assets = {"flipped.glb": flipped, "cut.glb": cut, "icon.png": RED}
    publish(stack, assets)
    stack.sql(
        "UPDATE asset_pieces SET data = set_bit(data, 9, 1 - get_bit(data, 9)) WHERE hash = %s",
        [sha(flipped)],
    )
    stack.sql("DELETE FROM asset_pieces WHERE hash = %s AND start > 0", [sha(cut)])
    stack.kill("world")
    assert_serves(stack, {"icon.png": RED})
    assert "damaged" in stack.get("/v1/admin/content/versions")["versions"][0]["note"]
    assert any(sha(flipped) in line["message"] for line in stack.logs(service="world"))

    stack.sql("DELETE FROM asset_pieces WHERE hash = %s", [sha(flipped)])
    publish(stack, assets)
    stack.kill("world")
    stack.wait_ready()
    assert_serves(stack, assets)


def test_a_publish_whose_assets_are_not_all_stored_changes_nothing(stack):
    publish(stack, {"icon.png": RED})
    wanted = {"a.glb": model(8 * PIECE, 3)}
    for action, cause in [
        ("RAISE 'full'", "did not take the assets"),
        ("RETURN NULL", "lacks one of its assets"),
    ]:
        stack.sql(f"""CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {action}; END $$;
            CREATE TRIGGER lose BEFORE INSERT ON asset_pieces FOR EACH ROW WHEN (NEW.start = {6 * PIECE})
            EXECUTE FUNCTION lose()""")
        assert cause in publish(stack, wanted, status=1).stderr
        stack.sql("DROP FUNCTION lose CASCADE")
        assert_serves(stack, {"icon.png": RED})
    wait_until(lambda: post(stack, "content", checkOnly=True).status == 200, "world to catch up")
    publish(stack, wanted)
    assert stored(stack)[sha(wanted["a.glb"])] == 8 * PIECE


def test_an_answer_has_a_fixed_type_and_is_kept_for_ever_only_by_its_hash(stack):
    loose = pack(GLTF, bytes(MIB))
    publish(stack, {"a.glb": loose, "icon.png": RED, "a.gltf": USABLE["inline.gltf"]})
    for path, media_type in [
        ("a.glb", "model/gltf-binary"),
        ("icon.png", "image/png"),
        ("a.gltf", "model/gltf+json"),
    ]:
        headers = fetch(stack, path).headers
        assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == (media_type, "nosniff")
        assert (headers["Cache-Control"], headers["Content-Security-Policy"]) == (
            "no-cache",
            "default-src 'none'; sandbox",
        )
    answer = fetch(stack, "a.glb", loose, headers={"Accept-Encoding": "gzip"})
    assert answer.headers["Cache-Control"] == "public, max-age=31536000, immutable"
    assert (len(answer.body) < MIB / 10, gzip.decompress(answer.body)) == (True, loose)
    assert fetch(stack, "a.glb", headers={"If-None-Match": answer.headers["ETag"]}).status == 304
    wrong = fetch(stack, "a.glb", RED)
    assert (wrong.status, wrong.headers["Cache-Control"]) == (404, "no-store")
    for path in [
        "",
        "../content",
        "%2e%2e/a.glb",
        "x/../a.glb",
        "./a.glb",
        "/a.glb",
        "a.glb/",
        "a.glb%00",
        "models/a.glb",
        "a" * 300 + ".glb",
    ]:
        assert stack.http("GET", f"/v1/assets/{path}").status in (400, 404), path


def test_readers_share_one_fetch_and_need_neither_store_nor_then_world(stack):
    big = model(4 * MIB, 4)
    publish(stack, {"big.glb": big, "icon.png": RED})
    gateway = extra_gateway(stack)
    path = f"/v1/assets/big.glb?v={sha(big)}"
    with stack.frozen("store"), contextlib.ExitStack() as connections:
        readers = [connections.enter_context(connect(gateway.url, receive_bytes=2048)) for _ in range(50)]
        for reader in readers:
            reader.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        assert [reader.recv(12) for reader in readers] == [b"HTTP/1.1 200"] * 50
        assert request("GET", gateway.url + "/v1/assets/big.glb").body == big
    metrics = gateway.metrics()
    assert (metrics[FETCHES], metrics["tickstone_gateway_asset_bytes"] // MIB) == (1, 4)
    assert metrics["tickstone_gateway_cache_bytes"] == 0
    with stack.held_down("world"):
        assert request("GET", gateway.url + path).body == big
        assert request("GET", f"{gateway.url}/v1/assets/icon.png?v={sha(RED)}").status == 503
    assert gateway.stop() == 0
    stack.wait_ready()


def test_when_slow_readers_hold_all_the_memory_for_assets_other_answers_go_on(stack, tmp_path):
    # Seven of these fit a gateway's memory, and they take the database's room only once.
    big = model(32 * MIB, 5)
    folder = write_content(tmp_path, in_models({"0.glb": big}))
    for n in range(1, 8):
        (folder / f"models/{n}.glb").symlink_to("0.glb")
    stack.cli("content", "publish", folder)
    gateway = extra_gateway(stack)
    with contextlib.ExitStack() as connections:
        readers = [connections.enter_context(connect(gateway.url, receive_bytes=2048)) for _ in range(7)]
        for n, reader in enumerate(readers):
            reader.sendall(f"GET /v1/assets/{n}.glb HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        assert [reader.recv(12) for reader in readers] == [b"HTTP/1.1 200"] * 7
        busy = request("GET", gateway.url + "/v1/assets/7.glb")
        assert (busy.status, busy.error["code"]) == (503, "busy")
        assert request("GET", gateway.url + "/v1/zones?minX=-128&minZ=-128&maxX=127&maxZ=127").status == 200
        readers[0].close()
        wait_until(lambda: request("GET", gateway.url + "/v1/assets/7.glb").body == big, "room")
    assert gateway.stop() == 0


def test_publishing_over_http(stack):
    whole = model(PIECE + 400, 6)
    files = [
        {"path": "models/whole.glb", "hash": sha(whole)},
        {"path": "models/inline.png", "data": base64.b64encode(RED).decode()},
        {"path": "models/../up.png", "data": base64.b64encode(RED).decode()},
        {"path": "models/outside.glb", "data": base64.b64encode(UNUSABLE["image.glb"][0]).decode()},
    ]
    version = stack.inspect("world")["version"]
    assert upload(stack, whole, 0, PIECE).ok() == {"received": PIECE}
    refused = post(stack, "content", files=files).ok()
    assert (refused["version"], refused["missingAssets"]) == (version, [sha(whole)])
    assert [fault["file"] for fault in refused["faults"]] == ["models/whole.glb"]

    assert upload(stack, whole, 0, 100).ok() == {"received": PIECE}
    assert upload(stack, whole, PIECE + 4).status == 409
    assert upload(stack, whole, PIECE - 100).ok() == {"received": len(whole)}
    notes = post(stack, "content", files=files).ok()["notes"]
    assert [note.split(":")[0] for note in notes] == ["models/../up.png", "models/outside.glb"]
    assert_serves(stack, {"whole.glb": whole, "inline.png": RED})

    for file in ({"path": "items.json", "hash": sha(RED)}, files[1] | {"hash": sha(RED)}):
        assert len(post(stack, "content", files=[file]).ok()["faults"]) == 1


def test_a_bad_upload_is_refused(stack):
    whole = model(PIECE + 4, 7)
    assert stack.http("POST", "/v1/admin/assets", {}, token=stack.player().token).status == 403
    for status, answer in [
        (413, upload(stack, whole, 0, PIECE + 1)),
        (413, upload(stack, GREEN, size=32 * MIB + 1)),
        (400, upload(stack, GREEN, hash="../x")),
        (400, upload(stack, GREEN, hash=sha(whole))),
        (400, upload(stack, GREEN, size=len(GREEN) - 1)),
        (400, upload(stack, GREEN, 0, 0)),
        (400, post(stack, "assets", hash=sha(GREEN), size=4, start=2**32 - 1, data="AAAA")),
    ]:
        assert answer.status == status, answer.text
    named = [{"path": "models/a.png", "hash": sha(whole)}]
    assert post(stack, "content", files=named).ok()["missingAssets"] == [sha(whole)]
