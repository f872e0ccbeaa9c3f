"""Checking content, and changing it in a running world."""

import base64
import contextlib
import json
import struct
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import psycopg2
import pytest
import yaml
from support.players import quantity_of
from support.programs import ROOT, cli
from support.stack import write_content
from support.waiting import wait_until

GEM = {"items.yaml": "- {id: gem, name: Gem, healAmount: 1}"}
ISLAND = {"world-areas.yaml": "- {id: island, name: Island, bounds: [500, 500, 507, 507]}"}
BROKEN = {"npcs.json": [{"id": "imp", "name": "Imp", "stats": {"helth": 3}, "drops": ["lobstr"]}]}


def item_ids(stack):
    return {item["id"] for item in stack.get("/v1/content")["items"]}


def versions(stack):
    return json.loads(stack.cli("content", "versions", "--json").stdout)["versions"]


def publish(stack, name, files, *flags, status=0):
    return stack.cli("content", "publish", write_content(stack.folder / name, files), *flags, status=status)


def test_check_lists_every_fault_and_exits_1(tmp_path):
    assert cli("content", "check", write_content(tmp_path / "good", GEM)).stdout.startswith("ok: ")
    folder = write_content(tmp_path / "bad", BROKEN)
    assert cli("content", "check", folder, status=1).stdout.splitlines() == [
        f'{folder}/npcs.json: NPC imp: stats.helth: unknown key; did you mean "health"?',
        f'{folder}/npcs.json: NPC imp: drops.table[0].itemId: no item has the id "lobstr"; did you mean "lobster"?',
    ]
    report = json.loads(cli("content", "check", folder, "--json", status=1).stdout)
    assert [fault["field"] for fault in report["faults"]] == ["stats.helth", "drops.table[0].itemId"]


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "items.json").open("wb") as file:
        file.truncate(5 << 30)
    assert "33554432 bytes" in cli("content", "check", tmp_path, status=1).stdout


def schema_faults(folder):
    """What an editor would underline."""
    faults = []
    for path in sorted(folder.rglob("*.*")):
        schema = ROOT / "schemas" / f"{path.relative_to(folder).parts[0].split('.')[0]}.schema.json"
        if schema.exists():
            validator = jsonschema.Draft7Validator(json.loads(schema.read_text()))
            validator.check_schema(validator.schema)
            document = (json.loads if path.suffix == ".json" else yaml.safe_load)(path.read_text())
            faults += [(path.name, error.message[-300:]) for error in validator.iter_errors(document)]
    return faults


def test_the_schemas_accept_the_shipped_content_and_refuse_a_typo(tmp_path):
    assert schema_faults(ROOT / "content") == []
    assert schema_faults(write_content(tmp_path, BROKEN)) != []


def test_the_schemas_accept_the_real_manifests(data):
    assert schema_faults(data / "hyperscape-manifests") == []


def test_faulty_content_stops_the_world_service(new_service, tmp_path):
    world = new_service("world", "--content", write_content(tmp_path / "bad", BROKEN))
    assert world.wait() == 1
    assert "stats.helth" in world.output


def test_a_publish_reaches_players_survives_a_restart_and_rolls_back(new_stack):
    stack = new_stack()
    ada = stack.player("ada")
    assert publish(stack, "gem", GEM, "--note", "Gems").stdout == "published version 2\n  items: 1 added\n"
    stack.cli("admin", "give", "ada", "gem", 3)
    ada.do(eat={"item": "gem"})
    assert "already has" in publish(stack, "gem", GEM).stdout

    stack.restart()
    assert "gem" in item_ids(stack)
    assert [(each["version"], each["note"]) for each in versions(stack)] == [(2, "Gems"), (1, "First start")]

    assert "items: 1 removed" in stack.cli("content", "rollback").stdout
    assert versions(stack)[0]["hash"] == versions(stack)[2]["hash"]
    assert "gem" not in item_ids(stack)
    stack.restart()
    ada = stack.player("ada")
    assert quantity_of(ada.me["inventory"], "gem") == 2
    assert ada.send({"eat": {"item": "gem"}}).status >= 400
    stack.cli("audit")

    stack.cli("content", "rollback", 2)
    ada.do(eat={"item": "gem"})
    assert "no such content version" in stack.cli("content", "rollback", 99, status=1).stderr


def test_a_refused_publish_or_a_dry_run_changes_nothing(stack):
    before = stack.get("/v1/content"), versions(stack)
    refused = publish(stack, "bad", GEM | BROKEN, status=1)
    assert 'did you mean "lobster"?' in refused.stderr
    assert "2 faults; nothing was changed" in refused.stderr
    assert "items: 1 added" in publish(stack, "gem", GEM, "--dry-run", "--note", "é" * 200).stdout
    assert "200 characters" in publish(stack, "gem", GEM, "--note", "é" * 201, status=1).stderr
    assert stack.http("POST", "/v1/admin/content", {}, token=stack.player().token).status in (401, 403)
    assert (stack.get("/v1/content"), versions(stack)) == before


def test_a_change_that_is_based_on_a_stale_version_is_refused(stack):
    def send(path, base, **fields):
        answer = stack.http("POST", path, {"baseVersion": base, **fields}, token=stack.operator_token)
        return answer.json["version"] if answer.status == 200 else (answer.status, answer.error["code"])

    first = versions(stack)[0]["version"]
    files = [{"path": path, "text": text} for path, text in GEM.items()]
    assert send("/v1/admin/content", first, files=files) == first + 1
    for stale in (first, first + 2):
        assert send("/v1/admin/content", stale) == (409, "conflict")
        assert send("/v1/admin/content", stale, checkOnly=True) == (409, "conflict")
        assert send("/v1/admin/content/rollback", stale) == (409, "conflict")
    assert send("/v1/admin/content/rollback", first + 1) == first + 2


def test_the_game_goes_on_without_the_world_service_and_then_catches_up(new_stack):
    stack = new_stack()
    ada = stack.player("ada")
    with stack.held_down("world"):
        ada.do(move={"x": 0, "z": 6})
        ada.until(lambda update: update["self"]["z"] == 6)
        assert stack.player("bob").me["hp"] == 10
        wait_until(
            lambda: stack.http("GET", "/v1/sight").status == 503, "the gateway to miss the world service"
        )
    stack.wait_ready()
    assert len(versions(stack)) == 1

    # A replica that sleeps through the announcement, and outlives the service that made it.
    with stack.frozen("tick"):
        wait_until(lambda: publish(stack, "isle", GEM | ISLAND, status=None).returncode == 0, "the publish")
        stack.kill("world", wait=False)
    stack.wait_ready()
    wait_until(
        lambda: stack.cli("admin", "give", "ada", "gem", 1, status=None).returncode == 0, "the new item"
    )
    stack.cli("admin", "teleport", "ada", 503, 503)
    assert (ada.me["x"], ada.me["z"]) == (503, 503)


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_publish_that_store_dies_in_is_served_just_if_it_was_stored(new_stack, is_stored):
    stack = new_stack()
    stack.player("ada")

    def waiting():
        return stack.sql("SELECT pid FROM pg_locks WHERE NOT granted")

    with ThreadPoolExecutor(1) as pool, contextlib.closing(psycopg2.connect(stack.database_url)) as blocker:
        blocker.cursor().execute("LOCK content_versions IN SHARE MODE")
        publishing = pool.submit(publish, stack, "gem", GEM, status=1)
        ((writer,),) = wait_until(waiting, "the write")
        stack.kill("store")
        assert "store did not confirm" in publishing.result().stderr
        # The write has outlived its store, and the world service has asked the new one what became of it.
        wait_until(lambda: len(waiting()) == 2, "the question")
        assert "gem" not in item_ids(stack)
        if not is_stored:
            stack.sql("SELECT pg_terminate_backend(%s, 60000)", [writer])

    wait_until(lambda: not stack.inspect("world")["changing"], "the answer")
    assert stack.inspect("world")["version"] == len(versions(stack)) == 1 + is_stored
    assert ("already has" in publish(stack, "gem", GEM).stdout) == is_stored
    wait_until(lambda: stack.inspect("tick")["contentVersion"] == 2, "the tick process")
    stack.cli("admin", "give", "ada", "gem", 1)


def test_a_large_publish_is_in_force_when_it_returns(new_stack):
    stack = new_stack()
    stack.player("ada")
    publish(stack, "gems", {"items.json": [{"id": f"gem{i}", "name": "Gem"} for i in range(5000)]})
    stack.admin("give", name="ada", item="gem4999", quantity=1)


def test_edited_folders_take_over_at_the_next_start(new_stack):
    stack = new_stack(content=GEM)
    publish(stack, "pearl", {"items.yaml": "- {id: pearl, extends: gem}"}, "--over-current")
    stack.restart()
    assert {"gem", "pearl"} <= item_ids(stack)

    write_content(stack.folder / "content-0", {"items.yaml": "- {id: opal, name: Opal}"})
    stack.restart()
    assert item_ids(stack) & {"gem", "pearl", "opal"} == {"opal"}
    assert versions(stack)[0]["note"] == "The content folders changed"


def test_racing_publishes_get_a_version_each_or_are_told_to_try_again(new_stack):
    stack = new_stack()

    def race(number):
        files = [{"path": "items.json", "text": json.dumps([{"id": f"race{number}", "name": "Race"}])}]
        return stack.http("POST", "/v1/admin/content", {"files": files}, token=stack.operator_token)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(race, range(4)))
    assert {answer.status for answer in answers} <= {200, 409}
    won = sorted((answer.json["version"], answer.json["hash"]) for answer in answers if answer.status == 200)
    assert won
    assert won == sorted((each["version"], each["hash"]) for each in versions(stack) if each["version"] > 1)


def test_routes_go_through_doors_and_far_ones_in_legs(stack):
    into_the_bank = stack.get("/v1/route?fromX=12&fromZ=-6&toX=11&toZ=-6")
    assert into_the_bank["reached"]
    assert {"x": 8, "z": -4} in into_the_bank["steps"]
    to_the_wilderness = stack.get("/v1/route?fromX=0&fromZ=-42&toX=0&toZ=110")
    assert to_the_wilderness["reached"]
    assert len(to_the_wilderness["steps"]) == 152
    assert not stack.get("/v1/route?fromX=0&fromZ=-42&toX=0&toZ=-68")["reached"]


@pytest.mark.parametrize(("x", "seen"), [(7, True), (10, False)])
def test_sight_passes_a_door_but_not_a_wall(stack, x, seen):
    assert stack.get(f"/v1/sight?fromX={x}&fromZ=0&toX={x}&toZ=-6")["inSight"] is seen


def test_zones_carry_the_flags_up_to_a_limit(stack):
    (zone,) = stack.get("/v1/zones?minX=-15&minZ=12&maxX=-15&maxZ=12")["zones"]
    flags = struct.unpack("<64I", base64.b64decode(zone["flags"]))
    assert (zone["x"], zone["z"], flags[4 * 8 + 1]) == (-16, 8, 0x800000)
    assert len(stack.get("/v1/zones?maxX=255&maxZ=255")["zones"]) == 1024
    assert "the limit is 1024" in stack.http("GET", "/v1/zones?maxX=256&maxZ=255").error["message"]
